"""The archive's vote on which spellings are one person's.

Nothing is stored. Each answer follows from the counts of a few names that look alike, so it is current after
every write, costs the same in any archive, and does not depend on the order of indexing.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from odmiana.names.alphabet import skeleton, skeletons_elsewhere, sound
from odmiana.names.lexicon import Lexicon
from odmiana.names.likeness import LONGER, SAME, Likeness, Relation
from odmiana.names.name import Name, given_key
from odmiana.people.grouping import SpellingGroup, Wording, groups_of
from odmiana.people.known_names import KnownNames
from odmiana.people.ties import MISREAD, Ties, forms, similarity
from odmiana.text import is_cyrillic

ALIAS = Likeness(LONGER.score, Relation.ALIAS)
MOST_STEPS = 4
"""A name that has not found its person after so many moves stays its own."""
STRAY_VOTES = 1
"""A name with no more votes than this rests on one reading of one document."""
LIKE_SURNAME = 0.5
"""The share of its sounds that a surname must have in common with another to be compared with it."""
SAME_START = 4
"""Given names that begin with so many like letters may be one, written joined or split."""
MOST_CANDIDATES = 80
"""Names are compared in pairs, so only this many of the commonest that look alike take part."""


class Member(NamedTuple):
    """A group of spellings, and how it stands for its person's main name."""

    group: SpellingGroup
    likeness: Likeness
    alias: Wording | None = None
    """The alias through which it belongs to the person, if it does not simply look like the main name."""


class Vote:
    """Answers for one state of an index, and remembers them. `aliases` gives the other names that editors know."""

    def __init__(
        self,
        known_names: KnownNames,
        lexicons: Sequence[Lexicon],
        aliases: Callable[[Name], Iterable[Name]] = lambda name: (),
        are_apart: Callable[[Name, Name], bool] = lambda name, other: False,
    ) -> None:
        self._known_names, self._aliases, self._are_apart = known_names, aliases, are_apart
        self._ties = Ties(known_names, lexicons)
        self._polls: dict[Wording, _Poll] = {}

    def members(self, name: Name) -> list[Member]:
        """The groups of spellings of the person who has this indexed name. The main one comes first."""
        first = poll = self._poll(name)
        for _ in range(MOST_STEPS):
            move = poll.move(poll.own) if poll.own else None
            if move is None:
                members = self._with_variants(poll.members())
                if any(member.group.wording == Wording.of(name) for member in members):
                    return members
                break
            poll = self._poll(move.group.name)
        return first.members()

    def is_attested(self, group: SpellingGroup) -> bool:
        """False for a rare name whose base form no text has, which the lemmatizer may have made up."""
        return group.votes > STRAY_VOTES or self._ties.times_seen(group) > 0

    def _with_variants(self, members: list[Member]) -> list[Member]:
        """A spelling in another script has misreadings and variants that look nothing like the main name."""
        found = {member.group.wording: member for member in members}
        for member in members:
            if is_cyrillic(member.group.text) != is_cyrillic(members[0].group.text):
                for variant in self._poll(member.group.name).members():
                    found.setdefault(variant.group.wording, member._replace(group=variant.group))
        return list(found.values())

    def _poll(self, name: Name) -> "_Poll":
        if (wording := Wording.of(name)) not in self._polls:
            known = self._known_names.under(name.lookup_keys)
            own = groups_of({other: count for other, count in known.items() if other.words == name.words}).get(wording)
            # Any spelling of the group must lead to the same poll, so the commonest one chooses the candidates.
            candidates = self._candidates(own) if own and (own.is_full or any(self._aliases(own.name))) else []
            self._polls[wording] = _Poll(own, candidates, self._ties, self._aliases)
        return self._polls[wording]

    def _candidates(self, own: SpellingGroup) -> list[SpellingGroup]:
        """The names that may be the same person's, commonest first."""
        name, known, lexicons = own.name, self._known_names, self._ties.lexicons_for(own.name)
        words, aliases = [*name.given_words, *name.surname_words], list(self._aliases(name))

        def keys_of(word: str) -> set[str]:
            inflected = {skeleton(form) for lexicon in lexicons for form in forms(lexicon, name, word)}
            stems = {skeleton(word[:-cut]) for cut in (1, 2, 3) if len(word) > cut + 1}
            return {*inflected, *stems, *skeletons_elsewhere(name.unfolded(word))}

        particles = set(own.text.split()) - name.words
        keys = [*name.lookup_keys, *(key for alias in aliases for key in alias.lookup_keys)]
        # Marine Le was cut off before its surname, and a foreigner's surname may be spelt past recognition.
        is_cut = any(words[-1] in lexicon.pack.manifest.conventions.particles for lexicon in lexicons)
        keys += [given_key(words[0])] * (is_cut or self._ties.has_foreign_given_name(name))
        given = keys_of(words[0])
        found = known.under(keys) | known.with_given(keys_of(words[-1]) | set(map(skeleton, particles)), given)
        short_forms = [lexicon.pack.grammar.diminutives for lexicon in lexicons]
        formal = {words[0], *(full for own in short_forms for full in own.get(words[0], ()))}
        aliased = set(map(Wording.of, aliases))

        surname = sound(name.unfolded_words[-1])

        def is_alike(other: Name) -> bool:
            if len(other.words & name.words) > 1 or (aliased and Wording.of(other) in aliased):
                return True
            first = (*other.given_words, *other.surname_words, "")[0]
            has_like_given_name = (
                skeleton(first) in given
                or first[:SAME_START] == words[0][:SAME_START]
                or any(not formal.isdisjoint([first, *own.get(first, ())]) for own in short_forms)
            )
            return has_like_given_name and (
                is_cut
                or not particles.isdisjoint(other.words)
                or any(similarity(surname, sound(word)) >= LIKE_SURNAME for word in other.unfolded_words[1:])
            )

        groups = groups_of({other: count for other, count in found.items() if is_alike(other)}).values()
        others = [g for g in groups if g.wording != own.wording and (g.is_full or g.wording in aliased)]
        others = [group for group in others if not self._are_apart(name, group.name)]
        return sorted([own, *others[:MOST_CANDIDATES]], key=lambda group: group.rank)


class _Poll:
    """The vote among the names that look like one of them."""

    def __init__(
        self,
        own: SpellingGroup | None,
        candidates: Sequence[SpellingGroup],
        ties: Ties,
        aliases: Callable[[Name], Iterable[Name]],
    ) -> None:
        self.own, self._candidates, self._ties, self._aliases = own, candidates, ties, aliases
        self._corrected, self.move, self.members = cache(self._right_reading), cache(self._move), cache(self._members)

    def _right_reading(self, group: SpellingGroup) -> SpellingGroup | None:
        others = (other for other in self._candidates if other is not group and other.is_full and group.is_full)
        right = [other for other in others if self._ties.is_misread(group, other)]
        return max(right, key=self._ties.times_seen) if len(right) > 1 else next(iter(right), None)

    def _move(self, group: SpellingGroup) -> Member | None:
        """The name that this one goes to, with how it stands for that name."""
        aliased = set(map(Wording.of, self._aliases(group.name)))
        commoner = [other for other in self._candidates if other.rank < group.rank]
        if alias := next((other for other in commoner if other.wording in aliased), None):
            return Member(alias, ALIAS)
        right = self._corrected(group)
        if right and (self._corrected(right) is not group or right.rank < group.rank):
            return Member(right, MISREAD)
        for other in commoner if group.is_full else ():
            if other.is_full and (alike := self._ties.tie(group, other)) and self._corrected(other) is not group:
                return Member(other, alike)
        return None

    def _members(self) -> list[Member]:
        if self.own is None:
            return []
        members = [Member(self.own, SAME)]
        # Moves cost many comparisons, so they are worked out only for names with some tie to a member.
        for member in members:
            for group in self._candidates:
                is_new = all(group is not taken.group for taken in members)
                move = self.move(group) if is_new and self._may_join(group, member) else None
                if move and move.group is member.group and _may_chain(Member(group, move.likeness), member, self.own):
                    alias = group.wording if move.likeness is ALIAS else member.alias
                    members.append(Member(group, min(move.likeness, member.likeness), alias))
        return members

    def _may_join(self, group: SpellingGroup, member: Member) -> bool:
        if member.group.wording in set(map(Wording.of, self._aliases(group.name))):
            return True
        if not (group.is_full and member.group.is_full):
            return False
        is_rarer = member.group.rank < group.rank
        return bool(is_rarer and self._ties.tie(group, member.group)) or self._ties.is_misread(group, member.group)


def _may_chain(new: Member, through: Member, main: SpellingGroup) -> bool:
    """A near spelling of a near spelling is another name. Mending an extractor's fault is no such step."""
    if through.group is main or is_cyrillic(new.group.text) != is_cyrillic(main.text):
        return True
    return not {new.likeness.relation, through.likeness.relation}.isdisjoint({Relation.OTHER_ENDINGS, Relation.LONGER})
