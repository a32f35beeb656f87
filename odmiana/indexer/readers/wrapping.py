"""Text that was broken into lines at a margin. Mending keeps its length, so offsets still point into the source."""

import re
from itertools import pairwise

SOFT_HYPHEN = "\u00ad"
"""Stands in for what is removed. It is invisible, and analysis skips it."""

_BREAK = re.compile(r"(?<=[^\W\d_])[-\u00ad\u2010][ \t]{0,3}\r?\n[ \t]{0,20}(?P<repeated>-)?(?=(?P<next>[^\W\d_]))")
_BROKEN_END = re.compile(r"[-\u00ad\u2010][ \t\r]{0,4}\n")
# The first half of a compound adjective keeps its hyphen: polsko-niemiecki.
_COMPOUND_HALF = re.compile(r"\b[^\W\d_]{2,}(?:[scz]ko|[сц]ь?ко)$")
_LONGEST_WORD = 30
_FULL_LINE = 0.7
"""A line this near the longest was ended by the margin, and not by its writer."""
_USUAL_MARGINS = range(40, 133)


def mend_words(text: str) -> str:
    r"""Join the words that a hyphen broke at the end of a line. A double surname keeps one hyphen.

    >>> mend_words("Kowal-\nski i Nowak-\n-Lis").replace(SOFT_HYPHEN, "")
    'Kowalski i Nowak-Lis'
    """
    return _BREAK.sub(_mended, text) if "\n" in text and _BROKEN_END.search(text) else text


def _mended(match: re.Match[str]) -> str:
    half = _COMPOUND_HALF.search(match.string[max(0, match.start() - _LONGEST_WORD) : match.start()])
    is_compound = match["repeated"] or match["next"].isupper() or (half and half[0].islower())
    return ("-" if is_compound and match[0][0] != SOFT_HYPHEN else "").rjust(len(match[0]), SOFT_HYPHEN)


def unwrap(text: str) -> str:
    """Join the lines of each paragraph, so that a name split between two stays one name."""
    lines = text.split("\n")
    full = _FULL_LINE * max(len(line.rstrip()) for line in lines)
    joined = []
    for line, following in pairwise(lines):
        words = line.rstrip()
        runs_on = len(words) >= full and following.strip() and not words.endswith((".", "!", "?", "-", SOFT_HYPHEN))
        joined.append(line.replace("\r", " ") + " " if runs_on else line + "\n")
    return mend_words("".join(joined) + lines[-1])


def is_wrapped(text: str) -> bool:
    """Whether a margin ended the lines: none is long, and a full one stops in mid-sentence."""
    lines = [line.strip() for line in text.split("\n")]
    widest = max(map(len, lines))
    return widest in _USUAL_MARGINS and any(
        len(line) >= _FULL_LINE * widest and (following[:1].islower() or _ends_in_mid_sentence(line, following))
        for line, following in pairwise(lines)
    )


def _ends_in_mid_sentence(line: str, following: str) -> bool:
    """A heading or an item of a list has no full stop either, but it is not followed by the end of a sentence."""
    return line[-1].isalpha() and len(following) < len(line) and following.endswith(".")
