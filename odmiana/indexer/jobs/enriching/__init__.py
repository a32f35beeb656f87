"""Our name fields in an application's own index."""

from odmiana.indexer.jobs.enriching.fields import enrich_document
from odmiana.indexer.jobs.enriching.job import Enriched, enrich

__all__ = ["Enriched", "enrich", "enrich_document"]
