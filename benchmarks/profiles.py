"""Facets and a person's profile, against a search with its panel.

    python benchmarks/profiles.py TARGET FIELD... [--cpu]

TARGET is a filled index, and the fields are those to show. --cpu is as in serving.py.
"""

import sys
from functools import partial
from statistics import median

from serving import milliseconds

import odmiana

COMMONEST, EVERY, ROUNDS = 100, 5, 5


def main(target: str, show: list[str]) -> None:
    with odmiana.Index(target) as index:
        times: dict[str, list[float]] = {"search and panel": [], "with facets": [], "profile": []}
        for person in index.people(limit=COMMONEST, brief=True)[::EVERY]:
            search = partial(index.search, person.name, panel=True)
            calls = (search, partial(search, show=show, facets=True), partial(index.person, person.id))
            for found, call in zip(times.values(), calls, strict=True):
                call()  # A running server has its caches filled.
                found.append(median(milliseconds(call) for _ in range(ROUNDS)))
    for task, found in times.items():
        ratios = [own / base for own, base in zip(found, times["search and panel"], strict=True)]
        print(f"{task:18}{median(found):7.1f} ms, median {median(ratios):.2f}×, worst {max(ratios):.2f}×")


if __name__ == "__main__":
    main(sys.argv[1], [own for own in sys.argv[2:] if own != "--cpu"])
