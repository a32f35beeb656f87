"""What the rest of the index says of a name that its own document leaves open."""

import pytest

import odmiana

TEXTS = {
    **{f"lech-{n}": "Prezydent Lech Borowski rozmawiał z Anną Sikorą o wizycie." for n in range(6)},
    **{f"jarek-{n}": "Prezes Jarosław Borowski pochwalił Marka Wronę za ustawę." for n in range(14)},
    "bare-lech": "Zdaniem Borowskiego Anna Sikora ma rację.",
    "bare-jarek": "Zdaniem Borowskiego Marek Wrona ma rację.",
    "bare-alone": "Zdaniem Borowskiego jutro spadnie deszcz.",
    **{f"man-{n}": "Poeta Alexander Nix wydał nowy tom." for n in range(4)},
    "either": "Alexandra Nixa",
    "writer": "Teatr wystawia sztukę Williama Szekspira.",
    "pen-name": "Powieść Bolesława Prusa wraca do szkół.",
    "real-name": "Dziennikarz Aleksander Głowacki mieszkał w Warszawie.",
}


@pytest.fixture(scope="module")
def filled(module_target):
    with odmiana.Index(module_target) as index:
        index.add({"id": key, "text": text} for key, text in TEXTS.items())
    return module_target


def search(target, query, aliases=None, **options):
    with odmiana.Index(target, aliases=aliases) as index:
        return index.search(query, **{"size": None, **options})


def ids(results, prefix=""):
    return {hit.id for hit in results.hits if hit.id.startswith(prefix)}


def test_a_bare_surname_goes_to_the_bearer_whose_company_it_keeps(filled):
    assert ids(search(filled, "Lech Borowski"), "bare") == {"bare-lech"}
    assert ids(search(filled, "Jarosław Borowski"), "bare") == {"bare-jarek", "bare-alone"}
    assert ids(search(filled, "Borowski"), "bare") == {"bare-lech", "bare-jarek", "bare-alone"}
    assert ids(search(filled, "Piotr Borowski")) == set()


def test_surer_context_ranks_higher_and_is_explained(filled):
    *_, surer, last = search(filled, "Jarosław Borowski", explain=True).hits
    assert (surer.id, last.id) == ("bare-jarek", "bare-alone")
    assert "PMI +0." in surer.explanation[1].detail
    assert sum(reason.score for reason in surer.explanation) == pytest.approx(surer.score, abs=0.01)


def test_pages_hold_each_hit_once(filled):
    pages = [search(filled, "Jarosław Borowski", page=page, size=2) for page in range(1, 10)]
    assert [hit.id for page in pages for hit in page.hits] == [h.id for h in search(filled, "Jarosław Borowski").hits]


def test_other_documents_settle_a_gender_homonym(filled):
    (mention,) = odmiana.load().extract(TEXTS["either"])
    assert len(mention.names) > 1
    assert "either" in ids(search(filled, "Alexander Nix"))
    assert ids(search(filled, "Alexandra Nixa"), "either") == {"either"}  # the query is ambiguous too
    assert ids(search(filled, "Alexandrą Nixą", only="person")) == set()


def test_aliases_take_effect_at_once(filled, tmp_path):
    aliases = tmp_path / "aliases.txt"
    aliases.write_text("# writers\nSzekspir = Shakespeare\n", encoding="utf-8")
    with odmiana.Index(filled, aliases=aliases) as index:
        assert ids(index.search("shakespeare")) == ids(index.search("Williama Shakespeare'a sztuka")) == {"writer"}
        assert ids(index.search("Bolesław Prus")) == {"pen-name"}
        aliases.write_text("Bolesław Prus = Aleksander Głowacki\nAleksander Głowacki = Lech Borowski", encoding="utf-8")
        assert ids(index.search("Bolesław Prus")) == {"pen-name", "real-name"}


@pytest.mark.parametrize("line", ["Szekspir", "Szekspir = ", "Szekspir = ?", "Szekspir = \x1b[1mShakespeare"])
def test_a_bad_alias_is_refused_with_its_line(filled, tmp_path, line):
    (tmp_path / "aliases.txt").write_text(f"Jan Nowak = Jan Kot\n{line}\n", encoding="utf-8")
    with pytest.raises(odmiana.InputError, match=r"aliases\.txt:2: "):
        search(filled, "Jan Nowak", tmp_path / "aliases.txt")
