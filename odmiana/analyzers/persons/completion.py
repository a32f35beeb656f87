"""Completing the names that a finder cut short, because they have a part that it seldom meets."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from odmiana.analyzers.finder import Proposal
from odmiana.analyzers.persons.asides import ASIDE
from odmiana.names.lexicon import word_facts
from odmiana.names.morphology.readings import Reader
from odmiana.packs import Pack

LONGEST_SYLLABLE = 4
"""In letters, for a word of a name such as Aung San Suu Kyi."""
LEAST_SYLLABLES, MOST_SYLLABLES = 3, 4
FREQUENT, FREQUENT_PLACE = 1e-4, 1e-3
"""From this share of a language's running words, a short word is no syllable of a name. Places owe theirs to names."""
FOREIGN = 1e-13
"""Below these odds, a run of short words is one foreign name, and no row of familiar ones."""
RARE = 1e-6
"""Up to this share of running words, here and in English, a short word has no ordinary meaning."""
LEAST_GIVEN = 0.01
"""The share of its best reading's odds that a name must have as given names alone, for a surname to be missing."""
MOST_REPEATED = 20
"""How many surnames of two words one text is searched for."""
LONGEST_GROWN_NAME = 80
"""In characters. No name grows past this."""

_LETTER = r"[^\W\d_]"
_WORD = rf"{_LETTER}+(?:['’-]{_LETTER}+)*"
_GAP = r"(?: ?\r?\n ?| )"
_NEXT_WORD = re.compile(rf"{_GAP}({_WORD})")
_LAST_WORD = re.compile(rf"(?<![\w'’-])({_LETTER}+) \Z")
_HYPHENATED_TAIL = re.compile(r"-[a-zа-яіčšžćłńśż]{1,8}(?![\w-])")
_SYLLABLES = re.compile(r"[A-Z](?<![\w-].)[a-z]{1,3} [A-Z][a-z]{1,3} [A-Z][a-z]{1,3} [A-Z][a-z]{1,3}\b")
_BEFORE_TAIL = re.compile(rf"(?<![\w-])({_LETTER}{{2,5}}) ({_LETTER}{{1,6}})\Z")


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words))) or "(?!)"


class Completer:
    """Extends proposals over the rest of their names. It changes nothing in an ordinary name."""

    def __init__(self, pack: Pack, reader: Reader) -> None:
        self._pack, self._reader = pack, reader
        self._conventions = conventions = pack.manifest.conventions
        self._particles = conventions.particles
        tails = _any_of([*conventions.patronymic_markers, *conventions.generations])
        self._goes_on = re.compile(
            rf"(?: (?P<father>{_LETTER}+)(?=[ -](?i:{_any_of(conventions.patronymic_markers)})\b))?"
            rf"(?:[ -]|, (?=[JS]r\b))(?P<tail>(?i:{tails}))(?![\w-])"
            rf"|(?P<particles>(?:{_GAP}(?:{_any_of(self._particles)})(?!\w)){{1,2}}){_GAP}(?P<surname>{_WORD})"
            rf"|(?P<aside>{ASIDE.pattern}) (?P<rest>{_WORD})"
        ).match

    def complete(self, text: str, spans: list[Proposal]) -> list[Proposal]:
        """The proposals in order, each grown to its whole name. One that is new has no context yet."""
        ends = {span.start: span.end for span in spans}
        grown = [*self._hyphenated(text), *self._syllabic(text)]
        surnames: set[str] = set()
        for span in spans + grown:
            start, end = span.start, span.end
            if more := self._goes_on(text, end):
                end = self._end_after(text, span, more, ends)
            elif end - start <= LONGEST_SYLLABLE or " " in text[end - LONGEST_SYLLABLE - 1 : end]:
                start, end = self._around_short_word(text, start, end)
                if len(words := text[start:end].split()) > 2 and self._is_two_word_surname(words):
                    surnames.add(" ".join(words[-2:]))
            if start != span.start or end != span.end:
                grown.append(replace(span, start=start, end=end))
        for surname in sorted(surnames)[:MOST_REPEATED]:
            for again in re.finditer(rf"{re.escape(surname)}(?![\w-])", text):
                if not text[again.start() - 1 : again.start()].isalpha():
                    grown.append(Proposal(*self._around_short_word(text, *again.span()), 1.0, "document"))
        return _merged(spans + grown) if grown else spans

    def _is_two_word_surname(self, words: list[str]) -> bool:
        """Whether a name's last two words stand for it elsewhere, where a finder may miss them: Le Pen, Suu Kyi."""
        is_syllabic = len(words) == MOST_SYLLABLES and max(map(len, words)) <= LONGEST_SYLLABLE
        return words[-2].istitle() and (is_syllabic or words[-2].lower() in self._particles)

    def _end_after(self, text: str, span: Proposal, more: re.Match[str], ends: dict[int, int]) -> int:
        """Where a name ends that a marker, a particle or an aside follows."""
        name = text[span.start : span.end]
        if more["tail"]:
            if more["father"] and not more["father"].istitle():
                return span.end
            # The surname may come last: Эльдар Тофик оглы Гасанов.
            is_open = more["tail"].lower() in self._conventions.patronymic_markers and text.startswith(" ", more.end())
            return ends.get(more.end() + 1, more.end()) if is_open and self._lacks_surname(name) else more.end()
        last = "surname" if more["surname"] else "rest"
        if not more[last][0].isupper():
            return span.end
        end = max(more.end(), ends.get(more.start(last), 0))
        if more["surname"]:
            return end if "\n" in more[0] and self._lacks_surname(name) else span.end
        return end if self._surround_aside(name, more, text[more.start(last) : end], ends) else span.end

    def _surround_aside(self, left: str, more: re.Match[str], right: str, ends: dict[int, int]) -> bool:
        """Whether the words on both sides of an aside agree, and one side lacks what the other has."""
        if more["bracketed"] and more.start("bracketed") not in ends:  # a party or a club
            return False
        parse = self._reader.parse
        whole = parse(f"{left} {right}")[0]
        is_incomplete = self._lacks_surname(left) or (" " not in left and self._lacks_surname(right))
        return (
            is_incomplete and len(set(whole.surnames)) > 1 and whole.odds > parse(left)[0].odds * parse(right)[0].odds
        )

    def _lacks_surname(self, name: str) -> bool:
        parses = self._reader.parse(name)
        return any(not any(parse.surnames) and parse.odds > LEAST_GIVEN * parses[0].odds for parse in parses)

    def _around_short_word(self, text: str, start: int, end: int) -> tuple[int, int]:
        """The bounds of a name that ends in a short word, which may be a particle or one syllable of several."""
        words = text[start:end].split()
        after = _NEXT_WORD.match(text, end)
        if after and after[1][0].isupper() and words[-1].lower() in self._particles:  # Marine Le *Pen*
            return start, after.end()
        if max(map(len, words)) > LONGEST_SYLLABLE:
            return start, end
        first, last, count = start, end, len(words)
        while count < MOST_SYLLABLES and after and after[0][0] == " " and self._is_syllable(after[1]):
            last, count, after = after.end(), count + 1, _NEXT_WORD.match(text, after.end())
        while count < MOST_SYLLABLES and (before := _word_before(text, first)) and self._is_syllable(before):
            first, count = first - len(before) - 1, count + 1
        is_foreign = count >= LEAST_SYLLABLES and self._reader.parse(text[first:last])[0].odds < FOREIGN
        return (first, last) if is_foreign or text[first:start].strip().lower() in self._particles else (start, end)

    def _is_syllable(self, word: str) -> bool:
        if not (1 < len(word) <= LONGEST_SYLLABLE and word.istitle()) or word.lower() in self._conventions.credits:
            return False
        facts = word_facts(self._pack, word.lower())
        is_frequent = facts.is_common and facts.frequency >= (FREQUENT_PLACE if facts.is_place else FREQUENT)
        return word.lower() in self._particles or not is_frequent

    def _hyphenated(self, text: str) -> Iterator[Proposal]:
        """Names such as Moon Jae-in, which their shape gives away."""
        for tail in _HYPHENATED_TAIL.finditer(text):
            head = _BEFORE_TAIL.search(text, max(0, tail.start() - 12), tail.start())
            if head and head[0].istitle() and head[1].lower() in self._conventions.leading_surnames:
                yield Proposal(head.start(), tail.end(), 1.0, "sure", True)

    def _syllabic(self, text: str) -> Iterator[Proposal]:
        """Names such as Aung San Suu Kyi: four short words, of which at most one means anything."""
        for run in _SYLLABLES.finditer(text):
            words = run[0].split()
            facts = [word_facts(self._pack, word.lower()) for word in words]
            known = sum(max(own.frequency, own.english_frequency) > RARE for own in facts)
            if known <= 1 and all(map(self._is_syllable, words)):
                yield Proposal(run.start(), run.end(), 1.0, "sure", True)


def _word_before(text: str, at: int) -> str:
    found = _LAST_WORD.search(text, max(0, at - LONGEST_SYLLABLE - 1), at)
    return found[1] if found else ""


def _merged(spans: list[Proposal]) -> list[Proposal]:
    """Overlapping proposals become one, which keeps the context of the first."""
    merged: list[Proposal] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not merged or span.start >= merged[-1].end:
            merged.append(span)
        elif merged[-1].end < span.end <= merged[-1].start + LONGEST_GROWN_NAME:
            merged[-1] = replace(merged[-1], end=span.end)
    return merged
