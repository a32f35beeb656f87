"""The privileges that the manual names are enough, and an application's own client will do."""

import uuid
from urllib.parse import urlsplit

import pytest
from elasticsearch import Elasticsearch

import odmiana
from tests.maintenance.sites import KOWALSKI, NOWAK


def test_both_jobs_through_a_client_that_may_only_use_its_own_indexes(secure_server):
    url, name = urlsplit(secure_server["url"]), f"odmiana-test-{uuid.uuid4().hex}"
    options = {"basic_auth": ("writer", url.password), "ca_certs": secure_server["ca_file"]}
    with Elasticsearch(f"https://{url.hostname}:{url.port}", **options) as client:
        client.index(index=f"{name}-posts", id="a", document={"text": KOWALSKI})
        try:
            assert odmiana.enrich(f"{name}-posts", "text", client=client).changed == 1
            with odmiana.Index(name, client=client) as index:
                index.add([{"id": "b", "text": KOWALSKI}])
                odmiana.reindex(name, f"{name}-posts", client=client)
                assert [hit.id for hit in index.search("Jan Kowalski").hits] == ["a"]
                odmiana.reindex(name, rollback=True, client=client)
                assert [hit.id for hit in index.search("Jan Kowalski").hits] == ["b"]
            assert odmiana.enrich(f"{name}-posts", remove=True, client=client).changed == 1
        finally:
            client.indices.delete(index=list(client.indices.get_alias(index=f"{name}*")))


def test_an_editor_corrects_and_a_reader_sees_it(secure_server, monkeypatch):
    """`narrow` may read only the indexes whose names end in `-narrow`, and so not their corrections."""
    url, name = urlsplit(secure_server["url"]), f"odmiana-test-{uuid.uuid4().hex}-narrow"
    monkeypatch.setenv("ODMIANA_CA_FILE", secure_server["ca_file"])

    def opened(user):
        return odmiana.Index(f"https://{user}:{url.password}@{url.hostname}:{url.port}/{name}")

    with Elasticsearch(secure_server["url"], ca_certs=secure_server["ca_file"]) as admin:
        try:
            with opened("writer") as editor, opened("reader") as reader, opened("narrow") as narrow:
                editor.add([{"id": "a", "text": KOWALSKI}, {"id": "b", "text": NOWAK}])
                assert [index.search("Jan Kowalski").total for index in (editor, reader, narrow)] == [1, 1, 1]
                for user in (reader, narrow):
                    with pytest.raises(odmiana.AuthenticationError):
                        user.corrections.forget("Anna Nowak")
                editor.corrections.merge("Jan Kowalski", "Anna Nowak")
                assert [index.search("Jan Kowalski").total for index in (editor, reader)] == [2, 2]
                with pytest.raises(odmiana.AuthenticationError, match=f"let them read {name}.odmiana-corrections"):
                    narrow.search("Jan Kowalski")
                with pytest.raises(odmiana.AuthenticationError):
                    reader.corrections.forget("Anna Nowak")
        finally:
            admin.indices.delete(index=[name, f"{name}.odmiana-corrections"], ignore_unavailable=True)
