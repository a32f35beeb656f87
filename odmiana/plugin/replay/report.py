"""What a replay found. The JSON form has the same names."""

import math
from statistics import median
from typing import Literal

from msgspec import Struct

PAGES_SHOWN = 20

SearchFate = Literal["rewritten", "unchanged", "fell back", "refused"]
"""A search `fell back` if its rewriting failed, so that the original stands. It is `refused` if the original failed."""


class ShownHit(Struct):
    """An article on a first page."""

    id: str
    index: str
    title: str = ""
    excerpt: list[str] = []
    """Pieces of a passage, of which every second one is what matched."""


class ReplayedSearch(Struct):
    """One distinct search, as it is answered today and with rewriting."""

    query: str
    times: int
    outcome: SearchFate
    hits_before: int = 0
    hits_after: int = 0
    lost: int | None = 0
    """Hits that only the original finds. None if they could not be counted."""
    before: list[ShownHit] = []
    after: list[ShownHit] = []
    ms_before: float = 0.0
    ms_added: float = 0.0
    cause: str = ""

    @property
    def gained(self) -> int:
        return max(0, self.hits_after - self.hits_before + (self.lost or 0))

    @property
    def is_rescued(self) -> bool:
        return self.hits_before == 0 < self.hits_after

    @property
    def page_change(self) -> int:
        """How many articles came onto the first page or left it."""
        before, after = ({(hit.index, hit.id) for hit in page} for page in (self.before, self.after))
        return max(len(after - before), len(before - after))

    @property
    def is_worth_showing(self) -> bool:
        return bool(self.lost or self.page_change)


class ReplaySummary(Struct):
    """The figures. Searches count as often as they were asked, and hits once for each distinct search."""

    searches: int
    distinct: int
    not_replayed: int
    """Searches past the limit, or of other indexes."""
    rewritten: int
    share_rewritten: float
    empty_before: int
    rescued: int
    hits_before: int
    gained: int
    lost: int
    lost_unknown: int
    """Distinct searches whose lost hits could not be counted."""
    first_pages_changed: int
    fell_back: int
    refused: int
    median_ms_before: float
    median_ms_added: float
    p95_ms_added: float
    """The times are those of the rewritten searches."""

    @property
    def caveats(self) -> dict[str, int]:
        """What the figures leave out, in words for a reader."""
        return {
            "Searches not sent (rarer ones, or of other indexes)": self.not_replayed,
            "Searches that the server refuses as they are": self.refused,
            "Searches whose rewriting failed, so they stay as they are": self.fell_back,
            "Searches whose lost hits could not be counted": self.lost_unknown,
        }


class ReplayReport(Struct):
    """The result of `odmiana.replay`."""

    index: str
    source: Literal["log", "index"]
    template: dict[str, object] | None
    """The body that typed words were put into. None if the log had whole bodies."""
    summary: ReplaySummary
    searches: list[ReplayedSearch]
    """Those that lose hits come first, and then those whose first page changes most."""

    def html(self) -> str:
        """One page that needs no other file, script or network."""
        from odmiana.plugin.replay.page import render

        return render(self)


def summarize(searches: list[ReplayedSearch], not_replayed: int) -> ReplaySummary:
    answered = [own for own in searches if own.outcome != "refused"]
    rewritten = [own for own in answered if own.outcome == "rewritten"]
    added = sorted(own.ms_added for own in rewritten) or [0.0]
    return ReplaySummary(
        searches=_asked(searches),
        distinct=len(searches),
        not_replayed=not_replayed,
        rewritten=_asked(rewritten),
        share_rewritten=round(_asked(rewritten) / _asked(searches), 4),
        empty_before=_asked([own for own in answered if not own.hits_before]),
        rescued=_asked([own for own in answered if own.is_rescued]),
        hits_before=sum(own.hits_before for own in answered),
        gained=sum(own.gained for own in answered),
        lost=sum(own.lost or 0 for own in answered),
        lost_unknown=sum(own.lost is None for own in answered),
        first_pages_changed=_asked([own for own in answered if own.page_change]),
        fell_back=_asked([own for own in answered if own.outcome == "fell back"]),
        refused=_asked(searches) - _asked(answered),
        median_ms_before=round(median([own.ms_before for own in rewritten] or [0.0]), 1),
        median_ms_added=round(median(added), 1),
        p95_ms_added=added[math.ceil(0.95 * len(added)) - 1],
    )


def _asked(searches: list[ReplayedSearch]) -> int:
    return sum(own.times for own in searches)
