"""A whole replay, from a log to its report."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from odmiana.engines.server.connection import connect
from odmiana.errors import EngineError, InputError
from odmiana.model import Rejection
from odmiana.plugin.replay.asking import SearchForm, commonest, draw_names, on_index
from odmiana.plugin.replay.comparing import Comparer
from odmiana.plugin.replay.logs import LoggedSearch, read_log
from odmiana.plugin.replay.report import PAGES_SHOWN, ReplayReport, summarize
from odmiana.plugin.rewriting.rewriter import Rewriter

LOGGED_SEARCHES, DRAWN_NAMES = 1000, 100


def _refuse(rejection: Rejection) -> None:
    raise InputError(str(rejection))


def replay(
    index: str,
    log: str | PathLike[str] | Iterable[str | Mapping[str, Any]] | None = None,
    *,
    lang: str | Path | Rewriter = "pl",
    fields: Iterable[str] = (),
    template: Mapping[str, Any] | None = None,
    limit: int | None = None,
    rerank: bool = True,
    client: object | None = None,
    column: str | None = None,
    encoding: str | None = None,
    on_reject: Callable[[Rejection], None] = _refuse,
    on_progress: Callable[[int, int | None], None] | None = None,
) -> ReplayReport:
    """Compare a site's searches with and without rewriting, on its own index. Nothing is written to the server.

    `index` is a URL, or a name if `client` is the application's own. `log` is a file, or the queries or bodies
    themselves; with none, names are drawn from the index. Typed words go into `template`, the site's own body with
    `{{query}}` in their place, or else are looked for in `fields`. Only the `limit` commonest searches are sent.
    In place of a language, `lang` may be a `Rewriter` with options of its own.
    """
    if limit is not None and limit < 1:
        raise InputError("the limit must be 1 or more")
    if not isinstance(template, Mapping | None):
        raise InputError("the template must be a JSON object")
    fields = [fields] if isinstance(fields, str) else list(fields)
    rewriter = lang if isinstance(lang, Rewriter) else Rewriter(lang, fields=fields)
    connection = connect(index, client)
    with closing(connection.sender):
        form = SearchForm(connection, fields, None if template is None else dict(template))
        if log is None:
            logged = draw_names(connection, rewriter.language, form.fields)[: limit or DRAWN_NAMES]
        elif isinstance(log, str | PathLike):
            logged = list(read_log(log, on_reject, column=column, encoding=encoding))
        else:
            logged = [LoggedSearch(own if isinstance(own, str) else dict(own)) for own in log]
        asked = commonest(on_index(logged, connection.index_name), form, limit or LOGGED_SEARCHES)
        if not asked:
            raise InputError("the log has no searches" if log is not None else f"no names in {connection.location}")
        rewriter.warm_up()  # The proxy does the same, so its times are these.
        comparer, pairs = Comparer(connection, rewriter, rerank=rerank), []
        for search in asked:
            pairs.append((search, comparer.compare(search)))
            if on_progress:
                on_progress(len(pairs), len(asked))
        if all(result.outcome == "refused" for _, result in pairs):
            raise EngineError(f"every search was refused, even as it came: {pairs[0][1].cause}")
        pairs.sort(key=lambda pair: (-(pair[1].lost or 0), -pair[1].page_change, -pair[1].times, -pair[1].gained))
        for search, result in pairs[:PAGES_SHOWN]:
            if result.is_worth_showing:
                comparer.describe(search, result)
    results = [result for _, result in pairs]
    left_out = sum(own.times for own in logged) - sum(own.times for own in asked)
    used = form.template if any(isinstance(own.asked, str) for own in logged) else None
    source: Literal["log", "index"] = "index" if log is None else "log"
    return ReplayReport(connection.location, source, used, summarize(results, left_out), results)
