"""From an understood query to its hits, with one engine query."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from odmiana.engines.directory import OwnDirectory
from odmiana.engines.protocol import (
    MAX_PROMINENCE,
    Detail,
    Engine,
    EngineHit,
    Filters,
    NameClause,
    Order,
    Query,
    WordClause,
)
from odmiana.errors import InputError
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import Name
from odmiana.namesakes.evidence import Method, Namesakes
from odmiana.people.bearers import group_hits
from odmiana.people.context import Verdict
from odmiana.people.found import Found
from odmiana.people.known_names import KnownNames
from odmiana.people.panel import panel
from odmiana.people.results import Panel
from odmiana.plugin import highlighting
from odmiana.plugin.parsing import Named, Understanding
from odmiana.plugin.results import AcceptedName, Hit, Person, Reason, Results


class Search:
    def __init__(
        self, engine: Engine, query: str, understanding: Understanding[Named], filters: Filters, form: str = ""
    ) -> None:
        self._engine, self._text = engine, query
        self._persons: list[Found] = list(understanding.persons)
        self._topics, self._kind = understanding.topics, understanding.kind
        for person in self._persons if filters != Filters() else ():
            person.restrict(KnownNames(OwnDirectory(engine, filters)))
        self._found = [person for person in self._persons if not person.as_words]
        self._phrases = [topic.forms for topic in self._topics]
        self._phrases += [person.as_words for person in self._persons if person.as_words]
        self._verdicts: dict[str, list[tuple[Name, Verdict]]] = defaultdict(list)
        for person in self._found:
            for found, verdict in {
                found: v for verdicts in person.only_in.values() for found, v in verdicts.items()
            }.items():
                self._verdicts[found].append((person.name, verdict))
        bonuses = {found: sum(_bonus(verdict) for _, verdict in verdicts) for found, verdicts in self._verdicts.items()}
        if form and not self._persons:
            raise InputError(f"the form {form!r} needs a person in the query")
        clauses = [_clause(person, "" if at else form) for at, person in enumerate(self._found)]
        self._query = Query(tuple(clauses), tuple(map(WordClause, self._phrases)), filters, bonuses)

    def results(self, *, offset: int, limit: int | None, order: Order, snippets: bool, explain: bool) -> Results:
        # An empty query lists what the filters allow, but one of punctuation alone has nothing to find.
        if self._text.strip() and not (self._query.names or self._query.words):
            return Results(self._text, 0, [], kind=self._kind)
        detail: Detail = "document" if snippets else "names" if explain else "id"
        page = self._engine.search(self._query, offset=offset, limit=limit, detail=detail, order=order)
        names = {name for clause in self._query.names for name in clause.weights}
        phrases = {phrase for forms in self._phrases for phrase in forms}
        hits = [self._hit(hit, names, phrases, explain=explain) for hit in page.hits]
        persons = tuple(map(_person, self._persons))
        return Results(self._text, page.total, hits, persons, tuple(self._topics), kind=self._kind)

    def panel(self, total: int, lexicon: Lexicon) -> Panel:
        return panel(self._engine, lexicon, self._query, str(self._found[0].name) if self._found else "", total)

    def namesakes(self, method: Method = "learned") -> Namesakes:
        """Every hit, grouped by which bearer of the first person's name it is about."""
        if not self._found:
            return Namesakes(self._text, (), tuple(hit.id for hit in self._every_hit("id")))
        person = self._found[0]
        # A bare surname stays bare, so that the given names in the hits can part them.
        name = str(person.name) if len(person.name.words) > 1 else person.name.surname or person.name.given
        found = group_hits(name, self._every_hit("document"), self._query.names[0].weights, method)
        return replace(found, name=self._text)

    def _every_hit(self, detail: Detail) -> list[EngineHit]:
        if not (self._query.names or self._query.words):
            return []
        return self._engine.search(self._query, offset=0, limit=None, detail=detail).hits

    def narrow(self, ids: Sequence[str]) -> None:
        """Keep to these of the hits from now on."""
        first, *others = self._query.names
        kept = {name: sorted({*ids} & {*first.only_in[name]}) for name in first.only_in}
        narrowed = replace(first, only_in=dict.fromkeys(first.weights, ids) | kept)
        self._query = replace(self._query, names=(narrowed, *others))

    def _hit(self, hit: EngineHit, names: set[str], phrases: set[str], *, explain: bool) -> Hit:
        score, explanation = round(hit.score, 3), self._explain(hit) if explain else ()
        if hit.document is None:
            return Hit(hit.id, score, explanation=explanation)
        content = hit.document.content
        title, snippets = highlighting.passages(
            hit.document, content, highlighting.marks(content, hit.mentions, names, phrases)
        )
        return Hit(hit.id, score, title, snippets, hit.document.date, hit.document.url, explanation)

    def _explain(self, hit: EngineHit) -> tuple[Reason, ...]:
        reasons = []
        for person in self._found:
            score, name, prominence = max(
                (
                    (
                        alike.score * (MAX_PROMINENCE + hit.names[name.spelling]),
                        name,
                        hit.names[name.spelling],
                    )
                    for name, alike in person.accepted.items()
                    if name.spelling in hit.names and hit.id in person.only_in.get(name, [hit.id])
                ),
                key=lambda option: option[0],
            )
            alike = person.accepted[name]
            detail = f"{name}: {alike.reason} ({alike.score:g}) × ({MAX_PROMINENCE} + prominence {prominence})"
            reasons.append(Reason(str(person.name), round(score, 3), detail))
        for name, verdict in self._verdicts.get(hit.id, ()):
            detail = f"context: {verdict.chance:.0%} sure, by PMI {verdict.pmi:+.2f} and Jaccard {verdict.jaccard:.2f}"
            reasons.append(Reason(str(name), _bonus(verdict), detail))
        if self._phrases:
            rest = hit.score - sum(reason.score for reason in reasons)
            reasons.append(Reason(", ".join(forms[0] for forms in self._phrases), round(rest, 3), "BM25 of the words"))
        return tuple(reasons)


def _bonus(verdict: Verdict) -> float:
    """Up to 2, in a few steps, since a server needs a clause for each."""
    return round(8 * verdict.chance) / 4


def _clause(person: Found, form: str) -> NameClause:
    weights = {name.spelling: alike.score for name, alike in person.accepted.items()}
    return NameClause(weights, {name.spelling: list(ids) for name, ids in person.only_in.items()}, form)


def _person(person: Found) -> Person:
    matches = [
        AcceptedName(str(name), name.gender, _documents(person, name), alike.score, alike.reason)
        for name, alike in person.accepted.items()
    ]
    listed = tuple(sorted(matches, key=lambda match: (-match.score, -match.documents, match.name, match.gender)))
    return Person(
        person.typed, str(person.name), listed, person.corrected, "taxon" if person.name.is_taxon else "person"
    )


def _documents(person: Found, name: Name) -> int:
    return len(person.only_in[name]) if name in person.only_in else person.documents[name]
