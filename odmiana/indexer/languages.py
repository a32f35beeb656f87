"""The languages that an index holds, as its settings record them."""

from collections.abc import Iterable, Mapping

from odmiana import packs
from odmiana.analyzers.language import Language, load

WITHOUT_PACK = "without_pack"
"""Set once the index has a document in a language that no pack reads."""


def references(settings: Mapping[str, str]) -> dict[str, str]:
    """Each language's code, with what `load` takes to get its pack, in the order in which they came."""
    return dict(zip(settings.get("lang", "").split(), settings.get("pack", "").split("\n"), strict=False))


def custom_languages(settings: Mapping[str, str]) -> dict[str, Language]:
    return {code: load(pack) for code, pack in references(settings).items() if pack not in packs.languages()}


def with_languages(settings: Mapping[str, str], languages: Iterable[Language]) -> dict[str, str]:
    """The settings once documents in these languages are added."""
    packs_used = [language.pack for language in languages]
    known = references(settings) | {pack.manifest.lang: pack.reference for pack in packs_used}
    fingerprints = {*settings.get("fingerprints", "").split(), *(pack.manifest.fingerprint for pack in packs_used)}
    return {"lang": " ".join(known), "pack": "\n".join(known.values()), "fingerprints": " ".join(sorted(fingerprints))}
