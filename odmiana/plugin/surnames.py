"""Whom a surname stands for in a document that never gives the full name."""

from odmiana.analyzers.language import Language
from odmiana.analyzers.likeness import BARE, likeness
from odmiana.plugin.resolution import Resolution


def add_bare_surnames(resolution: Resolution, language: Language) -> None:
    """Accept the surname alone where most of its bearers' documents are about the wanted person."""
    diminutives, documents = language.pack.grammar.diminutives, resolution.documents
    people = {
        name: count for name, count in documents.items() if name.given and name.surname and not name.is_eponym
    }
    for bare in documents:
        if (
            not bare.is_eponym
            and bare not in resolution.accepted
            and likeness(resolution.name, bare, diminutives) is BARE
        ):
            bearers = {name: count for name, count in people.items() if likeness(name, bare, diminutives)}
            ours = sum(count for name, count in bearers.items() if name in resolution.accepted)
            if 2 * ours >= sum(bearers.values()):
                resolution.accepted[bare] = BARE
