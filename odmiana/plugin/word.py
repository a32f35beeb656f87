"""A word of a query, and what the pack says of it."""

import re
from functools import cached_property, lru_cache

from odmiana.analyzers.language import Language
from odmiana.names.lexicon import WordFacts
from odmiana.names.morphology.declension import CACHED_TYPED_WORDS
from odmiana.names.shape import ROMAN_NUMERAL
from odmiana.names.word_forms import LONGEST_NOMINAL, base_forms, word_forms
from odmiana.packs.schema import SURNAME_M
from odmiana.people.abroad import languages_in_script_of
from odmiana.text import fold

GIVEN_NAME, SURNAME = 2e-5, 1e-6
"""From what share of people a word counts as one, with no help from the index."""
MEANT_SHARE = 0.05
"""A capitalised surname that is also a word is a person if this share of the documents that have it use it so.
The share is small because an index knows no capitals, and most of the word's uses are in lower case."""
FUNCTION_WORD, SHORT_AND_COMMON = 1e-3, 1e-2
"""From these shares of running text, a preposition or conjunction, or any short word, says nothing of a topic."""
SHORT = 3

_WORD = r"[^\W_]+(?:['-][^\W_]+)*"


class Word:
    """A hyphenated word, such as Kidawa-Błońska, counts as one."""

    def __init__(self, text: str, language: Language) -> None:
        is_abbreviation = text.endswith(".") and len(text) <= 3
        self.text = text if is_abbreviation else text.rstrip(".")
        self._language, self._conventions = language, language.pack.manifest.conventions
        self.lower = self._conventions.as_read(text.rstrip(".").lower())
        self.is_capitalised = text[0].isupper()
        self.has_full_stop = text.endswith(".")
        is_letter = len(self.lower) == 1 and self.lower.isalpha()
        self.is_in_other_script = self.lower[0].isalpha() and not language.writes(text)
        # A title in another script is another pack's. Those packs are not opened for a word that looks like a name.
        is_foreign_word = self.is_in_other_script and (self.has_full_stop or not text.istitle())
        self._title_languages = languages_in_script_of(text) if is_foreign_word else [language]
        spellings = (fold(self.lower), fold(self._conventions.as_read(text.lower())))
        self.is_title = not (is_letter and self.is_capitalised) and any(
            not _folded_titles(own).isdisjoint(spellings) for own in self._title_languages
        )
        """Whether it is a short form such as *prof.* or *ks.* A capital letter alone is always an initial."""
        self.is_initial = is_letter and (is_abbreviation or self.is_capitalised)
        self.is_particle = self.lower in self._conventions.particles
        self.is_suffix = self.lower in self._conventions.suffixes or (
            (self.lower != "i" or self.is_capitalised) and bool(ROMAN_NUMERAL.fullmatch(self.lower.upper()))
        )
        self.may_be_a_name = (
            len(self.lower) > 1
            and not any(map(str.isdigit, self.lower))
            and self.lower.count("-") < 4
            and len(text) < 60
        )

    @cached_property
    def facts(self) -> WordFacts:
        return self._language.facts(self.lower)

    @cached_property
    def is_ordinary(self) -> bool:
        """In the dictionary as something other than a name, with or without its diacritics."""
        return bool(
            self.facts.is_common
            or self.facts.is_place
            or (not self.facts.is_known and word_forms(self._language.pack, fold(self.lower)))
        )

    @cached_property
    def is_function_word(self) -> bool:
        """Whether it is a word such as *w* or *oraz*, which texts have whatever they are about."""
        facts = self.facts
        is_short_and_common = facts.frequency >= SHORT_AND_COMMON and len(self.lower) <= SHORT
        is_listed = self.lower in self._conventions.function_words
        return is_listed or is_short_and_common or (facts.is_function_word and facts.frequency >= FUNCTION_WORD)

    @cached_property
    def is_office(self) -> bool:
        """Whether it is a listed noun such as *premier*, in the nominative."""
        return any(fold(self.lower) in _folded_offices(own) for own in self._title_languages)

    @cached_property
    def is_form_of_office(self) -> bool:
        if self.is_office or not (self.is_ordinary or self.is_in_other_script):
            return self.is_office
        folded = fold(self.lower)
        return any(not _folded_offices(own).isdisjoint(word_forms(own.pack, folded)) for own in self._title_languages)

    @property
    def is_noun_for_one_man(self) -> bool:
        """Whether the dictionary has it as a noun such as *piłkarz*, in its base form."""
        folded = fold(self.lower)
        is_noun = self.facts.is_noun_for_man and self.facts.is_common
        return is_noun and folded in base_forms(self._language.pack, folded, LONGEST_NOMINAL)

    def is_dispensable(self, is_query_in_capitals: bool) -> bool:
        """Whether a hit may lack it. A function word in capitals is an acronym, such as PO."""
        return self.is_function_word and (is_query_in_capitals or len(self.lower) == 1 or not self.text.isupper())

    @cached_property
    def _shares(self) -> tuple[float, float]:
        declension, word = self._language.declension, self.lower.split("-")[0]
        analyses, shares = (*declension.listed(word), *declension.with_diacritics_restored(word)), [0.0, 0.0]
        for own in analyses:
            shares[own.kind >= SURNAME_M] += max(own.native, own.foreign) * own.is_listed
        return shares[0], shares[1]

    @cached_property
    def is_given_name(self) -> bool:
        given, surname = self._shares
        least = GIVEN_NAME * (1 if self.is_capitalised or not self.is_ordinary else 20)
        if self.is_suffix and not self.is_initial:  # the lists have Ii and Xi
            return self.text.istitle() and given >= least
        return self.is_initial or (
            given >= least and given > surname / 3 and (self.is_capitalised or not self.facts.is_function_word)
        )

    @property
    def may_be_given_name(self) -> bool:
        """Whether the lists have it as anybody's given name, or no source has it at all."""
        given, surname = self._shares
        return (given > 0 or not (surname or self.is_ordinary)) and not self.facts.is_place

    @property
    def is_surname(self) -> bool:
        return self._shares[1] >= SURNAME

    @property
    def is_seldom_a_name(self) -> bool:
        """Whether it is a place, a nation or a common word that few people are called."""
        return (self.is_ordinary or self.facts.is_other_name) and max(self._shares) < GIVEN_NAME

    @property
    def may_be_meant_as_surname(self) -> bool:
        """Whether only its capital tells it from an ordinary word, as with Kot."""
        return self.is_capitalised and self.is_surname and self.is_ordinary and not self.facts.is_place


word_of = lru_cache(maxsize=CACHED_TYPED_WORDS)(Word)


def words_of(text: str, language: Language) -> list[Word]:
    return [word_of(word, language) for word in _word_pattern(language).findall(text)]


@lru_cache
def _word_pattern(language: Language) -> re.Pattern[str]:
    """A title with a full stop inside it, such as Ph.D., is one word."""
    dotted = [rf"{re.escape(title)}\b" for title in language.pack.manifest.conventions.titles if "." in title[:-1]]
    return re.compile(rf"(?:{'|'.join([*dotted, _WORD])})\.?", re.IGNORECASE)


@lru_cache
def _folded_titles(language: Language) -> frozenset[str]:
    return frozenset(map(fold, language.pack.manifest.conventions.titles))


@lru_cache
def _folded_offices(language: Language) -> frozenset[str]:
    return frozenset(map(fold, language.pack.manifest.conventions.offices))
