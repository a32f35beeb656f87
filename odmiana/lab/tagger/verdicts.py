"""The teacher's verdicts, and the labels and tags that are made of them."""

import re
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from odmiana.analyzers.tagger.candidates import BEGINS, CONTINUES, OTHER, PLACE
from odmiana.analyzers.tagger.vocabulary import REPUTE
from odmiana.lab.packs.material import LabelledSpan, LabelledText, SpanKind

WORD = re.compile(r"\w+(?:['’]\w+)*")
DOUBTFUL = 0.25
"""From this chance of being a person's, a word is not taught as anything else."""
SURE_IN_PLAIN_TEXT, SURE_AGAINST_GOLD = 0.7, 0.9
"""From this chance a word is taught as a person's. It takes more where people read the text and did not mark it."""
GRADES = (0.1, 0.3, 0.6, 0.85)
"""The chances at which a word's tag goes up by one."""
_INSIDE_NAME = re.compile(r"\.? ?|-")


class WordVerdict(msgspec.Struct, frozen=True, array_like=True):
    """A word's span, and its chance of each of the tagger's classes."""

    start: int
    end: int
    chances: list[float]


def with_verdicts(text: LabelledText, verdicts: Sequence[WordVerdict]) -> LabelledText:
    """The text with the teacher's labels on the words that had none. A label that people gave always stays."""
    marked = {at for span in text.spans for at in range(span.start, span.end)}
    sure = SURE_AGAINST_GOLD if text.spans else SURE_IN_PLAIN_TEXT
    added: list[LabelledSpan] = []
    for verdict in verdicts:
        if verdict.start in marked or not (label := _label(verdict.chances, sure)):
            continue
        if label in ("person", "unsure") and verdict.chances[CONTINUES] > verdict.chances[BEGINS]:
            if added and added[-1].label != "place" and _INSIDE_NAME.fullmatch(text.text, added[-1].end, verdict.start):
                # A name is only as sure as its least sure word.
                added[-1] = LabelledSpan(added[-1].start, verdict.end, label if added[-1].label == label else "unsure")
                continue
            label = "unsure"
        added.append(LabelledSpan(verdict.start, verdict.end, label))
    return replace(text, spans=[*text.spans, *added])


def _label(chances: Sequence[float], sure: float) -> SpanKind | None:
    person = chances[BEGINS] + chances[CONTINUES]
    if person > DOUBTFUL:
        return "person" if person > sure else "unsure"
    if chances[PLACE] + chances[OTHER] > 0.5:
        return "place" if chances[PLACE] > chances[OTHER] else "other"
    return None


def repute_of(chances: Sequence[float]) -> str:
    """A tag that grades, from 0 to 4, how likely a word on its own is a person's name and a place's.

    >>> repute_of([0.02, 0.8, 0.06, 0.11, 0.01])
    'is:41'
    """
    grades = (sum(own > step for step in GRADES) for own in (chances[BEGINS] + chances[CONTINUES], chances[PLACE]))
    return REPUTE + "".join(map(str, grades))
