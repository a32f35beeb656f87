"""Asking the teacher about one language's texts and words. It is slow, so its answers are kept in a file."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from odmiana.lab.packs.material import LabelledText, Material
from odmiana.lab.tagger.verdicts import WordVerdict, repute_of, with_verdicts

if TYPE_CHECKING:
    from odmiana.lab.tagger.teacher import Teacher

JUDGED_WORDS = 20_000
"""How many of a language's words the teacher is asked about: the commonest that are in no dictionary as ordinary."""


class _Answers(msgspec.Struct):
    texts: dict[str, list[WordVerdict]] = {}
    """By a digest of the text."""
    words: dict[str, list[float]] = {}


class Consultation:
    """The teacher whose weights are in one file, with its earlier answers in another."""

    def __init__(self, weights: Path, answers: Path) -> None:
        self._weights, self._path = weights, answers
        self._answers = msgspec.msgpack.decode(answers.read_bytes(), type=_Answers) if answers.exists() else _Answers()

    @cached_property
    def _teacher(self) -> "Teacher":
        from odmiana.lab.tagger.teacher import Teacher

        teacher = Teacher()
        teacher.load(self._weights)
        return teacher

    def labelled(self, texts: Sequence[LabelledText]) -> list[LabelledText]:
        """The texts, with labels on the names that had none."""
        known = self._answers.texts
        if new := [text for text in texts if _digest(text) not in known]:
            known.update(zip(map(_digest, new), self._teacher.read(new), strict=True))
            self._path.write_bytes(msgspec.msgpack.encode(self._answers))
        return [with_verdicts(text, known[_digest(text)]) for text in texts]

    def add_reputes(self, material: Material) -> None:
        """Tag the words that are likely to be names with what the teacher takes them for: Einstein, Nemecko."""
        known, frequencies = self._answers.words, material.frequencies
        uncommon = (word for word in frequencies if len(word) > 2 and "common" not in material.tags.get(word, ()))
        words = sorted(uncommon, key=lambda word: (-frequencies[word], word))[:JUDGED_WORDS]
        if new := [word for word in words if word not in known]:
            known.update(self._teacher.judge(new))
            self._path.write_bytes(msgspec.msgpack.encode(self._answers))
        for word in words:
            material.tags[word].add(repute_of(known[word]))


def _digest(text: LabelledText) -> str:
    return hashlib.sha256(text.text.encode()).hexdigest()[:16]
