"""The report as one HTML page. It is built as a tree, so a query or a title can only ever be text."""

from importlib.resources import files
from typing import Any

import msgspec
from lxml.html import tostring
from lxml.html.builder import E

from odmiana.plugin.replay.report import PAGES_SHOWN, ReplayedSearch, ReplayReport, ReplaySummary, ShownHit

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
# A tree refuses control characters, and the marks of direction would turn the text around them.
_UNSHOWN = dict.fromkeys(
    [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFFFE, 0xFFFF], " "
)


def _tag(name: str, *children: Any, style: str = "") -> Any:
    parts = (child.translate(_UNSHOWN) if isinstance(child, str) else child for child in children)
    return E(name, *parts, {"class": style} if style else {})


def render(report: ReplayReport) -> str:
    title = "What readers would find with Odmiana"
    head = E.head(
        E.meta(charset="utf-8"),
        E.meta({"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        E.meta(name="viewport", content="width=device-width, initial-scale=1"),
        E.title(title),
        E.style(files(__package__).joinpath("page.css").read_text(encoding="utf-8")),
    )
    shown = [own for own in report.searches[:PAGES_SHOWN] if own.is_worth_showing]
    advice = "Check that the new articles are about the person asked for: more hits are not always better ones."
    body = _tag(
        "main",
        _tag("h1", title),
        _tag("p", _origin(report)),
        _figures(report.summary),
        *(_tag("p", caveat, style="caveat") for caveat in _caveats(report.summary)),
        _tag("h2", "The first pages that change most"),
        _tag("p", advice if shown else "No article comes onto a first page or leaves one."),
        *map(_side_by_side, shown),
        _tag("h2", "For the engineer"),
        _tag("details", _tag("summary", "Every search"), _table(report.searches)),
        *_template(report),
    )
    return str(tostring(E.html(head, E.body(body), lang="en"), doctype="<!doctype html>", encoding="unicode"))


def _origin(report: ReplayReport) -> str:
    summary, name = report.summary, report.index.rpartition("/")[2]
    if report.source == "index":
        return (
            f"Names drawn from the articles in “{name}” were searched for twice: as they are, and in all their forms. "
            "Readers also search for other things, so expect a smaller share of their searches to gain."
        )
    return (
        f"The site's searches were sent to “{name}” twice: as they are, and with every form of the names in them. "
        f"Searches: {summary.searches:,}, of which {summary.distinct:,} distinct."
    )


def _figures(summary: ReplaySummary) -> Any:
    times = f"the median, on top of {summary.median_ms_before:.0f} ms; 19 in 20 add up to {summary.p95_ms_added:.0f} ms"
    figures = [
        ("Searches rewritten", f"{summary.share_rewritten:.0%}", f"{summary.rewritten:,} of {summary.searches:,}"),
        ("Searches rescued", f"{summary.rescued:,}", f"of {summary.empty_before:,} that find nothing today"),
        ("Hits gained", f"{summary.gained:,}", f"on top of {summary.hits_before:,} today"),
        ("Hits lost", f"{summary.lost:,}", "found today, and no longer on any page"),
        ("First pages changed", f"{summary.first_pages_changed:,}", "an article comes or goes"),
        ("Time added", f"{summary.median_ms_added:.0f} ms", times),
    ]
    tiles = (_tag("div", _tag("dt", name), _tag("dd", _tag("b", value), note)) for name, value, note in figures)
    return _tag("dl", *tiles)


def _caveats(summary: ReplaySummary) -> list[str]:
    return [f"{what}: {count:,}." for what, count in summary.caveats.items() if count]


def _side_by_side(search: ReplayedSearch) -> Any:
    counts = f"Hits: {search.hits_before:,} today, {search.hits_after:,} with Odmiana."
    counts += f" Lost: {search.lost:,}." if search.lost else ""
    counts += f" Asked {search.times:,} times." if search.times > 1 else ""
    pages = (
        _first_page("Today", search.before, search.after, "leaves this page"),
        _first_page("With Odmiana", search.after, search.before, "new on this page"),
    )
    return _tag("section", _tag("h3", search.query), _tag("p", counts), _tag("div", *pages, style="pages"))


def _first_page(heading: str, hits: list[ShownHit], others: list[ShownHit], badge: str) -> Any:
    shared, items = {(hit.index, hit.id) for hit in others}, []
    for hit in hits:
        is_shared = (hit.index, hit.id) in shared
        pieces = (_tag("mark", piece) if at % 2 else piece for at, piece in enumerate(hit.excerpt))
        badges = [] if is_shared else [_tag("span", badge), " "]
        items.append(_tag("li", *badges, _tag("b", hit.title or hit.id), _tag("p", *pieces)))
    return _tag("div", _tag("h4", heading), _tag("ol", *items) if items else _tag("p", "Nothing is found."))


def _table(searches: list[ReplayedSearch]) -> Any:
    headings = ("Search", "Asked", "Hits today", "With Odmiana", "Lost", "Added ms", "Outcome")
    rows = [_tag("tr", *(_tag("th", heading) for heading in headings))]
    for own in searches:
        counts = ("?" if n is None else f"{n:,.0f}" for n in (own.times, own.hits_before, own.hits_after, own.lost))
        cells = (own.query, *counts, f"{own.ms_added:.1f}", f"{own.outcome}: {own.cause}" if own.cause else own.outcome)
        rows.append(_tag("tr", *(_tag("td", cell) for cell in cells)))
    return _tag("table", *rows)


def _template(report: ReplayReport) -> list[Any]:
    if report.template is None:
        return []
    body = _tag("code", msgspec.json.encode(report.template).decode())
    return [
        _tag("p", "“Today” stands for this search body. The figures hold as far as the site's own is like it: ", body)
    ]
