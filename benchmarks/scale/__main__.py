"""Every feature through each of its interfaces, on some articles and on ten times as many.

    python -m benchmarks.scale ARTICLES sqlite http://localhost:9200 [--spacy-python PYTHON]

Each line gives our figure, the baseline's from the same run, and their ratio. docs/speed.md explains the baselines.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.scale import engines, names
from benchmarks.scale.corpus import Corpus
from benchmarks.scale.measuring import show

PARTS = ("names", "lengths", "search", "upkeep", "adding", "tenfold")
SHORT_ARTICLE = 400
"""Characters."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles")
    parser.add_argument("engines", nargs="*", help="sqlite, or a server's URL")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--spacy-python", help="an interpreter with spaCy, to time extraction against")
    parser.add_argument("--short-articles", type=int, help="index so many short articles instead, and search them")
    parser.add_argument("--shards", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1, help="of the queries")
    args = parser.parse_args()

    if args.spacy_python:
        script = Path(__file__).parents[1] / "extraction.py"
        subprocess.run([sys.executable, script, args.articles, "--spacy-python", args.spacy_python], check=True)
    corpus = Corpus(args.articles)
    with tempfile.TemporaryDirectory() as scratch:
        for part, measure in ("names", names.single_names), ("lengths", names.lengths):
            if part in args.only:
                measure(corpus, Path(scratch))
        for engine in args.engines:
            on_engine(engine, corpus, Path(scratch), args)


def on_engine(engine: str, corpus: Corpus, folder: Path, args: argparse.Namespace) -> None:
    queries = corpus.queries(50, args.seed)
    timed = {query for own in queries.values() for query in own}
    warming = {
        kind: [query for query in own if query not in timed]
        for kind, own in corpus.queries(100, -1 - args.seed).items()
    }
    count = args.short_articles or len(corpus.documents)
    results = []
    for times in (1, 10) if "tenfold" in args.only else (1,):
        print(f"{count * times:,} articles on {engine}")
        articles = corpus.write(
            folder / "articles.jsonl", count * times, SHORT_ARTICLE if args.short_articles else None
        )
        with engines.targets(engine, folder, args.shards) as pair:
            indexed = engines.indexing(articles, pair)
            results.append((indexed.seconds, engines.searching(pair, warming, queries) if "search" in args.only else 0))
            if engine != "sqlite" and "search" in args.only:
                engines.proxying(pair, queries)
            if "adding" in args.only:
                engines.adding(articles, pair.ours, f"{pair.ours}-empty")
            if times == 1 and "upkeep" in args.only:
                engines.upkeep(articles, pair, indexed, queries["very common people"][0])
    for title, (small, large) in (
        zip(("index", "median search"), zip(*results, strict=True), strict=True) if results[1:] else ()
    ):
        if small:
            show(f"{title}, against a tenth", 1000 * large, 1000 * small, "ms")


if __name__ == "__main__":
    main()
