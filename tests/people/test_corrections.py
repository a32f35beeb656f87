"""Editors' corrections, on every engine. The articles are model-written."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from odmiana.engines import is_server
from odmiana.engines.journal import open_journal
from tests.conftest import call_server
from tests.proxy.conftest import running
from tests.rewriting import site

TEXTS = {
    "k1": "Radny Jan Kowalski poparł budżet. Gratulował mu Piotr Nowak.",
    "k2": "Rozmawialiśmy z Janem Kowalskim o szkołach.",
    "k3": "Poseł Adam Kowalski mówił o drogach.",
    "p1": "Pisarz Bolesław Prus wydał powieść.",
    "p2": "Nagrodę wręczono Aleksandrowi Głowackiemu.",
    "p3": "Wspominano Aleksandra Głowackiego i jego kroniki.",
    "n1": "Minister Piotr Nowak podniósł podatki.",
    "n2": "Matematyk Piotr Nowak udowodnił twierdzenie.",
    "o1": "Zbiórkę prowadził Jerzy Owsiak.",
    "o2": "Widzowie dziękowali Jerzemu Owsiakowi.",
    "o3": "Na scenie stanął Jurek Owsiak.",
}


@pytest.fixture
def index(target):
    with odmiana.Index(target, lang="pl") as opened:
        opened.add({"id": key, "text": text} for key, text in TEXTS.items())
        yield opened
    remove_builds(target)


def remove_builds(target):
    if is_server(target):  # A rebuild leaves an alias in the index's place.
        root, _, name = target.rpartition("/")
        for build in call_server("GET", f"{root}/{name}.odmiana-*/_alias"):
            call_server("DELETE", f"{root}/{build}")


def found(index, query, **options):
    return {hit.id for hit in index.search(query, size=None, **options).hits}


def listed(index, prefix=""):
    entries = index.people(prefix, brief=True)
    assert all(index.search(f"person:{entry.id}").total == entry.documents for entry in entries)
    return {entry.name: entry.documents for entry in entries}


def test_a_merge_holds_for_every_case_and_at_once_in_another_reader(index, target):
    assert found(index, "Bolesław Prus") == {"p1"}
    with odmiana.Index(target) as editor:
        editor.corrections.merge("Aleksandra Głowackiego", "person:boleslaw-prus")
    for query in ("Bolesławowi Prusowi", "Aleksander Głowacki", "person:aleksander-glowacki"):
        assert found(index, query) == {"p1", "p2", "p3"}
        assert index.search(query).persons[0].id == "boleslaw-prus"
    assert listed(index)["Bolesław Prus"] == 3
    assert "Aleksander Głowacki" not in listed(index)
    index.corrections.undo()
    assert found(index, "Bolesław Prus") == {"p1"}


def test_a_spelling_is_split_off_until_a_later_merge(index):
    assert listed(index, "owsiak") == {"Jerzy Owsiak": 3}
    index.corrections.split("Jerzy Owsiak", "Jurek Owsiak")
    assert listed(index, "owsiak") == {"Jerzy Owsiak": 2, "Jurek Owsiak": 1}
    assert found(index, "Jerzego Owsiaka") == {"o1", "o2"}
    assert found(index, "Jurka Owsiaka") == {"o3"}
    index.corrections.merge("Jurek Owsiak", "Jerzy Owsiak")
    assert listed(index, "owsiak") == {"Jerzy Owsiak": 3}


def test_documents_go_to_a_namesake_with_an_id(index):
    index.corrections.split("Piotr Nowak", documents=["n2"], label="matematyk")
    assert listed(index, "nowak") == {"Piotr Nowak": 2, "Piotr Nowak (matematyk)": 1}
    assert found(index, "person:piotr-nowak~matematyk") == {"n2"}
    assert found(index, "Piotr Nowak") == {"k1", "n1", "n2"}
    assert ("matematyk", ("n2",)) in [(group.label, group.ids) for group in index.namesakes("Piotr Nowak").groups]
    with pytest.raises(odmiana.InputError, match="'o1'"):
        index.corrections.split("Piotr Nowak", documents=["o1"], label="muzyk")


def test_a_renamed_person_is_found_and_completed_under_the_new_name(index):
    index.corrections.rename("Adam Kowalski", "Adam Zieliński")
    assert listed(index, "ziel") == {"Adam Zieliński": 1}
    assert "Adam Kowalski" not in listed(index)
    assert found(index, "Adamowi Zielińskiemu") == found(index, "person:adam-kowalski") == {"k3"}


def test_what_is_no_person_is_still_found_as_words(index):
    index.corrections.not_a_person("Bolesław Prus")
    assert listed(index, "prus") == {}
    assert [(hit.id, hit.found_as) for hit in index.search("Bolesław Prus").hits] == [("p1", "words")]


def test_a_forgotten_name_finds_nothing_and_shows_nowhere(index):
    index.corrections.forget("Janowi Kowalskiemu")
    queries = ["Jan Kowalski", "kowalski jan budżet", '"Janem Kowalskim"', "person:jan-kowalski", "Janek Kowalski"]
    for query in [*queries, "Jan Kowalsky", "Jan budżet Kowalski"]:
        assert found(index, query) == set(), query
    assert found(index, "Jan Kowalski", exact=True) == set()
    assert found(index, "Kowalski") == {"k3"}
    assert "Kowalski" not in [person.name.split()[-1] for person in index.search("Jan Kowlaski").persons]
    assert found(index, "Jan Kowalski OR podatki") == {"n1"}
    assert found(index, "budżet") == {"k1"}
    shown = [index.people(), index.people("jan"), index.namesakes("Piotr Nowak")]
    shown += [index.search(query, snippets=False, panel=True, explain=True) for query in ("Piotr Nowak", "Kowalski")]
    assert "Jan Kowalski" not in repr(shown)


def test_a_lone_surname_that_mostly_means_a_forgotten_person_finds_nothing(index):
    index.add([{"id": "bare", "text": "Zdaniem Owsiaka będzie padać."}, {"id": "tags", "text": "tagi: owsiak, finał"}])
    index.corrections.forget("Jerzy Owsiak")
    assert found(index, "Owsiak") == found(index, "J. Owsiak") == set()
    assert found(index, "finał") == {"tags"}


def test_forgetting_narrows_only_the_words_that_name_the_person(index):
    index.corrections.forget("Jan Kowalski")
    assert found(index, "Kowalski OR budżet") == found(index, '"Kowalski" OR budżet') == {"k1", "k3"}
    assert found(index, "Kowalski budżet") == set()


def test_a_slip_in_a_forgotten_name_finds_only_those_who_are_called_so(index):
    texts = {
        "both": "Jan Kowalski i Adam Kowalski otworzyli most.",
        "initial": "List podpisał J. Kowalski.",
        "near": "Wystawę otworzył Jan Kowalewski. Obok stał Jon Kowalski.",
    }
    index.corrections.forget("Jan Kowalski")
    index.add({"id": key, "text": text} for key, text in texts.items())
    for query in ("Jna Kowalski", "Jan Kovalski", "JanKowalski", "Ян Ковальский", "most -rower Jan Kowalski"):
        assert found(index, query) == set(), query
    assert "near" in found(index, "Jon Kowalski") & found(index, "Jan Kowalewski")


def test_every_earlier_id_leads_to_a_person_who_was_renamed_and_merged(index):
    index.corrections.rename("Aleksander Głowacki", "Aleksander Zieliński")
    index.corrections.merge("person:aleksander-zielinski", "Bolesław Prus")
    index.corrections.rename("person:aleksander-glowacki", "Bolesław Wielki")
    for earlier in ("aleksander-glowacki", "aleksander-zielinski", "boleslaw-prus", "boleslaw-wielki"):
        results = index.search(f"person:{earlier}")
        assert (results.total, results.persons[0].id) == (3, "boleslaw-wielki"), earlier


def test_corrections_survive_a_reindex_and_a_rollback(index, target):
    index.corrections.forget("Jan Kowalski")
    odmiana.reindex(target)
    with odmiana.Index(target) as rebuilt:
        assert found(rebuilt, "Jan Kowalski") == set()
        rebuilt.corrections.forget("Jerzy Owsiak")
    odmiana.reindex(target, rollback=True)
    with odmiana.Index(target) as restored:
        assert found(restored, "Jan Kowalski OR Jurek Owsiak") == set()


def test_a_copy_of_an_index_is_never_live_without_its_corrections(target, tmp_path, monkeypatch):
    source = tmp_path / "source.db"
    with odmiana.Index(source, lang="pl") as original:
        original.add({"id": key, "text": text} for key, text in TEXTS.items())
        original.corrections.forget("Jan Kowalski")

    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("odmiana.indexer.jobs.reindexing.job._Reindexing._swapped", killed)
        with pytest.raises(KeyboardInterrupt):
            odmiana.reindex(target, source)
    with odmiana.Index(target) as copy:
        assert found(copy, "Jan Kowalski OR Jerzy Owsiak") == {"o1", "o2", "o3"}
    odmiana.reindex(target, source)
    with odmiana.Index(target) as copy:
        assert len(list(copy.corrections.export())) == 1
    remove_builds(target)


def test_an_older_correction_that_is_restored_yields_to_a_newer_one(index, tmp_path):
    with odmiana.Index(tmp_path / "other.db", lang="pl") as other:
        other.add([{"id": "p1", "text": TEXTS["p1"]}])
        other.corrections.rename("Bolesław Prus", "Bolek Prus")
        (line,) = other.corrections.export()
    older = tmp_path / "older.jsonl"
    older.write_text(json.dumps(json.loads(line) | {"made": "2020-01-01T00:00:00Z"}))
    index.corrections.rename("Bolesław Prus", "Bolesław Prus-Głowacki")
    index.corrections.restore(older)
    assert [entry.name for entry in index.people("Prus")] == ["Bolesław Prus-Głowacki"]


def test_an_imported_id_may_have_a_slash(index, tmp_path):
    table = tmp_path / "people.csv"
    table.write_text("id,name\n12/2020,Bolesław Prus\n", encoding="utf-8")
    index.corrections.import_people(table)
    assert found(index, "person:12/2020") == {"p1"}


def test_writers_at_once_lose_nothing(index, target):
    def write(writer):
        journal = open_journal(target)
        for number in range(5):
            journal.append(f"{writer} {number}")
        journal.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, "abc"))
    journal = open_journal(target)
    assert sorted(journal.entries()) == [f"{writer} {number}" for writer in "abc" for number in range(5)]
    journal.close()


def test_an_imported_list_gives_ids_and_spellings_but_never_guesses(index, tmp_path):
    table = tmp_path / "people.csv"
    table.write_text(
        "item,itemLabel,itemAltLabel\n"
        'http://www.wikidata.org/entity/Q1,Bolesław Prus,"Aleksander Głowacki, Prus"\n'
        "Q2,Piotr Nowak (polityk),Jerzy Owsiak\nQ3,Piotr Nowak,\nQ4,Jan Kowalski,\nQ5,Jan Maria Kowalski,\n",
        encoding="utf-8",
    )
    index.corrections.import_people(table)
    assert found(index, "Bolesława Prusa") == {"p1", "p2", "p3"}
    assert index.search("Bolesława Prusa").persons[0].imported_ids == ("Q1",)
    ids = {entry.name: entry.imported_ids for entry in index.people(brief=True)}
    assert (ids["Aleksander Głowacki"], ids["Piotr Nowak"], ids["Jan Kowalski"]) == (("Q1",), (), ())
    assert found(index, "Piotr Nowak") == {"k1", "n1", "n2"}
    assert found(index, "person:Q1") == {"p1", "p2", "p3"}
    assert found(index, "person:Q3") == found(index, "person:Q4") == found(index, "person:Q") == set()
    index.corrections.forget("person:Q1")
    assert found(index, "person:Q1") == found(index, "Bolesław Prus") == set()


def test_the_commands_export_a_log_that_an_index_of_the_first_format_accepts(index, target, tmp_path):
    def run(*arguments, at=target):
        return CliRunner().invoke(main, [*arguments, "--index", at])

    old, log = str(shutil.copy(Path(__file__).parents[1] / "formats/index-1.sqlite", tmp_path)), tmp_path / "log"
    with odmiana.Index(old) as opened:
        name = opened.people(brief=True)[0].name
    assert run("forget", name).exit_code == 0
    assert "lists nobody" in run("merge", "Ewa Nieznana", "Piotr Nowak").output
    log.write_text(run("corrections", "--export").stdout, encoding="utf-8")
    assert "1 correction" in run("corrections", "--restore", str(log), at=old).output
    assert "0 corrections" in run("corrections", "--restore", str(log), at=old).output
    assert json.loads(run("search", name, "--json", at=old).stdout)["total"] == 0
    assert "Undone: forget" in run("undo", at=old).output
    log.write_text('{"format": 2}')
    assert "upgrade Odmiana" in run("corrections", "--restore", str(log)).output


def test_the_rewriter_and_the_proxy_honour_an_enriched_indexes_corrections(server_url):
    with site.site_index(server_url, {key: {"text": text} for key, text in TEXTS.items()}) as name:
        url = f"{server_url}/{name}"
        odmiana.enrich(url, ["text"], lang="pl")
        call_server("POST", f"{url}/_refresh")
        rewriter = odmiana.Rewriter("pl", index=url)
        with running(server_url) as proxy, odmiana.Index(url) as index:

            def everywhere(text):
                ids = site.ids(site.search(url, rewriter.rewrite(site.match(text))))
                assert site.ids(site.search(f"{proxy}/{name}", site.match(text))) == ids == found(index, text)
                quoted = " AND ".join(f'"{word}"' for word in text.split())
                for query in [
                    {"query_string": {"query": f"(({quoted}) AND NOT pogoda)", "fields": ["text"]}},
                    {"constant_score": {"filter": site.match(text)["query"]}},
                ][text.startswith("person:") :]:
                    assert site.ids(site.search(f"{proxy}/{name}", {"query": query})) == ids
                return ids

            assert (everywhere("Jan Kowalski"), everywhere("Bolesław Prus")) == ({"k1", "k2"}, {"p1"})
            try:
                index.corrections.forget("Jan Kowalski")
                index.corrections.merge("Aleksander Głowacki", "Bolesław Prus")
                assert everywhere("Jan Kowalski") == everywhere("Janem Kowalskim") == set()
                assert everywhere("Jan Kowalsky") == everywhere("person:jan-kowalski") == set()
                assert everywhere("person:aleksander-glowacki") == {"p1", "p2", "p3"}
                assert (everywhere("Kowalski"), everywhere("budżet")) == ({"k3"}, {"k1"})
                assert everywhere("Bolesław Prus") == {"p1", "p2", "p3"}
            finally:
                call_server("DELETE", f"{url}.odmiana-corrections")
