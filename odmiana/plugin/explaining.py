"""Why a hit was found, and what each part of the query adds to its score."""

from collections.abc import Iterator, Sequence

from odmiana.engines.protocol import EngineHit
from odmiana.engines.query import MAX_PROMINENCE, Clause, IdClause, Scored
from odmiana.people.context import Verdict
from odmiana.people.found import Found
from odmiana.plugin.results import Reason
from odmiana.plugin.terms import Term
from odmiana.plugin.titles import ANYWHERE

PERSON_FIRST = 1000.0
"""Added to each hit that is found as a person. No sum of other scores comes near it."""
MOST_FOR_CONTEXT, CONTEXT_STEP = 2.0, 0.25
"""Context scores in a few steps, since a server needs a clause for each."""


def context_bonuses(persons: Sequence[Found]) -> Iterator[Clause]:
    """More for a doubtful name where the document's other people make the person likelier."""
    for person in persons:
        by_bonus: dict[float, list[str]] = {}
        for found, verdict in _verdicts(person).items():
            by_bonus.setdefault(_bonus(verdict), []).append(found)
        yield from (Scored(IdClause(ids), bonus) for bonus, ids in by_bonus.items())


def explain(hit: EngineHit, terms: Sequence[Term]) -> tuple[Reason, ...]:
    """The reasons add up to the hit's score."""
    reasons: list[Reason] = []
    in_text = []
    for term in terms:
        named = list(_by_name(hit, term.person)) if term.person else []
        reasons += named
        in_text += [] if named else [term.person.typed] if term.person else [topic.typed for topic in term.topics]
    if hit.is_marked and any(term.person for term in terms):
        reasons.append(Reason("person", PERSON_FIRST, "found as a person, so before the hits found as words"))
    rest = hit.score - sum(reason.score for reason in reasons)
    if not in_text and rest >= ANYWHERE - CONTEXT_STEP:
        reasons.append(Reason("title", round(rest, 3), "the title in the text, or the bearer who usually has it"))
    if in_text:
        reasons.append(Reason(", ".join(in_text), round(rest, 3), f"words in the text: {', '.join(in_text)}"))
    return tuple(reasons)


def _by_name(hit: EngineHit, person: Found) -> Iterator[Reason]:
    scores = {
        name: alike.score * (MAX_PROMINENCE + hit.names[name.spelling])
        for name, alike in person.accepted.items()
        if name.spelling in hit.names and hit.id in person.only_in.get(name, [hit.id])
    }
    if scores:
        name = max(scores, key=scores.__getitem__)
        alike, prominence = person.accepted[name], hit.names[name.spelling]
        detail = f"{name}: {alike.reason} ({alike.score:g}) × ({MAX_PROMINENCE} + prominence {prominence})"
        yield Reason(str(person.name), round(scores[name], 3), detail)
    if verdict := _verdicts(person).get(hit.id):
        detail = f"context: {verdict.chance:.0%} sure, by PMI {verdict.pmi:+.2f} and Jaccard {verdict.jaccard:.2f}"
        yield Reason(str(person.name), _bonus(verdict), detail)


def _verdicts(person: Found) -> dict[str, Verdict]:
    return {found: verdict for verdicts in person.only_in.values() for found, verdict in verdicts.items()}


def _bonus(verdict: Verdict) -> float:
    return round(MOST_FOR_CONTEXT * verdict.chance / CONTEXT_STEP) * CONTEXT_STEP
