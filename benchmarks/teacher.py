"""Odmiana against a fine-tuned transformer: the F1 of people's spans and the words a CPU second, in one run.

    python benchmarks/teacher.py FOLDER/teacher.pt pl=news/pl.jsonl.xz pl=poleval.jsonl.xz ru=nerel.jsonl.xz

The transformer is the teacher that `make pack PACK_ARGS="--tables FOLDER"` fine-tunes and keeps. Each further argument
is a language and a gold file to measure on. It needs the `train` extra.
"""

import time
from collections.abc import Callable
from pathlib import Path

import click

import odmiana
from odmiana.analyzers.tagger.candidates import BEGINS, CONTINUES, LIKELY
from odmiana.lab.evaluation.gold import GoldRow, read_gold
from odmiana.lab.packs.material import LabelledText
from odmiana.lab.tagger.teacher import Teacher
from odmiana.lab.tagger.verdicts import WordVerdict

Span = tuple[int, int]


def teachers_spans(teacher: Teacher, texts: list[str]) -> list[set[Span]]:
    return list(map(joined, teacher.read([LabelledText(text, [], "", "") for text in texts])))


def joined(verdicts: list[WordVerdict]) -> set[Span]:
    found: list[Span] = []
    for word in verdicts:
        begins, continues = word.chances[BEGINS], word.chances[CONTINUES]
        if begins + continues > LIKELY:
            goes_on = continues > begins and found and word.start - found[-1][1] <= len(". ")
            found.append((found.pop()[0] if goes_on else word.start, word.end))
    return set(found)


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
@click.argument("weights", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("sets", metavar="LANG=GOLD...", nargs=-1, required=True)
def main(weights: Path, sets: tuple[str, ...]) -> None:
    teacher = Teacher()
    teacher.load(weights)
    print("| Set | Odmiana's F1 | Words a second | The teacher's F1 | Words a second |\n|---|---|---|---|---|")
    for lang, _, path in (own.partition("=") for own in sets):
        language, rows = odmiana.load(lang), list(read_gold(Path(path)))
        ours = measure(rows, lambda own, it=language: [{(m.start, m.end) for m in ms} for ms in it.extract_many(own)])
        theirs = measure(rows, lambda own: teachers_spans(teacher, own))
        print(f"| {Path(path).name} | {ours} | {theirs} |", flush=True)


if __name__ == "__main__":
    main()
