"""Person search for inflected languages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from odmiana.errors import (
    AuthenticationError,
    EngineError,
    InputError,
    MissingIndexError,
    OdmianaError,
    PackError,
)

if TYPE_CHECKING:
    from odmiana.analyzers.language import Language, load
    from odmiana.analyzers.taxa.extraction import Taxa
    from odmiana.index import Index
    from odmiana.indexer.jobs.enriching import enrich, enrich_document
    from odmiana.indexer.jobs.reindexing import reindex
    from odmiana.indexer.readers import read
    from odmiana.lab.evaluation.scoring import evaluate
    from odmiana.lab.namesakes.evaluation import evaluate_namesakes
    from odmiana.lab.teaching import train
    from odmiana.labels import Label
    from odmiana.model import Document, Mention, Reading, Rejection
    from odmiana.namesakes.evidence import Group, Namesakes
    from odmiana.people.bearers import group_namesakes
    from odmiana.people.matcher import Match, Matcher, match
    from odmiana.plugin.replay.replaying import replay
    from odmiana.plugin.replay.report import ReplayReport
    from odmiana.plugin.results import Hit, Results
    from odmiana.plugin.rewriting.rewriter import Rewriter
    from odmiana.plugin.rewriting.synonyms import synonyms
    from odmiana.review import Review
    from odmiana.watching import watch
    from odmiana.web.proxy import proxy
    from odmiana.web.search import serve

__all__ = [
    "AuthenticationError",
    "Document",
    "EngineError",
    "Group",
    "Hit",
    "Index",
    "InputError",
    "Label",
    "Language",
    "Match",
    "Matcher",
    "Mention",
    "MissingIndexError",
    "Namesakes",
    "OdmianaError",
    "PackError",
    "Reading",
    "Rejection",
    "ReplayReport",
    "Results",
    "Review",
    "Rewriter",
    "Taxa",
    "enrich",
    "enrich_document",
    "evaluate",
    "evaluate_namesakes",
    "group_namesakes",
    "load",
    "match",
    "proxy",
    "read",
    "reindex",
    "replay",
    "serve",
    "synonyms",
    "train",
    "watch",
]

# Imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "analyzers.language": ("Language", "load"),
    "analyzers.taxa.extraction": ("Taxa",),
    "index": ("Index",),
    "indexer.jobs.enriching": ("enrich", "enrich_document"),
    "indexer.readers": ("read",),
    "indexer.jobs.reindexing": ("reindex",),
    "lab.evaluation.scoring": ("evaluate",),
    "lab.namesakes.evaluation": ("evaluate_namesakes",),
    "review": ("Review",),
    "lab.teaching": ("train",),
    "labels": ("Label",),
    "model": ("Document", "Mention", "Reading", "Rejection"),
    "namesakes.evidence": ("Group", "Namesakes"),
    "people.bearers": ("group_namesakes",),
    "people.matcher": ("Match", "Matcher", "match"),
    "plugin.replay.replaying": ("replay",),
    "plugin.replay.report": ("ReplayReport",),
    "plugin.results": ("Hit", "Results"),
    "plugin.rewriting.rewriter": ("Rewriter",),
    "plugin.rewriting.synonyms": ("synonyms",),
    "watching": ("watch",),
    "web.proxy": ("proxy",),
    "web.search": ("serve",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"odmiana.{home}"), name)
    raise AttributeError(f"module 'odmiana' has no attribute {name!r}")
