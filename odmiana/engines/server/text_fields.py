"""Where an application's mapping indexes the text that `enrich` read."""

from collections.abc import Sequence

from msgspec import Struct

from odmiana.engines.server.connection import Json
from odmiana.engines.server.foreign import field_definitions
from odmiana.engines.server.layout import TEXT_TYPES


class TextField(Struct, frozen=True):
    """A field in which words can be looked up."""

    name: str
    has_positions: bool
    nested_in: str = ""
    """The path of the nested documents that hold the field, if any do."""


def text_fields_of(mappings: Sequence[Json], paths: Sequence[str]) -> tuple[TextField, ...]:
    """The fields that index these `_source` paths. One has positions only if it has them in every index."""
    found: dict[str, TextField] = {}
    for mapping in mappings:
        definitions = dict(field_definitions(mapping))
        for field in (field for path in paths for field in _indexing(definitions, path)):
            if field.name not in found or not field.has_positions:
                found[field.name] = field
    return tuple(found.values())


def _indexing(definitions: dict[str, Json], path: str) -> list[TextField]:
    """The path's own field if that is text, or else a sub-field or `copy_to` target that is, or else a keyword."""
    own = definitions.get(path, {})
    choices = {path: own} | {f"{path}.{suffix}": field for suffix, field in own.get("fields", {}).items()}
    choices |= {target: definitions.get(target, {}) for target in own.get("copy_to", ())}
    indexed = [name for name, field in choices.items() if field and field.get("index", True)]
    texts = [name for name in indexed if choices[name].get("type") in TEXT_TYPES]
    return [
        TextField(name, _has_positions(choices[name]), _nesting(definitions, name)) for name in (texts or indexed)[:1]
    ]


def _has_positions(definition: Json) -> bool:
    return definition.get("type") == "text" and definition.get("index_options") not in ("docs", "freqs")


def _nesting(definitions: dict[str, Json], name: str) -> str:
    nested = [path for path, field in definitions.items() if field.get("type") == "nested"]
    return max((path for path in nested if name.startswith(f"{path}.")), key=len, default="")
