"""Our own index as the tests see it."""

from contextlib import closing

import odmiana
from odmiana.engines import open_engine
from odmiana.engines.query import Query
from tests.maintenance.sites import articles


def build(target, count=12):
    with odmiana.Index(target, lang="pl") as index:
        index.add({"id": key, "date": "2020-01-02T03:04+02:00", **row} for key, row in articles(count).items())
    return contents(target)


def contents(target):
    """Each document with its names and mentions."""
    with closing(open_engine(target)) as engine:
        engine.refresh()
        return {hit.id: hit for hit in engine.search(Query(), offset=0, limit=None, detail="document").hits}


def edit(target, add=(), delete=()):
    with odmiana.Index(target) as index:
        index.delete(delete)
        index.add({"id": key, "text": text} for key, text in dict(add).items())


def finding(target, query):
    with odmiana.Index(target) as index:
        return sorted(hit.id for hit in index.search(query, size=None).hits)
