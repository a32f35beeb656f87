"""Scoring the grouping of namesakes against gold files."""

from pathlib import Path
from statistics import mean

from odmiana.lab.evaluation.scoring import Evaluation, Mistake
from odmiana.lab.namesakes.cases import gold_files, read_case
from odmiana.lab.namesakes.measures import score
from odmiana.namesakes.evidence import Method
from odmiana.namesakes.grouping import group
from odmiana.text import plural


def evaluate_namesakes(gold: str | Path, lang: str | Path | None = None, *, method: Method = "learned") -> Evaluation:
    """Score a method of grouping against known people, as a mean over names.

    `gold` is a file named after the person, such as `Jan_Kowalski.jsonl`, or a folder of such files.
    """
    scores, mistakes, documents = [], [], 0
    for path in gold_files(Path(gold)):
        case = read_case(path, lang)
        groups = group(case.name, case.documents, method).groups
        scores.append(score([found.ids for found in groups], case.people))
        documents += len(set().union(*case.people))
        if (bcubed := scores[-1]["bcubed"]) < 100:
            counts = f"{plural(len(groups), 'group')} for {plural(len(case.people), 'person', 'people')}"
            mistakes.append(Mistake(case.name, counts, f"B-cubed {bcubed:.1f}"))
    figures = {measure: mean(own[measure] for own in scores) for measure in scores[0]}
    return Evaluation(figures, {"names": len(scores), "documents": documents}, mistakes)
