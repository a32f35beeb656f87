"""One index for several languages, and one query across their scripts. The texts are model-written."""

import pytest

import odmiana

polish = odmiana.load("pl")

TEXTS = {
    "pl": "Prezydent spotkał się wczoraj z Wołodymyrem Zełenskim oraz z Angelą Merkel, by rozmawiać o budżecie.",
    "cs": "Prezident včera jednal s Volodymyrem Zelenským a s Angelou Merkelovou o rozpočtu na příští rok.",
    "ru": "Президент вчера встретился с Владимиром Зеленским и Ангелой Меркель, чтобы обсудить бюджет.",
    "uk": "Президент учора зустрівся з Володимиром Зеленським та Ангелою Меркель, щоб обговорити бюджет.",
    "sl": "Predsednik se je včeraj sestal z Angelo Merkel, ker sta se želela pogovoriti o proračunu.",
    "bg": "Президентът се срещна вчера с Ангела Меркел, за да обсъдят бюджета за следващата година.",
    "en": "Yesterday Chancellor Angela Merkel told the parliament that the budget would have to wait until next year.",
    "wife": "Pierwsza dama Ołena Zełenska odwiedziła wczoraj szpital dziecięcy w Warszawie.",
}


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target) as opened:
        opened.add({"id": key, "text": text} for key, text in TEXTS.items())
        yield opened


def ids(index, query, **options):
    return {hit.id for hit in index.search(query, **options).hits}


def test_each_documents_language_is_detected(index):
    assert index.info().lang == "pl cs ru uk sl bg"


@pytest.mark.parametrize("query", ["Angela Merkel", "Angela Merkelová", "Ангела Меркель", "ангелы меркель", "Merkel"])
def test_a_name_in_any_language_finds_all_the_others(index, query):
    assert ids(index, query) == TEXTS.keys() - {"wife"}


@pytest.mark.parametrize("query", ["Володимир Зеленський", "Wołodymyr Zełenski", "Volodymyr Zelenskyy"])
def test_a_mans_name_does_not_find_his_wife(index, query):
    assert {"pl", "cs", "uk"} <= ids(index, query) <= {"pl", "cs", "uk", "ru"}


@pytest.mark.parametrize("query", ["Ангела Зеленська", "Volodymyr Merkel", "Борис Джонсон"])
def test_a_stranger_finds_nobody_in_any_script(index, query):
    assert ids(index, query, only="person") == set()


def test_filters_keep_the_other_spellings(index):
    index.add([{"id": "uk", "text": TEXTS["uk"], "desk": "world"}])
    assert ids(index, "Angela Merkel", fields={"desk": "world"}) == {"uk"}


def test_a_language_with_no_pack_is_found_by_its_exact_names_and_lists_no_people(tmp_path):
    with odmiana.Index(tmp_path / "index.db") as index:
        index.add([{"id": "fi", "text": "Presidentti Sauli Niinistö vieraili Turussa.", "lang": "fi-FI"}])
        assert ids(index, "Sauli Niinistö") == ids(index, "Niinistö") == {"fi"}
        assert not index.people()


def test_only_the_packs_in_use_are_loaded(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("odmiana.analyzers.language._pack", lambda path, _: opened.append(path.stem) or polish.pack)
    with odmiana.Index(tmp_path / "index.db") as index:
        index.add([{"id": "pl", "text": TEXTS["pl"]}])
        assert ids(index, "Ангела Меркель") == {"pl"}
    assert set(opened) == {"pl"}


@pytest.mark.parametrize(
    ("texts", "query", "found"),
    [
        ({"en": "President George W. Bush met the press in Washington on Monday."}, "Laura Bush", set()),
        ({"en": "President Volodymyr Zelenskyy said so.", "pl": TEXTS["pl"]}, "Wołodymyr Zełenski", {"en", "pl"}),
        ({"pl": "Poseł Piotr Kubiak przemówił.", "cs": "Poslanec Petr Kubík promluvil."}, "Kubiak", {"pl"}),
        ({"ru": "Президент Владимир Путин говорил."}, "Путин Владимир Владимирович", {"ru"}),
        ({"ru": "Президент Владимир Путин говорил."}, "Vladimir Vladimirovich Putin", {"ru"}),
        ({"ru": TEXTS["ru"], "cz": TEXTS["cs"]}, "Меркель rozpočet", {"cz"}),
    ],
)
def test_small_indexes(tmp_path, texts, query, found):
    with odmiana.Index(tmp_path / "index.db") as index:
        index.add({"id": lang, "lang": lang, "text": text} for lang, text in texts.items())
        assert ids(index, query) == found
