"""How well context tells whom a bare surname stands for, and what each of its parts adds.

    python benchmarks/context.py ARTICLES

Articles that name exactly one bearer of a contested surname in full serve as their own gold data: in every
fifth one the given name is struck out, and a search for the person should still find it.
"""

import sys
import tempfile
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from msgspec.structs import replace

import odmiana
from odmiana.names.name import name_of
from odmiana.people import contests, context

LEAST_DOCUMENTS, SURNAMES = 20, 100


def contested(bearers: dict[str, Counter[str]]) -> dict[str, list[str]]:
    """Surnames whose two commonest bearers of one gender are both well known."""
    pairs = {surname: counts.most_common(2) for surname, counts in bearers.items()}
    known = {s: pair for s, pair in pairs.items() if len(pair) == 2 and pair[1][1] >= LEAST_DOCUMENTS}
    return {surname: [name for name, _ in pair] for surname, pair in sorted(known.items())[:SURNAMES]}


def figures(index: odmiana.Index, surnames: dict[str, list[str]], hidden: dict[str, dict[str, str]]) -> list[float]:
    """Precision, recall, and the recall of the rarer bearer."""
    n: Counter[str] = Counter()
    for surname, truth in hidden.items():
        for rank, name in enumerate(surnames[surname]):
            hits = {hit.id for hit in index.search(name, size=None, snippets=False).hits} & truth.keys()
            right = {key for key, person in truth.items() if person == name}
            n.update(found=len(hits), wanted=len(right), right=len(hits & right))
            n.update(rare_wanted=rank * len(right), rare_right=rank * len(hits & right))
    return [n["right"] / n["found"], n["right"] / n["wanted"], n["rare_right"] / n["rare_wanted"]]


def main(source: str) -> None:
    documents = [replace(document, text=document.content, title="", snippet="") for document in odmiana.read(source)]
    found = list(odmiana.load().extract_many(document.text for document in documents))
    people = [{name for m in mentions if (name := name_of(m.names[0])).given and name.surname} for mentions in found]
    bearers: dict[str, Counter[str]] = defaultdict(Counter)
    for name in (name for names in people for name in names):
        bearers[f"{name.surname}|{name.gender}"][str(name)] += 1
    surnames = contested(bearers)

    hidden: dict[str, dict[str, str]] = defaultdict(dict)
    for at, (document, names) in enumerate(zip(documents, people, strict=True)):
        sharing = Counter(name.surname for name in names)
        wanted = [n for n in names if sharing[n.surname] == 1 and str(n) in surnames.get(f"{n.surname}|{n.gender}", ())]
        if wanted and zlib.crc32(document.id.encode()) % 5 == 0:
            name, text = min(wanted, key=str), document.text
            for mention in reversed(found[at]):
                if name_of(mention.names[0]) == name:
                    text = text[: mention.start] + mention.text.split()[-1] + text[mention.end :]
            documents[at] = replace(document, text=text)
            hidden[f"{name.surname}|{name.gender}"][document.id] = str(name)

    print(f"{len(hidden)} surnames, {sum(map(len, hidden.values()))} articles with a given name struck out")
    print("evidence            precision  recall  recall of the rarer bearer")
    pmi, jaccard = context.PMI_WEIGHT, context.JACCARD_WEIGHT
    settings = {
        "counts alone": (0, 0, 0),
        "+ Jaccard": (0, jaccard, 0),
        "+ PMI": (pmi, 0, 0),
        "+ both": (pmi, jaccard, 0),
        "+ both and offices": (pmi, jaccard, contests.MOST_READ),
    }
    with tempfile.TemporaryDirectory() as folder:
        with odmiana.Index(Path(folder) / "index.db") as index:
            index.add(documents)
        for title, (context.PMI_WEIGHT, context.JACCARD_WEIGHT, contests.MOST_READ) in settings.items():
            # An open index remembers who is who, so each setting gets its own.
            with odmiana.Index(Path(folder) / "index.db") as index:
                print(f"{title:18}" + "".join(f"{100 * own:9.1f}" for own in figures(index, surnames, hidden)))


if __name__ == "__main__":
    main(sys.argv[1])
