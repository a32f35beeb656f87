"""What can be checked of the bundled recipes without their data."""

from pathlib import Path

import pytest

from odmiana.lab.packs.material import RECIPES, Recipe
from odmiana.lab.packs.sources import READERS, gather


@pytest.mark.parametrize("lang", sorted(path.stem for path in RECIPES.glob("*.toml")))
def test_a_recipe_has_its_readers_and_its_own_files(lang):
    recipe = Recipe.bundled(lang)
    formats = {source.format for source in recipe.sources}
    assert formats <= READERS.keys()
    material = gather(recipe, Path(), only={"declension", "short-names"})
    assert bool(material.classes) == ("declension" in formats)
    assert bool(material.diminutives) == ("short-names" in formats)
