"""How well and how fast namesakes are grouped.

python benchmarks/namesakes.py pages FOLDER...    gold files, one for each name
python benchmarks/namesakes.py bearers TARGET GOLD  an index, and rows of a `name` and its `people` as lists of ids
python benchmarks/namesakes.py news TARGET        an index of news, whose people are given one name
python benchmarks/namesakes.py speed TARGET       needs scikit-learn, for the baseline
"""

import json
import sys
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean, median
from time import process_time

from msgspec.structs import replace

import odmiana
from odmiana.engines import open_engine
from odmiana.engines.protocol import EngineHit
from odmiana.engines.query import NameClause, Query
from odmiana.lab.namesakes.cases import LabelledName, conflated, gold_files, read_case
from odmiana.lab.namesakes.measures import score
from odmiana.namesakes.evidence import METHODS, Evidence, Method
from odmiana.namesakes.grouping import group
from odmiana.people.bearers import from_hits, group_hits

WELL_KNOWN, MIXTURES, ARTICLES = 60, 60, 100
STRANGERS, CROWDS, LISTED = 15, 20, 12_000
HITS, MANY_HITS, ROUNDS = 1000, (5000, 50_000), 7


def report(title: str, cases: Sequence[LabelledName], method: Method = "learned") -> None:
    scores = [score([g.ids for g in group(c.name, c.documents, method).groups], c.people) for c in cases]
    print(f"{title:42}", *(f"{measure} {mean(own[measure] for own in scores):.1f}" for measure in scores[0]), sep="  ")


def pages(*folders: str) -> None:
    for folder in map(Path, folders):
        cases = list(map(read_case, gold_files(folder)))
        for part, own in (("all", cases), ("trained on", cases[::2]), ("held out", cases[1::2])):
            report(f"{folder.name}, {part}", own)
        for method in METHODS[1:]:
            report(f"{folder.name}, {method}", cases, method)


def hits_for(target: str, name: str) -> tuple[list[EngineHit], set[str]]:
    """The articles that give the name in full, and its spellings in the index."""
    engine, wanted = open_engine(target), odmiana.load("pl").name(name)
    listed = engine.names(wanted.keys, Query().filters)
    spellings = {spelling for spelling in listed if spelling.split("|")[:3] == wanted.spelling.split("|")[:3]}
    spellings = {spelling for spelling in spellings if spelling.count("|") == 3}
    query = Query(NameClause(dict.fromkeys(spellings, 1.0)))
    hits = engine.search(query, offset=0, limit=None, detail="document").hits
    engine.close()
    return hits, spellings


def articles(target: str, names: Sequence[str]) -> dict[str, list[Evidence]]:
    return {name: own for name in names if (own := from_hits(name, *hits_for(target, name)))}


def news(target: str) -> None:
    with odmiana.Index(target) as index:
        people = [person for person in index.people(limit=LISTED, brief=True) if " " in person.name]
    rare = articles(target, [person.name for person in people if person.documents <= 3][::12][:200])
    for part, first in (("odd ranks", 0), ("even ranks", 1)):
        known, random = articles(target, [person.name for person in people[first:WELL_KNOWN:2]]), Random(0)

        def mixed(famous: int, strangers: int, most: int, known=known, random=random) -> LabelledName:
            chosen = random.sample(list(known.items()), famous) + random.sample(list(rare.items()), strangers)
            return conflated(dict(chosen), most, random)

        report(f"{part}: 2 to 5 well-known people", [mixed(2 + at % 4, 0, ARTICLES) for at in range(MIXTURES)])
        report(f"{part}: {STRANGERS} rare people", [mixed(0, STRANGERS, 3) for _ in range(CROWDS)])
        report(f"{part}: those and a well-known one", [mixed(1, STRANGERS, 40) for _ in range(CROWDS)])
        shares = {name: 100 * group(name, own).groups[0].size / len(own) for name, own in known.items()}
        short = {name: round(share) for name, share in shares.items() if share < 80}
        print(f"{part}: one of {len(shares)} alone, largest group {mean(shares.values()):.1f}%; under 80%: {short}")


def bearers(target: str, gold: str) -> None:
    rows = list(map(json.loads, Path(gold).read_text(encoding="utf-8").splitlines()))
    with odmiana.Index(target) as index:
        for part, own in (("tuned on", rows[1::2]), ("held out", rows[::2])):
            bcubed, split, one = [], [], []
            for row in own:
                groups = [set(found.ids) for found in index.namesakes(row["name"]).groups]
                if len(row["people"]) > 1:
                    bcubed.append(score(groups, row["people"])["bcubed"])
                    split.append(100 * (sum(any(map(ids.intersection, row["people"])) for ids in groups) > 1))
                else:
                    one.append(100 * (len(groups) < 2))
            print(f"{part}: B-cubed {mean(bcubed):.1f}, shown as several {mean(split):.1f}, as one {mean(one):.1f}")


def baseline(texts: Sequence[str]) -> object:
    """Tf-idf with single link."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    distances = (1 - (vectors @ vectors.T).toarray()).clip(0)
    return fcluster(linkage(squareform(distances, checks=False), "single"), 0.8, "distance")


def seconds(call: Callable[[], object]) -> float:
    start = process_time()
    call()
    return process_time() - start


def speed(target: str) -> None:
    with odmiana.Index(target) as index:
        names = [person.name for person in index.people(limit=3, brief=True)]
    for name in names:
        hits, spellings = hits_for(target, name)
        ours = partial(group_hits, name, hits[:HITS], spellings, "learned")
        theirs = partial(baseline, [hit.document.content for hit in hits[:HITS]])
        times = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]
        own, base = map(median, zip(*times, strict=True))
        print(f"{len(hits[:HITS]):,} hits for {name}: {1000 * own:.0f} ms, {own / base:.2f}× the baseline")
    found = articles(target, names[:1])[names[0]]
    for count in MANY_HITS:
        copies = [replace(found[at % len(found)], id=str(at)) for at in range(count)]
        taken = seconds(partial(group, names[0], copies))
        tracemalloc.start()
        group(names[0], copies)
        print(f"{count:,} hits: {taken:.1f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB beyond the documents")
        tracemalloc.stop()


if __name__ == "__main__":
    tasks = {"pages": pages, "bearers": bearers, "news": news, "speed": speed}
    if len(sys.argv) < 3 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](*sys.argv[2:])
