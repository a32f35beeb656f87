"""What the text adds to the extractor's names, and how other words are found. The texts are model-written."""

import pytest

import odmiana

TEXTS = {
    **{f"named-{n}": f"Minister Leon Brzękowiecki otworzył most numer {n}." for n in range(8)},
    "missed": "tagi: sejm, leona brzękowieckiego, budżet",
    "street": "Korek na ulicy Leona Brzękowieckiego.",
    "city": "W Bielsku-Białej otwarto basen.",
    "apart": "Czarny rynek kwitnie, a protest trwa.",
    "together": "Setki osób przyszły na Czarnego protestu drugą odsłonę pod sejmem.",
    "shop": "Pracownicy Lidla dostaną podwyżki.",
    "vote": "Wybory samorządowe: Polska głosuje.",
}


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target, lang="pl") as opened:
        opened.add({"id": key, "text": text} for key, text in TEXTS.items())
        yield opened


def found(index, query, **options):
    return {hit.id: hit.found_as for hit in index.search(query, size=None, **options).hits}


def test_a_case_form_counts_where_the_extractor_missed_it_but_not_in_a_streets_name(index):
    hits = found(index, "Leon Brzękowiecki")
    assert (hits["missed"], "street" in hits) == ("person", False)
    assert found(index, "Leona Brzękowieckiego")["street"] == "words"


@pytest.mark.parametrize(("query", "hit"), [("Bielsko-Biała", "city"), ("Lidl", "shop"), ("lidl", "shop")])
def test_places_and_firms_inflect(index, query, hit):
    assert list(found(index, query)) == [hit]


def test_a_pack_with_no_dictionary_inflects_by_the_words_that_it_has_seen(tmp_path):
    with odmiana.Index(tmp_path / "index.db", lang="sl") as index:
        index.add(
            [{"id": "adjective", "text": "V Novem mestu dežuje."}, {"id": "vowel", "text": "Prišel je iz Zadra."}]
        )
        assert [list(found(index, query)) for query in ("Novo mesto", "Zadar")] == [["adjective"], ["vowel"]]


def test_words_that_stand_together_rank_higher_and_a_phrase_can_inflect(index):
    assert list(found(index, "czarny protest")) == ["together", "apart"]
    assert list(found(index, '"czarny protest"~')) == ["together"]
    assert list(found(index, '"czarny protest"')) == []


def test_function_words_are_neither_required_nor_highlighted(index):
    assert list(found(index, "wybory w Polsce")) == ["vote"]
    ((snippet,),) = [hit.snippets for hit in index.search("basen w Bielsku").hits]
    assert [snippet.text[start:end] for start, end in snippet.highlights] == ["Bielsku", "basen"]
    assert list(found(index, "w")) == ["city"]


def test_a_name_that_finds_nothing_falls_back_to_its_words_and_says_so(tmp_path):
    with odmiana.Index(tmp_path / "index.db", lang="pl") as index:
        index.add([{"id": "two", "text": "Jan Nowak spotkał Piotra Kowalskiego."}])
        assert (found(index, "Jan Kowalski"), index.search("Jan Kowalski").scattered) == ({"two": "words"}, True)
        index.add([{"id": "one", "text": "Głos zabrał Jan Kowalski."}])
        assert (found(index, "Jan Kowalski"), index.search("Jan Kowalski").scattered) == ({"one": "person"}, False)


def test_two_names_that_once_stand_side_by_side_are_still_found_apart(tmp_path):
    texts = {"tags": "tagi: szczyt, trumpa putina", "apart": "Spotkanie Donalda Trumpa i Władimira Putina."}
    with odmiana.Index(tmp_path / "index.db", lang="pl") as index:
        index.add({"id": key, "text": text} for key, text in texts.items())
        assert found(index, "Trumpa Putina").keys() == texts.keys()


def test_a_bare_surname_counts_where_it_stands_alone(tmp_path):
    texts = {key: text for key, text in TEXTS.items() if key.startswith("named")}
    texts |= {"headline": "Klęska Brzękowieckiego", "firm": "Zysk firmy Korn & Brzękowiecki spadł."}
    with odmiana.Index(tmp_path / "index.db", lang="pl", labels=[]) as index:
        index.add({"id": key, "text": text} for key, text in texts.items() if key.startswith("named"))
    # Labels stand in for an extractor that misses the surname.
    labels = [odmiana.Label(text, "no") for text in ("Brzękowieckiego", "Brzękowiecki", "Korn")]
    with odmiana.Index(tmp_path / "index.db", lang="pl", labels=labels) as index:
        index.add({"id": key, "text": texts[key]} for key in ("headline", "firm"))
        hits = found(index, "Leon Brzękowiecki")
    assert (hits["headline"], "firm" in hits) == ("person", False)
