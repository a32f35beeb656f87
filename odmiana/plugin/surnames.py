"""Whom a surname, alone or with an initial, stands for in a document that never gives the full name."""

from odmiana.analyzers.language import Language
from odmiana.analyzers.likeness import BARE, INITIAL, likeness
from odmiana.analyzers.names import Name
from odmiana.plugin.resolution import Resolution

LEAST_SHARE = {BARE: 0.5, INITIAL: 0.1}
"""Of the documents about everyone whom the short name fits, how many must be about the wanted person."""


def settle_short_names(resolution: Resolution, language: Language) -> None:
    wanted, documents, diminutives = resolution.name, resolution.documents, language.pack.grammar.diminutives
    if not _is_full(wanted):
        return
    people = {name: count for name, count in documents.items() if _is_full(name) and not name.is_eponym}
    for short in documents:
        alike = None if short.is_eponym or short in people else likeness(wanted, short, diminutives)
        # Another word beside the surname, with no hyphen, may be a given name that the pack lacks.
        if alike not in LEAST_SHARE or (alike is BARE and not short.words <= wanted.words and "-" not in short.surname):
            continue
        bearers = {name: count for name, count in people.items() if likeness(name, short, diminutives)}
        ours = sum(count for name, count in bearers.items() if name in resolution.accepted)
        # With nobody else to claim it, the short name is all that the index knows of the person.
        is_unclaimed = (
            not bearers
            if alike is INITIAL
            else short.words <= wanted.words and not any(short.words <= name.words for name in people)
        )
        if is_unclaimed or (ours and ours >= LEAST_SHARE[alike] * sum(bearers.values())):
            resolution.accepted[short] = alike
        else:
            resolution.accepted.pop(short, None)


def _is_full(name: Name) -> bool:
    return bool(name.surname) and any(len(word) > 1 for word in name.given_words)
