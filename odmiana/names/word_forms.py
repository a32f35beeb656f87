"""The inflected forms of ordinary words. A query is expanded with them, so the index needs no stemmer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice, product
from os.path import commonprefix
from typing import NamedTuple

from odmiana.names.lexicon import Lexicon, WordFacts
from odmiana.packs import Pack
from odmiana.packs.conventions import USUAL_VOWELS
from odmiana.packs.schema import EVERY_CASE, KINDS, SURNAME_M
from odmiana.text import fold, folded_words, tidy

SHORTEST_INFLECTED = 3
LONGEST_NOMINAL = 24
"""Nouns and adjectives have at most this many forms. Longer paradigms are verbs'."""
LONGEST_ADDED_ENDING = 4
MOST_ENDINGS = 60
FULL_DICTIONARY = 10_000
"""A dictionary with fewer stems lacks many words, and many forms of the words that it has."""
FAR_COMMONER = 5
PARADIGMS = 2
"""How many ways to decline a proper name are tried for each gender."""
MOST_SPELLINGS = 250
"""How many ways to put diacritics on one form are looked up."""

_PART = re.compile(r"[^\W_]+")


def word_forms(pack: Pack, word: str) -> list[str]:
    """Every form of the dictionary words that this folded word may be a form of. An unknown word has none."""
    return _joined(_readings(pack, word))


def base_forms(pack: Pack, word: str, most_forms: int) -> list[str]:
    """The folded base forms of a folded word, among the dictionary words with at most so many forms."""
    return [own.stem + own.endings[0] for own in _readings(pack, word) if len(own.endings) <= most_forms]


@lru_cache(maxsize=1 << 12)
def topic_forms(lexicon: Lexicon, typed: str) -> list[tuple[str, ...]]:
    """The folded forms to search for, for each part of a typed word. Each part as typed comes first.

    >>> import odmiana
    >>> "lidlu" in topic_forms(odmiana.load("pl"), "Lidl")[0]
    True
    """
    parts = _PART.findall(tidy(typed))
    if list(map(fold, parts)) != folded_words(typed).split():
        parts = folded_words(typed).split()
    return [tuple(dict.fromkeys([fold(part), *_forms_in_each_script(lexicon, part)])) for part in parts]


def _forms_in_each_script(lexicon: Lexicon, typed: str) -> list[str]:
    conventions = lexicon.conventions
    if not conventions.has_two_scripts:
        return _forms_of_part(lexicon, typed)
    typed = conventions.as_read(typed)
    forms = list(dict.fromkeys([fold(typed), *_forms_of_part(lexicon, typed)]))
    spellings = (spelling for form in forms for spelling in _unfolded(lexicon, form, typed.lower()))
    return forms + [fold(conventions.from_latin(spelling)) for spelling in spellings]


def _unfolded(lexicon: Lexicon, form: str, typed: str) -> list[str]:
    """A folded form with its diacritics, which the other script writes as letters of their own: kuće is куће."""
    shared = len(commonprefix([form, fold(typed)])) if len(fold(typed)) == len(typed) else 0
    letters = _letters_by_fold(lexicon)
    options = (letters.get(letter, letter) for letter in form)
    spellings = map("".join, islice(product(*options), MOST_SPELLINGS))
    # A query that has diacritics means them, so they are not guessed again.
    start = typed[:shared] if typed != fold(typed) else ""
    known = [own for own in spellings if own.startswith(start) and lexicon.facts(own).is_known]
    return [typed[:shared] + form[shared:], *known]


@cache
def _letters_by_fold(lexicon: Lexicon) -> dict[str, str]:
    found: dict[str, str] = defaultdict(str)
    for letter in sorted(set("".join(lexicon.conventions.alphabet.values()))):
        found[fold(letter)] += letter
    return dict(found)


def _forms_of_part(lexicon: Lexicon, typed: str) -> list[str]:
    pack, lower, word = lexicon.pack, typed.lower(), fold(typed)
    facts, readings = lexicon.facts(lower), _readings(pack, word)
    as_base = [reading for reading in readings if reading.stem + reading.endings[0] == word]
    is_name = not facts.is_common or facts.is_place or facts.is_town or not typed.islower()
    is_name |= not _has_full_dictionary(pack)  # Then common words also decline as names do.
    if not is_name or not word.isalpha() or len(word) < SHORTEST_INFLECTED:
        # Someone who types a base form means that word: "rada" is a council, not a form of "rad".
        return _joined(as_base or readings)
    nominal = [reading for reading in readings if len(reading.endings) <= LONGEST_NOMINAL]
    known = _joined([*as_base, *nominal] or readings)
    guessed = dict.fromkeys([*_by_analogy(pack, word), *_as_a_name(lexicon, lower)])
    known += map(fold, _attested(lexicon, lower))
    return known + [fold(form) for form in guessed if not _is_another_word(lexicon.facts(form), facts)]


def _has_full_dictionary(pack: Pack) -> bool:
    return len(pack.stems) >= FULL_DICTIONARY


def _is_another_word(guessed: WordFacts, typed: WordFacts) -> bool:
    """A guessed form that is a far commoner word is that word: melon is no form of Meloni."""
    return guessed.is_common and guessed.frequency > FAR_COMMONER * typed.frequency


def _by_analogy(pack: Pack, word: str) -> list[str]:
    """The word inflected like the dictionary's words that end as it does."""
    ways = [way for ending in pack.analogies.prefixes(word[:1:-1])[-2:] for way in pack.analogies.get(ending) or ()]
    ways += _commonest_ways(pack).get(word[-1], [])
    forms = _joined([_StemWithEndings(word[: len(word) - strip], endings) for strip, endings in ways])
    # The dictionary expands abbreviations, which no other word does by analogy.
    return [form for form in forms if len(form) <= len(word) + LONGEST_ADDED_ENDING]


@cache
def _commonest_ways(pack: Pack) -> dict[str, list[tuple[int, tuple[str, ...]]]]:
    """For each last letter, the usual way to inflect a base form. Foreign words have endings that no native one has."""
    counts: dict[str, Counter[tuple[int, tuple[str, ...]]]] = defaultdict(Counter)
    for ending, ways in pack.analogies.items():
        if len(ending) == 2:
            counts[ending[0]].update(way for way in ways if way[1][0] == ending[: way[0]][::-1])
    return {letter: [way for way, _ in ways.most_common(1)] for letter, ways in counts.items()}


def _attested(lexicon: Lexicon, word: str) -> list[str]:
    """With no full dictionary: the words of running text that have this word's stem and a case ending."""
    pack, vowels = lexicon.pack, lexicon.conventions.vowels or USUAL_VOWELS
    if _has_full_dictionary(pack) or len(word) <= SHORTEST_INFLECTED:
        return []
    stems = [word[:-1] if word[-1] in vowels else word]
    # The last vowel of a word that ends in a consonant may drop out: Koper, Kopra.
    stems += [word[:at] + word[at + 1 :] for at in (-2, -3) if word[at] in vowels and word[-1] not in vowels][:1]
    endings = _case_endings(pack)
    return [own for stem in stems for own in pack.words.starting_with(stem) if own[len(stem) :] in endings]


@cache
def _case_endings(pack: Pack) -> frozenset[str]:
    """The endings that many of the names' paradigms have, which nouns and adjectives share."""
    counts = Counter(ending for paradigm in pack.grammar.paradigms for ending in paradigm.endings)
    usual = (ending for ending, _ in counts.most_common(MOST_ENDINGS) if len(ending) < LONGEST_ADDED_ENDING)
    return frozenset(usual)


def _as_a_name(lexicon: Lexicon, word: str) -> Iterator[str]:
    """The word declined like people's names, whose paradigms also fit most places and firms."""
    declension = lexicon.declension
    likeliest = max(declension.analyses(word), key=lambda analysis: analysis.native + analysis.foreign, default=None)
    # Харкова is likelier a woman than a form of a man's name, but it is a form of the city too.
    cities = [own.base for own in declension.listed(word) if "city" in (lexicon.pack.words.get(own.base) or ())]
    for base in dict.fromkeys([word, likeliest.base if likeliest else word, *cities]):
        for kind, choice in product(KINDS, range(PARADIGMS)):
            yield from declension.singular(base, kind, choice)
        # A place may decline in a way that is rare for people, which running text then shows: Київ, Києва.
        for paradigm in declension.paradigms(base, SURNAME_M)[PARADIGMS:]:
            stem = base[: len(base) - len(paradigm.cut)]
            forms = (stem + ending for ending, cases in paradigm.endings.items() if cases & EVERY_CASE)
            yield from (form for form in forms if lexicon.facts(form).frequency)


class _StemWithEndings(NamedTuple):
    stem: str
    endings: tuple[str, ...]
    """That of the base form comes first."""


def _readings(pack: Pack, word: str) -> list[_StemWithEndings]:
    stems = pack.stems.prefixes(word)
    return [_StemWithEndings(stem, endings) for stem in stems for endings in _with(pack, stem, word[len(stem) :])]


def _joined(readings: list[_StemWithEndings]) -> list[str]:
    return list(dict.fromkeys(stem + ending for stem, endings in readings for ending in endings))


def _with(pack: Pack, stem: str, ending: str) -> list[tuple[str, ...]]:
    """The stem's sets of endings that have this one."""
    if not stem:
        return _irregular(pack).get(ending, [])
    return [endings for endings in pack.stems.get(stem) or () if ending in endings]


@cache
def _irregular(pack: Pack) -> dict[str, list[tuple[str, ...]]]:
    """The hundreds of words whose forms share no stem, by form, since every word would be compared with them."""
    found = defaultdict(list)
    for forms in pack.stems.get("") or ():
        for form in dict.fromkeys(forms):
            found[form].append(forms)
    return dict(found)
