"""A text query that also finds the other forms of the persons in it."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import islice, product
from typing import NamedTuple

from odmiana.engines.server.connection import Json
from odmiana.people.found import Resolution
from odmiana.plugin.rewriting.forms import Forms, distinct
from odmiana.plugin.rewriting.leaves import Leaf
from odmiana.plugin.rewriting.tree import best_of

# The whole name must outrank the original's hits that have its words apart, and those a surname alone.
WHOLE, REARRANGED, SURNAME_ALONE = 2.0, 1.2, 0.25
PHRASES_PER_CASE = 4


class Breadth(IntEnum):
    """How many forms are asked for. A query near the clause limit gets fewer."""

    FEWEST = 4
    USUAL = 12
    ALL = 48


class Named(NamedTuple):
    """The persons in a leaf's text."""

    persons: tuple[Resolution, ...]
    forms: tuple[Forms, ...]
    gaps: list[str]
    """The text before, between and after them."""


def expand(leaf: Leaf, named: Named, breadth: Breadth, *, surname_alone: bool) -> list[Json]:
    """The alternatives to the leaf. Keeping the leaf among them loses no hit."""
    if leaf.is_phrase:
        return [leaf.unnamed(), boosted(leaf, {"must": [best_of(_phrases(leaf, named, breadth))]})]
    persons = [in_text(leaf, forms, breadth, surname_alone=surname_alone) for forms in named.forms]
    return [leaf.unnamed(), with_other_words(leaf, named, persons)]


def in_text(leaf: Leaf, forms: Forms, breadth: Breadth, *, surname_alone: bool) -> Json:
    is_one_word = len(forms.names[0].words) == 1
    choices = _any_of(leaf, forms.whole[:breadth], 1.0 if is_one_word else WHOLE)
    if breadth is Breadth.ALL:
        choices += _any_of(leaf, forms.rearranged[:breadth], REARRANGED)
    if surname_alone:
        choices += _any_of(leaf, forms.surname[:breadth], SURNAME_ALONE)
    return best_of(choices)


def _any_of(leaf: Leaf, forms: Sequence[str], boost: float) -> list[Json]:
    # An analyzer may cut a word at a hyphen or an apostrophe, and then each half would match alone.
    words = [form for form in forms if form.isalpha()]
    phrases = [leaf.phrase(form, boost) for form in forms if not form.isalpha()]
    return phrases + ([leaf.any_word(words, boost)] if words else [])


def with_other_words(leaf: Leaf, named: Named, persons: list[Json]) -> Json:
    """The persons, and the rest of the text as strictly as the leaf asks for it."""
    rest = " ".join(word for gap in named.gaps for word in gap.split() if any(map(str.isalnum, word)))
    if not (rest or leaf.terms.conditions):
        return boosted(leaf, {"must": persons})
    if leaf.needs_all_words:
        return boosted(leaf, {"must": [*persons, leaf.saying(rest)]})
    return boosted(leaf, {"must": persons, "should": [leaf.saying(rest)]})


def boosted(leaf: Leaf, clauses: Json) -> Json:
    return {"bool": clauses | ({"boost": leaf.options["boost"]} if "boost" in leaf.options else {})}


def _phrases(leaf: Leaf, named: Named, breadth: Breadth) -> list[Json]:
    """The whole phrase with its persons in each case, since a phrase asks for its words side by side."""
    by_case = [
        list(islice(product(*map(distinct, spellings)), PHRASES_PER_CASE))
        for spellings in zip(*(forms.by_case for forms in named.forms), strict=True)
    ]
    ranked = [choices[rank] for rank in range(PHRASES_PER_CASE) for choices in by_case if rank < len(choices)]
    texts = ("".join(map(str.__add__, named.gaps, names)) + named.gaps[-1] for names in ranked)
    return [leaf.narrowed().saying(text) for text in islice(dict.fromkeys(texts), breadth)]
