"""The cascade's rules for taxa: which claims could be names, and which surely are or are not."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import takewhile

from odmiana.analyzers.finder import EXTREME_ODDS, Proposal, chance_of
from odmiana.analyzers.overrides import Claim
from odmiana.analyzers.taxa import grammar
from odmiana.analyzers.taxa.cascade import TaxonDraft
from odmiana.analyzers.taxa.plain import PlainText
from odmiana.analyzers.taxa.words import (
    ALSO_EPITHETS,
    ALSO_GENERA,
    DOUBTFUL,
    EVERYDAY,
    KNOWN_NEGATIVES,
    LATIN,
    POSSIBLE,
    RARE,
    VERY_LATIN,
    author_at,
    is_known_negative,
    look,
    words_of,
    zipf,
)
from odmiana.text import fold

BY_CHANCE = -1.5
"""The log odds that words which merely have the form of a taxon are one."""
ABBREVIATED, IN_A_SENTENCE, WITH_AUTHOR, ALONE_WITH_AUTHOR, ENUMERATED, ALONE = 3.5, 1.5, 2.0, 4.0, 2.0, -3.0
"""What each circumstance adds to those log odds."""


class Rules:
    """Applies the rules to one document."""

    def __init__(self, plain: PlainText) -> None:
        self._plain, self._text = plain, plain.text
        self._heads = list(grammar.HEAD.finditer(self._text))
        in_heads = {head.start("epithet") for head in self._heads}
        self._outside = [word for word in grammar.EPITHET.finditer(self._text) if word.start() not in in_heads]
        self._counts = Counter(word[0] for word in self._outside)
        spelt_out = {(head["genus"], head["epithet"]) for head in self._heads if self._may_be_spelt_out(head)}
        genera = [genus for genus, epithet in spelt_out if look(fold(epithet)) > LATIN]
        self._genera = Counter(map(fold, genera))
        """How many different epithets follow each genus."""
        named = genera + grammar.NAMED_GENUS.findall(self._text)
        self._abbreviations = {short for genus in named for short in grammar.abbreviations(genus)}
        shortened = {(short, epithet) for genus, epithet in spelt_out for short in grammar.abbreviations(genus)}
        self._both_ways = shortened & {(head["genus"], head["epithet"]) for head in self._heads}
        self._scientists = self._authors_of_sure_names()

    def _authors_of_sure_names(self) -> set[str]:
        authors = (author_at(self._text, head.end())[0] for head in self._heads if self._precision_rule(head))
        # With no year, what follows a name may as well be the next one's genus.
        dated = filter(grammar.YEAR.search, authors)
        surnames = {fold(surname) for author in dated for surname in grammar.SURNAME.findall(author)}
        return {surname for surname in surnames if self._genera[surname] < 2}

    def draft(self) -> TaxonDraft:
        heads = list(map(self._claim_of_head, self._heads))
        likely = [(head, own) for head, own in zip(self._heads, heads, strict=True) if own.odds > DOUBTFUL]
        epithets = Counter(own.words[-1] for _, own in likely)
        enumerated: set[int] = set()
        for head, _ in likely:
            # What goes on from a word is known once the word is, and a list may have a name at every step.
            starts = (word.start() for word in self._enumerated_after(head.end()))
            enumerated.update(takewhile(lambda start: start not in enumerated, starts))
        lone = [
            self._claim_of_epithet(word, word.start() in enumerated)
            for word in self._outside
            if word.start() in enumerated or self._may_stand_alone(word, epithets)
        ]
        elsewhere = Counter(fold(word[0]) for word in self._outside if word.start() not in enumerated)
        # An epithet may stand alone too, as in "the lateralis group", but less often than with its genus.
        negatives = (
            word for word, count in elsewhere.items() if count > epithets[word] and self._is_no_epithet(word, count)
        )
        claims = sorted([*heads, *lone, *self._headings(heads)], key=lambda own: (own.proposal.start, own.proposal.end))
        cited = frozenset(own.proposal.start for own in claims if self._plain.is_cited(own.proposal.start))
        return TaxonDraft(claims, cited, frozenset(negatives))

    def _may_be_spelt_out(self, head: re.Match[str]) -> bool:
        genus, epithet = head["genus"], head["epithet"]
        is_epithet = not is_known_negative(fold(epithet), ALSO_EPITHETS) and self._counts[epithet] < 2
        return genus[-1] != "." and is_epithet and look(fold(genus)) > DOUBTFUL

    def _is_no_epithet(self, word: str, count: int) -> bool:
        return zipf(word) > 0 or count > 2 or look(word) < VERY_LATIN

    def _claim_of_head(self, head: re.Match[str]) -> Claim:
        genus, epithet = head["genus"], fold(head["epithet"])
        words: tuple[str, ...] = (epithet,)
        odds, rule = BY_CHANCE + look(epithet), self._precision_rule(head)
        if genus.endswith("."):
            odds += ABBREVIATED * (genus in self._abbreviations)
        else:
            words, odds = (fold(genus), epithet), odds + look(fold(genus))
            odds += IN_A_SENTENCE * bool(
                grammar.MID_SENTENCE.search(self._text, max(0, head.start() - 3), head.start())
            )
        if rule:
            odds = EXTREME_ODDS
        elif rule := self._refusal(head, self._scientists):
            odds = -EXTREME_ODDS
        elif author_at(self._text, head.end())[0]:
            odds += WITH_AUTHOR
        return self._claim(head.start(), head.end(), words, odds, rule)

    def _refusal(self, head: re.Match[str], scientists: Container[str]) -> str:
        genus = fold(head["genus"])
        is_no_genus = genus.rstrip(".") in KNOWN_NEGATIVES or (
            genus[-1] != "." and is_known_negative(genus, ALSO_GENERA)
        )
        if is_no_genus or is_known_negative(fold(head["epithet"]), ALSO_EPITHETS):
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
        if look(epithet) < DOUBTFUL or epithet in KNOWN_NEGATIVES or (genus[-1] != "." and zipf(genus) >= EVERYDAY):
            return ""
        author, end = author_at(self._text, head.end())
        if (ranked := grammar.RANKED.match(self._text, end)) and look(fold(ranked["epithet"])) > POSSIBLE:
            return "subspecies" if ranked["subspecies"] else "variety"
        if grammar.NEW_SPECIES.match(self._text, end):
            return "new species"
        if genus[-1] != "." and look(genus) <= DOUBTFUL:
            return ""
        if head["subgenus"] and look(epithet) > LATIN:
            return "subgenus"
        is_unusual = look(epithet) > LATIN or zipf(epithet) < RARE
        return "dated author" if is_unusual and grammar.YEAR.search(author) else ""

    def _enumerated_after(self, at: int) -> Iterator[re.Match[str]]:
        """The epithets that go on from a name: its subspecies, or more species of its genus."""
        while True:
            at = author_at(self._text, at)[1]
            gap = grammar.ENUMERATION.match(self._text, at)
            word = gap and grammar.EPITHET.match(self._text, gap.end())
            least = DOUBTFUL if word and author_at(self._text, word.end(), self._genera.__contains__)[0] else LATIN
            if not word or look(fold(word[0])) < least or word[0] in KNOWN_NEGATIVES:
                return
            yield word
            at = word.end()

    def _may_stand_alone(self, word: re.Match[str], epithets: Counter[str]) -> bool:
        if word[0] in epithets:
            return zipf(word[0]) < RARE
        author = grammar.SURNAME.match(self._text, word.end() + 1)
        return bool(author and fold(author[0]) in self._scientists and look(fold(word[0])) > LATIN)

    def _claim_of_epithet(self, word: re.Match[str], is_enumerated: bool) -> Claim:
        has_author = bool(author_at(self._text, word.end(), self._genera.__contains__)[0])
        odds = (
            BY_CHANCE + look(fold(word[0])) + ALONE_WITH_AUTHOR * has_author + (ENUMERATED if is_enumerated else ALONE)
        )
        return self._claim(word.start(), word.end(), (fold(word[0]),), odds)

    def _headings(self, heads: list[Claim]) -> Iterator[Claim]:
        """Capitals hide a name's form, so only a label or the same name in the text can vouch for one."""
        known = {head.words for head in heads if head.odds > DOUBTFUL}
        for found in grammar.HEADING.finditer(self._text):
            words = words_of(f"{found['genus']} {found['epithet']}")
            yield self._claim(
                found.start(), found.end("epithet"), words, -EXTREME_ODDS, "" if words in known else "heading"
            )

    def _claim(self, start: int, end: int, words: tuple[str, ...], odds: float, rule: str = "") -> Claim:
        start, end = self._plain.to_original(start), self._plain.to_original(end)
        proposal = Proposal(start, end, float(odds > 0) if rule else chance_of(odds), rule, is_sure=bool(rule))
        return Claim(proposal, " ".join(words), words, odds)
