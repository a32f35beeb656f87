"""Cutting a word into the subwords that a pretrained model has vectors for."""

from collections.abc import Mapping

OPENING = "▁"
"""Marks a subword that opens a word."""
MOST_SUBWORDS = 4
LONGEST_OPENING, LONGEST_INNER = 13, 7
"""In characters. Longer subwords are rare, and looking for them takes time."""


def subwords_of(word: str, known: Mapping[str, int]) -> list[str]:
    """The longest known subword that opens the word, and for a capitalised word the next few too.

    >>> known = dict.fromkeys(["▁Put", "▁Putin", "owi", "▁prezydent"], 0)
    >>> subwords_of("PUTINOWI", known), subwords_of("prezydentowi", known)
    (['▁Putin', 'owi'], ['▁prezydent'])
    """
    rest = OPENING + (word.capitalize() if word.isupper() and OPENING + word not in known else word)
    found: list[str] = []
    longest = LONGEST_OPENING
    for _ in range(1 if word.islower() else MOST_SUBWORDS):
        subword = rest[:longest]
        while subword and subword not in known:
            subword = subword[:-1]
        if not subword:
            break
        found.append(subword)
        rest, longest = rest[len(subword) :], LONGEST_INNER
    return found
