"""How many names of places, clubs and firms get a worse first page from the rewriter.

    python benchmarks/other_names.py http://localhost:9200 GOLD.jsonl.xz [GOLD.jsonl.xz ...] [--enrich]

The gold files are SlavicNER news: `{id, text, entities: [{type, base, id}]}`. The names are drawn from the places and
organisations that three documents have. A page is worse if fewer of its ten hits mention that entity, under either
operator of `match`.
"""

import argparse
import json
import lzma
import random
import uuid
from collections import Counter, defaultdict
from typing import Any
from urllib.request import Request, urlopen

import odmiana

NAMES, LEAST_DOCUMENTS = 200, 3


def call(method: str, url: str, *rows: Any) -> Any:
    body = "".join(json.dumps(row) + "\n" for row in rows).encode()
    with urlopen(Request(url, body or None, {"content-type": "application/json"}, method=method)) as reply:
        return json.load(reply)


def drawn_names(documents: list[Any], seed: int) -> dict[str, set[str]]:
    """Each entity's commonest base form, with the documents that mention it."""
    bases: dict[str, Counter[str]] = defaultdict(Counter)
    mentioning = defaultdict(set)
    for document in documents:
        for entity in document["entities"]:
            if entity["type"] in ("LOC", "ORG") and entity.get("base") and entity.get("id"):
                bases[entity["id"]][entity["base"]] += 1
                mentioning[entity["id"]].add(document["id"])
    names: dict[str, set[str]] = defaultdict(set)
    for key, counts in bases.items():
        names[counts.most_common(1)[0][0]] |= mentioning[key]
    common = sorted(name for name, ids in names.items() if len(ids) >= LEAST_DOCUMENTS)
    return {name: names[name] for name in random.Random(seed).sample(common, min(NAMES, len(common)))}


def compare(url: str, names: dict[str, set[str]]) -> None:
    rewriter, counts = odmiana.Rewriter("pl", index=url), Counter[str]()
    for name, right in names.items():
        changes = []
        for operator in ("or", "and"):
            body = {"query": {"match": {"text": {"query": name, "operator": operator}}}}
            if (plan := rewriter.plan(body)).is_changed:
                ours = rewriter.finish(plan, call("POST", f"{url}/_search", plan.body))
                pages = (call("POST", f"{url}/_search", body), ours)
                before, after = (sum(hit["_id"] in right for hit in page["hits"]["hits"]) for page in pages)
                changes.append(after - before)
        least, most = min(changes, default=0), max(changes, default=0)
        counts.update(rewritten=len(changes) > 0, worse=least < 0, better=least >= 0 and most > 0)
        if least < 0:
            print(f"worse: {name} ({least})")
    print(f"{len(names)} names:", ", ".join(f"{int(count)} {what}" for what, count in counts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server")
    parser.add_argument("gold", nargs="+")
    parser.add_argument("--enrich", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    documents = []
    for path in arguments.gold:
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            documents += map(json.loads, lines)
    url = f"{arguments.server}/odmiana-benchmark-{uuid.uuid4().hex[:8]}"
    rows = (row for own in documents for row in ({"index": {"_id": own["id"]}}, {"text": own["text"]}))
    try:
        call("POST", f"{url}/_bulk?refresh=true", *rows)
        if arguments.enrich:
            odmiana.enrich(url, ["text"])
        compare(url, drawn_names(documents, arguments.seed))
    finally:
        call("DELETE", url)


if __name__ == "__main__":
    main()
