"""Short ways to make records and queries."""

from odmiana.engines import Engine
from odmiana.engines.protocol import IndexedName, Record
from odmiana.engines.query import Query, WordClause, naming
from odmiana.model import Document

JAN = "Kowalski|Jan||m"
JANINA = "Kowalska|Janina||f"
NOWAK = "Nowak|Jan||m"


def keys_of(name: str) -> tuple[str, ...]:
    surname, _, rest = name.lower().partition("|")
    return surname, "~" + rest.partition("|")[0]


def record(document_id, words="", names=None, *, tags=(), **document) -> Record:
    indexed = tuple(IndexedName(name, keys_of(name), level) for name, level in (names or {}).items())
    return Record(Document(document_id, **{"text": words, **document}), "pl", words, indexed, tags=tags)


def store(engine: Engine, *records: Record) -> None:
    assert engine.write(records) == []
    engine.refresh()


def named(*names: str) -> Query:
    return Query(naming(names))


def worded(*phrases: str) -> Query:
    return Query(WordClause(phrases))


def found(engine: Engine, query: Query | None = None, order="score") -> list[str]:
    page = engine.search(query or Query(), offset=0, limit=None, detail="id", order=order)
    assert page.total == len(page.hits)
    return [hit.id for hit in page.hits]
