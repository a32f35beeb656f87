"""Names as people type them into a search box. The texts are model-written."""

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli.searching import search

TEXTS = {
    "premier": "Premier Mateusz Wierzbicki podpisał umowę.",
    "premier-untitled": "Mateusz Wierzbicki odwiedził Brukselę.",
    "poseł": "Poseł Kornel Wierzbicki otworzył obrady. Kornel Wierzbicki mówił długo. Kornel Wierzbicki wyszedł.",
    "poseł-untitled": "Książka Kornela Wierzbickiego trafiła do księgarń.",
    "król": "Nagrodę odebrała Anna Król.",
    "anna": "Nagrodę odebrała Anna Zawadzka.",
    "putin": "Prezydent Władimir Putin odwiedził Mińsk.",
    "merkel": "Kanclerz Angela Merkel odwiedziła Paryż.",
    "couple": "Dom Leona i Marii Borowieckich spłonął.",
    "spouses": "Leon Borowiecki otworzył piekarnię. Prowadzi ją Maria Borowiecka.",
    "husband": "Leon Borowiecki wygrał bieg.",
    "joined": "Prezydent Xi Jinping odwiedził Moskwę.",
    "split": "Wykład profesora Liu Xiao-Fenga trwał godzinę.",
    "unlisted": "Jak mówi Ozgul Tarkhamodze, ceny wzrosną.",
}
WIERZBICKI = {"premier", "premier-untitled", "poseł", "poseł-untitled"}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with odmiana.Index(tmp_path_factory.mktemp("typed") / "news.db", lang="pl") as index:
        index.add({"id": key, "text": text} for key, text in TEXTS.items())
        yield index


def found(index, query):
    return [hit.id for hit in index.search(query).hits]


@pytest.mark.parametrize(
    "query",
    [
        "ks. Kornel Wierzbicki",
        "o. Kornel Wierzbicki",
        "prof. dr hab. inż. Kornel Wierzbicki",
        "DR KORNEL WIERZBICKI",
        "pan prezes kornel wierzbicki",
        "ministrowi Kornelowi Wierzbickiemu",
        "piłkarz Kornel Wierzbicki",
        "Kornel Wierzbicki, Ph.D.",
    ],
)
def test_a_title_is_never_required(index, query):
    results = index.search(query)
    assert {hit.id for hit in results.hits} == {"poseł", "poseł-untitled"}
    assert [person.name for person in results.persons] == ["Kornel Wierzbicki"]


@pytest.mark.parametrize("office", ["premier", "poseł"])
def test_an_office_puts_its_holder_first_and_loses_nobody(index, office):
    hits = index.search(f"{office} Wierzbicki", explain=True).hits
    assert [hit.id for hit in hits[:2]] == [office, f"{office}-untitled"]
    assert {hit.id for hit in hits} == WIERZBICKI
    assert all(sum(reason.score for reason in hit.explanation) == pytest.approx(hit.score, abs=0.01) for hit in hits)


@pytest.mark.parametrize("query", ["minister Wierzbickiego", "uchodźcy Wierzbicki", "Wierzbicki minister"])
def test_a_noun_that_does_not_describe_the_person_is_required(index, query):
    assert found(index, query) == []


def test_an_office_may_have_more_words_before_the_name(index):
    assert found(index, "marszałek obrad Kornel Wierzbicki") == ["poseł"]


def test_a_surname_that_is_also_a_title_stays_a_surname(index):
    assert found(index, "Król Anna") == found(index, "Anna Król") == ["król"]


@pytest.mark.parametrize(
    ("query", "document", "taken_for"),
    [
        ("Владимира Путина", "putin", "Władimir Putin"),
        ("Володимиром Путіним", "putin", "Władimir Putin"),
        ("президента Владимира Путина", "putin", "Władimir Putin"),
        ("г-н Владимир Путин", "putin", "Władimir Putin"),
        ("Путину", "putin", "Putin"),
        ("Angelou Merkelovou", "merkel", "Angela Merkel"),
        ("Angeli Merkel", "merkel", ""),
    ],
)
def test_a_name_inflected_in_another_language_is_found_and_the_answer_says_whose_it_is(
    index, query, document, taken_for
):
    results = index.search(query)
    assert [(hit.id, hit.found_as) for hit in results.hits] == [(document, "person")]
    assert [person.taken_for for person in results.persons] == [taken_for]


def test_an_inflected_foreign_name_that_nobody_has_finds_nothing(index):
    assert found(index, "Владимира Вержбицкого") == []


def test_a_surname_with_a_foreign_ending_finds_the_common_one_and_says_so(index):
    results = index.search("Wierzbicky")
    assert {hit.id for hit in results.hits} == WIERZBICKI
    assert [(person.name, person.corrected) for person in results.persons] == [("Wierzbicki", True)]


@pytest.mark.parametrize("query", ["Leon i Maria Borowieccy", "Marii i Leona Borowieckich", "leon i maria borowieccy"])
def test_a_couple_is_two_people(index, query):
    results = index.search(query)
    assert {hit.id for hit in results.hits} == {"couple", "spouses"}
    assert {person.name for person in results.persons} == {"Leon Borowiecki", "Maria Borowiecka"}


@pytest.mark.parametrize(
    ("query", "document"),
    [("Xi Jin Ping", "joined"), ("Xi Jin-ping", "joined"), ("Liu Xiaofeng", "split"), ("Liu Xiao Feng", "split")],
)
def test_gaps_inside_a_name_do_not_matter(index, query, document):
    assert [(hit.id, hit.found_as) for hit in index.search(query).hits] == [(document, "person")]


def test_a_typo_in_a_name_that_the_lists_lack_is_put_right(index):
    assert found(index, "Ozgul Tarkhamdoze") == found(index, "Ozgul Tarkhamodze") == ["unlisted"]


def test_a_rare_name_with_a_place_in_it_hides_no_article_that_has_both_words(tmp_path):
    texts = {"misread": "Prezes Ferenc Rzeszów podpisał umowę.", "apart": "Tadeusz Ferenc rządzi, a Rzeszów rośnie."}
    with odmiana.Index(tmp_path / "news.db", lang="pl") as index:
        index.add({"id": key, "text": text} for key, text in texts.items())
        hits = index.search("Ferenc Rzeszów").hits
    assert [(hit.id, hit.found_as) for hit in hits] == [("misread", "person"), ("apart", "words")]


def test_the_command_says_whom_it_took_the_query_for(tmp_path):
    with odmiana.Index(tmp_path / "news.db", lang="pl") as index:
        index.add([{"id": "putin", "text": TEXTS["putin"]}])
    printed = CliRunner().invoke(search, ["prof. Владимира Путина", "--index", str(tmp_path / "news.db")]).output
    assert "Владимира Путина was taken for Władimir Putin." in printed
    assert "Hits with prof come first, but none needs it." in printed
