"""Rough spellings of Latin names in Russian, and the reverse, so that a list in one script serves both."""

import re
from collections.abc import Mapping

from odmiana.text import fold

_PAIRS = """
tsch>ч sch>ш sh>ш cz>ч sz>ш ch>ч zh>ж kh>х th>т ph>ф ck>к qu>кв ee>и oo>у ou>у ce>се ci>си ya>я ia>ия yu>ю
ay>ей ey>ей oy>ой ai>ай ei>ей ja>джа je>дже jo>джо ji>джи ju>джу a>а b>б c>к d>д e>е f>ф g>г h>х i>и j>й k>к
l>л m>м n>н o>о p>п q>к r>р s>с t>т u>у v>в w>в x>кс y>и z>з
"""
_LETTERS = dict(pair.split(">") for pair in _PAIRS.split())
_LETTER = re.compile("|".join(_LETTERS))
_RUSSIAN_PAIRS = """
ье>je ьи>ji ья>ja ью>ju ае>aje ое>oje уе>uje а>a б>b в>v г>g д>d е>e ё>jo ж>ž з>z и>i й>j к>k л>l м>m н>n о>o п>p
р>r с>s т>t у>u ф>f х>h ц>c ч>č ш>š щ>šč ъ> ы>i ь> э>e ю>ju я>ja
"""
_RUSSIAN_LETTERS = dict(pair.split(">") for pair in _RUSSIAN_PAIRS.split())
_SILENT_H = re.compile("(?<=[aeiou])h(?![aeiou])")


def in_cyrillic(name: str) -> str:
    return re.sub("^е", "э", _LETTER.sub(lambda match: _LETTERS[match[0]], _SILENT_H.sub("", fold(name))))


def in_latin(name: str, own_letters: Mapping[str, str]) -> str:
    """A Russian name in the letters of the Slavic languages, or in `own_letters` where those differ.

    >>> in_latin("ерохин", {}), in_latin("ерохин", {"х": "ch"})
    ('jerohin', 'jerochin')
    """
    letters = {**_RUSSIAN_LETTERS, **own_letters}
    groups = "|".join([*own_letters, *_RUSSIAN_LETTERS])
    return re.sub(groups, lambda match: letters[match[0]], re.sub("^е", "йе", name))
