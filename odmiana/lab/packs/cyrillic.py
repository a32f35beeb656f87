"""A rough Russian spelling of Latin names. Cyrillic lists hold few foreigners, and these stand in for them."""

import re

from odmiana.text import fold

_PAIRS = """
tsch>ч sch>ш sh>ш cz>ч sz>ш ch>ч zh>ж kh>х th>т ph>ф ck>к qu>кв ee>и oo>у ou>у ce>се ci>си ya>я ia>ия yu>ю
ay>ей ey>ей oy>ой ai>ай ei>ей ja>джа je>дже jo>джо ji>джи ju>джу a>а b>б c>к d>д e>е f>ф g>г h>х i>и j>й k>к
l>л m>м n>н o>о p>п q>к r>р s>с t>т u>у v>в w>в x>кс y>и z>з
"""
_LETTERS = dict(pair.split(">") for pair in _PAIRS.split())
_LETTER = re.compile("|".join(_LETTERS))
_SILENT_H = re.compile("(?<=[aeiou])h(?![aeiou])")


def in_cyrillic(name: str) -> str:
    return re.sub("^е", "э", _LETTER.sub(lambda match: _LETTERS[match[0]], _SILENT_H.sub("", fold(name))))
