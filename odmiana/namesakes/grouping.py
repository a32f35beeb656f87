"""The entry to grouping: it runs the chosen method and puts the groups in order."""

from collections.abc import Sequence

from msgspec.structs import replace

from odmiana.errors import InputError
from odmiana.namesakes import learned
from odmiana.namesakes.evidence import METHODS, Evidence, Method, Namesakes


def group(name: str, documents: Sequence[Evidence], method: Method = "learned") -> Namesakes:
    """Group the documents by which bearer of `name` they are about.

    Of two documents with one id, the later counts. A group's ids keep the documents' order.
    """
    if method not in METHODS:
        raise InputError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    by_id = {document.id: document for document in documents}
    if method == "uc3m13":
        from odmiana.namesakes import uc3m13

        found = uc3m13.group(name, list(by_id.values()))
    else:
        found = learned.group(name, list(by_id.values()))
    ranks = {document_id: rank for rank, document_id in enumerate(by_id)}
    groups = [replace(group, ids=tuple(sorted(group.ids, key=ranks.__getitem__))) for group in found]
    groups.sort(key=lambda group: (-group.size, min(group.ids), group.label))
    placed = {document_id for group in groups for document_id in group.ids}
    return Namesakes(name, tuple(groups), tuple(document_id for document_id in by_id if document_id not in placed))
