"""One request's way through the proxy. Whatever goes wrong with a rewrite, the original is sent instead."""

import logging
from collections.abc import AsyncIterator
from functools import partial
from typing import NamedTuple

import aiohttp
from aiohttp import web

from odmiana.errors import EngineError, OdmianaError
from odmiana.plugin.rewriting.rewriter import RewritePlan
from odmiana.web.proxy import searches, sniffing
from odmiana.web.proxy.languages import IndexRewriters
from odmiana.web.proxy.metrics import Metrics
from odmiana.web.proxy.planning import Planning, RoutedSearch
from odmiana.web.proxy.recording import Recorder
from odmiana.web.proxy.searches import LARGEST_BODY, Endpoint
from odmiana.web.proxy.upstream import AnswerLostError, Headers, Upstream, end_to_end

log = logging.getLogger("odmiana.proxy")

BYPASS, OUTCOME = "x-odmiana-bypass", "x-odmiana"
REASON = "x-odmiana-reason"
WORTH_PACKING = 1 << 10

_OF_THE_BODY = ("content-length", "content-encoding")


class _SentAsItCame(NamedTuple):
    outcome: str
    reason: str = ""


class Relay:
    """Answers the proxy's requests from the upstream, rewriting the searches among them."""

    def __init__(
        self,
        upstream: Upstream,
        rewriters: IndexRewriters,
        metrics: Metrics,
        *,
        shadow: bool,
        rerank: bool,
        recorder: Recorder | None = None,
    ) -> None:
        self._recorder = recorder
        self._upstream, self._rewriters, self._metrics = upstream, rewriters, metrics
        self._shadow, self._rerank = shadow, rerank
        self._has_warned_of_signing = False

    async def handle(self, request: web.Request) -> web.StreamResponse:
        with self._metrics.request_seconds.time():
            try:
                response = await self._answer(request)
            except (aiohttp.ClientError, TimeoutError) as error:
                # The error's own text may quote the URL, and with it a caller's query or token.
                reason = f"the proxy cannot reach its upstream: {type(error).__name__}"
                if isinstance(error, AnswerLostError):
                    reason = "the upstream hung up without an answer: the request may have been applied"
                response = _failure(502, reason, "unreachable")
        self._metrics.requests.labels(response.headers[OUTCOME]).inc()
        return response

    async def _answer(self, request: web.Request) -> web.StreamResponse:
        headers = end_to_end(request.headers.items(), without=[BYPASS])
        if request.headers.get("authorization", "").startswith("AWS4-") or "X-Amz-Signature" in request.query:
            return await self._signed(request, headers)
        endpoint = searches.endpoint_of(request.method, request.rel_url.raw_path, request.query, request.headers)
        is_bypassed = request.headers.get(BYPASS, "0").lower() not in ("0", "false")
        if not is_bypassed and sniffing.is_sniffing(request.method, request.path):
            return await self._sniffed(request, headers)
        if endpoint is None or is_bypassed or not (request.body_exists or endpoint.url_query):
            body = request.content.iter_any() if request.body_exists else None
            return await self._stream(request, headers, body, "bypassed" if is_bypassed else "passed")
        data = await _read_up_to(request.content, LARGEST_BODY)
        if len(data) > LARGEST_BODY:
            log.warning("_%s: sent as it came: the body is over %d bytes", endpoint.name, LARGEST_BODY)
            return await self._stream(request, headers, _continued(data, request.content), "failed")
        try:
            outcome = await self._rewritten(request, endpoint, headers, data)
        except aiohttp.ClientError:
            raise
        except Exception as error:  # a fault of ours must never cost a search
            cause = str(error) if isinstance(error, OdmianaError) else type(error).__name__
            log.warning("_%s: sent as it came: %s", endpoint.name, cause)
            outcome = _SentAsItCame("failed")
        return (
            await self._stream(request, headers, data or None, *outcome)
            if isinstance(outcome, _SentAsItCame)
            else outcome
        )

    async def _signed(self, request: web.Request, headers: Headers) -> web.StreamResponse:
        """An AWS signature covers the host, the path and the body, so all three must go on as they came."""
        if self._upstream.has_path_prefix:
            return _failure(400, "a request signed for AWS cannot go to an upstream whose URL has a path", "signed")
        if not self._has_warned_of_signing:
            self._has_warned_of_signing = True
            log.warning("requests signed for AWS cannot be rewritten: to gain from the proxy, sign them after it")
        own = [(key, value) for key, value in request.headers.items() if key.lower() in ("host", BYPASS)]
        body = request.content.iter_any() if request.body_exists else None
        return await self._stream(request, [*own, *headers], body, "signed")

    async def _sniffed(self, request: web.Request, headers: Headers) -> web.Response:
        plain = end_to_end(headers, without=[*_OF_THE_BODY, "accept-encoding"])
        async with await self._upstream.send("GET", request.rel_url.raw_path_qs, plain, None) as reply:
            answer = await reply.read()
        if reply.status == 200:
            try:
                answer = sniffing.with_only_the_proxy(answer, sniffing.address_called(request))
            except ValueError:
                return _failure(400, "sniffing through the proxy needs JSON and a valid Host header", "sniffed")
        relayed = [*end_to_end(reply.headers.items(), without=["content-length"]), (OUTCOME, "sniffed")]
        return web.Response(body=answer, status=reply.status, headers=relayed)

    async def _rewritten(
        self, request: web.Request, endpoint: Endpoint, headers: Headers, data: bytes
    ) -> web.Response | _SentAsItCame:
        """The answer to the rewritten request, or else why the original is to be sent."""
        asked = searches.read_searches(endpoint, data, request.headers.get("content-encoding", ""))
        if self._recorder:
            self._recorder.add(asked)
        routed = [
            RoutedSearch(
                search,
                self._rewriters.for_indexes(search.indexes),
                self._upstream.lookup(search.indexes, headers) if search.indexes else None,
            )
            for search in asked
        ]
        planning = Planning(routed, endpoint.name, self._metrics, rerank=self._rerank and endpoint.may_rerank)
        return await planning.answer(partial(self._by_plans, request, endpoint, headers, routed))

    async def _by_plans(
        self,
        request: web.Request,
        endpoint: Endpoint,
        headers: Headers,
        routed: list[RoutedSearch],
        plans: list[RewritePlan],
    ) -> web.Response | _SentAsItCame:
        if not any(plan.is_changed for plan in plans):
            return _SentAsItCame("unchanged", searches.reasons_of(plans))
        body = searches.write_searches([search.request for search in routed], plans)
        if self._shadow:
            log.info("%a would be sent %a", request.rel_url.raw_path, body.decode())
            return _SentAsItCame("shadowed")
        plain = searches.with_content_type(end_to_end(headers, without=[*_OF_THE_BODY, "accept-encoding"]))
        path = searches.rewritten_path(endpoint, request.rel_url.raw_path_qs)
        async with await self._upstream.send(request.method, path, plain, body) as reply:
            answer = await reply.read()
        if searches.is_refused(reply.status, answer, plans):
            raise EngineError(f"the upstream refused all or part of the rewritten query (status {reply.status})")
        if reply.status == 200:
            answer = searches.reranked([search.rewriter for search in routed], endpoint, plans, answer)
        relayed = [*end_to_end(reply.headers.items(), without=["content-length"]), (OUTCOME, "rewritten")]
        response = web.Response(body=answer, status=reply.status, headers=relayed)
        may_pack = "gzip" in request.headers.get("accept-encoding", "") and "content-encoding" not in reply.headers
        # Over loopback, packing only costs time.
        if may_pack and len(answer) >= WORTH_PACKING and request.remote not in ("127.0.0.1", "::1"):
            response.enable_compression(web.ContentCoding.gzip)
        return response

    async def _stream(
        self,
        request: web.Request,
        headers: Headers,
        body: bytes | AsyncIterator[bytes] | None,
        outcome: str,
        reason: str = "",
    ) -> web.StreamResponse:
        async with await self._upstream.send(request.method, request.rel_url.raw_path_qs, headers, body) as reply:
            relayed = [*end_to_end(reply.headers.items()), (OUTCOME, outcome)]
            relayed += [(REASON, reason)] if reason else []
            response = web.StreamResponse(status=reply.status, headers=relayed)
            try:
                await response.prepare(request)
                async for chunk in reply.content.iter_any():
                    await response.write(chunk)
            except (aiohttp.ClientError, ConnectionError):
                # Too late for an error answer, and a clean end would pass a part off as the whole.
                log.warning("an answer was cut short")
                if request.transport:
                    request.transport.abort()
        return response


def _failure(status: int, reason: str, outcome: str) -> web.Response:
    """An error of the proxy's own, in the form that clients know from the server."""
    log.error(reason)
    failure = {"error": {"type": "odmiana_proxy_exception", "reason": reason}, "status": status}
    return web.json_response(failure, status=status, headers={OUTCOME: outcome})


async def _read_up_to(stream: aiohttp.StreamReader, limit: int) -> bytes:
    data = bytearray()
    while len(data) <= limit and (chunk := await stream.readany()):
        data += chunk
    return bytes(data)


async def _continued(start: bytes, stream: aiohttp.StreamReader) -> AsyncIterator[bytes]:
    yield start
    async for chunk in stream.iter_any():
        yield chunk
