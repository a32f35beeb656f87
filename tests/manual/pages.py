"""The manual's pages, and the fenced blocks on them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNABLE = ("console", "python", "pycon")


class Block(NamedTuple):
    language: str
    text: str

    @property
    def needs_server(self) -> bool:
        return "localhost:9200" in self.text


def blocks(markdown: str) -> list[Block]:
    return [Block(*found) for found in re.findall(r"^ *```(\w*)\n(.*?)^ *```", markdown, re.DOTALL | re.MULTILINE)]


def examples(markdown: str) -> list[Block]:
    return [block for block in blocks(markdown) if block.language in RUNNABLE]


def read(page: Path) -> str:
    return page.read_text(encoding="utf-8")


def section(page: Path, heading: str) -> str:
    return read(page).partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
