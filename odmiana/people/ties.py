"""When the archive takes one full name for another: as misread, glued, cut short or spelt otherwise.

`compare` says whether two names can be one person's. These rules add what only the archive's counts can tell.
"""

from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Indel

from odmiana.names.across import SURELY_ONE_NAME
from odmiana.names.alphabet import sound
from odmiana.names.compare import Policy, compare
from odmiana.names.lexicon import Lexicon
from odmiana.names.likeness import LONGER, SPELT, Likeness, Relation
from odmiana.names.misspelling import OWN_GIVEN_NAME, OWN_SURNAME
from odmiana.names.name import Name
from odmiana.packs.schema import CASES, GIVEN_F, GIVEN_M, SURNAME_M
from odmiana.people.by_script import for_indexed
from odmiana.people.grouping import SpellingGroup
from odmiana.people.known_names import KnownNames
from odmiana.text import fold, folded_words, is_cyrillic

MISREAD = Likeness(LONGER.score, Relation.OTHER_ENDINGS)
FAR_COMMONER = 3
"""How many times more votes settle a doubt."""
OTHER_GENDER = 10
"""The same for a name of the other gender, whose bearer may well be a relative."""
SELDOM_SEEN = 0.1
"""A base form that stands in less than this share of its own documents was probably made up by the lemmatizer."""
NATIVE_SURNAME = 2e-5
"""In an archive of one language, a foreigner whose name sounds like so common a surname is someone else."""
NATIVE_GIVEN_NAME = 1e-3
"""A given name that fewer people have is taken for a foreigner's."""
ALIKE_NAME, ALIKE_WORD = 0.8, 0.6
"""The shares of their sounds that two spellings of a foreigner's name, and of each of its words, have in common."""

similarity = Indel.normalized_similarity


class Ties:
    """Judges pairs of full names in one index."""

    def __init__(self, known_names: KnownNames, lexicons: Sequence[Lexicon]) -> None:
        self._known_names = known_names
        self._lexicons = sorted(lexicons, key=lambda lexicon: lexicon.code)
        self._seen: dict[str, int] = {}

    def lexicons_for(self, name: Name) -> list[Lexicon]:
        return for_indexed(name, self._lexicons)

    def is_misread(self, group: SpellingGroup, other: SpellingGroup) -> bool:
        """Whether the group is the other name's inflected forms, taken back to a wrong base form."""
        name, theirs, lexicons = group.name, other.name, self.lexicons_for(group.name)
        if self._is_always_cut_from(group, other):
            return True
        if group.wording.suffix != other.wording.suffix or not compare(theirs, name, Policy.MISREADING, lexicons[0]):
            return False
        pairs = [(a, b) for a, b in zip(sorted(name.words), sorted(theirs.words), strict=True) if a != b]
        if not any(all(forms(own, name, a) & forms(own, theirs, b) for a, b in pairs) for own in lexicons):
            return False
        if {name.gender, theirs.gender} == {"m", "f"} and not group.is_doubtful:
            if self._has_made_up_given_name(name, theirs) and self.times_seen(other):
                return True
            return other.votes >= OTHER_GENDER * group.votes and self.times_seen(group) <= SELDOM_SEEN * other.votes
        # Dudka is a form of Dudek, but also a surname of its own.
        is_inflected = any(
            all(
                a in forms(own, theirs, b)
                and b not in forms(own, name, a)
                and own.declension.commonness(name.unfolded(a), given=False) < OWN_SURNAME
                for a, b in pairs
            )
            for own in lexicons
        )
        if other.votes >= FAR_COMMONER * group.votes and (is_inflected or group.is_doubtful):
            return True
        ours, others = self.times_seen(group), self.times_seen(other)
        if is_inflected and others:
            return True
        is_outvoted = others > FAR_COMMONER * ours or (not ours and other.rank < group.rank)
        return ours <= SELDOM_SEEN * group.votes and is_outvoted

    def _has_made_up_given_name(self, name: Name, other: Name) -> bool:
        """Whether the given name is hardly anybody's, but is the other's in another case: Арсена beside Арсен."""
        given, theirs = name.given_words[:1], other.given_words[:1]
        for own in self.lexicons_for(name) if given and theirs and given != theirs else ():
            share = own.declension.commonness(name.unfolded(given[0]), given=True)
            is_rare = share < OWN_GIVEN_NAME and share <= own.declension.commonness(
                other.unfolded(theirs[0]), given=True
            )
            if is_rare and given[0] in forms(own, other, theirs[0]):
                return True
        return False

    def _is_always_cut_from(self, group: SpellingGroup, other: SpellingGroup) -> bool:
        """Whether the name's words hardly ever stand without the other's last word after them."""
        is_beginning = other.text.startswith(f"{group.text} ") and FAR_COMMONER * other.votes >= group.votes
        return is_beginning and 0 < self.times_seen(group) * (1 - SELDOM_SEEN) <= self.times_seen(other)

    def times_seen(self, group: SpellingGroup) -> int:
        """In how many documents the base form itself stands."""
        if group.text not in self._seen:
            self._seen[group.text] = self._known_names.documents_with([group.text])
        return self._seen[group.text]

    def tie(self, rarer: SpellingGroup, commoner: SpellingGroup) -> Likeness | None:
        """How the rarer name stands for the commoner one, or None if it is somebody else's."""
        name, other = rarer.name, commoner.name
        if rarer.wording.suffix != commoner.wording.suffix:
            # Jan Paweł is Jan Paweł II, but the son with a Jr. is not his better-known father.
            return LONGER if not name.suffix and name.words == other.words and commoner.votes > rarer.votes else None
        if name.words > other.words or self._has_misread_beginning(name, other):
            return LONGER if self._is_glued(rarer, commoner) else None
        if name.words < other.words or commoner.text.startswith(f"{rarer.text} "):
            has_same_start = name.given_words[:1] == other.given_words[:1]
            return LONGER if has_same_start or commoner.votes >= FAR_COMMONER * rarer.votes else None
        lexicons = self.lexicons_for(name)
        alike = (compare(other, name, Policy.ONE_ENTRY, lexicon) for lexicon in lexicons)
        if found := next(filter(None, alike), None) or self._as_spelt_elsewhere(name, other, lexicons[0]):
            return found
        return SPELT if self._is_one_foreigner(name, other) else None

    def _is_one_foreigner(self, name: Name, other: Name) -> bool:
        """Writers spell a foreigner by ear. Few people have such a given name, so a like surname is no coincidence."""
        ours, theirs = ([sound(word) for word in folded_words(str(own)).split()] for own in (name, other))
        if {name.gender, other.gender} == {"m", "f"} or similarity("".join(ours), "".join(theirs)) < ALIKE_NAME:
            return False
        if len(ours) == len(theirs) and min(map(similarity, ours, theirs)) < ALIKE_WORD:
            return False
        return self.has_foreign_given_name(name) and self.has_foreign_given_name(other)

    def has_foreign_given_name(self, name: Name) -> bool:
        first = name.unfolded_words[0]
        return all(own.declension.commonness(first, given=True) < NATIVE_GIVEN_NAME for own in self.lexicons_for(name))

    def _has_misread_beginning(self, longer: Name, other: Name) -> bool:
        """A word that is glued on makes the lemmatizer misread the word before it."""
        beginning = Name.of_words(longer.unfolded_words[: len(other.words)])
        is_longer = len(longer.words) > len(other.words) and longer.given_words[:1] == other.given_words[:1]
        last, theirs = fold(beginning.surname), fold(other.unfolded_words[-1])
        return is_longer and last in {theirs[:-1], *forms(self.lexicons_for(other)[0], other, theirs)} - {theirs}

    def _is_glued(self, longer: SpellingGroup, shorter: SpellingGroup) -> bool:
        """Whether the extra words are a middle name, or a neighbour that the extractor took in."""
        name, other = longer.name, shorter.name
        if name.given_words[:1] == other.given_words[:1] and name.surname_words[-1:] == other.surname_words[-1:]:
            return True
        if "-" in name.surname and "-" not in other.surname:
            return other.gender == "f"  # A woman may have added her husband's surname. A man is someone else.
        if not longer.text.startswith(shorter.text):
            return True
        # Juan Carlos Varela is not Juan Carlos, whose last word is a given name.
        last = other.unfolded_words[-1]
        shares = [
            [own.declension.commonness(last, given=role) for role in (True, False)] for own in self.lexicons_for(other)
        ]
        return not any(as_given > as_surname for as_given, as_surname in shares)

    def _as_spelt_elsewhere(self, name: Name, other: Name, lexicon: Lexicon) -> Likeness | None:
        is_same_script = is_cyrillic(str(name)) == is_cyrillic(str(other))
        if is_same_script and not self._known_names.is_multilingual:
            surname = other.unfolded_words[-1]
            if lexicon.declension.commonness(surname, given=False) >= NATIVE_SURNAME:
                return None
        shorter, longer = sorted((name, other), key=lambda own: len(own.words))
        # The distance differs a little with its direction, and the vote must not.
        alike = compare(shorter, longer, Policy.TRANSCRIPTION, lexicon) or compare(
            longer, shorter, Policy.TRANSCRIPTION, lexicon
        )
        return SPELT if alike and (not is_same_script or alike.distance <= SURELY_ONE_NAME) else None


@lru_cache(maxsize=1 << 13)
def forms(lexicon: Lexicon, name: Name, word: str) -> frozenset[str]:
    """The folded case forms of one of a name's words, in either role and by its two likeliest paradigms.

    The vocative is left out: news seldom has it, and it would make Szyszko a form of Szyszka.
    """
    genders = {"m": [GIVEN_M], "f": [GIVEN_F]}.get(name.gender, [GIVEN_M, GIVEN_F])
    kinds = [kind + role for kind in genders for role in (0, SURNAME_M)]
    base, declension = name.unfolded(word), lexicon.declension
    declined = (
        form
        for kind in kinds
        for choice in (0, 1)
        for form in declension.forms(base, kind, choice)[: CASES.index("voc")]
    )
    return frozenset([word, *map(fold, declined)])
