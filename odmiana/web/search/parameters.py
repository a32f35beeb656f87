"""Reading a URL's query string into a struct that declares the parameters."""

from functools import cache
from typing import TypeVar
from urllib.parse import parse_qs

import msgspec
from msgspec.structs import FieldInfo

from odmiana.web.search.failures import BadParameterError

Parameters = TypeVar("Parameters", bound=msgspec.Struct)

_SWITCHES = dict.fromkeys(("on", "yes", "y", "t"), "true") | dict.fromkeys(("off", "no", "n", "f"), "false")


def read_parameters(query: str, declared: type[Parameters]) -> Parameters:
    """Unknown parameters are ignored. One that is repeated keeps its last value, unless it is declared as a list.

    >>> class Paging(msgspec.Struct):
    ...     page: int = 1
    >>> read_parameters("page=2&other=x", Paging)
    Paging(page=2)
    """
    given = parse_qs(query, keep_blank_values=True)
    values = {}
    for field in _fields(declared):
        if field.name in given:
            values[field.name] = _value(field, given[field.name])
        elif field.required:
            raise BadParameterError(f"{field.name}: field required")
    return declared(**values)


@cache
def _fields(declared: type[msgspec.Struct]) -> tuple[FieldInfo, ...]:
    return msgspec.structs.fields(declared)


def _value(field: FieldInfo, texts: list[str]) -> object:
    last = _SWITCHES.get(texts[-1].lower(), texts[-1]) if isinstance(field.default, bool) else texts[-1]
    try:
        return msgspec.convert(texts if field.default_factory is list else last, field.type, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`", "").removesuffix(", got str")
        raise BadParameterError(f"{field.name}: {cause[0].lower()}{cause[1:]}") from error
