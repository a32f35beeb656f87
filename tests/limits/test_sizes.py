"""Each input here would take minutes or gigabytes if the work on it were not bounded or linear."""

import odmiana
from tests.limits.capped import capped

ATTEMPT = """
import sys, odmiana
def attempt(call):
    try:
        print(call())
    except odmiana.InputError as error:
        print("refused" if len(str(error)) < 200 else "refused at length")
"""

SEARCHES = """
index = odmiana.Index(sys.argv[1])
for query in ("a" * 20_000_000, "Jan Kowalski " * 5_000_000, "ą" * 1001, "a-" * 400, "\\ud800"):
    attempt(lambda: index.search(query))
attempt(lambda: index.people("żó " * 30_000_000))
for paging in ({"size": 10**9}, {"page": 10**18}):
    attempt(lambda: index.search("Jan Kowalski", **paging))
attempt(lambda: index.search("Jan Kowalski", page=1_000_000, size=1000).hits)
attempt(lambda: len(index.people(limit=10**18)))
attempt(lambda: index.search("Jan Kowalski " * 16).total)
"""


def test_long_queries_and_huge_pages(target):
    with odmiana.Index(target, lang="pl") as index:
        index.add([{"id": "1", "text": "Nagrodę wręczono Janowi Kowalskiemu."}])
    assert capped(ATTEMPT + SEARCHES, target) == ["refused"] * 8 + ["[]", "1", "1"]


BODIES = """
rewriter = odmiana.Rewriter("pl")
leaf = {"match": {"text": "Jan Kowalski"}}
deep = leaf
for _ in range(100_000):
    deep = {"bool": {"must": [deep]}}
attempt(lambda: rewriter.rewrite({"query": deep}))
attempt(lambda: rewriter.plan({"query": leaf, "_source": False, "fields": [[deep]]}))
for query in (
    {"bool": {"should": [leaf] * 100_000}},
    {"match": {"text": "Jan Kowalski " * 100_000}},
    *({"query_string": {"query": piece * 200_000}} for piece in ("a.", '"', '"\\\\', "(", "a:", "Jan-")),
):
    attempt(lambda: rewriter.rewrite({"query": query}) == {"query": query})
"""


def test_deep_bodies_are_refused_and_wide_ones_left_alone():
    assert capped(ATTEMPT + BODIES) == ["refused"] * 2 + ["True"] * 8


TEXTS = """
from itertools import islice, product
from odmiana.text import phrase_places

polish, taxa = odmiana.load("pl"), odmiana.Taxa()
for piece in ("a", "A", "JanKowalski", "Jan-", "J.", " ", "\\u0301", "Forel, ", "Forel, A. 1 ", "Jan Kowalski i "):
    text = "Lasius niger " + piece * (100_000 // len(piece))
    found = polish.extract(text) + taxa.extract(text)
    assert all(text[each.start : each.end] == each.text for each in found)
print(len(taxa.extract("Lasius niger Emery" + ", latinoda Mayr" * 3000)))
print(bool(taxa.extract("Lasius niger " + "latinoda Mayrus " * 5000)))
stems = map("".join, islice(product("bdklmrt", "aeiou", repeat=3), 1000))
print(len(taxa.extract("".join(f"La{stem}us latinoda Mayr, 1900. " for stem in stems))))
print(len(phrase_places("word\\n" * 500_000 + "Jan\\nKowalski\\n" * 200, ["jan kowalski"])))
"""


def test_awkward_long_texts():
    assert capped(ATTEMPT + TEXTS) == ["3001", "True", "1000", "200"]
