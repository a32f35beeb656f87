"""The API's OpenAPI description, made from the structs that its routes read and write."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import msgspec

from odmiana.web.search.api import ApiRoute
from odmiana.web.search.failures import Failure

_REFERENCE = "#/components/schemas/{name}"


def describe(routes: Mapping[str, ApiRoute]) -> dict[str, Any]:
    """An OpenAPI 3.1 document for the routes, which are given by path."""
    bodies = [Failure, *(route.body for route in routes.values() if not route.media_types)]
    return {
        "openapi": "3.1.0",
        "info": {"title": "Odmiana", "version": version("odmiana")},
        "paths": {path: {"get": _operation(route)} for path, route in routes.items()},
        "components": {"schemas": msgspec.json.schema_components(bodies, ref_template=_REFERENCE)[1]},
    }


def _operation(route: ApiRoute) -> dict[str, Any]:
    declared = msgspec.json.schema(route.parameters)["$defs"][route.parameters.__name__]
    return {
        "operationId": route.answer.__name__,
        "description": route.answer.__doc__,
        "parameters": [
            {
                "name": name,
                "in": "query",
                "required": name in declared["required"],
                "description": schema.get("description", ""),
                "schema": schema,
            }
            for name, schema in declared["properties"].items()
        ],
        "responses": {
            "200": _download(route) if route.media_types else _response("The answer", route.body),
            "4XX": _response("A bad request", Failure),
            "503": _response("No usable index", Failure),
        },
    }


def _download(route: ApiRoute) -> dict[str, Any]:
    return {"description": "The answer", "content": {media_type: {} for media_type in route.media_types}}


def _response(description: str, body: type) -> dict[str, Any]:
    schema = {"$ref": _REFERENCE.format(name=body.__name__)}
    return {"description": description, "content": {"application/json": {"schema": schema}}}
