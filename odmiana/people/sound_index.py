"""Finds the names of a list that may be another spelling of a name, without looking at the others."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, groupby, pairwise

from odmiana.names.across import attested_spellings
from odmiana.names.alphabet import skeleton, skeletons_elsewhere
from odmiana.names.name import Name

_ALIKE = str.maketrans("zgf", "skv")
_CACHED_WORDS = 1 << 16


class SoundIndex:
    """Files each name under every pair of its words' consonants. Few names share a pair, however long the list."""

    def __init__(self) -> None:
        self._by_pair: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._by_cut: dict[str, set[str]] = defaultdict(set)
        self._close = lru_cache(maxsize=_CACHED_WORDS)(self._close_keys)
        self._near = lru_cache(maxsize=_CACHED_WORDS)(self._near_keys)

    def add(self, entry: str, name: Name) -> None:
        """File an entry under its name. Every entry must be added before the first look-up."""
        for pair in _pairs(name):
            keys = list(map(_key, pair))
            for one, other in (keys, keys[::-1]):
                if one not in self._by_pair:
                    for cut in _cuts(one):
                        self._by_cut[cut].add(one)
                self._by_pair[one].setdefault(other, []).append(entry)

    def like(self, name: Name, *, nearly: bool) -> set[str]:
        """The entries that have two of the name's words as some language spells them, or the second only `nearly`."""
        found: set[str] = set()
        for pair in _pairs(name):
            for one, other in (pair, pair[::-1])[: 1 + nearly]:
                near = self._near(other) if nearly else self._close(other)
                for key in self._close(one):
                    partners = self._by_pair[key]
                    for partner in partners.keys() & near:
                        found.update(partners[partner])
        return found

    def _close_keys(self, word: str) -> set[str]:
        keys = {_key(word), *map(_key, attested_spellings(word))}
        if len(word) > 1 and self._by_pair:
            keys.update(map(_coarse, skeletons_elsewhere(word)))
        return {key for key in keys if key in self._by_pair}

    def _near_keys(self, word: str) -> set[str]:
        """The close keys, and those that differ from the word's own by a consonant."""
        cuts = _cuts(_key(word)) if len(word) > 1 else ()
        return self._close(word).union(*(self._by_cut.get(cut, ()) for cut in cuts))


@lru_cache(maxsize=_CACHED_WORDS)
def _key(word: str) -> str:
    return _coarse(skeleton(word))


@lru_cache(maxsize=_CACHED_WORDS)
def _coarse(consonants: str) -> str:
    return "".join(letter for letter, _ in groupby(consonants.translate(_ALIKE)))


def _cuts(key: str) -> set[str]:
    return {key, *(key[:at] + key[at + 1 :] for at in range(len(key)))}


def _pairs(name: Name) -> Iterator[tuple[str, str]]:
    """Every two words, and the first or last word with two neighbours joined."""
    words = name.unfolded_words
    yield from combinations(words, 2)
    pieces = f"{name.given} {name.surname}".lower().split()
    if len(pieces) > 2:
        joined = [head + tail for head, tail in pairwise(pieces)]
        yield from ((pieces[0], joined[-1]), (joined[0], pieces[-1]))
