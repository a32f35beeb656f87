"""Matching one list of names against another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice, tee
from pathlib import Path

from odmiana.analyzers.language import Language, load
from odmiana.errors import InputError
from odmiana.names.compare import Policy, compare
from odmiana.names.likeness import BARE, Relation
from odmiana.names.name import Name
from odmiana.names.word_by_word import has_words_like
from odmiana.people.listed_names import as_written, bare_name, likeliest_language
from odmiana.people.reading_matcher import INFLECTED, Match, ReadingMatcher, name_words, word_forms
from odmiana.people.sound_index import SoundIndex
from odmiana.text import is_cyrillic

__all__ = ["DEFAULT_METHOD", "THRESHOLD", "Match", "Matcher", "dictionary_pairs", "match"]

DEFAULT_METHOD = "readings"
THRESHOLD = 0.5
"""The least score that `match` returns unless told otherwise."""
SAMPLED_NAMES = 20_000
"""How many of the pack's names the paper's suffix patterns are learned from."""
TRANSCRIBED = f"{Relation.SPELT} as in another language"


class Matcher:
    """A list of candidates, indexed once, in any mix of Latin and Cyrillic.

    Names are read in `language`. For another script or without one, the letters of the candidates and of
    `examples`, some of the names to come, choose the language.

    >>> matcher = Matcher(["dr Katarzyna Nowak", "Janina Nowak", "Глеб Зорин"])
    >>> matcher.match("Kasia Nowak")
    [Match(name='dr Katarzyna Nowak', score=0.9, reason='diminutive')]
    >>> matcher.match("Gleb Zorin")
    [Match(name='Глеб Зорин', score=0.75, reason='spelt as in another language')]
    """

    def __init__(
        self, candidates: Iterable[str], language: Language | None = None, *, examples: Iterable[str] = ()
    ) -> None:
        self._language, self._examples = language, list(examples)
        self._lines: dict[str, list[str]] = defaultdict(list)
        for line in dict.fromkeys(candidates):
            if name_words(bare := bare_name(line)):
                self._lines[bare].append(line)
        self._sounds = {cyrillic: SoundIndex() for cyrillic in (False, True)}
        for bare in self._lines:
            self._sounds[is_cyrillic(bare)].add(bare, as_written(bare))
        self._in_script = cache(self._reading_matcher)
        self._spellings = lru_cache(maxsize=1 << 16)(self._spellings_of)

    def match(self, name: str) -> list[Match]:
        """Every candidate that may be this person, best first."""
        if not name_words(bare := bare_name(name)):
            return []
        found = {match.name: match for match in self._in_script(is_cyrillic(bare)).match(bare)}
        for candidate in self._sounding_like(bare):
            is_open = candidate not in found or found[candidate].score <= BARE.score
            if is_open and (respelt := self._word_by_word(bare, candidate)):
                found[candidate] = max(respelt, found.get(candidate, respelt), key=lambda match: match.score)
        matches = [Match(line, own.score, own.reason) for own in found.values() for line in self._lines[own.name]]
        return sorted(matches, key=lambda match: (-match.score, match.name))

    def block(self, name: str) -> set[str]:
        """The candidates whose readings are compared with the name's."""
        bare = bare_name(name)
        return {line for own in self._in_script(is_cyrillic(bare)).block(bare) for line in self._lines[own]}

    def _sounding_like(self, name: str) -> set[str]:
        found: set[str] = set()
        for cyrillic, index in self._sounds.items():
            is_across = cyrillic != is_cyrillic(name)
            for own, _ in self._spellings(name, is_across):
                alike = index.like(own, nearly=is_across or len(own.words) > 2)
                found.update(other for other in alike if is_across or has_words_like(own, as_written(other)))
        return found

    def _reading_matcher(self, cyrillic: bool) -> ReadingMatcher:
        candidates = [name for name in self._lines if is_cyrillic(name) == cyrillic]
        language = self._language
        if language is None or language.is_cyrillic != cyrillic:
            language = load(likeliest_language([*candidates, *self._examples], cyrillic=cyrillic))
        return ReadingMatcher(candidates, language)

    def _spellings_of(self, name: str, is_across: bool) -> list[tuple[Name, bool]]:
        """The name as written and in its base form, each with whether an ending was changed for it."""
        reader = self._in_script(is_cyrillic(name))
        # A foreign name often looks inflected, and one from another script is likely to be foreign.
        found = [(as_written(name), False)] if is_across or reader.may_be_base_form(name) else []
        if base := reader.base_form(name):
            found.append((as_written(base), True))
        return found

    def _word_by_word(self, name: str, candidate: str) -> Match | None:
        language = self._in_script(is_cyrillic(name)).language
        is_across = is_cyrillic(name) != is_cyrillic(candidate)
        ours = [own for own, _ in self._spellings(name, is_across)]
        found = []
        for theirs, is_inflected in self._spellings(candidate, is_across):
            for alike in filter(None, (compare(own, theirs, Policy.WORD_BY_WORD, language) for own in ours)):
                reason = TRANSCRIBED if alike.relation is Relation.SPELT else alike.reason
                score = alike.score * (INFLECTED if is_inflected else 1)
                found.append(Match(candidate, round(score, 4), reason + ", inflected" * is_inflected))
        return max(found, key=lambda match: match.score, default=None)


def match(
    names: Iterable[str],
    candidates: Iterable[str],
    lang: str | Path | None = None,
    *,
    method: str = DEFAULT_METHOD,
    threshold: float = THRESHOLD,
    limit: int | None = 10,
    corpus: Iterable[str] | None = None,
) -> list[list[Match]]:
    """For each name, the candidates that score at least `threshold`, best first. What is no name matches nothing.

    `lang` is the language whose cases the names may be in. Without it, their letters tell.
    `method` may name one of the paper's algorithms or metrics. Its context methods need the texts of a `corpus`.
    """
    if isinstance(names, str) or isinstance(candidates, str) or isinstance(corpus, str):
        raise InputError("names, candidates and corpus must each be a list of strings, not one string")
    if not 0 <= threshold <= 1 or (limit is not None and limit < 1):
        raise InputError("the threshold must be from 0 to 1, and the limit at least 1")
    if corpus is not None and not method.startswith("context-"):
        raise InputError(f"only the context methods read a corpus, and {method!r} is not one")
    language = None if lang is None else load(lang)
    if method == DEFAULT_METHOD:
        names = list(names)
        find: Callable[[str], list[Match]] = Matcher(candidates, language, examples=names).match
    else:
        find = _by_method(method, candidates, language or load(), corpus)
    return [[found for found in find(name) if found.score >= threshold][:limit] for name in names]


def _by_method(
    method: str, candidates: Iterable[str], language: Language, corpus: Iterable[str] | None
) -> Callable[[str], list[Match]]:
    from odmiana.matching import algorithms, contexts, methods, patterns  # these need numpy

    knowledge = methods.Knowledge(
        lambda: patterns.SuffixPatterns(dictionary_pairs(language)),
        lambda: contexts.Contexts(_passages(corpus, language)),
    )
    choose = methods.algorithm_named(method, knowledge)
    # The paper's algorithms choose but do not score.
    metric = methods.metric_named("pt:levenshtein" if method in methods.ALGORITHMS else method)
    originals: dict[str, list[str]] = defaultdict(list)
    for candidate in filter(name_words, dict.fromkeys(candidates)):
        originals[contexts.plain(candidate)].append(candidate)
    space = list(originals)

    def find(name: str) -> list[Match]:
        name = contexts.plain(name)
        chosen = choose(name, algorithms.shortlist(name, space)) if name_words(name) else []
        found = [Match(own, round(metric(name, other), 4), method) for other in chosen for own in originals[other]]
        return sorted(found, key=lambda match: (-match.score, match.name))

    return find


def dictionary_pairs(language: Language) -> Iterator[tuple[str, str]]:
    """Forms and base forms of an even sample of the pack's names, where the paper took Morfologik's nouns."""
    names = language.pack.names
    for base in islice(names, 0, None, max(1, len(names) // SAMPLED_NAMES)):
        for kind in {entry[0] for entry in names.get(base) or ()}:
            yield from ((form, base) for form in word_forms(language, base, kind))


def _passages(corpus: Iterable[str] | None, language: Language) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    if corpus is None:
        raise InputError("a context method needs a corpus: texts in which the names appear")
    texts, ahead = tee(corpus)
    for text, mentions in zip(texts, language.extract_many(ahead), strict=True):
        yield text, [(mention.start, mention.end) for mention in mentions]
