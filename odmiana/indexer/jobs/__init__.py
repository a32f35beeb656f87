"""The jobs that write to an index: add, enrich and reindex."""
