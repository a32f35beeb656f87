"""Copies of the training texts with what they are short of: new names, nouns that look like names, and capitals."""

import random
import re
from collections.abc import Iterator

from odmiana.lab.packs.material import LabelledSpan, LabelledText, SpanKind
from odmiana.names.lexicon import word_facts
from odmiana.names.morphology.declension import Declension
from odmiana.names.morphology.readings import Reader
from odmiana.packs import Pack
from odmiana.packs.schema import CASES, GIVEN_F, GIVEN_M, KINDS, PROBABILITIES, SURNAME_F, SURNAME_M

REBRANDED_SHARE = 0.3
NOUN_SHARE = 0.3
RESHAPED_SHARE = 0.12
HEADLINE_SHARE = 0.25
OPENINGS_SHARE = 0.5
LINE_UP_SHARE, TABLE_SHARE = 0.15, 0.3
LINE_UP_GAPS = ((" {}, ",), (" - {}, ",), (", ", ", ", ", ", " - ", " ({}. "), (" ({}), ",))
"""The ways in which sports news writes a line-up: what may stand after each name, with a place for a number."""
COMMON_ENGLISH = {"english:-4", "english:-5", "english:-6"}
THINGS = ("noun:m2", "noun:m3", "noun:f")
OTHER_THINGS = {"common", "place", "city", "town", "organisation", "acronym", "nation", "proper"}
"""The lists hold some words by accident, and these must not be taught as names."""
_OPENING_WORD = re.compile(r"(?:^|(?<=[.!?] )|(?<=\n))[^\W\d_]{3,}")
_WORD_BEFORE = re.compile(r"(?<= )[^\W\d_]{4,} \Z")
_REST_OF_SENTENCE = re.compile(r"[^.!?\n]{0,110}\b")
_SENTENCE = re.compile(r"(?<=[.!?\n] )[^.!?\n]{15,110}")


def augmented(texts: list[LabelledText], pack: Pack, declension: Declension, copies: int) -> Iterator[LabelledText]:
    """Make altered copies of the training texts. The same input always gives the same copies."""
    chance = random.Random(0)
    renamer = Renamer(pack, declension, chance)
    for text in texts:
        if copies and chance.random() < NOUN_SHARE:
            yield renamer.with_nouns_like_surnames(text)
        if any(span.label == "person" for span in text.spans):
            for _ in range(copies):
                yield renamer.rename(text)
            if chance.random() < HEADLINE_SHARE:
                yield from _headlines(text, chance)
            if chance.random() < OPENINGS_SHARE:
                yield from _openings(renamer.rename(text), pack, chance)
            if chance.random() < LINE_UP_SHARE:
                yield _line_up(text, renamer, chance)


def _headlines(text: LabelledText, chance: random.Random) -> Iterator[LabelledText]:
    sentences = [match for match in _SENTENCE.finditer(text.text) if len(match[0].upper()) == len(match[0])]
    for match in chance.sample(sentences, min(2, len(sentences))):
        yield _excerpt(text, match.start(), match[0].upper())


def _openings(text: LabelledText, pack: Pack, chance: random.Random) -> Iterator[LabelledText]:
    """Sentences cut to begin at the word before a name, whose capital then looks like a given name's: Docent Novák."""
    people = [span for span in text.spans if span.label == "person"]
    for span in chance.sample(people, min(2, len(people))):
        before = _WORD_BEFORE.search(text.text, max(0, span.start - 20), span.start)
        rest = _REST_OF_SENTENCE.match(text.text, span.end)
        if before and rest and before[0].islower() and not word_facts(pack, before[0].strip()).is_given:
            yield _excerpt(text, before.start(), before[0].capitalize() + text.text[span.start : rest.end()])


def _line_up(text: LabelledText, renamer: "Renamer", chance: random.Random) -> LabelledText:
    """A team and its players, or now and then a table of the text's places and bodies, which looks just like one."""
    things = sorted({(text.text[s.start : s.end], s.label) for s in text.spans if s.label in ("place", "other")})
    members: list[tuple[str, SpanKind]] = chance.sample(
        things, min(len(things), 1 if chance.random() > TABLE_SHARE else 8)
    )
    if is_team := len(members) < 4:
        members[1:] = [(renamer.new_surname(), "person") for _ in range(chance.randint(4, 11))]
    written, spans, gaps = "", [], chance.choice(LINE_UP_GAPS)
    for name, label in members:
        spans.append(LabelledSpan(len(written), len(written) + len(name), label))
        gap = ": " if is_team and label != "person" else chance.choice(gaps).format(chance.randint(1, 90))
        written += name + (")" if written.count("(") > written.count(")") else "") + gap
    return LabelledText(written.rstrip(" ,-") + ".", spans, text.corpus, text.topic)


def _excerpt(text: LabelledText, start: int, words: str) -> LabelledText:
    """A part of the text from `start`, written as `words`, which are as long."""
    end = start + len(words)
    spans = [
        LabelledSpan(max(span.start, start) - start, min(span.end, end) - start, span.label)
        for span in text.spans
        if start < span.end and span.start < end
    ]
    return LabelledText(words, spans, text.corpus, text.topic)


def _rewritten(
    text: LabelledText, changes: list[tuple[LabelledSpan, str]], unmarked: set[LabelledSpan]
) -> LabelledText:
    """The text with new words in these spans, which become its labels unless they are among `unmarked`."""
    pieces, spans, done, shift = [], [], 0, 0
    for span, new in sorted(changes, key=lambda change: change[0].start):
        if span.start >= done:
            pieces += [text.text[done : span.start], new]
            if span not in unmarked:
                spans.append(LabelledSpan(span.start + shift, span.start + shift + len(new), span.label))
            done, shift = span.end, shift + len(new) - (span.end - span.start)
    return LabelledText("".join(pieces) + text.text[done:], spans, text.corpus, text.topic)


class Renamer:
    """Gives a text's people other names from the pack's lists, in the same case and gender."""

    def __init__(self, pack: Pack, declension: Declension, chance: random.Random) -> None:
        self._declension, self._reader, self._chance = declension, Reader(pack, declension), chance
        pools: dict[tuple[int, bool], dict[str, float]] = {
            (kind, abroad): {} for kind in KINDS for abroad in (False, True)
        }
        for base in sorted(pack.names):
            tags = set(pack.words.get(base) or ())
            is_english_word = not tags.isdisjoint(COMMON_ENGLISH) and not any(tag.startswith("abroad") for tag in tags)
            if (is_english_word or tags & OTHER_THINGS) and not tags & {"given", "surname"}:
                continue
            for kind, _, native, foreign in pack.names.get(base) or ():
                for abroad, cost in ((False, native), (True, foreign)):
                    pools[kind, abroad][base] = pools[kind, abroad].get(base, 0) + PROBABILITIES[cost]
        self._samples = {
            key: chance.choices(list(pool), list(pool.values()), k=20_000) if any(pool.values()) else []
            for key, pool in pools.items()
        }

        self._words = pack.words
        self._particles = sorted(pack.manifest.conventions.particles) or ["de"]
        self._nouns = {
            gender: [word for word in self._samples[SURNAME_M, False] if gender in (pack.words.get(word) or ())]
            for gender in THINGS
        }

    def with_nouns_like_surnames(self, text: LabelledText) -> LabelledText:
        """Sentences open with `Wilk` or `Sowa` in place of other things: there, a capital proves nothing."""
        marked = {at for span in text.spans for at in range(span.start, span.end)}
        nouns = {gender: self._chance.choice(words) for gender, words in self._nouns.items() if words}
        swaps = []
        for match in _OPENING_WORD.finditer(text.text):
            tags = self._words.get(match[0].lower()) or ()
            genders = [gender for gender in nouns if gender in tags]
            classes = {tag for tag in tags if tag.startswith("class:")}
            if genders and len(classes) == 1 and "noun:m1" not in tags and match.start() not in marked:
                gender = (
                    "noun:m2"
                    if genders[0] == "noun:m3" and "noun:m2" in nouns and self._chance.random() < 0.5
                    else genders[0]
                )
                swaps.append((LabelledSpan(*match.span(), "unsure"), nouns[gender].capitalize()))
        kept = [(span, text.text[span.start : span.end]) for span in text.spans]
        return _rewritten(text, kept + swaps, unmarked={span for span, _ in swaps})

    def rename(self, text: LabelledText) -> LabelledText:
        new_names: dict[str, str] = {}
        renamers = {"person": self._renamed, "place": self._rebranded, "other": self._rebranded}
        changes = [
            (span, renamers[span.label](old, new_names) if span.label in renamers else old)
            for span in text.spans
            for old in [text.text[span.start : span.end]]
        ]
        return _rewritten(text, changes, unmarked=set())

    def new_surname(self) -> str:
        kind = self._chance.choice((SURNAME_M, SURNAME_M, SURNAME_F))
        return self._new_name(kind, abroad=self._chance.random() < 0.4).capitalize()

    def _renamed(self, name: str, new_names: dict[str, str]) -> str:
        parses = self._reader.parse(name) if len(name) < 60 else ()
        if not parses or parses[0].is_plural or not name[0].isupper():
            return name
        parse, written = parses[0], parses[0].written
        case = parse.slots[0] % len(CASES)
        abroad = self._chance.random() < 0.5
        words = []
        for word, base, shape, is_surname in zip(
            written.words, parse.bases, written.shapes, parse.surnames, strict=True
        ):
            kind = (GIVEN_F if parse.gender == "f" else GIVEN_M) + SURNAME_M * is_surname
            if shape == "word":
                new_base = new_names.setdefault(f"{base}{kind}", self._new_name(kind, abroad))
                word = self._declension.forms(new_base, kind)[case]
            words.append(word)
        spelt = written.respelt(written.words)
        pieces = [
            new.capitalize() if shape == "word" else old
            for new, old, shape in zip(words, spelt, written.shapes, strict=True)
        ]
        return (
            self._reshaped(*pieces)
            if written.gaps == ("", " ", "") and written.shapes == ("word", "word")
            else written.joined(pieces)
        )

    def _reshaped(self, given: str, surname: str) -> str:
        """Write a full name, now and then in a shape that news has too seldom to learn from."""
        middle = self._new_name(GIVEN_M, abroad=True).capitalize()
        shapes = [
            f"{given} {self._chance.choice(self._particles)} {surname}",
            f"{given} {' '.join(self._chance.choices(self._particles, k=2))} {surname}",
            f"{given} {middle} {surname}",
            f"{given[0]}. {middle[0]}. {surname}",
            f"{surname} {given[0]}.{middle[0]}",
            f"{surname} {given}",
        ]
        return self._chance.choice(shapes) if self._chance.random() < RESHAPED_SHARE else f"{given} {surname}"

    def _rebranded(self, name: str, new_names: dict[str, str]) -> str:
        """Firms and places are often new too, or named like people, so that only the context tells."""
        if not (name.isalpha() and name.istitle() and len(name) > 3):
            return name
        stem = self._declension.stem(name.lower())
        new_stem = self._declension.stem(self._new_name(SURNAME_M, abroad=True))
        is_rebranded = self._chance.random() < REBRANDED_SHARE
        return new_names.setdefault(stem, new_stem if is_rebranded else stem).capitalize() + name[len(stem) :]

    def _new_name(self, kind: int, abroad: bool) -> str:
        nouns = self._nouns[self._chance.choice(THINGS)]
        if kind >= SURNAME_M and nouns and not abroad and self._chance.random() < NOUN_SHARE:
            return self._chance.choice(nouns)
        if not self._samples[kind, abroad]:
            kind = SURNAME_M
        first, second = self._chance.sample(self._samples[kind, abroad], 2)
        # Many foreigners are in no list: half of one name and half of another stand in for them.
        if abroad and self._chance.random() < (0.3 if kind >= SURNAME_M else 0.1):
            return first[: len(first) // 2 + 1] + second[len(second) // 2 :]
        return first
