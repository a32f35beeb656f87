"""Every matching method on stand-ins for PFN-1 and PFN-2, beside the paper's figures: matching.py DATA."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import click
import msgspec
from rapidfuzz import fuzz, process

import odmiana
from odmiana.analyzers import names as name_caches
from odmiana.analyzers.language import Language
from odmiana.lab.evaluation.gold import read_gold
from odmiana.lab.matching import standins
from odmiana.lab.matching.accuracy import Grade, NameQuestion, accuracy, error_type, mark
from odmiana.lab.matching.significance import p_value
from odmiana.lab.matching.tuning import RandomSearch
from odmiana.matching import methods, metrics
from odmiana.matching.algorithms import Algorithm, MostSimilar, shortlist
from odmiana.matching.contexts import Contexts, plain
from odmiana.matching.patterns import ParallelPatterns, SuffixPatterns
from odmiana.names import alphabet as sounds
from odmiana.packs import Pack, find
from odmiana.people.matcher import DEFAULT_METHOD, THRESHOLD, Matcher, dictionary_pairs

TRAIN = ("train/slavicner/pl.jsonl.xz", "train/lemmas/pl-kpwr.jsonl.xz")
CHECK = ("check/news/pl.jsonl.xz", "check/lemmas/pl-kpwr.jsonl.xz")
ARTICLES = "scale/wyborcza.jsonl.xz"
RECURSIVE = ("me:cp1", "me:cp2", "me:jwm", "st:wlcs", "st:sw-d2", "pt:wlcs", "pt:jw")
# What the paper's prose gives, for PFN-1 and PFN-2. Its tables were not to hand.
PAPER = {
    "sw-d, own matrix": "AA 77.3, SR 78.6, AAR 91.4, RA 92.6",
    "linear": "AA 82.9, SR 85.0, AAR 94.4, RA 96.5",
    "combined": "AA 87.4; PFN-2: AA 61.25",
    "context-jaccard": "AA under 90, RA up to 99",
    "context-pmi": "AA under 90, RA up to 99",
}
ABLATION = (
    ("st:wlcs", "levenshtein"),
    ("combined-2", "st:wlcs"),
    ("patterns", "st:wlcs"),
    ("patterns-2", "combined-2"),
    ("context-jaccard", "patterns"),
    ("context-pmi", "patterns"),
    ("context-frequency", "patterns-preselection"),
    (DEFAULT_METHOD, "patterns-preselection"),
)


class Trial:
    """One stand-in, and each method's answers on it. A name is never a candidate for itself."""

    def __init__(self, title: str, asked: list[NameQuestion], space: list[str]) -> None:
        self.title, self.asked, self.space = title, asked, space
        self.answers: dict[str, list[list[str]]] = {}
        plain_space = sorted(set(map(plain, space)))
        self.shortlists = [self.others(q, shortlist(plain(q.name), plain_space)) for q in asked]
        self.matcher = Matcher(space, odmiana.load("pl"))

    @staticmethod
    def others(question: NameQuestion, names: Sequence[str]) -> list[str]:
        itself = sorted(plain(question.name).split())
        return [name for name in names if sorted(plain(name).split()) != itself]

    def run(self, method: str, choose: Algorithm) -> None:
        self.answers[method] = [choose(plain(q.name), own) for q, own in zip(self.asked, self.shortlists, strict=True)]

    def run_default(self) -> None:
        self.answers[DEFAULT_METHOD] = []
        for question in self.asked:
            scores = {m.name: m.score for m in self.matcher.match(question.name) if m.score >= THRESHOLD}
            found = self.others(question, list(scores))
            self.answers[DEFAULT_METHOD].append([name for name in found if scores[name] == scores[found[0]]])

    def marks(self, method: str, group: str | None = None) -> list[Grade]:
        answered = zip(self.asked, self.answers[method], strict=True)
        return [mark(question, answer) for question, answer in answered if group in (None, question.group)]

    def false_alarms(self, threshold: float) -> str:
        """An upper bound: a spelling that the gold does not know may yet be the same person's."""
        alarms = sum(
            any(error_type(q, [m.name]) in ("C", "D") for m in self.matcher.match(q.name) if m.score >= threshold)
            for q in self.asked
        )
        return f"{100 * alarms / len(self.asked):.1f}% from a score of {threshold}"

    def recall(self, candidates: Sequence[Sequence[str]]) -> str:
        kept = [any(mark(q, [name]).is_base for name in own) for q, own in zip(self.asked, candidates, strict=True)]
        return f"{100 * sum(kept) / len(kept):.1f}% with {sum(map(len, candidates)) / len(kept):.1f} candidates a name"


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|")


def extracted(data: Path, saved: Path | None) -> list[standins.ReadArticle]:
    if saved and saved.exists():
        return msgspec.json.decode(saved.read_bytes(), type=list[standins.ReadArticle])
    articles = standins.articles_with_names((d.content for d in odmiana.read(data / ARTICLES)), odmiana.load("pl"))
    if saved:
        saved.write_bytes(msgspec.json.encode(articles))
    return articles


def tuned(trial: Trial, trials: int) -> dict[str, Algorithm]:
    """On training names only, each with its 12 nearest candidates."""
    own = [(q, near[:12]) for q, near in zip(trial.asked, trial.shortlists, strict=True) if q.group == "train"]
    search = RandomSearch([q for q, _ in own], [near for _, near in own])
    costs = search.costs(metrics.smith_waterman_dice, trials)
    matrix = search.substitutions(costs, trials)
    print(f"\nRandom search: match {costs.match:.3f}, mismatch {costs.mismatch:.3f}, gap {costs.gap:.3f}")
    return {"sw-d, own costs": MostSimilar(costs), "sw-d, own matrix": MostSimilar(matrix)}


def report(trials: Sequence[Trial], shown_errors: str | None) -> None:
    figures = ("AA", "SR", "AAR", "RA", "AA unseen", "RA unseen")
    for trial in trials:
        print(f"\n{trial.title}: {dict(Counter(q.group for q in trial.asked))}, against {len(trial.space):,} names")
        print("Candidate recall of the shortlist:", trial.recall(trial.shortlists))
        print("Candidate recall of blocking:", trial.recall([list(trial.matcher.block(q.name)) for q in trial.asked]))
        print("Names with a match unknown to the gold:", ", ".join(map(trial.false_alarms, (THRESHOLD, 0.85))))
        rows = []
        for method, answers in trial.answers.items():
            unseen, errors = accuracy(trial.marks(method, "unseen")), Counter(map(error_type, trial.asked, answers))
            kinds = "/".join(str(errors[kind]) for kind in ("A", "B", "C", "D", "E", "none"))
            rows.append((method, *accuracy(trial.marks(method)), unseen.aa, unseen.ra, kinds, PAPER.get(method, "")))
        table(("Method", *figures, "Errors A/B/C/D/E/none", "Paper"), rows)
        groups = ("train", "seen", "unseen")
        table(("Default, on", *figures[:4]), [(g, *accuracy(trial.marks(DEFAULT_METHOD, g))) for g in groups])
        pairs = [pair for pair in ABLATION if trial.answers.keys() >= set(pair)]
        table(("Method", "Over", "AA", "AAR", "RA"), [(*pair, *gains(trial, *pair)) for pair in pairs])
        for question, answer in zip(trial.asked, trial.answers[DEFAULT_METHOD], strict=True):
            if question.group == shown_errors and (kind := error_type(question, answer)):
                print(f"{kind}: {question.name} → {answer}, for {sorted(question.bases)}")


def gains(trial: Trial, method: str, baseline: str) -> list[str]:
    ours, theirs = trial.marks(method), trial.marks(baseline)
    return [
        f"{getattr(accuracy(ours), name) - getattr(accuracy(theirs), name):+.1f} (p {p_value(ours, theirs, name):.3f})"
        for name in ("aa", "aar", "ra")
    ]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def race(trial: Trial) -> None:
    """The gold's names and others from the search space, with a fresh pack and empty caches."""
    names = [question.name for question in trial.asked]
    names += random.Random(0).sample(trial.space, 1500 - len(names))
    sounds.skeleton.cache_clear()
    sounds.sound.cache_clear()
    name_caches._folded.cache_clear()
    ours = cpu_seconds(lambda: list(map(Matcher(trial.space, Language(Pack(find("pl")))).match, names)))
    peer = cpu_seconds(lambda: process.cdist(names, trial.space, scorer=fuzz.WRatio, workers=1))
    print(f"\n{len(names):,} names against {len(trial.space):,}, in CPU time with the pack's loading:")
    print(f"{ours:.2f} s, and RapidFuzz's cdist with WRatio {peer:.2f} s: {peer / ours:.1f} times faster")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--saved", type=click.Path(path_type=Path), help="A file that keeps the extracted names between runs.")
@click.option("--trials", default=500, show_default=True, help="Of each random search.")
@click.option("--quick", is_flag=True, help="Only the default method's accuracy.")
@click.option("--errors", type=click.Choice(["train", "seen", "unseen"]), help="List its errors on these names.")
def main(data: Path, saved: Path | None, trials: int, quick: bool, errors: str | None) -> None:
    language = odmiana.load("pl")
    train, check = ([row for file in files for row in read_gold(data / file)] for files in (TRAIN, CHECK))
    asked = standins.questions(list(standins.gold_pairs(train)), list(standins.gold_pairs(check)), language)
    articles = extracted(data, saved)
    space = standins.search_space(articles, asked)
    both = [Trial("PFN-1", asked, space), Trial("PFN-2", *standins.harder(asked, space, articles))]
    chosen: dict[str, Algorithm] = {}
    if not quick:
        race(both[0])
        passages = [(text, [name[:2] for name in names]) for text, names in articles]
        passages += [(row.text, [(e.start, e.end) for e in row.entities if e.is_individual]) for row in train + check]
        knowledge = methods.Knowledge(
            cache(lambda: SuffixPatterns(dictionary_pairs(language))), cache(lambda: Contexts(passages))
        )
        chosen = {name: methods.algorithm_named(name, knowledge) for name in (*methods.METRICS, *RECURSIVE)}
        chosen |= tuned(both[0], trials)
        chosen |= {name: make(knowledge) for name, make in methods.ALGORITHMS.items()}
        pairs = [(plain(q.name), plain(base)) for q in asked if q.group == "train" for base in q.bases]
        chosen["parallel patterns"] = ParallelPatterns(pairs)
    for trial in both:
        for method, choose in chosen.items():
            trial.run(method, choose)
        trial.run_default()
    report(both, errors)


if __name__ == "__main__":
    try:
        main()
    except odmiana.OdmianaError as error:
        raise SystemExit(str(error)) from None
