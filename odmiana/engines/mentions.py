"""Mentions in their stored form: each person once, and no text that the document already holds."""

from collections.abc import Sequence

from odmiana.model import Document, Mention

_Person = tuple[str, tuple[str, ...]]
# Start, length, base (None where it equals the text), person's number, eponym, stage.
_Row = tuple[int, int, str | None, int, int, str]
PackedMentions = tuple[list[_Person], list[_Row]]


def pack_mentions(mentions: Sequence[Mention]) -> PackedMentions:
    people: dict[_Person, int] = {}
    rows = [
        (
            mention.start,
            mention.end - mention.start,
            None if mention.base == mention.text else mention.base,
            people.setdefault((mention.person, mention.names), len(people)),
            int(mention.eponym),
            mention.stage,
        )
        for mention in mentions
    ]
    return list(people), rows


def unpack_mentions(packed: PackedMentions, document: Document) -> tuple[Mention, ...]:
    people, rows = packed
    content = document.content
    mentions = []
    for start, length, base, person, eponym, stage in rows:
        end = start + length
        text = content[start:end]
        base = text if base is None else base
        mentions.append(Mention(start, end, text, base, *people[person], bool(eponym), stage))
    return tuple(mentions)
