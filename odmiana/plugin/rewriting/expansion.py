"""A text query that also finds the other forms of the persons in it."""

from enum import IntEnum
from itertools import islice, product
from typing import NamedTuple

from odmiana.people.found import Resolution
from odmiana.plugin.rewriting.forms import Forms, distinct
from odmiana.plugin.rewriting.leaves import Json, Leaf, count_words
from odmiana.plugin.rewriting.tree import best_of

# The whole name must outrank the original's hits that have its words apart, and those a surname alone.
WHOLE, REARRANGED, SURNAME_ALONE = 2.0, 1.2, 0.25
BESIDE_A_TOPIC = 1 / WHOLE
"""Where a hit may lack the other words, a full name counts for no more than its words do in the original."""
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

    @property
    def other_words(self) -> str:
        return " ".join(word for gap in self.gaps for word in gap.split() if any(map(str.isalnum, word)))

    def covers(self, other: "Named") -> bool:
        """Whether this reading of a text asks for every form that the other does."""
        return self.gaps == other.gaps and all(
            set(theirs.whole) <= set(ours.whole) for ours, theirs in zip(self.forms, other.forms, strict=True)
        )


def expand(leaf: Leaf, named: Named, breadth: Breadth, *, surname_alone: bool) -> Json:
    """The leaf's text with its persons in any form. It goes beside the original query, never in its place."""
    if leaf.is_phrase:
        return boosted(leaf, {"must": [best_of(_phrases(leaf, named, breadth))]})
    persons = [in_text(leaf, forms, breadth, surname_alone=surname_alone) for forms in named.forms]
    return with_other_words(leaf, named, persons)


def in_text(leaf: Leaf, forms: Forms, breadth: Breadth, *, surname_alone: bool) -> Json:
    """One person in any form.

    Even a single word is asked for as a phrase. An analyzer may cut it into trigrams, or at a hyphen, and no such
    piece may match alone.
    """
    weighted = [(forms.whole, 1.0 if len(forms.names[0].words) == 1 else WHOLE)]
    if breadth is Breadth.ALL:
        weighted.append((forms.rearranged, REARRANGED))
    if surname_alone:
        weighted.append((forms.surname, SURNAME_ALONE))
    queries = [leaf.phrase(form, weight) for group, weight in weighted for form in group[:breadth]]
    if leaf.gram_fields:
        on_grams = leaf.on_fields(leaf.gram_fields)
        queries += [on_grams.all_words(form, 1.0) for form in forms.whole[:breadth]]
    return best_of(queries)


def has_optional_topic(leaf: Leaf, named: Named) -> bool:
    """Whether the text has other words than names, and a hit may lack them all."""
    return not leaf.is_phrase and 0 < count_words(named.other_words) <= leaf.spare_words


def can_gain(leaf: Leaf, named: Named, *, surname_alone: bool) -> bool:
    """Whether `expand` would ask for anything but the words as they were typed."""
    return any(
        len(forms.whole) > 1 or (not leaf.is_phrase and (forms.rearranged or (surname_alone and forms.surname)))
        for forms in named.forms
    )


def with_other_words(leaf: Leaf, named: Named, persons: list[Json]) -> Json:
    """The persons, and the rest of the text as strictly as the leaf asks for it."""
    rest = named.other_words
    if not rest:
        return boosted(leaf, {"must": persons})
    if leaf.ends_in_prefix and not count_words(named.gaps[-1]):  # the name comes last, so the other words are whole
        leaf = leaf.with_whole_words()
    if has_optional_topic(leaf, named):
        if any(len(forms.names[0].words) > 1 for forms in named.forms):
            persons = [{"bool": {"must": persons, "boost": BESIDE_A_TOPIC}}]
        return boosted(leaf, {"must": persons, "should": [leaf.saying(rest)]})
    others = best_of([leaf.saying(rest, spare=leaf.spare_words), *leaf.if_only_stop_words(rest)])
    return boosted(leaf, {"must": [*persons, others]})


def boosted(leaf: Leaf, clauses: Json) -> Json:
    """A `bool` query of these clauses, with the leaf's own boost."""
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
