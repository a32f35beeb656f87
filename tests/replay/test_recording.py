"""What the proxy writes with `record`."""

import json
import stat
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from odmiana.errors import InputError
from odmiana.web.proxy import recording
from odmiana.web.proxy.searches import SearchRequest
from tests.conftest import call_server
from tests.proxy.conftest import running

QUERY = {"match": {"text": "Jan Kowalski"}}


def test_a_recording_holds_the_searches_and_no_credentials(server_url, server_target, tmp_path):
    name, path = server_target.rpartition("/")[2], tmp_path / "searches.jsonl"
    body = {"query": {"bool": {"must": QUERY, "must_not": {"term": {"apiKey": "s3cret"}}}}, "stats": ["s3cret"]}
    headers = {"Content-Type": "application/json", "Authorization": "Bearer s3cret", "Cookie": "id=s3cret"}
    with running(server_url, record=path) as proxy:
        call_server("PUT", f"{proxy}/{name}/_doc/1?refresh=true", {"text": "Z Janem Kowalskim.", "note": "s3cret"})
        for target, lines in ((f"{name}/_search?preference=s3cret", [body]), ("_msearch", [{"index": name}, body])):
            data = "".join(json.dumps(line) + "\n" for line in lines).encode()
            with build_opener(ProxyHandler({})).open(Request(f"{proxy}/{target}", data, headers)) as response:
                assert "Janem Kowalskim" in response.read().decode()
    kept = {"query": {"bool": {"must": QUERY, "must_not": {"term": {"apiKey": recording.REMOVED}}}}}
    assert list(map(json.loads, path.read_text().splitlines())) == [{"index": name, "body": kept}] * 2
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_full_recording_stops(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(recording, "LARGEST_RECORDING", 100)
    recorder = recording.Recorder(path := tmp_path / "searches.jsonl")
    for _ in range(5):
        recorder.add([SearchRequest("news", b"", {"query": QUERY})])
    assert len(path.read_text().splitlines()) == 2
    assert caplog.text.count("stopped recording") == 1


def test_a_file_that_cannot_be_written_is_refused_at_the_start_and_survived_later(tmp_path, caplog):
    with pytest.raises(InputError, match="cannot record to"):
        recording.Recorder(tmp_path / "absent" / "searches.jsonl")
    recorder = recording.Recorder(path := tmp_path / "searches.jsonl")
    path.unlink()
    path.mkdir()
    recorder.add([SearchRequest("news", b"", {"query": QUERY})])
    assert "stopped recording" in caplog.text
