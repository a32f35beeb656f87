"""Matching lists whose entries have ids, and may have several names each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from odmiana.people.corrections import ListedPerson
from odmiana.people.reading_matcher import Match

MatchNames = Callable[[list[str], list[str]], list[list[Match]]]


def match_people(
    people: Sequence[ListedPerson], candidates: Sequence[ListedPerson], match_names: MatchNames
) -> Iterator[list[Match]]:
    """For each person, the candidates that any of their names match, best first and each under its best name."""
    ids: dict[str, dict[str, None]] = defaultdict(dict)
    for candidate in candidates:
        for name in candidate.names:
            ids[name][candidate.id] = None
    answers = iter(match_names([name for person in people for name in person.names], list(ids)))
    for person in people:
        found = [match for matches in islice(answers, len(person.names)) for match in matches]
        best: dict[str, Match] = {}
        for match in sorted(found, key=lambda match: (-match.score, match.name)):
            for own in ids[match.name]:
                best.setdefault(own or match.name, replace(match, id=own))
        yield list(best.values())
