"""From a planned query to its hits, with one engine query."""

import dataclasses
from collections.abc import Iterator, Sequence
from copy import copy

from msgspec.structs import replace

from odmiana.engines.directory import OwnDirectory
from odmiana.engines.protocol import Detail, Engine, EngineHit, EnginePage, Order
from odmiana.engines.query import NOTHING, AllOf, Clause, Filters, FormClause, IdClause, Marking, Query
from odmiana.errors import InputError
from odmiana.model import Kind
from odmiana.names.name import Name
from odmiana.namesakes.evidence import Group, Method, Namesakes
from odmiana.people.bearers import group_hits
from odmiana.people.found import Found
from odmiana.people.known_names import KnownNames
from odmiana.people.panel import panel
from odmiana.people.register import Register
from odmiana.people.results import Panel
from odmiana.people.which_person import bearers_of
from odmiana.plugin import highlighting
from odmiana.plugin.deciding import with_decided_groups
from odmiana.plugin.explaining import PERSON_FIRST, context_bonuses, explain
from odmiana.plugin.facets import count_facets, shown_fields
from odmiana.plugin.namesake_choice import chosen_group, offered
from odmiana.plugin.planning import Plan
from odmiana.plugin.results import AcceptedName, Facet, FoundAs, Hit, HitCounts, NamesakeChoice, Person, Results

STREAMED_AT_ONCE = 200


class Search:
    """One query with its filters. `form` and `only` narrow it as in `Index.search`."""

    def __init__(
        self, engine: Engine, text: str, plan: Plan, kind: Kind, filters: Filters, form: str, only: FoundAs | None
    ) -> None:
        # Filters narrow what is shown of each person, and the plan's own are shared with other searches.
        plan = copy(plan)
        plan.terms, plan.excluded = (
            [dataclasses.replace(term, person=copy(term.person)) for term in terms]
            for terms in (plan.terms, plan.excluded)
        )
        self._engine, self._text, self._plan, self._kind = engine, text, plan, kind
        self._filters, self._form = filters, form
        self._person_terms = [term for term in plan.terms if term.person]
        self._persons = [term.person for term in plan.terms if term.person]
        self._spellings = [[name.spelling for name in person.accepted] for person in self._persons]
        if form and not self._persons:
            raise InputError(f"the form {form!r} needs a person in the query")
        self._in_form: list[Clause] = [FormClause(tuple(self._spellings[0]), form)] if form else []
        self._narrowing: list[Clause] = [*self._in_form]
        self._bonuses = tuple(context_bonuses(self._persons))
        self._marking = None
        if plan.as_person or only:
            keep = None if only is None else only == "person"
            self._marking = Marking(plan.as_person or NOTHING, PERSON_FIRST * plan.puts_people_first, keep)
        self._is_scattered = False
        if filters != Filters():
            visible = KnownNames(OwnDirectory(engine, filters))
            for term in (*plan.terms, *plan.excluded):
                if term.person:
                    term.person.restrict(visible)

    @property
    def query(self) -> Query:
        return self._narrowed(self._narrowing)

    def _narrowed(self, narrowing: Sequence[Clause]) -> Query:
        # An empty query lists what the filters allow, but one of punctuation alone has nothing to find.
        if self._text.strip() and not self._plan.terms:
            return Query(NOTHING)
        clause = self._plan.scattered() if self._is_scattered else self._plan.clause
        if narrowing or self._bonuses:
            clause = AllOf((clause, *narrowing), bonuses=self._bonuses)
        return Query(clause, self._filters, self._marking, self._text)

    def narrow(self, ids: Sequence[str]) -> None:
        """Keep to these of the hits from now on."""
        self._narrowing.append(IdClause(ids))

    @property
    def first_person(self) -> str:
        """The words of the query that name its first person, if it has one."""
        return self._persons[0].typed if self._persons else ""

    def keep_to_namesake(self, bearers: Sequence[Group], key: str, register: Register) -> tuple[NamesakeChoice, ...]:
        """List the bearers who have hits. With a key, keep to that one's hits from now on."""
        chosen = chosen_group(bearers, key) if key else None
        hits = self._engine.search(self.query, offset=0, limit=None, detail="id").hits if bearers else []
        if chosen:
            self.narrow(chosen.ids)
        return offered(bearers, {hit.id for hit in hits}, chosen, register, self._filters)

    def results(
        self, *, offset: int, limit: int | None, order: Order, snippets: bool, explained: bool, show: Sequence[str] = ()
    ) -> Results:
        detail: Detail = "document" if snippets or show else "names" if explained else "id"

        def fetch() -> EnginePage:
            return self._engine.search(self.query, offset=offset, limit=limit, detail=detail, order=order)

        page = fetch()
        if not (page.marked or page.unmarked or self._narrowing) and self._plan.scattered() != self._plan.clause:
            self._is_scattered = True
            page = fetch()
        terms = self._plan.terms
        return Results(
            self._text,
            page.total,
            [self._hit(hit, show, explained=explained) for hit in page.hits],
            tuple(map(_person, self._persons)),
            tuple(topic for term in terms for topic in term.topics),
            kind=self._kind,
            found_as=HitCounts(page.marked, page.unmarked),
            scattered=self._is_scattered and page.marked + page.unmarked > 0,
            either=self._plan.is_either,
            excluded=tuple(term.label for term in self._plan.excluded),
        )

    def filled(self, hits: Sequence[Hit], show: Sequence[str]) -> Iterator[Hit]:
        """These hits with their passages and fields, fetched a few at a time. One deleted meanwhile is left out."""
        for start in range(0, len(hits), STREAMED_AT_ONCE):
            batch = hits[start : start + STREAMED_AT_ONCE]
            query = Query(IdClause([hit.id for hit in batch]))
            page = self._engine.search(query, offset=0, limit=len(batch), detail="document")
            found = {hit.id: self._hit(hit, show, explained=False) for hit in page.hits}
            yield from (
                replace(found[hit.id], score=hit.score, found_as=hit.found_as) for hit in batch if hit.id in found
            )

    def facets(self, show: Sequence[str]) -> tuple[Facet, ...]:
        return count_facets(self._engine, self._within, self._filters, show)

    def _within(self, filters: Filters) -> Query:
        """The query as it would be with wider filters, under which the name may find something after all."""
        wider = copy(self)
        wider._filters = filters
        if self._is_scattered and filters != self._filters:
            wider._is_scattered = not self._engine.count(Query(self._plan.clause, filters, typed=self._text), []).total
        return wider.query

    def panel(self, total: int, register: Register) -> Panel:
        # Choosing another form replaces the chosen one, so the forms are counted without it.
        in_any_form = self._narrowed(self._narrowing[len(self._in_form) :])
        return panel(register, self.query, self._persons, total, in_any_form)

    def namesakes(self, register: Register, method: Method = "learned") -> Namesakes:
        """The hits that are found as a person, grouped by which bearer of the first person's name they are about."""
        return with_decided_groups(self._grouped(register, method), self._plan, register.decisions)

    def _grouped(self, register: Register, method: Method) -> Namesakes:
        if not (self._persons and self._spellings[0] and self._marking):
            hits = self._engine.search(self.query, offset=0, limit=None, detail="id").hits if self._plan.terms else []
            return Namesakes(self._text, (), tuple(hit.id for hit in hits))
        query = replace(self.query, marking=replace(self._marking, keep=True))
        hits = self._engine.search(query, offset=0, limit=None, detail="document").hits
        wanted = self._persons[0].name
        # A bare surname stays bare, so that the given names in the hits can part them.
        name = str(wanted) if len(wanted.words) > 1 else wanted.surname or wanted.given
        spellings = set(self._spellings[0])
        if method != "learned" or wanted.is_taxon:
            return replace(group_hits(name, hits, spellings, method), name=self._text)
        found = bearers_of(name, hits, spellings, register.languages, register.head_of)
        return replace(found, name=self._text)

    def _hit(self, hit: EngineHit, show: Sequence[str], *, explained: bool) -> Hit:
        found_as: FoundAs = "person" if hit.is_marked else "words"
        score, explanation = round(hit.score, 3), explain(hit, self._plan.terms) if explained else ()
        if hit.document is None:
            return Hit(hit.id, score, found_as, explanation=explanation)
        content = hit.document.content
        marks = highlighting.marks(content, hit.mentions, self._plan.terms, self._form)
        wanted = highlighting.marks(content, hit.mentions, self._person_terms[:1], self._form) if self._form else None
        title, snippets = highlighting.passages(hit.document, content, marks, wanted)
        fields = shown_fields(hit.document, show)
        return Hit(hit.id, score, found_as, title, snippets, hit.document.date, hit.document.url, explanation, fields)


def _person(person: Found) -> Person:
    matches = [
        AcceptedName(str(name), name.gender, _documents(person, name), alike.score, alike.reason)
        for name, alike in person.accepted.items()
    ]
    listed = tuple(sorted(matches, key=lambda match: (-match.score, -match.documents, match.name, match.gender)))
    return Person(
        person.typed,
        str(person.name),
        listed,
        person.corrected,
        "taxon" if person.name.is_taxon else "person",
        person.id,
        taken_for=person.taken_for,
        titles=person.titles,
    )


def _documents(person: Found, name: Name) -> int:
    return len(person.only_in[name]) if name in person.only_in else person.documents[name]
