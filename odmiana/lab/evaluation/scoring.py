"""Scoring extraction and lemmatization against gold data."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from odmiana.analyzers.language import Language, load
from odmiana.analyzers.taxa.extraction import Taxa
from odmiana.errors import InputError
from odmiana.lab.evaluation.answering import answer_by_gold
from odmiana.lab.evaluation.gold import GoldRow, read_gold
from odmiana.labels import Labels, LabelSource, read_labels
from odmiana.model import Document, Kind, Mention
from odmiana.review import Review

_WORD = re.compile(r"\w+")
_BINOMIAL = re.compile(r"[A-Z][a-z]*\.?\s+(?:\([A-Z][a-z]*\.?\)\s*)?(?!spp?\b)[a-z]{3}")
_UNCOUNTED = str.maketrans("’ʼ`‘ё–‑", "''''е--")


class Mistake(Struct, frozen=True):
    """One place where the output differs from the gold data."""

    place: str
    text: str
    fault: str


class Evaluation(Struct, frozen=True):
    """The result of scoring against gold data."""

    figures: dict[str, float]
    """Percentages, except for the numbers of questions and answers per text. docs/accuracy.md defines each."""
    counts: dict[str, int]
    mistakes: list[Mistake]


def evaluate(
    gold: str | Path, lang: str | Path = "pl", *, kind: Kind = "person", labels: LabelSource = None, answers: int = 0
) -> Evaluation:
    """Score a JSON Lines file of texts with their names marked, or of names with their base forms.

    With `answers`, the gold data answers up to so many questions about each text before that is scored.
    Those answers hold for the later texts too.
    """
    rows = list(read_gold(Path(gold)))
    if not rows:
        raise InputError(f"{gold} has no rows")
    if kind == "person" and any(row.names for row in rows) and not any(row.entities for row in rows):
        raise InputError(f"{gold} marks `names`, which are taxa: give the kind taxon")
    result, labels = Evaluation({}, {}, []), read_labels(labels)
    _score_extraction([row for row in rows if row.text], lang, kind, labels, answers, result)
    if kind == "person":
        _score_lemmas((pair for row in rows for pair in row.with_base_forms()), load(lang, labels=labels), result)
    return result


def _score_extraction(
    rows: list[GoldRow], lang: str | Path, kind: Kind, labels: Labels, answers: int, result: Evaluation
) -> None:
    counts: Counter[str] = Counter()
    for row in rows:
        review = Review([Document("", row.text)], labels, kind=kind, lang=lang)
        uncertain = {at for own in review.uncertain for at in range(own.start, own.start + len(own.text))}
        words = [word.start() in uncertain for word in _WORD.finditer(row.text)]
        counts.update(words=len(words), uncertain=sum(words), questions=review.remaining)
        counts["answers"] += answer_by_gold(review, {"": row}, kind, answers)
        labels = review.labels
        if kind == "taxon":
            counts += _compare_taxa(row, Taxa(labels=labels).extract(row.text), result.mistakes)
        else:
            counts += _compare(row, load(lang, labels=labels).extract(row.text), result.mistakes)
    if everything := counts["found"] + counts["wanted"]:
        result.counts.update(found=counts["found"], wanted=counts["wanted"], right=counts["span"])
        result.figures["precision"] = 100 * counts["span"] / max(1, counts["found"])
        result.figures["recall"] = 100 * counts["span"] / max(1, counts["wanted"])
        result.figures["span"] = 200 * counts["span"] / everything
        if any(entity.base for row in rows for entity in row.entities):
            result.figures["full"] = 200 * counts["full"] / everything
        result.figures["coverage"] = 100 - 100 * counts["uncertain"] / max(1, counts["words"])
        result.figures["quality"] = result.figures["span"] * result.figures["coverage"] / 100
        result.figures["questions"] = counts["questions"] / len(rows)
        if answers:
            result.figures["answers"] = counts["answers"] / len(rows)


def _compare_taxa(row: GoldRow, mentions: list[Mention], mistakes: list[Mistake]) -> Counter[str]:
    """Compare the names that have a genus and an epithet. Only starts count, since gold data varies on authors."""
    found, wanted = (
        {own.start: text for own in spans if _BINOMIAL.match(text := row.text[own.start : own.end])}
        for spans in (mentions, row.names)
    )
    for start in sorted(found.keys() ^ wanted.keys()):
        fault = "missed" if start in wanted else "not in the gold"
        mistakes.append(Mistake(f"{row.id}:{start}", wanted.get(start) or found[start], fault))
    return Counter(found=len(found), wanted=len(wanted), span=len(found.keys() & wanted.keys()))


def _compare(row: GoldRow, mentions: list[Mention], mistakes: list[Mistake]) -> Counter[str]:
    wanted = {(entity.start, entity.end): entity.base for entity in row.entities if entity.is_individual}
    # Whether a nation or a family is a person is a matter of convention, so it counts for nothing.
    groups = {(entity.start, entity.end) for entity in row.entities if entity.type == "PER"} - wanted.keys()
    found = {(m.start, m.end): m.base for m in mentions if (m.start, m.end) not in groups}
    counts = Counter(found=len(found), wanted=len(wanted))
    for span in sorted(found.keys() | wanted.keys()):
        text, base = row.text[slice(*span)], wanted.get(span)
        fault = "missed" if span not in found else "not in the gold" if span not in wanted else ""
        counts["span"] += not fault
        if not fault and base is not None and _is_inflection(text, base) and _plain(found[span]) != _plain(base):
            fault = f"{found[span]} for {base}"
        counts["full"] += not fault
        if fault:
            mistakes.append(Mistake(f"{row.id}:{span[0]}", text, fault))
    return counts


def _score_lemmas(pairs: Iterable[tuple[str, str]], language: Language, result: Evaluation) -> None:
    accepted: dict[str, dict[str, str]] = defaultdict(dict)
    for form, base in pairs:
        if form[:1].isupper() and _is_inflection(form, base):
            accepted[" ".join(form.split())][_plain(base)] = base
    marks: dict[str, list[bool]] = defaultdict(list)
    for form, bases in accepted.items():
        try:
            base = language.base(form)
        except InputError:
            base = ""
        marks["kept" if _plain(form) in bases else "inflected"].append(_plain(base) in bases)
        if _plain(base) not in bases:
            result.mistakes.append(Mistake("alone", form, f"{base} for {' or '.join(bases.values())}"))
    for kind, rights in sorted(marks.items()):
        result.figures[kind], result.counts[kind] = 100 * sum(rights) / len(rights), len(rights)


def _plain(name: str) -> str:
    """Diacritics count, but letter case, spacing and the style of apostrophes and dashes do not."""
    letters = unicodedata.normalize("NFC", name).casefold().translate(_UNCOUNTED)
    return "".join(letter for letter in letters if not letter.isspace() and unicodedata.category(letter) != "Cf")


def _is_inflection(form: str, base: str) -> bool:
    """Gold base forms sometimes complete a name or mend its spelling, which no lemmatizer is asked to do."""
    forms, bases = ([_plain(word) for word in name.split()] for name in (form, base))
    return len(forms) == len(bases) and all(
        f.startswith(b[: max(1, len(b) - 3)]) for f, b in zip(forms, bases, strict=True)
    )
