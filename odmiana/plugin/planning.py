"""From a query's tree to the one clause that finds its hits, and the one that tells which are found as a person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from odmiana.engines.query import AllOf, AnyOf, Clause, Scored
from odmiana.plugin.query import Either, Every, Expression, Listed, Quoted, Text
from odmiana.plugin.terms import Term, of_exact_words


@dataclass
class Run:
    """The terms of some text, and the clauses that rank a document higher where its words stand together."""

    terms: list[Term]
    bonuses: Sequence[Clause] = ()


class Interpreter(Protocol):
    """Says what the leaves of a query mean in one index."""

    def text(self, text: str) -> Run: ...

    def phrase(self, text: str) -> Term: ...

    def listed(self, person_id: str) -> Term: ...


@dataclass
class Plan:
    clause: Clause
    scattered: Callable[[], Clause]
    """Gives the same, but a name's words may stand anywhere in a document."""
    as_person: Clause | None
    terms: list[Term]
    """Those that a hit may have, in the query's order."""
    excluded: list[Term] = field(default_factory=list)
    is_either: bool = False
    """Whether the query has an OR, so that a hit need not have every term."""

    @property
    def puts_people_first(self) -> bool:
        return any(term.person for term in self.terms)


def plan(expression: Expression, interpreter: Interpreter, narrow: Callable[[Term], Term] = lambda term: term) -> Plan:
    """Plan a query's tree. `narrow` is applied to each term that was made of typed words."""

    def each(parts: Sequence[Expression]) -> list[Plan]:
        return [plan(part, interpreter, narrow) for part in parts]

    match expression:
        case Text(text, excludes_first):
            run = interpreter.text(text)
            parts, cut = [_of_term(narrow(term)) for term in run.terms], int(excludes_first)
            return _every(parts[cut:], parts[:cut], run.bonuses)
        case Quoted(text, inflects):
            return _of_term(narrow(interpreter.phrase(text) if inflects else of_exact_words(text)))
        case Listed(person_id):
            return _of_term(interpreter.listed(person_id))
        case Every(required, excluded):
            return _every(each(required), each(excluded))
        case Either(choices):
            return _either(each(choices))


def _of_term(term: Term) -> Plan:
    def scattered() -> Clause:
        return AnyOf((term.clause, term.scattered())) if term.scattered else term.clause

    return Plan(term.clause, scattered, term.as_person, [term])


def _every(parts: Sequence[Plan], excluded: Sequence[Plan], bonuses: Sequence[Clause] = ()) -> Plan:
    if len(parts) == 1 and not (excluded or bonuses):
        return parts[0]
    without = tuple(part.clause for part in excluded)
    # Beside a person, a word that is only now and then a name does not have to be one.
    people = [part for part in parts if part.puts_people_first] or parts
    marks = tuple(part.as_person for part in people if part.as_person)
    return Plan(
        AllOf(tuple(part.clause for part in parts), without, tuple(bonuses)),
        lambda: AllOf(tuple(part.scattered() for part in parts), without, tuple(bonuses)),
        (marks[0] if len(marks) == 1 else AllOf(marks)) if marks else None,
        [term for part in parts for term in part.terms],
        [term for part in parts for term in part.excluded] + [term for part in excluded for term in part.terms],
        any(part.is_either for part in parts),
    )


def _either(parts: Sequence[Plan]) -> Plan:
    def summed(clauses: tuple[Clause, ...]) -> Clause:
        """A document with several of the choices gets the score of each."""
        return AllOf((Scored(AnyOf(clauses)),), bonuses=clauses)

    marks = tuple(
        part.as_person if len(part.terms) == 1 else AllOf((part.clause, part.as_person))
        for part in parts
        if part.as_person
    )
    return Plan(
        summed(tuple(part.clause for part in parts)),
        lambda: summed(tuple(part.scattered() for part in parts)),
        AnyOf(marks) if marks else None,
        [term for part in parts for term in part.terms],
        [term for part in parts for term in part.excluded],
        is_either=True,
    )
