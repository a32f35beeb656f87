"""Smaller labelled corpora, each in a format of its own."""

import tarfile
from collections import Counter
from itertools import groupby
from pathlib import Path

from odmiana.lab.evaluation.gold import read_lines
from odmiana.lab.packs.material import NATIVE, LabelledSpan, LabelledText, Material, RecipeSource, SpanKind
from odmiana.lab.packs.sources.corpora import Token, add_sentences, sentences_of
from odmiana.lab.packs.sources.tags import grammar_tags
from odmiana.packs.schema import GIVEN_F, GIVEN_M

_LABELS: dict[str, SpanKind] = {
    "per": "person",
    "deriv-per": "person",
    "person": "person",
    "loc": "place",
    "location": "place",
    "locorg": "place",
}


def _rows(path: Path) -> list[list[list[str]]]:
    sentences = ([line.split("\t") for line in lines] for lines in sentences_of(read_lines(path)))
    return [rows for sentence in sentences if (rows := [row for row in sentence if row[0].isdigit()])]


def _iob_token(text: str, mark: str) -> Token:
    return Token(text, _LABELS.get(mark[2:].lower(), "other") if len(mark) > 1 else None, mark.startswith("B"))


def read_uner(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add a Universal NER file: a token a line, with its number and its IOB label."""
    add_sentences([[_iob_token(row[1], row[2]) for row in rows] for rows in _rows(path)], "treebank", material)


def read_conllu(folder: Path, _source: RecipeSource, material: Material) -> None:
    """Add a folder of CoNLL-U files: the names marked by `NER=` or `NameType=`, and the other words' grammar."""
    sentences = []
    given: dict[int, Counter[str]] = {GIVEN_M: Counter(), GIVEN_F: Counter()}
    for rows in (rows for path in sorted(folder.glob("*.conllu*")) for rows in _rows(path)):
        sentence: list[Token] = []
        for _, text, lemma, word_class, _, described, _, _, _, other in rows:
            features = dict(pair.partition("=")[::2] for pair in f"{described}|{other}".split("|"))
            gender, kinds = features.get("Gender", ""), set(features.get("NameType", "").split(","))
            if features.get("NER", "O") != "O":
                sentence.append(_iob_token(text, features["NER"]))
            else:
                label: SpanKind | None = (
                    "person"
                    if kinds & {"Giv", "Sur", "Pat", "Prs"}
                    else "place"
                    if "Geo" in kinds
                    else "other"
                    if kinds != {""}
                    else "unsure"
                    if word_class == "PROPN" or lemma.istitle()
                    else None
                )
                sentence.append(Token(text, label, not sentence or sentence[-1].label != label))
            if word_class == "PROPN" and ("Giv" in kinds or features.get("NER") == "B-per"):
                given[GIVEN_F if gender == "Fem" else GIVEN_M][lemma] = 1
            elif lemma.islower() and text.isalpha():
                case, is_past = (
                    features.get("Case", "").lower().replace("ins", "inst"),
                    features.get("VerbForm") == "Part" or features.get("Tense") == "Past",
                )
                material.tags[text.lower()].update(
                    grammar_tags(
                        word_class, gender, features.get("Number", ""), case, features.get("Animacy") == "Anim", is_past
                    )
                )
        # Where only some documents were marked for names, the others show by their unmarked proper nouns.
        if not any(token.label == "unsure" for token in sentence) or "NER" not in features:
            sentences.append(sentence)
    add_sentences(sentences, "treebank", material)
    for kind, counts in given.items():
        material.add_names(counts, [kind], NATIVE, 0.03)


def read_factrueval(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add the Russian FactRuEval texts from a tar archive of `.txt`, `.spans` and `.objects` files."""
    with tarfile.open(path) as archive:
        files = {member.name: file.read().decode() for member in archive if (file := archive.extractfile(member))}
    books = sorted(name.removesuffix(".objects") for name in files if name.endswith(".objects"))
    for number, book in enumerate(books):
        parts = {row[0]: row for row in map(str.split, files[f"{book}.spans"].splitlines())}
        spans = []
        for _, kind, *rest in map(str.split, files[f"{book}.objects"].splitlines()):
            own = [parts[part] for part in rest[: rest.index("#")] if part in parts and "descr" not in parts[part][1]]
            bounds = sorted((int(row[2]), int(row[2]) + int(row[3])) for row in own)
            label = _LABELS.get(kind.lower(), "other")
            # Words that stand apart, as in a couple's names, make spans of their own.
            gaps = [at and start - bounds[at - 1][1] > 2 for at, (start, _) in enumerate(bounds)]
            for _, group in groupby(enumerate(bounds), lambda item: sum(gaps[: item[0] + 1])):  # noqa: B023
                starts, ends = zip(*(bound for _, bound in group), strict=True)
                spans.append(LabelledSpan(min(starts), max(ends), label))
        # A name inside another is marked too; the longer one is labelled last, and so wins.
        spans.sort(key=lambda span: span.end - span.start)
        material.texts.append(
            LabelledText(files[f"{book}.txt"].replace("\r\n", "\n"), spans, "treebank", f"factrueval-{number // 10}")
        )
