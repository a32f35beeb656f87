"""The servers' `minimum_should_match`, read so that it can be applied to a part of a query's words."""

import re

_RULE = re.compile(r"(?:(\d{1,9})<)?(-?)(\d{1,9})(%?)")


def words_to_spare(minimum_should_match: object, words: int) -> int:
    """How many of a query's words a document may lack. A setting that cannot be read spares none.

    >>> [words_to_spare(setting, 4) for setting in (3, "-1", "50%", "2<75%", "4<50%", 9)]
    [1, 1, 2, 1, 0, 0]
    """
    required = words
    for text in re.sub(r"\s*<\s*", "<", str(minimum_should_match)).split():
        if not (rule := _RULE.fullmatch(text)):
            return 0
        above, minus, number, percent = rule.groups()
        if above and words <= int(above):
            break
        count = words * int(number) // 100 if percent else int(number)
        required = words - count if minus else count
    return max(0, words - max(1, required))
