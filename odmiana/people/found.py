"""A name in a query, and what the index has for it."""

from dataclasses import dataclass, field

from odmiana.names.likeness import INITIAL, Likeness, Relation
from odmiana.names.morphology.readings import Parse
from odmiana.names.name import Name
from odmiana.people.context import Verdict
from odmiana.people.known_names import KnownNames

ALIAS = 0.9


@dataclass
class Found:
    """A name in a query, and the indexed names that stand for it."""

    typed: str
    name: Name
    accepted: dict[Name, Likeness] = field(default_factory=dict)
    documents: dict[Name, int] = field(default_factory=dict)
    """For every name that was looked at."""
    only_in: dict[Name, dict[str, Verdict]] = field(default_factory=dict)
    """The accepted names that count in some documents only, with each one's id and evidence."""
    id: str = ""
    """The register's id, if the name is one person's."""
    corrected: bool = False
    is_known: bool = False
    """The index has the name, though perhaps only where it does not mean the person."""
    titles: tuple[str, ...] = ()
    """The query's words that describe the person, which no hit needs."""

    @property
    def taken_for(self) -> str:
        """The spelling that most of the hits have, if it is not the typed one."""
        commonest = max(self.accepted, key=self.documents.__getitem__, default=None)
        return self.accepted[commonest].via if commonest else ""

    def restrict(self, known_names: KnownNames) -> None:
        """Keep to the names and documents that the directory's filters leave, and show no sign of the others."""
        visible = known_names.under(key for name in self.accepted for key in name.lookup_keys)
        self.is_known |= bool(self.accepted)
        self.accepted = {name: alike for name, alike in self.accepted.items() if name in visible}
        self.documents = visible
        self.only_in = {name: verdicts for name, verdicts in self.only_in.items() if name in self.accepted}
        for name in list(self.only_in):
            inside = {hit.id for hit in known_names.documents_naming(name)}
            self.only_in[name] = {found: verdict for found, verdict in self.only_in[name].items() if found in inside}
            if not self.only_in[name]:
                del self.accepted[name], self.only_in[name]
        if not self.accepted:
            self.name, self.corrected, self.id = Name("", self.typed), False, ""


@dataclass(kw_only=True)
class Resolution(Found):
    """Of a person."""

    parse: Parse
    aliases: list["Resolution"] = field(default_factory=list)
    relation: Relation = Relation.ALIAS
    """How this resolution, as one of another's `aliases`, is related to it."""
    put_right: str = ""
    """The typed words without their typo, if they are `corrected`."""

    @property
    def support(self) -> int:
        return sum(self.documents[name] for name in self.accepted) + sum(alias.support for alias in self.aliases)

    @property
    def is_found(self) -> bool:
        """An initial is too little to go on, unless the query has no more."""
        has_initial = any(len(word) == 1 for word in self.name.words)
        is_named = any(has_initial or alike is not INITIAL for alike in self.accepted.values())
        return is_named or self.is_known or any(alias.is_found for alias in self.aliases)

    @property
    def is_as_typed(self) -> bool:
        """False if the person was found only by putting a typo right, or under another spelling."""
        return not self.corrected and not (self.accepted and all(alike.via for alike in self.accepted.values()))

    def correcting(self, typed: str) -> "Resolution":
        """Make this resolution stand for mistyped words."""
        self.put_right, self.typed, self.corrected = self.typed, typed, True
        return self

    def add_spelling(self, other: "Resolution") -> None:
        """Also accept whoever was found under another spelling of the name."""
        self.aliases += [other, *other.aliases]
        other.typed, other.relation, other.aliases = str(other.name), Relation.SPELT, []

    def merge_aliases(self) -> None:
        for alias in self.aliases:
            for name, alike in alias.accepted.items():
                if name not in self.accepted:
                    self.accepted[name] = Likeness(min(alike.score, ALIAS), alias.relation, alias.typed)
                    self.documents[name] = alias.documents[name]
                    if name in alias.only_in:
                        self.only_in[name] = alias.only_in[name]
        self.aliases = []
