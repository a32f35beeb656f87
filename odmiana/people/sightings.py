"""Where the text itself shows a person, whatever the extractor made of it, and how far that can be trusted."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from odmiana.analyzers.language import Language
from odmiana.engines.protocol import Engine
from odmiana.engines.query import AllOf, AnyOf, Clause, IdClause, NameClause, Query, Scored, WordClause, naming
from odmiana.names.compare import differ_in_endings
from odmiana.names.morphology.inflection import inflected
from odmiana.names.morphology.readings import Parse
from odmiana.names.name import Name
from odmiana.people.found import Found, Resolution
from odmiana.people.surroundings import follows_given_name, is_ordinary_word, stands_alone
from odmiana.text import folded_words, phrase_places

IN_FULL, BY_SURNAME = 4.0, 3.0
"""The scores of a document where only the text shows the person. Any mention that was extracted scores more."""
MOSTLY_A_PERSON = 0.5
"""Words are taken for a person, and listed, if this share of the documents that have them use them so."""
TRUSTED_SURNAME = 0.6
"""A surname counts wherever it stands, if this share of the documents that have it and no rival name the person."""
MAIN_BEARER = 0.85
"""It counts for a full name only if that person has this share of the documents that name any of its bearers."""
MOST_READ = 60
"""Up to this many documents with a surname and no mention are read, to see whether it stands alone in them."""
FEW = 10
"""So few documents are read even for a surname that is not trusted, since they are all there is to go by."""


def name_clause(person: Found) -> NameClause:
    """The documents in which the extractor found one of the person's accepted names."""
    weights = {name.spelling: alike.score for name, alike in person.accepted.items()}
    return NameClause(weights, {name.spelling: list(ids) for name, ids in person.only_in.items()})


class Sightings:
    """The forms of one person's name, and the other names that could stand at the same places.

    An index does not record where in a document a word stands. So a form counts as the person's unless
    its document has a rival: a name that is written alike, but was read as someone or something else.
    """

    def __init__(self, person: Resolution, language: Language) -> None:
        self.person, self.language = person, language
        self.named = name_clause(person)
        self.is_full = len(folded_words(str(person.name)).split()) > 1
        self.typed_forms = _distinct([folded_words(person.typed), *_forms(language, person.parse)])
        self.full_forms: tuple[str, ...] = ()
        self.surname_forms = self.typed_forms
        if self.is_full:
            self._inflect_full_name()
        self.rivals = [
            name
            for name in person.documents
            if (name not in person.accepted or name in person.only_in) and self._shares_surname(name)
        ]
        self.share = 0.0
        """Of the documents that have the typed words in some form, those in which they were read as this person."""
        self.occurrences = 0
        self.by_surname: Clause | None = None
        """The documents in which no mention was found, but the surname shows the person."""
        self._needless: frozenset[str] = frozenset()
        """The forms that stand only in documents which mention the person anyway. Phrases make a query slow."""

    def _inflect_full_name(self) -> None:
        person = self.person
        accepted = [name for name in person.accepted if len(name.words) > 1 and name.is_person]
        commonest = sorted(accepted, key=person.documents.__getitem__)[-1:]
        if not person.corrected:
            as_given = map(folded_words, self.language.inflect(person.typed).values())
            self.typed_forms = _distinct([*self.typed_forms, *as_given])
        self.full_forms = _distinct(f for name in (person.name, *commonest) for f in _name_forms(self.language, name))
        name = [person.name, *commonest][-1]
        given = len(folded_words(name.given).split())
        forms = _name_forms(self.language, name) if name.surname_words and not name.suffix else ()
        self.surname_forms = _distinct(" ".join(form.split()[given:]) for form in forms)

    def _shares_surname(self, other: Name) -> bool:
        ours = self.person.name.surname_words or self.person.name.given_words
        return any(_are_alike(own, word) for own in ours for word in other.words)

    def _covers_full_name(self, other: Name) -> bool:
        if self.person.name.suffix and other.is_person and not other.suffix:
            return False  # The extractor may have left out the Jr. that the text has.
        return all(any(_are_alike(own, word) for word in other.words) for own in self.person.name.words)

    def questions(self) -> list[Clause]:
        """The clauses whose numbers of documents `learn` takes."""
        typed, surname = WordClause(self.typed_forms), WordClause(self.surname_forms)
        return [
            typed,
            AllOf((typed, AnyOf((self.named, _naming(self._named_alike))))),
            surname,
            AllOf((surname, self.named)),
            self._unexplained(self.surname_forms),
        ]

    @cached_property
    def _named_alike(self) -> list[Name]:
        """A street's name, or the name without its Jr., shows as well as a mention that the words are a person's."""
        cut = [name for name in self.rivals if name.words == self.person.name.words and not name.suffix]
        return [*cut, *(name for name in self.rivals if name.is_eponym and self._covers_full_name(name))]

    def _unexplained(self, forms: tuple[str, ...]) -> Clause:
        return AllOf((WordClause(forms),), (self.named, _naming(self.rivals)))

    def learn(self, counts: Sequence[int], engine: Engine) -> None:
        self.occurrences, read_so, with_surname, named, unexplained = counts
        self.share = read_so / self.occurrences if self.occurrences else float(bool(self.person.accepted))
        if read_so == self.occurrences and not self._named_alike:
            # The words as typed stay, since an application's analyzer may find them in more documents than we counted.
            self._needless = frozenset(form for form in self.typed_forms[1:] if " " in form)
        is_main_bearer = not self.is_full or named >= MAIN_BEARER * (with_surname - unexplained)
        # A surname that is also a word is never trusted, since a sentence may begin with the word.
        name = self.person.name
        is_a_word = any(self.language.facts(name.unfolded(word)).is_common for word in name.surname_words[-1:])
        is_trusted = is_main_bearer and not is_a_word and named >= TRUSTED_SURNAME * (named + unexplained)
        trusted = tuple(form for form in self.surname_forms if is_trusted and not is_ordinary_word(self.language, form))
        if unexplained > MOST_READ:
            self.by_surname = self._unexplained(trusted) if trusted else None
        elif unexplained and (trusted or (unexplained <= FEW and not self.is_full)):
            query = Query(Scored(self._unexplained(self.surname_forms)))
            hits = engine.search(query, offset=0, limit=None, detail="document").hits
            shown = [hit.id for hit in hits if hit.document and self._shows(hit.document.content, trusted)]
            self.by_surname = IdClause(shown) if shown else None
            self.share += 0 if self.is_full else len(shown) / self.occurrences

    def _shows(self, content: str, trusted: tuple[str, ...]) -> bool:
        """Whether the surname stands as this person's: alone if it is trusted, or for anyone after a given name."""
        for start, end in phrase_places(content, set(self.surname_forms)):
            if not content[start].isupper():
                continue
            if stands_alone(content, start, end) and folded_words(content[start:end]) in trusted:
                return True
            if not self.is_full and follows_given_name(content, start, self.language):
                return True
        return False

    @property
    def forms(self) -> tuple[str, ...]:
        """All the phrases by which the text may show the person."""
        return (*self.typed_forms, *self.full_forms, *(self.surname_forms if self.by_surname else ()))

    def as_person(self) -> Clause:
        """The documents that mention the person, or whose text shows them."""
        choices: list[Clause] = [self.named]
        if forms := tuple(form for form in self.full_forms if form not in self._needless):
            rivals = _naming(filter(self._covers_full_name, self.rivals))
            choices.append(Scored(AllOf((WordClause(forms),), (rivals,)), IN_FULL))
        if self.by_surname:
            choices.append(Scored(self.by_surname, BY_SURNAME))
        return AnyOf(tuple(choices))

    def as_words(self, *, with_mentioned: bool = False) -> Clause:
        """The documents that have the words as typed, or in a form that nothing is known against.

        Those that `as_person` finds too may be missing, unless they are asked for.
        """
        against = [n for n in self.rivals if n.is_eponym and self._covers_full_name(n)] if self.is_full else self.rivals
        forms = WordClause(tuple(form for form in self.typed_forms if with_mentioned or form not in self._needless))
        # An accepted street or prize shows that the search asks for those too.
        if not against or (self.is_full and any(name.is_eponym for name in self.person.accepted)):
            return forms
        return AnyOf((WordClause(self.typed_forms[:1]), AllOf((forms,), (_naming(against),))))


def weigh(engine: Engine, people: Sequence[Sightings]) -> None:
    """Let each learn what the whole index says of them, in one request."""
    if not people:
        return
    asked = [person.questions() for person in people]
    forms = _distinct(form for person in people for form in (*person.typed_forms, *person.surname_forms))
    # A phrase is slow to find, and adds no document beside its own last word.
    words = {form for form in forms if " " not in form}
    forms = tuple(form for form in forms if form in words or form.rpartition(" ")[2] not in words)
    counts = iter(engine.count(Query(WordClause(forms)), [clause for own in asked for clause in own]).parts)
    for person, own in zip(people, asked, strict=True):
        person.learn([next(counts) for _ in own], engine)


def _are_alike(word: str, other: str) -> bool:
    return word[:2] == other[:2] and differ_in_endings(word, other)


def _naming(names: Iterable[Name]) -> NameClause:
    return naming([name.spelling for name in names])


def _distinct(forms: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(forms)))


def _forms(language: Language, parse: Parse) -> list[str]:
    forms = inflected(parse, language.declension, plural=parse.is_plural)
    return list(map(folded_words, language.conventions.in_each_script(forms)))


@lru_cache(maxsize=1 << 12)
def _name_forms(language: Language, name: Name) -> tuple[str, ...]:
    """The folded forms of a name that is known to be in its base form."""
    parses = [parse for parse in language.reader.parse(str(name)) if parse.bases == parse.written.words]
    fitting = [parse for parse in parses if name.gender in ("", parse.gender)]
    return _distinct([folded_words(str(name)), *(form for parse in fitting[:1] for form in _forms(language, parse))])
