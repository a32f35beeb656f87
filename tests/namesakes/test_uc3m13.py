import numpy as np
import pytest

import odmiana
from odmiana.namesakes import uc3m13
from odmiana.namesakes.evidence import Evidence
from odmiana.namesakes.proper import are_alike, proper_names
from odmiana.people.bearers import gather


def test_every_bag_is_filled():
    html = (
        '<title>The Drums</title><meta name="description" content="Jazz music">'
        "<p>Ask <b>loudly</b> for Dr Smith on (303) 522-8659 or m@example.org, since 1984."
    )
    fields = {"html": html, "related": [{"title": "Cymbals", "snippet": "Brass alloy"}, 7]}
    document = odmiana.Document("1", snippet="plays at six", url="http://www.band.com/tour", fields=fields)
    bags = uc3m13.typed_bags(gather("Mark Johnson", [document], None))
    assert {kind: own for kind, (own,) in bags.items()} == {
        "emails": ["m@example.org"],
        "urls": ["band", "tour"],
        "names": [("smith",)],
        "long_numbers": ["3035228659"],
        "short_numbers": ["1984"],
        "title": ["drums"],
        "related_titles": ["cymbals"],
        "meta": ["jazz", "music"],
        "emphasis": ["loudly"],
        "snippet": ["plays", "six"],
        "related_snippets": ["brass", "alloy"],
    }


@pytest.mark.parametrize(
    ("other", "is_alike"),
    [("Smith John", True), ("J. Smith", True), ("John Paul Smith", True), ("John Smyth", True), ("Mary Smith", False)],
)
def test_names_match_by_relaxed_rules(other, is_alike):
    assert are_alike(*proper_names(f"John Smith met {other}")) == is_alike


def test_rare_terms_are_dropped_and_common_ones_weigh_nothing():
    vectors = uc3m13.tf_idf([["a"] * 6 + ["b"] + ["c"] * 2, ["b", "c"]])
    assert vectors.dot(vectors) == pytest.approx(np.eye(2))


def test_the_rank_of_a_bag_is_interpolated():
    assert [uc3m13.nth_best(np.array([0.1, 0.9, 0.5]), rank) for rank in (1, 2.5, 3)] == pytest.approx([0.9, 0.3, 0.1])


@pytest.mark.parametrize("cells", [1, uc3m13.PAIRS_AT_ONCE])
def test_two_shared_bags_chain_documents_and_one_does_not(cells, monkeypatch):
    monkeypatch.setattr(uc3m13, "PAIRS_AT_ONCE", cells)
    parts = [("jazz", "drums"), ("lava", "rock"), ("jazz band", "drums tour"), ("band", "tour"), ("lava", "ash")]
    documents = [Evidence(str(at), "text", title, snippet) for at, (title, snippet) in enumerate(parts)]
    assert sorted(group.ids for group in uc3m13.group("Mark Johnson", documents)) == [("0", "2", "3"), ("1",), ("4",)]
    assert len(uc3m13.group("Mark Johnson", documents, uc3m13.Settings(pairs=1))) == 2
    with pytest.raises(odmiana.InputError, match="choose bags"):
        uc3m13.group("Mark Johnson", documents, uc3m13.Settings(pairs=9))
