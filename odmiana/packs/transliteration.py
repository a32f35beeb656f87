"""Writing a text in another alphabet, by a pack's table of letters."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Mapping


class Transliteration:
    """Respells words by a table in lower case, and keeps their capitals.

    A word with a letter of neither alphabet is left whole, since it belongs to some other language.

    >>> latin = Transliteration({"љ": "lj", "у": "u", "б": "b", "а": "a"})
    >>> latin("Љуба, ЉУБА, Люба")
    'Ljuba, LJUBA, Люба'
    """

    def __init__(self, letters: Mapping[str, str]) -> None:
        self._letters = letters
        single = {old: new for old, new in letters.items() if len(old) == len(new) == 1}
        self._single = str.maketrans({old.upper()[0]: new.upper() for old, new in single.items()} | single)
        groups = sorted(letters.keys() - single.keys(), key=lambda group: (-len(group), group))
        self._group = re.compile("|".join(map(re.escape, groups)) or "(?!)", re.IGNORECASE)
        own = re.escape("".join(letters))
        self._own = re.compile(f"[{own}]" if own else "(?!)", re.IGNORECASE)
        stranger = rf"[^\W\d_{own}{re.escape(''.join(letters.values()))}]"
        self._stranger = re.compile(stranger, re.IGNORECASE)
        self._strange_word = re.compile(rf"(\b\w*?{stranger}\w*)", re.IGNORECASE)

    def changes(self, text: str) -> bool:
        """Whether the text has a letter that the table respells."""
        return bool(self._own.search(text))

    def __call__(self, text: str) -> str:
        if not self.changes(text):
            return text
        return "".join(
            part if at % 2 else self._group.sub(self._of_group, part).translate(self._single)
            for at, part in enumerate(self._parts(text))
        )

    def without_accents(self, word: str) -> str:
        """Respell a word whose letters may have accents that the table does not list, as Greek ones do."""
        bare = (
            letter if self.changes(letter) or not self.changes(base) else base
            for letter in word
            for base in unicodedata.normalize("NFD", letter)[0]
        )
        return self("".join(bare))

    def offsets_back(self, text: str) -> Callable[[int], int]:
        """Map an offset in the respelt text to one in this text. It needs a table of single letters."""
        added: list[int] = []
        start = 0
        for at, part in enumerate(self._parts(text)):
            for match in () if at % 2 else self._group.finditer(part):
                after = start + match.end() + len(added)
                added += range(after, after + len(self._of_group(match)) - 1)
            start += len(part)
        return lambda offset: offset - bisect_left(added, offset)

    def _parts(self, text: str) -> list[str]:
        """The stretches to respell, with the words to leave between them."""
        return self._strange_word.split(text) if self._stranger.search(text) else [text]

    def _of_group(self, match: re.Match[str]) -> str:
        new = self._letters.get(match[0].lower(), match[0])
        if not match[0][0].isupper():
            return new
        before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
        return new.upper() if after.isupper() or (before.isupper() and not after.islower()) else new.capitalize()
