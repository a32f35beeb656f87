"""Training the extractor's networks on labelled texts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from odmiana.analyzers.candidates import (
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
from odmiana.analyzers.declension import Declension
from odmiana.analyzers.extraction import CORPUS_MARKS, context_windows, join
from odmiana.analyzers.network import Matrix, Network
from odmiana.analyzers.readings import Reader
from odmiana.analyzers.tokens import Indices, Tokens
from odmiana.analyzers.vocabulary import Vocabulary
from odmiana.lab.augmentation import augmented
from odmiana.lab.fitting import Examples, Size, fit
from odmiana.lab.material import LabelledText
from odmiana.packs import Pack
from odmiana.packs.schema import SLOTS, Models

FOLDS = 4
LOCAL = Size(embedding=32, hidden=128, epochs=4, dropout=0.3)
CONTEXT = Size(embedding=12, hidden=48, epochs=2)
DOCUMENT = Size(embedding=8, hidden=64, epochs=2, dropout=0.3)
GRAMMAR = Size(embedding=12, hidden=48, epochs=8, dropout=0.3)
LEAST_TOPICS = 3
"""A feature must turn up in this many topics, or it only remembers somebody."""
SURE_NEGATIVE_COUNT = 15
# How often training hides a feature, by its prefix. Names in use are mostly new, so their spelling goes most.
FORGETTING = {"W:": 0.9, "P:": 0.85, "S:": 0.6, "w:": 0.5, "p:": 0.3, "s:": 0.3, "t:": 0.08, "n": 0.08}
IGNORED = -1


class Trainer:
    def __init__(self, pack: Pack, texts: list[LabelledText], report: Callable[[str], None]) -> None:
        self._pack, self._declension, self._report = pack, Declension(pack), report
        self._originals = len(texts)
        self._texts = [*texts, *augmented(texts, pack, self._declension)]
        numbers: dict[str, int] = defaultdict(lambda: len(numbers), {"": 0})
        vocabulary = Vocabulary(pack, self._declension, numbers.__getitem__, {})
        self._tokens = Tokens([text.text for text in self._texts], vocabulary.are_two_words)
        self._labels = self._token_labels()
        self._sure_negatives = vocabulary.sure_negatives = self._find_sure_negatives()
        self._candidates = Candidates(self._tokens, vocabulary)
        self._windows = self._candidates.windows()
        self._grammar_examples = self._governed_names()
        self._topics = np.unique([text.topic for text in self._texts], return_inverse=True)[1][self._candidates.texts]
        self._feature_names, self._features = self._widespread(list(numbers), vocabulary.features[: len(vocabulary)])
        self._forgetting = np.array([2.0, *map(_forgetting, self._feature_names[1:])], np.float32)

    def train(self) -> Models:
        examples = self._examples()
        local, verdicts = self._fit(examples, LOCAL)
        self._score("word by word", verdicts)
        context, by_context = self._fit(replace(examples, windows=examples.windows[:, SURROUNDINGS]), CONTEXT)
        everyone = np.arange(len(verdicts))
        lessons = self._candidates.lessons(self._candidates.groups(), verdicts, by_context, everyone)
        examples = replace(examples, windows=examples.windows[:, :NEAR], extras=np.hstack([lessons, examples.extras]))
        document, verdicts = self._fit(examples, DOCUMENT)
        self._score("with the document's lessons", verdicts)
        grammar = fit(self._grammar_examples, self._features, self._forgetting, GRAMMAR)
        networks = {"local": local, "context": context, "document": document, "grammar": grammar}
        return Models(
            self._feature_names,
            sorted(self._sure_negatives),
            {name: n.weights() for name, n in networks.items()},
        )

    def _fit(self, examples: Examples, size: Size) -> tuple[Network, Matrix]:
        """A network, and the verdicts of its like on topics that they never met, as the next stage will get them."""
        folds, is_labelled = self._folds(), self._labels[self._candidates.at] != IGNORED
        held_out = np.zeros(examples.targets.shape, np.float32)
        for fold in range(FOLDS):
            network, unseen = (
                fit(examples[is_labelled & (folds != fold)], self._features, self._forgetting, size),
                examples[folds == fold],
            )
            held_out[folds == fold] = network.predict(network.embed(self._features), unseen.windows, unseen.extras)
        return fit(examples[is_labelled], self._features, self._forgetting, size), held_out

    def _spans(self) -> Iterator[tuple[int, int, int, str, str]]:
        """Each labelled span's text, first and last token, label and base form."""
        starts, ends = self._tokens.starts, self._tokens.ends
        for number, (text, offset) in enumerate(zip(self._texts, self._tokens.text_starts, strict=True)):
            firsts = np.searchsorted(ends, [offset + span.start for span in text.spans], side="right")
            lasts = np.searchsorted(starts, [offset + span.end for span in text.spans]) - 1
            for span, first, last in zip(text.spans, firsts.tolist(), lasts.tolist(), strict=True):
                yield number, first, last, span.label, span.base

    def _token_labels(self) -> Indices:
        labels = np.full(len(self._tokens.starts), NOTHING)
        particles = self._pack.manifest.conventions.particles
        for _, first, last, label, _ in self._spans():
            labels[first : last + 1] = {
                "person": CONTINUES,
                "place": PLACE,
                "other": OTHER,
                "unsure": IGNORED,
            }[label]
            if label == "person":
                # A title inside the span, as in "św. Jerzy", is no candidate.
                while (
                    first < last
                    and not self._tokens.is_capitalised[first]
                    and self._tokens.words(np.array([first]))[0] not in particles
                ):
                    first += 1
                labels[first] = BEGINS
        return labels

    def _find_sure_negatives(self) -> frozenset[str]:
        capitalised = self._tokens.is_capitalised
        alone = np.flatnonzero(capitalised & ~np.roll(capitalised, 1))
        words, is_person = (
            self._tokens.words(alone),
            np.isin(self._labels[alone], (BEGINS, CONTINUES, IGNORED)),
        )
        names = {word for word, is_name in zip(words, is_person, strict=True) if is_name}
        return frozenset(
            word
            for word, count in Counter(words).items()
            if count >= SURE_NEGATIVE_COUNT
            and word not in names
            and len(word) > 1
            and not self._could_be_a_name(word.lower())
        )

    def _could_be_a_name(self, word: str) -> bool:
        tags = self._pack.words.get(word) or ()
        if word in self._pack.manifest.conventions.particles or "given" in tags:
            return True
        return any(
            native + foreign > 1e-5
            for _, native, foreign, _, _, _ in self._declension.listed(word)
            if "surname" in tags
        )

    def _widespread(self, names: list[str], features: NDArray[np.int32]) -> tuple[list[str], NDArray[np.int32]]:
        """Drop the features of few topics, and number the rest afresh."""
        pairs = np.unique(self._topics[:, None] << 32 | self._windows)
        uses = np.unique((pairs >> 32 << 32)[:, None] | features[pairs & 0xFFFFFFFF])
        is_kept = np.bincount(uses & 0xFFFFFFFF, minlength=len(names)) >= LEAST_TOPICS
        is_kept[0] = True
        renumbered = ((np.cumsum(is_kept) - 1) * is_kept).astype(np.int32)
        return [name for name, kept in zip(names, is_kept, strict=True) if kept], renumbered[features]

    def _examples(self) -> Examples:
        labels = self._labels[self._candidates.at]
        corpora = np.unique([text.corpus for text in self._texts], return_inverse=True)[1][self._candidates.texts]
        marks = np.eye(CORPUS_MARKS, dtype=np.float32)[corpora % CORPUS_MARKS]
        # Half the texts go unmarked, as all do in use.
        marks[self._candidates.texts % 2 == 0] = 1 / CORPUS_MARKS
        # A topic's few politicians must not outweigh everyone else.
        _, group, repeats = np.unique(self._topics << 32 | self._windows[:, 0], return_inverse=True, return_counts=True)
        weights = (np.maximum(repeats[group], 4) / 4) ** -0.6
        targets = np.eye(len(CLASSES), dtype=np.float32)[labels]
        return Examples(self._windows, marks, targets, weights.astype(np.float32))

    def _folds(self) -> Indices:
        """Large topics are dealt out first, so that each fold gets one."""
        sizes = np.bincount(self._topics)
        folds = np.empty(len(sizes), np.intp)
        folds[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes)) % FOLDS
        return folds[self._topics]

    def _governed_names(self) -> Examples:
        """Each name's surroundings, with the slots that its own endings and its gold base form allow."""
        reader, tokens = Reader(self._pack, self._declension), self._tokens
        bounds, targets = [], []
        for number, first, last, label, base in self._spans():
            if label == "person" and number < self._originals and 0 <= last - first < 6:
                parses = reader.parse(tokens.text[tokens.starts[first] : tokens.ends[last]])
                fits = np.zeros(SLOTS)
                for parse in [parse for parse in parses if parse.base == base] or parses:
                    for slots, likelihood in parse.likelihoods:
                        fits[list(slots)] += likelihood
                if fits.any():
                    bounds.append((first, last))
                    targets.append(fits / fits.max())
        windows = context_windows(self._candidates, *np.array(bounds).T)
        count = len(windows)
        return Examples(
            windows,
            np.zeros((count, 0), np.float32),
            np.array(targets, np.float32),
            np.ones(count, np.float32),
        )

    def _score(self, title: str, verdicts: Matrix) -> None:
        candidates = self._candidates
        labels = self._labels[candidates.at]
        gold = np.eye(len(CLASSES), dtype=np.float32)[labels]
        found, wanted = (
            {(first, last) for first, last in zip(*join(candidates, given), strict=True) if labels[first] != IGNORED}
            for given in (verdicts, gold)
        )
        # A name counts once in its topic, or one firm that looks like a man would swamp the figure.
        outcomes = {
            (
                self._texts[number].corpus,
                self._topics[first],
                self._windows[last, 0],
                (first, last) in found,
                (first, last) in wanted,
            )
            for first, last in found | wanted
            if (number := candidates.texts[first]) < self._originals
        }
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for corpus, _, _, is_found, is_wanted in outcomes:
            counts[corpus].update(found=is_found, wanted=is_wanted, right=is_found and is_wanted)
        figures = (
            f"{corpus} {200 * n['right'] / (n['found'] + n['wanted']):.1f}" for corpus, n in sorted(counts.items())
        )
        self._report(f"F1 on distinct names, across topics, {title}: {', '.join(figures)}")


def _forgetting(feature: str) -> float:
    return next((chance for prefix, chance in FORGETTING.items() if feature.startswith(prefix)), 0.0)
