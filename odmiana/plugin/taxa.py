"""From a query's text to its taxa and its other words."""

import re

from odmiana.analyzers.likeness import INITIAL, SAME, Likeness
from odmiana.analyzers.names import Name
from odmiana.analyzers.sounds import skeleton
from odmiana.plugin.found import Found
from odmiana.plugin.parsing import Understanding, quoted_apart
from odmiana.plugin.register import Register
from odmiana.plugin.results import Topic
from odmiana.text import fold, folded_words

BELOW = Likeness(0.9, "a subspecies or variety of it")

_SUBGENUS_OR_AUTHOR = re.compile(r"\([^()]*\)|,? \d{4}\b")
_RANKS = frozenset({"subsp", "ssp", "subspecies", "var", "variety"})
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def understand_taxa(query: str, register: Register, *, exact: bool) -> Understanding[Found]:
    """The index decides which words are a taxon, so letter case does not matter. Its authors are left out."""
    phrases, rest = quoted_apart(query, exact=exact)
    typed = [word for word in _WORD.findall(_SUBGENUS_OR_AUTHOR.sub(" ", rest)) if word.lower() not in _RANKS]
    known = register.under(skeleton(part) for word in typed for part in folded_words(word).split())
    understanding = Understanding[Found](topics=phrases, kind="taxon")
    at, follows_taxon = 0, False
    while at < len(typed):
        length, taxon = _longest_taxon(typed[at : at + 4], known)
        is_author = follows_taxon and typed[at][0].isupper()
        if taxon:
            understanding.persons.append(taxon)
        elif not is_author and (words := folded_words(typed[at])):
            understanding.topics.append(Topic(typed[at], (words,)))
        at, follows_taxon = at + length, bool(taxon) or is_author
    return understanding


def _longest_taxon(typed: list[str], known: dict[Name, int]) -> tuple[int, Found | None]:
    for length in range(len(typed), 1, -1):
        genus, epithets = fold(typed[0]), tuple(folded_words(" ".join(typed[1:length])).split())
        if accepted := {name: alike for name in known if (alike := _likeness(genus, epithets, name))}:
            best = max(accepted, key=lambda name: (accepted[name], known[name]))
            as_typed = Name(best.given, fold(" ".join(typed[1:length])), is_taxon=True)
            wanted = best if accepted[best] is SAME else as_typed  # the index knows a variety from a subspecies
            return length, Found(" ".join(typed[:length]), wanted, accepted, known)
    return 1, None


def _likeness(genus: str, epithets: tuple[str, ...], name: Name) -> Likeness | None:
    if name.surname_words[: len(epithets)] != epithets:
        return None
    own = name.given.lower().removesuffix(".")
    if own == genus:
        return SAME if name.surname_words == epithets else BELOW
    is_abbreviated = (len(genus) <= 3 and own.startswith(genus)) or (name.given[-1] == "." and genus.startswith(own))
    return INITIAL if is_abbreviated else None
