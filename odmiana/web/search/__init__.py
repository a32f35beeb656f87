"""The search page and its JSON API. docs/serving.md describes both."""

from odmiana.web.search.app import create_app
from odmiana.web.search.running import serve

__all__ = ["create_app", "serve"]
