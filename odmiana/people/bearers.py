"""Namesakes among documents or hits: gathers what the analyzers know, and hands it to the grouping."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from odmiana import packs
from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.detection import language_code
from odmiana.analyzers.language import LONGEST_NAME, load
from odmiana.engines.protocol import EngineHit
from odmiana.errors import InputError
from odmiana.model import Document, Mention
from odmiana.names.compare import Policy, compare
from odmiana.names.name import name_of
from odmiana.namesakes.evidence import Evidence, Method, Namesakes
from odmiana.text import fold, folded_words

LONGEST_TEXT, HEAD, WINDOW = 30_000, 10_000, 1000
"""In characters. Of a longer text, only the head and what surrounds the name are read."""
LANGUAGE_SAMPLE = 15


def group_namesakes(
    name: str, documents: Iterable[Document], *, lang: str | Path | None = None, method: Method = "learned"
) -> Namesakes:
    """Group documents by which bearer of `name` they are about. With no `lang`, each one's own language is used."""
    from odmiana.namesakes.grouping import group  # NumPy is slow to import

    return group(name, gather(name, documents, lang), method)


def group_hits(name: str, hits: Sequence[EngineHit], spellings: Collection[str], method: Method) -> Namesakes:
    """`spellings` are the index's names that stand for the person."""
    from odmiana.namesakes.grouping import group

    return group(name, from_hits(name, hits, spellings), method)


def from_hits(name: str, hits: Sequence[EngineHit], spellings: Collection[str]) -> list[Evidence]:
    found = [_with_mentions(_evidence(hit.document), hit.mentions, spellings, name) for hit in hits if hit.document]
    return [_shortened(evidence, name) for evidence in found]


def gather(name: str, documents: Iterable[Document], lang: str | Path | None) -> list[Evidence]:
    if len(name) > LONGEST_NAME or not any(map(str.isalpha, name)):
        raise InputError(f"{name[:40]!r} is not a name: one has letters, and up to {LONGEST_NAME} characters")
    documents = list(documents)
    if not all(isinstance(document, Document) for document in documents):
        raise InputError("namesakes are grouped among Documents: make them with odmiana.Document or odmiana.read(path)")
    pairs = [(_with_page(_evidence(document), document), document.fields.get("lang")) for document in documents]
    found = [evidence for evidence, _ in pairs]
    texts = [Document(evidence.id, evidence.text, fields={"lang": lang}) for evidence, lang in pairs]
    if lang or _has_pack(texts):
        found = list(_analysed(name, found, texts, lang))
    return [_shortened(evidence, name) for evidence in found]


def _has_pack(texts: Sequence[Document]) -> bool:
    """Judged on several documents, since a short one in any language passes for Polish."""
    filled = [text for text in texts if text.text.strip()]
    sample, known = filled[:: len(filled) // LANGUAGE_SAMPLE + 1], packs.languages()
    return 2 * sum(language_code(text, known) in known for text in sample) > len(sample)


def _analysed(
    name: str, found: Sequence[Evidence], texts: Sequence[Document], lang: str | Path | None
) -> Iterator[Evidence]:
    read = [(code, mentions) for _, code, mentions in Analysis(lang=lang).mentions(texts, whole=False)]
    accepted = _spellings_of(name, read, lang, Policy.SPELLINGS)
    # As in a search, other languages' spellings count when the name itself is not there.
    if not any(accepted):
        accepted = _spellings_of(name, read, lang, Policy.TRANSCRIPTION)
    for evidence, (_, mentions), spellings in zip(found, read, accepted, strict=True):
        if mentions is None or spellings or f" {folded_words(name)} " in f" {folded_words(evidence.text)} ":
            yield _with_mentions(evidence, mentions or (), spellings, name)
        else:  # A pack read it and nobody has the name, so it is evidence of nothing.
            yield Evidence(evidence.id, "")


def _spellings_of(
    name: str, read: Sequence[tuple[str, Sequence[Mention] | None]], lang: str | Path | None, policy: Policy
) -> list[set[str]]:
    """For each document's language code and mentions, the spellings among them that stand for the name."""
    languages = {code: load(lang or code) for code, mentions in read if mentions}
    # A gender guessed from the name alone must not shut out some of its bearers.
    wanted = {code: replace(language.name(name), gender="") for code, language in languages.items()}
    return [
        {
            spelling
            for mention in mentions or ()
            for spelling in mention.names
            if compare(wanted[code], name_of(spelling), policy, languages[code])
        }
        for code, mentions in read
    ]


def _with_mentions(evidence: Evidence, mentions: Iterable[Mention], spellings: Collection[str], name: str) -> Evidence:
    """Sorts the mentions into the person's own, which have one of the `spellings`, and other people's."""
    own = []
    people: dict[str, None] = {}
    for mention in mentions:
        if any(spelling in spellings for spelling in mention.names):
            own.append(mention)
        elif mention.names and name_of(mention.names[0]).is_person:
            people[mention.person] = None
    givens = Counter(_given(mention.names[0]) for mention in own) if len(name.split()) == 1 else Counter()
    del givens[""]
    # Where no pack read the text, the name's own words find more than pairs of capitalised words do.
    spans = tuple((mention.start, mention.end) for mention in own if not name_of(mention.names[0]).is_literal)
    return replace(evidence, spans=spans, people=tuple(people), given=next(iter(givens)) if len(givens) == 1 else "")


@lru_cache(maxsize=1 << 12)
def _given(spelling: str) -> str:
    name = name_of(spelling)
    is_spelt_out = name.is_person and name.given_words and len(name.given_words[0]) > 1
    return name.unfolded(name.given_words[0]).title() if is_spelt_out else ""


def _evidence(document: Document) -> Evidence:
    related = document.fields.get("related")
    return Evidence(
        document.id,
        document.content,
        document.title,
        document.snippet,
        document.url,
        related_titles=_joined(related, "title"),
        related_snippets=_joined(related, "snippet"),
    )


def _with_page(evidence: Evidence, document: Document) -> Evidence:
    if not isinstance(html := document.fields.get("html"), str):
        return evidence
    from odmiana.namesakes.markup import parse_page

    page = parse_page(html)
    whole = replace(document, title=document.title or page.title, text=document.text or page.text)
    return replace(
        evidence, text=whole.content, title=whole.title, meta=page.meta, emphasis=page.emphasis, links=page.links
    )


def _joined(related: Any, key: str) -> str:
    rows = related if isinstance(related, list) else ()
    return "\n".join(row[key] for row in rows if isinstance(row, Mapping) and isinstance(row.get(key), str))


def _shortened(evidence: Evidence, name: str) -> Evidence:
    text = evidence.text
    if len(text) <= LONGEST_TEXT:
        return evidence
    pieces, spans, done, length = [text[:HEAD]], [], HEAD, HEAD
    for start, end in evidence.spans or _places(text, name):
        if length >= LONGEST_TEXT:
            break
        if end + WINDOW > done:
            pieces.append(text[max(done, start - WINDOW) : end + WINDOW])
            done, length = min(end + WINDOW, len(text)), length + len(pieces[-1])
        spans.append((start - done + length, end - done + length))
    return replace(evidence, text="".join(pieces), spans=tuple(spans) if evidence.spans else ())


def _places(text: str, name: str) -> list[tuple[int, int]]:
    """Where the surname stands: beside the given name, if it ever does."""
    words = name.split()
    found = [match.span() for match in re.finditer(re.escape(words[-1]), text, re.IGNORECASE)]
    return [
        (start, end) for start, end in found if fold(words[0]) in fold(text[max(0, start - 30) : end + 30])
    ] or found
