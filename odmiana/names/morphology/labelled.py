"""Readings that the user's labels overrule."""

from functools import lru_cache

from msgspec.structs import replace

from odmiana.labels import Labels, key_of
from odmiana.names.morphology.declension import Declension
from odmiana.names.morphology.inflection import inflected
from odmiana.names.morphology.readings import Parse, Reader
from odmiana.packs import Pack
from odmiana.packs.schema import EVERY_SLOT, bits

LABELLED_ODDS = 1e-6
"""The odds of a base form that only a label gives: those of a fairly rare name."""


class CorrectedReader(Reader):
    """A reader that gives a label's base form for the labelled text, and for that base's other cases."""

    def __init__(self, pack: Pack, declension: Declension, labels: Labels, cached_names: int) -> None:
        super().__init__(pack, declension, cached_names)
        corrected = [label for label in labels if label.base]
        self._bases = {
            key_of(form): label.base for label in corrected for form in inflected(self._as_base(label.base), declension)
        } | {key_of(label.text): label.base for label in corrected}
        self._corrected = lru_cache(maxsize=1 << 13)(self._with_base)

    def _parse(self, name: str) -> tuple[Parse, ...]:
        return self._corrected(name) or super()._parse(name)

    def _parse_typed(self, name: str) -> tuple[Parse, ...]:
        return self._corrected(name) or super()._parse_typed(name)

    def _with_base(self, name: str) -> tuple[Parse, ...]:
        if (base := self._bases.get(key_of(name))) is None:
            return ()
        # The text's own readings know its case, and so fit its context.
        if fitting := [own for own in self.parse_fully(name) if key_of(own.base) == key_of(base) and not own.is_plural]:
            return tuple(replace(own, is_labelled=True) for own in fitting)
        return (
            replace(
                self._as_base(base),
                likelihoods=((bits(EVERY_SLOT), LABELLED_ODDS),),
                odds=LABELLED_ODDS,
                is_labelled=True,
            ),
        )

    def _as_base(self, base: str) -> Parse:
        parses = self.parse_fully(base)
        best = next((own for own in parses if own.bases == own.written.words and not own.is_plural), parses[0])
        return replace(best, bases=best.written.words, is_plural=False, _base="", _name=None)
