"""Which shapes and which names are rewritten, and the reasons given for the others."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.labels import Label
from tests.rewriting.site import match

JAN = match("Jan Kowalski")["query"]
STANDARD = {"standard": {"query": JAN}}


@pytest.mark.parametrize(
    "body",
    [
        {"query": {"hybrid": {"queries": [JAN, {"knn": {"vector": {"vector": [1], "k": 3}}}]}}},
        {"retriever": {"rrf": {"retrievers": [STANDARD, {"knn": {"field": "vector"}}]}}},
        {"retriever": {"linear": {"retrievers": [{"retriever": STANDARD, "weight": 2}]}}},
    ],
)
def test_fused_queries_are_rewritten_in_place_unless_a_minimum_score_cuts_them(rewriter, body):
    plan = rewriter.plan(body)
    assert "Janem Kowalskim" in str(plan.body)
    assert {key: list(own) for key, own in plan.body.items()} == {key: list(own) for key, own in body.items()}
    assert not rewriter.plan(body | {"min_score": 0.5}).is_changed


@pytest.mark.parametrize(
    ("body", "option"),
    [
        ({"query": {"bool": {"filter": JAN}}}, "filters"),
        ({"post_filter": JAN}, "filters"),
        ({"query": {"bool": {"must_not": JAN}}}, "exclusions"),
    ],
)
def test_filters_and_exclusions_are_each_rewritten_by_choice(body, option):
    for own in ("filters", "exclusions"):
        assert odmiana.Rewriter("pl", **{own: True}).plan(body).is_changed == (own == option)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"query": {"term": {"text": "Kowalski"}}}, "no-text-query"),
        ({"query": {"bool": {"filter": JAN}}}, "only-filters"),
        (match("budżet"), "no-person"),
        (match("Jan Kowalski", "owner"), "no-prose-field"),
        ({"query": {"query_string": {"query": "owner:(Jan Kowalski) AND budżet"}}}, "no-prose-field"),
        (match("Jan Kowalski"), None),
        ({"query": {"match_phrase": {"text": "Ingrid Bergman"}}}, "no-other-form"),
        (match("Jan Kowalski " * 40), "too-large"),
    ],
)
def test_a_plan_says_why_it_changes_nothing(rewriter, body, reason):
    assert rewriter.plan(body).reason == reason


@pytest.mark.parametrize("text", ["Zielona Góra", "zielona góra", "Wielka Brytania", "Radio Maryja", "NATO"])
def test_the_name_of_a_place_or_a_firm_is_left_alone(rewriter, text):
    assert not rewriter.plan(match(text)).is_changed


@pytest.mark.parametrize(
    ("text", "form"), [("Barack Obama", "Barackiem Obamą"), ("Prezydent Duda", "Dudą"), ("Jan Góra", "Janem Górą")]
)
def test_a_person_is_not_taken_for_a_place(rewriter, text, form):
    assert form in str(rewriter.rewrite(match(text)))


def test_a_label_that_says_no_covers_the_names_inside_it(rewriter):
    body = match("Fundacja Batorego")
    assert rewriter.plan(body).is_changed
    assert not odmiana.Rewriter("pl", labels=[Label("Fundacja Batorego", "no")]).plan(body).is_changed


@given(
    pieces=st.lists(st.sampled_from(["Jan Kowalski", "AND", "a:", "^2", *' ()"[]\\/-+|!~*']), max_size=12),
    kind=st.sampled_from(["query_string", "simple_query_string"]),
)
def test_a_malformed_query_string_is_always_sent_too(rewriter, pieces, kind):
    query = {kind: {"query": "".join(pieces)}}
    assert str(query) in str(rewriter.rewrite({"query": query}))
