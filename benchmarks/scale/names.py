"""The features that need no index, and how their time grows with one document's length."""

import random
from pathlib import Path

from rapidfuzz import fuzz, process

import odmiana
from benchmarks.scale.corpus import Corpus
from benchmarks.scale.measuring import ODMIANA, run, seconds, show

SHORT = 300_000
"""Characters. The long document has ten times as many."""
TAXA = (
    "Workers of {genus} {epithet}us Forel, 1900 differ from {letter}. {epithet}ensis, {epithet}ata Mayr and the others "
    "by their longer spines, which the figure shows in lateral view.\n"
)


def single_names(corpus: Corpus, folder: Path) -> None:
    """Against reading the same names with RapidFuzz's `cdist`, or through the library."""
    polish, written = (
        odmiana.load("pl"),
        sorted({own.text for found in corpus.mentions for own in found if own.text.isprintable()}),
    )
    names = random.Random(1).sample(written, min(5000, len(written)))
    (listed := folder / "names.txt").write_text("\n".join(names), encoding="utf-8")
    baseline = seconds(process.cdist, names, names, scorer=fuzz.ratio)
    print(f"{len(names):,} names, against RapidFuzz comparing each with each")
    for feature in "lemmatize", "inflect":
        show(f"{feature}: library", seconds(list, map(getattr(polish, feature), names)), baseline, "s")
        show(f"{feature}: command", run(*ODMIANA, feature, "--json", stdin="\n".join(names)).seconds, baseline, "s")
    show("match: library", seconds(lambda: list(odmiana.match(names, names))), baseline, "s")
    show("match: command", run(*ODMIANA, "match", listed, listed, "--json").seconds, baseline, "s")
    show("synonyms: command", run(*ODMIANA, "synonyms", stdin="\n".join(names)).seconds, baseline, "s")
    rewriter = odmiana.Rewriter()
    bodies = [{"query": {"match": {"text": name}}} for name in names]
    show("rewrite: library", seconds(list, map(rewriter.rewrite, bodies)), baseline, "s")


def lengths(corpus: Corpus, folder: Path) -> None:
    prose = "\n".join(document.text for document in corpus.documents)
    capitals = " ".join(word for word in prose.split() if word.istitle() and word.isalpha())
    stems = dict.fromkeys(word for word in prose.lower().split() if word.isascii() and word.isalpha() and len(word) > 3)
    taxa = "".join(TAXA.format(genus=f"{stem.title()}ia", letter=stem[0].upper(), epithet=stem[::-1]) for stem in stems)
    print("One document ten times as long, against the short one; 10× is linear")
    for title, text, kind in (
        ("prose", prose, "person"),
        ("capitalised words", capitals, "person"),
        ("one name", "Jan Kowalski " * SHORT, "person"),
        ("taxa", taxa, "taxon"),
        ("capitalised words, as taxa", capitals, "taxon"),
    ):
        size = min(SHORT, len(text) // 12)
        with odmiana.Index(folder / f"{kind}.db", lang="pl", kind=kind) as index:
            pieces = text[:size], text[size : 2 * size], text[2 * size : 12 * size]
            _, short, long = (
                seconds(index.add, [{"id": title + str(at), "text": piece}]) for at, piece in enumerate(pieces)
            )
        show(f"index: library, {title}", long, short, "s")
