import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from odmiana.text import fold, folded_words


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Łódź", "lodz"),
        ("Đoković", "dokovic"),
        ("O’Neill", "o'neill"),
        ("Їжа й Пётр", "їжа й петр"),
        ("Пу́тин", "путин"),
    ],
)
def test_folding_respects_each_script(text, folded):
    assert fold(text) == folded


def test_look_alike_letters_follow_the_rest_of_their_word():
    assert folded_words("Sаpkоwski, Пyтин") == "sapkowski путин"


@given(st.text("aąłŁóŻéñйїё -'1", max_size=30))
def test_unicode_normalisation_changes_no_word(text):
    assert folded_words(unicodedata.normalize("NFD", text)) == folded_words(text)
