"""Names that more than one person may claim: a bare surname, one with an initial, a reading in doubt.

The document alone could not settle these, so the rest of the index does, at query time.
"""

from collections import defaultdict
from collections.abc import Collection
from functools import partial

from odmiana.analyzers.language import Language
from odmiana.engines.protocol import EngineHit
from odmiana.names.compare import Policy, compare
from odmiana.names.likeness import BARE, INITIAL, Likeness
from odmiana.names.name import Name
from odmiana.people.context import COMPANIONS, Profile, office_fits, weigh
from odmiana.people.descriptions import described_in
from odmiana.people.found import Resolution
from odmiana.people.known_names import KnownNames

# Below a half, because a lost document is worse than a stray one at the end of the list.
LEAST_CHANCE = {BARE: 0.35, INITIAL: 0.2}
DOUBTFUL_CHANCE = 0.2
"""Low, so that a reading is dropped only where the other one is clearly right."""
FOREGONE = 0.85
"""With this share of the bearers' documents, context is not worth its queries."""
MOST_RIVALS = 3
STRAY = 0.02
MOST_DOCUMENTS = 2000
"""Past this, too, the bearers' shares decide alone."""
MOST_READ, OFFICE_SAMPLE = 40, 12
"""The most texts read for an office: of the closest calls among a short name's documents, and of each bearer's."""
FIRST_MENTIONS = 2
"""How many mentions in each of those texts are read."""


class Contests:
    def __init__(self, language: Language, known_names: KnownNames) -> None:
        self._compare = partial(compare, policy=Policy.FORMS, lexicon=language)
        self._language, self._known_names = language, known_names
        self._profiles: dict[frozenset[Name], Profile] = {frozenset(): Profile((), 0, {})}
        self._held: dict[frozenset[Name], list[set[str]]] = {}

    def settle(self, person: Resolution) -> None:
        for alias in person.aliases:
            self.settle(alias)
        if person.name.is_full:
            self._settle_doubts(person)
            self._settle_short_names(person)
        person.merge_aliases()

    def _profiles_of(self, people: list[dict[Name, int]]) -> list[Profile]:
        main = [{name: own[name] for name in _without_strays(own)} for own in people]
        if new := {frozenset(own): own for own in main if frozenset(own) not in self._profiles}:
            for (key, own), companions in zip(new.items(), self._known_names.companions(new, COMPANIONS), strict=True):
                self._profiles[key] = Profile(key, sum(own.values()), companions)
        return [self._profiles[frozenset(own)] for own in main]

    def _settle_short_names(self, person: Resolution) -> None:
        wanted, documents = person.name, person.documents
        # A key is shared by many surnames that only sound alike.
        near = {word for name in documents if not wanted.words.isdisjoint(name.words) for word in name.surname_words}
        documents = {name: count for name, count in documents.items() if not near.isdisjoint(name.words)}
        people = {name: count for name, count in documents.items() if name.is_full and name.is_person}
        for short in documents:
            alike = None if not short.is_person or short.is_full else self._compare(wanted, short)
            if alike not in LEAST_CHANCE or (short in person.accepted and alike is BARE):
                continue
            person.accepted.pop(short, None)
            is_part = short.words <= wanted.words
            # Another word beside the surname, with no hyphen, may be a given name that the pack lacks.
            if alike is BARE and not is_part and "-" not in short.surname:
                continue
            bearers = {name: count for name, count in people.items() if self._compare(name, short)}
            is_claimed = (
                bool(bearers) if alike is INITIAL else not is_part or any(short.words <= name.words for name in people)
            )
            if is_claimed:
                self._contest(person, short, alike, bearers)
            else:
                person.accepted[short] = alike  # it is all that the index knows of the person

    def _contest(self, person: Resolution, short: Name, alike: Likeness, bearers: dict[Name, int]) -> None:
        ours = {name: count for name, count in bearers.items() if name in person.accepted}
        share = sum(ours.values()) / max(1, sum(bearers.values()))
        if share >= FOREGONE or not ours or person.documents[short] > MOST_DOCUMENTS:
            if share >= LEAST_CHANCE[alike]:
                person.accepted[short] = alike
            return
        rivals: dict[frozenset[str], dict[Name, int]] = defaultdict(dict)
        for name in bearers:
            if name not in ours:
                rivals[name.words][name] = bearers[name]
        strongest = sorted(rivals.values(), key=lambda names: -sum(names.values()))[:MOST_RIVALS]
        wanted, *others = self._profiles_of([ours, *strongest])
        # The lesser rivals get no profile, but their documents still count against the person.
        counted = sum(profile.documents for profile in (wanted, *others)) / sum(bearers.values())
        hits = {hit.id: hit for hit in self._documents_of(short, person.documents[short])}
        verdicts = {found: weigh(hit.names, wanted, others) for found, hit in hits.items()}
        closest = sorted(verdicts, key=lambda found: (abs(verdicts[found].chance - LEAST_CHANCE[alike]), found))
        to_read = [hits[found] for found in closest[:MOST_READ]]
        for found, fits in self._office_fits(short, to_read, [ours, *strongest]).items():
            verdicts[found] = weigh(hits[found].names, wanted, others, fits)
        kept = {
            found: verdict for found, verdict in verdicts.items() if verdict.chance * counted >= LEAST_CHANCE[alike]
        }
        if kept:
            person.accepted[short], person.only_in[short] = alike, kept

    def _documents_of(self, short: Name, documents: int) -> list[EngineHit]:
        """A few come with their texts at once, since all of those will be read."""
        hits = self._known_names.read([short], MOST_READ + 1) if documents <= MOST_READ else []
        return hits if 0 < len(hits) <= MOST_READ else self._known_names.documents_naming(short)

    def _office_fits(self, short: Name, hits: list[EngineHit], people: list[dict[Name, int]]) -> dict[str, list[float]]:
        """For those of the documents that give the short name an office, how well it fits each of the people."""
        if unread := [hit.id for hit in hits if hit.document is None]:
            hits = self._known_names.read([short], len(unread), unread)
        offices = {hit.id: nouns for hit in hits if (nouns := self._offices(hit, [short]))}
        if not offices:
            return {}
        holders = list(map(self._offices_held, people))
        return {found: office_fits(nouns, holders) for found, nouns in offices.items()}

    def _offices_held(self, spellings: dict[Name, int]) -> list[set[str]]:
        """The offices that each of some articles gives a person."""
        if (key := _without_strays(spellings)) not in self._held:
            self._held[key] = [self._offices(hit, key) for hit in self._known_names.read(key, OFFICE_SAMPLE)]
        return self._held[key]

    def _offices(self, hit: EngineHit, names: Collection[Name]) -> set[str]:
        return {
            found.noun for found in described_in(hit, {name.spelling for name in names}, self._language, FIRST_MENTIONS)
        }

    def _settle_doubts(self, person: Resolution) -> None:
        """`Aleksandra Wata` is a man or a woman: the one whom other documents name beyond doubt."""
        in_doubt = [name for name in person.accepted if name.is_doubtful]
        if not in_doubt:
            return
        sure = {name: count for name, count in person.documents.items() if not name.is_doubtful and not name.is_eponym}
        ours = {name: count for name, count in sure.items() if name in person.accepted and name.is_full}
        by_words: dict[frozenset[str], dict[Name, int]] = defaultdict(dict)
        for name, count in sure.items():
            by_words[name.words][name] = count
        for doubtful in in_doubt:
            # The other readings share a key with this one, so they are among the names looked at.
            rivals = {
                name.spelling: by_words[name.words]
                for name in person.documents
                if name.is_doubtful and name not in person.accepted
            }
            if not any(rivals.values()) or person.documents[doubtful] > MOST_DOCUMENTS:
                continue
            kept = {}
            for hit in self._known_names.documents_naming(doubtful):
                present = [names for spelling in hit.names if (names := rivals.get(spelling))]
                wanted, *others = self._profiles_of([ours, *present])
                verdict = weigh(hit.names, wanted, others)
                if verdict.chance >= DOUBTFUL_CHANCE:
                    kept[hit.id] = verdict
            person.only_in[doubtful] = kept
            if not kept:
                del person.accepted[doubtful], person.only_in[doubtful]
                person.is_known = True


def _without_strays(spellings: dict[Name, int]) -> frozenset[Name]:
    """Without their stray spellings, a well-known person is looked up once for all their contests."""
    return frozenset(name for name, count in spellings.items() if count >= STRAY * max(spellings.values()))
