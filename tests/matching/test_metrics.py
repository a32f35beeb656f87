"""Metrics against worked values and naive implementations."""

import subprocess
import sys
from difflib import SequenceMatcher
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from odmiana.matching import metrics
from odmiana.matching.batch import score_all
from odmiana.matching.methods import METRICS, SCHEMES, metric_named
from odmiana.matching.metrics import MongeElkan, PermutedTokens, SmithWaterman, SortedTokens

texts = st.text("abcoą ", max_size=12)
NAMES = [*METRICS, *(f"{scheme}:{inner}" for scheme in SCHEMES for inner in ("cp2", "sw-d", "jaro"))]


@pytest.mark.parametrize(
    ("name", "s", "t", "expected"),
    [
        ("levenshtein", "kitten", "sitting", 4 / 7),
        ("jaro", "martha", "marhta", 17 / 18),
        ("jw", "martha", "marhta", 17 / 18 + 0.3 / 18),
        ("jw", "abxxxx", "abyyyy", 5 / 9 + 0.2 * 4 / 9),  # below RapidFuzz's threshold for the bonus
        ("jwm", "ab cd", "ax cd", 13 / 15 + 0.15 * 2 / 15),
        ("sw", "nowak", "nowakiem", 1),
        ("sw-d", "nowak", "nowakiem", 5 / 6.5),
        ("sw", "marek", "marka", 3.5 / 5),
        ("sw2", "marek", "marka", (4 - 0.11144 / 0.29161) / 5),
        ("skip-grams", "ab", "ac", (1 / 5 + 2 / 4) / 2),
        ("cp1", "anną", "anna", 9 / 16),
        ("cp2", "anną", "anna", 1),
        ("cp2", "anna", "anną", 9 / 16),
        ("cp2", "ao", "a", 1),  # the printed formula gives 2
        ("lcs", "jan nowak", "nowak jan", 8 / 9),
        ("lcs", "abx", "aby", 0),
        ("wlcs", "xxabc", "abcyy", 3 * (3 / 5) / 5),
        ("wlcs", "xxxxxxabc", "abcyyyyyy", 3 * (5 / 9) / 9),
        ("me:cp1", "jan", "jan nowak", 1),
        ("me:cp1", "jan nowak", "jan", 0.5),
        ("st:levenshtein", "nowak jan", "jan nowak", 1),
        ("pt:levenshtein", "c a b", "b c a", 1),
    ],
)
def test_worked_values(name, s, t, expected):
    assert metric_named(name)(s, t) == pytest.approx(expected)


@pytest.mark.parametrize("name", NAMES)
@given(s=texts, others=st.lists(texts, max_size=4))
def test_range_identity_and_batch_form(name, s, others):
    metric = metric_named(name)
    scores = [metric(s, t) for t in others]
    assert all(0 <= score <= 1 for score in scores)
    assert metric(s, " ".join(s.split()) if name.startswith("pt") else s) == pytest.approx(1)
    assert list(score_all(metric, s, others)) == pytest.approx(scores)


@pytest.mark.parametrize("name", ["levenshtein", "sw", "sw-d2", "skip-grams", "cp1"])
@given(s=texts, t=texts)
def test_symmetry(name, s, t):
    assert METRICS[name](s, t) == pytest.approx(METRICS[name](t, s))


@given(s=texts.filter(bool), t=texts.filter(bool))
def test_smith_waterman_with_a_matrix_equals_its_recurrence(s, t):
    @cache
    def cell(i, j):
        if not (i and j):
            return 0
        score = 1 if s[i - 1] == t[j - 1] else 0.6 if (s[i - 1], t[j - 1]) == ("ą", "a") else -1
        return max(0, cell(i - 1, j - 1) + score, cell(i - 1, j) - 0.3, cell(i, j - 1) - 0.3)

    expected = max(cell(i + 1, j + 1) for i in range(len(s)) for j in range(len(t))) / min(len(s), len(t))
    metric = SmithWaterman(1, -1, 0.3, substitutions={("ą", "a"): 0.6})
    assert [metric(s, t), *score_all(metric, s, [t])] == pytest.approx([expected] * 2)


@given(s=texts, t=texts)
def test_common_substrings_equal_difflibs(s, t):
    def removed(s, t):
        start, _, size = SequenceMatcher(None, s, t, autojunk=False).find_longest_match()
        common = s[start : start + size]
        return size + removed(s.replace(common, "", 1), t.replace(common, "", 1)) if size > 2 else 0

    assert metrics.common_substrings(s, t) == pytest.approx(1 if s == t else 2 * removed(s, t) / (len(s) + len(t)))
    assert metrics.weighted_common_substrings(s, t) <= metrics.common_substrings(s, t) + 1e-9


@pytest.mark.parametrize("scheme", [MongeElkan, SortedTokens, PermutedTokens])
def test_word_order_does_not_count(scheme):
    metric = scheme(metrics.jaro_winkler)
    assert metric("jana nowaka", "jan nowak") == pytest.approx(metric("nowaka jana", "jan nowak"))


def test_permutations_are_capped():
    assert len(metrics.word_orders(" ".join("abcdefghijklmnop"))) == metrics.MOST_PERMUTATIONS


def test_costs_that_break_the_scale_are_refused():
    with pytest.raises(ValueError, match="substitution"):
        SmithWaterman(substitutions={("a", "b"): 2})


def test_scalar_metrics_need_no_numpy():
    code = "import sys, odmiana.matching.metrics; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
