"""What needs no server: which bodies change, and the commands."""

import copy
import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.cli import main
from tests.rewriting.site import match

JAN = match("Jan Kowalski")["query"]


@pytest.mark.parametrize(
    "text", ["budżet miasta", "praca w Warszawie", "Polska", "kot", "hello world", "", "?!", "Jan Kowalski " * 40]
)
def test_a_text_with_no_person_is_unchanged(rewriter, text):
    assert rewriter.rewrite(match(text)) == match(text)


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"query": {"bool": {"filter": JAN, "must_not": [JAN]}}},
        {"query": {"function_score": {"functions": [{"filter": JAN, "weight": 2}]}}},
        {"post_filter": JAN, "aggs": {"some": {"filter": JAN}}},
        {"query": {"has_child": {"type": "comment", "query": JAN}}},
        {"query": {"term": {"author": "Jan Kowalski"}}},
        {"query": {"match": {"text": {"query": 7}}}},
        {"query": {"query_string": {"query": "budżet NOT Kowalski"}}},
        {"query": {"query_string": {"query": "author:(Jan Kowalski) OR x"}}},
        {"query": {"simple_query_string": {"query": "budżet -Kowalski"}}},
        {"query": {"simple_query_string": {"query": "budżet + rok | Kowalski"}}},
    ],
)
def test_filters_exclusions_and_unknown_shapes_are_unchanged(rewriter, body):
    assert rewriter.rewrite(body) == body


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("Janowi Kowalskiemu", "Janem Kowalskim"),
        ("Kowalski Jan", "Jana Kowalskiego"),
        ("Duda Andrzej", "Andrzejem Dudą"),
        ("radoslaw sikorski", "Radosławem Sikorskim"),
        ("lecha walesy", "Lechem Wałęsą"),
        ("jair bolsonaro", "Jaira Bolsonaro"),
        ("Jan Paweł II", "Janem Pawłem II"),
        ("jan przeplotczynski", "Janem Przepłotczyńskim"),
        ("kowalskiej", "Kowalską"),
    ],
)
def test_a_name_is_read_however_it_is_typed(rewriter, text, form):
    written = json.dumps(rewriter.rewrite(match(text)), ensure_ascii=False)
    assert form in written or " ".join(reversed(form.split())) in written


def test_fields_keep_rewriting_away_from_the_others():
    rewriter = odmiana.Rewriter("pl", fields=["text"])
    assert rewriter.rewrite(match("Jan Kowalski", "owner")) == match("Jan Kowalski", "owner")
    assert rewriter.rewrite(match("Jan Kowalski", "text.analyzed")) != match("Jan Kowalski", "text.analyzed")


def test_deep_nesting_is_refused_in_one_line(rewriter):
    query = JAN
    for _ in range(2000):
        query = {"bool": {"must": query}}
    with pytest.raises(odmiana.InputError, match="nested too deeply"):
        rewriter.rewrite({"query": query})


KEYS = st.sampled_from(
    ["query", "bool", "must", "should", "dis_max", "queries", "match", "multi_match", "query_string", "fields", "text"]
)
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.just("Jan Kowalski") | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
)


@given(query=ANY_JSON, text=st.text(max_size=20))
def test_any_json_is_taken_and_the_original_is_never_altered(rewriter, query, text):
    body = {"query": {"bool": {"must": [query, match(f"{text} Jan Kowalski {text}")["query"]]}}, "size": 3}
    before = copy.deepcopy(body)
    assert rewriter.rewrite(body)["size"] == 3
    assert body == before


def test_the_rewrite_command_prints_what_the_library_returns(rewriter):
    result = CliRunner().invoke(main, ["rewrite", "--surname-alone"], input=json.dumps(match("Jan Kowalski")))
    assert json.loads(result.stdout) == rewriter.rewrite(match("Jan Kowalski"))


@pytest.mark.parametrize("data", [b"{", b"[]", b"\xff", b"[" * 50_000, b" " * 2_000_000], ids=len)
def test_the_rewrite_command_refuses_bad_input_in_one_line(data):
    result = CliRunner().invoke(main, ["rewrite"], input=data)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "search body" in result.stderr


def test_synonyms_have_a_rule_for_each_word_but_no_common_word():
    result = CliRunner().invoke(main, ["synonyms"], input="Donaldowi Tuskowi\n\nTomasz Lis\nDonald Tusk\n")
    assert [rule.split(", ")[0] for rule in result.stdout.splitlines()] == ["donald", "tomasz", "tusk"]
    assert "lis, lisa" in "\n".join(odmiana.synonyms(["Tomasz Lis"], common_words=True))


def test_a_name_cannot_add_to_a_rule():
    rules = odmiana.synonyms(["Jan => Kowalski, # x"])
    assert rules
    assert all(rule.replace(", ", "").isalpha() for rule in rules)


@pytest.mark.parametrize(
    "field", ["owner", "acl.read", "created_by", "created_by.text", "content_owner", "title.keyword", "redaktor"]
)
def test_a_field_not_known_to_hold_prose_is_rewritten_only_if_asked_for(rewriter, field):
    body = {"query": {"match": {field: "Jan Kowalski"}}}
    assert rewriter.rewrite(body) == body
    assert odmiana.Rewriter("pl", fields=[field]).rewrite(body) != body


def test_new_forms_are_not_looked_for_in_an_identifier_beside_the_text(rewriter):
    rewritten = str(
        rewriter.rewrite({"query": {"multi_match": {"query": "Jan Kowalski", "fields": ["owner", "text"]}}})
    )
    assert "kowalskiego" in rewritten.lower()
    assert rewritten.count("'owner'") == 1


@pytest.mark.parametrize("odd", [{"script_fields": 5}, {"docvalue_fields": None}])
def test_a_malformed_option_is_left_to_the_server(rewriter, odd):
    body = {"query": {"match": {"text": "Jan Kowalski"}}, "_source": False} | odd
    assert rewriter.plan(body).body.keys() == body.keys()


@pytest.mark.parametrize("hits", [None, {"hits": {}}, {"hits": [1]}, {"hits": [{"matched_queries": [1]}]}])
def test_what_is_no_response_is_refused(rewriter, hits):
    with pytest.raises(odmiana.InputError, match="not a search response"):
        rewriter.rerank({"hits": hits})


def test_the_rewrite_command_reads_aliases_as_search_does(tmp_path):
    (tmp_path / "aliases.txt").write_text("Szekspir = Shakespeare\r\n", encoding="utf-16")
    arguments = ["rewrite", "--aliases", str(tmp_path / "aliases.txt")]
    assert (
        "shakespeare"
        in CliRunner().invoke(main, arguments, '{"query": {"match": {"text": "Szekspir"}}}').stdout.lower()
    )
