"""Pretrained subword vectors, with made-up vectors in place of XLM-RoBERTa's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.analyzers.tagger.subwords import OPENING, subwords_of
from odmiana.lab.tagger.corpus import WindowExamples

KNOWN = dict.fromkeys(odmiana.load("pl").pack.models.subwords, 0)


@given(st.text("aąbckłowyzż", min_size=2, max_size=30))
def test_a_words_subwords_spell_its_start(letters):
    for word in (letters, letters.capitalize()):
        found = subwords_of(word, KNOWN)
        assert set(found) <= KNOWN.keys()
        assert (OPENING + word).startswith("".join(found))


@pytest.mark.parametrize(("lang", "word"), [("pl", "Putin"), ("cs", "Obama"), ("ru", "Путин"), ("sr", "Beograd")])
def test_a_pack_has_well_known_names_as_whole_subwords(lang, word):
    assert subwords_of(word, dict.fromkeys(odmiana.load(lang).pack.models.subwords, 0)) == [OPENING + word]


def test_a_network_judges_unseen_subwords_by_their_vectors(pytorch):
    from odmiana.lab.tagger.learning import Size, WordEvidence, fit

    count, seen = 600, 500
    kinds = np.arange(count) % 2
    vectors = (np.random.default_rng(0).normal(size=(count, 8)) + 3 * kinds[:, None]).astype(np.float32)
    words = WordEvidence(np.arange(1, count + 1, dtype=np.int32)[:, None], np.array([2], np.float32), vectors)
    examples = WindowExamples(
        np.arange(count)[:, None],
        np.zeros((count, 0), np.float32),
        np.eye(2, dtype=np.float32)[kinds],
        np.ones(count, np.float32),
    )
    network, unseen = fit(examples[:seen], words, Size(4, 16, epochs=4)), examples[seen:]
    verdicts = network.predict(network.embed(words.rows), unseen.windows, unseen.extras)
    assert (verdicts.argmax(axis=1) == kinds[seen:]).mean() > 0.95
