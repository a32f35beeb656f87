"""Building an index anew beside the live one, and swapping the two."""

from odmiana.indexer.jobs.reindexing.job import Reindexed, reindex

__all__ = ["Reindexed", "reindex"]
