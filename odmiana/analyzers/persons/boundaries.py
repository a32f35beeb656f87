"""Mending a finder's proposals with what only a reading shows: where a name ends, and if it names a thing."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from odmiana.analyzers.finder import Proposal, Usage
from odmiana.analyzers.persons.asides import ASIDE
from odmiana.analyzers.persons.completion import FOREIGN, LONGEST_SYLLABLE, Completer
from odmiana.analyzers.persons.neighbours import Separator
from odmiana.model import Mention
from odmiana.names.lexicon import word_facts
from odmiana.names.morphology.readings import Parse, Reader
from odmiana.packs import Pack
from odmiana.packs.schema import CASES, SLOTS

NEIGHBOURS = 0.003
"""The chance that a name stands right after another, with nothing between."""
ONE_NAME = 3
"""How much likelier neighbours must be as one name than as two, to overrule the finder."""
FAMILIAR = 1e-9
"""The odds of a name whose words are both well known."""
LEAST_GENITIVE = 0.1
"""The share of its best reading's odds that an eponym must have as a genitive."""
RARE_NAME = 1e-5
"""Below these odds as a name, a word that also has an ordinary meaning is taken in that meaning."""

_GENITIVE = [float(slot % len(CASES) == CASES.index("gen")) for slot in range(SLOTS)]
_START = attrgetter("start")
_REGNAL_NUMBER = re.compile(r"\s[IVX]+\Z")
_SAME_LINE = re.compile(r" ?(\S)")
_SPACE = re.compile(r"(?<=\w\w)\s+")


class BoundaryMender:
    """Joins and splits proposals by their readings, and sets apart the names of things."""

    def __init__(self, pack: Pack, reader: Reader) -> None:
        self._pack, self._reader = pack, reader
        self._completer, self._separator = Completer(pack, reader), Separator(pack, reader)

    def mend(self, text: str, spans: list[Proposal]) -> tuple[list[Proposal], list[Mention]]:
        """Return the mended proposals of people, and the eponyms as finished mentions."""
        if things := [span for span in spans if span.usage is not Usage.BEARER]:
            spans = sorted((part for span in spans for part in self._without_member(text, span, spans)), key=_START)
            things = [span for span in spans if span.usage is not Usage.BEARER]
        eponyms = list(self._eponyms(text, things)) if things else []
        text = text.replace("\u00a0", " ").replace("\u202f", " ")
        taken = {at for span, _ in eponyms if span.usage is Usage.DEDICATION for at in range(span.start, span.end)}
        if eponyms:  # a doubtful word after a landmark is the landmark's name if it reads as one: lotnisko Chopina
            bounds = {(span.start, span.end) for span, _ in eponyms}
            taken.update(span.start for span in spans if span.is_uncertain and (span.start, span.end) in bounds)
        joined = self._completer.complete(text, self._joined(text, self._of_people(text, spans) if things else spans))
        if not joined:
            return [], [eponym for _, eponym in eponyms]
        parts = [part for span in joined if span.start not in taken for part in self._split(text, span)]
        people = [self._with_dot(text, part) for part in self._separator.separate(text, parts)]
        return people, [eponym for _, eponym in eponyms]

    def _without_member(self, text: str, span: Proposal, spans: list[Proposal]) -> list[Proposal]:
        """A body's name ends where that of its member begins: Uniwersytetu Południowej Australii *Adam Nowak*."""
        if span.usage is Usage.BEARER or len(words := text[span.start : span.end].split(" ")) < 3:
            return [span]
        name = " ".join(words[-2:])
        parse, start = self._reader.parse(name)[0], span.end - len(name)
        if (
            parse.surnames != (False, True)
            or not words[-3][:1].isupper()
            or self._reader.parse(words[-2])[0].surnames[0]
        ):
            return [span]
        # After two words that are no name, even a genitive is a member's: Instytutu Pamięci Narodowej *Jana Nowaka*.
        follows_body = len(words) > 3 and _follows_capital(text, span) and self._is_ordinary(words[-3])
        if not (follows_body or _is_nominative(parse)):
            return [span]
        body = replace(span, end=start - 1, usage=Usage.LANDMARK if follows_body else span.usage)
        at = bisect_left(spans, start, key=_START)
        if at < len(spans) and spans[at].start < span.end:
            return [body]
        return [body, Proposal(start, span.end, 1.0, "sure", True, context=self._pack.grammar.slot_shares)]

    def _of_people(self, text: str, spans: list[Proposal]) -> list[Proposal]:
        found = {at for span in spans if span.usage is Usage.BEARER for at in (span.start, span.end)}
        return [
            span if span.usage is Usage.BEARER else replace(span, reason="sure", is_sure=True, usage=Usage.BEARER)
            for span in spans
            if span.usage is Usage.BEARER
            or (found.isdisjoint((span.start, span.end)) and self._is_bystander(text, span))
        ]

    def _with_dot(self, text: str, span: Proposal) -> Proposal:
        if not text.startswith(".", span.end):
            return span
        name = text[span.start : span.end]
        # At the end of a sentence, the full stop after a ruler's number is the sentence's.
        goes_on = (after := _SAME_LINE.match(text, span.end + 1)) and not after[1].isupper()
        is_ordinal = goes_on and self._pack.manifest.conventions.has_stop_after_ordinal and _REGNAL_NUMBER.search(name)
        return replace(span, end=span.end + 1) if is_ordinal or self._is_abbreviated(name) else span

    def _eponyms(self, text: str, proposed: list[Proposal]) -> Iterator[tuple[Proposal, Mention]]:
        """The proposed names of things that read as somebody's genitive, each with its mention."""
        done = 0
        for span in proposed:
            start, end = span.start, span.end
            parses = self._reader.parse(text[start:end])
            parse = max(parses, key=lambda parse: parse.odds_in(_GENITIVE))
            is_genitive = parse.odds_in(_GENITIVE) > LEAST_GENITIVE * parses[0].odds
            if start >= done and is_genitive and (parse.is_listed or span.usage is Usage.DEDICATION):
                done, names = end, (replace(parse.name, is_eponym=True).spelling,)
                yield span, Mention(start, end, text[start:end], parse.base, parse.base, names, True, span.reason)

    def _is_bystander(self, text: str, span: Proposal) -> bool:
        """A street takes the genitive, so a full name in the nominative is someone in it: na ulicy *Anna Nowak*."""
        if span.usage is not Usage.DEDICATION or not text[span.start - 2 : span.start].rstrip(" ").isalpha():
            return False
        parse = self._reader.parse(text[span.start : span.end])[0]
        return _is_nominative(parse) and parse.surnames == (False, True) and parse.odds > FAMILIAR

    def _joined(self, text: str, spans: list[Proposal]) -> list[Proposal]:
        """Neighbours that read far better as one name are one: Кузнецовой Ольги Сергеевны."""
        joined: list[Proposal] = []
        for span in spans:
            gap = text[joined[-1].end : span.start] if joined and span.start - joined[-1].end < 4 else "?"
            # Across a wrapped line only a given name goes on.
            is_wrapped = gap.strip(" \r") == "\n" and not any(
                self._reader.parse(text[joined[-1].start : joined[-1].end])[0].surnames
            )
            if (gap == " " or is_wrapped) and text.count(" ", joined[-1].start, span.end) < 3:
                left, right = text[joined[-1].start : joined[-1].end], text[span.start : span.end]
                apart = self._reader.parse(left)[0].odds * self._reader.parse(right)[0].odds
                if self._odds(f"{left} {right}") > ONE_NAME * apart:
                    joined[-1] = replace(joined[-1], end=span.end)
                    continue
            joined.append(span)
        return joined

    def _split(self, text: str, span: Proposal) -> list[Proposal]:
        """Two names whose cases or roles clash are two people: doradca *Donalda Trumpa Jared Kushner*."""
        if text.count(" ", span.start, span.end) < 2 or self._is_indivisible(text[span.start : span.end]):
            return [span]
        best, best_odds = None, self._odds(text[span.start : span.end]) / NEIGHBOURS
        for gap in _SPACE.finditer(text, span.start, span.end):
            left, right = text[span.start : gap.start()], text[gap.end() : span.end]
            if (
                (last := left.rsplit(None, 1)[-1])[0].isupper()
                and last.lower() not in self._pack.manifest.conventions.particles
                and right[0].isupper()
                and (odds := self._odds(left) * self._odds(right)) > best_odds
            ):
                best, best_odds = gap, odds
        if best is None:
            return [span]
        shares = self._pack.grammar.slot_shares
        parts = replace(span, end=best.start(), context=shares), replace(span, start=best.end(), context=shares)
        return [part for part in parts if not self._is_ordinary(text[part.start : part.end])]

    def _is_indivisible(self, name: str) -> bool:
        """Whether a name is of a kind whose odds are low even when it is one person's."""
        parse = self._reader.parse(name)[0]
        is_syllabic = max(map(len, parse.written.words)) <= LONGEST_SYLLABLE and parse.odds < FOREIGN
        return is_syllabic or bool(parse.written.undeclined or ASIDE.search(name))

    def _odds(self, name: str) -> float:
        parse = self._reader.parse(name)[0]
        is_fragment = "word" not in parse.written.shapes or (len(parse.bases) == 1 and not parse.surnames[0])
        return 0.0 if is_fragment else parse.odds

    def _is_ordinary(self, name: str) -> bool:
        facts = word_facts(self._pack, name.lower())
        return (facts.is_common or facts.is_place or facts.is_other_name) and self._odds(name) < RARE_NAME

    def _is_abbreviated(self, name: str) -> bool:
        written = self._reader.parse(name)[0].written
        last = written.words[-1]
        return written.shapes[-1] == "initial" or (len(last) < 4 and last in self._pack.manifest.conventions.suffixes)


def _is_nominative(parse: Parse) -> bool:
    return {slot % len(CASES) for slot in parse.slots} == {0}


def _follows_capital(text: str, span: Proposal) -> bool:
    return text[text.rfind(" ", 0, span.start - 1) + 1].isupper()
