"""Nobody finds less than a plain search would, on every engine. The texts are model-written."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.text import folded_words

PIECES = """Jan Kowalski, Janowi Kowalskiemu, Janina Kowalska, Piotr Nowak, Nowaka, Kot, kot, Unia Europejska, Unii,
    Lech Poznań, Lecha Wałęsy, Poznaniu, Tesla, Goldman Sachs, Elon Musk, Muska, ul. Jana Kowalskiego, Bielsko-Biała,
    Le Pen, Marine, premier, powiedział, w, i, budżet, Oscar, Nobel, Wall Street, Jr., II, J., PO, 2018"""
PIECES = [piece.strip() for piece in PIECES.split(",")]
_chance = random.Random(14)
TEXTS = {str(n): " ".join(_chance.choices(PIECES, k=8)) + "." for n in range(80)}
runs = st.builds(
    lambda text, start, size: " ".join(text.split()[start : start + size]),
    st.sampled_from(sorted(TEXTS.values())),
    st.integers(0, 7),
    st.integers(1, 4),
)
spellings = st.sampled_from([str, str.lower, str.upper, folded_words])


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target, lang="pl") as opened:
        opened.add({"id": key, "text": text} for key, text in TEXTS.items())
        yield opened


def ids(index, query, **options):
    return {hit.id for hit in index.search(query, size=None, snippets=False, **options).hits}


@given(runs, spellings)
def test_words_as_they_stand_are_always_found(index, run, spelt):
    plainly = {key for key, text in TEXTS.items() if f" {folded_words(run)} " in f" {folded_words(text)} "}
    assert ids(index, spelt(run)) >= plainly


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map(" ".join))
def test_a_query_finds_something_if_any_document_has_all_its_words(index, query):
    wanted = set(folded_words(query).split())
    assert ids(index, query) or not any(wanted <= set(folded_words(text).split()) for text in TEXTS.values())


@given(runs)
def test_the_two_kinds_of_hit_add_up(index, query):
    results = index.search(query, size=None, explain=True)
    for kind in ("person", "words"):
        kept = index.search(query, size=None, only=kind)
        assert [hit.id for hit in kept.hits] == [hit.id for hit in results.hits if hit.found_as == kind]
        assert (kept.total, kept.found_as) == (getattr(results.found_as, kind), results.found_as)
    kinds = [hit.found_as for hit in results.hits]
    assert not results.persons or kinds == sorted(kinds)
    for hit in results.hits:
        assert sum(reason.score for reason in hit.explanation) == pytest.approx(hit.score, abs=0.01)


@given(st.sampled_from(["Jan Kowalski", "Nowak", "budżet", "Tesla"]), st.sampled_from(["Elon Musk", "Oscar", "kot"]))
def test_operators_are_those_of_sets(index, one, other):
    assert ids(index, f"{one} OR {other}") == ids(index, one) | ids(index, other)
    assert ids(index, f"{one} -{other}") == ids(index, f"{one} NOT ({other})") == ids(index, one) - ids(index, other)
    assert ids(index, f"({one} OR {other}) Nobel") == ids(index, f"{one} OR {other}") & ids(index, "Nobel")


@pytest.mark.parametrize("query", ["OR Tesla", "Tesla OR", "Tesla OR OR", "(Tesla OR", "Tesla) OR (", "-Tesla", "NOT"])
def test_malformed_operators_are_plain_text(index, query):
    results = index.search(query)
    assert (results.either, results.excluded) == (False, ())
    assert ids(index, query) == ids(index, folded_words(query))
