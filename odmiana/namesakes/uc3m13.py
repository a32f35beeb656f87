"""The system of del Valle-Agudo, de Pablo-Sánchez and Vicente-Díez (UC3M13, SemEval-2007)."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import ceil, floor, log
from typing import NamedTuple

import numpy as np

from odmiana.errors import InputError
from odmiana.namesakes.bags import Bags
from odmiana.namesakes.captions import Labeller
from odmiana.namesakes.evidence import Evidence, Group
from odmiana.namesakes.linkage import linked
from odmiana.namesakes.proper import common_terms, proper_names
from odmiana.namesakes.sparse import SparseRows
from odmiana.namesakes.stopwords import STOPWORDS
from odmiana.namesakes.tokens import SHORTEST_TERM, Array
from odmiana.text import folded_words

BAGS = (
    *("emails", "urls", "names", "long_numbers", "short_numbers", "title"),
    *("related_titles", "meta", "emphasis", "snippet", "related_snippets"),
)
LEAST_COUNT_SHARE = 0.2
"""A term is dropped below this share of the count of its bag's commonest."""
SHORT_NUMBER = 4
"""The most digits of a short number, such as a year."""
PAIRS_AT_ONCE = 1 << 20
"""The pairs of documents that are compared at a time."""
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_NUMBER = re.compile(r"\d+(?:[ ()-]{1,2}\d+)*")


class Settings(NamedTuple):
    """Which bags UC3M13 compares, and how alike two documents must be. The defaults are those of the paper's run."""

    bags: tuple[str, ...] = ("urls", "names", "long_numbers", "short_numbers", "title", "related_titles", "snippet")
    threshold: float = 0.001
    pairs: float = 2.5
    """How many bags must be more alike than the threshold."""


PUBLISHED = Settings()


def group(name: str, documents: Sequence[Evidence], settings: Settings = PUBLISHED) -> list[Group]:
    """Group the documents as the paper does. Every document goes into exactly one group."""
    if not (set(settings.bags) <= set(BAGS) and 1 <= settings.pairs <= len(settings.bags)):
        raise InputError(f"choose bags from {', '.join(BAGS)}, and from 1 to that many pairs")
    if not documents:
        return []
    bags = typed_bags(documents)
    labels = _single_link([tf_idf(bags[kind]) for kind in settings.bags], settings)
    order, labeller = np.argsort(labels, kind="stable"), Labeller(Bags(name, documents))
    members = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    return [labeller.group(own, [documents[at].id for at in own]) for own in members]


def typed_bags(documents: Sequence[Evidence]) -> dict[str, list[Sequence[Hashable]]]:
    """Each document's terms in each of the paper's kinds of bag."""
    names = [proper_names(document.text) for document in documents]
    terms = common_terms(name for own in names for name in own)
    numbers = [[re.sub(r"\D", "", found) for found in _NUMBER.findall(document.text)] for document in documents]
    bags: dict[str, list[Sequence[Hashable]]] = {
        "emails": [_EMAIL.findall(" ".join((d.text, *d.links)).lower()) for d in documents],
        "urls": [_words(document.url) for document in documents],
        "names": [[terms[name] for name in own] for own in names],
        "long_numbers": [[number for number in own if len(number) > SHORT_NUMBER] for own in numbers],
        "short_numbers": [
            [number for number in own if SHORTEST_TERM <= len(number) <= SHORT_NUMBER] for own in numbers
        ],
    }
    return bags | {kind: [_words(getattr(d, kind)) for d in documents] for kind in BAGS if kind not in bags}


def _words(text: str) -> list[str]:
    return [word for word in folded_words(text).split() if len(word) >= SHORTEST_TERM and word not in STOPWORDS]


def tf_idf(bags: Iterable[Iterable[Hashable]]) -> SparseRows:
    """Turn each document's bag into a tf-idf vector of length 1."""
    counted = [Counter(bag) for bag in bags]
    floors = [LEAST_COUNT_SHARE * max(counts.values(), default=0) for counts in counted]
    kept = [{t: n for t, n in counts.items() if n >= least} for counts, least in zip(counted, floors, strict=True)]
    holders = Counter(term for counts in kept for term in counts)
    columns = {term: at for at, term in enumerate(holders)}
    rows = np.repeat(np.arange(len(kept)), [len(counts) for counts in kept])
    weights = np.array([n * log(len(kept) / holders[term]) for counts in kept for term, n in counts.items()])
    weights /= np.sqrt(np.bincount(rows, weights**2, len(kept)) + 1e-12)[rows]
    places = np.array([columns[term] for counts in kept for term in counts], int)
    order = np.argsort(places, kind="stable")
    return SparseRows(rows[order], places[order], weights[order], len(kept), len(columns))


def nth_best(cosines: Array, rank: float) -> Array:
    """The cosine of this rank along the first axis. Rank 2.5 is halfway between the second best and the third."""
    ranked = np.sort(cosines, axis=0)[::-1]
    found: Array = ranked[floor(rank) - 1] * (1 - rank % 1) + ranked[ceil(rank) - 1] * (rank % 1)
    return found


def _single_link(vectors: Sequence[SparseRows], settings: Settings) -> Array:
    """Number the groups that chains of alike documents form. Few rows are compared at a time, to save memory."""
    count = vectors[0].height
    labels, step = np.arange(count), max(1, PAIRS_AT_ONCE // count)
    for start in range(0, count, step):
        chosen = np.arange(start, min(start + step, count))
        cosines = np.array([bag.only(chosen).dot(bag) for bag in vectors])
        rows, columns = np.nonzero(nth_best(cosines, settings.pairs) > settings.threshold)
        labels = linked(labels, chosen[rows], columns)
    return labels
