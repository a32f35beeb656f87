"""Completion, and a page of hits with its panel, against the engine's plain phrase query with snippets.

    python benchmarks/serving.py TARGET [--cpu]

TARGET is a filled index. Each call is timed right after the phrase query for the same person, through the library.
--cpu counts this process's CPU time, which for a file on a busy machine is close to the wait on an idle one.
"""

import sys
from collections.abc import Callable
from functools import partial
from statistics import median, quantiles
from time import perf_counter, process_time

import odmiana

COMMONEST, EVERY, ROUNDS, ROUNDS_FOR_ONE = 1000, 10, 2, 40
COMPLETIONS = 8
"""As many as the page asks for."""
clock = process_time if "--cpu" in sys.argv else perf_counter


def milliseconds(call: Callable[[], object]) -> float:
    start = clock()
    call()
    return 1000 * (clock() - start)


def report(title: str, index: odmiana.Index, names: list[str]) -> None:
    times: dict[str, list[float]] = {"phrase": [], "page": [], "page and panel": [], "completion": []}
    for at, name in enumerate(names):
        # From the two letters at which the page starts, of the given name and of the surname in turn.
        typed = (name if at % 2 else name.split()[-1])[: 2 + at // 2 % 5]
        times["phrase"].append(milliseconds(partial(index.search, f'"{name}"')))
        times["page and panel"].append(milliseconds(partial(index.search, name, panel=True)))
        times["page"].append(milliseconds(partial(index.search, name)))
        times["completion"].append(milliseconds(partial(index.people, typed, limit=COMPLETIONS, brief=True)))
    figures = {task: (median(found), quantiles(found, n=20)[-1]) for task, found in times.items()}
    print(f"{title:24}{'median':>27}{'95th percentile':>27}")
    for task, own in figures.items():
        pairs = zip(own, figures["phrase"], strict=True)
        print(f"  {task:22}" + "".join(f"{ms:8.1f} ms {ms / base:5.1f}× {ms - base:+8.1f}" for ms, base in pairs))


def main(target: str) -> None:
    with odmiana.Index(target) as index:
        people = index.people(limit=COMMONEST, brief=True)
        names = [person.name for person in people[::EVERY]]
        print(f"{index.info().engine}; the commonest person is in {people[0].documents:,} documents")
        for name in names:  # a running server has its caches filled
            index.search(name, panel=True)
        report(f"{len(names)} people", index, names * ROUNDS)
        report("the commonest", index, names[:1] * ROUNDS_FOR_ONE)


if __name__ == "__main__":
    main(sys.argv[1])
