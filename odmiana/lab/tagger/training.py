"""Training the extractor's networks, for one language or for several that learn together.

Most features, such as a word's shape or its rank among surnames, mean the same in every language, and so do the
pretrained subword vectors. A language with little labelled text therefore gains from its neighbours'.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from odmiana.analyzers.tagger.candidates import NEAR, SURROUNDINGS
from odmiana.analyzers.tagger.network import Matrix, WindowNetwork
from odmiana.analyzers.tagger.tokens import Indices
from odmiana.lab.tagger.corpus import IGNORED, Corpus, WindowExamples
from odmiana.lab.tagger.learning import Size, WordEvidence, fit
from odmiana.lab.tagger.pretrained import subword_vectors
from odmiana.packs.schema import Models

FOLDS = 3
SIZES = {
    "local": Size(embedding=32, hidden=128, epochs=3),
    "context": Size(embedding=12, hidden=48, epochs=2),
    "document": Size(embedding=8, hidden=64, epochs=2),
    "grammar": Size(embedding=12, hidden=48, epochs=8, dropout=0.3),
}
LEAST_TOPICS = 3
"""A feature must turn up in this many topics, or it only remembers somebody."""
SUBWORD_STEP = 0.25
"""Subwords' rows are rounded to this share of their deviation, so that they compress well in the pack."""
# How often training hides a feature, by its prefix. Names in use are mostly new, so their spelling goes most.
FORGETTING = {"W:": 0.9, "P:": 0.85, "S:": 0.6, "w:": 0.5, "p:": 0.3, "s:": 0.3, "t:": 0.08, "b:": 0.08, "n": 0.08}


class Trainer:
    """Trains one set of networks on the corpora of some languages, and gives each language its part."""

    def __init__(self, corpora: Sequence[Corpus], report: Callable[[str], None], start: Models | None = None) -> None:
        """`start` is another pack's models, to go on from with its subwords."""
        self._corpora, self._report, self._start = corpora, report, start
        self._first_words = np.cumsum([0, *(len(corpus.features) for corpus in self._corpora)])
        self._examples = self._joined([corpus.examples for corpus in self._corpora])
        self._is_labelled = np.concatenate([corpus.labels != IGNORED for corpus in self._corpora])
        # The languages' news share their topics, and so their people: a topic is held out in all at once.
        self._topics = np.unique(np.concatenate([corpus.topics for corpus in self._corpora]), return_inverse=True)[1]
        self._subwords = start.subwords if start else sorted({own for c in self._corpora for own in c.subwords})
        self._feature_names, rows = self._widespread(start.features if start else [""])
        self._words = WordEvidence(
            rows,
            np.array([2.0, *map(_forgetting, self._feature_names[1:])], np.float32),
            np.zeros((len(self._subwords), 0), np.float32) if start else subword_vectors(self._subwords),
        )

    def train(self) -> list[Models]:
        """Train, and return the models of each corpus."""
        examples = self._examples
        surroundings = replace(examples, windows=examples.windows[:, SURROUNDINGS])
        informed = self._informed(self._held_out("local", examples), self._held_out("context", surroundings))
        final = self._apart(self._held_out("document", informed))
        stages = {"local": examples, "context": surroundings, "document": informed}
        networks = {name: self._fit(name, own[self._is_labelled]) for name, own in stages.items()}
        models = []
        for at, grammar in enumerate(self._grammars()):
            corpus = self._corpora[at]
            threshold = corpus.best_threshold(final[at])
            figures = ", ".join(f"{name} {value:.1f}" for name, value in corpus.score(final[at], threshold).items())
            self._report(f"{corpus.manifest.lang}: F1 on distinct names in unseen topics, from {threshold}: {figures}")
            models.append(self._models(at, networks | {"grammar": grammar}, threshold))
        return models

    def _informed(self, local: Matrix, by_context: Matrix) -> WindowExamples:
        """The examples for the document network, which is shown what the first two networks made of the document."""
        extras = []
        for corpus, own, around in zip(self._corpora, self._apart(local), self._apart(by_context), strict=True):
            lessons = corpus.candidates.lessons(corpus.candidates.groups(), own, around, np.arange(len(own)))
            extras.append(np.hstack([lessons, corpus.examples.extras]))
        return replace(self._examples, windows=self._examples.windows[:, :NEAR], extras=np.concatenate(extras))

    def _grammars(self) -> list[WindowNetwork]:
        """The languages that have cases govern them much alike, and so share one network."""
        has_cases = [len(corpus.manifest.conventions.cases) > 1 for corpus in self._corpora]
        examples = self._joined([corpus.grammar_examples for corpus in self._corpora])
        kinds = np.repeat(has_cases, [len(corpus.grammar_examples.windows) for corpus in self._corpora])
        networks = {kind: self._fit("grammar", examples[kinds == kind]) for kind in set(has_cases)}
        return [networks[kind] for kind in has_cases]

    def _joined(self, parts: list[WindowExamples]) -> WindowExamples:
        return WindowExamples(
            np.concatenate([part.windows + first for part, first in zip(parts, self._first_words, strict=False)]),
            *(np.concatenate([getattr(part, field) for part in parts]) for field in ("extras", "targets", "weights")),
        )

    def _apart(self, rows: Matrix) -> list[Matrix]:
        return np.split(rows, np.cumsum([len(corpus.labels) for corpus in self._corpora])[:-1])

    def _fit(self, name: str, examples: WindowExamples) -> WindowNetwork:
        start = WindowNetwork.from_weights(self._start.networks[name]) if self._start else None
        return fit(examples, self._words, SIZES[name], start)

    def _held_out(self, name: str, examples: WindowExamples) -> Matrix:
        """The verdicts of networks on topics that they never met, as the next stage will get them in use."""
        folds = self._folds()
        verdicts = np.zeros(examples.targets.shape, np.float32)
        for fold in np.unique(folds):
            network, unseen = self._fit(name, examples[self._is_labelled & (folds != fold)]), examples[folds == fold]
            verdicts[folds == fold] = network.predict(network.embed(self._words.rows), unseen.windows, unseen.extras)
        self._report(f"Tried the {name} network on unseen topics")
        return verdicts

    def _folds(self) -> Indices:
        """Large topics are dealt out first, so that each fold gets one."""
        sizes = np.bincount(self._topics)
        folds = np.empty(len(sizes), np.intp)
        folds[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes)) % FOLDS
        return folds[self._topics]

    def _widespread(self, known: list[str]) -> tuple[list[str], NDArray[np.int32]]:
        """The features to learn, which are the known ones and those of enough topics, and each word's rows."""
        numbers: dict[str, int] = defaultdict(lambda: len(numbers), {name: at for at, name in enumerate(known)})
        renumbered = [[numbers[name] for name in corpus.feature_names] for corpus in self._corpora]
        subwords = {subword: row for row, subword in enumerate(self._subwords, len(numbers))}
        rows = np.concatenate(
            [
                # A corpus numbers its subwords from -1 down, so they are looked up from the end.
                np.array([*own, *(subwords[subword] for subword in reversed(corpus.subwords))])[corpus.features]
                for corpus, own in zip(self._corpora, renumbered, strict=True)
            ]
        )
        topic_counts = np.zeros(len(numbers) + len(subwords), np.intp)
        for topic in range(self._topics.max() + 1):
            topic_counts[np.unique(rows[np.unique(self._examples.windows[self._topics == topic])])] += 1
        is_kept = topic_counts >= LEAST_TOPICS
        is_kept[: len(known)] = is_kept[len(numbers) :] = True
        names = [name for name, kept in zip(numbers, is_kept, strict=False) if kept]
        return names, ((np.cumsum(is_kept) - 1) * is_kept).astype(np.int32)[rows]

    def _models(self, at: int, networks: dict[str, WindowNetwork], threshold: float) -> Models:
        """A pack leaves out the other languages' spellings, but keeps all that they taught about kinds of word."""
        corpus = self._corpora[at]
        own_subwords = set(corpus.subwords)
        is_kept = np.array(
            [name[1:2] != ":" or name[0] not in "WPSwps" for name in self._feature_names]
            + [subword in own_subwords for subword in self._subwords]
        )
        is_kept[self._words.rows[self._first_words[at] : self._first_words[at + 1]]] = True
        names = [name for name, kept in zip(self._feature_names, is_kept, strict=False) if kept]
        weights = {}
        for name, network in networks.items():
            embeddings = network.embeddings[is_kept]
            if own_subwords and not self._start:
                step = SUBWORD_STEP * embeddings[len(names) :].std()
                embeddings = np.rint(embeddings / step) * step
            weights[name] = replace(network, embeddings=embeddings).weights()
        subwords = [subword for subword in self._subwords if subword in own_subwords]
        return Models(names, sorted(corpus.sure_negatives), weights, threshold, subwords)


def _forgetting(feature: str) -> float:
    return next((chance for prefix, chance in FORGETTING.items() if feature.startswith(prefix)), 0.0)
