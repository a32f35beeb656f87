"""A pack for a new language, from a user's pairs of form and base form, and perhaps labelled texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from os.path import commonprefix
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from odmiana import packs
from odmiana.analyzers.language import Language
from odmiana.errors import InputError
from odmiana.lab.build import build_from
from odmiana.lab.packs.material import ORIGINS, CasesByForm, Material, Recipe, RecipeSource
from odmiana.lab.packs.sources.corpora import read_news
from odmiana.lab.packs.sources.pairs import NamePair, read_conventions, read_name_pairs
from odmiana.packs.schema import CASES, EVERY_CASE, FURTHER_SLOT, GIVEN_F, GIVEN_M, SURNAME_M, Attribution, Conventions
from odmiana.text import tidy

LEAST_PAIRS = 20
TEACHER = "cs"
"""Whose extractor a new pack starts from. It was trained on six languages, and knows kinds of word in any."""
ANY_OBLIQUE = EVERY_CASE & ~1
GENDERS = {"": (GIVEN_M, GIVEN_F), "m": (GIVEN_M,), "f": (GIVEN_F,)}


def train(
    pairs: str | Path,
    output: str | Path,
    *,
    lang: str,
    texts: str | Path | None = None,
    conventions: str | Path | None = None,
    encoding: str | None = None,
    header: bool = False,
    report: Callable[[str], None] = lambda _: None,
) -> Language:
    """Write a pack to `output`, and return its language. docs/languages.md describes the files."""
    if not re.fullmatch("[a-z]{2,3}", lang):
        raise InputError(f"{lang!r} is not a language's code, such as lt")
    if not Path(output).resolve().parent.is_dir():
        raise InputError(f"there is no folder for {output}")
    if Path(output).resolve() in {Path(given).resolve() for given in (pairs, texts, conventions) if given}:
        raise InputError(f"the pack would overwrite {output}, which it is made from")
    packs.check_replaceable(Path(output))
    given = read_conventions(Path(conventions), encoding) if conventions else {}
    read = list(read_name_pairs(Path(pairs), given.get("cases", CASES), encoding, header))
    if len(read) < LEAST_PAIRS:
        raise InputError(f"{pairs} has {len(read)} pairs, and patterns need {LEAST_PAIRS} at the very least")
    teacher = packs.Pack(packs.find(TEACHER))
    labelled = tuple(
        Attribution(f"extractor of the {TEACHER} pack: {s.name}", s.credit, s.licence) for s in teacher.manifest.sources
    )
    sources = (Attribution(Path(pairs).name, "the pack's maker"), *labelled)
    own = _conventions(given, read, teacher.manifest.conventions)
    recipe = Recipe(lang, lang, own, tuple(RecipeSource(s.name, s.credit, s.licence, format="") for s in sources))
    material = Material(_with_further_cases(recipe))
    _add_names(read, material)
    if texts:
        _add_texts(Path(texts), material)
    build_from(teacher.models, material, Path(output), report)
    return Language(packs.Pack(Path(output).resolve()))


def _conventions(given: dict[str, Any], pairs: list[NamePair], teacher: Conventions) -> Conventions:
    """What the user gave. Otherwise the cases are those that the pairs name, and the particles the world's."""
    marked = {pair.case for pair in pairs} | {"nom"}
    usual = Conventions(cases=tuple(case for case in CASES if case in marked), particles=teacher.particles)
    return replace(usual, **given)


def _with_further_cases(recipe: Recipe) -> Recipe:
    """A language's further cases do the work of the usual ones that it lacks, and so get their share of the text."""
    if not recipe.conventions.further_cases:
        return recipe
    shares = dict(zip(CASES, recipe.case_shares, strict=True))
    shares[FURTHER_SLOT] += sum(shares[case] for case in CASES if case not in (*recipe.conventions.cases, FURTHER_SLOT))
    return replace(recipe, case_shares=tuple(shares.values()))


def _forms_seen(pairs: list[NamePair], conventions: Conventions) -> dict[tuple[str, int], CasesByForm]:
    """The forms of each word of the pairs, by its base form and kind."""
    seen: dict[tuple[str, int], CasesByForm] = defaultdict(dict)
    for form, base, case, gender in pairs:
        cases = conventions.bit_of(case) if case else ANY_OBLIQUE
        words, lemmas = (conventions.as_read(tidy(name)).lower().split() for name in (form, base))
        last = len(words) - 1
        surname = 0 if conventions.name_order == "surname first" else last
        for at, (word, lemma) in enumerate(zip(words, lemmas, strict=False)):
            shows_case = (case or form != base) and (at == last or conventions.declines == "every word")
            for kind in GENDERS[gender if conventions.genders else "m"]:
                forms = seen[lemma, kind + SURNAME_M * (at == surname)]
                forms[lemma] = forms.get(lemma, 0) | 1
                if shows_case:
                    forms[word] = forms.get(word, 0) | cases
    return seen


def _add_names(pairs: list[NamePair], material: Material) -> None:
    seen = _forms_seen(pairs, material.recipe.conventions)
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
    if (conventions := material.recipe.conventions).has_two_scripts and any(
        conventions.to_latin.changes(text.text) for text in material.texts
    ):
        raise InputError(f"{path} must be in Latin letters: a language of two scripts is learned in that one")
    # With no dictionary, a word is common if the texts have it in lower case.
    for word in {word for text in material.texts for word in re.findall(r"[^\W\d_]+", text.text) if word.islower()}:
        material.tags[word].add("common")
