"""From the dictionary's paradigms and the name lists to a pack's table of names, and its guesses for the rest."""

from collections import defaultdict
from os.path import commonprefix

from odmiana.lab.packs.grammar import ClassFinder, Fit
from odmiana.lab.packs.material import FOREIGN, NATIVE, CasesByForm, Material
from odmiana.packs.schema import (
    EVERY_CASE,
    GIVEN_F,
    KINDS,
    SURNAME_F,
    SURNAME_M,
    Guess,
    NameRow,
    Paradigm,
    cost_of,
)
from odmiana.text import fold

LONGEST_LEARNED_ENDING = 5
SMOOTHING = 1.5
"""How many dictionary words a shorter ending's opinion is worth."""
LEAST_GUESS = 0.01
LEAST_ODDS = 0.015
"""A name is not listed with a paradigm that is less likely than this."""
CROSSOVER = 0.02
"""How often a native has a foreign name, or the reverse."""
UNACCENTED = 0.005
"""How often a name is written without its diacritics."""
CLASS_SMOOTHING = 3
"""How many dictionary words the classes' weights are worth."""
LATER_PARADIGM = 0.4
"""How likely each of a name's paradigms is beside the one before it."""
LEAST_CHANGE = 0.05
"""An ending whose odds are this near to the shorter one's is not stored."""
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
        self.finder = ClassFinder(material.classes)
        self._possessives: dict[int, int] = {}
        self.class_numbers = self._number_classes()
        self.listed = {
            key: numbers
            for key, paradigms in sorted(material.paradigms.items())
            if (numbers := [number for forms in paradigms for number in self._from_dictionary(*key, forms)])
        }
        self._guesses: dict[str, list[Odds]] = {}
        self.learn_guesses()

    def _number_classes(self) -> list[int]:
        """Classes that decline alike share a paradigm, unless their possessives differ: Harrisova, Pelosijeva."""
        numbers: dict[tuple[int, int | None], int] = {}
        found = []
        for rule in self.material.classes:
            number = self._paradigm(rule.cut, rule.endings)
            possessive = self._paradigm(rule.cut, rule.possessives) if rule.possessives else None
            if (number, possessive) not in numbers:
                is_taken = number in numbers.values()
                numbers[number, possessive] = len(self.paradigms) if is_taken else number
                self.paradigms += [self.paradigms[number]] * is_taken
            found.append(numbers[number, possessive])
            if possessive is not None:
                self._possessives[found[-1]] = possessive
        return found

    def _from_dictionary(self, base: str, kind: int, forms: CasesByForm) -> list[int]:
        """A class is preferred to the dictionary's own forms, since it orders the variants and has possessives."""
        if agreeing := self.finder.agreeing(base, kind, forms):
            # Dictionaries leave rare given names undeclined, even those that have a class of their own: Михайло.
            heaviest = next(iter(self.finder.weights(self.finder.of_word(base), kind)))
            if len(forms) == 1 and kind < SURNAME_M and self.material.classes[heaviest].kinds == (kind,):
                agreeing = list(dict.fromkeys([heaviest, *agreeing]))
            # Classes that share their telling forms are one way to decline, and the heaviest speaks for them.
            ways = {tuple(self.finder.telling_forms(base, at)): at for at in reversed(agreeing)}
            return [self.class_numbers[at] for at in agreeing if at in ways.values()]
        # No woman's given name is an adjective, so such a paradigm is that of a surname spelt alike.
        is_borrowed = kind == GIVEN_F and bool(self.finder.agreeing(base, SURNAME_F, forms))
        return [] if is_borrowed else [self.number(base, forms)]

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
        if self.material.classes:
            self._guesses = self._guesses or self._guesses_by_class()
            return
        counts: dict[str, list[Odds]] = defaultdict(lambda: [defaultdict(float) for _ in KINDS])
        for (base, kind), numbers in self.listed.items():
            # Given names are few, so they also learn from the surnames of their gender.
            lessons = [(kind, 1.0), (kind - SURNAME_M, 0.03)] if kind >= SURNAME_M else [(kind, 1.0)]
            for number in numbers:
                for length in range(len(self.paradigms[number].cut), min(LONGEST_LEARNED_ENDING, len(base)) + 1):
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
        """The classes' weights say how words decline, until the dictionary's names with an ending show otherwise."""
        names = {name for shares in self.material.shares.values() for name in shares}
        endings = {name[-length:] for name in names for length in range(1, LONGEST_LEARNED_ENDING + 1)}
        fits = {ending: self.finder.of_ending(ending) for ending in endings}
        lessons = self._lessons(fits)
        by_fit = {fit: [self._by_weight(fit, kind) for kind in KINDS] for fit in {(), *fits.values()}}
        guesses = {"": by_fit[()]}
        for ending in sorted(endings, key=lambda ending: (len(ending), ending)):
            shorter = guesses[next(ending[at:] for at in range(1, len(ending) + 1) if ending[at:] in guesses)]
            by_kind = shorter if fits.get(ending[1:]) == fits[ending] else by_fit[fits[ending]]
            if ending in lessons:
                by_kind = [
                    _blend(seen, odds, CLASS_SMOOTHING) if sum(seen.values()) >= 2 else odds
                    for seen, odds in zip(lessons[ending], by_kind, strict=True)
                ]
            if by_kind is not shorter and any(map(_differ, by_kind, shorter)):
                guesses[ending] = by_kind
        return guesses

    def _lessons(self, fits: dict[str, Fit]) -> dict[str, list[Odds]]:
        """How often each class serves the dictionary's names with an ending, if that ending fixes their classes."""
        lessons: dict[str, list[Odds]] = defaultdict(lambda: [defaultdict(float) for _ in KINDS])
        regular = set(self.class_numbers)
        for (base, kind), numbers in self.listed.items():
            fit = self.finder.of_word(base)
            for length in range(1, min(LONGEST_LEARNED_ENDING, len(base) - 1) + 1):
                if numbers[0] in regular and fits.get(base[-length:]) == fit:
                    lessons[base[-length:]][kind][numbers[0]] += 1
        return lessons

    def _by_weight(self, fit: Fit, kind: int) -> Odds:
        weights: Odds = defaultdict(float)
        for at, weight in self.finder.weights(fit, kind).items():
            weights[self.class_numbers[at]] += weight
        return _blend(weights, {}, 0) if weights else {self.number("", {"": EVERY_CASE}): 1.0}

    def guess(self, base: str, kind: int) -> Odds:
        if self.finder.is_exception(base):
            return self._by_weight(self.finder.of_word(base), kind)
        ending = base[-LONGEST_LEARNED_ENDING:]
        while ending not in self._guesses:
            ending = ending[1:]
        return self._guesses[ending][kind]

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
        numbers = self.listed.get((base, kind))
        guessed = self.guess(base, kind)
        if not numbers and kind < SURNAME_M:
            numbers = self.listed.get((base, kind + SURNAME_M), [])
            if self.material.classes:  # some classes serve surnames alone, and women's surnames seldom decline
                numbers = [number for number in numbers if number in guessed and kind != GIVEN_F]
        if not numbers:
            return guessed
        odds = {number: UNLISTED_PARADIGM * share for number, share in guessed.items() if share > 0.2}
        # A dictionary with no classes beside it lists its paradigms in no order.
        fall = LATER_PARADIGM if self.material.classes else 1.0
        weights = {number: fall**rank for rank, number in enumerate(dict.fromkeys(numbers))}
        return odds | {number: weight / sum(weights.values()) for number, weight in weights.items()}

    def names(self) -> dict[str, list[NameRow]]:
        shares = self.material.shares
        entries: dict[tuple[str, int, int], tuple[float, float]] = {}

        def add(base: str, kind: int, number: int, native: float, foreign: float) -> None:
            before = entries.get((base, kind, number))
            entries[base, kind, number] = (native + before[0], foreign + before[1]) if before else (native, foreign)

        for kind in KINDS:
            natives, foreigners = shares[kind, NATIVE], shares[kind, FOREIGN]
            for base in sorted(natives.keys() | foreigners.keys()):
                native, foreign = natives.get(base, 0.0), foreigners.get(base, 0.0)
                native, foreign = native + CROSSOVER * foreign, foreign + CROSSOVER * native
                plain = fold(base) if native > 2e-6 else base
                for number, odds in self.odds(base, kind).items():
                    if odds >= LEAST_ODDS:
                        add(base, kind, number, odds * native, odds * foreign)
                        if plain != base and len(plain) == len(base):
                            share = odds * UNACCENTED
                            add(plain, kind, self._respelt(base, plain, number), share * native, share * foreign)
        rows: dict[str, list[NameRow]] = defaultdict(list)
        for (base, kind, number), (native, foreign) in entries.items():
            rows[base].append((kind, number, _coarse(native), _coarse(foreign)))
        return {base: sorted(own) for base, own in rows.items()}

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


def _differ(one: Odds, other: Odds) -> bool:
    return list(one) != list(other) or any(abs(one[number] - other[number]) > LEAST_CHANGE for number in one)


def _blend(seen: Odds, shorter: Odds, smoothing: float = SMOOTHING) -> Odds:
    total = sum(seen.values()) + smoothing
    odds = {number: (seen.get(number, 0) + smoothing * shorter.get(number, 0)) / total for number in {*seen, *shorter}}
    ranked = sorted(odds.items(), key=lambda item: (-item[1], item[0]))
    return {number: share for number, share in ranked if share >= LEAST_GUESS} or dict(ranked[:1])


def _coarse(probability: float) -> int:
    """Half-nat steps let far more names share one entry."""
    return cost_of(probability) | 1
