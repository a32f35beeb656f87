"""From the dictionary's paradigms and the name lists to a pack's table of names, and its guesses for the rest."""

from collections import defaultdict
from os.path import commonprefix

from odmiana.lab.packs.material import FOREIGN, NATIVE, CasesByForm, Material
from odmiana.packs.schema import (
    EVERY_CASE,
    KINDS,
    SURNAME_M,
    Guess,
    NameRow,
    Paradigm,
    cost_of,
)
from odmiana.text import fold

LONGEST_ENDING = 5
SMOOTHING = 1.5
"""How many dictionary words a shorter ending's opinion is worth."""
LEAST_GUESS = 0.01
CROSSOVER = 0.02
"""How often a native has a foreign name, or the reverse."""
UNACCENTED = 0.005
"""How often a name is written without its diacritics."""
CLASS_ENDING = 4
POSSESSIVE = 0.15
"""How often a surname's possessive stands for its genitive."""
UNLISTED_PARADIGM = 0.05
"""How often a name that the dictionary has is declined by analogy instead."""

Odds = dict[int, float]
"""The probability of each paradigm."""


class NameInventory:
    """The names that a pack will list, with their paradigms and frequencies, while the pack is built."""

    def __init__(self, material: Material) -> None:
        self.material = material
        self.paradigms: list[Paradigm] = []
        self._numbers: dict[tuple[str, tuple[tuple[str, int], ...]], int] = {}
        self.listed = {
            key: [self.number(key[0], forms) for forms in paradigms]
            for key, paradigms in sorted(material.paradigms.items())
        }
        self._classes = [(rule, self._paradigm(rule.cut, rule.endings)) for rule in material.classes]
        self._possessives = {
            number: self._paradigm(rule.cut, rule.possessives) for rule, number in self._classes if rule.possessives
        }
        self._guesses: dict[str, list[Odds]] = {}
        self.learn_guesses()

    def add_nicknames(self) -> None:
        for key, paradigms in sorted(self.material.nicknames.items()):
            self.listed[key] = [self.number(key[0], forms) for forms in paradigms]

    def number(self, base: str, forms: CasesByForm) -> int:
        stem = len(commonprefix([base, *forms]))
        return self._paradigm(base[stem:], {form[stem:]: cases for form, cases in forms.items()})

    def _paradigm(self, cut: str, endings: CasesByForm) -> int:
        key = cut, tuple(endings.items())
        if key not in self._numbers:
            self._numbers[key] = len(self.paradigms)
            self.paradigms.append(Paradigm(cut, endings))
        return self._numbers[key]

    def learn_guesses(self) -> None:
        """For each ending of a base form and each kind, how the dictionary declines such words."""
        if self._classes:
            self._guesses = self._guesses or self._guesses_by_class()
            return
        counts: dict[str, list[Odds]] = defaultdict(lambda: [defaultdict(float) for _ in KINDS])
        for (base, kind), numbers in self.listed.items():
            # Given names are few, so they also learn from the surnames of their gender.
            lessons = [(kind, 1.0), (kind - SURNAME_M, 0.03)] if kind >= SURNAME_M else [(kind, 1.0)]
            for number in numbers:
                for length in range(len(self.paradigms[number].cut), min(LONGEST_ENDING, len(base)) + 1):
                    for pupil, weight in lessons:
                        counts[base[len(base) - length :]][pupil][number] += weight / len(numbers)
        unchanging = self.number("", {"": EVERY_CASE})
        guesses: dict[str, list[Odds]] = {"": [{unchanging: 1.0} for _ in KINDS]}
        for ending in sorted(filter(None, counts), key=len):
            shorter = guesses[next(ending[at:] for at in range(1, len(ending) + 1) if ending[at:] in guesses)]
            if sum(sum(seen.values()) for seen in counts[ending]) >= 2:
                guesses[ending] = [_blend(seen, odds) for seen, odds in zip(counts[ending], shorter, strict=True)]
        self._guesses = guesses

    def _guesses_by_class(self) -> dict[str, list[Odds]]:
        names = {name for shares in self.material.shares.values() for name in shares}
        endings = {name[-length:] for name in names for length in range(1, CLASS_ENDING + 1)}
        unchanging = {self.number("", {"": EVERY_CASE}): 1.0}
        guesses: dict[str, list[Odds]] = {"": [unchanging for _ in KINDS]}
        for ending in sorted(endings, key=lambda ending: (len(ending), ending)):
            # A lone last letter is taken to follow a consonant, as most do.
            word = ending if len(ending) > 1 else ("n" if ending.isascii() or fold(ending).isascii() else "н") + ending
            fitting = [
                (rule, number)
                for rule, number in self._classes
                if rule.ending.search(word) and ending.endswith(rule.cut)
            ]
            by_kind = []
            for kind in KINDS:
                weights: Odds = defaultdict(float)
                for rule, number in fitting:
                    weights[number] += 1e6 * rule.weight * (kind in rule.kinds)
                by_kind.append(_blend(weights, unchanging))
            if by_kind != guesses[next(ending[at:] for at in range(1, len(ending) + 1) if ending[at:] in guesses)]:
                guesses[ending] = by_kind
        return guesses

    def guess(self, base: str, kind: int) -> Odds:
        start = max(0, len(base) - LONGEST_ENDING)
        return next(self._guesses[base[at:]] for at in range(start, len(base) + 1) if base[at:] in self._guesses)[kind]

    def forms(self, base: str, number: int) -> CasesByForm:
        paradigm = self.paradigms[number]
        stem = base[: len(base) - len(paradigm.cut)]
        return {stem + ending: cases for ending, cases in paradigm.endings.items()}

    def odds(self, base: str, kind: int) -> Odds:
        odds = self._declensions(base, kind)
        if kind < SURNAME_M or not self._possessives:
            return odds
        return odds | {self._possessives[n]: share * POSSESSIVE for n, share in odds.items() if n in self._possessives}

    def _declensions(self, base: str, kind: int) -> Odds:
        # What holds for a word as a surname holds for it as a given name.
        numbers = self.listed.get((base, kind)) or (kind < SURNAME_M and self.listed.get((base, kind + SURNAME_M)))
        guessed = self.guess(base, kind)
        if not numbers:
            return guessed
        odds = {number: UNLISTED_PARADIGM * share for number, share in guessed.items() if share > 0.2}
        return odds | {number: 1 / len(numbers) for number in numbers}

    def names(self) -> dict[str, list[NameRow]]:
        shares = self.material.shares
        entries: dict[str, dict[tuple[int, int], list[float]]] = defaultdict(lambda: defaultdict(lambda: [0.0, 0.0]))
        for kind in KINDS:
            natives, foreigners = shares[kind, NATIVE], shares[kind, FOREIGN]
            for base in sorted(natives.keys() | foreigners.keys()):
                native, foreign = natives.get(base, 0.0), foreigners.get(base, 0.0)
                native, foreign = native + CROSSOVER * foreign, foreign + CROSSOVER * native
                for number, odds in self.odds(base, kind).items():
                    spellings = [(base, number, odds)]
                    if native > 2e-6 and (plain := fold(base)) != base and len(plain) == len(base):
                        spellings.append((plain, self._respelt(base, plain, number), odds * UNACCENTED))
                    for spelling, paradigm, share in spellings:
                        if odds >= 0.02:
                            entries[spelling][kind, paradigm][NATIVE] += share * native
                            entries[spelling][kind, paradigm][FOREIGN] += share * foreign
        return {
            base: [(*key, _coarse(native), _coarse(foreign)) for key, (native, foreign) in sorted(found.items())]
            for base, found in entries.items()
        }

    def _respelt(self, base: str, plain: str, number: int) -> int:
        if not self.paradigms[number].cut:
            return number
        stem = len(base) - len(self.paradigms[number].cut)
        forms = {plain[:stem] + form[stem:]: cases for form, cases in self.forms(base, number).items()}
        return self.number(plain, {plain: 1} | forms if plain not in forms else forms)

    def guesses(self) -> dict[str, Guess]:
        return {
            ending[::-1]: tuple(tuple((number, cost_of(share)) for number, share in odds.items()) for odds in by_kind)
            for ending, by_kind in self._guesses.items()
        }


def _blend(seen: Odds, shorter: Odds) -> Odds:
    total = sum(seen.values()) + SMOOTHING
    odds = {number: (seen.get(number, 0) + SMOOTHING * shorter.get(number, 0)) / total for number in {*seen, *shorter}}
    ranked = sorted(odds.items(), key=lambda item: (-item[1], item[0]))
    return {number: share for number, share in ranked if share >= LEAST_GUESS} or dict(ranked[:1])


def _coarse(probability: float) -> int:
    """Half-nat steps let far more names share one entry."""
    return cost_of(probability) | 1
