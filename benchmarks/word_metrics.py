"""How well each word metric tells spellings of one name from the nearest other names.

    python benchmarks/word_metrics.py persons.txt.xz

The file is rigour's list of Wikidata names, with lines such as `ovsei, ovsej, овсей => Q10000006`. Each sampled
spelling is paired with another of its name's, and with the spelling of another name that is nearest by edit distance
among its alphabetical neighbours. The figure is the chance that a true pair outscores a false one (AUC).
"""

import lzma
import random
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict

from rapidfuzz.distance import OSA

from odmiana import packs
from odmiana.matching.correspondences import Correspondences
from odmiana.matching.methods import METRICS
from odmiana.names.alphabet import sound
from odmiana.names.misspelling import SHORTEST, is_close
from odmiana.text import fold, is_cyrillic

SAMPLE, NEIGHBOURS = 3000, 100
Pairs = list[tuple[str, str]]


def sampled_pairs(path: str) -> tuple[Pairs, Pairs]:
    spellings_of = defaultdict(set)
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            words = line.partition(" => ")[0].split(", ")
            own = {word for word in words if len(word) >= SHORTEST and word.isalpha()}
            own = {word for word in own if fold(word).isascii() or is_cyrillic(word)}
            for word in own:
                spellings_of[word] |= own
    words, chance = sorted(spellings_of, key=lambda word: (sound(word), word)), random.Random(0)
    true, false = [], []
    for at in chance.sample(range(len(words)), len(words)):
        word = words[at]
        if own := sorted(other for other in spellings_of[word] if fold(other) != fold(word)):
            near = words[max(0, at - NEIGHBOURS) : at + NEIGHBOURS]
            others = [o for o in near if spellings_of[o].isdisjoint(spellings_of[word]) and sound(o) != sound(word)]
            true.append((word, chance.choice(own)))
            false.append((word, min(others, key=lambda other: OSA.distance(sound(word), sound(other)))))
            if len(true) == SAMPLE:
                break
    return true, false


def auc(true: list[float], false: list[float]) -> float:
    false = sorted(false)
    return 50 * sum(bisect_left(false, score) + bisect_right(false, score) for score in true) / len(true) / len(false)


def main() -> None:
    true, false = sampled_pairs(sys.argv[1])
    close = [[(fold(a), fold(b)) for a, b in pairs if is_close(fold(a), fold(b))] for pairs in (true, false)]
    every = [[(sound(a), sound(b)) for a, b in pairs] for pairs in (true, false)]
    learned = Correspondences(packs.spellings().costs)
    metrics = METRICS | {"osa": OSA.normalized_similarity, "learned": lambda a, b: -learned.distance(a, b)}
    print(f"{'':12} near spellings {list(map(len, close))}, transcriptions {list(map(len, every))}")
    for name, metric in metrics.items():
        figures = [auc(*([metric(a, b) for a, b in pairs] for pairs in kind)) for kind in (close, every)]
        print(f"{name:12}", *(f"{figure:6.1f}" for figure in figures))


if __name__ == "__main__":
    main()
