"""A pack for a new language, from a user's pairs of form and base form, and perhaps labelled texts."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from os.path import commonprefix
from pathlib import Path

from odmiana import packs
from odmiana.analyzers.language import Language
from odmiana.errors import InputError
from odmiana.indexer.readers import read_lines
from odmiana.lab.build import build
from odmiana.lab.evaluation.gold import read_gold
from odmiana.lab.packs.material import ORIGINS, CasesByForm, Material, Recipe, RecipeSource
from odmiana.lab.packs.sources.corpora import read_news
from odmiana.packs.schema import CASES, EVERY_CASE, GIVEN_F, GIVEN_M, SURNAME_M, Attribution, Conventions
from odmiana.text import tidy

LEAST_PAIRS = 20
TEACHER = "cs"
"""Whose extractor a new pack starts from. It was trained on six languages, and knows kinds of word in any."""
ANY_OBLIQUE = EVERY_CASE & ~1
GENDERS = {"": (GIVEN_M, GIVEN_F), "m": (GIVEN_M,), "f": (GIVEN_F,)}

Pair = tuple[str, str, int, tuple[int, ...]]
"""Form, base form, cases as bits, and the kinds of given name that its gender allows."""


def train(
    pairs: str | Path,
    output: str | Path,
    *,
    lang: str,
    texts: str | Path | None = None,
    report: Callable[[str], None] = lambda _: None,
) -> Language:
    """Write a pack to `output`, and return its language. docs/languages.md describes the files."""
    if not re.fullmatch("[a-z]{2,3}", lang):
        raise InputError(f"{lang!r} is not a language's code, such as lt")
    if not Path(output).resolve().parent.is_dir():
        raise InputError(f"there is no folder for {output}")
    if Path(output).resolve() in {Path(given).resolve() for given in (pairs, texts) if given}:
        raise InputError(f"the pack would overwrite {output}, which it is made from")
    packs.check_replaceable(Path(output))
    read = list(_pairs(Path(pairs)))
    if len(read) < LEAST_PAIRS:
        raise InputError(f"{pairs} has {len(read)} pairs, and patterns need {LEAST_PAIRS} at the very least")
    teacher = packs.Pack(packs.find(TEACHER))
    labelled = tuple(
        Attribution(f"extractor of the {TEACHER} pack: {s.name}", s.credit, s.licence) for s in teacher.manifest.sources
    )
    sources = (Attribution(Path(pairs).name, "the pack's maker"), *labelled)
    marked = {CASES[bit] for _, _, cases, _ in read for bit in range(len(CASES)) if cases == 1 << bit}
    conventions = Conventions(
        tuple(case for case in CASES if case in marked or case == "nom"), teacher.manifest.conventions.particles
    )
    recipe = Recipe(
        lang, lang, conventions, tuple(RecipeSource(s.name, s.credit, s.licence, format="") for s in sources)
    )
    material = Material(recipe)
    _add_names(read, material)
    if texts:
        _add_texts(Path(texts), material)
    build({Path(output): material}, [], report, teacher.models)
    return Language(packs.Pack(Path(output).resolve()))


def _pairs(path: Path) -> Iterator[Pair]:
    if ".json" in path.name:
        yield from ((row.name, row.base, ANY_OBLIQUE, GENDERS[""]) for row in read_gold(path) if row.name)
        return
    for number, line in enumerate(read_lines(path), start=1):
        row = [
            cell.strip() for cell in next(csv.reader([line], delimiter=next((d for d in "\t;" if d in line), ",")), [])
        ]
        form, base, case, gender, *_ = *row, "", "", "", ""
        if not any(row) or (number == 1 and form.lower() in ("form", "name")):
            continue
        case, gender = case.lower(), gender.lower()
        if not base or len(form.split()) != len(base.split()):
            raise InputError(f"{path}:{number}: expected a form and its base form, with as many words in each")
        if (case and case not in CASES) or gender not in GENDERS:
            raise InputError(f"{path}:{number}: the case must be one of {', '.join(CASES)}, and the gender m or f")
        yield form, base, next((1 << bit for bit, own in enumerate(CASES) if own == case), ANY_OBLIQUE), GENDERS[gender]


def _add_names(pairs: list[Pair], material: Material) -> None:
    seen: dict[tuple[str, int], CasesByForm] = defaultdict(dict)
    for form, base, cases, kinds in pairs:
        words = list(zip(tidy(form).lower().split(), tidy(base).lower().split(), strict=False))
        for at, (word, lemma) in enumerate(words):
            for kind in kinds:
                forms = seen[lemma, kind + SURNAME_M * (at == len(words) - 1)]
                forms[lemma] = forms.get(lemma, 0) | 1
                if form != base or cases != ANY_OBLIQUE:
                    forms[word] = forms.get(word, 0) | cases

    # No list shows every form of a name, so names that end alike pool the changes that they show.
    changes: dict[tuple[str, int], Counter[tuple[str, str, int]]] = defaultdict(Counter)
    for (base, kind), forms in seen.items():
        for form, cases in forms.items():
            stem = len(commonprefix([base, form]))
            changes[base[-2:], kind % SURNAME_M][base[stem:], form[stem:], cases] += 1
    for (base, kind), forms in seen.items():
        for (cut, ending, cases), count in changes[base[-2:], kind % SURNAME_M].most_common():
            if count > 1 and base.endswith(cut):
                form = base.removesuffix(cut) + ending
                forms[form] = forms.get(form, 0) | cases
        material.paradigms[base, kind].append(
            dict(sorted(forms.items(), key=lambda item: (item[1] & -item[1], item[0])))
        )
    for kind in {kind for _, kind in seen}:
        for origin in ORIGINS:
            material.add_names({base: 1 for base, own in seen if own == kind}, [kind], origin, 0.05)


def _add_texts(path: Path, material: Material) -> None:
    read_news(path, RecipeSource(path.name, "", format="news"), material)
    if len({text.topic for text in material.texts if any(span.label == "person" for span in text.spans)}) < 8:
        raise InputError(f"{path} needs people marked in 8 texts or topics at least")
    # With no dictionary, a word is common if the texts have it in lower case.
    for word in {word for text in material.texts for word in re.findall(r"[^\W\d_]+", text.text) if word.islower()}:
        material.tags[word].add("common")
