"""A language's declension classes: which fit a word, and which of those its known forms bear out."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from odmiana.lab.packs.material import CasesByForm, DeclensionClass
from odmiana.packs.schema import CASES

TELLING_CASES = tuple(1 << CASES.index(case) for case in ("gen", "dat", "inst"))
"""The cases that tell classes apart."""

Fit = tuple[int, ...]
"""The classes that fit a word, by their places in the file."""


class ClassFinder:
    """Finds the classes of a word. One whose pattern starts with `^` describes whole words, and fits no ending."""

    def __init__(self, classes: Sequence[DeclensionClass]) -> None:
        self.classes = classes
        self._of_words = [at for at, rule in enumerate(classes) if rule.ending.pattern.startswith("(?:^")]
        self._any_word = re.compile("|".join(classes[at].ending.pattern for at in self._of_words) or "(?!)")
        self._by_letter: dict[str, list[int]] = {}

    def of_ending(self, ending: str) -> Fit:
        """The classes of the words that end so. A lone last letter is taken to follow a consonant, as most do."""
        letter = ending[-1]
        if letter not in self._by_letter:
            self._by_letter[letter] = [
                at for at, rule in enumerate(self.classes) if rule.cut[-1:] in ("", letter) and at not in self._of_words
            ]
        word = ending if len(ending) > 1 else ("н" if "\u0400" <= letter <= "\u04ff" else "n") + ending
        classes = self.classes
        return tuple(
            at for at in self._by_letter[letter] if ending.endswith(classes[at].cut) and classes[at].ending.search(word)
        )

    def is_exception(self, base: str) -> bool:
        """Whether a class describes this whole word, so that its ending does not say how it declines."""
        return bool(self._any_word.match(base))

    def of_word(self, base: str) -> Fit:
        whole = (at for at in self._of_words if self.classes[at].ending.match(base))
        return (*self.of_ending(base), *(at for at in whole if base.endswith(self.classes[at].cut)))

    def weights(self, fit: Fit, kind: int) -> dict[int, float]:
        """The classes that serve this kind of name, with their weights, heaviest first."""
        serving = (at for at in fit if kind in self.classes[at].kinds)
        return {at: self.classes[at].weight for at in sorted(serving, key=lambda at: -self.classes[at].weight)}

    def telling_forms(self, base: str, at: int) -> list[str]:
        """The word's usual form in each of the telling cases."""
        rule = self.classes[at]
        stem = base[: len(base) - len(rule.cut)]
        return [
            stem + next((end for end, own in rule.endings.items() if own & case), rule.cut) for case in TELLING_CASES
        ]

    def agreeing(self, base: str, kind: int, paradigm: CasesByForm) -> list[int]:
        """The classes that decline the word as a dictionary does, heaviest first."""
        return [
            at
            for at in self.weights(self.of_word(base), kind)
            if all(
                paradigm.get(form, 0) & case
                for form, case in zip(self.telling_forms(base, at), TELLING_CASES, strict=True)
            )
        ]

    def best_known(self, base: str, kind: int, words: Container[str]) -> list[int]:
        """The classes with most of their telling forms among the words, if that is at least two."""
        known = {
            at: sum(form != base and form in words for form in self.telling_forms(base, at))
            for at in self.weights(self.of_word(base), kind)
        }
        most = max([2, *known.values()])
        return [at for at, count in known.items() if count == most]


def forms_by_base(pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, bool], set[str]]:
    """From whole names with their base forms, the inflected forms of each word, by it and whether it stands last.

    >>> forms_by_base([("Petra Nowaka", "Peter Nowak")])
    {('peter', False): {'petra'}, ('nowak', True): {'nowaka'}}
    """
    found = defaultdict(set)
    for name, base in pairs:
        forms, bases = name.lower().split(), base.lower().split()
        for at, (form, word) in enumerate(zip(forms, bases, strict=True) if len(forms) == len(bases) else ()):
            if form != word:
                found[word, at == len(bases) - 1].add(form)
    return dict(found)
