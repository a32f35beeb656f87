"""Asking the user about the uncertain names of an archive, the most useful question first."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from odmiana.analyzers.analysis import Analysis, Analyzer
from odmiana.analyzers.language import Language
from odmiana.analyzers.overrides import Draft, Overrides
from odmiana.errors import InputError
from odmiana.index import Index
from odmiana.indexer.jobs.adding import Rows
from odmiana.indexer.readers.rows import to_document
from odmiana.labels import Label, Labels, append_labels, checked, read_labels, standing
from odmiana.model import Document, Kind

CONTEXT_CHARACTERS = 60
"""On each side of a questioned text."""
MOST_CONTEXTS = 3


class Context(Struct, frozen=True):
    """One place where a questioned text stands, with the words around it."""

    document: str
    start: int
    """The offset of `text` in the document's `content`."""
    before: str
    text: str
    after: str


class Question(Struct, frozen=True):
    """Whether a text is a name. One answer settles all its uncertain occurrences."""

    text: str
    base: str
    """The base form that a plain yes leaves the name with."""
    lang: str
    chance: float
    """The probability that it is a name, given the answers so far."""
    occurrences: int
    """How many uncertain occurrences the answer settles."""
    contexts: tuple[Context, ...]


class _Subject(NamedTuple):
    """What one answer settles."""

    code: str
    words: tuple[str, ...]


class _Occurrence(NamedTuple):
    draft: Draft
    at: int
    chance: float
    """The probability that it was a name when the review began."""
    context: Context


class Review:
    """Asks about the names that the extractor is unsure of, and turns the answers into labels.

    It reads up to `limit` documents, or an index, which brings its own kind, languages and labels.
    Each answer is saved to the file `labels` at once. With rows in its place, they stay in `self.labels`.
    """

    def __init__(
        self,
        documents: Index | Rows,
        labels: str | Path | Iterable[Label],
        *,
        kind: Kind = "person",
        lang: str | Path | None = None,
        limit: int | None = None,
    ) -> None:
        if isinstance(documents, str | Path):
            raise InputError("a review takes documents or an index: pass odmiana.read(path) or odmiana.Index(path)")
        self._analysis = documents.analysis if isinstance(documents, Index) else Analysis(lang=lang, kind=kind)
        self.kind = self._analysis.kind
        self._path = Path(labels) if isinstance(labels, str | Path) else None
        is_new = self._path is not None and not self._path.exists()
        # The file will replace the index's labels, so a new one begins with them.
        self._labels = self._analysis.labels if is_new else read_labels(labels)
        if self._path:  # even with nothing to add, to fail before the first answer if it cannot be written
            append_labels(self._path, self._labels if is_new else ())
        self._overrides: dict[str, Overrides] = {}
        self._occurrences: dict[_Subject, list[_Occurrence]] = defaultdict(list)
        self._done: list[tuple[_Subject, Label | None]] = []
        rows = documents.documents() if isinstance(documents, Index) else documents
        read = (row if isinstance(row, Document) else to_document(row) for row in islice(rows, limit))
        for document, code, draft in self._analysis.drafts(read):
            if draft and not all(claim.proposal.is_sure for claim in draft.claims):
                self._gather(document, code, draft)
        self._current: _Subject | None = None
        self._queue_all()

    @property
    def labels(self) -> Labels:
        """The labels that stand, including this review's answers."""
        return self._labels

    @property
    def remaining(self) -> int:
        """The most questions that can be left. An answer may settle several."""
        return len(self._queue) + bool(self._current)

    @property
    def uncertain(self) -> list[Context]:
        """Every occurrence that was uncertain when the review began."""
        return [own.context for occurrences in self._occurrences.values() for own in occurrences]

    def question(self) -> Question | None:
        """The question whose answer should remove the most errors, or None when nothing is uncertain."""
        while self._current is None and self._queue:
            # Answers change the other questions' worth, which is worked out again only for the first in line.
            _, subject = heapq.heappop(self._queue)
            worth = _expected_errors(chance for chance, _ in self._doubts(subject))
            if worth and self._queue and -worth > self._queue[0][0] + 1e-9:
                heapq.heappush(self._queue, (-worth, subject))
            elif worth:
                self._current = subject
        return self._current and self._question(self._current)

    def answer(self, is_name: bool, base: str = "") -> None:
        """Answer the present question. `base` corrects a person's name in the nominative."""
        subject, question = self._asked()
        label = Label(
            question.text, "yes" if is_name else "no", " ".join(base.split()), self._analysis.kind, question.lang
        )
        self._save(label)
        self._done.append((subject, label))
        self._current = None

    def skip(self) -> None:
        """Leave the present question for another review."""
        self._done.append((self._asked()[0], None))
        self._current = None

    def undo(self) -> bool:
        """Take back the last answer or skip, and ask its question again. False if there is none."""
        if not self._done:
            return False
        if label := self._done[-1][1]:
            self._save(replace(label, answer="undone", base=""))
        self._queue_all()  # with the questions that the answer had settled
        self._current = self._done.pop()[0]
        return True

    def _queue_all(self) -> None:
        done = {subject for subject, _ in self._done}
        self._queue = sorted(
            (-_expected_errors(own.chance for own in occurrences), subject)
            for subject, occurrences in self._occurrences.items()
            if subject not in done
        )

    def _asked(self) -> tuple[_Subject, Question]:
        question = self.question()
        if not (question and self._current):
            raise InputError("there is no question to answer")
        return self._current, question

    def _save(self, label: Label) -> None:
        checked(label)
        if self._path:
            append_labels(self._path, (label,))
        self._labels = standing([*self._labels, label])
        self._overrides.clear()

    def _analyzer(self, code: str) -> Analyzer:
        analyzer = self._analysis.analyzer_of(code)
        assert analyzer, "only a document that a pack reads has a draft"
        return analyzer

    def _overrides_of(self, code: str) -> Overrides:
        if code not in self._overrides:
            self._overrides[code] = self._analyzer(code).overrides_with(self.labels)
        return self._overrides[code]

    def _gather(self, document: Document, code: str, draft: Draft) -> None:
        content = document.content
        for at, decision in enumerate(draft.decide(self._overrides_of(code))):
            start, end, words = decision.start, decision.end, draft.claims[at].words
            if decision.is_uncertain and start not in draft.asides:
                before, after = (
                    content[max(0, start - CONTEXT_CHARACTERS) : start],
                    content[end : end + CONTEXT_CHARACTERS],
                )
                context = Context(document.id, start, before, content[start:end], after)
                self._occurrences[_Subject(code, words)].append(_Occurrence(draft, at, decision.chance, context))

    def _doubts(self, subject: _Subject) -> list[tuple[float, Context]]:
        """The occurrences that are still uncertain, each with its chance."""
        occurrences = self._occurrences[subject]
        overrides = self._overrides_of(subject.code)
        decided = {draft: draft.decide(overrides) for draft in {own.draft for own in occurrences}}
        decisions = ((decided[own.draft][own.at], own.context) for own in occurrences)
        return [(decision.chance, context) for decision, context in decisions if decision.is_uncertain]

    def _question(self, subject: _Subject) -> Question:
        doubts = self._doubts(subject)
        contexts = [context for _, context in doubts]
        text = " ".join(contexts[0].text.split())
        # Other documents say more than other sentences of the first.
        firsts = [next(own) for _, own in groupby(contexts, key=lambda context: context.document)]
        analyzer = self._analyzer(subject.code)
        base, lang = (
            (analyzer.reader.parse(text)[0].base, analyzer.code) if isinstance(analyzer, Language) else (text, "")
        )
        return Question(
            text,
            base,
            lang,
            sum(chance for chance, _ in doubts) / len(doubts),
            len(doubts),
            tuple(dict.fromkeys(firsts + contexts))[:MOST_CONTEXTS],
        )


def _expected_errors(chances: Iterable[float]) -> float:
    return sum(min(chance, 1 - chance) for chance in chances)
