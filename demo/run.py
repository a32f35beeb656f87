"""Index the demo's articles, and show what a plain search finds beside what Odmiana finds.

The articles are model-written, about invented people, and the queries' right answers are model-labelled.
"""

import json
import tempfile
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

import odmiana

HERE = Path(__file__).parent


def verdict(results: odmiana.Results, relevant: set[str]) -> Text:
    # The hits that only have a person's name as words come last, and are marked so.
    found = {hit.id for hit in results.hits if hit.found_as == "person" or not results.persons}
    wrong = f", {len(found - relevant)} wrong" if found - relevant else ""
    return Text(f"{len(found & relevant)} of {len(relevant)}{wrong}", "green" if found == relevant else "red")


def main() -> None:
    console = Console()
    queries = [json.loads(line) for line in (HERE / "queries.jsonl").read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as folder, odmiana.Index(Path(folder) / "demo.db") as index:
        added = index.add(odmiana.read(HERE / "articles.jsonl"))
        table = Table("Query", "What it shows", "Plain search", "Odmiana", title=f"{added.written} Polish articles")
        for query in queries:
            plain, ours = (index.search(query["query"], size=None, exact=exact) for exact in (True, False))
            relevant = set(query["relevant"])
            table.add_row(query["query"], query["shows"], verdict(plain, relevant), verdict(ours, relevant))
        console.print(table)

        first = queries[0]["query"]
        console.print(f"\nWhat plain search, which needs each word as typed, misses for [bold]{first}[/]:\n")
        plainly_found = {hit.id for hit in index.search(first, size=None, exact=True).hits}
        for hit in index.search(first, size=None).hits:
            if hit.id not in plainly_found:
                passage = next(found for found in (*hit.snippets, hit.title) if found and found.highlights)
                text = Text(passage.text)
                for start, end in passage.highlights:
                    text.stylize("bold yellow", start, end)
                console.print(Text("• ") + text)


if __name__ == "__main__":
    main()
