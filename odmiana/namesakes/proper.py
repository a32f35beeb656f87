"""Proper names for UC3M13: found by capitals and trigger words, and merged by relaxed matching."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from odmiana.namesakes.stopwords import STOPWORDS
from odmiana.text import fold

TRIGGERS = frozenset(("mr", "mrs", "ms", "dr", "prof", "professor", "sir", "president", "senator", "rev", "judge"))
MOST_NAME_WORDS, MOST_COMPARED = 5, 200
"""The most words in a name, and the most names that it is compared with for each of its words."""
SHORTEST_WITH_TYPO = 5
_RUN = re.compile(r"[^\W\d_]+(?:(?:(?<!\w{5})\. ?|[ '-])[^\W\d_]+)*")
_WORD = re.compile(r"[^\W\d_]+")

ProperName = tuple[str, ...]


def proper_names(text: str) -> list[ProperName]:
    """Find the runs of capitalised words. A single word counts only after a title such as `Dr`."""
    names = []
    for phrase in _RUN.findall(text):
        run: list[str] = []
        is_announced = False
        for word in (*_WORD.findall(phrase), ""):
            folded = fold(word)
            if word[:1].isupper() and folded not in TRIGGERS and folded not in STOPWORDS:
                run.append(folded)
                continue
            if 2 - is_announced <= len(run) <= MOST_NAME_WORDS and max(map(len, run)) > 2:
                names.append(tuple(run))
            run, is_announced = [], folded in TRIGGERS
    return names


def common_terms(names: Iterable[ProperName]) -> dict[ProperName, ProperName]:
    """Map each name to the commonest name like it. Two names are never joined only because both are like a third."""
    heads: dict[str, list[ProperName]] = defaultdict(list)
    terms = {}
    for name, _ in sorted(Counter(names).items(), key=lambda item: (-item[1], item[0])):
        words = [word for word in name if len(word) > 1]
        rivals = (head for word in words for head in heads[word][:MOST_COMPARED])
        terms[name] = next((head for head in rivals if are_alike(name, head)), name)
        for word in words if terms[name] == name else ():
            heads[word].append(name)
    return terms


def are_alike(ours: ProperName, theirs: ProperName) -> bool:
    """Whether two names may be one, allowing for any order of words, initials and typos.

    Two words must agree, and each name may have one word that the other lacks.
    """
    left = list(theirs)
    for word in sorted(ours, key=len, reverse=True):
        if (twin := next((other for other in left if _are_one_word(word, other)), None)) is not None:
            left.remove(twin)
    agreed = len(theirs) - len(left)
    return agreed >= max(2, len(ours) - 1, len(theirs) - 1) or agreed == len(ours) == len(theirs)


def _are_one_word(ours: str, theirs: str) -> bool:
    if min(len(ours), len(theirs)) == 1:
        return ours[0] == theirs[0]
    return ours == theirs or (
        min(len(ours), len(theirs)) >= SHORTEST_WITH_TYPO and OSA.distance(ours, theirs, score_cutoff=1) <= 1
    )
