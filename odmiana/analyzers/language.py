"""A language, as programs use it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from odmiana import packs
from odmiana.analyzers.overrides import Draft, Overrides
from odmiana.errors import InputError
from odmiana.labels import Labels, LabelSource, key_of, labels_about, read_labels, with_digest
from odmiana.model import Case, Gender, Mention, Part, Reading
from odmiana.names.lexicon import Lexicon, declension_of
from odmiana.names.morphology.inflection import inflected, nominative
from odmiana.names.morphology.labelled import CorrectedReader
from odmiana.names.morphology.readings import CACHED_NAMES, MOST_PIECES, Parse, Reader
from odmiana.names.name import Name
from odmiana.names.written import Written
from odmiana.packs.schema import CASES
from odmiana.text import fold

if TYPE_CHECKING:
    from odmiana.analyzers.persons.extraction import Persons

RULES_VERSION = 2
"""Raised when the same pack comes to give other mentions, so that an index can tell that its names are outdated."""
LONGEST_NAME = 200
AS_GIVEN = 20
"""People give a name in the nominative far more often than running text has it so."""


class Language(Lexicon):
    """Extracts, lemmatizes and inflects the names of one language. `odmiana.load` gives one.

    >>> load("pl").base("Markowi Belce")
    'Marek Belka'
    """

    def __init__(self, pack: packs.Pack, labels: Labels = (), cached_names: int = CACHED_NAMES) -> None:
        super().__init__(pack)
        self.labels, self._cached_names = labels, cached_names
        self.fingerprint = with_digest(f"{pack.manifest.fingerprint}.{RULES_VERSION}", labels)

    @cached_property
    def reader(self) -> Reader:
        """Parses written names into their readings, with the labels' corrections applied."""
        if self.labels:
            return CorrectedReader(self.pack, self.declension, self.labels, self._cached_names)
        return _reader(self.pack, self._cached_names)

    def __repr__(self) -> str:
        return f"<Language {self.code}>"

    def base(self, name: str) -> str:
        """The likeliest base form of a name that is written in any case."""
        return self.lemmatize(name, limit=1)[0].base

    def lemmatize(self, name: str, *, limit: int | None = 8) -> list[Reading]:
        """The name's readings, best first. With no limit, the far-fetched ones too."""
        parses = self._parse(name, fully=limit is None)
        total = sum(parse.odds for parse in parses)
        by_base: dict[str, dict[Gender, list[Parse]]] = defaultdict(lambda: defaultdict(list))
        for parse in parses:
            by_base[nominative(parse, self.declension)][parse.gender].append(parse)
        # Two readings that each lose to a third may together make their base form the likeliest.
        ranked = sorted(by_base.items(), key=lambda item: -sum(p.odds for group in item[1].values() for p in group))
        return [_reading(base, group, total) for base, by_gender in ranked[:limit] for group in by_gender.values()][
            :limit
        ]

    def inflect(self, name: str, *, gender: Gender | None = None) -> dict[Case, str]:
        """The name in all its cases. It may be given in any of them; the nominative is assumed if it fits."""
        parse = self._as_given(name, gender)
        forms = zip(CASES, inflected(parse, self.declension, plural=parse.is_plural), strict=True)
        return {case: form for case, form in forms if case in self.pack.manifest.conventions.cases}

    def answer(self, text: str) -> bool | None:
        """What the labels say of a text in a query, which may lack diacritics and be in another case."""
        return self._answers.get(key_of(text), self._answers.get(fold(key_of(text))))

    @cached_property
    def _answers(self) -> dict[str, bool]:
        parses = (self.reader.parse(label.text)[0] for label in self.labels if label.answer == "yes")
        forms = {fold(key_of(form)): True for parse in parses for form in inflected(parse, self.declension)}
        return forms | {key_of(label.text): label.answer == "yes" for label in self.labels}

    def name(self, base: str) -> Name:
        """Turn a name in its base form into the `Name` that an index would hold for it."""
        return self._as_given(base, None).name

    def _as_given(self, name: str, gender: Gender | None) -> Parse:
        parses = [parse for parse in self._parse(name, fully=gender is not None) if gender in (None, parse.gender)]
        return max(parses, key=lambda parse: parse.odds * (AS_GIVEN if parse.bases == parse.written.words else 1))

    def _parse(self, name: str, *, fully: bool) -> tuple[Parse, ...]:
        if len(name) > LONGEST_NAME or len(Written.of(name, self.pack.manifest.conventions).pieces) > MOST_PIECES:
            raise InputError(
                f"{name[:40]!r}… is too long for a name: the limit is {MOST_PIECES} words and {LONGEST_NAME} characters"
            )
        parses = self.reader.parse_fully(name) if fully else self.reader.parse(name)
        if not parses:
            raise InputError(f"{name!r} is not a name: it has no letters")
        return parses

    def extract(self, text: str, *, eponyms: bool = False) -> list[Mention]:
        """The people in a text. With `eponyms`, also the names inside those of streets, prizes and institutions."""
        return next(self.extract_many([text], eponyms=eponyms))

    def extract_many(self, texts: Iterable[str], *, eponyms: bool = False) -> Iterator[list[Mention]]:
        """The people in each of many texts. This is several times faster than one by one."""
        for mentions in self.analyse(texts):
            yield mentions if eponyms else [mention for mention in mentions if not mention.eponym]

    def analyse(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        """Each text's mentions, including its eponyms."""
        return self._persons.analyse(texts)

    def drafts(self, texts: Iterable[str]) -> Iterator[Draft]:
        """Each text's claims, for a review."""
        return self._persons.drafts(texts)

    def overrides_with(self, labels: Labels) -> Overrides:
        """Those of the labels that are about this language's persons, ready to decide a draft."""
        return Overrides(labels_about(labels, "person", self.code), self._persons.words_of, key_of)

    @cached_property
    def _persons(self) -> "Persons":
        from odmiana.analyzers.persons.extraction import Persons  # numpy takes longer to import than all the rest

        return Persons(self.pack, self.reader, self.labels)


def load(lang: str | Path = "pl", *, labels: LabelSource = None) -> Language:
    """A bundled language by its code, or a pack by its path. Each is loaded once. `labels` overrule its model."""
    return load_language(lang, read_labels(labels))


def load_language(lang: str | Path, labels: Labels, cached_names: int = CACHED_NAMES) -> Language:
    """What `load` does, for labels that have been read, and with a say in how many names are remembered."""
    pack = _pack(packs.find(lang))
    return _language(pack, labels_about(labels, "person", pack.manifest.lang), cached_names)


_pack = cache(packs.Pack)
_language = lru_cache(maxsize=32)(Language)


@cache
def _reader(pack: packs.Pack, cached_names: int) -> Reader:
    return Reader(pack, declension_of(pack), cached_names)


def _reading(base: str, parses: list[Parse], total: float) -> Reading:
    best, written = parses[0], parses[0].written
    spelt = written.respelt(best.bases)
    parts = tuple(
        Part(piece, part, shape if shape != "word" else "surname" if is_surname else "given")
        for piece, part, shape, is_surname in zip(written.pieces, spelt, written.shapes, best.surnames, strict=True)
    )
    cases = tuple(dict.fromkeys(CASES[slot % len(CASES)] for slot in best.slots))
    reason = "label" if best.is_labelled else "listed names" if best.is_listed else "suffix patterns"
    return Reading(base, parts, best.gender, cases, best.is_plural, sum(parse.odds for parse in parses) / total, reason)
