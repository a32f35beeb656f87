"""The world's names, in Latin letters and in Cyrillic, for the foreigners in a language's news."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path

from odmiana.lab.evaluation.gold import read_lines
from odmiana.lab.packs.material import FOREIGN, Material, RecipeSource
from odmiana.names.alphabet import sound
from odmiana.packs.customs import CUSTOMS
from odmiana.packs.schema import GIVEN_F, GIVEN_M, SURNAME_F, SURNAME_M
from odmiana.text import fold, is_cyrillic

UNLISTED_ROLES = {GIVEN_M: 6e-7, GIVEN_F: 3e-8, SURNAME_M: 3e-6}
"""The share of people that a name is taken to have in a role for which no list has it."""
UNLISTED_WOMAN = 5e-7
"""The same for a woman's given name, if it ends as those mostly do."""
LEAST_ROLE = 0.03
"""A role with a smaller share of a name's bearers is not listed."""
FAMOUS = 2e-5
"""An English word that is commoner than this owes the rest to its ordinary meaning: May, Bush."""
TRANSCRIBED = 0.3
"""How often a language in Latin letters writes a name by its sound, beside copying the English spelling."""
SISTERS_SHARE = 0.03
"""The share of foreign women whose surname has a feminine suffix."""
LOOKS_NATIVE = 0.2
"""The share of foreigners among those whose surname has one of the language's own suffixes: Иванов, Петровская."""
FOREIGN_TOO = ("ин", "ина", "ін", "іна", "ой", "а")
"""Foreign surnames end so as often as native ones."""

CountsByKind = dict[int, dict[str, float]]
"""How common each name is, for each kind of name. Surnames that both sexes bear count as men's."""

_SISTERS = tuple(map("".join, product(CUSTOMS.endings_abroad.derived, CUSTOMS.endings_abroad.feminine)))
"""Lavrova is a woman. Taken for a man too, she would hide the genitive of Lavrov."""


def read_census(folder: Path, source: RecipeSource, material: Material) -> None:
    """Add the names of the United States' census, from lines of a name, two percentages and a rank."""
    files = {GIVEN_M: "dist.male.first.xz", GIVEN_F: "dist.female.first.xz", SURNAME_M: "dist.all.last.xz"}
    counts: CountsByKind = {}
    for kind, file in files.items():
        rows = map(str.split, read_lines(folder / file))
        # The percentages of rare names are rounded to nothing, so their ranks stand in.
        shares = {name.lower(): max(float(percent) / 100, 0.1 / (int(rank) + 1000)) for name, percent, _, rank in rows}
        material.note_roles(shares, kind)
        counts[kind] = defaultdict(float)
        for name, share in shares.items():
            if kind != SURNAME_M or material.recipe.script == "latin":
                counts[kind][material.recipe.respelt(name)] += share**0.7
    _add(counts, source, material)


def read_counted_pairs(path: Path, source: RecipeSource, material: Material) -> None:
    """Add names from lines of a Latin word, a Russian word and a count. Read the lists that tell roles apart first."""
    counts: CountsByKind = defaultdict(lambda: defaultdict(float))
    for latin, russian, bearers in (line.split("\t") for line in read_lines(path)):
        if latin not in material.recipe.conventions.particles:
            weight = int(bearers) ** 0.9 * _renown([latin], material)
            _count(counts, _spellings([latin], [russian], material), _roles([latin], material), weight)
    _add(counts, source, material)


def read_name_spellings(path: Path, source: RecipeSource, material: Material) -> None:
    """Add names from lines of one name's spellings in many languages. A well-known name has many."""
    alphabet = _alphabet(material)
    counts: CountsByKind = defaultdict(lambda: defaultdict(float))
    for line in read_lines(path):
        words = [word for word in line.partition(" => ")[0].split(", ") if word.isalpha()]
        latin, cyrillic = [word for word in words if fold(word).isascii()], list(filter(is_cyrillic, words))
        if material.recipe.script == "cyrillic":
            spellings = dict.fromkeys(filter(alphabet.issuperset, cyrillic), 1.0)
        else:
            spellings = dict.fromkeys((word for word in latin if alphabet.issuperset(word) or len(words) > 3), 1.0)
        if spellings:
            weight = len(words) * _renown(latin, material) / len(spellings)
            _count(counts, spellings, _roles(latin, material), weight)
    _add(counts, source, material)


def _alphabet(material: Material) -> set[str]:
    """The letters of the language's own words, and not of the few foreign ones in its texts."""
    uses = Counter("".join(material.frequencies))
    least = uses.total() / 20_000
    return {letter for letter, count in uses.items() if count > least}


def _spellings(latin: list[str], russian: list[str], material: Material) -> dict[str, float]:
    """The ways in which the language may write the name, each with its weight."""
    recipe = material.recipe
    heard = list(map(recipe.transcribed, russian))
    if recipe.script == "cyrillic":
        return dict.fromkeys(heard, 1.0)
    if recipe.conventions.has_two_scripts:
        return dict.fromkeys(latin, TRANSCRIBED) | dict.fromkeys(heard, 1.0)
    # Where the two spellings sound alike, the Latin one is likely a transcription too: Poroshenko, Porošenko.
    is_transcribed = sound(latin[0]).replace("j", "i").replace("ch", "č") == sound(russian[0])
    return dict.fromkeys(heard if is_transcribed else (), TRANSCRIBED) | dict.fromkeys(latin, 1.0)


def _renown(latin: Iterable[str], material: Material) -> float:
    """How much more the news has of a name than its bearers' number says, by its frequency in English."""
    frequency = max((material.english.get(word, 0.0) for word in latin), default=0.0)
    return float((1 + min(frequency, FAMOUS) / 2e-7) ** 0.4)


def _roles(latin: list[str], material: Material) -> dict[int, float]:
    """How the name's bearers divide among the kinds of name."""
    if latin and all(word.endswith(_SISTERS) for word in latin):
        return {SURNAME_F: 1.0}
    unlisted = UNLISTED_ROLES | ({GIVEN_F: UNLISTED_WOMAN} if any(word.endswith("a") for word in latin) else {})
    shares = {
        kind: least + max((material.roles[kind].get(fold(word), 0.0) for word in latin), default=0.0)
        for kind, least in unlisted.items()
    }
    total = sum(shares.values())
    return {kind: share / total for kind, share in shares.items() if share > LEAST_ROLE * total}


def _count(counts: CountsByKind, spellings: Mapping[str, float], roles: Mapping[int, float], weight: float) -> None:
    for spelling, share in spellings.items():
        for kind, part in roles.items():
            counts[kind][spelling] += weight * share * part


def _add(counts: CountsByKind, source: RecipeSource, material: Material) -> None:
    endings = material.recipe.conventions.feminine_endings
    native = tuple(own for pair in endings.items() for own in pair if own not in FOREIGN_TOO and is_cyrillic(own))
    for kind, names in counts.items():
        if kind >= SURNAME_M:
            names = {name: count * (LOOKS_NATIVE if name.endswith(native) else 1) for name, count in names.items()}
        if kind == SURNAME_M:
            material.add_surnames(names, FOREIGN, source.foreign, is_counted=True)
        elif kind == SURNAME_F:
            material.add_names(names, [kind], FOREIGN, source.foreign * SISTERS_SHARE, is_counted=True)
        else:
            material.add_names(names, [kind], FOREIGN, source.foreign, is_counted=True)
