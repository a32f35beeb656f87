"""The paper's algorithms on cases small enough to work by hand."""

import pytest

from odmiana.errors import InputError
from odmiana.matching import metrics
from odmiana.matching.algorithms import (
    Chain,
    Combined,
    LinearCombination,
    MostSimilar,
    prefix_baseline,
    preselect,
    shortlist,
)
from odmiana.matching.contexts import Contexts
from odmiana.matching.methods import ALGORITHMS, Knowledge, algorithm_named
from odmiana.matching.patterns import ParallelPatterns, SuffixPatterns

PATTERNS = SuffixPatterns([("piotra", "piotr"), ("adama", "adam"), ("polaka", "polak"), ("kubiaka", "kubiak")])
LEVENSHTEIN, PREFIX = MostSimilar(metrics.levenshtein), MostSimilar(metrics.common_prefix)


def passage(text, *names):
    return text, [(text.index(name), text.index(name) + len(name)) for name in names]


CONTEXTS = Contexts(
    [
        passage("Rząd poparł Jana Nowaka\nJan Nowak poparł rząd", "Jana Nowaka", "Jan Nowak"),
        passage("Jan Nowak i rząd", "Jan Nowak"),
        passage("Mecz z Janem Nowakiem\nRząd poparł", "Janem Nowakiem"),
    ]
)
KNOWLEDGE = Knowledge(lambda: PATTERNS, lambda: CONTEXTS)


def test_most_similar_keeps_ties_and_the_k_best_scores():
    space = ["abx", "xbc", "axx", "xxx"]
    assert LEVENSHTEIN("abc", space) == ["abx", "xbc"]
    assert MostSimilar(metrics.levenshtein, k=2)("abc", space) == ["abx", "xbc", "axx"]


def test_combined_starts_afresh_where_a_chain_narrows():
    space = ["abcx", "xbcd", "abcdxxx"]
    assert Combined(LEVENSHTEIN, PREFIX)("abcd", space) == ["abcdxxx"]
    assert Combined(LEVENSHTEIN, PREFIX)("abcd", space[1:]) == ["xbcd"]
    assert Chain(LEVENSHTEIN, PREFIX)("abcd", space) == ["abcx"]


@pytest.mark.parametrize(("weight", "expected"), [(0.1, "xbcd"), (1, "abcdxxx")])
def test_linear_combination_follows_its_weights(weight, expected):
    combination = LinearCombination([(metrics.levenshtein, 1), (metrics.common_prefix, weight)])
    assert combination("abcd", ["xbcd", "abcdxxx"]) == [expected]


def test_preselection_ignores_word_order_and_the_baseline_does_not():
    space = ["jan nowak", "nowak jan", "jan norek", "nowak"]
    assert prefix_baseline("jana nowaka", space) == ["jan nowak"]
    assert preselect("jana nowaka", space) == ["jan nowak", "nowak jan"]


def test_shortlist_tries_both_orders():
    assert "jan nowak" in shortlist("nowaka jana", ["nowaka janusza", "jan nowak", "ewa lis"], size=1)


def test_a_patterns_rank_is_its_frequency_to_the_power_of_its_length():
    assert PATTERNS.word_rank("jana", "jan") == 4
    assert PATTERNS.word_rank("nowaka", "nowak") == 2**3
    assert PATTERNS.word_rank("nowaka", "kowak") == 0
    assert PATTERNS.rank("jana nowaka", "nowak jan") == 6


def test_parallel_patterns_change_both_words_together():
    patterns = ParallelPatterns([("piotra polaka", "piotr polak"), ("anny lis", "anna lis")])
    assert patterns("jana nowaka", ["jan nowak", "jana nowak", "jan nowaka"]) == ["jan nowak"]


def test_context_scores():
    assert CONTEXTS.jaccard("jana nowaka", "jan nowak") == pytest.approx(2 / 7)
    assert CONTEXTS.jaccard("jana nowaka", "janem nowakiem") == 0
    assert CONTEXTS.pmi("jana nowaka", "jan nowak") == 0.5
    assert CONTEXTS.similar_mentions("jana nowaka", "jan nowak") == 2
    assert CONTEXTS.pmi("ewa lis", "ewy lis") == CONTEXTS.similar_mentions("ewa lis", "jan nowak") == 0


@pytest.mark.parametrize("method", ALGORITHMS)
def test_every_method_finds_a_plain_case(method):
    choose = algorithm_named(method, KNOWLEDGE)
    assert choose("jana nowaka", ["ewa lis", "jan nowak", "jan kubiak"]) == ["jan nowak"]
    assert choose("jana nowaka", []) == []


@pytest.mark.parametrize("name", ["", "soundex", ":jw", "xx:jw", "me:me:jw"])
def test_an_unknown_method_is_refused(name):
    with pytest.raises(InputError, match="choose among"):
        algorithm_named(name, KNOWLEDGE)
