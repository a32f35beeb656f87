"""Readers of public data. Each adds one source of a recipe to the material."""

from collections.abc import Callable, Container
from pathlib import Path

from odmiana.errors import InputError
from odmiana.lab.packs.material import Material, Recipe, RecipeSource
from odmiana.lab.packs.sources import (
    classes,
    corpora,
    dictionaries,
    lemmas,
    paradigms,
    plain,
    registers,
    sgjp,
    treebanks,
    wordlists,
    world,
)

READERS: dict[str, Callable[[Path, RecipeSource, Material], None]] = {
    "nkjp": corpora.read_nkjp,
    "kpwr": corpora.read_kpwr,
    "news": corpora.read_news,
    "gold-treebank": corpora.read_gold_treebank,
    "ntrex": plain.read_ntrex,
    "kwjp": plain.read_kwjp,
    "passages": plain.read_passages,
    "pairs": corpora.read_pairs,
    "conllu": treebanks.read_conllu,
    "treebank-words": lemmas.read_treebank_words,
    "uner": treebanks.read_uner,
    "factrueval": treebanks.read_factrueval,
    "declension": classes.read_classes,
    "paradigm-table": paradigms.read_paradigm_table,
    "petrovich-forms": paradigms.read_petrovich_forms,
    "given-names": registers.read_given_names,
    "surnames": registers.read_surnames,
    "short-names": registers.read_own_diminutives,
    "simplemma": dictionaries.read_simplemma,
    "opencorpora": dictionaries.read_opencorpora,
    "surs": registers.read_surs,
    "pesel": registers.read_pesel,
    "popular-names": registers.read_popular_names,
    "census": world.read_census,
    "counted-pairs": world.read_counted_pairs,
    "name-spellings": world.read_name_spellings,
    "diminutives": registers.read_diminutives,
    "faker": wordlists.read_faker,
    "geonames": wordlists.read_geonames,
    "wordfreq": wordlists.read_wordfreq,
    "sgjp": sgjp.read_sgjp,
}


LABELLED = frozenset({"nkjp", "kpwr", "news", "gold-treebank", "conllu", "uner", "factrueval"})
"""The formats that bring labelled texts."""
TEXTS = LABELLED | {"ntrex", "kwjp", "passages"}
"""Those, and the formats of the texts that the teacher labels."""


def gather(recipe: Recipe, data: Path, only: Container[str] = READERS) -> Material:
    """Read a recipe's sources into the material for a pack."""
    sources = [source for source in recipe.sources if source.format in only]
    for source in sources:
        if not (data / source.path).exists():
            raise InputError(f"{data / source.path} is missing: it should hold {source.name}")
    material = Material(recipe)
    for source in sources:
        READERS[source.format](data / source.path, source, material)
    return material
