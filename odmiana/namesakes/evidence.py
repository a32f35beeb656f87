"""The types that grouping takes and returns."""

from typing import Literal, get_args

from msgspec import Struct

Method = Literal["learned", "uc3m13"]
METHODS: tuple[Method, ...] = get_args(Method)


class Evidence(Struct, frozen=True):
    """A document to be grouped, with what is already known of its mentions and its page."""

    id: str
    text: str
    """Title, snippet and body."""
    title: str = ""
    snippet: str = ""
    url: str = ""
    spans: tuple[tuple[int, int], ...] = ()
    """Where `text` mentions the person. With none, the name's words are looked for as they stand."""
    given: str = ""
    """The person's given name, if the query leaves it open. Documents that differ in it are never joined."""
    people: tuple[str, ...] = ()
    """The others who are mentioned, in the base form."""
    meta: str = ""
    emphasis: str = ""
    links: tuple[str, ...] = ()
    related_titles: str = ""
    related_snippets: str = ""


class Group(Struct, frozen=True):
    """The documents that seem to be about one person."""

    label: str
    size: int
    terms: tuple[str, ...]
    people: tuple[str, ...]
    ids: tuple[str, ...] = ()


class Namesakes(Struct, frozen=True):
    """The documents that mention a name, grouped by the person whom each seems to be about."""

    name: str
    groups: tuple[Group, ...]
    """Largest first. A document may be in two."""
    ungrouped: tuple[str, ...] = ()
    """The ids of the documents that are in none."""
