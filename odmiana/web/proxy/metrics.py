"""What the proxy counts. No label holds anything that a caller wrote."""

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Metrics:
    """The proxy's counters and timers, for Prometheus."""

    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        self.requests = Counter(
            "odmiana_proxy_requests", "Requests, by what was done with them.", ["outcome"], registry=registry
        )
        self.lookup_failures = Counter(
            "odmiana_proxy_lookup_failures", "Searches expanded without asking the index.", registry=registry
        )
        self.request_seconds = Histogram(
            "odmiana_proxy_request_seconds", "From a request to its answer.", buckets=_SECONDS, registry=registry
        )
        self.rewrite_seconds = Histogram(
            "odmiana_proxy_rewrite_seconds", "Rewriting, with its look-ups.", buckets=_SECONDS, registry=registry
        )

    def text(self) -> bytes:
        """Render the current values in Prometheus's text format."""
        return generate_latest(self._registry)
