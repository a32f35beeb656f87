"""Firms and events that look so much like people that the extractor takes them for one in most documents.

Texts give a person's surname alone, and inflect the name where grammar asks for it. They do neither to Amber Gold.
"""

from collections.abc import Callable, Sequence

from odmiana.engines.protocol import Engine
from odmiana.engines.query import AllOf, Clause, FormClause, Query, Scored, WordClause
from odmiana.people.sightings import Sightings
from odmiana.people.surroundings import LAST_WORD
from odmiana.text import folded_words, phrase_places

LEAST_DOCUMENTS = 10
"""Fewer documents say too little of how a name is used."""
SELDOM_ALONE, SELDOM_INFLECTED = 0.05, 0.25
"""The shares of a name's documents up to which its surname never stands alone, and it is left as it is."""
GOVERNED = 0.25
"""From this share of its places, the base form follows a word that would put a person's name in another case."""
SAMPLE = 30


def things_among(engine: Engine, people: Sequence[Sightings]) -> list[Sightings]:
    """Those of the full names that the archive uses as it would a thing's."""
    common = [
        own
        for own in people
        if own.occurrences >= LEAST_DOCUMENTS
        and len(own.person.name.words) > 1
        and len(own.language.pack.manifest.conventions.cases) > 2
    ]
    unchanging = _with_few(engine, common, _inflected, SELDOM_INFLECTED)
    return [own for own in _with_few(engine, unchanging, _alone, SELDOM_ALONE) if _is_governed(engine, own)]


def _with_few(
    engine: Engine, people: Sequence[Sightings], clause: Callable[[Sightings], Clause], share: float
) -> list[Sightings]:
    """Those whose clause finds few documents: at most this share of the number that have their name."""
    counts = engine.count(Query(), list(map(clause, people))).parts if people else []
    return [own for own, count in zip(people, counts, strict=True) if count <= share * own.occurrences]


def _inflected(seen: Sightings) -> Clause:
    return WordClause(tuple(form for form in seen.full_forms if form != _base(seen)))


def _alone(seen: Sightings) -> Clause:
    surname = seen.person.name.surname
    return FormClause(tuple(seen.named.weights), surname) if surname else AllOf()


def _base(seen: Sightings) -> str:
    return folded_words(str(seen.person.name))


def _is_governed(engine: Engine, seen: Sightings) -> bool:
    # With equal scores the newest come first, and an index with no dates can answer too.
    hits = engine.search(Query(Scored(WordClause((_base(seen),)))), offset=0, limit=SAMPLE, detail="document").hits
    texts = [hit.document.content for hit in hits if hit.document]
    before = [
        LAST_WORD.search(text[max(0, start - 20) : start])
        for text in texts
        for start, _ in phrase_places(text, {_base(seen)})
    ]
    facts = [seen.language.facts(word[1]) for word in before if word]
    # A name that cannot inflect shows nothing after a preposition, but it shows a thing after a thing's noun.
    classes = {"prep"} if len(seen.full_forms) > 1 else {"subst"}
    governed = sum(not (own.classes.isdisjoint(classes) or own.is_noun_for_man) for own in facts)
    return governed >= GOVERNED * len(before) > 0
