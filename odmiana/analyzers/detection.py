"""Which language a document is in, and its names in that language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from odmiana import packs
from odmiana.analyzers.language import Language, load
from odmiana.batching import batches
from odmiana.model import Document, Mention

SAMPLE = 300
BATCH_CHARACTERS, SMALLEST = 1_000_000, 4_000
"""A short document counts as one of the smallest size, so a batch has 250 at most."""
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


def analyse(
    documents: Iterable[Document],
    language: Language | None,
    *,
    whole: bool,
    custom: Mapping[str, Language] | None = None,
) -> Iterator[tuple[Document, str, list[Mention] | None]]:
    """Each document with its language's code and its mentions, eponyms included; None where no pack fits.

    With no `language` each document's own is used, `custom` packs before bundled ones. `whole` reads the
    title and snippet too.
    """
    custom = custom or {}
    known = [*packs.languages(), *custom]
    for batch in batches(documents, lambda document: max(len(document.text), SMALLEST), BATCH_CHARACTERS):
        codes = [language.code if language else language_code(document, known) for document in batch]
        places = defaultdict(list)
        for at, code in enumerate(codes):
            places[code].append(at)
        found: dict[int, list[Mention]] = {}
        for code, own in places.items():
            if language or code in known:
                texts = [batch[at].content if whole else batch[at].text for at in own]
                found.update(
                    zip(
                        own, (language or custom.get(code) or load(code)).extract_many(texts, eponyms=True), strict=True
                    )
                )
        yield from ((document, codes[at], found.get(at)) for at, document in enumerate(batch))
