"""The name within a line of a list, without the titles and notes around it."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise

from odmiana import packs
from odmiana.analyzers.language import LONGEST_NAME
from odmiana.names.alphabet import sound
from odmiana.names.name import Name
from odmiana.text import fold, tidy

_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?<=\s)[\"„“«][^\"„“”«»]+[\"“”»]")
_PIECE = re.compile(r"[^\W_]+(?:'[^\W_]+)*'?")
# The packs lack foreign titles, and do not say which offices are too seldom surnames to matter.
_TITLE_WORDS = """
    mr mrs ms miss sir dame lady dr prof professor hon rev phd mba md esq president minister prime senator chancellor
    gen general col colonel maj capt lt sheikh shaykh mullah maulavi mawlawi haji hajji herr frau monsieur madame mme
    pani prezydent prezident premier президент господин госпожа
"""
_PARTICLE_WORDS = """
    al el ul ur bin ibn bint ben van von fon der den de del della di da dos du diu la le ter ten zu ogli oglu
"""
_PARTICLES = frozenset(_PARTICLE_WORDS.split())
_SUFFIXES = {"jr": "Jr", "junior": "Jr", "младший": "Jr", "sr": "Sr", "senior": "Sr", "старший": "Sr"}
_SUFFIXES |= {numeral.lower(): numeral for numeral in ("II", "III", "IV")}
_TELLING_LETTERS = {
    False: {"pl": "łąęńśźż", "cs": "řěůýňť"},
    True: {"ru": "ыэё", "uk": "іїєґ"},
}
"""By whether the script is Cyrillic: languages with the letters that give them away. The first is the default."""
_SHORTEST_JOINED = 3
"""Capitals inside a lone word part it only into pieces this long, so that McDonald stays whole."""


def bare_name(line: str) -> str:
    """The line without bracketed notes, quoted nicknames and titles. Nothing is left of a line too long for a name.

    >>> bare_name("prof. dr hab. Jan Nowak (ur. 1950)"), bare_name("HalinaWrzosek"), bare_name("Anna Minister")
    ('Jan Nowak', 'Halina Wrzosek', 'Anna Minister')
    """
    if len(line) > LONGEST_NAME:
        return ""
    words = tidy(_NOTE.sub(" ", line)).split() or tidy(line).split()
    while len(words) > 1 and _is_title(words[0], line) and not words[0].endswith(","):
        del words[0]
    while len(words) > 2 and _is_title(words[-1], line):
        del words[-1]
    return _parted(words[0]) if len(words) == 1 else " ".join(words).rstrip(",")


def _is_title(word: str, name: str) -> bool:
    """An office or a single letter must be in lower case, unlike the name: Król is a surname, and O. an initial."""
    (titles, offices), plain = _titles_and_offices(), fold(word).rstrip(",")
    is_listed = plain in titles or plain.rstrip(".") in titles
    if word.islower() and not name.islower():
        return is_listed or plain in offices
    return is_listed and len(plain.rstrip(".")) > 1


@cache
def _titles_and_offices() -> tuple[frozenset[str], frozenset[str]]:
    everywhere = [packs.Pack(packs.find(code)).manifest.conventions for code in packs.languages()]
    titles = [*_TITLE_WORDS.split(), *(title for own in everywhere for title in own.titles)]
    return frozenset(map(fold, titles)), frozenset(fold(office) for own in everywhere for office in own.offices)


def _parted(word: str) -> str:
    parted = word[:1] + "".join(
        " " * (before.islower() and letter.isupper()) + letter for before, letter in pairwise(word)
    )
    return parted if min(map(len, parted.split())) >= _SHORTEST_JOINED and not word.startswith("Mac") else word


@lru_cache(maxsize=1 << 16)
def as_written(name: str) -> Name:
    """A name of any language, taken letter for letter. The surname is what precedes a comma, or else the last word.

    >>> as_written("LEYEN, Ursula VON DER").spelling
    'Leyen|Ursula von der||'
    """
    before, _, after = name.partition(",")
    pieces = _PIECE.findall(f"{after} {before}".lower())
    suffix = next((_SUFFIXES[piece] for piece in pieces[1:] if piece in _SUFFIXES), "")
    pieces = [piece for piece in pieces if _SUFFIXES.get(piece) != suffix]
    # Ben Cardin and Al Gore need both their words.
    has_particles = sum(sound(piece) not in _PARTICLES for piece in pieces) > 1
    words = [piece if has_particles and sound(piece) in _PARTICLES else piece.capitalize() for piece in pieces]
    last = max((at for at, word in enumerate(words) if not word.islower()), default=0)
    return Name(" ".join(words[:last]), " ".join(words[last:]), suffix)


def likeliest_language(names: Iterable[str], *, cyrillic: bool) -> str:
    """The code of the language in which to read a script's names.

    >>> likeliest_language(["Jiří Novák"], cyrillic=False), likeliest_language(["Глеб Зорин"], cyrillic=True)
    ('cs', 'ru')
    """
    counts, languages = Counter(tidy(" ".join(names)).lower()), _TELLING_LETTERS[cyrillic]
    return max(languages, key=lambda code: sum(counts[letter] for letter in languages[code]))
