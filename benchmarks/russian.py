"""Russian extraction with base forms against Natasha, on one core.

    python benchmarks/russian.py ARTICLES... --natasha-python PYTHON

PYTHON is an interpreter that has Natasha. Neither side's loading is timed, and ours starts with empty caches.
"""

import sys
import tempfile
from pathlib import Path

import click
from extraction import run, write

import odmiana

READ = """import json, sys, time
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
"""
NATASHA = f"""{READ}import natasha as n
embedding, segmenter, vocab = n.NewsEmbedding(), n.Segmenter(), n.MorphVocab()
morph, ner = n.NewsMorphTagger(embedding), n.NewsNERTagger(embedding)
start = time.process_time()
for text in texts:
    doc = n.Doc(text)
    doc.segment(segmenter), doc.tag_morph(morph), doc.tag_ner(ner)
    names = [span.normalize(vocab) for span in doc.spans if span.type == n.PER]
print(time.process_time() - start)
"""
OURS = f"""{READ}import odmiana
russian = odmiana.load("ru")
russian.extract("Иван")
start = time.process_time()
names = [mention.base for mentions in russian.extract_many(texts) for mention in mentions]
print(time.process_time() - start)
"""


@click.command()
@click.argument("articles", nargs=-1, required=True)
@click.option("--natasha-python", default=sys.executable)
def main(articles: tuple[str, ...], natasha_python: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "texts.jsonl"
        words = write(path, [document.text for document in odmiana.read(*articles)])
        theirs, ours = (
            float(run(python, "-c", code, path)[1])
            for python, code in ((natasha_python, NATASHA), (sys.executable, OURS))
        )
    print(
        f"{words:,} words: Natasha {words / theirs:,.0f} a second, Odmiana {words / ours:,.0f} ({theirs / ours:.1f}×)"
    )


if __name__ == "__main__":
    main()
