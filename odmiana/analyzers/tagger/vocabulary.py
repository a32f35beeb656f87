"""What the extractor knows of a word. It is worked out once for each distinct word."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import chain, repeat
from math import log
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from odmiana.analyzers.tagger.network import WindowNetwork, WordVectors
from odmiana.analyzers.tagger.recent import RecentWords
from odmiana.analyzers.tagger.subwords import MOST_SUBWORDS, subwords_of
from odmiana.analyzers.tagger.tokens import Indices, Tokens
from odmiana.names.lexicon import facts_of_tags, word_facts
from odmiana.names.morphology.declension import Declension
from odmiana.names.shape import ROMAN_NUMERAL
from odmiana.names.word_forms import word_forms
from odmiana.packs import Pack
from odmiana.packs.conventions import USUAL_VOWELS
from odmiana.packs.schema import CASES, PLURAL, SURNAME_F, SURNAME_M, mask_of
from odmiana.text import fold, tidy

Number = TypeVar("Number", bound=np.generic)

MOST_TAGS = 13
MOST_FEATURES = MOST_TAGS + MOST_SUBWORDS + 16
KNOWN_NAME = 1e-6
"""From this share of people, a listed name is trusted over a guess by the word's ending."""
EVERYDAY = 1e-4
"""From this share of running words, a common word is seldom a name unless the text shows it to be one."""
ONLY_PLURAL = 0.05
"""The weight of an analysis that fits only a family's plural."""
REPUTE = "is:"
"""Opens the tag that says what the teacher takes a word for."""
JOINT = "<->"
"""Stands for a hyphen inside a word."""

IS_PARTICLE, IS_SURE_NEGATIVE, IS_ABBREVIATION, IS_COMMON_NOUN, IS_DOT, ENDS_SENTENCE = 1, 2, 4, 8, 16, 32
IS_DEDICATION, IS_LANDMARK, IS_POSSESSIVE, IS_AMPERSAND = 64, 128, 256, 512
IS_COLON, OPENS_FAMILY, IS_PLURAL_SURNAME, IS_EVERYDAY = 1024, 2048, 4096, 8192

_UNLISTED = ("n0:", "n1:", "n2:", "n3:")
_MARK_FLAGS = {".": IS_DOT, "&": IS_AMPERSAND, ":": IS_COLON}
_PLACES = ("city", "town", "place")
_SAME_MARK = str.maketrans("„”“«»‟'–—−[]", '"""""""---()')
_POSSESSIVE_MASKS = {mask_of(kind, 1 << CASES.index("gen")) for kind in (SURNAME_M, SURNAME_F)}


class Vocabulary:
    """Numbers words as they come. `number_of` and `subwords` give the rows of the networks' embeddings."""

    def __init__(
        self,
        pack: Pack,
        declension: Declension,
        number_of: Callable[[str], int | None],
        subwords: Mapping[str, int],
        networks: Mapping[str, WindowNetwork],
        sure_negatives: frozenset[str] = frozenset(),
    ) -> None:
        self._pack, self._words, self._conventions = pack, pack.words, pack.manifest.conventions
        self._declension, self._number_of, self._networks = declension, number_of, networks
        self._subwords, self.sure_negatives = subwords, sure_negatives
        self._tag_numbers = cache(
            # With no reference to `self`, a vocabulary that is replaced is freed at once.
            lambda tags: _numbers(number_of, [f"t:{tag}" for tag in sorted(tags, key=len)][:MOST_TAGS])
        )
        self._landmarks = {
            form for word in self._conventions.landmarks for form in (word, *word_forms(pack, fold(word)))
        }
        self._landmark_starts = {word[:3] for word in self._conventions.landmarks}
        self._known: dict[str, int] = {}
        self._recent = RecentWords()
        self._stems: dict[str, int] = {}
        self.features: NDArray[np.int32] = np.zeros((0, MOST_FEATURES), np.int32)
        """Kept only for training, when there is no network yet to turn them into vectors."""
        self.vectors: dict[str, WordVectors] = {
            name: network.embed(self.features) for name, network in networks.items()
        }
        self.flags: NDArray[np.uint16] = np.zeros(0, np.uint16)
        self.stems: NDArray[np.int32] = np.zeros(0, np.int32)
        """A number for each word, which the forms of one name share."""

    def __len__(self) -> int:
        return len(self._known)

    def __getstate__(self) -> dict[str, object]:
        """A copy for another process knows the words met so far, and can learn no more."""
        return {name: getattr(self, name) for name in ("_known", "features", "flags", "stems")}

    def of_tokens(self, tokens: Tokens, wanted: Indices) -> Indices:
        return self._recent.numbers(tokens, wanted, self.numbers)

    def numbers(self, words: list[str]) -> NDArray[np.intp]:
        known = self._known
        first = len(known)
        numbers = np.fromiter(map(known.get, words, repeat(-1)), np.intp, len(words))
        unknown = np.flatnonzero(numbers < 0).tolist()
        if unknown:
            new = list(dict.fromkeys([words[at] for at in unknown]))
            self._learn(new, first)
            known.update(zip(new, range(first, first + len(new)), strict=True))
            numbers[unknown] = [known[words[at]] for at in unknown]
        return numbers

    def are_two_words(self, first: str, second: str) -> bool:
        """Whether a capital inside a word starts a new sentence."""
        if first.islower():
            return word_facts(self._pack, first.lower()).is_common
        after = word_facts(self._pack, second.lower())
        return after.is_common or after.is_given

    def _learn(self, words: list[str], first: int) -> None:
        rows, flags, stems = zip(*map(self._describe, words), strict=True)
        features = np.zeros((len(words), MOST_FEATURES), np.int32)
        is_used = np.arange(MOST_FEATURES) < np.fromiter(map(len, rows), np.intp)[:, None]
        features[is_used] = np.fromiter(chain.from_iterable(rows), np.int32)
        self.flags = _extended(self.flags, first, np.array(flags, np.uint16))
        self.stems = _extended(self.stems, first, np.array(stems, np.int32))
        for name, network in self._networks.items():
            self.vectors[name] = _extended(self.vectors[name], first, network.embed(features))
        if not self._networks:
            self.features = _extended(self.features, first, features)

    def _describe(self, written: str) -> tuple[list[int], int, int]:
        word = tidy(written)
        lower = word.lower()
        conventions = self._conventions
        flags = (
            IS_PARTICLE * (lower in conventions.particles)
            | IS_DEDICATION * (lower in conventions.dedications)
            | OPENS_FAMILY * (lower in conventions.families)
            | IS_LANDMARK * (lower[:3] in self._landmark_starts and fold(lower) in self._landmarks)
        )
        if word.islower() and word[0].isalpha():
            features = ["lower", f"w:{lower}", f"p:{lower[:6]}", f"s:{lower[-3:]}"]
            return self._rows(word, features, self._words.get(lower) or ("none",)), flags, 0
        if not word[:1].isalpha():
            mark = f"digits:{min(len(word), 5)}" if word[:1].isdigit() else f"m:{word.translate(_SAME_MARK)}"
            flags = _MARK_FLAGS.get(word, 0) | ENDS_SENTENCE * (word in ".!?\n\0")
            return _numbers(self._number_of, [mark]), flags, 0

        names, base, as_a_name = self._as_a_name(lower)
        features = [
            _shape(word),
            f"W:{lower}",
            f"P:{lower[:3]}",
            f"S:{lower[-2:]}",
            f"S:{lower[-3:]}",
            f"S:{lower[-4:]}",
            *names,
        ]
        flags |= IS_SURE_NEGATIVE * (word in self.sure_negatives) | IS_ABBREVIATION * (len(word) <= 2)
        tags = self._words.get(lower) or ("none",)
        facts = facts_of_tags(tags)
        is_everyday = facts.is_common and facts.frequency >= EVERYDAY and not facts.is_given
        flags |= IS_EVERYDAY * is_everyday
        flags |= as_a_name & IS_POSSESSIVE * (not (facts.is_place or facts.is_town or is_everyday))
        flags |= as_a_name & IS_PLURAL_SURNAME * (not facts.is_other_name)
        flags |= IS_COMMON_NOUN * (facts.is_common and not facts.is_given and facts.may_be_noun)
        if base != lower and not facts.is_common:
            # A name's rarer cases are in no list, but its base form may well be.
            features += _features_of_base(self._words.get(base) or ())
        stem = base.rstrip(conventions.vowels or USUAL_VOWELS)[:7] or base
        return self._rows(word, features, tags), flags, self._stems.setdefault(stem, len(self._stems) + 1)

    def _rows(self, word: str, features: list[str], tags: tuple[str, ...]) -> list[int]:
        subwords = subwords_of(word, self._subwords) if self._subwords else ()
        if subwords and not word.islower():
            # A word that is little more than one subword was common enough for the pretrained model to know it.
            features.append(f"cut:{len(subwords)}:{min(len(word) + 1 - len(subwords[0]), 4)}")
        return [
            *_numbers(self._number_of, features),
            *self._tag_numbers(tags),
            *map(self._subwords.__getitem__, subwords),
        ]

    def _as_a_name(self, word: str) -> tuple[list[str], str, int]:
        """How common the word is in each list of names, its base, and its flags as a known surname's form."""
        odds = [0.0] * 4
        best, best_odds, best_mask, best_kind = word, 0.0, 0, 0
        for own in self._declension.listed(word):
            if own.is_listed:
                weight = ONLY_PLURAL if _is_only_plural(own.mask) else 1.0
                column = 2 * (own.kind >= SURNAME_M)
                odds[column] += own.native * weight
                odds[column + 1] += own.foreign * weight
                if (likelihood := (own.native + own.foreign) * weight) > best_odds:
                    best, best_odds, best_mask, best_kind = own.base, likelihood, own.mask, own.kind
        features = [
            f"n{column}:{int(-log(share) / 1.5)}" if share else _UNLISTED[column] for column, share in enumerate(odds)
        ]
        features.append(f"n:{best_kind}:{best_mask & 0x3FFF}")
        is_possessive = best_mask in _POSSESSIVE_MASKS and len(word) > len(best) + 1 and best_odds > KNOWN_NAME
        if best == word and best_odds < KNOWN_NAME:
            best = self._declension.stem(word)
        return features, best, IS_POSSESSIVE * is_possessive | IS_PLURAL_SURNAME * _is_only_plural(best_mask)


def _numbers(number_of: Callable[[str], int | None], features: list[str]) -> list[int]:
    return list(filter(None, map(number_of, features)))


def _is_only_plural(mask: int) -> bool:
    return mask > 0 and not mask % (1 << PLURAL)


@cache
def _features_of_base(tags: tuple[str, ...]) -> list[str]:
    return [f"b:{tag}" for tag in tags if tag.startswith(REPUTE) or tag in _PLACES]


def _shape(word: str) -> str:
    if ROMAN_NUMERAL.fullmatch(word):
        return f"roman:{len(word) > 1}"
    if word.isupper():
        return f"upper:{min(len(word), 5)}" if word.isalpha() else "code"
    return f"title:{min(len(word), 4)}" if word.istitle() and word.isalpha() else "elided" if "'" in word else "mixed"


def _extended(array: NDArray[Number], used: int, rows: NDArray[Number]) -> NDArray[Number]:
    """The array with the rows put after its used part. It doubles when full, to keep growth linear."""
    if used + len(rows) > len(array):
        grown = np.empty((2 * (used + len(rows)), *array.shape[1:]), array.dtype)
        grown[:used] = array[:used]
        array = grown
    array[used : used + len(rows)] = rows
    return array
