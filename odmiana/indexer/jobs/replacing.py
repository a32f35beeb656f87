"""Counting the documents that an addition replaces, and stopping before it erases unrelated ones."""

import re
from collections.abc import Sequence

from odmiana.engines.protocol import Engine
from odmiana.engines.query import IdClause, Query
from odmiana.errors import InputError
from odmiana.model import Document
from odmiana.text import plural

MANY = 20
"""So many unrelated documents stop a run. Fewer stop it if they are several, and most of what it replaces."""
SHARED_WORDS = 0.4
"""Two versions of an article share at least this part of the shorter one's words."""
_REMEMBERED_IDS = 100_000
_WORD = re.compile(r"\w{4,}")


class Replacing:
    """Looks at each batch of one run before it is written."""

    def __init__(self, engine: Engine, allows_unrelated: bool) -> None:
        self._engine, self._allows_unrelated = engine, allows_unrelated
        self._unrefreshed: set[str] = set()
        self._replaced = self._unrelated = 0

    def check(self, documents: Sequence[Document], written: int) -> list[str]:
        """The id of each document that would replace another. Raises InputError if many of those are unrelated."""
        held = self._held(list(dict.fromkeys(document.id for document in documents)))
        replaced, unrelated = [], []
        for document in documents:
            if old := held.get(document.id):
                replaced.append(document.id)
                if not (self._allows_unrelated or are_related(old, document)):
                    unrelated.append((old, document))
            held[document.id] = document
        self._replaced += len(replaced)
        self._unrelated += len(unrelated)
        if unrelated and self._unrelated > 1 and (self._unrelated >= MANY or 2 * self._unrelated > self._replaced):
            old, new = unrelated[0]
            raise InputError(
                f"stopped before replacing {plural(len(unrelated), 'unrelated document')} with the same ids: "
                f"{old.id!r} is {_opening(old)} and would become {_opening(new)}. To keep both, index each source "
                f"with an --id-prefix of its own; to overwrite, pass --replace ({written:,} indexed so far)"
            )
        return replaced

    def _held(self, ids: list[str]) -> dict[str, Document]:
        # A server's searches do not see this run's own writes until a refresh.
        if len(self._unrefreshed) > _REMEMBERED_IDS or not self._unrefreshed.isdisjoint(ids):
            self._engine.refresh()
            self._unrefreshed.clear()
        self._unrefreshed.update(ids)
        page = self._engine.search(Query(IdClause(ids)), offset=0, limit=len(ids), detail="document")
        return {hit.id: hit.document for hit in page.hits if hit.document}


def are_related(old: Document, new: Document) -> bool:
    """Whether one document may be an edited version of the other.

    >>> are_related(Document("1", "Most otworzył Jan Kowalski."), Document("1", "Most otworzy Jan Kowalski."))
    True
    >>> are_related(Document("1", "Most otworzył Jan Kowalski."), Document("1", "Nagrodę dostała Anna Nowak."))
    False
    """
    if old.content == new.content or (old.url and old.url == new.url) or (old.title and old.title == new.title):
        return True
    before, after = (set(_WORD.findall(document.content.lower())) for document in (old, new))
    return len(before & after) >= SHARED_WORDS * min(len(before), len(after))


def _opening(document: Document) -> str:
    return repr((document.title or document.content)[:40])
