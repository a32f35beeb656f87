"""Real clients, through the proxy, to real servers."""

import gzip
import json
import logging

import pytest
import urllib3
from elasticsearch import Elasticsearch
from opensearchpy import NotFoundError, OpenSearch, helpers

import odmiana
from odmiana.plugin.rewriting.leaves import Leaf
from tests.proxy.conftest import running
from tests.rewriting.site import JAN, KOWALSKI, ids, match, on_servers_with, ranked, search, site_index

QUERY = "Jan Kowalski"
BODY = match(QUERY)
AS_IT_CAME = {"nominative", "apart"}
FIELDS = ["title^2", "text"]
PUBLIC = {"term": {"status": "public"}}

ELASTICPRESS = {
    "from": 0,
    "size": 10,
    "sort": [{"_score": {"order": "desc"}}],
    "query": {
        "function_score": {
            "query": {
                "bool": {
                    "should": [
                        {"multi_match": {"query": QUERY, "type": "phrase", "fields": FIELDS, "boost": 3}},
                        {"multi_match": {"query": QUERY, "fields": FIELDS, "operator": "and", "fuzziness": "auto"}},
                        {"multi_match": {"query": QUERY, "type": "cross_fields", "fields": FIELDS, "operator": "and"}},
                    ]
                }
            },
            "functions": [{"exp": {"rank": {"origin": 0, "scale": 100, "decay": 0.25}}}],
            "boost_mode": "sum",
        }
    },
    "post_filter": {"bool": {"must": [PUBLIC]}},
}
SEARCHKICK = {
    "query": {
        "bool": {
            "must": {
                "dis_max": {
                    "queries": [
                        match(QUERY, "text.analyzed", analyzer="standard", **options)["query"]
                        for options in ({"boost": 10}, {"fuzziness": 1, "prefix_length": 0, "max_expansions": 3})
                    ]
                }
            },
            "filter": [PUBLIC],
        }
    },
    "timeout": "11s",
    "_source": False,
    "size": 10000,
}
SEARCHKIT = {
    "query": {
        "bool": {
            "filter": [PUBLIC],
            "must": {
                "bool": {
                    "should": [
                        {"multi_match": {"query": QUERY, "fields": FIELDS, "fuzziness": "AUTO:4,8", "operator": "and"}},
                        {"multi_match": {"query": QUERY, "fields": FIELDS, "type": "bool_prefix", "operator": "and"}},
                        {"multi_match": {"query": QUERY, "fields": FIELDS, "type": "phrase"}},
                    ]
                }
            },
        }
    },
    "_source": {"includes": ["title"]},
    "highlight": {"fields": {"text": {}}},
}
DRUPAL = {
    "query": {"bool": {"must": {"query_string": {"query": "Jan~ AND Kowalski~", "fields": FIELDS}}, "filter": PUBLIC}}
}


def post(url, body, **headers):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"content-type": "application/json"} | {name.replace("_", "-"): value for name, value in headers.items()}
    return urllib3.request("POST", url, body=data, headers=headers, retries=False, timeout=60)


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


@pytest.mark.parametrize("body", [ELASTICPRESS, SEARCHKICK, SEARCHKIT, DRUPAL], ids=["press", "kick", "kit", "drupal"])
def test_the_bodies_of_site_search_plugins(server_url, proxy, index, body):
    direct = search(f"{server_url}/{index}", body)
    reply = post(f"{proxy}/_msearch", lines({"index": index}, body))
    (response,) = reply.json()["responses"]
    assert reply.headers["x-odmiana"] == "rewritten"
    assert ids(response) == ids(direct) | (KOWALSKI - {"instrumental"})
    assert set(ranked(response)[:2]) == {"nominative", "dative"}
    assert response["hits"]["hits"][0].keys() == direct["hits"]["hits"][0].keys()


@pytest.mark.parametrize("compress", [False, True])
def test_the_opensearch_client(proxy, index, server_target, compress):
    with OpenSearch(proxy, http_compress=compress) as client:
        assert ids(client.search(index=index, body=BODY)) == KOWALSKI
        assert client.count(index=index, body=BODY)["count"] == len(KOWALSKI)
        answers = client.msearch(
            body=[{"index": index}, BODY, {"index": f"{index}-none"}, BODY, {}, match("lis")], index=index
        )
        assert [answer["status"] for answer in answers["responses"]] == [200, 404, 200]
        assert [ids(answer) for answer in answers["responses"][::2]] == [KOWALSKI, {"fox"}]
        assert {hit["_id"] for hit in helpers.scan(client, BODY, index=index, size=2)} == KOWALSKI

        name, odd_id = server_target.rpartition("/")[2], "a/b c%2F\n?ż"
        helpers.bulk(client, [{"_index": name, "_id": odd_id, "text": "ż" * 1_000_000}])
        assert len(client.get(index=name, id=odd_id)["_source"]["text"]) == 1_000_000
        assert client.indices.exists(index=name)
        with pytest.raises(NotFoundError):
            client.search(index=f"{index}-none", body=BODY)


@on_servers_with("elasticsearch 9")
def test_the_elasticsearch_client(server_url):
    with running(server_url) as proxy, site_index(server_url) as index, Elasticsearch(proxy, http_compress=True) as es:
        response = es.search(index=index, **BODY)
        assert ids(response) == KOWALSKI
        assert "vnd.elasticsearch+json" in response.meta.headers["content-type"]
        assert ids(es.msearch(searches=[{"index": index}, BODY])["responses"][0]) == KOWALSKI


def test_the_product_header_is_the_upstreams(server_url, proxy, index):
    direct, relayed = (post(f"{url}/{index}/_search", BODY).headers for url in (server_url, proxy))
    assert relayed.get("x-elastic-product") == direct.get("x-elastic-product")


@pytest.mark.parametrize("shape", [{}, {"_source": False}, {"_source": ["title"], "fields": ["status"]}])
def test_pages_add_up_to_the_reranked_whole_and_keep_their_shape(server_url, proxy, index, shape):
    body = BODY | shape | {"aggs": {"statuses": {"terms": {"field": "status"}}}}
    whole = search(f"{proxy}/{index}", body)
    pages = [search(f"{proxy}/{index}", body | {"from": start, "size": 2}) for start in (0, 2, 4)]
    assert [found for page in pages for found in ranked(page)] == ranked(whole)
    assert (set(ranked(whole)[:3]), ranked(whole)[-1]) == (JAN, "namesake")
    assert all(page["aggregations"] == whole["aggregations"] for page in pages)
    ours, theirs = (
        next(hit | {"_score": 0} for hit in response["hits"]["hits"] if hit["_id"] == "nominative")
        for response in (whole, search(f"{server_url}/{index}", body))
    )
    assert ours == theirs


def test_paging_in_the_url_is_left_to_the_server(proxy, index):
    assert len(ranked(post(f"{proxy}/{index}/_search?size=2&from=1", BODY).json())) == 2


def test_numbers_keep_their_digits(server_url, proxy):
    with site_index(server_url, {}) as name:
        post(f"{proxy}/{name}/_doc/1?refresh=true", b'{"text": "Jan Kowalski", "price": 0.12345678901234567890123}')
        reply = post(f"{proxy}/{name}/_search", BODY)
    assert reply.headers["x-odmiana"] == "rewritten"
    assert b"0.12345678901234567890123" in reply.data


def test_the_bypass_and_the_metrics(server_url, index):
    with running(server_url) as proxy:
        assert ids(post(f"{proxy}/{index}/_search", BODY, x_odmiana_bypass="1").json()) == AS_IT_CAME
        assert ids(post(f"{proxy}/{index}/_search", BODY).json()) == KOWALSKI
        assert urllib3.request("GET", f"{proxy}/_odmiana/health").json() == {"status": "ok"}
        text = urllib3.request("GET", f"{proxy}/_odmiana/metrics").data.decode()
    assert 'odmiana_proxy_requests_total{outcome="bypassed"} 1.0' in text
    assert 'odmiana_proxy_requests_total{outcome="rewritten"} 1.0' in text


def test_shadow_mode_only_logs(server_url, index, caplog):
    with caplog.at_level(logging.INFO, "odmiana.proxy"), running(server_url, shadow=True) as proxy:
        assert ids(search(f"{proxy}/{index}", match("Jan\nKowalski"))) == AS_IT_CAME
    (logged,) = [message for message in caplog.messages if "Janowi Kowalskiemu" in message]
    assert "\n" not in logged


def test_a_rewrite_that_the_server_refuses_gives_way_to_the_original(server_url, index, caplog, monkeypatch):
    monkeypatch.setattr(Leaf, "phrase", lambda _leaf, words, _boost: {"match_phrase": {"label": words}})
    on_no_positions = match(QUERY, "label")
    with running(server_url, odmiana.Rewriter("pl", fields=["label"])) as proxy:
        assert ids(search(f"{proxy}/{index}", on_no_positions)) == {"fox"}
        assert ids(post(f"{proxy}/{index}/_msearch", lines({}, on_no_positions)).json()["responses"][0]) == {"fox"}
    assert caplog.text.count("refused all or part of the rewritten query") == 2


@pytest.mark.parametrize("step", ["plan", "finish"])
def test_a_fault_of_ours_gives_way_to_the_original(server_url, index, caplog, monkeypatch, step):
    rewriter = odmiana.Rewriter("pl")
    with running(server_url, rewriter) as proxy:
        monkeypatch.setattr(rewriter, step, lambda *_, **__: 1 / 0)
        assert ids(search(f"{proxy}/{index}", BODY)) == AS_IT_CAME
    assert "ZeroDivisionError" in caplog.text


def test_bodies_past_the_limits_and_broken_ones_get_the_servers_own_answer(server_url, proxy, index):
    padded = json.dumps(BODY).encode()[:-1] + b" " * 1_100_000 + b"}"
    assert ids(post(f"{proxy}/{index}/_search", padded).json()) == AS_IT_CAME
    assert ids(post(f"{proxy}/{index}/_search", gzip.compress(padded), content_encoding="gzip").json()) == AS_IT_CAME
    for broken in (b'{"query": ', b'{"query": {"bool": {"must": ' + b"[" * 5000 + b"]" * 5000 + b"}}}"):
        direct, relayed = (post(f"{url}/{index}/_search", broken) for url in (server_url, proxy))
        assert (relayed.status, relayed.data) == (direct.status, direct.data)


def test_an_enriched_index_is_noticed(server_url, proxy):
    with site_index(server_url) as name:
        odmiana.enrich(f"{server_url}/{name}", ["text"])
        post(f"{proxy}/{name}/_refresh", b"")
        assert ids(search(f"{proxy}/{name}", BODY)) - {"surname"} == JAN | AS_IT_CAME
