"""Coverage-guided fuzzing, with the checks of `tests/fuzz`. Other arguments go to libFuzzer.

pip install --target /tmp/atheris atheris
PYTHONPATH=.:/tmp/atheris python scripts/fuzz.py search|rewrite|extract -max_total_time=90
"""

import sys
import tempfile
from functools import cache

import atheris

with atheris.instrument_imports(include=["odmiana"]):
    from odmiana.plugin.rewriting.reranking import Asked
    from odmiana.plugin.rewriting.rewriter import Rewriter
from tests.fuzz import checks

PIECES = (*checks.WORDS, *checks.SYNTAX, *checks.ODD, "Jan Kowalski")
KEYS = ("query", "match", "match_phrase", "multi_match", "query_string", "simple_query_string", "bool", "must", "text")
KEYS += ("dis_max", "queries", "nested", "fields", "type", "boost", "_name", "operator", "size", "from", "sort")
KEYS += ("_source", "script_fields", "docvalue_fields", "highlight", "hits", "_score", "max_score", "matched_queries")


def pick(data, choices):
    return choices[data.ConsumeIntInRange(0, len(choices) - 1)]


def text(data, most):
    """Random bytes seldom spell a name, so most pieces come from a list."""
    pieces = []
    for _ in range(data.ConsumeIntInRange(0, most)):
        piece = pick(data, PIECES) if data.ConsumeIntInRange(0, 7) else data.ConsumeUnicode(4)
        pieces += pick(data, [str, str, str.lower, str.upper])(piece), pick(data, [" ", " ", ""])
    return "".join(pieces)


def value(data, depth=0):
    match data.ConsumeIntInRange(0, 3 if depth < 6 else 1):
        case 0:
            return pick(data, [None, True, False, 0, 5, -1.5, "*", "phrase"])
        case 1:
            return text(data, 4)
        case 2:
            return [value(data, depth + 1) for _ in range(data.ConsumeIntInRange(0, 2))]
    return members(data, depth)


def members(data, depth=0):
    return {pick(data, KEYS): value(data, depth + 1) for _ in range(data.ConsumeIntInRange(0, 2))}


@cache
def index(kind, labelled):
    return checks.filled(f"{folder}/{kind}-{labelled}.db", kind, labelled)


def search(data):
    checks.check_search(index(pick(data, [*checks.KINDS, "all"]), data.ConsumeBool()), text(data, 8))


def extract(data):
    checks.check_extraction(checks.finder(pick(data, checks.KINDS), data.ConsumeBool()), text(data, 40))


@cache
def rewriter(lang, labelled):
    return Rewriter(lang, labels=checks.LABELS if labelled else None, surname_alone=labelled)


def rewrite(data):
    own = rewriter(pick(data, [kind for kind in checks.KINDS if kind != "taxon"]), data.ConsumeBool())
    kind, words = pick(data, KEYS[1:6]), text(data, 6)
    options = {"query": words} | members(data)
    body = {"query": {kind: {"text": options} if kind.startswith("match") else options}} | members(data)
    mark = Asked((words.encode(errors="replace").decode(),), ("text",)).mark
    hit = {"_score": 1.0, "_source": {"text": text(data, 8)}, "matched_queries": [mark]}
    checks.check_rewriting(own, body, {"hits": {"hits": [hit | members(data)]} | members(data)})


if __name__ == "__main__":
    targets = {"search": search, "rewrite": rewrite, "extract": extract}
    if not (target := targets.get(sys.argv.pop(1) if len(sys.argv) > 1 else "")):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(
            [*sys.argv, "-len_control=0", "-max_len=256"], lambda raw: target(atheris.FuzzedDataProvider(raw))
        )
        atheris.Fuzz()
