"""The bundled finder of persons: small networks over single words. Each stage sees only what the ones before left open.

1. Recall rules and known negatives: only capitalised words count, and not `Na` or `Polski` standing alone.
2. Precision rules: the sure verdicts of a network that sees a word and its neighbours.
3. What those teach about the other occurrences of each word in the document.
4. A network that weighs those lessons against the local verdict, which gives the odds of what is left.
"""

from collections.abc import Sequence
from threading import Lock

import numpy as np
from msgspec.structs import replace

from odmiana.analyzers.finder import DOUBT, UNCERTAIN, Finder, Proposal, Usage
from odmiana.analyzers.tagger.candidates import (
    BEGINS,
    CLASSES,
    CONTINUES,
    LIKELY,
    NEAR,
    NOTHING,
    OTHER,
    PLACE,
    SURROUNDINGS,
    Candidates,
)
from odmiana.analyzers.tagger.lists import with_lists_read
from odmiana.analyzers.tagger.network import Matrix, WindowNetwork
from odmiana.analyzers.tagger.spans import join, named_after
from odmiana.analyzers.tagger.tokens import Indices, Tokens
from odmiana.analyzers.tagger.vocabulary import (
    IS_PLURAL_SURNAME,
    IS_POSSESSIVE,
    OPENS_FAMILY,
    Vocabulary,
)
from odmiana.names.morphology.declension import Declension
from odmiana.packs import Pack

SURE = 0.998
"""From this chance, the first network's verdict is final."""
ACTS_AS_PERSON = 0.35
"""What its surroundings must say for a plain noun to be a name: Wilk powiedział, but not Wilk poluje."""
CORPUS_MARKS = 3
"""Corpora mark names by different rules, so training tells the networks which one a text is from."""
MOST_WORDS = 220_000
"""Past this the vocabulary starts afresh, which bounds memory and changes no result."""
CHUNK = 2048
"""How many windows a network is given at once."""
LEAST_LEAN = 0.01
"""How far from one half a proposal's chance is at least, so that it leans the way its words were joined."""

_STAGES = (
    ("sure", Usage.BEARER),
    ("document", Usage.BEARER),
    ("classifier", Usage.BEARER),
    (UNCERTAIN, Usage.BEARER),
    ("dedication", Usage.DEDICATION),
    ("landmark", Usage.LANDMARK),
)
_SURE, _DOCUMENT, _CLASSIFIER, _UNCERTAIN, _DEDICATION, _LANDMARK = range(len(_STAGES))


class Tagger(Finder):
    """Finds persons with a pack's networks, and predicts the cases of names. Threads may share it."""

    def __init__(self, pack: Pack, declension: Declension) -> None:
        self._pack, self._declension = pack, declension
        self._networks = {name: WindowNetwork.compact(stored) for name, stored in pack.models.networks.items()}
        self._number_of = {feature: number for number, feature in enumerate(pack.models.features)}.get
        self._subwords = {subword: row for row, subword in enumerate(pack.models.subwords, len(pack.models.features))}
        self._vocabulary = self._new_vocabulary()
        self._lock = Lock()  # the vocabulary grows as it reads

    def _new_vocabulary(self) -> Vocabulary:
        return Vocabulary(
            self._pack,
            self._declension,
            self._number_of,
            self._subwords,
            self._networks,
            frozenset(self._pack.models.sure_negatives),
        )

    def propose(self, texts: Sequence[str], *, doubted: bool = False) -> list[list[Proposal]]:
        """The proposals come with their contexts, since that saves cutting the texts into tokens again."""
        with self._lock:
            return self._propose(self._candidates(texts), doubted)

    def with_contexts(self, text: str, proposals: list[Proposal]) -> list[Proposal]:
        """Predict from the surrounding words the case and gender of another finder's proposals."""
        with self._lock:
            candidates = self._candidates([text])
            tokens = candidates.tokens
            starts, ends = np.array([(own.start, own.end) for own in proposals]).T + tokens.text_starts[0]
            first, last = np.searchsorted(tokens.ends, starts, side="right"), np.searchsorted(tokens.starts, ends) - 1
            contexts = self._contexts(candidates, first, last).tolist()
        return [replace(own, context=own.context or context) for own, context in zip(proposals, contexts, strict=True)]

    def _candidates(self, texts: Sequence[str]) -> Candidates:
        if len(self._vocabulary) > MOST_WORDS:
            self._vocabulary = self._new_vocabulary()
        return Candidates(Tokens(texts, self._vocabulary.are_two_words), self._vocabulary)

    def _contexts(self, candidates: Candidates, first: Indices, last: Indices) -> Matrix:
        return self._predict("grammar", context_windows(candidates, first, last), np.zeros((len(first), 0), np.float32))

    def _propose(self, candidates: Candidates, doubted: bool) -> list[list[Proposal]]:
        tokens = candidates.tokens
        found: list[list[Proposal]] = [[] for _ in tokens.text_starts]
        if not len(candidates.at):
            return found

        verdicts, stages = self._classify(candidates)
        first, last, chances = self._names(candidates, verdicts, doubted)
        stages = np.where(abs(chances - 0.5) < 0.5 - DOUBT, _UNCERTAIN, np.maximum(stages[first], stages[last]))
        named_first, named_last, is_dedication = named_after(candidates, verdicts)
        named_stages = np.where(is_dedication, _DEDICATION, _LANDMARK)
        first, last = (candidates.at[np.concatenate(ends)] for ends in ((first, named_first), (last, named_last)))
        order = np.argsort(first, kind="stable")
        first, last, stages = first[order], last[order], np.concatenate([stages, named_stages])[order]
        chances = np.append(chances, np.ones(len(named_stages), np.float32))[order]

        contexts = self._contexts(candidates, first, last)
        owners = tokens.texts_of(first)
        offsets = tokens.text_starts[owners]
        columns = owners, tokens.starts[first] - offsets, tokens.ends[last] - offsets, stages, contexts, chances
        for owner, start, end, stage, context, chance in zip(*(column.tolist() for column in columns), strict=True):
            reason, usage = _STAGES[stage]
            found[owner].append(Proposal(start, end, chance, reason, stage == _SURE and chance > 0.5, usage, context))
        return found

    def _names(self, candidates: Candidates, verdicts: Matrix, doubted: bool) -> tuple[Indices, Indices, Matrix]:
        """Each name's first and last candidate, and its chance, scaled to put the pack's threshold at one half."""
        threshold = self._pack.models.threshold
        first, last = join(candidates, verdicts, threshold)
        is_person = np.interp(verdicts[:, BEGINS] + verdicts[:, CONTINUES], [0, threshold, 1], [0, 0.5, 1])
        chances = np.maximum(np.minimum(is_person[first], is_person[last]), 0.5 + LEAST_LEAN)
        if doubted:
            wider_first, wider_last = join(candidates, verdicts, threshold * DOUBT)
            is_new = ~np.isin(wider_first << 32 | wider_last, first << 32 | last)
            wider_first, wider_last = wider_first[is_new], wider_last[is_new]
            chances = np.append(
                chances, np.minimum(np.minimum(is_person[wider_first], is_person[wider_last]), 0.5 - LEAST_LEAN)
            )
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
        is_owner = candidates.have(candidates.at, IS_POSSESSIVE) & (verdicts[:, [PLACE, OTHER]].sum(axis=1) < LIKELY)
        verdicts[is_owner & (verdicts[:, CONTINUES] < LIKELY)] = np.eye(len(CLASSES))[BEGINS]
        # A family's name looks like a village's: u państwa Gołębiów.
        is_family = candidates.have(candidates.at - 1, OPENS_FAMILY) & candidates.have(candidates.at, IS_PLURAL_SURNAME)
        verdicts[is_family & ~np.append(candidates.is_linked[1:], False)] = np.eye(len(CLASSES))[BEGINS]
        was_doubted = is_person < LIKELY
        verdicts = with_lists_read(candidates, verdicts)
        return verdicts, np.where(is_open, np.where(was_doubted, _DOCUMENT, _CLASSIFIER), _SURE)

    def _predict(self, name: str, windows: Indices, extras: Matrix) -> Matrix:
        network, vectors = self._networks[name], self._vocabulary.vectors[name]
        starts = range(0, max(1, len(windows)), CHUNK)
        return np.concatenate(
            [network.predict(vectors, windows[at : at + CHUNK], extras[at : at + CHUNK]) for at in starts]
        )


def context_windows(candidates: Candidates, first: Indices, last: Indices) -> Indices:
    """The words that govern a name, from its first and last tokens."""
    first = candidates.tokens.before_quoted_name(first)
    return candidates.numbers(np.stack([first - 1, first - 2, first - 3, last + 1, last + 2], axis=1))
