"""Planning one request's searches without holding up the event loop, and by the index's latest corrections."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from odmiana.errors import EngineError
from odmiana.people.decisions import Decisions
from odmiana.plugin.rewriting.lookup import Lookup, NotRememberedError
from odmiana.plugin.rewriting.rewriter import RewritePlan, Rewriter
from odmiana.web.proxy.metrics import Metrics
from odmiana.web.proxy.searches import SearchRequest

Answer = TypeVar("Answer")

log = logging.getLogger("odmiana.proxy")

LOOKUP_SECONDS = 5
SHORT_BODY = 1 << 13
"""A body up to this many bytes is rewritten sooner than it could be handed to a thread."""
FEW_SEARCHES = 4
"""The same holds for an `_msearch` of up to this many searches."""


class RoutedSearch(NamedTuple):
    """A search with the rewriter for its index, and its caller's look-up there."""

    request: SearchRequest
    rewriter: Rewriter
    lookup: Lookup | None


class Planning:
    """The searches of one request. `endpoint` is its name, for the log."""

    def __init__(self, searches: Sequence[RoutedSearch], endpoint: str, metrics: Metrics, *, rerank: bool) -> None:
        self._searches, self._endpoint, self._metrics, self._rerank = searches, endpoint, metrics, rerank
        size = sum(len(search.request.data) for search in searches)
        self._is_short = size <= SHORT_BODY and len(searches) <= FEW_SEARCHES

    async def answer(self, run: Callable[[list[RewritePlan]], Awaitable[Answer]]) -> Answer:
        """What `run` makes of the plans.

        Corrections seldom change. So we plan by the last ones, and ask for new ones while the server is searching.
        If there are any, that answer is dropped and the searches are run again.
        """
        lookups = (search.lookup for search in self._searches)
        assumed = {lookup: lookup.decisions for lookup in lookups if lookup and lookup.knows_corrections}
        plans = await self._plans(assumed)
        if not assumed:
            return await run(plans)
        check = asyncio.create_task(_still_hold(assumed))
        try:
            answer = await run(plans)
            if await check:
                return answer
        finally:
            check.cancel()
        return await run(await self._plans(()))

    async def _plans(self, assumed: Collection[Lookup]) -> list[RewritePlan]:
        with self._metrics.rewrite_seconds.time():
            return [await self._plan(search, reads_first=search.lookup not in assumed) for search in self._searches]

    async def _plan(self, search: RoutedSearch, *, reads_first: bool) -> RewritePlan:
        request, rewriter, lookup = search
        plan = partial(rewriter.plan, request.body, rerank=self._rerank)
        if lookup is None:
            return plan() if self._is_short else await asyncio.to_thread(plan)

        def work_out(asking: Lookup) -> RewritePlan:
            if reads_first:
                asking.read_corrections()
            by_lookup = partial(plan, lookup=asking)
            return asking.remember(("plan", request.data, self._rerank), by_lookup) if self._is_short else by_lookup()

        if self._is_short:
            with suppress(NotRememberedError):
                return work_out(lookup.without_waiting())
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                return await asyncio.to_thread(work_out, lookup)
        except (EngineError, TimeoutError) as error:
            log.warning("_%s: expanded with no look-up: %s", self._endpoint, type(error).__name__)
            self._metrics.lookup_failures.inc()
            return await asyncio.to_thread(plan)


async def _still_hold(assumed: dict[Lookup, Decisions]) -> bool:
    """False also if the server does not tell."""
    with suppress(EngineError, TimeoutError):
        async with asyncio.timeout(LOOKUP_SECONDS):
            for lookup in assumed:
                await asyncio.to_thread(lookup.read_corrections)
        return all(lookup.decisions is decisions for lookup, decisions in assumed.items())
    for lookup in assumed:
        lookup.knows_corrections = False
    return False
