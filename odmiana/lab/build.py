"""Build the bundled packs from public data: `python -m odmiana.lab.build pl DATA`."""

import hashlib
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import click
import msgspec
from msgspec.structs import replace

from odmiana import packs
from odmiana.errors import OdmianaError
from odmiana.lab.packs.material import Material, Recipe
from odmiana.lab.packs.sources import LABELLED, gather
from odmiana.lab.packs.tables import build_tables
from odmiana.lab.tagger.training import Trainer, TrainingSet
from odmiana.packs.schema import FORMAT_VERSION, Attribution, Manifest, Models


def build(
    materials: Mapping[Path, Material],
    teachers: Sequence[TrainingSet],
    report: Callable[[str], None],
    start: Models | None = None,
) -> None:
    """Write a pack to each path. Their extractors are trained together; with no labelled text, `start` is copied."""
    members = {path: build_tables(material) for path, material in materials.items()}
    report("Learned the names and their patterns")
    # The networks' features come from the tables, through the same code that reads them in use.
    with tempfile.TemporaryDirectory() as scratch:
        pupils = []
        for number, (path, material) in enumerate(materials.items()):
            draft = Path(scratch) / f"{number}.pack"
            packs.write(draft, _manifest(material.recipe, members[path]), members[path])
            pupils.append((packs.Pack(draft), material.texts))
        models = Trainer(pupils, teachers, report, start).train() if any(texts for _, texts in pupils) else [start]
    for (path, material), own in zip(materials.items(), models, strict=True):
        members[path]["models"] = msgspec.msgpack.encode(own)
        packs.write(path, _manifest(material.recipe, members[path]), members[path])
        report(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")


def _manifest(recipe: Recipe, members: dict[str, bytes]) -> Manifest:
    conventions = msgspec.json.encode(recipe.conventions, order="deterministic")
    fingerprint = hashlib.sha256(b"".join([conventions, *members.values()])).hexdigest()[:12]
    sources = tuple(Attribution(source.name, source.credit, source.licence) for source in recipe.sources)
    return Manifest(FORMAT_VERSION, recipe.lang, recipe.language, fingerprint, sources, recipe.conventions)


def _licensed(recipe: Recipe) -> Recipe:
    return replace(recipe, sources=tuple(source for source in recipe.sources if source.licence))


@click.command()
@click.argument("langs", metavar="LANG...", nargs=-1, required=True)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder for the packs.")
@click.option("--licensed-only", is_flag=True, help="Leave out the sources that state no licence.")
def main(langs: tuple[str, ...], data: Path, output: Path | None, licensed_only: bool) -> None:
    """Build packs from the sources in the folder DATA. By default they replace the bundled ones."""

    def recipe(lang: str) -> Recipe:
        return _licensed(Recipe.bundled(lang)) if licensed_only else Recipe.bundled(lang)

    try:
        neighbours = sorted({neighbour for lang in langs for neighbour in recipe(lang).neighbours} - set(langs))
        teachers = [
            (packs.Pack(packs.find(lang)), gather(recipe(lang), data, only=LABELLED).texts) for lang in neighbours
        ]
        materials = {(output or packs.BUNDLED) / f"{lang}.pack": gather(recipe(lang), data) for lang in sorted(langs)}
        for material in materials.values():
            borrowed = {
                s.name: s for lang in material.recipe.neighbours for s in recipe(lang).sources if s.format in LABELLED
            }
            own = {source.name: source for source in material.recipe.sources}
            material.recipe = replace(material.recipe, sources=tuple((own | borrowed | own).values()))
        build(materials, teachers, click.echo)
    except OdmianaError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
