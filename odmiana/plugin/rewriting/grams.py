"""Fields on which no phrase matches, because the index gives each n-gram of a word a position of its own."""

from collections.abc import Sequence

from odmiana.engines.server.connection import Connection
from odmiana.plugin.rewriting.leaves import field_name
from odmiana.plugin.rewriting.lookup import Lookup

_GRAM_TOKENIZERS = ("edge_ngram", "edgeNGram", "ngram", "nGram")


def gram_fields(fields: Sequence[str], lookup: Lookup) -> tuple[str, ...]:
    """Those of the fields that are indexed by an n-gram tokenizer, and searched by another analyzer."""
    mapped = lookup.layout().fields
    analyzers = {own: known.index_analyzer for own in fields if (known := mapped.get(field_name(own)))}
    if not any(analyzers.values()):
        return ()
    with_grams: frozenset[str] = lookup.ask("gram analyzers", _gram_analyzers, frozenset())
    return tuple(field for field, analyzer in analyzers.items() if analyzer in with_grams)


def _gram_analyzers(connection: Connection) -> frozenset[str]:
    found = set()
    for index in connection.request("GET", f"{connection.index_path}/_settings/index.analysis.*").values():
        analysis = index.get("settings", {}).get("index", {}).get("analysis", {})
        for name, analyzer in analysis.get("analyzer", {}).items():
            tokenizer = analyzer.get("tokenizer")
            if analysis.get("tokenizer", {}).get(tokenizer, {}).get("type", tokenizer) in _GRAM_TOKENIZERS:
                found.add(name)
    return frozenset(found)
