"""Build the bundled packs from public data: `python -m odmiana.lab.build DATA`."""

import gc
import hashlib
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path

import click
import msgspec
from msgspec.structs import replace

from odmiana import packs
from odmiana.errors import OdmianaError
from odmiana.lab.packs.material import RECIPES, LabelledText, Material, Recipe
from odmiana.lab.packs.sources import LABELLED, TEXTS, gather
from odmiana.lab.packs.tables import build_tables
from odmiana.lab.tagger.consulting import Consultation
from odmiana.lab.tagger.corpus import Corpus
from odmiana.lab.tagger.offices import tag_offices
from odmiana.lab.tagger.pretrained import ATTRIBUTION, needed_subwords, subword_rows
from odmiana.packs.schema import FORMAT_VERSION, Attribution, Manifest, Models

Report = Callable[[str], None]

TEACHER = "teacher.pt"


def build_from(start: Models, material: Material, path: Path, report: Report) -> None:
    """Write one pack whose extractor goes on from `start`, or is a copy of it if there is no labelled text."""
    if material.texts:  # only this needs PyTorch, whose lack must show before any long work
        from odmiana.lab.tagger.training import Trainer
    with tempfile.TemporaryDirectory() as scratch:
        draft = _draft(material, Path(scratch) / "draft.pack")
        report("Learned the names and their patterns")
        models = start
        if material.texts:
            (models,) = Trainer([Corpus(draft, material.texts, start.subwords)], report, start).train()
        _finish(draft, models, draft.manifest.sources, path, report)


def build_bundled(recipes: Sequence[Recipe], data: Path, output: Path, drafts: Path, jobs: int, report: Report) -> None:
    """Write a pack for each recipe, with one extractor trained on all their texts.

    The teacher, its answers and the tables are kept in `drafts`, and reused if they are there.
    """
    from odmiana.lab.tagger.teacher import Teacher
    from odmiana.lab.tagger.training import Trainer

    if not (drafts / TEACHER).exists():
        teacher = Teacher()
        teacher.learn(labelled_corpora(recipes, data))
        teacher.save(drafts / TEACHER)
        report("Fine-tuned the teacher")
    # A process for each language gives its memory back, so it need not spend time on collecting garbage.
    with ProcessPoolExecutor(jobs, get_context("spawn"), gc.disable, max_tasks_per_child=1) as pool:
        corpora = []
        for corpus in pool.map(partial(_corpus, data, drafts), recipes):
            corpora.append(corpus)
            report(f"{corpus.manifest.lang}: learned the names and their patterns")
    for recipe, models in zip(recipes, Trainer(corpora, report).train(), strict=True):
        name = f"{recipe.lang}.pack"
        _finish(packs.Pack(drafts / name), models, credits_of(recipe, recipes), output / name, report)


def labelled_corpora(recipes: Sequence[Recipe], data: Path) -> list[list[LabelledText]]:
    """Each corpus of each language, as people labelled it."""
    languages = (gather(recipe, data, only=LABELLED).texts for recipe in recipes)
    return [list(corpus) for texts in languages for _, corpus in groupby(texts, lambda text: text.corpus)]


def credits_of(recipe: Recipe, together: Sequence[Recipe]) -> tuple[Attribution, ...]:
    """A bundled pack's sources: its recipe's, the texts of the languages trained with it, and the teacher."""
    lent = [source for other in together for source in other.sources if source.format in TEXTS]
    credits = (Attribution(source.name, source.credit, source.licence) for source in (*recipe.sources, *lent))
    return (*dict.fromkeys(credits), ATTRIBUTION)


def _corpus(data: Path, drafts: Path, recipe: Recipe) -> Corpus:
    path = drafts / f"{recipe.lang}.pack"
    teacher = Consultation(drafts / TEACHER, path.with_suffix(".answers"))
    if not path.exists():
        material = gather(recipe, data)
        teacher.add_reputes(material)
        _draft(material, path)
    draft, material = packs.Pack(path), gather(recipe, data, only=TEXTS)
    # The news leaves many names unmarked, which would teach the networks to miss them.
    texts = [text for text in material.texts if text.corpus != "news"]
    texts += teacher.labelled([text for text in material.texts if text.corpus == "news"] + material.plain_texts)
    return Corpus(draft, texts, needed_subwords(subword_rows(), draft, texts))


def _draft(material: Material, path: Path) -> packs.Pack:
    """A pack with no networks yet. Their features come from its tables, through the code that reads them in use."""
    recipe = material.recipe
    tag_offices(material)
    sources = tuple(Attribution(source.name, source.credit, source.licence) for source in recipe.sources)
    manifest = Manifest(FORMAT_VERSION, recipe.lang, recipe.language, "", sources, recipe.conventions)
    packs.write(path, manifest, build_tables(material))
    return packs.Pack(path)


def _finish(draft: packs.Pack, models: Models, sources: tuple[Attribution, ...], path: Path, report: Report) -> None:
    with zipfile.ZipFile(draft.path) as archive:
        members = {name: archive.read(name) for name in archive.namelist() if name != "manifest.json"}
    members["models"] = msgspec.msgpack.encode(models)
    conventions = msgspec.json.encode(draft.manifest.conventions, order="deterministic")
    fingerprint = hashlib.sha256(b"".join([conventions, *members.values()])).hexdigest()[:12]
    packs.write(path, replace(draft.manifest, fingerprint=fingerprint, sources=sources), members)
    report(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")


def _licensed(recipe: Recipe) -> Recipe:
    return replace(recipe, sources=tuple(source for source in recipe.sources if source.licence))


_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("data", type=_FOLDER)
@click.option("--output", type=_FOLDER, default=packs.BUNDLED, help="A folder for the packs.")
@click.option("--tables", type=_FOLDER, help="A folder in which the teacher and the tables are kept, and reused.")
@click.option("--jobs", type=click.IntRange(1), default=2, help="How many languages' tables to build at once.")
@click.option("--licensed-only", is_flag=True, help="Leave out the sources that state no licence.")
def main(data: Path, output: Path, tables: Path | None, jobs: int, licensed_only: bool) -> None:
    """Build a pack for each recipe from the sources in the folder DATA. By default they replace the bundled ones."""
    try:
        recipes = [Recipe.bundled(path.stem) for path in sorted(RECIPES.glob("*.toml"))]
        recipes = [_licensed(recipe) for recipe in recipes] if licensed_only else recipes
        with tempfile.TemporaryDirectory() as scratch:
            build_bundled(recipes, data, output, tables or Path(scratch), jobs, click.echo)
    except OdmianaError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
