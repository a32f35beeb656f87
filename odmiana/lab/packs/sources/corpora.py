"""Texts in which people marked the names."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from odmiana.lab.evaluation.gold import GoldRow, read_gold, read_lines
from odmiana.lab.packs.material import LabelledSpan, LabelledText, Material, RecipeSource, SpanKind

# Some corpora come without their documents' bounds. Documents are about this long.
DOCUMENT_SENTENCES = 15
TREEBANK_TOPICS = 20


class Token(NamedTuple):
    text: str
    label: SpanKind | None
    begins: bool
    glued: bool = False


def read_news(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add articles with their names marked, from JSON Lines in the form that `evaluate` reads."""
    material.texts += [LabelledText(row.text, _spans(row), "news", row.topic or str(row.id)) for row in read_gold(path)]


def read_gold_treebank(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add a treebank in the form of `read_news`. It has no topics, so each run of its texts stands for one."""
    rows = list(read_gold(path))
    total, done = sum(len(row.text) for row in rows), 0
    for row in rows:
        topic = f"{material.recipe.lang}-treebank-{TREEBANK_TOPICS * done // total}"
        material.texts.append(LabelledText(row.text, _spans(row), "news", topic))
        done += len(row.text)


def _spans(row: GoldRow) -> list[LabelledSpan]:
    return [
        LabelledSpan(e.start, e.end, "person", e.base or "")
        if e.is_individual
        else LabelledSpan(e.start, e.end, "place" if e.type == "LOC" else "other")
        for e in row.entities
    ]


def read_pairs(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add inflected names with their base forms, from which suffix patterns are learned."""
    material.pairs += [(row.name, row.base) for row in read_gold(path)]


def read_nkjp(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add the National Corpus of Polish: a token a line, with its lemma, tag and nested labels after tabs."""
    for is_header, lines in groupby(read_lines(path), lambda line: line.startswith("-DOCSTART")):
        if not is_header:
            sentences = [[_nkjp_token(*line.split("\t")) for line in rows] for rows in sentences_of(lines)]
            material.texts.append(_join(sentences, "nkjp", f"nkjp-{len(material.texts) // 20}"))


def _nkjp_token(text: str, lemma: str, tag: str, labels: str) -> Token:
    outer = labels.split("#")[0]
    label: SpanKind | None = None
    if "persName" in outer:
        # Gods, titles and adjectives such as "Boży" are marked with no forename or surname inside.
        label = "person" if "#" in labels or outer.startswith("I") else "unsure"
    elif "placeName" in outer or "geogName" in outer:
        label = "place"
    elif "orgName" in outer:
        label = "other"
    return Token(text, label, outer.startswith("B"), glued=tag.startswith("aglt"))


def read_kpwr(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add the KPWr corpus: a token a line, with its IOB label after a space."""
    sentences = [[_kpwr_token(*line.rsplit(" ", 1)) for line in rows] for rows in sentences_of(read_lines(path))]
    add_sentences(sentences, "kpwr", material)


def add_sentences(sentences: list[list[Token]], corpus: str, material: Material) -> None:
    """Add a corpus that has no document bounds, cut into texts of an article's length."""
    for start in range(0, len(sentences), DOCUMENT_SENTENCES):
        topic = f"{material.recipe.lang}-{corpus}-{start // (20 * DOCUMENT_SENTENCES)}"
        material.texts.append(_join(sentences[start : start + DOCUMENT_SENTENCES], corpus, topic))


def _kpwr_token(text: str, tag: str) -> Token:
    label: SpanKind | None = None if tag == "O" else "other"
    if "nam_liv_person" in tag:
        label = "person"
    elif "nam_liv_character" in tag:
        label = "unsure"
    elif "nam_loc" in tag or "nam_fac" in tag:
        label = "place"
    return Token(text, label, tag.startswith("B"))


def sentences_of(lines: Iterable[str]) -> list[list[str]]:
    """Group the lines into sentences, which blank lines separate."""
    return [list(rows) for filled, rows in groupby(lines, lambda line: bool(line.strip())) if filled]


def _join(sentences: list[list[Token]], corpus: str, topic: str) -> LabelledText:
    """Put the spaces back, so that training sees tokens cut as they are in use."""
    text = ""
    spans: list[LabelledSpan] = []
    for sentence in sentences:
        for at, token in enumerate(sentence):
            if at and not (token.glued or _joins(sentence, at) or _joins(sentence, at - 1)):
                text += " "
            start, text = len(text), text + token.text
            if token.label and (token.begins or not spans):
                spans.append(LabelledSpan(start, len(text), token.label))
            elif token.label:
                spans[-1] = LabelledSpan(spans[-1].start, len(text), token.label)
        text += "\n" if text[-1].isalnum() else " "
    return LabelledText(text, spans, corpus, topic)


def _joins(sentence: list[Token], at: int) -> bool:
    """Whether this is a hyphen or an apostrophe inside a word, and not a dash or a quotation mark."""
    if sentence[at].text not in ("-", "'", "’") or not 0 < at < len(sentence) - 1:
        return False
    after = sentence[at + 1]
    return after.label is not None and not after.begins
