"""Names whose bearers are known: from gold files, or made by giving several people in the news one name."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from odmiana.errors import InputError
from odmiana.indexer.readers import read
from odmiana.namesakes.evidence import Evidence
from odmiana.people.bearers import gather

SHARED_NAME = "Xan Xowalski"


class LabelledName(NamedTuple):
    """A name, its documents, and which of them are truly about each of its bearers."""

    name: str
    documents: list[Evidence]
    people: list[list[str]]
    """The ids of each person's documents."""


def gold_files(path: Path) -> list[Path]:
    """The JSON Lines files in a folder, or the one file given."""
    files = sorted(path.glob("*.jsonl*")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} has no JSON Lines files")
    return files


def read_case(path: Path, lang: str | Path | None = None) -> LabelledName:
    """Read a file such as `Jan_Kowalski.jsonl`, whose rows list their people in `entities`."""
    name, documents = path.name.partition(".jsonl")[0].replace("_", " "), list(read(path, keep_html=True))
    people = defaultdict(list)
    for document in documents:
        entities = document.fields.get("entities", [])
        if not (isinstance(entities, list) and all(isinstance(entity, str | int) for entity in entities)):
            raise InputError(f"{path}: the entities of {document.id!r} must be a list of people's ids")
        for entity in () if document.fields.get("discarded") else entities:
            people[entity].append(document.id)
    if not people:
        raise InputError(f"{path}: no row lists its people in `entities`")
    return LabelledName(name, gather(name, documents, lang), list(people.values()))


def renamed(evidence: Evidence) -> Evidence:
    """Give the article's person the shared name. Its title and address are cut back, since they may name them too."""
    text, spans, done = "", [], 0
    for start, end in evidence.spans:
        text += evidence.text[done:start]
        spans.append((len(text), len(text) + len(SHARED_NAME)))
        text, done = text + SHARED_NAME, end
    text += evidence.text[done:]
    title = text.partition("\n")[0][:100] if evidence.title else ""
    site = "/".join(evidence.url.split("/")[:4]).partition(",")[0]
    return replace(evidence, text=text, spans=tuple(spans), title=title, snippet="", url=site, given="")


def conflated(articles: Mapping[str, Sequence[Evidence]], most: int, random: Random) -> LabelledName:
    """Put up to `most` articles of each person under one name. An article that mentions two of them is left out."""
    holders = defaultdict(set)
    for person, own in articles.items():
        for article in own:
            holders[article.id].add(person)
    alone = [[article for article in own if len(holders[article.id]) == 1] for own in articles.values()]
    chosen = [random.sample(own, min(most, len(own))) for own in alone if own]
    documents = [renamed(article) for own in chosen for article in own]
    return LabelledName(SHARED_NAME, documents, [[article.id for article in own] for own in chosen])


def mixed(cases: Sequence[LabelledName], random: Random) -> LabelledName:
    """Put some pages of each name's commonest bearer under one name.

    Half the time the pages lose their addresses, so that training also sees plain texts.
    """
    documents, people, keeps_addresses = [], [], random.random() < 0.5
    for case in cases:
        commonest = max(case.people, key=len)
        own = [page for page in case.documents if page.id in commonest]
        own = random.sample(own, min(len(own), random.choice((4, 10, 30))))
        own = [_with_shared_name(page if keeps_addresses else replace(page, url=""), case.name) for page in own]
        documents += own
        people.append([page.id for page in own])
    return LabelledName(SHARED_NAME, documents, people)


def _with_shared_name(page: Evidence, name: str) -> Evidence:
    texts = {field: getattr(page, field) for field in ("text", "title", "meta", "url")}
    for old, new in zip(name.split(), SHARED_NAME.split(), strict=False):
        texts = {field: re.sub(re.escape(old), new, text, flags=re.IGNORECASE) for field, text in texts.items()}
    return replace(page, id=f"{name}/{page.id}", **texts)
