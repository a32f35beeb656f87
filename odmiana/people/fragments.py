"""Indexed names that get no entry of their own: another's name cut short, or two surnames side by side."""

from odmiana.names.alphabet import skeleton
from odmiana.names.compare import Policy, compare
from odmiana.names.name import given_key
from odmiana.people.grouping import SpellingGroup, groups_of
from odmiana.people.register import Register

KNOWN_IN_FULL = 0.1
"""A lone surname is listed under its bearer if the archive gives the full name this often beside it."""
FAR_BETTER_KNOWN = 3
"""How many times commoner each of two surnames must be alone for the pair to be no one's name."""


def is_short_for_another(group: SpellingGroup, register: Register) -> bool:
    """Whether it is a lone word or has an initial, and mostly stands for people whom the archive names in full."""
    name = group.name
    if group.is_full or name.is_taxon or name.suffix:
        return False
    language = register.language_of(name)
    alike = register.known_names.under(name.lookup_keys)
    groups = groups_of({other: count for other, count in alike.items() if not name.words.isdisjoint(other.words)})
    full = [other for other in groups.values() if other.is_full]
    bearers = (
        other for other in full if name.words <= other.name.words or compare(other.name, name, Policy.FORMS, language)
    )
    if any(other.votes >= KNOWN_IN_FULL * group.votes for other in bearers):
        return True
    if len(name.words) > 1:
        return False
    # Tomek is many people, and Franciszek is mostly one.
    given = [*name.words, *language.pack.grammar.diminutives.get(next(iter(name.words)), ())]
    return sum(register.known_names.under(map(given_key, given)).values()) >= group.votes


def is_two_people(group: SpellingGroup, register: Register) -> bool:
    """Whether it is two well-known surnames that stood side by side, as in a list."""
    name = group.name
    if len(name.words) != 2 or not group.is_full:
        return False
    words = sorted(name.words)
    known = register.known_names.under(map(skeleton, words))
    as_surnames = [
        sum(count for other, count in known.items() if other.surname_words == (word,) and other.words != name.words)
        for word in words
    ]
    if min(as_surnames) < FAR_BETTER_KNOWN * group.votes:
        return False
    first = (*name.given_words, *name.surname_words)[0]
    return sum(register.known_names.under([given_key(first)]).values()) < as_surnames[words.index(first)]
