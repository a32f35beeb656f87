"""From the accepted proposals to whole names, each with its parts and its full genus."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from odmiana.analyzers.finder import Proposal
from odmiana.analyzers.taxa import grammar
from odmiana.analyzers.taxa.plain import PlainText
from odmiana.analyzers.taxa.words import FAMILIAR, author_at, words_of, zipf
from odmiana.model import Mention, Part, Role
from odmiana.names.name import Name
from odmiana.text import fold

EPITHETS: tuple[Role, ...] = ("species", "subspecies", "variety")


@dataclass
class _Taxon:
    start: int
    end: int
    rule: str
    parts: list[tuple[Role, str]] = field(default_factory=list)
    """The parts as written. An epithet that stands alone has no genus among them."""

    def part(self, role: Role) -> str:
        return next((text for own, text in self.parts if own == role), "")


def assemble(plain: PlainText, accepted: list[Proposal]) -> list[Mention]:
    """Make a mention of each accepted taxon, with its authors, lower ranks and spelt-out genus."""
    taxa = list(_taxa(plain, accepted))
    genera, mentions, genus = _Genera(plain.text, taxa), [], ""
    for taxon in taxa:
        if genus := genera.of(taxon, genus):
            mentions.append(_mention(plain, taxon, genus, genera.species_of(taxon, genus)))
    return mentions


def _taxa(plain: PlainText, accepted: list[Proposal]) -> Iterator[_Taxon]:
    text = plain.text
    spans = {plain.from_original(own.start): (plain.from_original(own.end), own.reason) for own in accepted}
    names = (words_of(text[start:end]) for start, (end, _) in spans.items())
    is_genus = {words[0] for words in names if len(words) > 1}.__contains__
    heads = (grammar.HEAD.match(text, start) for start in spans)
    subgenera = {
        head["subgenus"]: head["genus"] for head in heads if head and head["subgenus"] and "." not in head["genus"]
    }
    done = 0
    for start, (end, rule) in spans.items():
        if start < done:
            continue
        taxon = _Taxon(start, end, rule, _head_parts(text[start:end]))
        if not taxon.part("subgenus"):
            _take_genus_before(taxon, text, done, subgenera)
        while True:
            author, at = author_at(text, taxon.end, is_genus)
            if author and not any(own in spans for own in range(taxon.end, at)):
                taxon.parts.append(("author", author))
                taxon.end = at
            if not _extend(taxon, text, spans):
                break
        done = taxon.end
        yield taxon


def _head_parts(written: str) -> list[tuple[Role, str]]:
    head = grammar.HEAD.fullmatch(written.capitalize() if written.isupper() else written)
    if not head:
        return [("species", written)]
    epithets = filter(None, (head["short"], head["epithet"]))
    subgenus: list[tuple[Role, str]] = [("subgenus", head["subgenus"])] if head["subgenus"] else []
    return [("genus", head["genus"]), *subgenus, *zip(EPITHETS, epithets, strict=False)]


def _take_genus_before(taxon: _Taxon, text: str, done: int, subgenera: dict[str, str]) -> None:
    """A subgenus may lack its brackets, and only the document tells it from a genus."""
    genus = subgenera.get(subgenus := taxon.part("genus"))
    if genus and text.endswith(f"{genus} ", done, taxon.start):
        taxon.start -= len(genus) + 1
        taxon.parts[:1] = ("genus", genus), ("subgenus", subgenus)


def _extend(taxon: _Taxon, text: str, spans: dict[int, tuple[int, str]]) -> bool:
    """Extend the taxon by the subspecies or variety that follows it, and say whether there was one."""
    ranked = grammar.RANKED.match(text, taxon.end)
    role: Role = "variety" if ranked and not ranked["subspecies"] else "subspecies"
    if taxon.part(role) or taxon.part("variety"):
        return False
    if ranked and zipf(fold(ranked["epithet"])) < FAMILIAR:
        start, end = ranked.span("epithet")
    elif text.startswith(" ", taxon.end) and taxon.end + 1 in spans and role == "subspecies":
        start, end = taxon.end + 1, spans[taxon.end + 1][0]
    elif role == "subspecies" and text.startswith(f" {taxon.part('species')}", taxon.end):  # Gorilla gorilla gorilla
        start, end = taxon.end + 1, taxon.end + 1 + len(taxon.part("species"))
    else:
        return False
    if not (word := grammar.EPITHET.match(text, start)) or word.end() != end:
        return False
    taxon.parts.append((role, text[start:end]))
    taxon.end = end
    return True


class _Genera:
    """What a document's abbreviations and lone epithets stand for."""

    def __init__(self, text: str, taxa: list[_Taxon]) -> None:
        self._with_epithet: dict[str, dict[str, str]] = defaultdict(dict)
        """For each epithet, the genera that it occurs in, each with the species that the epithet belongs to."""
        self._places: dict[str, list[tuple[int, str]]] = defaultdict(list)
        sure = {genus for taxon in taxa if (genus := taxon.part("genus")) and genus[-1] != "."}
        for taxon in taxa:
            for role, word in taxon.parts if taxon.part("genus") in sure else ():
                if role in EPITHETS and "." not in taxon.part("species"):
                    self._with_epithet[word].setdefault(taxon.part("genus"), taxon.part("species"))
        self._first_with: dict[tuple[str, str], str] = {}
        """For an epithet and an abbreviation, which may be empty, the first genus that fits both."""
        for epithet, genera in self._with_epithet.items():
            for genus in genera:
                for short in ("", *grammar.abbreviations(genus)):
                    self._first_with.setdefault((epithet, short), genus)
        sure.update(grammar.NAMED_GENUS.findall(text))
        for found in grammar.CAPITALISED.finditer(text):
            for short in grammar.abbreviations(found[0]) if found[0] in sure else ():
                self._places[short].append((found.start(), found[0]))

    def of(self, taxon: _Taxon, last: str) -> str:
        """The taxon's genus in full, or its abbreviation if the document never spells that out.

        `last` is the genus of the name before.
        """
        written = taxon.part("genus")
        if written and written[-1] != ".":
            return written
        epithet = [word for role, word in taxon.parts if role in EPITHETS][-1]
        places = self._places.get(written, [])
        nearest = places[max(0, bisect(places, (taxon.start, "")) - 1)][1] if places else written or last
        fits = nearest in self._with_epithet.get(epithet, ())
        return nearest if fits else self._first_with.get((epithet, written), nearest)

    def species_of(self, taxon: _Taxon, genus: str) -> str:
        species = taxon.part("species")
        known = self._with_epithet.get(taxon.part("subspecies"), {}).get(genus, "")
        return known if species.endswith(".") and known.startswith(species[:-1]) else species


def _mention(plain: PlainText, taxon: _Taxon, genus: str, species: str) -> Mention:
    bases = {"genus": genus, "species": species}
    written = taxon.parts if taxon.part("genus") else [("genus", ""), *taxon.parts]
    parts = tuple(Part(text, bases.get(role, text), role) for role, text in written)
    epithets = [f"{'var. ' * (part.role == 'variety')}{fold(part.base)}" for part in parts if part.role in EPITHETS]
    name = Name(fold(genus).capitalize(), " ".join(epithets), is_taxon=True)
    start, end = plain.to_original(taxon.start), plain.to_original(taxon.end)
    return Mention(
        start,
        end,
        plain.original[start:end],
        str(name),
        str(name),
        (name.spelling,),
        stage=taxon.rule,
        parts=parts,
        cited=plain.is_cited(start),
    )
