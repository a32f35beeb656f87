"""Limits on input, all far above real articles. docs/input.md lists them."""

MAX_DOCUMENT_SIZE = 20_000_000
"""Characters in one row or text file."""

MAX_NESTING = 50
"""Levels of lists and objects in one field."""

MAX_ID_BYTES = 512
"""Elasticsearch's own limit, kept for every engine so that an index can move between them."""
