"""Training the extractor's networks, for one language or for several that learn together.

Most features, such as a word's shape or its rank among surnames, mean the same in every language, so a
language with little labelled text gains from its neighbours'.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from odmiana.analyzers.tagger.candidates import NEAR, SURROUNDINGS
from odmiana.analyzers.tagger.network import Matrix, WindowNetwork
from odmiana.analyzers.tagger.tokens import Indices
from odmiana.lab.packs.material import LabelledText
from odmiana.lab.tagger.corpus import IGNORED, Corpus
from odmiana.lab.tagger.fitting import Size, WindowExamples, fit
from odmiana.packs import Pack
from odmiana.packs.schema import Models

FOLDS = 4
SIZES = {
    "local": Size(embedding=32, hidden=128, epochs=5, dropout=0.3),
    "context": Size(embedding=12, hidden=48, epochs=2),
    "document": Size(embedding=8, hidden=64, epochs=2, dropout=0.3),
    "grammar": Size(embedding=12, hidden=48, epochs=8, dropout=0.3),
}
LEAST_TOPICS = 3
"""A feature must turn up in this many topics, or it only remembers somebody."""
RENAMED_COPIES = 2
# How often training hides a feature, by its prefix. Names in use are mostly new, so their spelling goes most.
FORGETTING = {"W:": 0.9, "P:": 0.85, "S:": 0.6, "w:": 0.5, "p:": 0.3, "s:": 0.3, "t:": 0.08, "n": 0.08}

TrainingSet = tuple[Pack, list[LabelledText]]


class Trainer:
    """Trains the tagger's networks for some languages, the pupils, helped by the texts of others, the teachers."""

    def __init__(
        self,
        pupils: Sequence[TrainingSet],
        teachers: Sequence[TrainingSet],
        report: Callable[[str], None],
        start: Models | None = None,
    ) -> None:
        """Teachers lend their texts and get no models. `start` is another pack's models, to go on from."""
        self._report, self._start, self._pupils = report, start, len(pupils)
        known = start.features if start else [""]
        numbers: dict[str, int] = defaultdict(lambda: len(numbers), {name: at for at, name in enumerate(known)})
        self._corpora = [Corpus(*language, numbers.__getitem__, RENAMED_COPIES) for language in pupils]
        self._corpora += [Corpus(*language, numbers.__getitem__, 1) for language in teachers]
        self._first_words = np.cumsum([0, *(len(corpus.features) for corpus in self._corpora)])
        self._examples = self._joined([corpus.examples for corpus in self._corpora])
        self._is_labelled = np.concatenate([corpus.labels != IGNORED for corpus in self._corpora])
        # The languages' news share their topics, and so their people: a topic is held out in all at once.
        self._topics = np.unique(np.concatenate([corpus.topics for corpus in self._corpora]), return_inverse=True)[1]
        self._feature_names, self._features = self._widespread(list(numbers), len(known))
        self._forgetting = np.array([2.0, *map(_forgetting, self._feature_names[1:])], np.float32)

    def train(self) -> list[Models]:
        """Train, and return the models of each pupil."""
        examples = self._examples
        local, verdicts = self._cross_fit("local", examples)
        context, by_context = self._cross_fit("context", replace(examples, windows=examples.windows[:, SURROUNDINGS]))
        lessons = [
            corpus.candidates.lessons(corpus.candidates.groups(), own, around, np.arange(len(own)))
            for corpus, own, around in zip(self._corpora, self._apart(verdicts), self._apart(by_context), strict=True)
        ]
        extras = np.hstack([np.concatenate(lessons), examples.extras])
        document, final = self._cross_fit(
            "document", replace(examples, windows=examples.windows[:, :NEAR], extras=extras)
        )
        grammars = self._grammars()
        models = []
        for at, (corpus, held_out) in enumerate(zip(self._corpora[: self._pupils], self._apart(final), strict=False)):
            threshold = corpus.best_threshold(held_out)
            figures = ", ".join(f"{name} {value:.1f}" for name, value in corpus.score(held_out, threshold).items())
            self._report(
                f"{corpus.pack.manifest.lang}: F1 on distinct names in unseen topics, from {threshold}: {figures}"
            )
            networks = {"local": local, "context": context, "document": document, "grammar": grammars[at]}
            models.append(self._models(at, networks, threshold))
        return models

    def _grammars(self) -> list[WindowNetwork]:
        """The languages that have cases govern them much alike, and so share one network."""
        has_cases = [len(corpus.pack.manifest.conventions.cases) > 1 for corpus in self._corpora]
        examples = self._joined([corpus.grammar_examples for corpus in self._corpora])
        kinds = np.repeat(has_cases, [len(corpus.grammar_examples.windows) for corpus in self._corpora])
        networks = {kind: self._fit("grammar", examples[kinds == kind]) for kind in set(has_cases[: self._pupils])}
        return [networks[kind] for kind in has_cases[: self._pupils]]

    def _joined(self, parts: list[WindowExamples]) -> WindowExamples:
        return WindowExamples(
            np.concatenate([part.windows + first for part, first in zip(parts, self._first_words, strict=False)]),
            *(np.concatenate([getattr(part, field) for part in parts]) for field in ("extras", "targets", "weights")),
        )

    def _apart(self, rows: Matrix) -> list[Matrix]:
        return np.split(rows, np.cumsum([len(corpus.labels) for corpus in self._corpora])[:-1])

    def _fit(self, name: str, examples: WindowExamples) -> WindowNetwork:
        start = WindowNetwork.from_weights(self._start.networks[name]) if self._start else None
        return fit(examples, self._features, self._forgetting, SIZES[name], start)

    def _cross_fit(self, name: str, examples: WindowExamples) -> tuple[WindowNetwork, Matrix]:
        """A network, and the verdicts of its like on topics that they never met, as the next stage will get them."""
        folds = self._folds()
        held_out = np.zeros(examples.targets.shape, np.float32)
        for fold in np.unique(folds):
            network, unseen = self._fit(name, examples[self._is_labelled & (folds != fold)]), examples[folds == fold]
            held_out[folds == fold] = network.predict(network.embed(self._features), unseen.windows, unseen.extras)
        return self._fit(name, examples[self._is_labelled]), held_out

    def _folds(self) -> Indices:
        """Large topics are dealt out first, so that each fold gets one."""
        sizes = np.bincount(self._topics)
        folds = np.empty(len(sizes), np.intp)
        folds[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes)) % FOLDS
        return folds[self._topics]

    def _widespread(self, names: list[str], known: int) -> tuple[list[str], NDArray[np.int32]]:
        """Drop the new features of few topics, and number the rest afresh."""
        features = np.concatenate([corpus.features for corpus in self._corpora])
        pairs = np.unique(self._topics[:, None] << 32 | self._examples.windows)
        uses = np.unique((pairs >> 32 << 32)[:, None] | features[pairs & 0xFFFFFFFF])
        is_kept = np.bincount(uses & 0xFFFFFFFF, minlength=len(names)) >= LEAST_TOPICS
        is_kept[:known] = True
        renumbered = ((np.cumsum(is_kept) - 1) * is_kept).astype(np.int32)
        return [name for name, kept in zip(names, is_kept, strict=True) if kept], renumbered[features]

    def _models(self, at: int, networks: dict[str, WindowNetwork], threshold: float) -> Models:
        """A pack leaves out the other languages' spellings, but keeps all that they taught about kinds of word."""
        is_kept = np.array([name[1:2] != ":" or name[0] not in "WPSwps" for name in self._feature_names])
        is_kept[self._features[self._first_words[at] : self._first_words[at + 1]]] = True
        weights = {
            name: WindowNetwork(n.embeddings[is_kept], n.hidden, n.hidden_bias, n.output, n.output_bias).weights()
            for name, n in networks.items()
        }
        names = [name for name, kept in zip(self._feature_names, is_kept, strict=True) if kept]
        return Models(names, sorted(self._corpora[at].sure_negatives), weights, threshold)


def _forgetting(feature: str) -> float:
    return next((chance for prefix, chance in FORGETTING.items() if feature.startswith(prefix)), 0.0)
