"""Putting a name that has been read into any case."""

from odmiana.names.morphology.declension import Declension
from odmiana.names.morphology.readings import Parse
from odmiana.packs.customs import CUSTOMS
from odmiana.packs.schema import CASES, GIVEN_F, GIVEN_M, PLURAL, SURNAME_M


def inflected(parse: Parse, declension: Declension, *, plural: bool = False, choice: int = 0) -> list[str]:
    """The name in each of CASES and the further ones. `choice` picks a less usual way to decline it."""
    written = parse.written
    names = [written.gaps[0]] * (len(CASES) + len(written.conventions.further_cases))
    for at, (base, shape, is_surname) in enumerate(zip(parse.bases, written.shapes, parse.surnames, strict=True)):
        if shape != "word" or _stays(parse, at) or at in written.undeclined:
            forms = (base,) * len(names)
        elif plural and is_surname:
            forms = declension.forms(base, SURNAME_M, choice)[len(CASES) :]
        else:
            kind = (GIVEN_F if parse.gender == "f" else GIVEN_M) + SURNAME_M * is_surname
            forms = declension.singular(base, kind, choice)
        respelt = {form: written.respelt_piece(at, form) + written.gaps[at + 1] for form in set(forms)}
        names = [name + respelt[form] for name, form in zip(names, forms, strict=True)]
    return names


def _stays(parse: Parse, at: int) -> bool:
    """Whether this half of a double name leaves the ending to the other."""
    written = parse.written
    if written.gaps[at + 1] != "-" or parse.surnames[at]:
        return False
    # In a double given name only a woman's first half may decline: Anny-Marii, but Jean-Claude'a.
    return not (parse.gender == "f" and parse.bases[at][-1] in CUSTOMS.declining_first_halves)


def nominative(parse: Parse, declension: Declension) -> str:
    """The name's own words in the nominative, so that a family stays plural."""
    if not parse.is_plural:
        return parse.base
    if PLURAL in parse.slots:
        return parse.written.joined(parse.written.respelt(parse.written.words))
    return inflected(parse, declension, plural=True)[0]
