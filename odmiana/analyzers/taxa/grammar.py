"""The form of a Linnaean name: Genus (Subgenus) species Author subsp. subspecies Author var. variety Author."""

import re

_UPPER, _LOWER = "A-ZÀ-ÖØ-ÞĆČŁŘŚŠŽŻ", "a-zß-öø-ÿā-žﬀ-ﬄ"
_GAP = r"(?: {1,3}| {0,3}\r?\n {0,8})"
_GENUS = r"[A-Z][a-zæœëﬀ-ﬄ]{1,30}\b"
_EPITHET = r"(?:[a-zæœëﬀ-ﬄ]{1,30}-)?[a-zæœëﬀ-ﬄ]{3,30}(?![\w'’]|-\w)"
_YEAR = r"(?:17[5-9]\d|1[89]\d\d|20\d\d)[a-z]?\b"
_PARTICLES = r"(?:(?:de|du|da|van|von|der|den|la|le|dalla) |d['’]){0,2}"
_SURNAME = rf"[{_UPPER}][{_UPPER}{_LOWER}'’]{{1,30}}(?:-[{_UPPER}][{_UPPER}{_LOWER}]{{1,30}})?\b"
_SCIENTIST = rf"(?:(?:[A-Z]\. ?){{0,3}}{_PARTICLES}{_SURNAME}|L\.(?!\w))"
_TEAM = rf"{_SCIENTIST}(?:(?:, {_SCIENTIST}){{0,4}},? (?:&|and|et|ex) {_SCIENTIST}| et al\.)?"
_DATED = rf"{_TEAM}(?:,? {_YEAR})?"

HEAD = re.compile(
    rf"(?<![\w-])(?P<genus>[A-Z][a-z]{{0,2}}\.|{_GENUS})"
    rf"(?: ?\((?P<subgenus>[A-Z][a-z]{{0,2}}\.|{_GENUS})\))?"
    rf"(?:{_GAP}|(?<=[.)]))(?:(?:cf|aff|nr)\. |× ?)?(?:(?P<short>[a-z]\.) (?=[a-z]{{4}}))?(?P<epithet>{_EPITHET})"
)
"""A genus and an epithet. After a `short` species, as in `C. l. lateralis`, that is a subspecies."""
HEADING = re.compile(r"(?<![\w-])(?=(?P<genus>[A-Z]{3,30}|[A-Z]\.) (?P<epithet>[A-Z]{3,30})\b)")
AUTHOR = re.compile(rf"{_GAP}(?P<author>\({_DATED}\)(?: {_DATED})?|{_DATED})")
RANKED = re.compile(
    rf",?{_GAP}(?:(?P<subspecies>subsp\.?|ssp\.?|subspecies)|var\.?|v\.|variety){_GAP}(?P<epithet>{_EPITHET})"
)
NEW_SPECIES = re.compile(r",? (?:sp\. ?n(?:ov)?\.|n(?:ov)?\. ?sp\.|new species\b|comb\. ?n|new combination\b)")
EPITHET = re.compile(rf"(?<![\w'’./@-]){_EPITHET}")
ENUMERATION = re.compile(rf"(?:,?{_GAP}(?:and|or|&|und|et|y)|[,;])?{_GAP}")
CAPITALISED = re.compile(rf"(?<![\w-]){_GENUS}")
NAMED_GENUS = re.compile(rf"\b[Gg]enus ({_GENUS})")
MID_SENTENCE = re.compile(r"[a-z,(] ?$")
SURNAME, YEAR = re.compile(_SURNAME), re.compile(_YEAR)

_AMONG_AUTHORS = r"(?:and|und|van|von|der|den|dos|del|eds|editors?)\b"
REFERENCE = re.compile(
    rf"^{_PARTICLES}{_SURNAME},? [{_UPPER}]\.(?:(?!\b(?!{_AMONG_AUTHORS})[a-z]{{3}})[^\n]){{0,300}}?"
    rf"\b{_YEAR} ?[a-z]?(?:\.|\)[:.])[^\n]*",
    re.MULTILINE,
)
"""A line that begins with authors and a year."""


def abbreviations(genus: str) -> list[str]:
    """The ways in which a genus may be shortened.

    >>> abbreviations("Lasius")
    ['L.', 'La.', 'Las.']
    """
    return [genus] if genus.endswith(".") else [genus[:length] + "." for length in (1, 2, 3)]
