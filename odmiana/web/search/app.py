"""The application: the API, the page's files, and errors as one line of JSON."""

import logging
import mimetypes
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import msgspec
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from odmiana.errors import InputError, MissingIndexError, OdmianaError
from odmiana.index import Index
from odmiana.web.search import api
from odmiana.web.search.guard import Guard

_log = logging.getLogger(__name__)


def create_app(index: Index, *, allow_hosts: Iterable[str] = ()) -> FastAPI:
    """A read-only ASGI application. It answers to IP addresses, `localhost` and the names in `allow_hosts`."""
    # Windows may call scripts plain text, which browsers then refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    # FastAPI's documentation pages are off because they load scripts from elsewhere.
    app = FastAPI(
        title="Odmiana", version=version("odmiana"), openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    app.include_router(api.router(index))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard, hosts=list(allow_hosts))
    for kind in (OdmianaError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _failure)
    schemas = msgspec.json.schema_components(api.BODIES, ref_template=api.REFERENCE)[1]
    app.openapi().setdefault("components", {}).setdefault("schemas", {}).update(schemas)
    return app


def _failure(_request: Request, error: Exception) -> JSONResponse:
    match error:
        case HTTPException():
            return JSONResponse({"error": error.detail.lower()}, error.status_code, error.headers)
        case RequestValidationError():
            first = error.errors()[0]
            return JSONResponse({"error": f"{first['loc'][1]}: {first['msg'].lower()}"}, 400)
        case InputError():
            return JSONResponse({"error": str(error)}, 400)
        case MissingIndexError():
            return JSONResponse({"error": "there is no index yet"}, 503)
    # Paths and addresses are for the operator, not for visitors.
    _log.error("%s", error)
    return JSONResponse({"error": "the index cannot be read: the server's log has the cause"}, 503)
