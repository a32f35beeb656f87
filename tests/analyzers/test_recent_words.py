from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from odmiana.analyzers.tagger import recent
from odmiana.analyzers.tagger.tokens import Tokens

WORDS = st.text("aąbЖ", min_size=1, max_size=3) | st.text("ab", min_size=1, max_size=3).map(lambda end: "x" * 15 + end)


@given(st.lists(st.lists(WORDS, max_size=30), max_size=4), st.sampled_from([1, 3, 12]))
def test_the_cache_gives_each_word_its_own_number_however_crowded_it_is(texts, place_bits):
    numbers = {}

    def look_up(words):
        return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.intp)

    with patch.object(recent, "PLACE_BITS", place_bits):
        cache = recent.RecentWords()
        for words in texts:
            tokens = Tokens([" ".join(words)], lambda *_: False)
            wanted = np.arange(len(tokens.starts))
            assert cache.numbers(tokens, wanted, look_up).tolist() == look_up(tokens.words(wanted)).tolist()
