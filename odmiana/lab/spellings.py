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
from odmiana.matching.correspondences import Correspondences, learn
from odmiana.names.across import ATTESTED
from odmiana.names.alphabet import sound
from odmiana.names.misspelling import SHORTEST
from odmiana.packs.schema import FORMAT_VERSION, Attribution, Spellings

SOURCES = (
    Attribution("SlavicNER", "Piskorski, Marcińczuk and Yangarber 2024, and its annotators"),
    Attribution("NTREX-128", "Microsoft Translator", "CC BY-SA 4.0"),
    Attribution("Wikidata's names in rigour", "OpenSanctions and Wikidata", "MIT and CC0"),
    Attribution("Wikidata's English and Russian name pairs", "Merhav and Ash 2018, and Wikidata", "CC0"),
)
COMMON_NAME, LEAST_PEOPLE, LEAST_SHARE = 12, 3, 0.04
"""A name is common if this many people in the list of pairs bear it. A variant needs a number and a share of them."""
ALIKE = 0.5
"""The share of letters that two spellings in one Wikidata item must have in common. The rest are translations."""
_SOUNDS = re.compile("[a-zšžč]{2,}")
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


def russian_pairs(folder: Path) -> Counter[tuple[str, str]]:
    """A word in Latin letters and in Russian, with the number of people who have it so."""
    people: Counter[tuple[str, str]] = Counter()
    for line in read_lines(next(folder.glob("pairs.tsv*"))):
        latin, russian, count = line.split("\t")
        if all(map(_SOUNDS.fullmatch, pair := (sound(latin), sound(russian)))):
            people[pair] += int(count)
    return people


def wikidata_items(folder: Path) -> Iterator[list[str]]:
    """The Latin and Cyrillic spellings of each name that has several."""
    for line in read_lines(next(folder.glob("persons.txt*"))):
        words = [word for word in line.partition(" => ")[0].split(", ") if max(word, default="") < "\u0500"]
        if len(words) > 1 and len(sounds := sorted(set(filter(_SOUNDS.fullmatch, map(sound, words))))) > 1:
            yield sounds


def alike_pairs(items: list[list[str]]) -> Iterator[tuple[str, str]]:
    """The pairs within each item that are spellings of one name."""
    return (pair for item in items for pair in combinations(item, 2) if Indel.normalized_similarity(*pair) > ALIKE)


def variants(people: Counter[tuple[str, str]], items: list[list[str]], costs: Correspondences) -> dict[str, str]:
    """The spellings of common names that no rule predicts, such as Hugh and Хью."""
    bearers: Counter[str] = Counter()
    for pair, count in people.items():
        bearers.update(dict.fromkeys(pair, count))
    attested = {pair for pair, count in people.items() if count >= max(LEAST_PEOPLE, LEAST_SHARE * bearers[pair[0]])}
    # The items mix short names up, as their other scripts do not tell them apart.
    known = {word for word, count in bearers.items() if count >= LEAST_PEOPLE and len(word) >= SHORTEST}
    attested.update(filter(known.issuperset, alike_pairs(items)))
    found = defaultdict(list)
    for one, other in sorted({tuple(sorted(pair)) for pair in attested}):
        if max(bearers[one], bearers[other]) >= COMMON_NAME and costs.distance(one, other, ATTESTED) > ATTESTED:
            found[one].append(other)
    return {word: " ".join(others) for word, others in found.items()}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--licensed-only", is_flag=True, help="Leave out the sources that state no licence.")
@click.option("--output", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder for the file.")
def main(data: Path, output: Path | None, licensed_only: bool) -> None:
    """Replace the bundled correspondences with those learned from the folder DATA."""
    pairs = list(parallel_words(data / "multi-ntrex-news/NTREX-128"))
    if not licensed_only:
        pairs += linked_words(linked_names(data / "slavicner"))
    people = russian_pairs(data / "names-en-ru-pairs")
    items = list(wikidata_items(data / "names-wikidata-spellings"))
    # The other half is left for choosing the limits, and keeps Russian from outweighing the other languages.
    pairs += [*sorted(people)[::2], *alike_pairs(items)]
    costs = learn(pairs)
    sources = tuple(source for source in SOURCES if source.licence or not licensed_only)
    path = (output or packs.BUNDLED) / packs.SPELLINGS.name
    spellings = Spellings(FORMAT_VERSION, sources, costs, variants(people, items, Correspondences(costs)))
    path.write_bytes(msgspec.json.encode(spellings) + b"\n")
    click.echo(f"Wrote {path} from {len(set(pairs)):,} pairs of words")


if __name__ == "__main__":
    main()
