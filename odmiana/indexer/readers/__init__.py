"""Files to documents. docs/input.md describes what is read."""

from odmiana.indexer.readers.dates import parse_date
from odmiana.indexer.readers.reading import read, read_lines

__all__ = ["parse_date", "read", "read_lines"]
