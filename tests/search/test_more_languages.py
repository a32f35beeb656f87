"""Slovak, Croatian and Serbian, the last in both its scripts. The texts are model-written."""

import json
import random
from datetime import datetime

import pytest

import odmiana
from odmiana import packs
from odmiana.analyzers.detection import language_code
from odmiana.indexer.readers import parse_date
from odmiana.indexer.readers.rows import to_document
from odmiana.labels import Label
from odmiana.model import Document

TEXTS = {
    "cyrillic": "Јуче је министар разговарао са Љубишом Ђорђевићем о новој кући и изборима у Нишу.",
    "latin": "Novinari su posle sednice pitali Ljubišu Đorđevića šta će biti sa starom kućom, saopštila je stranka.",
    "other": "Награда је уручена Марку Ђорђевићу, који је написао књигу о рекама.",
    "hr": "Predsjednik je prije dva tjedna razgovarao s Vladimirom Putinom i Ivanom Horvatom o proračunu.",
    "sk": "Premiér sa v Bratislave stretol s Vladimirom Putinom a Zuzanou Kováčovou, ktorá hovorila o rozpočte.",
    "ru": "Вчера журналисты задали вопрос Владимиру Путину о бюджете на следующий год.",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with odmiana.Index(tmp_path_factory.mktemp("more") / "news.db") as index:
        index.add({"id": key, "text": text} for key, text in TEXTS.items())
        yield index


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("Ljubiša Đorđević", "cyrillic latin"),
        ("Љубиша Ђорђевић", "cyrillic latin"),
        ("ljubisa dordevic", "cyrillic latin"),
        ("Ljubisa Djordjevic", "cyrillic latin"),
        ("министру Љубиши Ђорђевићу", "cyrillic latin"),
        ("Đorđević", "cyrillic latin other"),
        ("Marko Đorđević", "other"),
        ("kuća", "cyrillic latin"),
        ("kuca", "cyrillic latin"),
        ("кућа", "cyrillic latin"),
        ("Niš", "cyrillic"),
        ("knjiga", "other"),
        ("Ivan Horvat proračun", "hr"),
        ("Zuzana Kováčová rozpočet", "sk"),
        ("Vladimir Putin", "hr ru sk"),
        ("Владимир Путин", "hr ru sk"),
    ],
)
def test_search(index, query, ids):
    assert sorted(hit.id for hit in index.search(query).hits) == ids.split()


@pytest.mark.parametrize("query", ["ministar Ljubiša Đorđević", "Ljubiša Đorđević kuća"])
def test_a_word_of_one_of_the_languages_is_no_part_of_a_name(index, query):
    assert [person.name for person in index.search(query).persons] == ["Ljubiša Đorđević"]


@pytest.mark.parametrize("prefix", ["ljub", "Љуб"])
def test_both_scripts_make_one_person(index, prefix):
    assert [(entry.name, entry.documents) for entry in index.people(prefix)] == [("Ljubiša Đorđević", 2)]


def test_a_mention_keeps_its_script_and_its_offsets():
    text = "Џеп, ЉУЉАШКА и њива нису Любовь. " + TEXTS["cyrillic"]
    mention = odmiana.load("sr").extract(text)[-1]
    assert text[mention.start : mention.end] == mention.text == "Љубишом Ђорђевићем"
    assert mention.base == "Љубиша Ђорђевић"


def test_a_label_in_one_script_holds_in_both():
    serbian = odmiana.load("sr", labels=[Label("Марку Ђорђевићу", "no")])
    assert serbian.extract(TEXTS["other"]) == serbian.extract("Nagrada je uručena Marku Đorđeviću juče.") == []


def test_every_word_is_found_again_after_respelling():
    latin, chance = odmiana.load("sr").conventions.to_latin, random.Random(0)
    for _ in range(300):
        words = ["".join(chance.choices("љЊџЏаБы", k=chance.randint(1, 4))) for _ in range(5)]
        text, start, found = " ".join(words), 0, []
        back = latin.offsets_back(text)
        for word in latin(text).split():
            found.append(text[back(start) : back(start + len(word))])
            start += len(word) + 1
        assert found == words


@pytest.mark.parametrize(
    ("lang", "name", "case", "form"),
    [
        ("hr", "Petar Kovačević", "inst", "Petrom Kovačevićem"),
        ("hr", "Ante Marić", "dat", "Anti Mariću"),
        ("hr", "Ivana Horvat", "gen", "Ivane Horvat"),
        ("hr", "Mario Zrinski", "gen", "Marija Zrinskog"),
        ("sr", "Александар Љубић", "dat", "Александру Љубићу"),
        ("sk", "Peter Novotný", "dat", "Petrovi Novotnému"),
        ("sk", "Pavol Straka", "gen", "Pavla Straku"),
        ("sk", "Soňa Kováčová", "dat", "Soni Kováčovej"),
    ],
)
def test_declension(lang, name, case, form):
    language = odmiana.load(lang)
    assert language.inflect(name)[case] == form
    assert name in [reading.base for reading in language.lemmatize(form)]


def test_the_rewriter_asks_for_both_scripts():
    rewritten = odmiana.Rewriter(lang="sr").rewrite({"query": {"match": {"text": "Marko Đorđević"}}})
    assert "Марку Ђорђевићу" in json.dumps(rewritten, ensure_ascii=False)
    assert "ђорђевићем" in " ".join(odmiana.synonyms(["Marko Đorđević"], "sr"))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        *((TEXTS[key], code) for key, code in {"cyrillic": "sr", "latin": "sr", "hr": "hr", "sk": "sk"}.items()),
        ("Premiér stále opakuje, že to je strašné.", "cs"),
        ("Minister je v Zagrebu obiskal Ivana Horvata.", "sl"),
        ("Prezes powiedział, że już wkrótce zakończy się śledztwo.", "pl"),
        # Names keep their letters in another language's text.
        ("Prezident Wałęsa je v ponedeljek obiskal mesta Gdańsk, Łódź in Poznań, kjer se je srečal z župani.", "sl"),
        ("Prezident včera řekl, že Lech Wałęsa navštíví města Gdańsk, Łódź a Poznań.", "cs"),
    ],
)
def test_detection(text, code):
    assert language_code(Document("1", text), packs.languages()) == code


def test_a_croatian_listopad_is_october():
    assert parse_date("5. listopada 2020. u 12:30") == datetime(2020, 10, 5, 12, 30)
    assert to_document({"text": "a", "lang": "hr-HR", "date": "5 listopada 2020"}).date == datetime(2020, 10, 5)
    assert parse_date("5 listopada 2020") == parse_date("четвртак, 5. новембра 2020.") == datetime(2020, 11, 5)
