"""From a query's text to its taxa and its other words."""

import re

from odmiana.analyzers.taxa import grammar
from odmiana.analyzers.taxa.words import FAMILIAR, LATIN, look, zipf
from odmiana.names.alphabet import skeleton
from odmiana.names.likeness import INITIAL, SAME, Likeness, Relation
from odmiana.names.name import Name
from odmiana.people.found import Found
from odmiana.people.register import Register
from odmiana.plugin.listed import of_listed
from odmiana.plugin.planning import Run
from odmiana.plugin.terms import Term, of_exact_words, of_taxon
from odmiana.text import fold, folded_words

BELOW = Likeness(0.9, Relation.SUBSPECIES)

_SUBGENUS = re.compile(r"\([A-Z][a-z]*\.?\)")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


class TaxonInterpreter:
    """What a query's text means in an index of taxa."""

    def __init__(self, register: Register) -> None:
        self._register, self._known_names = register, register.known_names

    def text(self, text: str) -> Run:
        """The index decides which words are a taxon, so letter case does not matter. Its authors are left out."""
        typed = _WORD.findall(_without_authors(_SUBGENUS.sub("", text)))
        known = self._known_names.under(skeleton(part) for word in typed for part in folded_words(word).split())
        terms, at = [], 0
        while at < len(typed):
            length, taxon = _longest_taxon(typed[at : at + 4], known)
            terms.append(of_taxon(taxon) if taxon else of_exact_words(typed[at]))
            at += length
        return Run(terms)

    def phrase(self, text: str) -> Term:
        return of_exact_words(text)

    def listed(self, person_id: str) -> Term:
        return of_listed(self._register, person_id)


def _without_authors(query: str) -> str:
    """And without the words for ranks. A lone familiar word, or one before an epithet, is no author: Poland, Lasius."""
    query, kept, done = " ".join(query.split()), [], 0
    for epithet in grammar.EPITHET.finditer(query):
        if epithet.start() >= done and (author := grammar.AUTHOR.match(query, epithet.end())):
            word, after = author["author"], grammar.EPITHET.match(query, author.end() + 1)
            is_genus = after and look(after[0]) > LATIN and not grammar.YEAR.search(word)
            if not (is_genus or (word.isalpha() and zipf(fold(word)) >= FAMILIAR)):
                kept.append(query[done : author.start()])
                done = author.end()
    return grammar.RANKED.sub(r" \g<epithet>", "".join(kept) + query[done:])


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
