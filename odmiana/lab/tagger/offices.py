"""A tag for titles and offices, so that what the networks learn of *premier* holds for *королева* too."""

from odmiana.lab.packs.material import Material
from odmiana.packs.conventions import USUAL_VOWELS

LEAST_STEM, MOST_ADDED = 5, 3
"""In letters. A shorter stem opens too many other words."""


def tag_offices(material: Material) -> None:
    """Tag the words that the conventions list, and those that only add an ending to one of them."""
    conventions = material.recipe.conventions
    listed = conventions.titles | conventions.offices
    stems = {stem for word in conventions.offices if len(stem := word.rstrip(USUAL_VOWELS)) >= LEAST_STEM}
    for word, tags in material.tags.items():
        if word in listed or any(word[: len(word) - ending] in stems for ending in range(MOST_ADDED + 1)):
            tags.add("office")
