"""The size of the two caches that take most of an extractor's memory."""

_names = 1 << 16


def cached_names() -> int:
    return _names


def keep_fewer_names() -> None:
    """For a process that is one of several, before it reads anything. It saves 200 MB, and takes a tenth longer."""
    global _names
    _names = 10_000
