"""Odmiana against a fine-tuned transformer: the F1 of people's spans and the words a CPU second, in one run.

    python benchmarks/teacher.py DATA/slavicner pl=news/pl.jsonl.xz pl=poleval.jsonl.xz ru=nerel.jsonl.xz

The teacher is XLM-RoBERTa base, fine-tuned here on the gold files of the first folder, which takes about 50 CPU
minutes. Each further argument is a language and a gold file to measure on. It needs `torch` and `transformers`.
"""

import random
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer, get_linear_schedule_with_warmup

import odmiana
from odmiana.analyzers.tagger.candidates import BEGINS, CLASSES, CONTINUES, NOTHING, OTHER, PLACE
from odmiana.lab.evaluation.gold import GoldRow, read_gold
from odmiana.lab.tagger.pretrained import MODEL

BATCH, PASSAGE_SUBWORDS, FROZEN_LAYERS, RATE = 16, 128, 4, 8e-5
UNLABELLED = -100
"""The label that `transformers` leaves out of the loss."""
TOKEN = re.compile(r"\w+(?:['’]\w+)*|\S")

Span = tuple[int, int]


class Passage(NamedTuple):
    """As many of a text's tokens as the model reads at once."""

    subwords: list[int]
    tokens: dict[int, Span]
    """Each token's span in the text, by the place of its first subword."""


class Teacher:
    def __init__(self, bfloat16: bool) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.model = AutoModelForTokenClassification.from_pretrained(MODEL, num_labels=len(CLASSES))
        self.precision = torch.autocast("cpu", torch.bfloat16, enabled=bfloat16, cache_enabled=False)
        for part in (self.model.roberta.embeddings, *self.model.roberta.encoder.layer[:FROZEN_LAYERS]):
            part.requires_grad_(False)

    def passages(self, text: str) -> Iterator[Passage]:
        matches = list(TOKEN.finditer(text))
        cut = self.tokenizer([match[0] for match in matches] or [""], add_special_tokens=False)["input_ids"]
        passage = Passage([self.tokenizer.cls_token_id], {})
        for match, subwords in zip(matches, cut, strict=False):
            if passage.tokens and len(passage.subwords) + len(subwords) >= PASSAGE_SUBWORDS:
                yield passage
                passage = Passage([self.tokenizer.cls_token_id], {})
            if subwords:
                passage.tokens[len(passage.subwords)] = match.span()
                passage.subwords.extend(subwords[: PASSAGE_SUBWORDS - 2])
        yield passage

    def scores(self, passages: list[Passage]) -> torch.Tensor:
        ids = [[*passage.subwords, self.tokenizer.sep_token_id] for passage in passages]
        with self.precision:
            return self.model(**self.tokenizer.pad({"input_ids": ids}, return_tensors="pt")).logits.float()

    def learn(self, rows: list[GoldRow], steps: int) -> None:
        chance = random.Random(0)
        optimiser = torch.optim.AdamW([own for own in self.model.parameters() if own.requires_grad], RATE)
        pace = get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
        self.model.train()
        for _ in range(steps):
            drawn = chance.choices(rows, [len(row.text) for row in rows], k=BATCH)
            passages = [chance.choice(list(self.passages(row.text))) for row in drawn]
            scores = self.scores(passages)
            labels = torch.full(scores.shape[:2], UNLABELLED)
            for number, (row, passage) in enumerate(zip(drawn, passages, strict=True)):
                for place, (start, _) in passage.tokens.items():
                    labels[number, place] = label_at(row, start)
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(scores.transpose(1, 2), labels, ignore_index=UNLABELLED).backward()
            optimiser.step()
            pace.step()
        self.model.eval()

    @torch.no_grad()
    def spans(self, text: str) -> set[Span]:
        passages, found, is_in_name = list(self.passages(text)), [], False
        for first in range(0, len(passages), BATCH):
            batch = passages[first : first + BATCH]
            for passage, labels in zip(batch, self.scores(batch).argmax(dim=2).tolist(), strict=True):
                for place, (start, end) in passage.tokens.items():
                    if labels[place] == CONTINUES and is_in_name:
                        start = found.pop()[0]
                    if is_in_name := labels[place] in (BEGINS, CONTINUES):
                        found.append((start, end))
        return set(found)


def label_at(row: GoldRow, start: int) -> int:
    entity = next((own for own in row.entities if own.start <= start < own.end), None)
    if entity and entity.is_individual:
        return BEGINS if start == entity.start else CONTINUES
    return NOTHING if not entity else PLACE if entity.type == "LOC" else OTHER


def measure(rows: list[GoldRow], find: Callable[[list[str]], list[set[Span]]]) -> str:
    """F1 and speed. As in `odmiana evaluate`, a nation or a group counts for nothing."""
    began = time.process_time()
    results = find([row.text for row in rows])
    speed = sum(len(row.text.split()) for row in rows) / (time.process_time() - began)
    right = total = 0
    for row, found in zip(rows, results, strict=True):
        wanted = {(own.start, own.end) for own in row.entities if own.is_individual}
        found -= {(own.start, own.end) for own in row.entities if own.type == "PER"} - wanted
        right, total = right + len(found & wanted), total + len(found) + len(wanted)
    return f"{200 * right / max(1, total):.1f} | {speed:,.0f}"


@click.command(help=__doc__)
@click.argument("training", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("sets", metavar="LANG=GOLD...", nargs=-1, required=True)
@click.option("--steps", default=750, help="Steps of fine-tuning.")
@click.option("--texts", type=int, help="Measure on the first so many texts of each set.")
@click.option("--bfloat16", is_flag=True, help="Quicker on a processor that has this type.")
def main(training: Path, sets: tuple[str, ...], steps: int, texts: int | None, bfloat16: bool) -> None:
    measured = [
        (odmiana.load(lang), Path(path).name, list(read_gold(Path(path)))[:texts])
        for lang, _, path in (own.partition("=") for own in sets)
    ]
    torch.manual_seed(0)
    teacher = Teacher(bfloat16)
    teacher.learn([row for path in sorted(training.glob("*.jsonl*")) for row in read_gold(path)], steps)
    print("| Set | Odmiana's F1 | Words a second | The teacher's F1 | Words a second |\n|---|---|---|---|---|")
    for language, name, rows in measured:
        ours = measure(rows, lambda own, it=language: [{(m.start, m.end) for m in ms} for ms in it.extract_many(own)])
        theirs = measure(rows, lambda own: [teacher.spans(text) for text in own])
        print(f"| {name} | {ours} | {theirs} |", flush=True)


if __name__ == "__main__":
    main()
