"""`person:ID` in a text query on an enriched index."""

import re
from typing import NamedTuple

from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.language import Language
from odmiana.engines.query import Query, WordClause
from odmiana.engines.server.connection import Connection
from odmiana.engines.server.enriched_engine import EnrichedEngine, EnrichedMapping, read_enriched
from odmiana.engines.server.enriched_queries import EnrichedTranslator
from odmiana.indexer.enriched_reader import EnrichedReader
from odmiana.indexer.kept_packs import pack_copies
from odmiana.people.aliases import Aliases
from odmiana.people.register import Register, RegisteredPerson
from odmiana.plugin.query import PERSON_ID
from odmiana.plugin.rewriting.expansion import Named, with_other_words
from odmiana.plugin.rewriting.leaves import Json, Leaf, reads

MOST_IDS = 4
"""In one text, which bounds the look-ups that a request can cause."""
_TOKEN = re.compile(rf"(?<!\S)({PERSON_ID})(?!\S)")


class AskedById(NamedTuple):
    """The persons whose ids a text gives, and the text around those."""

    persons: list[RegisteredPerson]
    gaps: list[str]
    mapping: EnrichedMapping


def has_ids(leaf: Leaf) -> bool:
    """A phrase asks for its very words, and in a query string `person:` may be one of the application's fields."""
    is_plain = not (leaf.is_query_string or leaf.is_phrase)
    return is_plain and 0 < len(_TOKEN.findall(leaf.wording.words)) <= MOST_IDS


def look_up(connection: Connection, text: str, language: Language, aliases: Aliases) -> AskedById | None:
    """None unless the index's register knows every id in the text."""
    if (mapping := read_enriched(connection)) is None:
        return None
    engine, settings = EnrichedEngine(connection, mapping, EnrichedReader()), mapping.enrichment.settings
    analysis = Analysis(settings, pack_copies=pack_copies(engine, settings))
    register = Register(engine, analysis.saved_languages or [language], aliases, is_multilingual=False)
    pieces = _TOKEN.split(text)
    persons = [person for token in pieces[1::2] if (person := register.by_id(token.partition(":")[2]))]
    return AskedById(persons, pieces[::2], mapping) if len(persons) == len(pieces[1::2]) else None


def by_ids(leaf: Leaf, asked: AskedById) -> Json:
    """The persons' documents, with the rest of the text as strictly as the leaf asks for it."""
    persons = [_documents_of(person, leaf, asked.mapping) for person in asked.persons]
    return with_other_words(leaf, Named((), (), asked.gaps), persons)


def _documents_of(person: RegisteredPerson, leaf: Leaf, mapping: EnrichedMapping) -> Json:
    found: Json = EnrichedTranslator(mapping.text_fields, "").search(Query(person.clause))["query"]
    searched = [own for own in mapping.text_fields if any(reads(field, own.name) for field in leaf.fields)]
    if len(searched) == len(mapping.text_fields):
        return found
    # The name fields must not give away what only a field outside the query says.
    forms = (*person.sightings.forms, *person.sightings.surname_forms) if person.sightings else ()
    shown = EnrichedTranslator(searched, "").filter(WordClause(forms))
    return {"bool": {"must": found, "filter": shown}}
