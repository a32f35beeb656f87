"""The cascade's rules for persons, which are learned. Each stage sees only what the ones before left open.

1. Recall rules and known negatives: only capitalised words count, and not `Na` or `Polski` standing alone.
2. Precision rules: the sure verdicts of a network that sees a word and its neighbours.
3. What those teach about the other occurrences of each word in the document.
4. A network that weighs those lessons against the local verdict, which gives the odds of what is left.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from odmiana.analyzers.cascade import DOUBT, UNCERTAIN
from odmiana.analyzers.tagger.candidates import (
    BEGINS,
    CLASSES,
    CONTINUES,
    NEAR,
    NOTHING,
    OTHER,
    PLACE,
    SURROUNDINGS,
    Candidates,
)
from odmiana.analyzers.tagger.network import Matrix, WindowNetwork
from odmiana.analyzers.tagger.tokens import LOWER, PUNCTUATION, Indices, Tokens
from odmiana.analyzers.tagger.vocabulary import (
    IS_DEDICATION,
    IS_DOT,
    IS_LANDMARK,
    IS_PARTICLE,
    IS_POSSESSIVE,
    Vocabulary,
)
from odmiana.names.morphology.declension import Declension
from odmiana.packs import Pack

SURE = 0.998
LIKELY = 0.5
ACTS_AS_PERSON = 0.35
"""What its surroundings must say for a plain noun to be a name: Wilk powiedział, but not Wilk poluje."""
FIRST_WORD = 0.25
CONTINUING = 0.3
"""Doubt goes to one long name, since a reading can still split it."""
CORPUS_MARKS = 3
"""Corpora mark names by different rules, so training tells the networks which one a text is from."""
MOST_WORDS = 220_000
"""Past this the vocabulary starts afresh, which bounds memory and changes no result."""
LONGEST_NAME = 8
CHUNK = 2048

STAGES = ("sure", "document", "classifier", UNCERTAIN, "dedication", "landmark")


class Span(NamedTuple):
    start: int
    end: int
    stage: str
    context: list[float]
    """How likely each slot is, by the words around."""
    chance: float = 1.0
    """That it is a person's name."""

    @property
    def names_a_thing(self) -> bool:
        """Such a span is only a proposal, and may overlap a person's."""
        return self.stage in ("dedication", "landmark")


class Extractor:
    def __init__(self, pack: Pack, declension: Declension) -> None:
        self._pack, self._declension = pack, declension
        self._networks = {name: WindowNetwork.from_weights(stored) for name, stored in pack.models.networks.items()}
        self._number_of = {feature: number for number, feature in enumerate(pack.models.features)}.get
        self._vocabulary = self._new_vocabulary()

    def _new_vocabulary(self) -> Vocabulary:
        return Vocabulary(
            self._pack,
            self._declension,
            self._number_of,
            self._networks,
            frozenset(self._pack.models.sure_negatives),
        )

    def spans(self, texts: Sequence[str], *, doubted: bool = False) -> list[list[Span]]:
        """With `doubted`, also the spans that are more likely no names, and those may overlap the others."""
        if len(self._vocabulary) > MOST_WORDS:
            self._vocabulary = self._new_vocabulary()
        tokens = Tokens(texts, self._vocabulary.are_two_words)
        candidates = Candidates(tokens, self._vocabulary)
        found: list[list[Span]] = [[] for _ in texts]
        if not len(candidates.at):
            return found

        verdicts, stages = self._classify(candidates)
        first, last, chances = self._proposals(candidates, verdicts, doubted)
        stages = np.where(
            abs(chances - 0.5) < 0.5 - DOUBT, STAGES.index(UNCERTAIN), np.maximum(stages[first], stages[last])
        )
        named_first, named_last, named_stages = _named_after(candidates, verdicts)
        first, last = (candidates.at[np.concatenate(ends)] for ends in ((first, named_first), (last, named_last)))
        order = np.argsort(first, kind="stable")
        first, last, stages = first[order], last[order], np.concatenate([stages, named_stages])[order]
        chances = np.append(chances, np.ones(len(named_stages), np.float32))[order]

        contexts = self._predict(
            "grammar", context_windows(candidates, first, last), np.zeros((len(first), 0), np.float32)
        )
        owners = tokens.texts_of(first)
        offsets = tokens.text_starts[owners]
        columns = owners, tokens.starts[first] - offsets, tokens.ends[last] - offsets, stages, contexts, chances
        for owner, start, end, stage, context, chance in zip(*(column.tolist() for column in columns), strict=True):
            found[owner].append(Span(start, end, STAGES[stage], context, chance))
        return found

    def _proposals(self, candidates: Candidates, verdicts: Matrix, doubted: bool) -> tuple[Indices, Indices, Matrix]:
        """First and last candidates, and chances, scaled so that the pack's threshold is at one half."""
        threshold = self._pack.models.threshold
        first, last = join(candidates, verdicts, threshold)
        is_person = np.interp(verdicts[:, BEGINS] + verdicts[:, CONTINUES], [0, threshold, 1], [0, 0.5, 1])
        chances = np.maximum(np.minimum(is_person[first], is_person[last]), 0.51)
        if doubted:
            wider_first, wider_last = join(candidates, verdicts, threshold * DOUBT)
            is_new = ~np.isin(wider_first << 32 | wider_last, first << 32 | last)
            wider_first, wider_last = wider_first[is_new], wider_last[is_new]
            chances = np.append(chances, np.minimum(np.minimum(is_person[wider_first], is_person[wider_last]), 0.49))
            first, last = np.append(first, wider_first), np.append(last, wider_last)
        return first, last, chances.astype(np.float32)

    def _classify(self, candidates: Candidates) -> tuple[Matrix, Indices]:
        windows = candidates.windows()
        marks = np.full((len(windows), CORPUS_MARKS), 1 / CORPUS_MARKS, np.float32)
        verdicts = self._predict("local", windows, marks)
        is_person = verdicts[:, BEGINS] + verdicts[:, CONTINUES]
        is_open = (is_person > 1 - SURE) & (np.maximum(verdicts[:, BEGINS], verdicts[:, CONTINUES]) < SURE)
        groups = candidates.groups()
        is_noun = candidates.are_plain_nouns(groups) & (is_person > 1 - SURE)
        is_relevant = np.isin(groups, groups[is_open], kind="table") | is_noun
        by_context = np.zeros_like(verdicts)
        by_context[is_relevant] = self._predict("context", windows[is_relevant][:, SURROUNDINGS], marks[is_relevant])
        lessons = candidates.lessons(groups, verdicts, by_context, np.flatnonzero(is_open))
        verdicts[is_open] = self._predict("document", windows[is_open, :NEAR], np.hstack([lessons, marks[is_open]]))
        nouns = np.flatnonzero(is_noun)
        is_thing = (by_context[nouns, BEGINS] < ACTS_AS_PERSON) | candidates.occur_in_lower_case(nouns)
        verdicts[nouns[is_thing]] = np.eye(len(CLASSES))[NOTHING]
        # A possessive looks like any adjective, but its stem gives it away: Pogačarjev napad.
        is_owner = candidates.have(candidates.at, IS_POSSESSIVE) & (
            verdicts[:, NOTHING] > verdicts[:, [PLACE, OTHER]].sum(axis=1)
        )
        verdicts[is_owner & (verdicts[:, CONTINUES] < LIKELY)] = np.eye(len(CLASSES))[BEGINS]
        was_doubted = is_person < LIKELY
        return verdicts, np.where(
            is_open, np.where(was_doubted, STAGES.index("document"), STAGES.index("classifier")), 0
        )

    def _predict(self, name: str, windows: Indices, extras: Matrix) -> Matrix:
        network, vectors = self._networks[name], self._vocabulary.vectors[name]
        starts = range(0, max(1, len(windows)), CHUNK)
        return np.concatenate(
            [network.predict(vectors, windows[at : at + CHUNK], extras[at : at + CHUNK]) for at in starts]
        )


def join(candidates: Candidates, verdicts: Matrix, threshold: float) -> tuple[Indices, Indices]:
    """The first and the last candidate of each person's name."""
    tokens, at = candidates.tokens, candidates.at
    is_person = verdicts[:, BEGINS] + verdicts[:, CONTINUES] > threshold
    # A name seldom starts right after another capital that looks at all like one: Kim Dzong Un.
    is_person |= np.append(is_person[1:] & candidates.is_linked[1:], False) & (verdicts[:, BEGINS] > FIRST_WORD)
    is_initial = tokens.ends[at] - tokens.starts[at] == 1
    is_next_initial = (
        is_initial
        & candidates.is_linked
        & np.append(False, (is_person & is_initial)[:-1])
        & (tokens.starts[at] == tokens.ends[at - 1])
    )
    is_person |= is_next_initial
    is_lower = ~tokens.is_capitalised[at]
    is_tail = is_lower & tokens.is_joint[at - 1]
    for _ in range(2):  # A particle needs a name after it, and a hyphenated tail one before it.
        leads_on = np.append(is_person[1:] & candidates.is_linked[1:], False)
        is_person &= ~is_lower | leads_on | is_tail & np.append(False, is_person[:-1])
    follows = candidates.is_linked & np.append(False, is_person[:-1])
    after_particle = np.append(False, (is_lower & ~is_tail)[:-1])
    goes_on = verdicts[:, CONTINUES] >= CONTINUING * verdicts[:, BEGINS]
    continues = is_person & follows & (goes_on | is_next_initial | is_tail | after_particle)
    first, last = (
        np.flatnonzero(is_person & ~continues),
        np.flatnonzero(is_person & ~np.append(continues[1:], False)),
    )
    # Initials alone name nobody who could be searched for.
    words = np.append(0, np.cumsum(~is_initial))
    is_name = (last - first < LONGEST_NAME) & (words[last + 1] > words[first])
    # Nor is a piece of a longer name that is no person's: Гам-КОВИД-Вак.
    is_other_capital = tokens.is_capitalised.copy()
    is_other_capital[at[is_person]] = False
    is_name &= ~(tokens.is_joint[at[first] - 1] & is_other_capital[at[first] - 2])
    return first[is_name], last[is_name]


def _named_after(candidates: Candidates, verdicts: Matrix) -> tuple[Indices, Indices, Indices]:
    """The capitals after `ul.`, `im. gen.` or `Instytut`, and after `lotnisko` unless they look like a person."""
    at, tokens = candidates.at, candidates.tokens
    is_dotted = candidates.have(at - 1, IS_DOT)
    before = at - 1 - is_dotted
    is_title = is_dotted & (tokens.firsts[before] == LOWER) & ~candidates.have(before, IS_DEDICATION)
    is_dotted = np.where(is_title, candidates.have(at - 3, IS_DOT), is_dotted)
    before = np.where(is_title, at - 3 - is_dotted, before)
    lengths = tokens.ends - tokens.starts
    is_dedicated = candidates.have(before, IS_DEDICATION) & ((lengths[before] <= 2) == is_dotted)
    # A longer word before a full stop is no title, but the end of a sentence.
    is_dedicated &= ~is_title | (lengths[at - 2] <= 5)
    is_landmark = candidates.have(at - 1, IS_LANDMARK)
    is_dedicated |= is_landmark & tokens.is_capitalised[at - 1]
    is_quoted = (tokens.firsts[at - 1] == PUNCTUATION) & (tokens.ends[at - 1] == tokens.starts[at])
    is_dedicated |= is_quoted & candidates.have(at - 2, IS_LANDMARK | IS_DEDICATION)
    is_landmark &= verdicts[:, BEGINS] + verdicts[:, CONTINUES] <= LIKELY
    first = np.flatnonzero(is_dedicated | is_landmark)
    last = candidates.runs()[1][first]
    is_name = (last - first < LONGEST_NAME) & ~candidates.have(at[last], IS_PARTICLE)
    stages = np.where(is_dedicated[first], STAGES.index("dedication"), STAGES.index("landmark"))
    return first[is_name], last[is_name], stages[is_name]


def context_windows(candidates: Candidates, first: Indices, last: Indices) -> Indices:
    """The words that govern a name, from its first and last tokens."""
    return candidates.numbers(np.stack([first - 1, first - 2, first - 3, last + 1, last + 2], axis=1))
