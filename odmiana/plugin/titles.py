"""The words of a query that describe a person. They order the hits, and no hit needs them."""

from collections import Counter
from collections.abc import Sequence

from odmiana.engines.protocol import Engine
from odmiana.engines.query import AllOf, Clause, Query, Scored, SequenceClause, WordClause, naming
from odmiana.people.found import Found
from odmiana.plugin.terms import QueryPart, Term, TermMaker
from odmiana.plugin.word import Word

BESIDE_NAME, HOLDER, ANYWHERE = 8.0, 8.0, 1.0
"""Added where the title stands before the name, where its usual holder is named, and where it stands at all."""
OFFICE_TAIL = 2
"""How many words may stand between an office and its holder's name."""
MOST_BEARERS = 6
"""How many bearers of a surname are asked about, the commonest first."""


def titles_of(parts: Sequence[QueryPart]) -> dict[int, QueryPart]:
    """The place of each title in the query, with the name that it describes."""
    described: dict[int, QueryPart] = {}
    for at in reversed(range(len(parts) - 1)):
        name = described.get(at + 1, parts[at + 1])
        if not parts[at].term.person and _describes(parts[at].words[0], name):
            described[at] = name
        elif not parts[at].term.person and parts[at].words[0].is_office and (holder := _after_office(parts[at + 1 :])):
            described[at] = holder
    for at in range(1, len(parts)):  # Jan Novák, Ph.D.
        name = described.get(at - 1, parts[at - 1])
        if name.term.person and not parts[at].term.person and parts[at].words[0].is_title:
            described.setdefault(at, name)
    return described


def _after_office(parts: Sequence[QueryPart]) -> QueryPart | None:
    """The full name that follows the rest of an office, as in *minister zdrowia Jan Nowak*."""
    for part in parts[: OFFICE_TAIL + 1]:
        if part.term.person:
            return part if len(part.words) > 1 and not part.is_inflected else None
        if part.words[0].is_function_word:
            break
    return None


def _describes(word: Word, name: QueryPart) -> bool:
    first = name.words[0]
    if not name.term.person:
        is_given = first.is_given_name and not (first.is_initial or first.facts.is_place)
        if word.is_title:
            return is_given or (first.is_capitalised and not first.is_title)
        return word.is_office and is_given and not word.is_capitalised  # Pan Tadeusz is a book.
    if word.is_title or (word.is_in_other_script and word.is_form_of_office):
        return True
    # The two must agree in case, because *minister Tuska* is not Tusk.
    if name.is_inflected:
        return word.is_form_of_office and not word.is_office
    is_womans = name.term.person.name.gender == "f"  # Her surname may be the same in every case.
    return word.is_office or (word.is_form_of_office if is_womans else word.is_noun_for_one_man)


def apply_title(title: Word, name: QueryPart, terms: TermMaker, engine: Engine) -> list[Clause]:
    """Bonuses for the documents that give the person this title, and for those about the bearer who usually has it."""
    forms = terms.forms(title.text)
    last, gaps = terms.forms(name.words[-1].text)[0], max(1, len(name.words) - 1)
    anywhere = WordClause(forms[0])
    bonuses: list[Clause] = [Scored(anywhere, ANYWHERE), Scored(SequenceClause((*forms, last), gaps), BESIDE_NAME)]
    person = name.term.person
    if person and len(name.words) == 1 and (holder := _holder(forms, person, terms, engine)):
        held = [own.spelling for own in person.accepted if own.given_words[:1] == (holder,)]
        bonuses.append(Scored(naming(held), HOLDER))
        if title.is_title:
            _leave_out_other_initials(name.term, person, holder, anywhere)
    return bonuses


def _leave_out_other_initials(term: Term, person: Found, holder: str, title: Clause) -> None:
    """A short title stands where an initial would, so *K. Nowak* is not *ks. Nowak* if the priest is Leon."""
    initials = [name for name in person.accepted if name.given_words and len(name.given_words[0]) == 1]
    if others := {name for name in initials if name.given_words[0] != holder[0]}:
        rest = naming([name.spelling for name in person.accepted if name not in others])
        only_others = AllOf((naming(sorted(name.spelling for name in others)),), (rest, title))
        term.clause = AllOf((term.clause,), (only_others,))


def _holder(title: list[tuple[str, ...]], person: Found, terms: TermMaker, engine: Engine) -> str | None:
    """The given name that most often stands between the title and the surname, if there is a choice."""
    documents: Counter[str] = Counter()
    written = {}
    for name in person.accepted:
        if name.surname and name.given_words and len(given := name.given_words[0]) > 1:
            documents[given] += person.documents[name]
            written[given] = name.unfolded(given).capitalize()
    if not documents or len({name.given_words[0] for name in person.accepted if name.given_words}) < 2:
        return None
    bearers = [given for given, _ in documents.most_common(MOST_BEARERS)]
    surname = terms.forms(person.typed)[0]
    asked: list[Clause] = [SequenceClause((*title, terms.forms(written[own])[0], surname)) for own in bearers]
    counts = list(engine.count(Query(WordClause(surname)), asked).parts)
    return bearers[counts.index(max(counts))] if any(counts) else None
