"""Texts in which nobody marked the names. The teacher labels them."""

import json
import tarfile
from itertools import groupby
from pathlib import Path

from odmiana.lab.evaluation.gold import read_lines
from odmiana.lab.packs.material import PLAIN, LabelledText, Material, RecipeSource

PLAIN_TOPICS = 12


def read_ntrex(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add one language of NTREX: a sentence a line, and each line's article in a file one folder up."""
    lines = zip(read_lines(path.parents[1] / "DOCUMENT_IDS.tsv"), read_lines(path), strict=True)
    articles = [[line for _, line in rows] for _, rows in groupby(lines, lambda row: row[0])]
    _add([f"{title}\n{' '.join(body)}" for title, *body in articles], "ntrex", material)


def read_passages(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add the `text` of each row in JSON Lines."""
    _add([json.loads(line)["text"] for line in read_lines(path)], "passages", material)


def read_kwjp(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add the samples from newspapers in KWJP's tar archive, which has a JSON file for each publication."""
    with tarfile.open(path) as archive:
        files = {member.name: json.load(file) for member in archive if (file := archive.extractfile(member))}
    papers = [own for _, own in sorted(files.items()) if "dziennik" in own["meta"]["meta_kwjp_channel"]]
    _add(["\n".join(sample["text"] for sample in paper["samples"]) for paper in papers], "kwjp", material)


def _add(texts: list[str], source: str, material: Material) -> None:
    material.plain_texts += [
        LabelledText(text, [], PLAIN, f"{source}-{PLAIN_TOPICS * at // len(texts)}") for at, text in enumerate(texts)
    ]
