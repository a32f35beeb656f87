"""What an index records of how its documents were analysed."""

from collections.abc import Mapping
from hashlib import sha256

from msgspec import Struct, json

from odmiana.model import Kind


def pack_digest(content: bytes) -> str:
    """The name under which an index keeps a pack's file."""
    return sha256(content).hexdigest()


class IndexSettings(Struct, frozen=True):
    r"""Engines store settings as plain strings. This type is the only reader and writer of their format.

    >>> IndexSettings.from_stored({"lang": "pl sk", "pack": "pl\n/packs/sk.pack"}).packs
    {'pl': 'pl', 'sk': '/packs/sk.pack'}
    """

    kind: Kind = "person"
    packs: dict[str, str] = {}
    """Each language's code with what `load` takes to get its pack, in the order in which the languages came."""
    fingerprints: frozenset[str] = frozenset()
    """One for each combination of pack and labels that has analysed a document."""
    labels: str = ""
    """The labels as JSON Lines. They are parsed only where they are used."""
    has_unread: bool = False
    """Whether some document is in a language that no pack reads."""
    digests: dict[str, str] = {}
    """The digest of each of the user's packs, by its path. Release 0.1 recorded none."""

    @classmethod
    def from_stored(cls, stored: Mapping[str, str]) -> "IndexSettings":
        return cls(
            "taxon" if stored.get("kind") == "taxon" else "person",
            dict(zip(stored.get("lang", "").split(), stored.get("pack", "").split("\n"), strict=False)),
            frozenset(stored.get("fingerprints", "").split()),
            stored.get("labels", ""),
            bool(stored.get("without_pack")),
            json.decode(stored.get("pack_digests") or "{}", type=dict[str, str]),
        )

    @staticmethod
    def are_in(stored: Mapping[str, str]) -> bool:
        """False for a new index, to which no writer has saved its settings yet."""
        return "kind" in stored

    @staticmethod
    def with_labels(stored: Mapping[str, str], labels: str) -> dict[str, str]:
        """The stored settings with these labels. Whatever else they hold stays as it is."""
        return {**stored, "labels": labels}

    def stored(self) -> dict[str, str]:
        return {
            "kind": self.kind,
            "lang": " ".join(self.packs),
            "pack": "\n".join(self.packs.values()),
            "fingerprints": " ".join(sorted(self.fingerprints)),
            "labels": self.labels,
            "without_pack": "yes" if self.has_unread else "",
            "pack_digests": json.encode(self.digests, order="sorted").decode() if self.digests else "",
        }

    @property
    def first_pack(self) -> str | None:
        """The pack of the language that came first. An enriched index records one at most."""
        return next(iter(self.packs.values()), None)
