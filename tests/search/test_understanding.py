"""How queries are split into persons and topic words."""

import pytest

import odmiana

TEXTS = [
    "Donald Tusk rozmawiał z Angelą Merkel o budżecie Unii.",
    "Donald Tusk odwiedził Gdańsk.",
    "Minister Ursula von der Leyen przyjechała do Warszawy.",
    "Papież Franciszek pojechał do Włoch.",
    "Skoczek Maciej Kot wygrał zawody.",
    "Czarny kot przebiegł drogę.",
    "Pisarz Tadeusz Warszawa wydał powieść.",
    *(f"Warszawa remontuje most numer {number}." for number in range(6)),
    "Wizyta Władimira Putina w Berlinie.",
    "Zdaniem Merkel umowa jest dobra.",
    "Pismo podpisała A. Merkel.",
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with odmiana.Index(tmp_path_factory.mktemp("understanding") / "index.db") as opened:
        opened.add({"id": str(number), "text": text} for number, text in enumerate(TEXTS))
        yield opened


@pytest.mark.parametrize(
    ("query", "persons", "topics", "total"),
    [
        ("tusk merkel budżet", ["Tusk", "Merkel"], ["budżet"], 1),
        ("Tusk i Merkel", ["Tusk", "Merkel"], [], 1),
        ("angela merkel donald tusk", ["Angela Merkel", "Donald Tusk"], [], 1),
        ("Merkel, Angela", ["Angela Merkel"], [], 3),
        ("gdańsk donalda tuska", ["Donald Tusk"], ["gdańsk"], 1),
        ("ursula von der leyen warszawa", ["Ursula von der Leyen"], ["warszawa"], 1),
        ("papież Franciszek", ["Franciszek"], [], 1),
        ("Kot", ["Kot"], [], 2),
        ("czarny most", [], ["czarny", "most"], 0),
        ("Warszawa", [], ["Warszawa"], 8),
        ("Vladimir Putin", ["Władimir Putin"], [], 1),
        ("Donald Merkel", ["Donald Merkel"], [], 1),
        ("Andrzej Merkel", ["Andrzej Merkel"], [], 0),
        ("?!", [], [], 0),
        ("", [], [], len(TEXTS)),
    ],
)
def test_query(index, query, persons, topics, total):
    results = index.search(query)
    assert [person.name for person in results.persons] == persons
    assert [topic.typed for topic in results.topics] == topics
    assert results.total == total


@pytest.mark.parametrize("query", ["Angela Mrekel", "Agnela Merkel", "Angela Merkwl", "Angela Merkeel"])
def test_a_slip_is_corrected_and_said_to_be(index, query):
    results = index.search(query)
    assert [(person.name, person.corrected) for person in results.persons] == [("Angela Merkel", True)]
    assert results.total == 3


def test_an_overlong_query_is_refused(index):
    with pytest.raises(odmiana.InputError, match="too long"):
        index.search("słowo " * 33)


def test_filters_narrow_the_hits_but_never_change_what_a_query_means(tmp_path):
    texts = {"a": "Poseł Adam Kot oraz Tomasz Siemoniak przemówili.", "b": "Tomasz Siemieniak widział, jak kot śpi."}
    with odmiana.Index(tmp_path / "index.db") as index:
        index.add({"id": key, "desk": key, "text": text} for key, text in texts.items())
        for query in ("Kot", "Siemoniak"):
            assert [index.search(query, fields={"desk": desk}).found_as.person for desk in "ab"] == [1, 0]


def test_an_abbreviated_street_word_asks_for_streets_however_they_are_written(tmp_path):
    with odmiana.Index(tmp_path / "index.db") as index:
        index.add([{"id": "street", "text": "Na ulicy Jana Kowalskiego pękła rura."}])
        assert [index.search(query).found_as.person for query in ("Jan Kowalski", "ul. Jana Kowalskiego")] == [0, 1]


@pytest.mark.parametrize("options", [{"page": 10**20}, {"order": "size"}, {"since": "soon"}])
def test_bad_options_are_refused(index, options):
    with pytest.raises(odmiana.InputError):
        index.search("Tusk", **options)


def test_a_slip_is_corrected_by_the_text_where_extraction_missed_the_name(tmp_path):
    with odmiana.Index(tmp_path / "index.db") as index:
        index.add([{"id": "tags", "text": "tagi: sejm, jan brzękowiecki, budżet"}])
        results = index.search("Jan Brzękoweicki")
        assert (results.total, results.persons[0].name, results.persons[0].corrected) == (1, "Jan Brzękowiecki", True)
