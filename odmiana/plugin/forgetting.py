"""Queries for a forgotten person. The full name finds nothing, and the surname none of that person's documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from odmiana.engines.query import NOTHING, AllOf, AnyOf, WordClause, naming
from odmiana.names.alphabet import sound
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import Name
from odmiana.people.corrections import DeclinedName
from odmiana.people.decisions import Decisions
from odmiana.people.found import Found
from odmiana.people.grouping import is_full
from odmiana.people.known_names import KnownNames
from odmiana.people.register import Register
from odmiana.plugin.planning import Interpreter, Plan, plan
from odmiana.plugin.query import Either, Every, Expression, Quoted, Text
from odmiana.plugin.terms import Term, of_exact_words
from odmiana.text import folded_words


def with_surname_in(texts: Iterable[str], decisions: Decisions) -> list[DeclinedName]:
    """The forgotten names whose surname stands in one of the texts, in any case form."""
    words = {word for text in texts for word in folded_words(text).split()} if decisions.forgotten else set()
    return [name for name in decisions.forgotten if not words.isdisjoint(name.surname_forms)]


def spells_out(text: str, names: Sequence[DeclinedName]) -> bool:
    """Whether the text has one of the names whole, with its words side by side in any order."""
    words = folded_words(text).split()
    return any(
        sorted(words[at : at + len(form)]) == form
        for name in names
        for form in (sorted(own.split()) for own in name.forms)
        for at in range(len(words))
    )


class SurnameBearers(NamedTuple):
    """The indexed spellings with a forgotten person's surname."""

    hidden: list[str]
    others: list[str]
    """A document that names one of these too is still found for that one."""
    lone_surnames: tuple[str, ...]
    """The forms of a surname that, with no other bearer named, most likely means the forgotten person."""


def bearers_of_surnames(
    names: Sequence[DeclinedName], known: KnownNames, decisions: Decisions, lexicon: Lexicon
) -> SurnameBearers:
    """Look up who has the surnames of these forgotten people. `known` must not hide them."""
    surnames = {form for name in names for form in name.surname_forms}
    found = known.under(key for surname in sorted(surnames) for key in Name("", surname.title()).lookup_keys)
    hidden = {name for name in found if decisions.hides(name, lexicon)}
    rest = [name for name in found.keys() - hidden if not surnames.isdisjoint(name.surname_words)]
    others = [name for name in rest if is_full(name) and not name.is_doubtful]
    lone: tuple[str, ...] = ()
    if hidden and sum(map(found.__getitem__, hidden)) >= sum(map(found.__getitem__, others)):
        hidden.update(name for name in rest if not is_full(name))
        is_a_word = any(lexicon.facts(name.unfolded_words[-1]).is_common for name in hidden)
        lone = () if is_a_word else tuple(sorted(surnames))
    return SurnameBearers(sorted(name.spelling for name in hidden), sorted(name.spelling for name in others), lone)


def plan_without_forgotten(expression: Expression, interpreter: Interpreter, register: Register) -> Plan:
    """Plan a query so that it finds no forgotten person by name. Its other words still find their documents."""
    if not register.decisions.forgotten:
        return plan(expression, interpreter)
    expression = _blanked(expression, with_surname_in(_texts(expression), register.decisions))
    return plan(expression, interpreter, lambda term: _without_forgotten(term, register))


def _without_forgotten(term: Term, register: Register) -> Term:
    decisions = register.decisions
    if term.person and _is_taken_for(term.person, decisions.forgotten):
        # The words may still be someone else's name, which the extractor missed.
        term = of_exact_words(term.person.typed)
        if spells_out(term.label, decisions.forgotten):
            return replace(term, clause=NOTHING, marked=())
    # A misspelt surname may still have a case form in common with the forgotten one.
    if not (names := with_surname_in([term.person.typed if term.person else term.label, *term.marked], decisions)):
        return term
    bearers = bearers_of_surnames(names, register.unhidden_names, decisions, register.languages[0])
    forms = (*(form for name in names for form in name.forms), *bearers.lone_surnames)
    theirs = AnyOf((naming(bearers.hidden), WordClause(forms)))
    without = (AllOf((theirs,), (naming(bearers.others),)),)
    scattered = term.scattered
    return replace(
        term,
        clause=AllOf((term.clause,), without),
        scattered=(lambda: AllOf((scattered(),), without)) if scattered else None,
        as_person=term.as_person and AllOf((term.as_person,), without),
    )


def _is_taken_for(person: Found, names: Sequence[DeclinedName]) -> bool:
    """Whether a query's person is one of the names, or a slip away from one and nobody else in the index."""
    if spells_out(str(person.name), names):
        return True
    is_in_full = sum(len(word) > 1 for word in person.name.words) > 1
    if is_in_full and any(person.name.words <= name.words for name in person.accepted):
        return False
    words = [sound(word) for word in folded_words(person.typed).split()]
    orders = ("".join(words), "".join(reversed(words)))
    forms = (form for name in names for form in name.forms if " " in form)
    return any(OSA.distance(typed, _sounds(form), score_cutoff=1) <= 1 for form in forms for typed in orders)


@lru_cache(maxsize=1 << 14)
def _sounds(form: str) -> str:
    return "".join(map(sound, form.split()))


def _texts(expression: Expression) -> Iterator[str]:
    match expression:
        case Every(parts) | Either(parts):
            for part in parts:
                yield from _texts(part)
        case Text(text) | Quoted(text):
            yield text


def _blanked(expression: Expression, names: Sequence[DeclinedName]) -> Expression:
    """The query, with each part that spells out one of the names replaced by one that matches nothing."""
    match expression:
        case Every(parts, excluded):
            words = [part.text for part in parts if isinstance(part, Quoted)]
            if spells_out(" ".join(words), names):  # An exact search quotes each word by itself.
                return Either(())
            return Every(*(tuple(_blanked(part, names) for part in own) for own in (parts, excluded)))
        case Either(parts):
            return Either(tuple(_blanked(part, names) for part in parts))
        case Text(text, False) | Quoted(text) if spells_out(text, names):
            return Either(())
        case Text(text, True) if spells_out(text.partition(" ")[2], names):  # The minus is for the first word.
            return Either(())
    return expression
