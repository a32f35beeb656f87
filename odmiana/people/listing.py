"""The people in an index, commonest first."""

from collections.abc import Mapping, Sequence

from odmiana.engines.query import Filters, Query
from odmiana.errors import InputError
from odmiana.names.name import Name, completion_key, name_of
from odmiana.people.choosing import Choice, commonest_people
from odmiana.people.corrections import slug
from odmiana.people.panel import panel
from odmiana.people.register import Register
from odmiana.people.results import Entry
from odmiana.text import LONGEST_QUERY, folded_words

LONGEST_PREFIX = 100
SPELLINGS_EACH, SPARE = 3, 20
"""How many spellings are fetched at first: for each person wanted, and on top of that."""
MANY = 300
"""For a longer list, fetching all the names once is quicker than looking up each person's."""


def people(register: Register, prefix: str, filters: Filters, *, limit: int | None, brief: bool) -> list[Entry]:
    """Each count is the total of a search for `person:ID` with the same filters."""
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be 1 or more; got {limit}")
    if len(prefix) > LONGEST_QUERY or len(words := folded_words(prefix)) >= LONGEST_PREFIX:
        raise InputError(f"that is too long for a name: it must have fewer than {LONGEST_PREFIX} characters")
    if prefix.strip() and not words:
        return []
    if not words and (limit is None or limit > MANY):
        register.known_names.take_all(register.engine.names([completion_key("")], Filters(), prefix=True))
    chosen = _commonest(register, completion_key(words), filters, limit)
    for latin in _as_filed(register, prefix) - {words}:
        chosen = [*chosen, *_commonest(register, completion_key(latin), filters, limit)]
        chosen = list({choice.id: choice for choice in chosen}.values())
    if words and (renamed := [register.by_id(slug(name)) for name in register.decisions.renamed(words)]):
        own = [Choice(person, person.chosen_name, person.id) for person in renamed if person]
        chosen = list({choice.id: choice for choice in (*chosen, *own)}.values())
    counts = register.engine.count(Query(filters=filters), [choice.person.clause for choice in chosen]).parts
    counted = sorted(zip(chosen, counts, strict=True), key=lambda pair: (-pair[1], pair[0].name))[:limit]
    return [_entry(register, choice, documents, filters, brief=brief) for choice, documents in counted if documents]


def _as_filed(register: Register, prefix: str) -> set[str]:
    """The folded prefix in Latin letters, for each of the index's languages that files its names so."""
    alphabets = (own.conventions.to_latin for own in register.languages if own.conventions.alphabet)
    return {folded_words(latin.without_accents(prefix)) for latin in alphabets} - {""}


def _commonest(register: Register, key: str, filters: Filters, limit: int | None) -> Sequence[Choice]:
    engine, is_filtered = register.engine, filters != Filters()
    if limit is None:
        return commonest_people(register, _names(engine.names([key], filters, prefix=True)), None, is_filtered)
    wanted = SPELLINGS_EACH * limit + SPARE
    while True:
        spellings = engine.commonest_under(key, filters, wanted)
        # A person's other spellings and lone surname may change the order near the end.
        chosen = commonest_people(register, _names(spellings), limit + limit // 4 + 1, is_filtered)
        if len(chosen) >= limit or len(spellings) < wanted:
            return chosen
        wanted *= 4


def _names(spellings: Mapping[str, int]) -> dict[Name, int]:
    return {name_of(spelling): documents for spelling, documents in spellings.items()}


def _entry(register: Register, choice: Choice, documents: int, filters: Filters, *, brief: bool) -> Entry:
    imported = () if choice.person.only_in else register.decisions.imported_ids(choice.person.name)
    if brief:
        return Entry(choice.id, choice.name, documents, imported_ids=imported)
    summary = panel(register, Query(choice.person.clause, filters), [choice.person.found], documents)
    return Entry(choice.id, choice.name, documents, summary.forms, summary.companions, imported)
