"""One language's labelled texts, as the examples that the networks learn from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from odmiana.analyzers.persons.boundaries import RARE_NAME
from odmiana.analyzers.tagger.candidates import BEGINS, CLASSES, CONTINUES, NOTHING, OTHER, PLACE, Candidates
from odmiana.analyzers.tagger.extraction import CORPUS_MARKS, context_windows
from odmiana.analyzers.tagger.network import Matrix
from odmiana.analyzers.tagger.spans import join
from odmiana.analyzers.tagger.tokens import Indices, Tokens
from odmiana.analyzers.tagger.vocabulary import EVERYDAY, Vocabulary
from odmiana.lab.packs.material import PLAIN, LabelledText
from odmiana.lab.tagger.augmentation import augmented
from odmiana.names.lexicon import facts_of_tags, word_facts
from odmiana.names.morphology.declension import Declension
from odmiana.names.morphology.readings import Reader
from odmiana.packs import Pack
from odmiana.packs.schema import SLOTS

SURE_NEGATIVE_COUNT = 15
FAMILIAR = 1e-6
"""From this share of running words, a word is worth a place among the sure negatives."""
SHORT_WORD = 4
"""In letters. Such a word may well be a foreign name too: Ban, Sala."""
AMPLE_TEXT = 5_000_000
"""From so many characters, one renamed copy of each text is enough."""
THRESHOLDS = (0.5, 0.6, 0.7)
IGNORED = -1
MARKS = {"nkjp": 1, "kpwr": 2, "treebank": 2}
"""The corpora that mark names by other rules than the news does."""


@dataclass(frozen=True)
class WindowExamples:
    """Training examples for one network: windows of words, with their right classes."""

    windows: Indices
    """Each example's words, by their numbers in the vocabulary."""
    extras: Matrix
    targets: Matrix
    """How well each class fits. Several may: the loss is on their sum."""
    weights: Matrix

    def __getitem__(self, rows: Indices | NDArray[np.bool_]) -> "WindowExamples":
        return WindowExamples(self.windows[rows], self.extras[rows], self.targets[rows], self.weights[rows])


class Corpus:
    """A language's examples, from its texts and altered copies of them. It can be sent to another process."""

    def __init__(self, pack: Pack, texts: list[LabelledText], subwords: Sequence[str]) -> None:
        self._pack, self._declension = pack, Declension(pack)
        self.manifest, self.subwords = pack.manifest, subwords
        self._originals = len(texts)
        copies = 1 if sum(len(text.text) for text in texts) > AMPLE_TEXT else 2
        self._texts = [*texts, *augmented(texts, pack, self._declension, copies)]
        numbers: dict[str, int] = defaultdict(lambda: len(numbers), {"": 0})
        rows = {subword: -1 - at for at, subword in enumerate(subwords)}
        vocabulary = Vocabulary(pack, self._declension, numbers.__getitem__, rows, {})
        self._tokens = Tokens([text.text for text in self._texts], vocabulary.are_two_words)
        self._labels = self._token_labels()
        self.sure_negatives = vocabulary.sure_negatives = self._find_sure_negatives()
        self.candidates = Candidates(self._tokens, vocabulary)
        self.labels = self._labels[self.candidates.at]
        self.topics = np.array([text.topic for text in self._texts])[self.candidates.texts]
        self.examples = self._examples()
        self.grammar_examples = self._governed_names()
        self.features = vocabulary.features[: len(vocabulary)]
        """A row for each word. A number from 1 up is one of `feature_names`, and from -1 down one of `subwords`."""
        self.feature_names = list(numbers)
        del self._pack, self._declension

    def _examples(self) -> WindowExamples:
        windows = self.candidates.windows()
        corpora = np.array([MARKS.get(text.corpus, 0) for text in self._texts])[self.candidates.texts]
        marks = np.eye(CORPUS_MARKS, dtype=np.float32)[corpora]
        # Half the texts go unmarked, as all do in use.
        marks[self.candidates.texts % 2 == 0] = 1 / CORPUS_MARKS
        # A topic's few politicians must not outweigh everyone else.
        topics = np.unique(self.topics, return_inverse=True)[1]
        _, group, repeats = np.unique(topics << 32 | windows[:, 0], return_inverse=True, return_counts=True)
        weights = (np.maximum(repeats[group], 4) / 4) ** -0.6
        return WindowExamples(
            windows, marks, np.eye(len(CLASSES), dtype=np.float32)[self.labels], weights.astype(np.float32)
        )

    def score(self, verdicts: Matrix, threshold: float) -> dict[str, float]:
        """F1 by corpus. A name counts once in its topic, or one firm that looks like a man would swamp the figure."""
        found, wanted = (
            {
                span
                for span in zip(*join(self.candidates, given, threshold), strict=True)
                if self.labels[span[0]] != IGNORED
            }
            for given in (verdicts, self.examples.targets)
        )
        outcomes = {
            (
                self._texts[number].corpus,
                self.topics[span[0]],
                self.examples.windows[span[1], 0],
                span in found,
                span in wanted,
            )
            for span in found | wanted
            if (number := self.candidates.texts[span[0]]) < self._originals and self._texts[number].corpus != PLAIN
        }
        counts: dict[str, Counter[str]] = {corpus: Counter() for corpus, *_ in sorted(outcomes)}
        for corpus, _, _, is_found, is_wanted in outcomes:
            counts[corpus].update(found=is_found, wanted=is_wanted, right=is_found and is_wanted)
        return {name: 200 * n["right"] / (n["found"] + n["wanted"]) for name, n in counts.items()}

    def best_threshold(self, held_out: Matrix) -> float:
        """The threshold that gives the best mean F1 over the corpora, with news counting double."""
        scores = {threshold: self.score(held_out, threshold) for threshold in THRESHOLDS}
        return max(scores, key=lambda threshold: sum(scores[threshold].values()) + scores[threshold].get("news", 0))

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
        particles = self.manifest.conventions.particles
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
        frequent = {word for word, count in Counter(words).items() if count >= SURE_NEGATIVE_COUNT and len(word) > 1}
        frequent = {word for word in frequent if not self._could_be_a_name(word.lower())}
        return frozenset((frequent | self._never_names()) - names)

    def _never_names(self) -> set[str]:
        """Common words that no list has as a name. A noun may still be a nickname, unless it is an everyday one."""
        return {
            word.capitalize()
            for word, tags in self._pack.words.items()
            if (facts := facts_of_tags(tags)).is_common
            and facts.frequency >= (EVERYDAY if facts.may_be_noun else FAMILIAR)
            and len(word) > SHORT_WORD
            and not (facts.is_given or facts.is_surname or self._declension.listed(word))
        }

    def _could_be_a_name(self, word: str) -> bool:
        facts = word_facts(self._pack, word)
        if word in self.manifest.conventions.particles or facts.is_given:
            return True
        return facts.is_surname and any(own.native + own.foreign > RARE_NAME for own in self._declension.listed(word))

    def _governed_names(self) -> WindowExamples:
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
        windows = context_windows(self.candidates, *np.array(bounds).T)
        count = len(windows)
        return WindowExamples(
            windows,
            np.zeros((count, 0), np.float32),
            np.array(targets, np.float32),
            np.ones(count, np.float32),
        )
