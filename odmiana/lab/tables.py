"""The pack's tables of names and words."""

from collections import defaultdict
from os.path import commonprefix

import msgspec

from odmiana.lab.lexicon import Lexicon
from odmiana.lab.material import Material
from odmiana.lab.patterns import Patterns
from odmiana.packs.schema import Grammar
from odmiana.packs.table import encode_table
from odmiana.text import fold

# Of names in news, by case. Women are a quarter of them, and families few.
CASE_SHARES = (0.60, 0.22, 0.025, 0.06, 0.065, 0.025, 0.005)
GROUP_SHARES = (0.75, 0.24, 0.01)


def build_tables(material: Material) -> dict[str, bytes]:
    lexicon = Lexicon(material)
    patterns = Patterns(lexicon)
    names = lexicon.names()
    tables = {
        "names": names,
        "guesses": lexicon.guesses(),
        "rules": patterns.rules(names),
        "endings": patterns.endings(),
        "words": {word: sorted(tags) for word, tags in material.tags.items() if tags},
        "stems": _stems(material.common_words),
    }
    diminutives = {fold(short): tuple(sorted(map(fold, formal))) for short, formal in sorted(material.diminutives.items())}
    slot_shares = tuple(group * case for group in GROUP_SHARES for case in CASE_SHARES)
    grammar = Grammar(lexicon.paradigms, patterns.patterns, diminutives, slot_shares)
    return {"grammar": msgspec.msgpack.encode(grammar)} | {name: encode_table(table) for name, table in tables.items()}  # type: ignore[arg-type]


def _stems(words: list[list[str]]) -> dict[str, list[tuple[str, ...]]]:
    stems: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for forms in words:
        plain = list(dict.fromkeys(fold(form) for form in forms if form.isalpha()))
        if len(plain) > 1:
            stem = commonprefix(plain)
            stems[stem].add(tuple(form[len(stem) :] for form in (plain[0], *sorted(plain[1:]))))
    return {stem: sorted(endings) for stem, endings in stems.items()}
