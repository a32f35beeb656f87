"""An index outlives what operators and their servers do around it."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from odmiana.indexer import kept_packs
from tests.conftest import call_server
from tests.formats.make import HERE
from tests.maintenance.indexes import build, contents, edit, finding
from tests.maintenance.sites import NOWAK, create, name_of, write
from tests.rewriting.site import on_servers_with

LITHUANIAN = "Premija įteikta Tomui Kazlauskui už naują knygą."


def answers(target):
    return contents(target), finding(target, "Jan Kowalski"), finding(target, "budżet")


def test_documents_survive_the_servers_update(site):
    build(site)
    before = answers(site)
    for key in before[0]:
        assert call_server("POST", f"{site}/_update/{key}", {"doc": {"seen": True}})["result"] == "updated"
    assert answers(site) == before


@on_servers_with("reindex")
def test_documents_survive_the_servers_reindex(site, server_url):
    build(site)
    create(f"{site}-copy", **call_server("GET", f"{site}/_mapping")[name_of(site)])
    names = {"source": {"index": name_of(site)}, "dest": {"index": f"{name_of(site)}-copy"}}
    call_server("POST", f"{server_url}/_reindex", names)
    assert answers(f"{site}-copy") == answers(site)


@pytest.mark.parametrize("how", ["deleted", "deleted with its log", "moved over"])
def test_a_reader_follows_a_file_that_was_made_anew(tmp_path, how):
    target = tmp_path / "news.db"
    build(target)
    with odmiana.Index(target) as reader:
        edit(target, {"late": NOWAK})
        assert reader.search("Anna Nowak").total
        fresh = tmp_path / "fresh.db" if how == "moved over" else target
        for path in tmp_path.glob({"deleted": "news.db", "deleted with its log": "news.db*"}.get(how, "none")):
            path.unlink()
        with odmiana.Index(fresh, lang="cs") as index:
            index.add([{"id": "new", "text": "Ministr se včera setkal s Petrem Novákem."}])
        fresh.replace(target)
        assert [hit.id for hit in reader.search("Petr Novák").hits] == ["new"]
        assert (reader.search("Anna Nowak").total, reader.language.code) == (0, "cs")
        target.unlink()
        with pytest.raises(odmiana.MissingIndexError):
            reader.search("Petr Novák")


@pytest.mark.parametrize("count", [0, 5])
def test_a_far_smaller_source_is_swapped_in_only_when_told(home, tmp_path, count):
    before = build(home)
    build(tmp_path / "small.db", count)
    command = ["reindex", "--index", home, "--from", str(tmp_path / "small.db")]
    for extra in ([], ["--dry-run"]):
        result = CliRunner().invoke(main, command + extra)
        assert (result.exit_code, "--allow-fewer" in result.stderr) == (1, True)
    assert contents(home) == before
    assert (CliRunner().invoke(main, [*command, "--allow-fewer"]).exit_code, len(contents(home))) == (0, count)


def lose(pack, how):
    """As a later process finds things, which has no copies of its own yet."""
    pack.unlink()
    if how == "replaced":
        shutil.copy(odmiana.packs.find("sl"), pack)
    kept_packs._folder.cache_clear()


def persons(target):
    with odmiana.Index(target) as index:
        return sorted(hit.id for hit in index.search("Tomas Kazlauskas", only="person").hits), index.language.code


@pytest.mark.parametrize("how", ["moved", "replaced"])
def test_an_index_keeps_the_users_pack(home, tmp_path, how):
    pack = Path(shutil.copy(HERE / "pack-2.pack", tmp_path))
    with odmiana.Index(home, lang=pack) as index:
        index.add([{"id": "1", "text": LITHUANIAN}])
    lose(pack, how)
    with odmiana.Index(home) as index:
        index.add([{"id": "2", "text": LITHUANIAN, "lang": "lt"}])
        assert index.info().is_current
    odmiana.reindex(home)
    odmiana.reindex(tmp_path / "copy.db", home)
    for target in (home, tmp_path / "copy.db"):
        kept_packs._folder.cache_clear()
        assert persons(target) == (["1", "2"], "lt")


@pytest.mark.parametrize("how", ["moved", "replaced"])
def test_an_enriched_index_keeps_the_users_pack(site, tmp_path, how):
    pack = Path(shutil.copy(HERE / "pack-2.pack", tmp_path))
    create(site, {"1": {"text": LITHUANIAN}})
    odmiana.enrich(site, "text", lang=pack)
    lose(pack, how)
    write(site, {"2": {"text": LITHUANIAN}})
    assert odmiana.enrich(site).changed == 1
    assert persons(site) == (["1", "2"], "lt")


def test_queries_are_read_in_the_language_of_an_index_that_was_enriched_with_none(site):
    create(site, {"1": {"text": "Ministr se včera setkal s Petrem Novákem a jednali spolu o státním rozpočtu."}})
    odmiana.enrich(site, "text")
    with odmiana.Index(site) as index, odmiana.Index(site, lang="pl") as told:
        assert (index.language.code, told.language.code) == ("cs", "pl")
        assert [hit.id for hit in index.search("Petru Novákovi rozpočet").hits] == ["1"]
