import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.analyzers.language import Language
from odmiana.analyzers.tagger import extraction
from odmiana.packs import Pack

polish = odmiana.load("pl")
ARTICLES = [
    json.loads(line)["text"]
    for line in (Path(__file__).parents[2] / "demo/articles.jsonl").read_text(encoding="utf-8").splitlines()
]


def people(text):
    return [(mention.text, mention.base, mention.person) for mention in polish.extract(text)]


def test_short_mentions_are_linked_to_their_person():
    assert people("Jan Kowalski otworzył most. Zdaniem Kowalskiego było warto. Pismo podpisał J. Kowalski.") == [
        ("Jan Kowalski", "Jan Kowalski", "Jan Kowalski"),
        ("Kowalskiego", "Kowalski", "Jan Kowalski"),
        ("J. Kowalski", "J. Kowalski", "Jan Kowalski"),
    ]


def test_the_verb_tells_which_bearer_a_surname_means():
    text = "Przyszli Anna Nowak oraz poseł Piotr Nowak. Potem Nowak powiedziała, że zostaje, a Nowak odparł, że nie."
    assert [person for _, _, person in people(text)[2:]] == ["Anna Nowak", "Piotr Nowak"]


def test_an_initial_that_fits_two_people_is_linked_to_neither():
    text = "Głos zabrali Jan Kowalski oraz Józef Kowalski. Protokół podpisał J. Kowalski."
    assert people(text)[-1][2] == "J. Kowalski"


def test_a_couple_is_two_mentions():
    assert people("To dom Anny i Jana Kowalskich.") == [
        ("Anny", "Anna", "Anna Kowalska"),
        ("Jana Kowalskich", "Jan Kowalscy", "Jan Kowalski"),
    ]


def test_names_side_by_side_are_split_where_their_cases_clash():
    found = people("Doradca Donalda Trumpa Jared Kushner przyleciał do Izraela.")
    assert [base for _, base, _ in found] == ["Donald Trump", "Jared Kushner"]


@pytest.mark.parametrize(
    ("text", "eponym"),
    [
        ("Korek na ul. Józefa Piłsudskiego trwał godzinę.", "Józef Piłsudski"),
        ("Mieszka przy ul. gen. Władysława Andersa.", "Władysław Anders"),
        ("Uczy w liceum im. Marii Konopnickiej.", "Maria Konopnicka"),
        ("Dane podał Instytut Roberta Kocha.", "Robert Koch"),
        ("Samolot wystartował z lotniska Chopina.", "Chopin"),
    ],
)
def test_a_name_inside_a_things_name_is_marked_and_is_no_mention(text, eponym):
    assert polish.extract(text) == []
    assert [(mention.base, mention.eponym) for mention in polish.extract(text, eponyms=True)] == [(eponym, True)]


def test_someone_who_is_merely_in_a_street_is_a_person():
    assert people("Na ulicy Anna Nowak spotkała sąsiada.")[0][2] == "Anna Nowak"


@pytest.mark.parametrize(
    "text",
    [
        "Akcje spółki Veltrano wzrosły o 10 proc. Zarząd Veltrano zapowiedział dywidendę.",
        "Powódź zalała wieś Brzękowice koło Kielc.",
        "Szpital kupił szczepionki od Wilson & Hartley.",
        "Koncern VitaNexum wycofał lek.",
        "Wpis na koncie @JanKowalski zniknął.",
        "Odpowiedź B. jest poprawna.",
    ],
)
def test_unseen_firms_places_and_handles_are_not_people(text):
    assert people(text) == []


@pytest.mark.parametrize("name", ["Annika von der Heyde", "von der Heyde", "Anna Nowak-Zielona", "Edward Lloyd-Park"])
def test_particles_and_hyphens_keep_a_name_whole(name):
    assert [text for text, _, _ in people(f"Wczoraj o budżecie mówiła w radiu {name}, jak podała agencja.")] == [name]


@pytest.mark.parametrize("name", ["Jan Kowalski", "JAN KOWALSKI"])
def test_a_lost_line_break_does_not_hide_a_name(name):
    assert people(f"Rozmawiał {name}Prezes spółki odmówił komentarza.")[0][0] == name


def test_offsets_point_into_the_text_as_given():
    name = unicodedata.normalize("NFD", "Stanisławem Żół\u00adtowskim")
    text = f"😀 Rozmowa ze\u00a0{name} o 𝒳."
    (mention,) = polish.extract(text)
    assert (text[mention.start : mention.end], mention.base) == (name, "Stanisław Żółtowski")


def test_a_result_depends_on_its_text_alone(monkeypatch):
    together = list(polish.extract_many(ARTICLES))
    monkeypatch.setattr(extraction, "MOST_WORDS", 50)
    fresh = Language(Pack(polish.pack.path))
    assert [fresh.extract(text) for text in reversed(ARTICLES)] == together[::-1]
    assert sum(map(len, together)) > len(ARTICLES)


def test_threads_can_share_a_language():
    fresh = Language(Pack(polish.pack.path))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.extract, ARTICLES)) == list(polish.extract_many(ARTICLES))


PIECES = [
    *("Jan", "Kowalski", "Annie", "Nowakowie", "van", "der", "al", "ul", "im", "i", "z", "II", "J", "Jr", "Instytut"),
    *(
        "powiedział",
        "d'Or",
        "İ",
        "ǅ",
        "Ⅷ",
        "Ⓐ",
        "ßA",
        "7",
        ".",
        "-",
        "'",
        "@",
        "\n",
        "\x00",
        "\u0301",
        "\u00ad",
        "\ud800",
    ),
    *[" "] * 12,
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(), max_size=5))
def test_mentions_are_in_order_and_cut_out_their_text(texts):
    for text, mentions in zip(texts, polish.extract_many(texts, eponyms=True), strict=True):
        assert [mention.start for mention in mentions] == sorted(mention.start for mention in mentions)
        for mention in mentions:
            assert text[mention.start : mention.end] == mention.text != ""
            assert mention.base
            assert mention.names


def test_a_couples_members_take_their_own_later_mentions():
    found = people("Jan i Anna Kowalscy przyszli. Kowalski stał, a Kowalska siedziała.")
    assert [person for _, _, person in found[2:]] == ["Jan Kowalski", "Anna Kowalska"]


@pytest.mark.parametrize("gap", ["\n", "\r\n", " \n"])
def test_a_wrapped_line_does_not_split_a_name(gap):
    assert [base for _, base, _ in people(f"Nagrodę wręczono Janowi{gap}Kowalskiemu w ratuszu.")] == ["Jan Kowalski"]


@pytest.mark.parametrize("text", ["Mówi doradca Donalda Trumpa Jared Kushner.", "Na ulicy Anna Nowak spotkała psa."])
def test_no_break_spaces_change_no_bounds(text):
    assert [base for _, base, _ in people(text.replace(" ", "\u00a0"))] == [base for _, base, _ in people(text)] != []


@pytest.mark.parametrize(
    ("lang", "text", "names"),
    [
        ("pl", "W domu państwa Gołębiów było cicho.", ["Gołębiów"]),
        ("pl", "Wszystkie państwa Europy podpisały umowę.", []),
        (
            "pl",
            "Orzeł: Nowak 12, Lewandowska 9, Brzoza 8, Wiśniewska 7, Kowalczyk 6, Petrauskaite 4, Zielińska 2.",
            ["Nowak", "Lewandowska", "Brzoza", "Wiśniewska", "Kowalczyk", "Petrauskaite", "Zielińska"],
        ),
        ("cs", "Most založil Karel IV. v Praze.", ["Karel IV."]),
        ("pl", "Zamek odwiedził Jan Paweł II. Było to dawno.", ["Jan Paweł II"]),
        ("cs", "Docent Horáček to odmítl.", ["Horáček"]),
    ],
)
def test_families_line_ups_rulers_and_offices(lang, text, names):
    assert [mention.text for mention in odmiana.load(lang).extract(text)] == names


def test_an_inflected_surname_is_parted_from_the_nominative_after_it():
    found = people("Po podaniu Kowalskiego Nowak strzelił gola.")
    assert found == [("Kowalskiego", "Kowalski", "Kowalski"), ("Nowak", "Nowak", "Nowak")]


def test_one_text_is_not_taken_for_a_list_of_letters():
    with pytest.raises(odmiana.InputError, match="call extract"):
        list(polish.extract_many("Jan Kowalski"))
