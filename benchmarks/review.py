"""How many extraction errors a review removes, beside as many questions chosen at random.

    python benchmarks/review.py GOLD [--lang pl] [--answers 100]

The gold data answers. Random questions are drawn from the uncertain sequences, and from all the proposed ones.
"""

import argparse
import random
from pathlib import Path
from statistics import mean

import odmiana
from odmiana.lab.evaluation.answering import answer_by_gold, gold_answer
from odmiana.lab.evaluation.gold import read_gold
from odmiana.review import Context, Question

DRAWS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--lang", default="pl")
    parser.add_argument("--answers", type=int, default=100)
    args = parser.parse_args()
    rows = {str(number): row for number, row in enumerate(read_gold(args.gold))}
    documents = [odmiana.Document(number, row.text) for number, row in rows.items()]

    def errors(labels) -> int:
        counts = odmiana.evaluate(args.gold, args.lang, labels=labels).counts
        return counts["found"] + counts["wanted"] - 2 * counts["right"]

    def answered(questions: list[Question]) -> list[odmiana.Label]:
        answers = ((question.text, *gold_answer(question, rows, "person")) for question in questions)
        return [odmiana.Label(text, "yes" if is_name else "no", base) for text, is_name, base in answers]

    before = errors([])
    review = odmiana.Review(documents, [], lang=args.lang)
    answer_by_gold(review, rows, "person", args.answers)
    removed = before - errors(review.labels)
    print(f"{before} errors; {len(review.labels)} answers, the most useful first, remove {removed}")

    review, uncertain = odmiana.Review(documents, [], lang=args.lang), []
    while question := review.question():
        uncertain.append(question)
        review.skip()
    proposed = {}
    for (number, row), draft in zip(
        rows.items(), odmiana.load(args.lang).drafts(d.text for d in documents), strict=True
    ):
        for proposal, _, words, _ in draft.claims:
            start, text = proposal.start, row.text[proposal.start : proposal.end]
            proposed.setdefault(words, Question(text, text, args.lang, 0, 1, (Context(number, start, "", text, ""),)))
    for name, pool in ("uncertain", uncertain), ("proposed", list(proposed.values())):
        draws = (random.Random(seed).sample(pool, min(args.answers, len(pool))) for seed in range(DRAWS))
        baseline = mean(before - errors(answered(questions)) for questions in draws)
        print(f"at random among {len(pool)} {name}: {baseline:.1f}; ratio {removed / max(baseline, 0.1):.1f}")


if __name__ == "__main__":
    main()
