"""The paper's four accuracies (5.2) and five types of error (7). Word order and letter case count in none."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Prefix

from odmiana.matching.contexts import plain
from odmiana.matching.metrics import sorted_words
from odmiana.names.alphabet import skeleton
from odmiana.text import fold

ErrorType = Literal["A", "B", "C", "D", "E", "none"]


class NameQuestion(NamedTuple):
    """An inflected name to look for, with the answers that count as right."""

    name: str
    bases: frozenset[str]
    """The gold data sometimes gives one form several base forms."""
    variants: frozenset[str]
    group: str = ""


class Grade(NamedTuple):
    """How one answer to a question was judged."""

    is_single: bool
    is_base: bool
    """The answer is one name, and that is the base form."""
    is_same_person: bool
    """Every name in the answer is the base form or a variant. An empty answer is wrong."""


class Accuracy(NamedTuple):
    """The paper's four measures of a method, in percent. docs/accuracy.md defines them."""

    aa: float
    sr: float
    aar: float
    ra: float


def unordered(name: str) -> str:
    """The name in a form that ignores letter case and word order."""
    return sorted_words(plain(name))


def mark(question: NameQuestion, answer: Sequence[str]) -> Grade:
    """Judge a method's answer to one question."""
    given, bases = set(map(unordered, answer)), set(map(unordered, question.bases))
    own = bases.union(map(unordered, (question.name, *question.variants)))
    return Grade(len(given) == 1, len(given) == 1 and given <= bases, bool(given) and given <= own)


def accuracy(marks: Sequence[Grade]) -> Accuracy:
    """Sum up a method's marks as the paper's four measures."""
    singles = [mark for mark in marks if mark.is_single]
    bases, everything = sum(mark.is_base for mark in singles), max(1, len(marks))
    return Accuracy(
        aa=100 * bases / everything,
        sr=100 * bases / max(1, len(singles)),
        aar=100 * sum(mark.is_same_person for mark in singles) / everything,
        ra=100 * sum(mark.is_same_person for mark in marks) / everything,
    )


def error_type(question: NameQuestion, answer: Sequence[str]) -> ErrorType | None:
    """A: a variant. B: several. C: another person. D: the other gender. E: another spelling. Or no answer at all.

    D and E are told from C by spelling alone, so they are estimates.
    """
    marked = mark(question, answer)
    if marked.is_base or not answer:
        return None if answer else "none"
    if marked.is_same_person:
        return "A" if marked.is_single else "B"
    strangers = [name for name in answer if not mark(question, [name]).is_same_person]
    if all(any(_is_other_gender(name, base) for base in question.bases) for name in strangers):
        return "D"
    sounds = {_sound(name) for name in (question.name, *question.bases, *question.variants)}
    return "E" if all(_sound(name) in sounds for name in strangers) else "C"


def _is_other_gender(name: str, base: str) -> bool:
    """Stanisława Polak for Stanisław Polak: one given name is the other plus -a, and the surnames share a stem."""
    given, *_, surname = plain(base).split() * 2
    words = plain(name).split()
    has_counterpart = any(word == given + "a" or word + "a" == given for word in words)
    return has_counterpart and any(
        len(word) == len(surname) and Prefix.similarity(word, surname) >= len(surname) - 1 for word in words
    )


def _sound(name: str) -> frozenset[str]:
    return frozenset(map(skeleton, fold(name).split()))
