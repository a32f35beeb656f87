"""Which language a document is in."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from odmiana.model import Document

DETECTION_CHARACTERS = 300
USUAL, USUAL_IN_CYRILLIC = "pl", "ru"
COUNTRIES = {"cz": "cs", "ua": "uk", "si": "sl"}
"""Country codes that are often written in place of a language's code."""
HEAD_START, FOREIGN_LEAD = 8.0, 30.0
"""Log odds. A few words tell little, so the usual languages start ahead, and one with no pack must win clearly."""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def language_code(document: Document, known: Iterable[str]) -> str:
    """A document's language: its `lang` field, such as `pl` or `pl-PL`, or else a guess from its text."""
    declared = str(document.fields.get("lang") or "").replace("_", "-").partition("-")[0].strip().lower()
    if len(declared) == 2:
        return COUNTRIES.get(declared, declared)
    sample = document.content[:DETECTION_CHARACTERS]
    scores: dict[str, float] = dict(_identifier().rank(sample.capitalize() if sample.isupper() else sample))
    for code in known:
        if code in scores:
            scores[code] += FOREIGN_LEAD + HEAD_START * (code in (USUAL, USUAL_IN_CYRILLIC))
    return max(scores, key=scores.__getitem__)
