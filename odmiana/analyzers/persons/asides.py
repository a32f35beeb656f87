"""A nickname or a maiden name inside a name: Marian „Siwy” Wrzosek, Зорина (Белова) Вера."""

import re

ASIDE = re.compile(r""" (?:\((?P<bracketed>[^\W\d_][\w'’-]{1,30})\)|[„“"«»‚‘][^\W\d_][\w'’. -]{1,30}[”“"»«‘’])(?= )""")


def without_aside(written: str) -> str:
    """The words of a mention that make up the name itself.

    >>> without_aside("Marian „Siwy” Wrzosek")
    'Marian Wrzosek'
    """
    return ASIDE.sub("", written)
