"""The rewriter for applications in any language: a server that speaks Elasticsearch's own protocol."""

from odmiana.web.proxy.server import proxy

__all__ = ["proxy"]
