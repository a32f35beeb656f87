"""The teacher: XLM-RoBERTa, fine-tuned to mark names. It is too slow to ship, so it labels texts for the tagger."""

import math
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from transformers import AutoModelForTokenClassification, AutoTokenizer, get_linear_schedule_with_warmup

from odmiana.analyzers.tagger.candidates import BEGINS, CLASSES, CONTINUES, NOTHING, OTHER, PLACE
from odmiana.batching import batches
from odmiana.lab.framework import seeded, torch
from odmiana.lab.packs.material import LabelledText
from odmiana.lab.tagger.pretrained import MODEL
from odmiana.lab.tagger.verdicts import WORD, WordVerdict

BATCH, PASSAGE_SUBWORDS, FROZEN_LAYERS, RATE = 16, 80, 4, 8e-5
STEPS = 1200
COMMON = 3
"""A word that the texts have so often in lower case is a common one."""
UNLABELLED = -100
"""The label that PyTorch leaves out of the loss."""
IN_HALF_PRECISION = torch.backends.cpu.get_cpu_capability() == "AVX512"
"""bfloat16 saves time on these processors. One with only AVX2 takes fifty times as long with it."""
# A full stop after a short word may end an initial or a title, and no sentence.
_SENTENCE = re.compile(r"\S.*?(?:(?<=\S{5}[.!?])(?= )|$)", re.MULTILINE)
_CLASS_OF = {"place": PLACE, "other": OTHER, "unsure": UNLABELLED}


class SubwordPassage(NamedTuple):
    """As many of one text's sentences as the model reads at once."""

    text_number: int
    subwords: list[int]
    words: dict[int, tuple[int, int]]
    """Each word's span in the text, by the place of its first subword."""


class Teacher:
    """A token classifier with the tagger's five classes."""

    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(MODEL)
        with seeded(0):
            # It meets hardly any passage twice, so dropout would only cost time.
            self._model = AutoModelForTokenClassification.from_pretrained(
                MODEL, num_labels=len(CLASSES), hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
            )
        for part in (self._model.roberta.embeddings, *self._model.roberta.encoder.layer[:FROZEN_LAYERS]):
            part.requires_grad_(False)
        self._learned = {name: own for name, own in self._model.named_parameters() if own.requires_grad}

    def learn(self, corpora: Sequence[Sequence[LabelledText]], steps: int = STEPS) -> None:
        """Fine-tune. A corpus four times as large is drawn from twice as often, so that none drowns the others."""
        lessons = [[(own, texts[own.text_number]) for own in self._passages(texts)] for texts in corpora]
        weights = [len(own) ** -0.5 for own in lessons for _ in own]
        drawn = random.Random(0).choices([own for part in lessons for own in part], weights, k=steps * BATCH)
        optimiser = torch.optim.AdamW(self._learned.values(), RATE, fused=True)
        pace = get_linear_schedule_with_warmup(optimiser, steps // 15, steps)
        with seeded(0):
            for first in range(0, len(drawn), BATCH):
                batch = drawn[first : first + BATCH]
                scores = self._scores([passage for passage, _ in batch])
                labels = torch.tensor([_labels(passage, text) for passage, text in batch])
                torch.nn.functional.cross_entropy(scores.transpose(1, 2), labels, ignore_index=UNLABELLED).backward()
                torch.nn.utils.clip_grad_norm_(self._learned.values(), 1.0)
                optimiser.step()
                optimiser.zero_grad()
                pace.step()

    def save(self, path: Path) -> None:
        torch.save(self._learned, path)

    def load(self, path: Path) -> None:
        self._model.load_state_dict(torch.load(path, weights_only=True), strict=False)

    def read(self, texts: Sequence[LabelledText]) -> list[list[WordVerdict]]:
        """For each text, the verdicts on the words that may belong to a name, in sentences with an unlabelled one."""
        found: list[list[WordVerdict]] = [[] for _ in texts]
        for passage, chances in self._chances(self._passages(texts, only_unlabelled=True)):
            found[passage.text_number] += [
                WordVerdict(*span, chances[place])
                for place, span in passage.words.items()
                if chances[place][NOTHING] < 0.9
            ]
        return [sorted(verdicts, key=lambda verdict: verdict.start) for verdicts in found]

    def judge(self, words: Sequence[str]) -> dict[str, list[float]]:
        """Each word's chances when it stands alone, with a capital."""
        cut = self._tokenizer([word.capitalize() for word in words])["input_ids"]
        passages = (SubwordPassage(number, subwords, {}) for number, subwords in enumerate(cut))
        return {words[passage.text_number]: chances[1] for passage, chances in self._chances(passages)}

    def _chances(self, passages: Iterable[SubwordPassage]) -> Iterator[tuple[SubwordPassage, list[list[float]]]]:
        """Each passage with its subwords' chances. Those of one length go together, and so need no padding."""
        self._model.to(torch.bfloat16 if IN_HALF_PRECISION else torch.float32)
        for length, alike in groupby(sorted(passages, key=_length), _length):
            for batch in batches(alike, _length, BATCH * PASSAGE_SUBWORDS):
                with torch.no_grad(), seeded(0):
                    chances = self._scores(batch, length).softmax(dim=2).double().round(decimals=3)
                yield from zip(batch, chances.tolist(), strict=True)

    def _scores(self, passages: list[SubwordPassage], length: int = PASSAGE_SUBWORDS) -> torch.Tensor:
        padding = [self._tokenizer.pad_token_id] * length
        subwords = torch.tensor([(passage.subwords + padding)[:length] for passage in passages])
        with torch.autocast("cpu", torch.bfloat16, enabled=IN_HALF_PRECISION):
            return self._model(subwords, attention_mask=subwords != padding[0]).logits.float()

    def _passages(self, texts: Sequence[LabelledText], only_unlabelled: bool = False) -> Iterator[SubwordPassage]:
        in_lower_case = Counter(word for text in texts for word in WORD.findall(text.text) if word.islower())
        for number, text in enumerate(texts):
            passage = SubwordPassage(number, [self._tokenizer.cls_token_id], {})
            labelled = {at for span in text.spans if only_unlabelled for at in range(span.start, span.end)}
            sentences = (own for own in _SENTENCE.finditer(text.text) if _may_have_name(own, in_lower_case, labelled))
            for subwords, words in chain.from_iterable(map(self._pieces, sentences)):
                if len(passage.subwords) + len(subwords) >= PASSAGE_SUBWORDS:
                    yield passage
                    passage = SubwordPassage(number, [self._tokenizer.cls_token_id], {})
                passage.words.update({place + len(passage.subwords): span for place, span in words.items()})
                passage.subwords.extend([*subwords, self._tokenizer.sep_token_id])
            if passage.words:
                yield passage

    def _pieces(self, sentence: re.Match[str]) -> Iterator[tuple[list[int], dict[int, tuple[int, int]]]]:
        """A sentence's subwords and words. One that is too long for a passage comes in parts."""
        cut = self._tokenizer(sentence[0], add_special_tokens=False, verbose=False)
        spans = {
            place: (sentence.start() + word.start(), sentence.start() + word.end())
            for word in WORD.finditer(sentence[0])
            if (place := cut.char_to_token(word.start())) is not None
        }
        subwords = cut["input_ids"]
        size = math.ceil(len(subwords) / math.ceil(len(subwords) / (PASSAGE_SUBWORDS - 2)))
        for first in range(0, len(subwords), size):
            own = {place - first: span for place, span in spans.items() if first <= place < first + size}
            yield subwords[first : first + size], own


def _length(passage: SubwordPassage) -> int:
    return len(passage.subwords)


def _may_have_name(sentence: re.Match[str], in_lower_case: Counter[str], left_out: set[int]) -> bool:
    """Whether it has a capital other than that of a common word at its start."""
    return any(
        word[0][0].isupper() and (at or in_lower_case[word[0].lower()] < COMMON)
        for at, word in enumerate(WORD.finditer(sentence[0]))
        if sentence.start() + word.start() not in left_out
    )


def _labels(passage: SubwordPassage, text: LabelledText) -> list[int]:
    labels = [UNLABELLED] * PASSAGE_SUBWORDS
    for place, (start, _) in passage.words.items():
        span = next((own for own in reversed(text.spans) if own.start <= start < own.end), None)
        if span is None:
            labels[place] = NOTHING
        else:
            labels[place] = _CLASS_OF.get(span.label, BEGINS if start == span.start else CONTINUES)
    return labels
