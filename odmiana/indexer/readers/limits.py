"""Limits on input, all far above real articles. docs/input.md lists them."""

MAX_DOCUMENT_SIZE = 20_000_000
"""Characters in one row; bytes in one text file or page."""

MAX_WHOLE_FILE_SIZE = 200_000_000
"""Bytes in a feed or a PDF, which are parsed whole."""

MAX_NESTING = 50
"""Levels of lists and objects in one field."""

MAX_ARCHIVE_NESTING = 3
"""Archives inside one another."""

FREE_UNPACKED_SIZE = 200_000_000
MAX_UNPACKED_RATIO = 200
"""Past the free size, a file may unpack to this many times its own. News text reaches about 4, and markup 20."""

MAX_ID_BYTES = 512
"""Elasticsearch's own limit, kept for every engine so that an index can move between them."""
