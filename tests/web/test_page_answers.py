"""What the page needs of completion and of snippets."""

import pytest

import odmiana


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target, lang="pl") as index:
        index.add(
            [
                {"id": "title", "title": "List ku Andrzejowi Dudzie", "text": "Andrzej Duda dostał list."},
                {"id": "late", "text": f"List ma Andrzej Duda. {'Pada deszcz. ' * 40}Dano go Andrzejowi Dudzie."},
                {"id": "others", "text": "Jarosław Kaczyński, Donald Tusk i Janusz Lewandowski byli w Sejmie."},
            ]
        )
        yield index


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("kaczyńskiego", ["Jarosław Kaczyński"]),
        ("kaczynskieg", ["Jarosław Kaczyński"]),
        ("Donalda Tu", ["Donald Tusk"]),
        ("Tuskiem Donal", ["Donald Tusk"]),
        ("dudzie", ["Andrzej Duda"]),
        ("Jana", []),
        ("kaczyńskaja", []),
        ("Donalda Ka", []),
    ],
)
def test_an_inflected_name_is_completed(index, typed, names):
    assert [person.name for person in index.people(typed, brief=True)] == names


def test_every_snippet_has_the_chosen_form(index):
    hits = index.search("Andrzej Duda list", form="Andrzejowi Dudzie").hits
    shown = {hit.id: ["Andrzejowi Dudzie" in snippet.text for snippet in hit.snippets] for hit in hits}
    assert shown == {"title": [], "late": [True]}


def test_a_companion_is_counted_the_same_when_seen_again(target):
    texts = ["Andrzej Duda i Donald Tusk byli w Sejmie.", "Andrzej Duda pyta, gdzie jest donald tusk."]
    with odmiana.Index(target, lang="pl") as index:
        index.add({"id": str(at), "text": text} for at, text in enumerate(texts))
        counts = [index.search("Andrzej Duda", panel=True).panel.companions[0].documents for _ in range(3)]
        assert counts == [index.search("Andrzej Duda person:donald-tusk").total] * 3 == [2] * 3
