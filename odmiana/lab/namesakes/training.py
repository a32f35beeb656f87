"""Learn the weights of the default grouping.

    python -m odmiana.lab.namesakes.training --news slavicner/pl.jsonl.xz weps1-pages weps1-snippets

Of each folder, only the first, third, fifth... name is read, so that the others can measure the result.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from odmiana.lab.evaluation.gold import read_gold
from odmiana.lab.namesakes.cases import LabelledName, conflated, gold_files, mixed, read_case
from odmiana.lab.namesakes.learning import PairExamples, averaged, fit
from odmiana.namesakes.bags import Bags
from odmiana.namesakes.evidence import Evidence
from odmiana.namesakes.learned import SAMPLE
from odmiana.namesakes.merging import Clusters, pair_features, seeds
from odmiana.namesakes.space import Similarities, Space
from odmiana.namesakes.tokens import Array
from odmiana.namesakes.weights import BUNDLED, ChanceNetwork, GroupingModel, GroupingWeights

MIXTURES = 10
NEWS_CASES, FEWEST_ARTICLES, EXCERPT = 90, 15, 700
MOVED, KEPT, MOST_HOSTS = (0.2, 0.6), 50, 5
"""The share of a person's articles that are moved to other topics, and the characters that move with the name."""
STRANGERS = (0, 0, 0, 2, 5, 25)
"""How many rarely mentioned people share the name too."""
RARE_BELOW, MOST_FAMOUS, MOST_ARTICLES = 4, 5, 60
"""Fewer articles than this make a person rare. A case has at most so many well-known people, and articles of each."""
FULL_WEIGHT = 15
"""A name with fewer judged documents counts for less."""
LEAST_INTEREST = 0.05
"""Added to the chance of a pair of groups, so that plainly different ones are sometimes drawn too."""
PAIRS, GROUP_PAIRS = 1200, 250
"""Examples drawn from one name, and from one grouping of it."""
CUTS = (0.9, 0.75, 0.6, 0.45, 0.3)
PAIR_UNITS, GROUP_UNITS = 4, 6
FITS = 4
"""One fit depends on its random start by a point or two, so several are averaged."""
PAIR_PENALTY, GROUP_PENALTY = 1e-3, 1e-3


class _Prepared(NamedTuple):
    likeness: Similarities
    same: Array
    is_judged: Array
    weight: float


def with_mixtures(cases: Sequence[LabelledName]) -> list[LabelledName]:
    """Add cases that mix the pages of different names' bearers.

    On the web, a name whose pages fall into large groups mostly has one bearer. Without mixtures, training would learn
    to merge all such groups.
    """
    random, large = Random(0), [case for case in cases if max(map(len, case.people)) >= FEWEST_ARTICLES]
    mixtures = range(MIXTURES if len(large) >= 3 else 0)
    return [*cases, *(mixed(random.sample(large, random.randint(2, 3)), random) for _ in mixtures)]


def news_cases(paths: Sequence[Path]) -> list[LabelledName]:
    """Make cases from annotated news, each with several well-known or rarely mentioned people under one name."""
    corpora, random, cases = list(map(_articles_by_person, paths)), Random(0), []
    for number in range(NEWS_CASES):
        articles = corpora[number % len(corpora)]
        known = sorted(person for person, own in articles.items() if len(own) >= FEWEST_ARTICLES)
        rare = sorted(person for person, own in articles.items() if len(own) < RARE_BELOW)
        strangers = random.sample(rare, min(len(rare), random.choice(STRANGERS)))
        famous = random.randint(0, 1) if len(strangers) == max(STRANGERS) else random.randint(1, MOST_FAMOUS)
        chosen = random.sample(known, min(len(known), famous)) + strangers
        case = conflated({person: articles[person] for person in chosen}, MOST_ARTICLES, random)
        hosts = [article for person, own in articles.items() if person not in chosen for article in own[:MOST_HOSTS]]
        shares = {found: share for own in case.people for share in [random.uniform(*MOVED)] for found in own}
        documents = [
            _moved(own, random.choice(hosts)) if random.random() < shares[own.id] else own for own in case.documents
        ]
        cases.append(case._replace(documents=documents))
    return cases


def _moved(article: Evidence, host: Evidence) -> Evidence:
    """Move the person's first mention, with the words beside it, into an article on something else.

    Annotated corpora keep each person to one topic, whereas a newspaper does not.
    """
    (start, end), (cut, resumed) = article.spans[0], host.spans[0]
    before, after = article.text[max(0, start - KEPT) : start], article.text[end : end + KEPT // 2]
    head = f"{host.text[: max(0, cut - KEPT)]} {before}"
    text = f"{head}{article.text[start:end]}{after} {host.text[resumed + KEPT // 2 :]}"
    return replace(article, text=text, spans=((len(head), len(head) + end - start),), people=host.people)


def _articles_by_person(path: Path) -> dict[str, list[Evidence]]:
    """Excerpts around each person's first mention, since whole articles on one topic are too alike to teach much."""
    articles = defaultdict(list)
    for row in read_gold(path):
        people = sorted((entity for entity in row.entities if entity.is_individual), key=lambda entity: entity.start)
        for person, first in {entity.id: entity.start for entity in reversed(people)}.items():
            start, end = max(0, first - EXCERPT), first + EXCERPT
            inside = [entity for entity in people if start <= entity.start and entity.end <= end]
            spans = tuple((e.start - start, e.end - start) for e in inside if e.id == person)
            others = tuple(dict.fromkeys(e.id for e in inside if e.id != person))
            evidence = Evidence(str(row.id), row.text[start:end], spans=spans, people=others)
            articles[person].append(evidence)
    return articles


def train(pages: Sequence[LabelledName], news: Sequence[LabelledName]) -> GroupingWeights:
    """Learn the weights for web pages and for news from names whose bearers are known."""
    return GroupingWeights(
        _model([_prepare(case) for case in pages]),
        _model([_without_traits(_prepare(case, is_news=True)) for case in news]),
    )


def _without_traits(case: _Prepared) -> _Prepared:
    """Hide the documents' lengths and counts of mentions, since an excerpt's say nothing of an article's."""
    return case._replace(likeness=case.likeness._replace(traits=0 * case.likeness.traits))


def _model(prepared: Sequence[_Prepared]) -> GroupingModel:
    random = np.random.default_rng(0)
    prepared = [case for case in prepared if case.is_judged.sum() > 1]
    pairs = fit([_pair_examples(case, random) for case in prepared], PAIR_UNITS, PAIR_PENALTY)
    chances = [pairs.chances(pair_features(case.likeness, case.likeness)) for case in prepared]
    examples = [
        _group_examples(case, own, labels, random)
        for case, own in zip(prepared, chances, strict=True)
        for labels in _groupings(case, own)
    ]
    rule = fit(examples, GROUP_UNITS, GROUP_PENALTY)
    # The rule must also be right about the groups that it makes itself.
    examples += [
        _group_examples(case, own, labels, random)
        for case, own in zip(prepared, chances, strict=True)
        for labels in _own_groupings(case, own, rule)
    ]
    return GroupingModel(pairs, averaged([fit(examples, GROUP_UNITS, GROUP_PENALTY, seed) for seed in range(FITS)]))


def _prepare(case: LabelledName, *, is_news: bool = False) -> _Prepared:
    documents = [document for document in case.documents if document.text.strip()][:SAMPLE]
    bags = Bags(case.name, documents, is_news=is_news)
    members = np.array([[document.id in person for document in documents] for person in map(set, case.people)], float)
    # A page that lists many namesakes says little about any one of them.
    members /= np.maximum(members.sum(0), 1)
    is_judged = members.sum(0) > 0
    return _Prepared(Space(bags).likeness(), members.T @ members, is_judged, min(1, is_judged.sum() / FULL_WEIGHT))


def _pair_examples(case: _Prepared, random: np.random.Generator) -> PairExamples:
    rows, columns = np.nonzero(np.triu(np.outer(case.is_judged, case.is_judged), 1))
    chosen = random.permutation(len(rows))[:PAIRS]
    rows, columns = rows[chosen], columns[chosen]
    features = pair_features(case.likeness, case.likeness)[:, rows, columns]
    return PairExamples(features, case.same[rows, columns], np.full(len(rows), case.weight / len(rows)))


def _groupings(case: _Prepared, chances: Array) -> Iterator[Array]:
    return (seeds(chances, case.likeness.givens, cut) for cut in CUTS)


def _own_groupings(case: _Prepared, chances: Array, rule: ChanceNetwork) -> Iterator[Array]:
    start = seeds(chances, case.likeness.givens)
    clusters = Clusters(case.likeness, chances, start)
    for cut in CUTS[:-1]:
        clusters.merge(rule, cut)
        yield clusters.labels.copy()


def _group_examples(case: _Prepared, chances: Array, labels: Array, random: np.random.Generator) -> PairExamples:
    members = np.eye(labels.max() + 1)[labels].T * case.is_judged
    sizes = members.sum(1)
    rows, columns = np.nonzero(np.triu(np.outer(sizes, sizes), 1))
    # What a merge adds to B-cubed, or takes from it.
    stakes = 2 * sizes[rows] * sizes[columns] / (sizes[rows] + sizes[columns]) / sizes.sum()
    # Most pairs are small and plainly apart, so few of those are drawn, and each stands for many.
    means = (members @ chances @ members.T)[rows, columns] / (sizes[rows] * sizes[columns])
    interest = stakes * (means + LEAST_INTEREST)
    odds = np.minimum(1, GROUP_PAIRS * interest / max(interest.sum(), 1e-9))
    chosen = random.random(len(rows)) < odds
    rows, columns = rows[chosen], columns[chosen]
    targets = (members @ case.same @ members.T)[rows, columns] / (sizes[rows] * sizes[columns])
    features = Clusters(case.likeness, chances, labels).features()[:, rows, columns]
    return PairExamples(features, targets, case.weight * (stakes / odds)[chosen] / np.sqrt(max(1, stakes.sum())))


def main() -> None:
    """Train on the files that the command line names, and write the weights."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="gold files, one for each name")
    parser.add_argument(
        "--news", type=Path, action="append", required=True, help="texts whose entities have people's ids"
    )
    parser.add_argument("--output", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    folders = [list(map(read_case, gold_files(folder)[::2])) for folder in arguments.folders]
    pages = [case for own in folders for case in with_mixtures(own)]
    arguments.output.write_bytes(msgspec.json.encode(train(pages, news_cases(arguments.news))) + b"\n")


if __name__ == "__main__":
    main()
