"""Reading a language of two scripts in the one that its pack has, and reporting places in the text as written."""

from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from typing import TypeVar

from msgspec.structs import replace

from odmiana.analyzers.overrides import Draft
from odmiana.model import Mention
from odmiana.packs.conventions import Conventions

Result = TypeVar("Result")


def in_either_script(
    texts: Iterable[str],
    conventions: Conventions,
    find: Callable[[Iterable[str]], Iterator[Result]],
    restore: Callable[[Result, str, Conventions], Result],
) -> Iterator[Result]:
    """What `find` gives for each text, passed through `restore` if the text had to be respelt."""
    if not conventions.has_two_scripts:
        return find(texts)
    originals, copies = tee(texts)
    return (
        restore(found, text, conventions) if conventions.to_latin.changes(text) else found
        for text, found in zip(originals, find(map(conventions.as_read, copies)), strict=True)
    )


def restore_mentions(mentions: list[Mention], text: str, conventions: Conventions) -> list[Mention]:
    """`person` and `names` stay respelt, so that an index has one person for both scripts."""
    back, restored = conventions.to_latin.offsets_back(text), []
    for mention in mentions:
        start, end = back(mention.start), back(mention.end)
        base = conventions.in_script_of(text[start:end], mention.base)
        restored.append(replace(mention, start=start, end=end, text=text[start:end], base=base))
    return restored


def restore_draft(draft: Draft, text: str, conventions: Conventions) -> Draft:
    back = conventions.to_latin.offsets_back(text)
    claims = [
        claim._replace(proposal=replace(claim.proposal, start=back(claim.proposal.start), end=back(claim.proposal.end)))
        for claim in draft.claims
    ]
    return Draft(claims, frozenset(map(back, draft.asides)))
