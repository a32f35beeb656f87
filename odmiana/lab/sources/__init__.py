"""Readers of public data. Each adds one source of a recipe to the material."""

from collections.abc import Callable
from pathlib import Path

from odmiana.errors import InputError
from odmiana.lab.material import Material, Recipe
from odmiana.lab.sources import corpora, registers, sgjp, wordlists

READERS: dict[str, Callable[[Path, Material], None]] = {
    "nkjp": corpora.read_nkjp,
    "kpwr": corpora.read_kpwr,
    "news": corpora.read_news,
    "pairs": corpora.read_pairs,
    "pesel": registers.read_pesel,
    "popular-names": registers.read_popular_names,
    "diminutives": registers.read_diminutives,
    "faker": wordlists.read_faker,
    "geonames": wordlists.read_geonames,
    "wordfreq": wordlists.read_wordfreq,
    "sgjp": sgjp.read_sgjp,
}


def gather(recipe: Recipe, data: Path) -> Material:
    for source in recipe.sources:
        if not (data / source.path).exists():
            raise InputError(f"{data / source.path} is missing: it should hold {source.name}")
    material = Material(recipe)
    for source in recipe.sources:
        READERS[source.format](data / source.path, material)
    return material
