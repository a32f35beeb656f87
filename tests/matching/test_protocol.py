"""The evaluation's own arithmetic."""

import pytest

import odmiana
from odmiana.lab.matching import standins
from odmiana.lab.matching.accuracy import Grade, NameQuestion, accuracy, error_type, mark
from odmiana.lab.matching.significance import p_value, welch
from odmiana.lab.matching.tuning import RandomSearch
from odmiana.matching.metrics import SmithWaterman

POLAK = NameQuestion("Stanisława Polaka", frozenset({"Stanisław Polak"}), frozenset({"Stanisławem Polakiem"}))
ANSWERS = {
    None: ["Polak Stanisław"],
    "A": ["Stanisławem Polakiem"],
    "B": ["Stanisławem Polakiem", "Stanisław Polak"],
    "C": ["Stanisław Polak", "Stanisław Polański"],
    "D": ["Stanisława Polak"],
    "E": ["Stanislav Pollak"],
    "none": [],
}


@pytest.mark.parametrize("kind", ANSWERS)
def test_error_types(kind):
    assert error_type(POLAK, ANSWERS[kind]) == kind


def test_the_four_accuracies():
    marks = [mark(POLAK, answer) for answer in ANSWERS.values()]
    assert accuracy(marks) == pytest.approx((100 / 7, 100 / 4, 200 / 7, 300 / 7))


def test_welch_against_the_closed_form_for_two_degrees_of_freedom():
    t = 3 / 2**0.5
    expected = 0.5 - t / (2 * (2 + t * t) ** 0.5)
    assert welch([3, 5], [0, 2]) == pytest.approx(expected)
    assert welch([0, 2], [3, 5]) == pytest.approx(1 - expected)
    assert welch([1, 1], [1, 1]) == 0.5


def test_sub_samples_tell_a_gain_from_none():
    right, wrong = Grade(True, True, True), Grade(True, False, False)
    better, worse = [right] * 900 + [wrong] * 100, [right] * 800 + [wrong] * 200
    assert p_value(better, worse, "aa") < 0.001
    assert p_value(better, better, "aa") == pytest.approx(0.5)


def test_random_search_learns_a_substitution():
    asked = [NameQuestion("abą", frozenset({"aba"}), frozenset())]
    search, start = RandomSearch(asked, [["aba", "abx"]]), SmithWaterman(dice=True)
    assert search.accuracy(search.costs(start, 10)) == 0
    assert search.accuracy(search.substitutions(start, 10)) == 100


def test_stand_ins_keep_unseen_names_apart():
    train = [("Jana Nowaka", "Jan Nowak"), ("Ewa Lis", "Ewa Lis"), ("Jana III", "Jan III")]
    check = [("Adama Nowaka", "Adam Nowak"), ("Marka Belki", "Marek Belka"), ("Belki", "Belka")]
    asked = standins.questions(train, check, odmiana.load("pl"))
    assert {q.name: q.group for q in asked} == {"Jana Nowaka": "train", "Adama Nowaka": "seen", "Marka Belki": "unseen"}
    assert "Markowi Belce" in asked[-1].variants

    articles = standins.articles_with_names(["Rozmawiał o tym z premierem Piotrem Nowackim."], odmiana.load("pl"))
    space = standins.search_space(articles, asked)
    assert {"Piotrem Nowackim", "Marek Belka", "Marka Belki"} <= set(space)
    harder, wider = standins.harder(asked, space, articles)
    assert sum(one.name != other.name for one, other in zip(asked, harder, strict=True)) == 1
    assert sum(name.endswith(" Nowacki") for name in wider) == 1
