"""Which language a document is in."""

import re
from collections.abc import Iterable
from functools import cache
from math import inf
from typing import Any

from odmiana import packs
from odmiana.model import Document
from odmiana.packs.conventions import Conventions

DETECTION_CHARACTERS = 300
USUAL, USUAL_IN_CYRILLIC = "pl", "ru"
HEAD_START, FOREIGN_LEAD = 8.0, 30.0
"""Log odds. A few words tell little, so the usual languages start ahead, and one with no pack must win clearly."""
TELLTALE, TELLTALE_CHARACTERS = 15.0, 2000
"""Log odds for each of a pack's telltales in a text. A language that has such a list starts one behind."""
CLOSE = 60.0
"""Telltales are looked for only if such a language is within these log odds of the likeliest."""
DECLARED_LEAD = 30.0
"""Log odds by which the text must favour a language with a pack to overrule a declared one. Templates often lie."""
LATER_SAMPLES = 4
"""Where the opening is in a language with no pack, so many later parts of the text have a vote."""
LEAST_OWN_WORDS = 3
"""So many words with a language's own letters, and two different letters among them, settle the matter."""
_WORD = re.compile(r"\w+")


@cache
def _bundled() -> dict[str, Conventions]:
    return {code: packs.Pack(packs.find(code)).manifest.conventions for code in packs.languages()}


def _telltales(code: str) -> frozenset[str]:
    return _bundled()[code].telltales if code in _bundled() else frozenset()


@cache
def _own_letters() -> tuple[re.Pattern[str], dict[str, str]]:
    """A pattern for a word up to its last letter that only one language has, and the language of each such letter."""
    owners = {letter: code for code, conventions in _bundled().items() for letter in conventions.own_letters}
    return re.compile(rf" (\S*[{''.join(owners)}])" if owners else "(?!)"), owners


def _evident_language(text: str) -> str:
    """The language that the opening's letters give away, if any. This takes a thirtieth of the identifier's time."""
    pattern, owners = _own_letters()
    # A name keeps its letters in any language's text.
    letters = [word[-1] for word in pattern.findall(text, 0, 2 * DETECTION_CHARACTERS) if word.islower()]
    codes = {owners[letter] for letter in letters}
    return codes.pop() if len(codes) == 1 and len(letters) >= LEAST_OWN_WORDS and len(set(letters)) > 1 else ""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def language_code(document: Document, known: Iterable[str]) -> str:
    """A document's language: its `lang` field, such as `pl-PL`, unless the text is clearly in another known one."""
    declared = packs.code_of(str(document.fields.get("lang") or ""))
    text, codes = document.content, set(known)
    if (evident := _evident_language(text)) in codes and declared in ("", evident):
        return evident
    code = _language_of(text, declared if len(declared) == 2 else "", codes)
    if code in codes or len(text) <= DETECTION_CHARACTERS:
        return code
    last = len(text) - DETECTION_CHARACTERS
    starts = [last * part // LATER_SAMPLES for part in range(1, LATER_SAMPLES + 1)]
    votes = [_language_of(text[start : start + TELLTALE_CHARACTERS], code, codes) for start in starts]
    best = max(votes, key=lambda vote: (vote in codes, votes.count(vote)))
    return best if 2 * votes.count(best) >= LATER_SAMPLES else code


def _language_of(text: str, presumed: str, known: set[str]) -> str:
    sample = text[:DETECTION_CHARACTERS]
    scores: dict[str, float] = dict(_identifier().rank(sample.capitalize() if sample.isupper() else sample))
    if presumed:
        likeliest = max(scores, key=scores.__getitem__)
        # A pack of the user's own may be for a language that the identifier has never seen.
        lead = scores[likeliest] - scores.get(presumed, inf if presumed in known else -inf)
        if likeliest not in known or lead < DECLARED_LEAD or _telltales(likeliest) & _telltales(presumed):
            return presumed
    codes = sorted(scores.keys() & known)
    told, least = list(filter(_telltales, codes)), max(scores.values()) - CLOSE
    if any(scores[code] > least for code in told):
        _weigh_telltales(text, told, scores)
    for code in codes:
        scores[code] += FOREIGN_LEAD + HEAD_START * (code in (USUAL, USUAL_IN_CYRILLIC))
    return max(scores, key=scores.__getitem__)


def _weigh_telltales(text: str, codes: list[str], scores: dict[str, float]) -> None:
    """Leave one of these languages in the running: the likeliest, or a twin with more telltales in the text.

    Twins share some telltales. The identifier alone mostly takes Serbian in Latin letters for Croatian.
    """
    opening = " ".join(["", *_WORD.findall(text[:TELLTALE_CHARACTERS].lower()), ""])
    lead, leader = max((scores[code], code) for code in codes)
    twins = [code for code in codes if _telltales(code) & _telltales(leader)]
    found, _, best = max((sum(own in opening for own in _telltales(code)), scores[code], code) for code in twins)
    scores.update(dict.fromkeys(codes, -inf))
    scores[best] = lead + TELLTALE * (found - 1)
