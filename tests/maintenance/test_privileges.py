"""The privileges that the manual names are enough, and an application's own client will do."""

import uuid
from urllib.parse import urlsplit

from elasticsearch import Elasticsearch

import odmiana
from tests.maintenance.sites import KOWALSKI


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
