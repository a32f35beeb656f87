"""Extraction with base forms against spaCy, and the time that each takes to start.

    python benchmarks/extraction.py ARTICLES --spacy-python PYTHON

PYTHON is an interpreter that has spaCy and pl_core_news_md. Each contestant runs in a process of its own.
Times are CPU times on one core, except where a line says "all cores": that one is by the clock.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

import odmiana

SPACY_SAMPLE = 400
SPACY_LOAD = "import spacy; nlp = spacy.load('pl_core_news_md', exclude=['parser'])"
SPACY = f"""{SPACY_LOAD}
import json, sys, time
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
start = time.process_time()
names = [entity.lemma_ for doc in nlp.pipe(texts) for entity in doc.ents if entity.label_ == "persName"]
print(time.process_time() - start)
"""
LIBRARY = """import json, sys, time
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
start = time.process_time()
import odmiana
names = [mention.base for mentions in odmiana.load("pl").extract_many(texts) for mention in mentions]
print(time.process_time() - start)
"""


def run(*command: str | Path) -> tuple[float, str]:
    """The process's CPU time, and what it printed."""
    one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, env=one_core, check=True, stdout=subprocess.PIPE, encoding="utf-8")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, done.stdout


def write(path: Path, texts: list[str]) -> int:
    path.write_text("".join(json.dumps({"id": at, "text": text}) + "\n" for at, text in enumerate(texts)))
    return sum(len(text.split()) for text in texts)


@click.command()
@click.argument("articles")
@click.option("--spacy-python", default=sys.executable)
def main(articles: str, spacy_python: str) -> None:
    texts = [document.content for document in odmiana.read(articles)]
    with tempfile.TemporaryDirectory() as folder:
        everything, sample = Path(folder) / "all.jsonl", Path(folder) / "sample.jsonl"
        words, sample_words = write(everything, texts), write(sample, texts[:: max(1, len(texts) // SPACY_SAMPLE)])
        speeds = {
            "spaCy, loaded, on a sample": sample_words / float(run(spacy_python, "-c", SPACY, sample)[1]),
            "library, cold, on the sample": sample_words / float(run(sys.executable, "-c", LIBRARY, sample)[1]),
            "library, cold, on all": words / float(run(sys.executable, "-c", LIBRARY, everything)[1]),
        }
        command = sys.executable, "-m", "odmiana", "extract", everything, "--json"
        for title, options in ("command", ["--lang=pl"]), ("command, detecting", []):
            speeds[title] = words / run(*command, *options, "--workers=1")[0]
            began = time.perf_counter()
            run(*command, *options)
            speeds[f"{title}, all cores"] = words / (time.perf_counter() - began)
    print(f"{len(texts):,} articles, {words:,} words; the sample has {sample_words:,}")
    for title, speed in speeds.items():
        print(f"{title:30} {speed:9,.0f} words a second {speed / speeds['spaCy, loaded, on a sample']:6.1f}×")
    theirs = statistics.median(run(spacy_python, "-c", SPACY_LOAD)[0] for _ in range(3))
    ours = statistics.median(run(sys.executable, "-m", "odmiana", "lemmatize", "Markowi Belce")[0] for _ in range(3))
    print(f"odmiana lemmatize takes {ours:.2f} s, {ours / theirs:.2f} of the {theirs:.2f} s that spaCy takes to load")


if __name__ == "__main__":
    main()
