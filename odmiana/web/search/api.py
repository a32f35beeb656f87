"""The JSON endpoints. Each one parses, calls the index and encodes."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends, Query, Response

from odmiana.engines.protocol import Order
from odmiana.errors import InputError
from odmiana.index import LARGEST_PAGE, Index
from odmiana.indexer.readers import parse_date
from odmiana.model import Kind
from odmiana.people.results import Entry
from odmiana.plugin.results import Results

LAST_PAGE, MOST_PEOPLE, MOST_FIELDS = 100_000, 100, 50
AT_ONCE = 8
"""Searches that run side by side. More would not be faster, and each needs a connection with a cache of its own."""
REFERENCE = "#/components/schemas/{name}"

Since = Annotated[str, Query(description="From this day on, such as 2018-04-21.")]
Until = Annotated[str, Query(description="Up to and including this day.")]
Fields = Annotated[
    list[str] | None,
    Query(max_length=MOST_FIELDS, description="NAME=VALUE. Of several values for one name, any will do."),
]


class People(msgspec.Struct):
    people: list[Entry]


class Health(msgspec.Struct):
    status: str
    documents: int
    lang: str
    """Empty for taxa."""
    kind: Kind


class Failure(msgspec.Struct):
    error: str


BODIES = (Results, People, Health, Failure)


def router(index: Index) -> APIRouter:
    api = APIRouter(prefix="/api")
    turns = asyncio.Semaphore(AT_ONCE)

    async def turn() -> AsyncIterator[None]:
        async with turns:
            yield

    in_turn = [Depends(turn)]

    @api.get("/search", operation_id="search", responses=_responses(Results), dependencies=in_turn)
    def search(
        q: Annotated[str, Query(description="Persons and topic words. An empty query lists every document.")],
        page: Annotated[int, Query(ge=1, le=LAST_PAGE)] = 1,
        size: Annotated[int, Query(ge=0, le=LARGEST_PAGE)] = 10,
        since: Since = "",
        until: Until = "",
        field: Fields = None,
        order: Order = "score",
        exact: Annotated[bool, Query(description="Search for the words as they are.")] = False,
        eponyms: Annotated[bool, Query(description="Also find streets and the like named after a person.")] = False,
        explain: Annotated[bool, Query(description="Give each hit's score in parts.")] = False,
        panel: Annotated[bool, Query(description="Add forms, a timeline and companions, over all the hits.")] = False,
        form: Annotated[str, Query(description="Only where the first person's name is written so.")] = "",
        groups: Annotated[bool, Query(description="Add the people who may share the first person's name.")] = False,
        group: Annotated[int | None, Query(ge=1, description="Only this one of the groups, counted from 1.")] = None,
    ) -> Response:
        """Find the documents that have all the query's persons and topic words. Offsets count code points."""
        return _json(
            index.search(
                q,
                page=page,
                size=size,
                since=_date(since),
                until=_date(until),
                fields=_fields(field),
                order=order,
                exact=exact,
                eponyms=eponyms,
                explain=explain,
                panel=panel,
                form=form,
                groups=groups,
                group=group,
            )
        )

    @api.get("/people", operation_id="people", responses=_responses(People), dependencies=in_turn)
    def people(
        q: Annotated[str, Query(description="The beginning of a name, from any of its words on.")] = "",
        limit: Annotated[int, Query(ge=1, le=MOST_PEOPLE)] = 10,
        since: Since = "",
        until: Until = "",
        field: Fields = None,
        brief: Annotated[bool, Query(description="Leave out forms and companions, as completion does.")] = False,
    ) -> Response:
        """List or complete the people in the index, commonest first."""
        found = index.people(q, limit=limit, since=_date(since), until=_date(until), fields=_fields(field), brief=brief)
        return _json(People(found))

    @api.head("/health", include_in_schema=False)
    @api.get("/health", operation_id="health", responses=_responses(Health))
    def health() -> Response:
        """Answer 200 while the index can be searched."""
        found = index.search("", size=0)
        return _json(Health("ok", found.total, index.language.code if found.kind == "person" else "", found.kind))

    return api


def _responses(body: type) -> dict[int | str, dict[str, Any]]:
    described = {200: ("The answer", body), "4XX": ("A bad request", Failure), 503: ("No usable index", Failure)}
    return {
        str(status): {
            "description": description,
            "content": {"application/json": {"schema": {"$ref": REFERENCE.format(name=kind.__name__)}}},
        }
        for status, (description, kind) in described.items()
    }


def _json(body: object) -> Response:
    return Response(msgspec.json.encode(body), media_type="application/json")


def _date(text: str) -> datetime | None:
    return parse_date(text) if text else None


def _fields(pairs: list[str] | None) -> dict[str, list[str]]:
    fields = defaultdict(list)
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not (name and equals):
            raise InputError(f"field: {pair!r} is not NAME=VALUE")
        fields[name].append(value)
    return fields
