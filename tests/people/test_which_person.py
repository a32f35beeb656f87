"""The bearers of a name among an index's hits. The texts are model-written."""

from random import Random

import pytest

import odmiana
from odmiana.engines.protocol import EngineHit
from odmiana.model import Document, Mention
from odmiana.names.name import Name
from odmiana.people.which_person import bearers_of

TEXTS = {
    "minister-1": "Wiceminister finansów Piotr Nowak zapowiedział emisję obligacji.",
    "minister-2": "Bankierzy rozmawiali z wiceministrem finansów Piotrem Nowakiem o podatkach.",
    "scholar-1": "Medal za dowód hipotezy dostał Piotr Nowak, matematyk.",
    "scholar-2": "Studenci słuchali matematyka Piotra Nowaka.",
    "writer-1": "Pisarka Katarzyna Nowak wydała powieść.",
    "writer-2": "Kasia Nowak podpisywała książki.",
    "writer-3": "Czytelnicy pytali pisarkę Katarzynę Nowak o bohaterów.",
    "premier-1": "Premier Mateusz Wierzbicki podpisał umowę.",
    "premier-2": "Premier Mateusz Wierzbicki odwiedził Brukselę.",
    "premier-bare": "Premier Wierzbicki odwołał wizytę.",
    "deputy-1": "Poseł Kornel Wierzbicki otworzył obrady.",
    "deputy-2": "Książka posła Kornela Wierzbickiego trafiła do księgarń.",
    "deputy-bare": "Dziennikarze pytali posła Wierzbickiego o zdrowie.",
    "either-bare": "Wierzbicki powiedział, że nie przyjdzie.",
}
ROWS = [{"id": key, "text": text} for key, text in TEXTS.items()]


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target, lang="pl") as index:
        index.add(ROWS)
        yield index


def listed(index, name):
    return {group.label: sorted(group.ids) for group in index.namesakes(name).groups}


def test_a_full_name_is_split_and_labelled_by_occupation(index):
    assert listed(index, "Piotr Nowak") == {
        "wiceminister finansów": ["minister-1", "minister-2"],
        "matematyk": ["scholar-1", "scholar-2"],
    }


def test_a_surname_lists_each_name_once(index):
    sizes = {label.split(" · ")[0]: len(ids) for label, ids in listed(index, "Nowak").items()}
    assert sizes == {"Piotr Nowak": 4, "Katarzyna Nowak": 3}


def test_an_office_files_a_bare_surname_under_its_holder(index):
    assert listed(index, "Wierzbicki") == {
        "Mateusz Wierzbicki · premier": ["premier-1", "premier-2", "premier-bare"],
        "Kornel Wierzbicki · poseł": ["deputy-1", "deputy-2", "deputy-bare"],
    }
    assert index.namesakes("Wierzbicki").ungrouped == ("either-bare",)


@pytest.mark.parametrize(("name", "own"), [("Mateusz Wierzbicki", "premier"), ("Kornel Wierzbicki", "deputy")])
def test_an_office_keeps_relatives_apart_in_a_search(index, name, own):
    found = {hit.id for hit in index.search(name, only="person").hits}
    assert found == {f"{own}-1", f"{own}-2", f"{own}-bare", "either-bare"}


@pytest.mark.parametrize("name", ["Piotr Nowak", "Nowak", "Wierzbicki"])
def test_each_size_is_the_total_of_its_click(index, name):
    sizes = [group.size for group in index.search(name, groups=True).groups]
    assert sizes == [index.search(name, group=number).total for number in (1, 2)]


def test_the_order_of_indexing_changes_nothing(index, tmp_path):
    with odmiana.Index(tmp_path / "shuffled.db", lang="pl") as shuffled:
        shuffled.add(Random(0).sample(ROWS, len(ROWS)))
        assert listed(shuffled, "Piotr Nowak") == listed(index, "Piotr Nowak")


def test_another_language_is_no_evidence_of_a_namesake(tmp_path):
    with odmiana.Index(tmp_path / "mixed.db") as mixed:
        mixed.add(
            [
                {"id": "pl", "lang": "pl", "text": "Premier Donald Tusk podpisał umowę."},
                {"id": "cs", "lang": "cs", "text": "Předseda vlády Donald Tusk navštívil Prahu."},
            ]
        )
        assert [group.size for group in mixed.namesakes("Donald Tusk").groups] == [2]


def test_articles_past_the_sample_are_filed_by_occupation(tmp_path):
    with odmiana.Index(tmp_path / "many.db", lang="pl") as many:
        many.add({"id": f"{key}-{copy}", "text": TEXTS[key]} for key in list(TEXTS)[:3] for copy in range(60))
        sizes = {label: len(ids) for label, ids in listed(many, "Piotr Nowak").items()}
    assert sizes == {"wiceminister finansów": 120, "matematyk": 60}


def test_a_word_that_is_no_given_name_makes_no_bearer():
    def hit(key, given):
        text = f"{given} Nowak"
        mention = Mention(0, len(text), text, text, text, (Name(given, "Nowak").spelling,))
        return EngineHit(key, 1, document=Document(key, text), mentions=(mention,))

    hits = [hit("a", "Piotr"), hit("b", "Adam"), hit("c", "Ojciec")]
    spellings = {own.mentions[0].names[0] for own in hits}
    found = bearers_of("Nowak", hits, spellings, [odmiana.load("pl")], lambda name: name)
    assert ([group.label for group in found.groups], found.ungrouped) == (["Piotr Nowak", "Adam Nowak"], ("c",))
