"""A review in which gold data gives the answers."""

from collections.abc import Mapping

from odmiana.lab.evaluation.gold import GoldRow
from odmiana.model import Kind
from odmiana.review import Question, Review


def gold_answer(question: Question, rows: Mapping[str, GoldRow], kind: Kind) -> tuple[bool, str]:
    """Answer as most of the shown contexts are marked. Also give the base form, if the question's is wrong."""
    marked = [
        entity
        for context in question.contexts
        for entity in (rows[context.document].names if kind == "taxon" else rows[context.document].entities)
        if _is_marked(context.start, context.start + len(context.text), entity.start, entity.end, kind)
        and entity.type == "PER"
    ]
    is_name = 2 * len(marked) >= len(question.contexts)
    bases = (own.base for own in marked if own.base and len(own.base.split()) == len(question.text.split()))
    base = next(bases, question.base)
    return is_name, base if is_name and base != question.base else ""


def _is_marked(start: int, end: int, gold_start: int, gold_end: int, kind: Kind) -> bool:
    """A question about a taxon leaves out its authors, and may be about one epithet."""
    return gold_start <= start and end <= gold_end if kind == "taxon" else (start, end) == (gold_start, gold_end)


def answer_by_gold(review: Review, rows: Mapping[str, GoldRow], kind: Kind, most: int) -> int:
    """Let the gold data answer up to `most` questions, and return how many it answered."""
    for given in range(most):
        if (question := review.question()) is None:
            return given
        review.answer(*gold_answer(question, rows, kind))
    return most
