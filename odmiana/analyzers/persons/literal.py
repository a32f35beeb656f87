"""Names in a language that has no pack: capitalised words, alone and in pairs, exactly as they stand."""

import re

from odmiana.model import Mention
from odmiana.names.name import Name
from odmiana.text import tidy

_WORD = re.compile(r"[^\W\d_]{2,40}(?:['’-][^\W\d_]{1,40}){0,3}")


def literal_names(text: str) -> list[Mention]:
    """Make a mention of each capitalised word, or pair of them, so that a search can still find it."""
    words = [
        (match.start(), match.end(), re.sub("'s$", "", tidy(match[0])))
        for match in _WORD.finditer(text)
        if match[0][0].isupper()
    ]
    mentions = []
    done = 0
    for (start, end, word), (next_start, next_end, next_word) in zip(words, [*words[1:], (0, 0, "")], strict=False):
        if next_word and text[end:next_start] in (" ", "\u00a0"):
            name, end = Name(word, next_word, is_literal=True), next_end
        elif end > done:
            name = Name("", word, is_literal=True)
        else:
            continue
        done = end
        mentions.append(Mention(start, end, text[start:end], str(name), str(name), (name.spelling,), stage="literal"))
    return mentions
