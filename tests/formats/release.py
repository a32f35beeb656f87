"""Write `release-0.1.zip`: one of each thing that release 0.1 stored, and what it answered from them.

This runs on that release's code, and borrows its test helpers. The texts are model-written.

    mkdir old && git archive d8fdfed odmiana tests demo | tar -x -C old
    PYTHONPATH=old python -P tests/formats/release.py SERVER_URL
"""

import json
import os
import shutil
import sys
import tempfile
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import msgspec

import odmiana
from odmiana import labels
from odmiana.engines.server.senders import DirectSender
from tests.conftest import call_server
from tests.formats import make
from tests.maintenance import sites

ARTICLES = Path(odmiana.__file__).resolve().parents[1] / "demo/articles.jsonl"
FULL_ROW = {
    "id": "pełny/1",
    "title": "Medal",
    "snippet": "Medal dla Adama Nowaka.",
    "text": "Medal wręczono Adamowi Nowakowi i Janowi Sokołowi.",
    "url": "https://example.org/medal",
    "tags": ["sport", "miasto"],
    "meta": {"words": 7, "draft": False},
}


def rows():
    with ARTICLES.open(encoding="utf-8") as lines:
        return [{"lang": "pl"} | row for row in (*map(json.loads, islice(lines, 20)), *make.ROWS, FULL_ROW)]


def fill(target, documents, **options):
    """Returns the documents as the index gives them back, and the hits of each full name that it lists."""
    with odmiana.Index(target, **options) as index:
        index.add(documents)
        names = [entry.name for entry in index.people(limit=None, brief=True) if " " in entry.name]
        hits = {name: sorted(hit.id for hit in index.search(name, size=None).hits) for name in names}
        return {"documents": {found.id: msgspec.to_builtins(found) for found in index.documents()}, "hits": hits}


def write_labels():
    labels.append_labels(Path("labels.jsonl"), tuple(make.LABELS))
    documents = [odmiana.Document("1", "Akcje Kmity tanieją. Zarząd Sokoła milczy.")]
    review = odmiana.Review(documents, "labels.jsonl", lang="pl")
    review.question()
    review.answer(True)
    review.undo()
    while review.question():
        review.answer(False)


def write_dump(path, url, lines):
    """In the form of `make.dump`."""
    (index,) = call_server("GET", f"{url}/_mapping").values()
    Path(path).write_bytes(json.dumps(index, ensure_ascii=False).encode() + b"\n" + b"".join(lines))


def write_all(server):
    write_labels()
    make.train(Path("lt.pack"))
    lithuanian = {"id": "1", "text": "Premija įteikta Tomui Kazlauskui už naują knygą."}
    taxa = {"id": "1", "text": "In the genus Dolichoderus only D. decollatus Smith, 1858 stings."}
    answers = {
        "news.db": fill("news.db", rows(), labels="labels.jsonl"),
        "own-pack.db": fill("own-pack.db", [lithuanian], lang="lt.pack"),
        "taxa.db": fill("taxa.db", [taxa], kind="taxon"),
    }
    odmiana.reindex("news.db")  # which leaves a kept build beside it

    for url in sites.fresh_names(server):
        with patch.object(DirectSender, "send", autospec=True, side_effect=DirectSender.send) as send:
            answers["server.ndjson"] = fill(url, rows(), labels="labels.jsonl")
        write_dump("server.ndjson", url, [call.args[3] for call in send.call_args_list if "/_bulk" in call.args[2]])

    for url in sites.fresh_names(server):
        sites.create(url, {row["id"]: row for row in rows()})
        odmiana.enrich(url, ["title", "snippet", "text"], labels="labels.jsonl")
        pairs = [({"index": {"_id": key}}, source) for key, source in sites.sources(url).items()]
        write_dump("enriched.ndjson", url, [json.dumps(row).encode() + b"\n" for pair in pairs for row in pair])

    Path("answers.json").write_text(json.dumps(answers | {"folder": str(Path.cwd())}), encoding="utf-8")


if __name__ == "__main__":
    archive = Path(__file__).resolve().with_name("release-0.1")
    sys.path[:] = [str(Path(entry).resolve()) for entry in sys.path]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_all(sys.argv[1])
        shutil.make_archive(str(archive), "zip")
