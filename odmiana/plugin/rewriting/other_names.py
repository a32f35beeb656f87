"""Names of places, clubs and firms, whose words a parser may take for a person's."""

from collections.abc import Sequence

from odmiana.analyzers.language import Language
from odmiana.people.found import Resolution
from odmiana.plugin.parsing import MOST_NAME_WORDS
from odmiana.plugin.rewriting.people import is_also_a_word
from odmiana.plugin.word import Word, words_of


def without_other_names(
    persons: Sequence[Resolution], gaps: Sequence[str], language: Language
) -> tuple[Resolution, ...]:
    """The persons that are not part of something else's name. `gaps` is the text around them."""
    between = [words_of(gap, language) for gap in gaps]
    return tuple(
        person
        for person, before, after in zip(persons, between, between[1:], strict=False)
        if _is_meant(person, before, after, language)
    )


def _is_meant(person: Resolution, before: list[Word], after: list[Word], language: Language) -> bool:
    words = words_of(person.typed, language)
    if language.labels and _is_labelled_no(before, words, after, language):
        return False
    if person.aliases or not words or (language.labels and language.answer(person.typed)):
        return True
    first = words[0]
    if len(words) > 1:  # Radio Maryja
        is_common_word = first.facts.is_common and first.is_seldom_a_name and not first.is_initial
        return bool(person.support) or first.is_particle or not is_common_word
    is_surname = first.facts.is_surname or (first.is_surname and not first.facts.is_other_name)
    if first.text.isupper() and not (person.support or is_surname):
        return False  # an acronym
    return not (first.is_ordinary and any(_make_a_name(first, own, language) for own in (*before[-1:], *after[:1])))


def _make_a_name(word: Word, neighbour: Word, language: Language) -> bool:
    """Whether a surname that is also an ordinary word is that word here, as in *Zielona Góra*."""
    if neighbour.is_title or neighbour.is_form_of_office or neighbour.facts.is_noun_for_man:
        return False
    has_adjective = "adj" in neighbour.facts.classes and not neighbour.is_function_word
    if not neighbour.is_capitalised:
        return has_adjective and word.facts.is_place and not word.is_capitalised
    return has_adjective or word.facts.is_place or is_also_a_word(language, word.lower)


def _is_labelled_no(before: list[Word], name: list[Word], after: list[Word], language: Language) -> bool:
    """Whether a label says no to the name with some of the words around it."""
    texts = [word.text for word in (*before, *name, *after)]
    start, end = len(before), len(before) + len(name)
    return any(
        language.answer(" ".join(texts[first:last])) is False
        for first in range(max(0, start - MOST_NAME_WORDS), start + 1)
        for last in range(end, min(len(texts), end + MOST_NAME_WORDS) + 1)
    )
