"""Queries on an enriched index, whose words were indexed by the application's analyzers and not folded by us.

A word is looked up in two ways. A pattern finds each of its forms with any diacritics, wherever the analyzer keeps
whole lower-case words. The word as typed goes through the analyzer, and so finds what a plain search does with any.
"""

from collections import defaultdict
from collections.abc import Sequence

from odmiana.engines.common import MAX_TERM_LENGTH
from odmiana.engines.query import Clause, Filters, FormClause, SequenceClause, WordClause, naming
from odmiana.engines.server.connection import Json
from odmiana.engines.server.enriched import FIELD
from odmiana.engines.server.queries import Translator, best_of, either
from odmiana.engines.server.text_fields import TextField
from odmiana.engines.server.unfolding import TypedText, patterns
from odmiana.errors import InputError

MOST_TYPED_WORDS, MOST_PHRASES = 4, 32
"""Past either, phrases are looked up together, since one by one they would exceed the server's limit on clauses."""


def not_served(how: str) -> InputError:
    return InputError(f"an enriched index cannot be {how}: copy it with `odmiana reindex --from` for that")


def refuse_filters(filters: Filters) -> None:
    if filters != Filters():
        raise not_served("filtered by date or field")


class EnrichedTranslator(Translator):
    """Translates one query for the application's text fields."""

    id_field = "_id"

    def __init__(self, fields: Sequence[TextField], typed: str, *, is_excluding: bool = False) -> None:
        self._fields, self._text, self._typed = fields, typed, TypedText(typed)
        # As in a plain search, a word that the analyzer drops is not required beside others, and excludes nothing.
        self._if_dropped = "all" if len(self._typed.chunks) > 1 and not is_excluding else "none"
        self._is_excluding = is_excluding

    def excluded(self, clauses: Sequence[Clause]) -> list[Json]:
        return list(map(EnrichedTranslator(self._fields, self._text, is_excluding=True).filter, clauses))

    def filters(self, filters: Filters) -> list[Json]:
        refuse_filters(filters)
        return []

    def form(self, clause: FormClause) -> Json:
        """Our fields do not say whose a form is, so the document must have the name, and the form as any mention."""
        return {"bool": {"filter": [self.filter(naming(clause.names)), {"term": {f"{FIELD}.variants": clause.form}}]}}

    def words(self, clause: WordClause) -> Json:
        return either(self._choices(clause, "constant_score"))

    def scored_words(self, clause: WordClause) -> Json:
        choices = self._choices(clause, "scoring_boolean")
        return best_of(choices) if choices else either([])

    def sequence(self, clause: SequenceClause) -> Json:
        typed = self._typed.spelling_of(" ".join(forms[0] for forms in clause.words if forms))
        choices = []
        for field in self._fields:
            own = [_in_order(field, clause.words, clause.gaps), *(self._analysed(field, text) for text in typed)]
            choices.append(_within(field, either(own)))
        return either(choices)

    def cost(self, clause: Clause) -> int:
        return super().cost(clause) * max(1, len(self._fields))

    def _choices(self, clause: WordClause, rewrite: str) -> list[Json]:
        phrases = list(filter(None, dict.fromkeys(clause.phrases)))
        typed = dict.fromkeys(text for phrase in phrases for text in self._typed.spelling_of(phrase))
        single = _patterns([phrase for phrase in phrases if " " not in phrase])
        sequences = self._sequences([phrase.split() for phrase in phrases if " " in phrase])
        choices = []
        for field in self._fields:
            own: list[Json] = [{"regexp": {field.name: {"value": pattern, "rewrite": rewrite}}} for pattern in single]
            own += [_in_order(field, words, 0) for words in sequences]
            own += [self._analysed(field, text) for text in typed]
            choices += [_within(field, query) for query in own]
        return choices

    def _sequences(self, phrases: Sequence[list[str]]) -> list[list[Sequence[str]]]:
        """Joined phrases also match mixed cases, as in *Jana Kowalskiemu*. So an exclusion is never joined."""
        is_large = len(self._typed.chunks) > MOST_TYPED_WORDS or len(phrases) > MOST_PHRASES
        if self._is_excluding or not is_large:
            return [[[word] for word in phrase] for phrase in phrases]
        by_length = defaultdict(list)
        for phrase in phrases:
            by_length[len(phrase)].append(phrase)
        return [list(zip(*alike, strict=True)) for alike in by_length.values()]

    def _analysed(self, field: TextField, text: str) -> Json:
        options = {"query": text, "zero_terms_query": self._if_dropped}
        if field.has_positions:
            return {"match_phrase": {field.name: options}}
        return {"match": {field.name: options | {"operator": "and"}}}


def _patterns(words: Sequence[str]) -> list[str]:
    return patterns(word for word in words if len(word) <= MAX_TERM_LENGTH)


def _in_order(field: TextField, words: Sequence[Sequence[str]], gaps: int) -> Json:
    """Words that follow one another, each in one of its forms. A field with no positions need only have them all."""
    steps = [[{"regexp": {field.name: pattern}} for pattern in _patterns(forms)] for forms in words]
    if not (steps and all(steps)):
        return either([])
    if not field.has_positions or len(steps) == 1:
        return {"bool": {"must": list(map(either, steps))}}
    spans = [{"span_or": {"clauses": [{"span_multi": {"match": query}} for query in step]}} for step in steps]
    return {"span_near": {"clauses": spans, "slop": gaps, "in_order": True}}


def _within(field: TextField, query: Json) -> Json:
    if not field.nested_in:
        return query
    return {"nested": {"path": field.nested_in, "query": query, "score_mode": "max", "ignore_unmapped": True}}
