"""Two different documents under one id."""

import msgspec

from odmiana.model import Document, Rejection


class SeenIds:
    """Keeps a hash and a place for each id of a run, never the documents."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[int, str]] = {}

    def clash(self, document: Document, place: str) -> Rejection | None:
        """The report on an earlier document that this one displaces. A repeat of the same one displaces nothing."""
        rest = msgspec.json.encode((document.date, document.fields), order="sorted")
        content = hash((document.text, document.title, document.snippet, document.url, rest))
        earlier_content, earlier_place = self._seen.get(document.id, (content, place))
        self._seen[document.id] = (content, place)
        if earlier_content == content:
            return None
        return Rejection(
            earlier_place, f"a different row at {place} has the same id {document.id!r}; an index keeps that one"
        )
