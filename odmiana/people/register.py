"""Who is who in an index. Lists, completion, the panel and `person:ID` all ask here, so their counts agree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from itertools import pairwise
from operator import attrgetter
from time import monotonic

from odmiana.analyzers.language import Language
from odmiana.engines.directory import OwnDirectory
from odmiana.engines.protocol import Counts, Engine
from odmiana.engines.query import AllOf, AnyOf, Clause, Filters, IdClause, Query, Scored
from odmiana.names.alphabet import skeleton
from odmiana.names.likeness import Relation
from odmiana.names.name import Name
from odmiana.people.aliases import Aliases
from odmiana.people.by_script import for_indexed
from odmiana.people.contests import Contests
from odmiana.people.corrections import slug
from odmiana.people.decisions import NAMESAKE_MARK
from odmiana.people.found import Resolution
from odmiana.people.grouping import Wording, groups_of
from odmiana.people.hiding import without_hidden_names
from odmiana.people.joining import add_members, person_id
from odmiana.people.known_names import KnownNames
from odmiana.people.sightings import MOSTLY_A_PERSON, Sightings, name_clause, weigh
from odmiana.people.things import things_among
from odmiana.people.voting import Member, Vote
from odmiana.text import folded_words

LEAST_EVIDENCE = 3
"""Fewer documents than this cannot outvote the extractor."""
MOST_REMEMBERED = 30_000
"""With this many names in memory a register has served its turn, and the index starts a new one."""
MOST_INHERITED = 1000
"""The new one takes over so many people. The well-known ones are in most panels, and take the longest to work out."""
MOST_MISSED = 200
"""A longer list of ids would cost as much as the phrases that it replaces."""
WEIGHED_AT_ONCE = 10
"""Each person brings some dozens of phrases into a request, and a server limits its size."""


@dataclass
class RegisteredPerson:
    """A person with every spelling that is theirs."""

    id: str
    members: Sequence[Member]
    found: Resolution
    sightings: Sightings | None
    """None for a taxon, which does not inflect."""
    is_a_thing: bool = False
    chosen_name: str = ""
    """The name that editors gave them, if any."""
    only_in: Sequence[str] = ()
    """For a namesake whom editors split off: the documents that are theirs."""
    given_away: Sequence[str] = ()
    """The documents that belong to such namesakes instead."""
    last_asked: float = 0.0

    @property
    def wording(self) -> Wording:
        return self.members[0].group.wording

    @property
    def name(self) -> Name:
        return self.members[0].group.name

    @cached_property
    def clause(self) -> Clause:
        """Their documents, with those that give only a surname that stands for them."""
        named = self.sightings.as_person() if self.sightings else name_clause(self.found)
        if self.only_in:
            return AllOf((named, IdClause(self.only_in)))
        return AllOf((named,), (IdClause(self.given_away),)) if self.given_away else named

    @property
    def is_a_person(self) -> bool:
        """False for a name that the archive mostly uses for a firm, a place or a thing."""
        seen = self.sightings
        if seen and (answer := seen.language.answer(str(self.name))) is not None:
            return answer  # A label overrules the archive.
        return not (self.is_a_thing or (seen and seen.occurrences >= LEAST_EVIDENCE and seen.share < MOSTLY_A_PERSON))


class Register:
    """The people in one revision of an index. It remembers its answers, and many threads may share it."""

    def __init__(
        self, engine: Engine, languages: Sequence[Language], aliases: Aliases, *, is_multilingual: bool
    ) -> None:
        self.unhidden_names = KnownNames(OwnDirectory(engine))
        """With the names that editors have hidden. They are only for leaving documents out."""
        engine = without_hidden_names(engine, aliases.decisions, languages[0])
        self.engine, self.languages, self.aliases = engine, languages, aliases
        self.known_names = KnownNames(OwnDirectory(engine), is_multilingual=is_multilingual)
        self.vote = Vote(self.known_names, languages, aliases.names_of, aliases.decisions.are_apart)
        self.decisions = aliases.decisions
        self._people: dict[Wording, RegisteredPerson] = {}
        self._heads: dict[Wording, Wording] = {}
        """The main name of each name's person."""
        self._documents: int | None = None
        self._documents_by_id: dict[str, int] = {}
        self._quick_clauses: dict[str, Clause] = {}

    @property
    def is_worn(self) -> bool:
        return len(self.known_names) > MOST_REMEMBERED

    def inherit(self, worn: "Register") -> None:
        """Take over the people last asked for from a register of the same revision, which may still be in use."""
        self._people = {
            person.wording: person
            for person in nlargest(MOST_INHERITED, list(worn._people.values()), key=attrgetter("last_asked"))
        }
        self._heads = {name: head for name, head in worn._heads.copy().items() if head in self._people}

    def head_of(self, name: Name) -> Name:
        """The main name of the person who has this indexed spelling."""
        members = self.vote.members(name)
        return members[0].group.name if members else name

    def by_id(self, wanted: str) -> RegisteredPerson | None:
        """The person with this id, ours or an imported list's, or the one into whom they were merged."""
        return self._by_own_id(wanted) or self._by_imported_id(wanted)

    def _by_imported_id(self, wanted: str) -> RegisteredPerson | None:
        """Only someone whose results show the id, so a name that fits two entries is not linked here either."""
        named = filter(None, (self._by_own_id(slug(name)) for name in self.decisions.imported_names(wanted)))
        return next((person for person in named if wanted in self.decisions.imported_ids(person.name)), None)

    def _by_own_id(self, wanted: str) -> RegisteredPerson | None:
        wanted, is_namesake, label = wanted.partition(NAMESAKE_MARK)
        ids = [wanted, *map(slug, self.decisions.merged_names(wanted))]
        person = next(filter(None, map(self._by_spelling, ids)), None)
        if person and is_namesake:
            return next((own for own in self.namesakes_of(person) if own.id.endswith(NAMESAKE_MARK + label)), None)
        return person

    def namesakes_of(self, person: RegisteredPerson) -> list[RegisteredPerson]:
        """The bearers of the same name whom editors have split off."""
        found = []
        for label, documents in self.decisions.namesakes(person.name):
            own_id, name = person.id + NAMESAKE_MARK + slug(label), f"{person.chosen_name or person.name} ({label})"
            resolution = replace(person.found, id=own_id)
            found.append(replace(person, id=own_id, found=resolution, chosen_name=name, only_in=documents))
        return found

    def names_of(self, person: str) -> list[str]:
        """The names of whoever has exactly this name, in any case form, or this `person:ID`. The main one is first."""
        written = [person.removeprefix("person:")]
        if not person.startswith("person:"):
            written += [own.base for language in self.languages for own in language.lemmatize(person)]
        found = next(filter(None, (self._by_own_id(slug(own)) for own in written)), None)
        if not found and person.startswith("person:"):
            found = self._by_imported_id(written[0])
        if not found:
            return []
        members = (str(member.group.name) for member in found.members if not is_glued(member, found.name))
        return list(dict.fromkeys([found.chosen_name or str(found.name), *members]))

    def _by_spelling(self, wanted: str) -> RegisteredPerson | None:
        words = folded_words(wanted).split()
        # An apostrophe parts a word in an id, but not in a name's keys.
        found = self.known_names.under(map(skeleton, [*words, *map("".join, pairwise(words))]))
        names = {name: count for name, count in found.items() if person_id(name) == "-".join(words)}
        return next(iter(self.people(group.name for group in list(groups_of(names).values())[:1])), None)

    def people(self, names: Iterable[Name]) -> list[RegisteredPerson]:
        """The people who have these indexed spellings, each once and in the same order."""
        names = list(names)
        unknown = [name for name in names if Wording.of(name) not in self._heads]
        self.known_names.under(key for name in unknown for key in name.lookup_keys)
        votes = {Wording.of(name): members for name in unknown if (members := self.vote.members(name))}
        voted = {members[0].group.wording: members for members in votes.values()}
        new = [self._person(members) for wording, members in voted.items() if wording not in self._people]
        for start in range(0, len(new), WEIGHED_AT_ONCE):
            batch = new[start : start + WEIGHED_AT_ONCE]
            sightings = [person.sightings for person in batch if person.sightings]
            weigh(self.engine, sightings)
            things = things_among(self.engine, sightings)
            for person in batch:
                person.is_a_thing = person.sightings in things
            self._people |= {person.wording: person for person in batch}
        self._heads |= {wording: members[0].group.wording for wording, members in votes.items()}
        heads = dict.fromkeys(self._heads[own] for own in map(Wording.of, names) if own in self._heads)
        people = [self._people[head] for head in heads]
        for person in people:
            person.last_asked = monotonic()
        return people

    def count_documents(self, people: Sequence[RegisteredPerson], filters: Filters) -> Counts:
        """The number of all documents, and of each person's. Those without filters are remembered."""
        if filters != Filters():
            return self.engine.count(Query(filters=filters), [person.clause for person in people])
        new = [person for person in people if person.id not in self._documents_by_id]
        if new or self._documents is None:
            counts = self.engine.count(Query(), [person.clause for person in new])
            self._documents = counts.total
            self._documents_by_id.update(zip((person.id for person in new), counts.parts, strict=True))
        return Counts(self._documents, [self._documents_by_id[person.id] for person in people])

    def clause_for_counting(self, person: RegisteredPerson) -> Clause:
        """Matches as the person's clause does. For someone who is counted again, it has ids in place of phrases.

        Phrases make a count slow, and they add only the few documents in which the extractor missed the name.
        """
        seen = person.sightings
        if not seen or person.only_in or person.given_away or person.id not in self._documents_by_id:
            return person.clause
        if person.id not in self._quick_clauses:
            missed = Query(Scored(AllOf((person.clause,), (seen.named,))))
            page = self.engine.search(missed, offset=0, limit=MOST_MISSED, detail="id")
            quick = AnyOf((seen.named, IdClause([hit.id for hit in page.hits]))) if page.hits else seen.named
            self._quick_clauses[person.id] = quick if page.total <= MOST_MISSED else person.clause
        return self._quick_clauses[person.id]

    def sightings(self, person: Resolution, language: Language) -> Sightings:
        """A hidden name still explains the surname in its documents, which must not pass to another bearer."""
        seen = Sightings(person, language)
        if self.decisions.hides_names:
            alike = self.unhidden_names.under(person.name.lookup_keys)
            seen.rivals += [name for name in alike if self.decisions.hides(name, language)]
        return seen

    def language_of(self, name: Name) -> Language:
        """The language of the index that reads the name most readily."""
        fitting = for_indexed(name, self.languages)
        if len(fitting) == 1:
            return fitting[0]
        return max(fitting, key=lambda language: (language.reader.parse(str(name))[0].odds, language.code))

    def _person(self, members: Sequence[Member]) -> RegisteredPerson:
        name = members[0].group.name
        language = self.language_of(name)
        parses = language.reader.parse(str(name))
        parse = next((own for own in parses if own.bases == own.written.words), parses[0])
        found = Resolution(str(name), name, documents=self.known_names.under(name.lookup_keys), parse=parse)
        chosen = self.decisions.chosen_name(name)
        found.id = slug(chosen) or person_id(name)
        add_members(found, members, self.known_names)
        if name.is_taxon:
            return RegisteredPerson(found.id, members, found, None)
        short = (other for other in found.documents if len(other.words) == 1 and other not in found.accepted)
        if any(short) and not self.vote.is_attested(members[0].group):
            found.merge_aliases()  # A name that may be made up claims no document that has only a surname.
        else:
            Contests(language, self.known_names).settle(found)
        self.decisions.prune(found, language)
        given = [document for namesake in self.decisions.namesakes(name) for document in namesake.documents]
        seen = self.sightings(found, language)
        # The person may be kept for long, and need not hold on to every name that only looks like theirs.
        found.documents = {own: found.documents[own] for own in found.accepted}
        return RegisteredPerson(found.id, members, found, seen, chosen_name=chosen, given_away=given)


def is_glued(member: Member, main: Name) -> bool:
    """Whether the spelling has words that are no part of the person's main name."""
    return member.likeness.relation is Relation.LONGER and len(member.group.name.words) > len(main.words)
