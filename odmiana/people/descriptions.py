"""How a text describes a person: the office or occupation before the name, or after it and a comma.

No list of occupations is used. A description is a noun that stands beside the name and agrees with it, with the
words that depend on that noun. The pack's dictionary tells nouns from other words and gives their base forms.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from os.path import commonprefix

from msgspec import Struct

from odmiana.engines.protocol import EngineHit
from odmiana.model import Mention
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import name_of
from odmiana.names.word_forms import LONGEST_ADDED_ENDING, base_forms, word_forms
from odmiana.text import fold

REACH, MOST_WORDS = 90, 5
"""How many characters are read on each side of a name, and how many words a description may have."""
LONGEST_NOUN = 13
"""Nouns have at most this many forms. Verbs have more, and so do the adjectives of most languages."""
COMMONEST_NOUN = 1e-3
"""A word with this share of a language's running words names no occupation."""
PRONOUN = 1e-4
"""Dictionaries class pronouns as adjectives. An adjective this common is likely to be one, or as empty as one."""
SHORTEST_NOUN = 4
MENTIONS_READ = 8
"""A text introduces a person early, so later mentions add little."""

_WORD = r"[„“\"«]?[^\W\d_]+(?:[-'’][^\W\d_]+)*[”“\"»]?"
_RUN = re.compile(rf"{_WORD}(?:[ \xa0]{_WORD})*")
_NOMINAL = frozenset({"subst", "adj"})
_PARTICIPLES = frozenset({"pact", "ppas"})


class Description(Struct, frozen=True):
    """An office or an occupation, as one place in a text gives it."""

    noun: str
    """In the nominative and in lower case, such as `wiceminister`."""
    text: str
    """The noun and the words that depend on it, such as `wiceminister finansów`."""


def describe(text: str, mention: Mention, lexicon: Lexicon, others: Sequence[Mention] = ()) -> list[Description]:
    """What the words on each side of a mention call the person. A description never runs into the `others`.

    >>> import odmiana
    >>> polish, text = odmiana.load("pl"), "Rozmowa z wiceministrem finansów Piotrem Nowakiem."
    >>> describe(text, polish.extract(text)[0], polish)
    [Description(noun='wiceminister', text='wiceminister finansów')]
    """
    start = max([0, mention.start - REACH, *(other.end for other in others if other.end <= mention.start)])
    end = min([mention.end + REACH, *(other.start for other in others if other.start >= mention.end)])
    found = (
        _before(text[start : mention.start], mention, lexicon),
        _after(text[mention.end : end], mention, lexicon),
    )
    return [description for description in found if description]


def described_in(
    hit: EngineHit, spellings: Collection[str], lexicon: Lexicon, most: int = MENTIONS_READ
) -> list[Description]:
    """How a hit describes the person who has one of these indexed spellings. It needs its document and mentions."""
    text = hit.document.content if hit.document else ""
    own = [mention for mention in hit.mentions if any(spelling in spellings for spelling in mention.names)]
    return [found for mention in own[:most] for found in describe(text, mention, lexicon, hit.mentions)]


def commonest(descriptions: Iterable[Description]) -> list[Description]:
    """One description for each noun, commonest noun first, in the wording that is used most."""
    wordings: dict[str, Counter[str]] = defaultdict(Counter)
    for description in descriptions:
        wordings[description.noun][description.text] += 1
    ranked = sorted(wordings.items(), key=lambda item: (-item[1].total(), item[0]))
    return [
        Description(noun, min(texts, key=lambda text: (-texts[text], text == noun, len(text), text)))
        for noun, texts in ranked
    ]


def _before(text: str, mention: Mention, lexicon: Lexicon) -> Description | None:
    runs = list(_RUN.finditer(text))
    if not runs or text[runs[-1].end() :] not in (" ", "\xa0"):
        return None
    words, found = runs[-1][0].split(), None
    # The earliest noun wins, because the later ones depend on it, as in "rzecznik prezydenta".
    for at in range(len(words) - 1, max(-1, len(words) - 1 - MOST_WORDS), -1):
        # A capital inside a sentence begins the name of a place or a body, which is no occupation.
        if (words[at].islower() or not at) and (noun := _head(words[at:], mention, lexicon)):
            found = _description(noun, words[at:], lexicon)
            continue
        is_link = at < len(words) - 1 and _is_link(words[at], lexicon)
        is_past_start = found is not None and not lexicon.facts(words[at].lower()).may_be_noun
        if is_past_start or not (is_link or _may_depend(words[at], lexicon)):
            break
    return found


def _after(text: str, mention: Mention, lexicon: Lexicon) -> Description | None:
    if not text.startswith(", ") or not (run := _RUN.match(text, 2)):
        return None
    words = run[0].split()[:MOST_WORDS]
    for at, word in enumerate(words):
        facts = lexicon.facts(word.lower())
        if (word.islower() or facts.is_noun_for_man) and (noun := _head(words[at:], mention, lexicon)):
            rest = words[at + 1 :]
            length = next((place for place, own in enumerate(rest) if not _may_depend(own, lexicon)), len(rest))
            return _description(noun, [word, *rest[:length]], lexicon)
        if "adj" not in facts.classes or (facts.frequency >= COMMONEST_NOUN and not facts.is_noun_for_man):
            break
    return None


def _description(noun: str, words: Sequence[str], lexicon: Lexicon) -> Description:
    """`words` are the noun as it is written and those that depend on it."""
    written, *rest = words
    first = lexicon.facts("".join(rest[:1]))
    # An adjective would keep the case that the noun has just lost, and a pronoun means nothing out of its sentence.
    if "adj" in first.classes and (written.lower() != noun or first.frequency >= PRONOUN):
        rest = []
    while rest and not _PARTICIPLES.isdisjoint(lexicon.facts(rest[-1]).classes):
        rest.pop()
    text = " ".join([noun, *rest])
    is_quote_open = sum(map(text.count, '„“”"«»')) % 2
    return Description(noun, noun if is_quote_open else text)


def _may_depend(word: str, lexicon: Lexicon) -> bool:
    """Whether the word can stand between an office and its holder: a noun, an adjective or a proper name."""
    facts = lexicon.facts(word.lower())
    if not word[0].islower():
        return (word.isupper() and len(word) > 1) or not facts.is_function_word
    if facts.is_function_word or facts.frequency > COMMONEST_NOUN:
        return False
    if facts.classes:
        return not _NOMINAL.isdisjoint(facts.classes)
    return not facts.is_common or bool(base_forms(lexicon.pack, fold(word), LONGEST_NOUN))


def _is_link(word: str, lexicon: Lexicon) -> bool:
    """Whether the word is a preposition that may join an office to its field, as in "minister za finance"."""
    facts = lexicon.facts(word)
    return "prep" in facts.classes or (not facts.classes and facts.frequency > COMMONEST_NOUN)


def _head(words: Sequence[str], mention: Mention, lexicon: Lexicon) -> str:
    """The first word's nominative if it is a noun for the person who is mentioned, or else an empty string."""
    word, following = words[0].lower(), "".join(words[1:2]).lower()
    facts = lexicon.facts(word)
    if len(word) < SHORTEST_NOUN or not facts.is_common:
        return ""
    is_woman = bool(mention.names) and name_of(mention.names[0]).gender == "f"
    is_adjective = "adj" in facts.classes and lexicon.facts(following).is_noun_for_man
    if is_adjective or "fin" in facts.classes or not _may_name(word, lexicon, is_woman=is_woman):
        return ""
    bases = base_forms(lexicon.pack, fold(word), LONGEST_NOUN)
    is_declined = mention.text.lower() != mention.base.lower()
    if not is_declined and "gen" in lexicon.pack.manifest.conventions.cases:
        return word if _is_nominative(word, bases, lexicon) else ""
    for base in filter(None, (_with_diacritics(base, word, lexicon) for base in bases)):
        fits = _may_name(base, lexicon, is_woman=is_woman and not facts.is_noun_for_man)
        # Beside a declined name, a noun in the nominative is somebody else, as in "zastępca Nowaka".
        if fits and (base != word or not is_declined):
            return base
    return ""


@lru_cache(maxsize=1 << 12)
def _may_name(word: str, lexicon: Lexicon, *, is_woman: bool) -> bool:
    """Dictionaries mark the nouns for men but not those for women, and some give most words no class at all."""
    facts = lexicon.facts(word)
    if facts.frequency >= COMMONEST_NOUN or facts.is_function_word:
        return False
    if facts.is_masculine_thing and not facts.is_noun_for_man:
        # Some dictionaries mark a noun for a man only in the forms where that changes the ending.
        forms = (_respelt(form, word) for form in word_forms(lexicon.pack, fold(word)))
        return any(own.is_noun_for_man and own.is_masculine_thing for own in map(lexicon.facts, forms))
    return facts.is_noun_for_man or not facts.classes or (is_woman and facts.classes == {"subst"})


def _respelt(folded: str, model: str) -> str:
    """A folded word with the diacritics of the letters that it shares with another form of it, but for its last."""
    shared = min(len(commonprefix([folded, fold(model)])), len(folded) - 1)
    return model[:shared] + folded[shared:]


def _is_nominative(word: str, bases: Sequence[str], lexicon: Lexicon) -> bool:
    """The dictionary's forms lack diacritics, so a form that differs from its base only in those is told apart here."""
    return fold(word) in bases and _with_diacritics(fold(word), word, lexicon) == word


@lru_cache(maxsize=1 << 12)
def _with_diacritics(base: str, form: str, lexicon: Lexicon) -> str:
    """A folded base form as the dictionary spells it."""
    plain = _respelt(base, form)
    spellings = [plain] + [
        plain[:at] + letter + plain[at + 1 :]
        for at in range(len(base))[-LONGEST_ADDED_ENDING:]
        for letter in _letters().get(base[at], "")
    ]
    known = [word for word in spellings if lexicon.facts(word).is_common]
    return max(known, key=lambda word: (word == plain, lexicon.facts(word).frequency), default="")


@cache
def _letters() -> dict[str, str]:
    """For each plain letter, the Latin and Cyrillic letters that fold to it."""
    letters: dict[str, str] = defaultdict(str)
    for letter in filter(str.islower, map(chr, [*range(0xE0, 0x180), *range(0x430, 0x492)])):
        letters[fold(letter)] += letter
    return dict(letters)
