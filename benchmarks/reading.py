"""Reading a file, dates included, as a share of indexing it. CPU time, all in one run.

python benchmarks/reading.py ARTICLES [--limit N]
"""

import argparse
import csv
import json
import os
import tempfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import odmiana


def cpu_time(work: Callable[[], object]) -> float:
    """Worker processes count too."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def as_row(document: odmiana.Document) -> dict[str, str]:
    """With the date in a form that takes the slow path, as a newsroom's export does."""
    date = f"{document.date:%d.%m.%Y | %H:%M}" if document.date else ""
    plain = {name: getattr(document, name) for name in ("id", "url", "title", "snippet", "text")}
    return plain | {"date": date} | {name: str(value) for name, value in document.fields.items()}


def write_files(rows: list[dict[str, str]], folder: Path) -> list[Path]:
    lines, array, table, excel = (folder / name for name in ("a.jsonl", "a.json", "a.csv", "windows-1250.csv"))
    lines.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    array.write_text(json.dumps(rows, ensure_ascii=False), "utf-8")
    columns = list(dict.fromkeys(name for row in rows for name in row))
    for path, encoding, separator in ((table, "utf-8", ","), (excel, "windows-1250", ";")):
        with path.open("w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, columns, delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)
    return [lines, array, table, excel]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles")
    parser.add_argument("--limit", type=int, default=10_000)
    arguments = parser.parse_args()
    rows = list(map(as_row, islice(odmiana.read(arguments.articles), arguments.limit)))
    with tempfile.TemporaryDirectory() as folder:
        files = write_files(rows, Path(folder))
        documents = list(odmiana.read(files[0]))

        def index() -> None:
            with odmiana.Index(f"{folder}/a.db", lang="pl") as opened:
                opened.add(documents)

        indexing = cpu_time(index)
        print(f"Indexing {len(documents):,} documents already in memory: {indexing:.2f} s")
        for path in files:
            reading = cpu_time(lambda path=path: sum(1 for _ in odmiana.read(path)))
            print(f"{path.name:18}{reading:6.2f} s {reading / indexing:6.1%}")


if __name__ == "__main__":
    main()
