"""Stand-ins for the paper's PFN-1 and PFN-2, which are not public, built as its section 5.1 describes."""

import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee

from rapidfuzz.distance import Prefix

from odmiana.analyzers.language import Language
from odmiana.lab.evaluation.gold import GoldRow
from odmiana.lab.matching.accuracy import NameQuestion
from odmiana.matching.contexts import plain
from odmiana.names.morphology.inflection import inflected
from odmiana.names.shape import ROMAN_NUMERAL
from odmiana.text import fold, tidy

CANDIDATE_NAMES = 22_000

ReadArticle = tuple[str, list[tuple[int, int, str]]]
"""A text, with the start, end and base form of each name in it."""


def gold_pairs(rows: Iterable[GoldRow]) -> Iterator[tuple[str, str]]:
    """Each name in the gold data, as written and in its base form."""
    return ((spaced(form), spaced(base)) for row in rows for form, base in row.with_base_forms())


def spaced(name: str) -> str:
    """The name tidied, with one space between its words."""
    return " ".join(tidy(name).split())


def is_full_name(name: str) -> bool:
    """Two capitalised words, neither an initial nor a ruler's number."""
    words = name.split()
    return len(words) == 2 and all(
        len(word) > 1 and word[0].isupper() and "." not in word and not ROMAN_NUMERAL.fullmatch(word) for word in words
    )


def questions(
    train: Sequence[tuple[str, str]], check: Sequence[tuple[str, str]], language: Language
) -> list[NameQuestion]:
    """Each inflected full name of the gold. One that the gold also gives as its own base form is left out."""
    bases: dict[str, set[str]] = defaultdict(set)
    forms: dict[str, set[str]] = defaultdict(set)
    for form, base in (*train, *check):
        if is_full_name(form) and is_full_name(base):
            bases[form].add(base)
            forms[base].add(form)
    trained_forms = {form for form, _ in train}
    trained_surnames = {plain(base).split()[-1] for _, base in train if " " in base}
    found = []
    for form, own in sorted(bases.items()):
        if plain(form) in map(plain, own):
            continue
        is_seen = any(plain(base).split()[-1] in trained_surnames for base in own)
        variants = {variant for base in own for variant in (*forms[base], *_case_forms(base, language))}
        group = "train" if form in trained_forms else "seen" if is_seen else "unseen"
        found.append(NameQuestion(form, frozenset(own), frozenset(variants), group))
    return found


def _case_forms(base: str, language: Language) -> list[str]:
    """The gold lists few of a name's forms, and the search space has more."""
    parses = [parse for parse in language.reader.parse(base) if parse.bases == parse.written.words]
    return inflected(parses[0], language.declension) if parses else []


def articles_with_names(texts: Iterable[str], language: Language, names: int = CANDIDATE_NAMES) -> list[ReadArticle]:
    """As many of the texts as hold so many distinct full names."""
    articles: list[ReadArticle] = []
    found: set[str] = set()
    texts, ahead = tee(texts)
    for text, mentions in zip(texts, language.extract_many(ahead), strict=True):
        articles.append((text, [(m.start, m.end, m.base) for m in mentions if is_full_name(m.text)]))
        found.update(spaced(text[start:end]) for start, end, _ in articles[-1][1])
        if len(found) >= names:
            break
    return articles


def search_space(articles: Iterable[ReadArticle], asked: Iterable[NameQuestion]) -> list[str]:
    """The candidates: the names in the articles, and the questions' own forms and base forms."""
    extracted = {spaced(text[start:end]) for text, names in articles for start, end, _ in names}
    return sorted(extracted.union(*({question.name, *question.bases} for question in asked)))


def harder(
    asked: Sequence[NameQuestion], space: Sequence[str], articles: Iterable[ReadArticle], seed: int = 0
) -> tuple[list[NameQuestion], list[str]]:
    """PFN-2: a third of the names are inverted, and a third get a stranger whose surname begins like theirs."""
    chance = random.Random(seed)
    inverted = set(chance.sample(range(len(asked)), len(asked) // 3))
    changed = [q._replace(name=" ".join(q.name.split()[::-1])) if at in inverted else q for at, q in enumerate(asked)]
    surnames = sorted({base.split()[-1] for _, names in articles for _, _, base in names})
    strangers = [_stranger(question, surnames) for question in chance.sample(asked, len(asked) // 3)]
    return changed, sorted({*space, *(question.name for question in changed), *filter(None, strangers)})


def _stranger(question: NameQuestion, surnames: Sequence[str]) -> str | None:
    given, surname = min(question.bases).split()
    own = {fold(name.split()[-1]) for name in (*question.bases, *question.variants)}
    at = bisect_left(surnames, surname)
    others = [other for other in surnames[max(0, at - 5) : at + 6] if fold(other) not in own]
    return f"{given} {max(others, key=lambda other: Prefix.similarity(surname, other))}" if others else None
