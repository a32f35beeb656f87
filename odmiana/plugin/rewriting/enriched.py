"""What our name fields add to a text query, on the documents that have them."""

from collections.abc import Sequence

from odmiana.engines.server.enriched import Enrichment
from odmiana.engines.server.queries import name_query
from odmiana.people.found import Resolution
from odmiana.people.sightings import name_clause
from odmiana.plugin.rewriting.expansion import WHOLE, Breadth, Named, in_text, with_other_words
from odmiana.plugin.rewriting.forms import Forms
from odmiana.plugin.rewriting.leaves import Json, Leaf, reads
from odmiana.plugin.rewriting.tree import any_of


def usable(leaf: Leaf, enrichments: Sequence[Enrichment]) -> list[Enrichment]:
    """Those that were read from one of the leaf's fields. A phrase asks for the words themselves, and uses none."""
    return [] if leaf.is_phrase else [each for each in enrichments if _enriched_fields(leaf, each)]


def by_names(leaf: Leaf, named: Named, enrichments: Sequence[Enrichment], breadth: Breadth) -> Json:
    """Finds each person by the text or by the name fields. A document that has both ranks highest."""
    persons = [
        any_of(
            [in_text(leaf, forms, breadth, surname_alone=False)]
            + [_in_name_fields(leaf, person, forms, each, breadth) for each in enrichments if person.accepted]
        )
        for person, forms in zip(named.persons, named.forms, strict=True)
    ]
    return with_other_words(leaf, named, persons)


def where_not_enriched(query: Json, enrichments: Sequence[Enrichment]) -> Json:
    """Keeps a query to the documents that have no name fields."""
    return {"bool": {"must": query, "must_not": [each.documents for each in enrichments]}}


def without_namesakes(original: Leaf, named: Named, enrichments: Sequence[Enrichment]) -> Json:
    """The original query, less the enriched documents that it finds only by scattered words of a full name."""
    is_sure = any(len(person.name.words) > 1 and not person.corrected for person in named.persons)
    if not is_sure or original.ends_in_prefix:
        return original.unnamed()
    reasons = [where_not_enriched({"match_all": {}}, enrichments)]
    reasons += [original.phrase(person.typed, 1.0) for person in named.persons]
    if named.other_words and not original.needs_all_words:
        reasons.append(original.saying(named.other_words))
    read = {field for each in enrichments for field in _enriched_fields(original, each)}
    if unread := [field for field in original.fields if field not in read]:
        reasons.append(original.on_fields(unread).narrowed().saying(original.wording.words))
    return {"bool": {"must": original.unnamed(), "filter": any_of(reasons)}}


def _in_name_fields(leaf: Leaf, person: Resolution, forms: Forms, enrichment: Enrichment, breadth: Breadth) -> Json:
    """The text must have the surname too.

    The name fields may be older than the text, or come from a field that this leaf does not search. Scoring the
    surname in the text also makes the leaf's field boosts count, and gives the highlighter a word to mark.
    """
    names = name_query(name_clause(person), "_id")
    surname = leaf.on_fields(_enriched_fields(leaf, enrichment)).any_word(forms.indexed_surnames[:breadth], WHOLE)
    return {"bool": {"must": [names, surname], "filter": enrichment.documents}}


def _enriched_fields(leaf: Leaf, enrichment: Enrichment) -> list[str]:
    return [field for field in leaf.fields if any(reads(field, own) for own in enrichment.fields)]
