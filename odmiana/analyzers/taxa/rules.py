"""The cascade's rules for taxa: which sequences could be names, and which surely are or are not."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import cache
from itertools import takewhile

from odmiana import packs
from odmiana.analyzers.cascade import Draft, Sequence
from odmiana.analyzers.taxa import grammar
from odmiana.analyzers.taxa.grammar import Bare
from odmiana.labels import key_of
from odmiana.text import fold

# Frequencies are Zipf values: the logarithm of a word's count in a billion.
EVERYDAY, FAMILIAR, RARE = 4.3, 3.3, 2.0
ALSO_EPITHETS = frozenset({"major", "minor", "media", "alba", "leo", "nova", "vera", "superior", "bella", "sapiens"})
ALSO_GENERA = frozenset({"homo", "rosa", "pan", "iris", "aster", "viola", "vanessa", "victoria", "danio"})
KNOWN_NEGATIVES = frozenset(
    {"sensu", "lato", "stricto", "nomen", "nudum", "incertae", "sedis", "comb", "stat", "spec", "subsp", "ssp", "spp"}
    | {"var", "nov", "syn", "gen", "det", "leg", "coll", "aff", "auct", "nec", "fig", "figs", "taxa", "taxon"}
    | {"genus", "genera", "subgenus", "subgenera", "subspecies", "clade", "larva", "larvae", "pupa", "pupae"}
)
"""The words of taxonomy itself, which look Latin."""
_ENDINGS = (
    (
        re.compile("(?:ensis|ense|oides|ii|[^aeiou]i|ae|orum|arum|[^o]us|is|um|ata|ica|osa|ina|ana|ella|ps|[fg]er)$"),
        1.5,
    ),
    (re.compile("(?:a|i|x|[aeo]ns|[dpt]es|or|on|os|ys|o|ale|are|me|as)$"), 0.5),
    (re.compile("(?:ed|ing|ly|al|ic|ive|ent|ate|[^aeiouy]s)$"), -4.0),
    (re.compile(""), -1.5),
)
"""In nats, for the first that fits."""
BY_CHANCE, ABBREVIATED, IN_A_SENTENCE, WITH_AUTHOR, ALONE = -1.5, 3.5, 1.5, 2.0, -3.0
"""In nats."""
PER_ZIPF = -1.6
SURELY = 30.0


def zipf(word: str) -> float:
    return min(packs.common_words().frequencies.get(part) or 0 for part in word.split("-")) / 10


def words_of(name: str) -> tuple[str, ...]:
    """Without what is abbreviated or in brackets, which a name's like need not share."""
    return tuple(fold(word) for word in re.sub(r"\(.*?\)|\w+\.", " ", name).split() if len(word) > 1)


def _look(word: str) -> float:
    """How much a word looks like Latin, and unlike any common word."""
    if word in ALSO_EPITHETS or word in ALSO_GENERA:
        return 1.5
    return next(odds for ending, odds in _ENDINGS if ending.search(word)) + PER_ZIPF * max(0, zipf(word) - RARE)


def _is_known_negative(word: str, exceptions: frozenset[str]) -> bool:
    return word in KNOWN_NEGATIVES or (zipf(word) >= EVERYDAY and word not in exceptions)


def author_at(text: str, at: int, is_genus: Callable[[str], bool] = lambda _: False) -> tuple[str, int]:
    """The author that follows an epithet, and where it ends. Before the cascade has run, no genus is known."""
    found = grammar.AUTHOR.match(text, at)
    if not found:
        return "", at
    for surname in grammar.SURNAME.finditer(text, at, found.end()):
        word = fold(surname[0])
        is_dated = bool(grammar.YEAR.search(text, surname.end(), found.end() + 7))
        if (
            is_genus(word)
            or word in KNOWN_NEGATIVES
            or (zipf(word) >= EVERYDAY and not is_dated and text[surname.start() - 1] != "(")
        ):
            found = grammar.AUTHOR.match(text, at, surname.start())
            break
    return (found["author"], found.end()) if found and "\n" not in found[0] else ("", at)


class Rules:
    """For one document."""

    def __init__(self, bare: Bare) -> None:
        self._bare, self._text = bare, bare.text
        self._look = cache(_look)
        self._heads = list(grammar.HEAD.finditer(self._text))
        in_heads = {head.start("epithet") for head in self._heads}
        self._outside = [word for word in grammar.EPITHET.finditer(self._text) if word.start() not in in_heads]
        self._counts = Counter(word[0] for word in self._outside)
        spelt_out = {(head["genus"], head["epithet"]) for head in self._heads if self._may_be_spelt_out(head)}
        self._genera = Counter(fold(genus) for genus, epithet in spelt_out if self._look(fold(epithet)) > 0)
        pairs = {(short, epithet) for genus, epithet in spelt_out for short in grammar.abbreviations(genus)}
        self._abbreviations = {short for short, epithet in pairs if self._look(fold(epithet)) > 0}
        self._abbreviations |= {
            short for genus in grammar.NAMED_GENUS.findall(self._text) for short in grammar.abbreviations(genus)
        }
        self._both_ways = pairs & {(head["genus"], head["epithet"]) for head in self._heads}
        authors = (author_at(self._text, head.end())[0] for head in self._heads if self._precision_rule(head))
        # With no year, what follows a name may as well be the next one's genus.
        dated = filter(grammar.YEAR.search, authors)
        self._scientists = {fold(surname) for author in dated for surname in grammar.SURNAME.findall(author)}
        self._scientists -= {genus for genus, epithets in self._genera.items() if epithets > 1}

    def draft(self) -> Draft:
        heads = list(map(self._of_head, self._heads))
        likely = [(head, own) for head, own in zip(self._heads, heads, strict=True) if own.odds > -2]
        epithets = Counter(own.words[-1] for _, own in likely)
        enumerated: set[int] = set()
        for head, _ in likely:
            # What goes on from a word is known once the word is, and a list may have a name at every step.
            starts = (word.start() for word in self._enumerated_after(head.end()))
            enumerated.update(takewhile(lambda start: start not in enumerated, starts))
        lone = [
            self._of_epithet(word, word.start() in enumerated)
            for word in self._outside
            if word.start() in enumerated or self._may_stand_alone(word, epithets)
        ]
        elsewhere = Counter(fold(word[0]) for word in self._outside if word.start() not in enumerated)
        # An epithet may stand alone too, as in "the lateralis group", but less often than with its genus.
        negatives = (
            word for word, count in elsewhere.items() if count > epithets[word] and self._is_no_epithet(word, count)
        )
        sequences = sorted([*heads, *lone, *self._headings(heads)])
        return Draft(sequences, negatives, [own.start for own in sequences if self._bare.is_cited(own.start)])

    def _may_be_spelt_out(self, head: re.Match[str]) -> bool:
        genus, epithet = head["genus"], head["epithet"]
        is_epithet = not _is_known_negative(fold(epithet), ALSO_EPITHETS) and self._counts[epithet] < 2
        return genus[-1] != "." and is_epithet and self._look(fold(genus)) > -2

    def _is_no_epithet(self, word: str, count: int) -> bool:
        return zipf(word) > 0 or count > 2 or self._look(word) < 1

    def _of_head(self, head: re.Match[str]) -> Sequence:
        genus, epithet = head["genus"], fold(head["epithet"])
        words: tuple[str, ...] = (epithet,)
        odds, rule = BY_CHANCE + self._look(epithet), self._precision_rule(head)
        if genus.endswith("."):
            odds += ABBREVIATED * (genus in self._abbreviations)
        else:
            words, odds = (fold(genus), epithet), odds + self._look(fold(genus))
            odds += IN_A_SENTENCE * bool(
                grammar.MID_SENTENCE.search(self._text, max(0, head.start() - 3), head.start())
            )
        if rule:
            odds = SURELY
        elif rule := self._refusal(head, self._scientists):
            odds = -SURELY
        elif author_at(self._text, head.end())[0]:
            odds += WITH_AUTHOR
        return self._sequence(head.start(), head.end(), words, odds, rule)

    def _refusal(self, head: re.Match[str], scientists: Container[str]) -> str:
        genus = fold(head["genus"])
        is_no_genus = genus.rstrip(".") in KNOWN_NEGATIVES or (
            genus[-1] != "." and _is_known_negative(genus, ALSO_GENERA)
        )
        if is_no_genus or _is_known_negative(fold(head["epithet"]), ALSO_EPITHETS):
            return "known negative"
        return "scientist" if genus in scientists else ""

    def _precision_rule(self, head: re.Match[str]) -> str:
        genus, epithet = fold(head["genus"]), fold(head["epithet"])
        is_both_ways = any(
            (short, head["epithet"]) in self._both_ways for short in grammar.abbreviations(head["genus"])
        )
        if is_both_ways and (genus[-1] == "." or self._may_be_spelt_out(head)) and not self._refusal(head, ()):
            return "spelt out and abbreviated"
        if genus == epithet and zipf(genus) < EVERYDAY:
            return "tautonym"
        if self._look(epithet) < -2 or epithet in KNOWN_NEGATIVES or (genus[-1] != "." and zipf(genus) >= EVERYDAY):
            return ""
        author, end = author_at(self._text, head.end())
        if (ranked := grammar.RANKED.match(self._text, end)) and self._look(fold(ranked["epithet"])) > -1:
            return "subspecies" if ranked["subspecies"] else "variety"
        if grammar.NEW_SPECIES.match(self._text, end):
            return "new species"
        is_latin = self._look(epithet) > 0 and (genus[-1] == "." or self._look(genus) > -2)
        return (
            ""
            if not is_latin
            else "subgenus"
            if head["subgenus"]
            else "dated author"
            if grammar.YEAR.search(author)
            else ""
        )

    def _enumerated_after(self, at: int) -> Iterator[re.Match[str]]:
        """The epithets that go on from a name: its subspecies, or more species of its genus."""
        while True:
            at = author_at(self._text, at)[1]
            gap = grammar.ENUMERATION.match(self._text, at)
            word = gap and grammar.EPITHET.match(self._text, gap.end())
            least = -2 if word and author_at(self._text, word.end(), self._genera.__contains__)[0] else 0
            if not word or self._look(fold(word[0])) < least or word[0] in KNOWN_NEGATIVES:
                return
            yield word
            at = word.end()

    def _may_stand_alone(self, word: re.Match[str], epithets: Counter[str]) -> bool:
        if word[0] in epithets:
            return zipf(word[0]) < RARE
        author = grammar.SURNAME.match(self._text, word.end() + 1)
        return bool(author and fold(author[0]) in self._scientists and self._look(fold(word[0])) > 0)

    def _of_epithet(self, word: re.Match[str], is_enumerated: bool) -> Sequence:
        has_author = bool(author_at(self._text, word.end(), self._genera.__contains__)[0])
        odds = BY_CHANCE + self._look(fold(word[0])) + 2 * WITH_AUTHOR * has_author + (2 if is_enumerated else ALONE)
        return self._sequence(word.start(), word.end(), (fold(word[0]),), odds)

    def _headings(self, heads: list[Sequence]) -> Iterator[Sequence]:
        """Capitals hide a name's form, so only the lexicon can accept one."""
        known = {head.words for head in heads if head.odds > -2}
        for found in grammar.HEADING.finditer(self._text):
            if (words := words_of(f"{found['genus']} {found['epithet']}")) in known:
                yield self._sequence(found.start(), found.end("epithet"), words, -SURELY)

    def _sequence(self, start: int, end: int, words: tuple[str, ...], odds: float, rule: str = "") -> Sequence:
        start, end = self._bare.to_original(start), self._bare.to_original(end)
        return Sequence(start, end, words, key_of(self._bare.original[start:end]), odds, rule)
