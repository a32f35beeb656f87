"""Suffix patterns, learned from pairs of form and base form (Piskorski, Wieloch and Sydow, section 6.5).

The paper ranks a pattern by its frequency and promotes long endings. Here each ending has a distribution
over patterns that backs off to the shorter ending's, so patterns compete with the name lists on one scale.
"""

from collections import Counter, defaultdict
from functools import cache
from math import log
from os.path import commonprefix

from odmiana.lab.packs.lexicon import CROSSOVER, LEAST_ODDS, NameInventory
from odmiana.lab.packs.material import FOREIGN, NATIVE, ORIGINS
from odmiana.packs.schema import KINDS, SURNAME_M, Ending, NameRow, Pattern, cost_of, mask_of

LONGEST_LEARNED_ENDING = 5
LEAST_FORMS = 8
"""An ending with fewer forms behind it uses the shorter one's patterns."""
SMOOTHING = 10
LEAST_SHARE = 3e-4
LEAST_GAIN = 12
"""Nats over all its forms that an ending must gain on the shorter one to be kept."""
UNLISTED = {(False, NATIVE): 0.005, (False, FOREIGN): 0.15, (True, NATIVE): 0.03, (True, FOREIGN): 0.4}
"""How many people's names no list has, by (is a surname, origin)."""
EXAMPLES = 60_000
"""How many names are sampled for each kind and origin."""

Shares = dict[tuple[int, int], float]
"""The share of each pattern among the names of each origin."""


class Patterns:
    """Learns which endings lead from the forms of unlisted names back to their base forms."""

    def __init__(self, lexicon: NameInventory) -> None:
        self.lexicon = lexicon
        self._numbers: dict[Pattern, int] = {}
        self._of_paradigm = cache(self._paradigm_patterns)

    @property
    def patterns(self) -> list[Pattern]:
        return list(self._numbers)

    def _of(self, base: str, kind: int, paradigm: int) -> list[tuple[str, int]]:
        """Each form of the word, with the pattern that leads back from it."""
        stem = base[: len(base) - len(self.lexicon.paradigms[paradigm].cut)]
        return [(stem + ending, number) for ending, number, _ in self._of_paradigm(kind, paradigm)]

    def _paradigm_patterns(self, kind: int, number: int) -> list[tuple[str, int, int]]:
        """Each ending of a paradigm, with the pattern that leads back from it and the letters that this strips."""
        paradigm, found = self.lexicon.paradigms[number], []
        for ending, cases in paradigm.endings.items():
            if mask := mask_of(kind, cases):
                shared = len(commonprefix([ending, paradigm.cut]))
                pattern = Pattern(len(ending) - shared, paradigm.cut[shared:], kind, mask)
                found.append((ending, self._numbers.setdefault(pattern, len(self._numbers)), pattern.strip))
        return found

    def rules(self, names: dict[str, list[NameRow]]) -> dict[str, list[int]]:
        """Every pattern in use, by the reversed ending that it strips and the letter before."""
        uses = {
            (base[-len(self.lexicon.paradigms[paradigm].cut) - 1 :], kind, paradigm)
            for base, entries in names.items()
            for kind, paradigm, _, _ in entries
        }
        uses |= {
            (ending[::-1], kind, paradigm)
            for ending, guess in self.lexicon.guesses().items()
            for kind in KINDS
            for paradigm, _ in guess[kind]
        }
        learned = [pair for use in sorted(uses) for pair in self._of(*use)]
        rules: dict[str, set[int]] = defaultdict(set)
        patterns = self.patterns
        for form, number in learned:
            rules[form[::-1][: patterns[number].strip + 1]].add(number)
        return {ending: sorted(numbers) for ending, numbers in rules.items()}

    def endings(self) -> dict[str, Ending]:
        mass, forms = self._count()
        everything = sum(mass[""].values())
        kept: dict[str, Shares] = {"": _normalised(mass[""])}
        for ending in sorted(mass, key=lambda ending: (len(ending), ending))[1:]:
            if forms[ending] >= LEAST_FORMS:
                shorter = kept[next(ending[:at] for at in reversed(range(len(ending))) if ending[:at] in kept)]
                own, trust = _normalised(mass[ending]), forms[ending] / (forms[ending] + SMOOTHING)
                shares = {key: trust * own.get(key, 0) + (1 - trust) * shorter.get(key, 0) for key in own | shorter}
                gain = sum(share * log(shares[key] / shorter.get(key, 1e-5)) for key, share in own.items())
                if forms[ending] * gain >= LEAST_GAIN:
                    kept[ending] = shares
        patterns = self.patterns
        return {
            ending: _stored(shares, sum(mass[ending].values()) / everything * _FORMS_PER_NAME, patterns)
            for ending, shares in kept.items()
        }

    def _count(self) -> tuple[dict[str, Shares], Counter[str]]:
        mass: dict[str, Shares] = defaultdict(lambda: defaultdict(float))
        forms: Counter[str] = Counter()
        for kind in KINDS:
            for origin in ORIGINS:
                shares = self.lexicon.material.shares[kind, origin]
                examples = sorted(shares, key=lambda name: (-shares[name], name))[:EXAMPLES]
                # Unlisted names resemble the rare ones, so a name's frequency counts for little.
                weights = {name: shares[name] ** 0.3 for name in examples}
                total = sum(weights.values())
                for base in examples:
                    forms.update(self._add_forms(base, kind, origin, weights[base] / total, mass))
        # Each form was counted under its longest ending, and counts under the shorter ones that hold what it strips.
        strips = [pattern.strip for pattern in self.patterns]
        for length in range(max(map(len, mass), default=0), 0, -1):
            for ending in [ending for ending in mass if len(ending) == length]:
                for key, share in mass[ending].items():
                    if strips[key[0]] < length:
                        mass[ending[:-1]][key] += share
        return mass, forms

    def _add_forms(self, base: str, kind: int, origin: int, weight: float, mass: dict[str, Shares]) -> set[str]:
        """Count each form of a name under its longest reversed ending. Return all the endings that they bear on."""
        endings = set()
        for paradigm, odds in self.lexicon.odds(base, kind).items():
            stem = base[: len(base) - len(self.lexicon.paradigms[paradigm].cut)]
            for ending, number, strip in self._of_paradigm(kind, paradigm) if odds >= LEAST_ODDS else ():
                backwards = (stem + ending)[::-1][: max(LONGEST_LEARNED_ENDING, strip + 1)]
                mass[backwards][number, origin] += odds * weight
                for length in range(strip, len(backwards) + 1):
                    endings.add(backwards[:length])
        return endings


_FORMS_PER_NAME = len(KINDS) * len(ORIGINS)
"""The empty ending holds each list's base forms once."""


def _normalised(shares: Shares) -> Shares:
    total = sum(shares.values())
    return {key: share / total for key, share in shares.items()}


def _stored(shares: Shares, weight: float, patterns: list[Pattern]) -> Ending:
    """Costs leave out the stem's letters, and so are for a word of the ending's length."""
    stored = []
    for number in sorted({number for (number, _), share in shares.items() if share >= LEAST_SHARE}):
        is_surname = patterns[number].kind >= SURNAME_M
        native, foreign = (
            weight * shares.get((number, origin), 0) * UNLISTED[is_surname, origin] for origin in ORIGINS
        )
        stored.append((number, cost_of(native + CROSSOVER * foreign) | 1, cost_of(foreign + CROSSOVER * native) | 1))
    return tuple(stored)
