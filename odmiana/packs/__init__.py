"""Each language as data: a zip file of a manifest and tables, which are read on first use."""

import zipfile
import zlib
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import msgspec

from odmiana.errors import PackError
from odmiana.packs.schema import (
    FORMAT_VERSION,
    Ending,
    Grammar,
    Guess,
    Manifest,
    Models,
    NameRow,
    Spellings,
)
from odmiana.packs.table import TrieTable

BUNDLED = Path(__file__).parent
SPELLINGS = BUNDLED / "spellings.json"
COMMON_WORDS = BUNDLED / "common.words"
_COUNTRIES = {"cz": "cs", "ua": "uk", "si": "sl", "rs": "sr"}
"""Country codes that are often written in place of a language's code."""


def languages() -> list[str]:
    """The codes of the bundled languages."""
    return sorted(path.stem for path in BUNDLED.glob("*.pack"))


def code_of(declared: str) -> str:
    """The language's code in a tag such as `pl-PL`, or in its country's code."""
    code = declared.replace("_", "-").partition("-")[0].strip().lower()
    return _COUNTRIES.get(code, code)


def find(lang: str | Path) -> Path:
    """The file for a bundled language's code, or for a path."""
    if isinstance(lang, str) and lang.lower() in languages():
        return BUNDLED / f"{lang.lower()}.pack"
    if not Path(lang).is_file():
        raise PackError(f"no language pack {str(lang)!r}: give one of {', '.join(languages())}, or a pack's path")
    return Path(lang).resolve()


def spellings() -> Spellings:
    """The bundled costs of respelling a name, which all languages share."""
    return msgspec.json.decode(SPELLINGS.read_bytes(), type=Spellings)


@cache
def common_words() -> "Pack":
    """A pack that has only `frequencies`, for the rules about taxa."""
    return Pack(COMMON_WORDS)


def write(path: Path, manifest: Manifest, members: Mapping[str, bytes]) -> None:
    """Write a pack whose bytes depend on its content alone."""
    check_replaceable(path)
    draft = path.with_name(f"{path.name}.odmiana-draft")
    try:
        with zipfile.ZipFile(draft, "w") as archive:
            described = msgspec.json.format(msgspec.json.encode(manifest, order="deterministic"))
            for name, data in {"manifest.json": described, **members}.items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        draft.replace(path)
    except OSError as error:
        raise PackError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(path: Path) -> None:
    """A pack takes the place only of an empty file, or of a pack whose format is not newer."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    try:
        with zipfile.ZipFile(path) as archive:
            is_replaceable = msgspec.json.decode(archive.read("manifest.json"))["format_version"] <= FORMAT_VERSION
    except (OSError, KeyError, TypeError, zipfile.BadZipFile, zlib.error, msgspec.DecodeError):
        is_replaceable = False
    if not is_replaceable:
        raise PackError(f"{path} is not a pack that this Odmiana reads, so it stays: remove it, or give another path")


class Pack:
    """A language's data file. Its manifest is read at once, and each table on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        described = self.read("manifest.json")
        try:
            version = msgspec.json.decode(described, type=dict).get("format_version")
            if version not in range(1, FORMAT_VERSION + 1):
                raise PackError(f"{path} has pack format {version}; this Odmiana reads {FORMAT_VERSION}: upgrade it")
            self.manifest = msgspec.json.decode(described, type=Manifest)
        except msgspec.DecodeError as error:
            raise PackError(f"{path} has a damaged manifest: {error}") from error

    @property
    def reference(self) -> str:
        """What `find` takes to come to this pack again."""
        return self.path.stem if self.path.parent == BUNDLED else str(self.path)

    def read(self, member: str) -> bytes:
        try:
            with zipfile.ZipFile(self.path) as archive:
                return archive.read(member)
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise PackError(f"{self.path} is not a readable language pack: {error}") from error

    @cached_property
    def grammar(self) -> Grammar:
        return msgspec.msgpack.decode(self.read("grammar"), type=Grammar)

    @cached_property
    def names(self) -> TrieTable[tuple[NameRow, ...]]:
        """The listed names, by their base forms in lower case."""
        return TrieTable(self.read("names"), tuple[NameRow, ...])

    @cached_property
    def rules(self) -> TrieTable[tuple[int, ...]]:
        """Every pattern that any paradigm allows, by the reversed ending that it strips."""
        return TrieTable(self.read("rules"), tuple[int, ...])

    @cached_property
    def endings(self) -> TrieTable[Ending]:
        """The likely patterns of unlisted names, by the form's reversed ending."""
        return TrieTable(self.read("endings"), Ending)

    @cached_property
    def guesses(self) -> TrieTable[Guess]:
        """The likely paradigms of unlisted names, by the base form's reversed ending."""
        return TrieTable(self.read("guesses"), Guess)

    @cached_property
    def words(self) -> TrieTable[tuple[str, ...]]:
        """What dictionaries and word lists say of a word, by its form in lower case."""
        return TrieTable(self.read("words"), tuple[str, ...])

    @cached_property
    def stems(self) -> TrieTable[tuple[tuple[str, ...], ...]]:
        """The sets of endings that a common word takes, all folded, by its stem."""
        return TrieTable(self.read("stems"), tuple[tuple[str, ...], ...])

    @cached_property
    def analogies(self) -> TrieTable[tuple[tuple[int, tuple[str, ...]], ...]]:
        """How many letters to strip from an unknown common word, and the endings to add, by its reversed ending."""
        return TrieTable(self.read("analogies"), tuple[tuple[int, tuple[str, ...]], ...])

    @cached_property
    def frequencies(self) -> TrieTable[int]:
        """Each folded word's frequency, in tenths of a Zipf value."""
        return TrieTable(self.read("frequencies"), int)

    @cached_property
    def models(self) -> Models:
        return msgspec.msgpack.decode(self.read("models"), type=Models)
