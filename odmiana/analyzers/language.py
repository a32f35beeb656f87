"""A language, as programs use it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from odmiana import packs
from odmiana.analyzers.overrides import Draft, Overrides
from odmiana.analyzers.persons.scripts import in_either_script, restore_draft, restore_mentions
from odmiana.errors import InputError
from odmiana.labels import Labels, LabelSource, key_of, labels_about, read_labels, with_digest
from odmiana.model import Case, Gender, Mention, Part, Reading
from odmiana.names.lexicon import Lexicon, declension_of
from odmiana.names.morphology.declension import CACHED_WORDS, Declension
from odmiana.names.morphology.inflection import inflected, nominative
from odmiana.names.morphology.labelled import CorrectedReader
from odmiana.names.morphology.readings import CACHED_NAMES, MOST_PIECES, Parse, Reader
from odmiana.names.name import Name
from odmiana.names.written import Written
from odmiana.packs.schema import CASES, GENDERS
from odmiana.text import fold

if TYPE_CHECKING:
    from odmiana.analyzers.persons.extraction import Persons

RULES_VERSION = 3
"""Raised when the same pack comes to give other mentions, so that an index can tell that its names are outdated."""
LONGEST_NAME = 200
AS_GIVEN = 20
"""People give a name in the nominative far more often than running text has it so."""
AS_GIVEN_ALONE = 5000
"""The same for one word that is a listed given name: Václava is a woman before she is a form of Václav.

It also holds for a name that comes with its gender, as names from a register do.
"""


class Language(Lexicon):
    """Extracts, lemmatizes and inflects the names of one language. `odmiana.load` gives one.

    >>> load("pl").base("Markowi Belce")
    'Marek Belka'
    """

    def __init__(self, pack: packs.Pack, labels: Labels = (), cached_names: int = CACHED_NAMES) -> None:
        super().__init__(pack)
        self.labels, self._cached_names = self._as_read(labels), cached_names
        self.fingerprint = with_digest(f"{pack.manifest.fingerprint}.{RULES_VERSION}", labels)

    def _as_read(self, labels: Labels) -> Labels:
        read = self.conventions.as_read
        return tuple(replace(label, text=read(label.text), base=read(label.base)) for label in labels)

    @cached_property
    def declension(self) -> Declension:
        """Finds the base forms of one word of a name, and declines it."""
        return _declension(self.pack, self._cached_names)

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
        groups = [(base, group) for base, by_gender in ranked[:limit] for group in by_gender.values()]
        return [self._reading(name, base, group, total) for base, group in groups[:limit]]

    def _reading(self, name: str, base: str, parses: list[Parse], total: float) -> Reading:
        best, written = parses[0], parses[0].written
        as_typed = partial(self.conventions.in_script_of, name)
        spelt = written.respelt(best.bases)
        parts = tuple(
            Part(as_typed(piece), as_typed(part), shape if shape != "word" else "surname" if is_surname else "given")
            for piece, part, shape, is_surname in zip(written.pieces, spelt, written.shapes, best.surnames, strict=True)
        )
        gender: Gender | Literal[""] = best.gender if self.conventions.genders else ""
        score = sum(parse.odds for parse in parses) / total
        reason = "label" if best.is_labelled else "listed names" if best.is_listed else "suffix patterns"
        return Reading(as_typed(base), parts, gender, self._cases_of(best), best.is_plural, score, reason)

    def _cases_of(self, parse: Parse) -> tuple[Case, ...]:
        cases = tuple(dict.fromkeys(CASES[slot % len(CASES)] for slot in parse.slots))
        if not self.conventions.further_cases:
            return cases
        # Further cases share a slot, so only the forms tell which of them it is.
        written = key_of(parse.written.joined(parse.written.pieces))
        return tuple(case for case, form in self._by_case(parse).items() if key_of(form) == written)

    def _by_case(self, parse: Parse) -> dict[Case, str]:
        cases = (*CASES, *self.conventions.further_cases)
        forms = dict(zip(cases, inflected(parse, self.declension, plural=parse.is_plural), strict=True))
        return {case: forms[case] for case in self.conventions.cases}

    def inflect(self, name: str, *, gender: Gender | None = None) -> dict[Case, str]:
        """The name in all its cases. It may be given in any of them; the nominative is assumed if it fits."""
        if gender not in (None, *GENDERS):
            raise InputError(f"the gender is 'm' or 'f', not {gender!r}")
        forms = self._by_case(self._as_given(name, gender if self.conventions.genders else None))
        return {case: self.conventions.in_script_of(name, form) for case, form in forms.items()}

    def answer(self, text: str) -> bool | None:
        """What the labels say of a text in a query, which may lack diacritics and be in another case."""
        key = key_of(self.conventions.as_read(text))
        return self._answers.get(key, self._answers.get(fold(key)))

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
        as_written = [parse for parse in parses if parse.bases == parse.written.words]
        is_given_name = any(parse.is_listed and parse.surnames == (False,) for parse in as_written)
        favour = AS_GIVEN_ALONE if is_given_name or gender else AS_GIVEN
        return max(parses, key=lambda parse: parse.odds * (favour if parse.bases == parse.written.words else 1))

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
        if isinstance(texts, str):
            raise InputError("extract_many takes a list of texts: for one text, call extract")
        for mentions in self.analyse(texts):
            yield mentions if eponyms else [mention for mention in mentions if not mention.eponym]

    def analyse(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        """Each text's mentions, including its eponyms."""
        return in_either_script(texts, self.conventions, self._persons.analyse, restore_mentions)

    def drafts(self, texts: Iterable[str]) -> Iterator[Draft]:
        """Each text's claims, for a review."""
        return in_either_script(texts, self.conventions, self._persons.drafts, restore_draft)

    def overrides_with(self, labels: Labels) -> Overrides:
        """Those of the labels that are about this language's persons, ready to decide a draft."""
        return Overrides(self._as_read(labels_about(labels, "person", self.code)), self._persons.words_of, key_of)

    @cached_property
    def _persons(self) -> "Persons":
        from odmiana.analyzers.persons.extraction import Persons  # numpy takes longer to import than all the rest

        return Persons(self.pack, self.reader, self.labels)


def load(lang: str | Path = "pl", *, labels: LabelSource = None) -> Language:
    """A bundled language by its code, or a pack by its path. Each is loaded once. `labels` overrule its model."""
    return load_language(lang, read_labels(labels))


def load_language(lang: str | Path, labels: Labels, cached_names: int = CACHED_NAMES) -> Language:
    """What `load` does, for labels that have been read, and with a say in how many names are remembered."""
    path = packs.find(lang)
    pack = _pack(path, path.stat().st_mtime_ns)
    return _language(pack, labels_about(labels, "person", pack.manifest.lang), cached_names)


_language = lru_cache(maxsize=32)(Language)


@cache
def _pack(path: Path, _written: int) -> packs.Pack:
    """The time of writing tells a pack that was trained again from the one that was loaded before."""
    return packs.Pack(path)


@cache
def _reader(pack: packs.Pack, cached_names: int) -> Reader:
    return Reader(pack, _declension(pack, cached_names), cached_names)


def _declension(pack: packs.Pack, cached_names: int) -> Declension:
    """A name has several words, and each may decline in several ways."""
    return declension_of(pack, min(CACHED_WORDS, 4 * cached_names))
