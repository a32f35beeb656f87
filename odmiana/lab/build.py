"""Build a bundled pack from public data: `python -m odmiana.lab.build pl DATA`."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

import click
import msgspec

from odmiana import packs
from odmiana.errors import OdmianaError
from odmiana.lab.material import Material, Recipe
from odmiana.lab.sources import gather
from odmiana.lab.tables import build_tables
from odmiana.lab.training import Trainer
from odmiana.packs.schema import FORMAT_VERSION, Manifest, Source


def build(material: Material, path: Path, report: Callable[[str], None]) -> None:
    members = build_tables(material)
    report("Learned the names and their patterns")
    # The networks' features come from the tables, through the same code that reads them in use.
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch) / "tables.pack"
        packs.write(draft, _manifest(material.recipe, members), members)
        members["models"] = msgspec.msgpack.encode(Trainer(packs.Pack(draft), material.texts, report).train())
    packs.write(path, _manifest(material.recipe, members), members)


def _manifest(recipe: Recipe, members: dict[str, bytes]) -> Manifest:
    conventions = msgspec.json.encode(recipe.conventions, order="deterministic")
    fingerprint = hashlib.sha256(b"".join([conventions, *members.values()])).hexdigest()[:12]
    sources = tuple(Source(source.name, source.credit, source.licence) for source in recipe.sources)
    return Manifest(FORMAT_VERSION, recipe.lang, recipe.language, fingerprint, sources, recipe.conventions)


@click.command()
@click.argument("lang")
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: replace the bundled pack.")
@click.option("--licensed-only", is_flag=True, help="Leave out the sources that state no licence.")
def main(lang: str, data: Path, output: Path | None, licensed_only: bool) -> None:
    """Build the pack for LANG from the sources in the folder DATA."""
    path = output or packs.BUNDLED / f"{lang}.pack"
    try:
        recipe = Recipe.bundled(lang)
        if licensed_only:
            recipe = msgspec.structs.replace(
                recipe, sources=tuple(source for source in recipe.sources if source.licence)
            )
        build(gather(recipe, data), path, click.echo)
    except OdmianaError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
