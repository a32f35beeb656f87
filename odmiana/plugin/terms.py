"""What each person and word of a query finds: the text decides that, and names widen it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from odmiana.analyzers.language import Language
from odmiana.engines.query import NOTHING, AllOf, AnyOf, Clause, Scored, SequenceClause, WordClause, naming
from odmiana.names.word_forms import topic_forms
from odmiana.people.by_script import for_typed
from odmiana.people.found import Found
from odmiana.people.sightings import MOSTLY_A_PERSON, Sightings, name_clause
from odmiana.plugin.results import Topic
from odmiana.plugin.word import MEANT_SHARE, Word, words_of
from odmiana.text import folded_words

SURELY = 0.8
"""Below this share, a surname's hits also include every form of it as a word."""
FEW_MENTIONS = 5
"""A name with no more documents than this may be the extractor's mistake."""
AS_WORDS = 1.0
"""The score of a document that has a person's name only as words."""


@dataclass
class Term:
    """One thing that a query asks for."""

    clause: Clause
    scattered: Callable[[], Clause] | None = None
    """For a name: gives what its words would find anywhere in a document, in any form. Few searches need that."""
    as_person: Clause | None = None
    """The documents in which the term is a person, even if it mostly is not."""
    person: Found | None = None
    """Set where the term is taken for a person, whose documents then come first."""
    topics: list[Topic] = field(default_factory=list)
    marked: tuple[str, ...] = ()
    """The phrases to highlight. Those of a person serve in a hit that has no mention of them."""

    @property
    def label(self) -> str:
        return str(self.person.name) if self.person else self.topics[0].typed


@dataclass
class QueryPart:
    """Some words of a query, with the term that they make."""

    words: list[Word]
    term: Term
    is_inflected: bool = False
    """Whether they are a name in another case than the nominative."""


class TermMaker:
    """Makes terms in the languages of an index."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self._languages = languages

    def forms(self, word: str) -> list[tuple[str, ...]]:
        """The forms of each part of a word, such as Bielsko-Biała, in every language of its script."""
        own = for_typed(word, self._languages)
        by_language = [topic_forms(language, word) for language in own]
        # A capital may only begin the query, so it must not cost a common word any of its forms.
        lower = word.lower()
        by_language += [topic_forms(other, lower) for other in own if lower != word and other.facts(lower).is_common]
        return [tuple(dict.fromkeys(f for forms in part for f in forms)) for part in zip(*by_language, strict=True)]

    def of_word(self, word: str) -> Term:
        parts = self.forms(word)
        forms = tuple(dict.fromkeys([folded_words(word), *(form for part in parts for form in part)]))
        marked = tuple(form for part in parts for form in part)
        return Term(AllOf(tuple(map(WordClause, parts))), topics=[Topic(word, forms)], marked=marked)

    def of_phrase(self, text: str, language: Language) -> Term:
        """Words that stand together in any of their forms. A function word holds a place for any word."""
        words = words_of(text, language)
        kept = [word for word in words if not word.is_function_word] or words
        parts = tuple(part for word in kept for part in self.forms(word.text))
        marked = tuple(form for part in parts for form in part)
        clauses: list[Clause] = [*map(WordClause, parts)]
        clauses += [SequenceClause(parts, len(words) - len(kept))] * (len(parts) > 1)
        return Term(AllOf(tuple(clauses)), topics=[Topic(text, (folded_words(text), *marked))], marked=marked)

    def of_person(self, seen: Sightings, words: Sequence[Word]) -> Term:
        """A name that is taken for a person."""
        as_person, as_words = seen.as_person(), seen.as_words()
        if seen.person.put_right:
            as_words = AnyOf((as_words, WordClause((folded_words(seen.person.put_right),))))
        # A word that is nearly always a surname is otherwise the dictionary's word, and no place or firm.
        is_name_or_word = len(words) == 1 and seen.share >= SURELY
        loose = [word.lower if is_name_or_word else word.text for word in required(words)]
        clause = AnyOf((as_person, Scored(as_words, AS_WORDS)))
        if _is_surely_a_person(seen, words):
            return Term(clause, partial(self._anywhere, loose), as_person, seen.person, marked=seen.forms)
        apart = list(map(self.of_word, loose))
        clause = AnyOf((clause, AllOf(tuple(term.clause for term in apart), (seen.named,))))
        marked = (*seen.forms, *(form for term in apart for form in term.marked))
        return Term(clause, None, as_person, seen.person, marked=marked)

    def _anywhere(self, words: Sequence[str]) -> Clause:
        return AllOf(tuple(self.of_word(word).clause for word in words))

    def of_spouse(self, seen: Sightings, couple: Sequence[Word]) -> Term:
        """One of a couple. The couple's words count too, in any case, since the extractor may have missed them."""
        as_person = seen.as_person()
        one, conjunction, other, surname = (self.forms(word.text)[0] for word in couple)
        orders = [SequenceClause((first, conjunction, last, surname)) for first, last in ((one, other), (other, one))]
        anywhere = partial(self._anywhere, [word.text for word in required(couple)])
        clause = AnyOf((as_person, Scored(AnyOf((seen.as_words(), *orders)), AS_WORDS)))
        typed = folded_words(" ".join(word.text for word in couple))
        return Term(clause, anywhere, as_person, seen.person, marked=(*seen.forms, typed))

    def of_rare_name(self, seen: Sightings, word: Word) -> Term:
        """A word that some documents use as a name and most do not. It ranks as a word."""
        term = self.of_word(word.text)
        forms = {*term.marked, *seen.typed_forms}
        bearers = [name.spelling for name in seen.person.accepted if not forms.isdisjoint(name.words)]
        if bearers or seen.by_surname:
            term.as_person = AnyOf((naming(bearers), seen.by_surname or NOTHING))
            term.clause = AnyOf((term.clause, Scored(AnyOf((term.as_person, seen.as_words(with_mentioned=True))))))
            term.marked = tuple(sorted(forms))
        return term


def of_exact_words(text: str) -> Term:
    words = folded_words(text)
    return Term(WordClause((words,)), topics=[Topic(text, (words,), True)], marked=(words,))


def of_taxon(taxon: Found) -> Term:
    words = folded_words(taxon.typed)
    named = name_clause(taxon)
    return Term(AnyOf((named, Scored(WordClause((words,)), AS_WORDS))), None, named, taxon, marked=(words,))


def required(words: Sequence[Word]) -> list[Word]:
    """The words that a hit must have: all but function words, unless there are no others."""
    return [word for word in words if not word.is_function_word] or list(words)


def is_mostly_a_person(seen: Sightings, words: Sequence[Word]) -> bool:
    """Whether the archive, or else the look of the words, says that they name a person."""
    first, *others = words
    if seen.share >= MOSTLY_A_PERSON or (seen.person.corrected and not seen.person.accepted):
        return True
    if not seen.person.is_as_typed and seen.person.support > seen.occurrences:  # Lepen is Le Pen.
        return True
    if not others:
        return first.may_be_meant_as_surname and seen.share >= MEANT_SHARE
    # Nobody may have the name, or the extractor may have missed it everywhere.
    is_plain = not any(word.is_ordinary and not (word.is_particle or word.is_given_name) for word in others)
    return first.is_given_name and (is_plain or (not seen.occurrences and others[-1].is_surname))


def _is_surely_a_person(seen: Sightings, words: Sequence[Word]) -> bool:
    """If so, the words are not looked for apart: Jan Nowak and Piotr Kowalski never add up to Jan Kowalski."""
    if len(words) == 1:
        return seen.share >= SURELY and not words[0].is_ordinary
    person = seen.person
    # Text alone cannot tell a name from two that stood side by side: Trumpa Putina.
    if seen.occurrences and not (person.accepted or person.is_known):
        return False
    # Misread mentions can make a name of words that are well known apart: Erdogan Warszawie.
    is_rare = person.support <= FEW_MENTIONS and not person.is_known
    if any(word.is_seldom_a_name and not word.is_particle and (is_rare or word is words[0]) for word in words):
        return False
    return person.is_as_typed and any(word.is_given_name for word in words)
