"""The people in an index, commonest first."""

from collections.abc import Mapping, Sequence

from odmiana.engines.query import Filters, Query
from odmiana.errors import InputError
from odmiana.names.compare import LONGEST_ENDING
from odmiana.names.name import Name, completion_key, name_of
from odmiana.people.by_script import for_typed
from odmiana.people.choosing import Choice, commonest_people
from odmiana.people.corrections import slug
from odmiana.people.panel import panel
from odmiana.people.register import Register
from odmiana.people.resolve import PLAUSIBLE, readings
from odmiana.people.results import Entry
from odmiana.text import LONGEST_QUERY, folded_words

LONGEST_PREFIX = 100
SPELLINGS_EACH, SPARE = 3, 20
"""How many spellings are fetched at first: for each person wanted, and on top of that."""
SHORTEST_INFLECTED, MOST_INFLECTED_WORDS = 4, 4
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
    if inflected := _in_other_cases(register, prefix, filters, limit, is_last_resort=not chosen):
        chosen = list({choice.id: choice for choice in (*chosen, *inflected)}.values())
    if words and (renamed := [register.by_id(slug(name)) for name in register.decisions.renamed(words)]):
        own = [Choice(person, person.chosen_name, person.id) for person in renamed if person]
        chosen = list({choice.id: choice for choice in (*chosen, *own)}.values())
    counts = register.count_documents([choice.person for choice in chosen], filters).parts
    counted = sorted(zip(chosen, counts, strict=True), key=lambda pair: (-pair[1], pair[0].name))[:limit]
    return [_entry(register, choice, documents, filters, brief=brief) for choice, documents in counted if documents]


def _as_filed(register: Register, prefix: str) -> set[str]:
    """The folded prefix in Latin letters, for each of the index's languages that files its names so."""
    alphabets = (own.conventions.to_latin for own in register.languages if own.conventions.alphabet)
    return {folded_words(latin.without_accents(prefix)) for latin in alphabets} - {""}


def _in_other_cases(
    register: Register, prefix: str, filters: Filters, limit: int | None, *, is_last_resort: bool
) -> list[Choice]:
    """The people with a case form that begins so, as in "kaczyńskiego" or "Donalda Tu"."""
    typed, words = folded_words(prefix), [word for word in prefix.split() if folded_words(word)]
    if len(typed) < SHORTEST_INFLECTED or len(words) > MOST_INFLECTED_WORDS:
        return []

    def bases(text: str) -> set[str]:
        languages = for_typed(text, register.languages) if text else ()
        found = (parse for own in languages for odds, parse in readings(own, text) if odds >= PLAUSIBLE)
        return {folded_words(" ".join(parse.bases)) for parse in found}

    def fitting(keys: set[str]) -> list[Choice]:
        found = (choice for key in sorted(keys) for choice in _commonest(register, completion_key(key), filters, limit))
        return [choice for choice in found if _has_form_beginning(choice, typed)]

    # The space keeps "Jana" from fetching every Janusz.
    beginnings = {base + " " * (len(words) == 1) for base in bases(" ".join(words)) - {typed}}
    heads, last = bases(" ".join(words[:-1])), folded_words(words[-1])
    beginnings |= {f"{head} {last}" for head in heads} - {typed}
    if is_last_resort and len(last) >= SHORTEST_INFLECTED:
        # The ending may be only half typed, as in "kaczyńskie".
        stem = last[: max(SHORTEST_INFLECTED - 1, len(last) - LONGEST_ENDING)]
        stems = {f"{head} {stem}".strip() for head in heads or {""}}
        beginnings = stems | {key for key in beginnings if not key.startswith(tuple(stems))}
    return fitting(beginnings)


def _has_form_beginning(choice: Choice, typed: str) -> bool:
    forms = choice.person.sightings.full_forms if choice.person.sightings else ()
    # Written twice, a form also holds its words in every rotated order.
    return any(f" {typed}" in f" {form} {form}" for form in forms)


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
