"""Learn how languages respell each other's names: `python -m odmiana.lab.spellings DATA`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import click
import msgspec
from rapidfuzz.distance import Indel

from odmiana import packs
from odmiana.lab.evaluation.gold import read_gold, read_lines
from odmiana.matching.correspondences import learn
from odmiana.names.alphabet import sound
from odmiana.packs.schema import FORMAT_VERSION, Attribution, Spellings

SOURCES = (
    Attribution("SlavicNER", "Piskorski, Marcińczuk and Yangarber 2024, and its annotators"),
    Attribution("NTREX-128", "Microsoft Translator", "CC BY-SA 4.0"),
)
_CAPITALISED = re.compile(r"(?<=[^.!?\"] )[^\W\d_]{3,}")


def linked_names(folder: Path) -> list[set[str]]:
    """For each person, their commonest two-word base form in each language's news."""
    names: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for path in sorted(folder.glob("*.jsonl*")):
        for entity in (entity for row in read_gold(path) for entity in row.entities):
            if entity.is_individual and entity.base and len(entity.base.split()) == 2 and "." not in entity.base:
                names[entity.id][path.name][entity.base] += 1
    return [{counts.most_common(1)[0][0] for counts in languages.values()} for languages in names.values()]


def linked_words(people: list[set[str]]) -> Iterator[tuple[str, str]]:
    for one, other in (pair for names in people for pair in combinations(sorted(names), 2)):
        for pair in zip(map(sound, one.split()), map(sound, other.split()), strict=True):
            if Indel.normalized_similarity(*pair) > 0.3:
                yield pair


def parallel_words(folder: Path) -> Iterator[tuple[str, str]]:
    """Capitalised words that look alike in aligned sentences, each in its shortest form, which is seldom inflected."""
    (english,) = (list(read_lines(path)) for path in folder.glob("*src.eng*"))
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted(folder.glob("*ref.*")):
        for source, translation in zip(english, read_lines(path), strict=True):
            ours, theirs = (
                [sound(w) for w in _CAPITALISED.findall(line) if w.istitle()] for line in (source, translation)
            )
            for word in ours if theirs else ():
                likeness, best = max((Indel.normalized_similarity(word, other), other) for other in theirs)
                if likeness > 0.5 and len(best) <= len(word) + 1:
                    spellings[word][path.name] = min(best, spellings[word].get(path.name, best), key=len)
    for word, by_language in spellings.items():
        yield from ((word, other) for other in by_language.values())


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--licensed-only", is_flag=True, help="Leave out the sources that state no licence.")
@click.option("--output", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder for the file.")
def main(data: Path, output: Path | None, licensed_only: bool) -> None:
    """Replace the bundled correspondences with those learned from the folder DATA."""
    pairs = list(parallel_words(data / "multi-ntrex-news/NTREX-128"))
    if not licensed_only:
        pairs += linked_words(linked_names(data / "slavicner"))
    sources = tuple(source for source in SOURCES if source.licence or not licensed_only)
    path = (output or packs.BUNDLED) / packs.SPELLINGS.name
    path.write_bytes(msgspec.json.encode(Spellings(FORMAT_VERSION, sources, learn(pairs))) + b"\n")
    click.echo(f"Wrote {path} from {len(set(pairs)):,} pairs of words")


if __name__ == "__main__":
    main()
