"""Lists of people's names."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from odmiana.lab.evaluation.gold import read_lines
from odmiana.lab.packs.material import FOREIGN, NATIVE, RECIPES, Material, RecipeSource
from odmiana.packs.schema import GIVEN_F, GIVEN_M, SURNAME_F, SURNAME_M

# Past this rank the register is mostly immigrants' surnames, in alphabetical order.
NATIVE_RANKS = 100_000
# A given name with more bearers than this is no likelier for a foreigner.
FOREIGN_BEARERS = 1_000
GENDER_KINDS = {"мр": {GIVEN_M: 1.0}, "mężczyzna": {GIVEN_M: 1.0}, "жр": {GIVEN_F: 1.0}, "kobieta": {GIVEN_F: 1.0}}


def read_pesel(folder: Path, _source: RecipeSource, material: Material) -> None:
    """Add the given names and surnames of Poland's PESEL register, weighted by their bearers or their rank."""
    for kind, file in ((GIVEN_M, "first-meskie.csv.xz"), (GIVEN_F, "first-damskie.csv.xz")):
        counts = {name: int(count) for name, _, count in list(csv.reader(read_lines(folder / file)))[1:]}
        material.add_names({name: count**0.9 for name, count in counts.items()}, [kind], NATIVE, 0.95)
        capped = {name: min(count, FOREIGN_BEARERS) ** 0.7 for name, count in counts.items()}
        material.add_names(capped, [kind], FOREIGN, 0.35)

    men = [name.lower() for name in read_lines(folder / "surnames-male-ranked-nazwiska.csv.xz")]
    women = json.loads((folder / "zxcvbn-femaleLastnames.json").read_text(encoding="utf-8"))
    material.add_names(_by_rank(men), [SURNAME_M], NATIVE, 0.9)
    material.add_names(_by_rank(women), [SURNAME_F], NATIVE, 0.3)
    sisters = [material.recipe.conventions.feminine(name) for name in men]
    material.add_names(_by_rank(sisters), [SURNAME_F], NATIVE, 0.6)
    material.add_names(dict.fromkeys(men[NATIVE_RANKS:], 1), [SURNAME_M, SURNAME_F], FOREIGN, 0.1)


def _by_rank(names: list[str]) -> dict[str, float]:
    """Zipf's law stands in for the counts that the lists lack."""
    return {name: 1 / (min(rank, 2 * NATIVE_RANKS) + 100) for rank, name in reversed(list(enumerate(names)))}


def read_surs(folder: Path, source: RecipeSource, material: Material) -> None:
    """Add the names of Slovenia's residents, many of whom come from the rest of the former Yugoslavia."""
    weights = ((NATIVE, source.native), (FOREIGN, source.foreign))
    for kind, file in ((GIVEN_M, "moska_imena_all.csv.xz"), (GIVEN_F, "zenska_imena_all.csv.xz")):
        counts = {
            # The years' counts come first, and then as many ranks.
            name: max(int(cell) if cell.isdigit() else 1 for cell in cells[: len(cells) // 2]) ** 0.5
            * material.fame(name.lower(), most=1e-5) ** 0.5
            for name, *cells in list(csv.reader(read_lines(folder / file)))[1:]
        }
        for origin, weight in weights:
            material.add_names(counts, [kind], origin, weight)
    surnames = [row[0].lower() for row in csv.reader(read_lines(folder / "last_names.csv.xz"))][1:]
    for origin, weight in weights:
        material.add_surnames({name: material.fame(name) for name in surnames}, origin, weight)


def read_popular_names(folder: Path, _source: RecipeSource, material: Material) -> None:
    """Add many countries' commonest given names and surnames as foreign names."""
    forenames = list(csv.DictReader(read_lines(folder / "common-forenames-by-country.csv")))
    for kind, gender in ((GIVEN_M, "M"), (GIVEN_F, "F")):
        counts = Counter(row["Romanized Name"] for row in forenames if row["Gender"] == gender)
        material.add_names(counts, [kind], FOREIGN, 0.05)
    surnames = csv.DictReader(read_lines(folder / "common-surnames-by-country.csv"))
    material.add_surnames(Counter(row["Romanized Name"] for row in surnames), FOREIGN, 0.03)


def read_diminutives(path: Path, _source: RecipeSource, material: Material) -> None:
    """Add diminutives from lines of a formal name, its gender and its short forms, separated by tabs."""
    short_forms: dict[int, dict[str, float]] = {GIVEN_M: {}, GIVEN_F: {}}
    for formal, gender, listed in csv.reader(read_lines(path), delimiter="\t"):
        kind = GIVEN_M if gender == "male" else GIVEN_F
        for short in filter(None, map(str.strip, listed.split(","))):
            material.diminutives[short.lower()].add(formal.lower())
            short_forms[kind][short] = material.shares[kind, NATIVE].get(formal.lower(), 1e-6) ** 0.5
    for kind, counts in short_forms.items():
        material.add_names(counts, [kind], NATIVE, 0.04)


def read_own_diminutives(_path: Path, source: RecipeSource, material: Material) -> None:
    """Add the diminutives in the language's own `.diminutives` file."""
    read_diminutives(RECIPES / f"{material.recipe.lang}.diminutives", source, material)


def read_given_names(path: Path, source: RecipeSource, material: Material) -> None:
    """Add given names from a list with a name a line, and perhaps its gender and bearers after tabs or commas."""
    by_kind: dict[int, dict[str, float]] = {GIVEN_M: {}, GIVEN_F: {}}
    counted: dict[int, dict[str, float]] = {GIVEN_M: {}, GIVEN_F: {}}
    for listed, name, gender, bearers in _borrowed(path, material):
        looks_female = name[-1] in "aая"
        kinds = GENDER_KINDS.get(gender) or {
            GIVEN_F: 0.8 if looks_female else 0.2,
            GIVEN_M: 0.1 if looks_female else 0.8,
        }
        for kind, share in kinds.items():
            by_kind[kind][name] = share * material.fame(name, most=1e-6) * min(bearers, FOREIGN_BEARERS) ** 0.6
            if bearers > 1:
                counted[kind][listed] = min(bearers, FOREIGN_BEARERS)
    for kind, counts in by_kind.items():
        material.add_names(counts, [kind], NATIVE, source.native)
        material.add_names(counts, [kind], FOREIGN, source.foreign)
        material.note_roles(counted[kind], kind)


def read_surnames(path: Path, source: RecipeSource, material: Material) -> None:
    """Add surnames from a list with a name a line, weighted by how often running text has them."""
    counts = {name: material.fame(name) for _, name, _, _ in _borrowed(path, material)}
    material.add_surnames(counts, NATIVE, source.native)
    material.add_surnames(counts, FOREIGN, source.foreign)


def _borrowed(path: Path, material: Material) -> Iterator[tuple[str, str, str, int]]:
    """A list's names, as listed and as this language would write them, and what follows each."""
    is_own = f"-{material.recipe.lang}-" in path.parent.name
    for line in islice(read_lines(path), 1, None):
        name, gender, bearers, *_ = *re.split("[\t,]", line.lower()), "", ""
        if name:
            yield name, name if is_own else material.recipe.respelt(name), gender, int(bearers or 1)
