"""The people behind a search's hits: each bearer of a bare surname, or each bearer of a full name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from zlib import crc32

from msgspec import Struct

from odmiana.analyzers.detection import language_code
from odmiana.engines.protocol import EngineHit
from odmiana.model import Document, Mention
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import Name, name_of
from odmiana.namesakes.evidence import Group, Namesakes
from odmiana.people.bearers import from_hits, group_hits
from odmiana.people.descriptions import Description, commonest, described_in
from odmiana.text import fold

DESCRIPTIONS_IN_LABEL = 2
SECOND_SHARE = 0.25
"""A label shows a second occupation only if it is this common beside the first."""
LABELLING = 150
"""How many hits are read for the groups' telling words."""


class _Reading(Struct, frozen=True):
    """A hit with the person's own mentions. It has no lexicon if no pack read it."""

    hit: EngineHit
    document: Document
    mentions: tuple[Mention, ...]
    lexicon: Lexicon | None


class _Bearer(Struct):
    """One person's hits. The name is empty where all bearers share it."""

    name: str
    readings: list[_Reading]
    spellings: Collection[str]

    def descriptions(self) -> list[Description]:
        return [found for reading in self.readings[:LABELLING] for found in _descriptions(reading, self.spellings)]


def bearers_of(
    name: str,
    hits: Sequence[EngineHit],
    spellings: Collection[str],
    languages: Sequence[Lexicon],
    head_of: Callable[[Name], Name],
) -> Namesakes:
    """Group hits by person. `spellings` stand for the name, and `head_of` gives the main name of a spelling's owner."""
    # Ordered by a hash, so that any first few are a fair sample and the order of the hits changes nothing.
    shuffled = sorted(hits, key=lambda hit: (crc32(hit.id.encode(errors="replace")), hit.id))
    readings = [_read(hit, hit.document, spellings, languages) for hit in shuffled if hit.document]
    lexicons = Counter(reading.lexicon for reading in readings if reading.mentions)
    if not lexicons or (lexicon := lexicons.most_common(1)[0][0]) is None:
        return group_hits(name, hits, spellings, "learned")
    bearers = _by_name(name, readings, head_of, lexicon) if len(name.split()) == 1 else []
    bearers = bearers or _by_evidence(name, readings, spellings, lexicon)
    ranks = {hit.id: rank for rank, hit in enumerate(hits)}
    groups = sorted(
        _labelled(name, bearers, spellings, ranks, lexicon), key=lambda own: (-own.size, min(own.ids), own.label)
    )
    placed = {found for group in groups for found in group.ids}
    return Namesakes(name, tuple(groups), tuple(found for found in ranks if found not in placed))


def _read(hit: EngineHit, document: Document, spellings: Collection[str], languages: Sequence[Lexicon]) -> _Reading:
    own = tuple(mention for mention in hit.mentions if any(spelling in spellings for spelling in mention.names))
    if any(name_of(mention.names[0]).is_literal for mention in own):
        return _Reading(hit, document, own, None)
    by_code = {language.code: language for language in languages}
    lexicon = languages[0] if len(languages) == 1 else by_code.get(language_code(document, by_code))
    return _Reading(hit, document, own, lexicon)


def _descriptions(reading: _Reading, spellings: Collection[str]) -> list[Description]:
    return described_in(reading.hit, spellings, reading.lexicon) if reading.lexicon else []


def _by_name(
    surname: str, readings: Sequence[_Reading], head_of: Callable[[Name], Name], lexicon: Lexicon
) -> list[_Bearer]:
    """A surname's bearers. An article that names two of them is in both groups."""
    own: dict[str, dict[str, _Reading]] = defaultdict(dict)
    spelt: dict[str, set[str]] = defaultdict(set)
    for reading in readings:
        for spelling in dict.fromkeys(mention.names[0] for mention in reading.mentions):
            written = name_of(spelling)
            head = head_of(written)
            # Where the surname was glued to the name before it, the main name is that other person's.
            is_glued = head.words < written.words and fold(surname) in written.words - head.words
            if head.is_full and not is_glued:
                own[str(head)][reading.hit.id] = reading
                spelt[str(head)].add(spelling)
    bearers = _without_misreadings(
        [_Bearer(name, list(found.values()), spelt[name]) for name, found in own.items()], lexicon
    )
    named = {reading.hit.id for bearer in bearers for reading in bearer.readings}
    _file_by_office([reading for reading in readings if reading.hit.id not in named], bearers)
    return bearers


def _without_misreadings(bearers: list[_Bearer], lexicon: Lexicon) -> list[_Bearer]:
    """Leave out a name that is seen once and begins with a known word that is no given name, as in "Ojciec Nowak"."""
    firsts = [lexicon.facts(bearer.name.split()[0].lower()) for bearer in bearers]
    if not any(facts.is_given for facts in firsts):  # the pack may have no list of given names
        return bearers
    return [
        bearer
        for bearer, facts in zip(bearers, firsts, strict=True)
        if len(bearer.readings) > 1 or facts.is_given or not facts.is_known
    ]


def _file_by_office(readings: Sequence[_Reading], bearers: Sequence[_Bearer]) -> None:
    """Give each article with only the surname to the sole bearer, or to the one who most often has its office."""
    offices = [Counter(found.noun for found in bearer.descriptions()) for bearer in bearers] if readings else []
    for reading in readings if bearers else ():
        spellings = {spelling for mention in reading.mentions for spelling in mention.names}
        nouns = {found.noun for found in _descriptions(reading, spellings)}
        votes = [sum(counts[noun] for noun in nouns) for counts in offices]
        if len(bearers) == 1 or 2 * max(votes) > sum(votes):
            bearers[votes.index(max(votes))].readings.append(reading)


def _by_evidence(
    name: str, readings: Sequence[_Reading], spellings: Collection[str], lexicon: Lexicon
) -> list[_Bearer]:
    from odmiana.namesakes.parting import Article, part  # NumPy is slow to import

    comparable = [reading for reading in readings if reading.lexicon is lexicon]
    articles = [
        Article(
            reading.document.content,
            tuple((mention.start, mention.end) for mention in reading.mentions),
            frozenset(found.noun for found in _descriptions(reading, spellings)),
            any(name_of(mention.names[0]).is_full for mention in reading.mentions),
        )
        for reading in comparable
    ]
    groups = [[comparable[at] for at in sorted(group)] for group in part(name, articles, lexicon)]
    # Texts in different languages share no words whoever they are about, so that is no evidence of a namesake.
    groups[0] += [reading for reading in readings if reading.lexicon is not lexicon]
    return [_Bearer("", group, spellings) for group in groups]


def _labelled(
    name: str, bearers: Sequence[_Bearer], spellings: Collection[str], ranks: dict[str, int], lexicon: Lexicon
) -> list[Group]:
    import numpy as np

    from odmiana.namesakes.bags import Bags
    from odmiana.namesakes.captions import TERMS_IN_LABEL, Labeller
    from odmiana.namesakes.parting import EMPTY_WORD

    samples = [bearer.readings[: LABELLING // len(bearers) + 1] for bearer in bearers]
    evidence = from_hits(name, [reading.hit for sample in samples for reading in sample], spellings)
    labeller, groups, start = Labeller(Bags(name, evidence, is_news=True)), [], 0
    for bearer, sample in zip(bearers, samples, strict=True):
        ids = sorted((reading.hit.id for reading in bearer.readings), key=ranks.__getitem__)
        telling = labeller.group(np.arange(start, start + len(sample)), ids)
        start += len(sample)
        occupations = _occupations(bearer.descriptions())
        subjects = [term for term in telling.terms if lexicon.facts(term.lower()).frequency < EMPTY_WORD]
        words = ", ".join(occupations or ([] if bearer.name else subjects[:TERMS_IN_LABEL]))
        terms = tuple(dict.fromkeys([*occupations, *telling.terms]))[: max(len(occupations), len(telling.terms))]
        label = " · ".join(filter(None, (bearer.name, words))) or telling.label
        groups.append(Group(label, len(ids), terms, telling.people, tuple(ids)))
    return groups


def _occupations(descriptions: Sequence[Description]) -> list[str]:
    counts = Counter(description.noun for description in descriptions)
    best = commonest(descriptions)[:DESCRIPTIONS_IN_LABEL]
    return [own.text for own in best if counts[own.noun] >= SECOND_SHARE * counts[best[0].noun]]
