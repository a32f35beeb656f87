"""The tokens that could belong to a name, and what the networks are shown of each."""

import numpy as np
from numpy.typing import NDArray

from odmiana.analyzers.tagger.network import Matrix
from odmiana.analyzers.tagger.tokens import LOWER, Flags, Indices, Tokens
from odmiana.analyzers.tagger.vocabulary import (
    ENDS_SENTENCE,
    IS_ABBREVIATION,
    IS_COMMON_NOUN,
    IS_DOT,
    IS_EVERYDAY,
    IS_PARTICLE,
    IS_SURE_NEGATIVE,
    JOINT,
    Vocabulary,
)

NOTHING, BEGINS, CONTINUES, PLACE, OTHER = CLASSES = range(5)
"""What a candidate is: no name, a person's first or later word, or part of another kind of name."""

LIKELY = 0.5
"""Above this chance, a verdict is more likely right than wrong."""
WINDOW = np.array([0, -1, 1, -2, 2, -3])
NEAR = 3
"""The first so many words of a window are all that the second network needs."""
SURROUNDINGS = [1, 2, 3, 4, 8, 9, 10]
"""The columns of a window that never hold the candidate itself."""
MOST_PARTICLES = 2
LOWER_CASE_REACH = 2000
"""How many characters around a word are searched for the same word in lower case."""


class Candidates:
    """The capitalised tokens that are not sure negatives, and the lower-case ones that can stand inside a name."""

    def __init__(self, tokens: Tokens, vocabulary: Vocabulary) -> None:
        self.tokens, self._vocabulary = tokens, vocabulary
        self._numbers = np.full(len(tokens.starts), -1, np.intp)
        self._numbers[tokens.is_joint] = vocabulary.numbers([JOINT])[0]

        capitalised = tokens.is_capitalised
        found = np.flatnonzero(capitalised)
        # Next to another capital even a sure negative may be a name: Jan Polak, Ban Ki-moon.
        is_alone = ~capitalised[found - 1] & ~tokens.is_joint[found - 1]
        found = found[~(self.have(found, IS_SURE_NEGATIVE) & is_alone)]
        is_candidate = np.zeros(len(capitalised), np.bool_)
        is_candidate[found] = True
        is_candidate[self._particles_before(found)] = True
        tails = found[tokens.is_joint[found + 1]] + 2
        is_candidate[tails[tokens.firsts[tails] == LOWER]] = True

        self.at: Indices = np.flatnonzero(is_candidate)
        self.texts = tokens.texts_of(self.at)
        self.is_linked = self._links()
        """Whether each candidate could continue a name from the one before."""

    def numbers(self, tokens: Indices) -> Indices:
        """The tokens' numbers in the vocabulary."""
        is_wanted = np.zeros(len(self._numbers), np.bool_)
        is_wanted[tokens] = True
        missing = np.flatnonzero(is_wanted & (self._numbers < 0))
        if len(missing):
            self._numbers[missing] = self._vocabulary.of_tokens(self.tokens, missing)
        return self._numbers[tokens]

    def have(self, tokens: Indices, flag: int) -> Flags:
        numbers = self.numbers(tokens)
        has: Flags = self._vocabulary.flags[numbers] & flag > 0
        return has

    def _particles_before(self, words: Indices) -> Indices:
        found = []
        for _ in range(MOST_PARTICLES):
            before = words - 1 - self.tokens.is_joint[words - 1]
            words = before[self.have(before, IS_PARTICLE)]
            found.append(words)
        return np.concatenate(found)

    def _links(self) -> Flags:
        previous, steps = self.at[:-1], np.diff(self.at)
        after_initial = self.have(previous + 1, IS_DOT) & self.have(previous, IS_ABBREVIATION)
        is_adjacent = (steps == 1) & (self.tokens.starts[previous + 1] > self.tokens.ends[previous])
        is_linked = np.zeros(len(self.at), np.bool_)
        is_linked[1:] = is_adjacent | (steps == 2) & (self.tokens.is_joint[previous + 1] | after_initial)
        return is_linked

    def runs(self) -> tuple[Indices, Indices]:
        """For each candidate, the first and the last of the linked ones around it."""
        firsts = np.flatnonzero(~self.is_linked)
        lasts = np.append(firsts[1:], len(self.at)) - 1
        run = np.cumsum(~self.is_linked) - 1
        return firsts[run], lasts[run]

    def windows(self) -> Indices:
        """Each candidate's word and neighbours, its run's first and last words, and the words around the run."""
        first, last = (self.at[ends] for ends in self.runs())
        around = np.stack([first, last, first - 1, first - 2, last + 1], axis=1)
        return self.numbers(np.concatenate([self.at[:, None] + WINDOW, around], axis=1))

    def groups(self) -> Indices:
        """A number for each candidate, which the forms of one word in one text share."""
        stems = self._vocabulary.stems[self.numbers(self.at)]
        lone = -1 - np.arange(len(stems))
        groups: Indices = np.unique(np.where(stems > 0, self.texts << 32 | stems, lone), return_inverse=True)[1]
        return groups

    def lessons(self, groups: Indices, local: Matrix, by_context: Matrix, wanted: Indices) -> Matrix:
        """What the rest of its document says of each wanted candidate.

        `local` holds every candidate's verdict, and `by_context` the one that its surroundings alone give.
        """
        before, after = np.zeros_like(local), np.zeros_like(local)
        before[1:] = local[:-1] * self.is_linked[1:, None]
        after[:-1] = local[1:] * self.is_linked[1:, None]
        is_alone = ~self.is_linked & ~np.append(self.is_linked[1:], False)
        ends_full_name = local[:, CONTINUES] * (1 - after[:, CONTINUES])
        begins_full_name = local[:, BEGINS] * after[:, CONTINUES]
        alone = (
            np.column_stack([local[:, [BEGINS, PLACE, OTHER]], by_context[:, [BEGINS, PLACE, OTHER]]])
            * is_alone[:, None]
        )
        votes = np.column_stack([local, ends_full_name, begins_full_name, alone, by_context])
        elsewhere = np.column_stack([_others(groups, column)[wanted] for column in votes.T])
        count = elsewhere[:, : len(CLASSES)].sum(axis=1, keepdims=True)
        first_full_name = np.full(len(groups), len(groups))
        np.minimum.at(first_full_name, groups[ends_full_name > LIKELY], np.flatnonzero(ends_full_name > LIKELY))
        opens_sentence = self.have(self.at - 1, ENDS_SENTENCE) & ~self.is_linked
        columns = [
            *(verdicts[wanted] for verdicts in (local, before, after, by_context)),
            np.log(local[wanted] + 1e-4) / 4 + 1,
            np.tanh(elsewhere),
            elsewhere / (count + 0.5),
            np.log1p(count),
            (first_full_name[groups[wanted]] < wanted)[:, None],
            self.occur_in_lower_case(wanted)[:, None],
            opens_sentence[wanted, None],
            (np.bincount(groups, ~opens_sentence)[groups[wanted]] > 0)[:, None],
        ]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def are_plain_nouns(self, groups: Indices) -> Flags:
        """Common words whose capital proves little.

        These are a noun that opens a sentence and is a name in no other, and an everyday word that is in no full name.
        """
        is_alone = ~self.is_linked & ~np.append(self.is_linked[1:], False)
        is_opening = is_alone & self.have(self.at - 1, ENDS_SENTENCE)
        sentences = np.cumsum(self.tokens.is_stop)[self.at]
        first, last = np.full(len(groups), len(self.tokens.starts)), np.full(len(groups), -1)
        np.minimum.at(first, groups[~is_opening], sentences[~is_opening])
        np.maximum.at(last, groups[~is_opening], sentences[~is_opening])
        is_proved = (first[groups] < sentences) | (last[groups] > sentences)
        is_always_alone = np.bincount(groups, ~is_alone)[groups] == 0
        is_plain: Flags = is_opening & ~is_proved & self.have(self.at, IS_COMMON_NOUN)
        is_plain |= is_always_alone & self.have(self.at, IS_EVERYDAY)
        return is_plain

    def occur_in_lower_case(self, wanted: Indices) -> Flags:
        tokens, at, texts = self.tokens, self.at[wanted], self.texts[wanted]
        bounds = np.append(tokens.text_starts, len(tokens.text))
        starts = np.maximum(bounds[texts], tokens.starts[at] - LOWER_CASE_REACH).tolist()
        ends = np.minimum(bounds[texts + 1], tokens.starts[at] + LOWER_CASE_REACH).tolist()
        find = tokens.text.find
        stems = [f" {word[: max(4, len(word) - 2)].lower()}" if len(word) > 3 else "\0 \0" for word in tokens.words(at)]
        return np.array([find(*place) >= 0 for place in zip(stems, starts, ends, strict=True)], np.bool_)


def _others(group: Indices, values: Matrix) -> NDArray[np.float64]:
    """For each item, the sum over the others in its group."""
    sums: NDArray[np.float64] = np.maximum(np.bincount(group, values)[group] - values, 0)
    return sums
