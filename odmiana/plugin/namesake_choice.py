"""A choice among a name's bearers that holds whatever filters and words are added to the search.

The bearers are told apart once, in all the name's documents. A bearer's key points at one of their documents, so a
saved address still leads to the same person after the index has grown.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2b

from odmiana.engines.query import AllOf, Clause, Filters, IdClause, Query, WordClause
from odmiana.errors import InputError
from odmiana.namesakes.evidence import Group
from odmiana.people.register import Register
from odmiana.plugin.results import NamesakeChoice
from odmiana.plugin.terms import TermMaker

KEY_BYTES = 6
_LABEL_PART = re.compile(r"((?:^| · |, ))(.+?)(?= · |, |$)")


def chosen_group(groups: Sequence[Group], key: str) -> Group:
    """The bearer whom a key from `offered` stands for."""
    mark, _, place = key.partition("-")
    sharing = [group for group in groups if mark in map(_mark, group.ids)]
    if found := {str(at): group for at, group in enumerate(sharing)}.get(place or "0"):
        return found
    raise InputError(f"there is no namesake {key!r} for this search's first person")


def offered(
    groups: Sequence[Group], hits: Collection[str], chosen: Group | None, register: Register, filters: Filters
) -> tuple[NamesakeChoice, ...]:
    """The bearers who have some of the hits, and the chosen one, largest first."""
    memberships = Counter(document for group in groups for document in group.ids)
    namesakes = []
    for group in groups:
        ids = [document for document in group.ids if document in hits]
        if not (ids or group is chosen):
            continue
        label = group.label if filters == Filters() else _label_within(group.label, ids, register)
        key = ""
        if ids:
            # An article may name two bearers, and then the key also says which of them is meant.
            anchor = min(ids, key=memberships.__getitem__)
            place = [other for other in groups if anchor in other.ids].index(group)
            key = f"{_mark(anchor)}-{place}" if place else _mark(anchor)
        namesakes.append(NamesakeChoice(key, label, len(ids), group is chosen))
    return tuple(sorted(namesakes, key=lambda namesake: -namesake.documents))


def _mark(document_id: str) -> str:
    return blake2b(document_id.encode(errors="replace"), digest_size=KEY_BYTES).hexdigest()


def _label_within(label: str, ids: Sequence[str], register: Register) -> str:
    """The parts of the label that these documents bear out, since a filtered-out document gives no name away."""
    parts, terms = _LABEL_PART.findall(label), TermMaker(register.languages)

    def words(text: str) -> Iterator[Clause]:
        return (WordClause(forms) for word in text.split() for forms in terms.forms(word))

    counts = register.engine.count(Query(IdClause(ids)), [AllOf(tuple(words(text))) for _, text in parts]).parts
    return "".join(gap + text for (gap, text), count in zip(parts, counts, strict=True) if count).lstrip(" ·,")
