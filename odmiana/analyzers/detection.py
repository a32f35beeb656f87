"""Which language a document is in."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from odmiana.model import Document

SAMPLE = 300
USUAL, USUAL_IN_CYRILLIC = "pl", "ru"
COUNTRIES = {"cz": "cs", "ua": "uk", "si": "sl"}
"""Their codes are often written for their languages'."""
HEAD_START, FOREIGN_LEAD = 8.0, 30.0
"""In nats. A few words tell little, so those two start ahead, and a language with no pack must win clearly."""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def language_code(document: Document, known: Iterable[str]) -> str:
    """By the document's `lang` field, such as `pl` or `pl-PL`, or else by its text."""
    declared = str(document.fields.get("lang") or "").replace("_", "-").partition("-")[0].strip().lower()
    if len(declared) == 2:
        return COUNTRIES.get(declared, declared)
    sample = document.content[:SAMPLE]
    scores: dict[str, float] = dict(_identifier().rank(sample.capitalize() if sample.isupper() else sample))
    for code in known:
        if code in scores:
            scores[code] += FOREIGN_LEAD + HEAD_START * (code in (USUAL, USUAL_IN_CYRILLIC))
    return max(scores, key=scores.__getitem__)
