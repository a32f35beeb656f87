"""What the words of running text add to the dictionary: more names, their paradigms, and who is well known."""

from collections import Counter
from collections.abc import Container

from odmiana.lab.packs.grammar import forms_by_base
from odmiana.lab.packs.lexicon import NameInventory
from odmiana.lab.packs.material import FOREIGN, NATIVE, ORIGINS, Material
from odmiana.packs.schema import CASES, EVERY_CASE, GIVEN_F, GIVEN_M, KINDS, SURNAME_F, SURNAME_M

GENITIVE, INSTRUMENTAL = 1 << CASES.index("gen"), 1 << CASES.index("inst")
TELLING = (1 << CASES.index("loc")) - 1
"""The cases before the locative. The locative's ending is shared by men and things."""
USUAL_PARADIGM = 15
"""A paradigm is tried on any word once this many dictionary names follow it."""
NAME_PER_INSTRUMENTAL = 12
"""How many times a name stands in the nominative for once in the instrumental."""
POPULAR = 6e-4
LEAST_FREQUENCY = 3e-8
COMMON_AS_SURNAME = 3e-7
"""The share of people named by a common word that no list of surnames has."""
OTHER_ORIGIN = 0.15
"""How much of a name's share is left among the people of the origin that it is not typical of."""
KNOWN_IN_ENGLISH = 0.3
"""A surname is typically foreign if English has it this often beside the language itself."""
OWN_WORD = 3
"""How much commoner a surname that is the language's own word is than its twin with another vowel."""
TWIN, LEAST_TWINNED = 0.005, 2e-6
"""How common a feminine twin is beside the man's name, and how common his must be to have one."""
TWINNED_AFTER = "bdflmnprtvбвдлмнр"
USUAL_APOSTROPHE = 0.3
"""After other letters than SILENT, how frequent it must be beside the plain form to be the usual one."""
SILENT = ("e", "y")
"""The last letters after which an apostrophe is usual."""


def add_attested_names(lexicon: NameInventory) -> None:
    """Take as a surname any word outside the dictionary that running text declines like a man's."""
    material = lexicon.material
    frequencies, tags = material.frequencies, material.tags
    unknown = {word for word in frequencies if all(":" in tag or tag in ("city", "town") for tag in tags[word])}
    uses = Counter(number for (_, kind), numbers in lexicon.listed.items() if kind == SURNAME_M for number in numbers)
    usual = [
        number
        for number, count in uses.most_common()
        if count >= USUAL_PARADIGM and len(lexicon.paradigms[number].cut) < 2 and not material.classes
    ]
    found = {}
    explained: set[str] = set()
    # Shorter words go first, so that a name's own forms (Шрёдера, Trumpova) are not taken for more names.
    words = (word for word in unknown if frequencies[word] > LEAST_FREQUENCY and len(word) > 2)
    for base in sorted(words, key=lambda word: (len(word), word)):
        if base in explained:
            continue
        number, seen = _best_attested(lexicon, base, [*lexicon.guess(base, SURNAME_M), *usual], unknown)
        # Firms and towns share a man's dative and instrumental, but seldom his genitive.
        genitive = sum(frequencies[form] for form, cases in seen.items() if cases & GENITIVE)
        if len(seen) >= 3 and 0.05 < genitive / frequencies[base] < 3:
            found[base] = frequencies[base] ** 0.5
            if not material.classes or (base, SURNAME_M) not in lexicon.listed:
                lexicon.listed[base, SURNAME_M] = [number]
            if material.classes:
                explained.update(form for own in lexicon.odds(base, SURNAME_M) for form in lexicon.forms(base, own))
            for form in seen:
                tags[form].add(f"declined:{min(len(seen), 4)}")
    material.add_names(found, [SURNAME_M], FOREIGN, 0.08)
    material.add_surnames(found, FOREIGN, 0.02)
    material.add_names(found, [GIVEN_M], FOREIGN, 0.02)


def add_labelled_paradigms(lexicon: NameInventory) -> None:
    """Where labelled texts give a man's name forms that its likeliest class lacks, choose the class that has them."""
    material = lexicon.material
    pairs = [(text.text[span.start : span.end], span.base) for text in material.texts for span in text.spans]
    for (base, is_last), forms in sorted(forms_by_base([*pairs, *material.pairs]).items()):
        kind = SURNAME_M if is_last else GIVEN_M
        if (base, kind) not in material.paradigms and material.shares[kind, NATIVE].get(base):
            classes = lexicon.finder.weights(lexicon.finder.of_word(base), kind)
            numbers = [*lexicon.guess(base, kind), *(lexicon.class_numbers[at] for at in classes)]
            best, seen = _best_attested(lexicon, base, numbers, forms)
            if seen and best != numbers[0]:
                lexicon.listed[base, kind] = [best]


def add_common_paradigms(lexicon: NameInventory) -> None:
    """A surname that is a common word declines like that word (Кіт, Кота), or else by its ending (Кіта)."""
    material = lexicon.material
    common = {word for word, tags in material.tags.items() if "common" in tags}
    lemmas = {forms[0] for forms in material.common_words if forms[0] in material.frequencies}
    feminine = set(map(material.recipe.conventions.feminine, lemmas))
    for kind, words in ((SURNAME_M, lemmas), (SURNAME_F, feminine - lemmas)):
        shares = material.shares[kind, NATIVE]
        for base in sorted(common & (words | shares.keys())):
            if (base, kind) not in lexicon.listed:
                numbers = [lexicon.class_numbers[at] for at in lexicon.finder.best_known(base, kind, common)]
                if numbers and (guessed := next(iter(lexicon.guess(base, kind)))) not in numbers:
                    lexicon.listed[base, kind] = [numbers[0], guessed]
                    shares[base] = max(shares[base], COMMON_AS_SURNAME)


def add_city_paradigms(lexicon: NameInventory) -> None:
    """A city may decline otherwise than the surname that is spelt like it, as running text shows: Харків, Харкова."""
    material = lexicon.material
    for base in sorted(word for word, tags in material.tags.items() if "city" in tags):
        if base in material.frequencies and (known := lexicon.finder.best_known(base, SURNAME_M, material.frequencies)):
            usual = lexicon.listed.get((base, SURNAME_M)) or list(lexicon.guess(base, SURNAME_M))
            if others := [lexicon.class_numbers[at] for at in known if lexicon.class_numbers[at] not in usual]:
                lexicon.listed[base, SURNAME_M] = [*usual, *others]


def favour_own_words(lexicon: NameInventory) -> None:
    """Кота is a form of Кіт and of Кот. Foreign lists bring the second, but the language's own word is likelier."""
    material = lexicon.material
    shares = material.shares[SURNAME_M, NATIVE]
    for (base, kind), numbers in lexicon.listed.items():
        if kind == SURNAME_M and base in shares and "common" in material.tags.get(base, ()):
            genitives = (form for form, cases in lexicon.forms(base, numbers[0]).items() if cases & GENITIVE)
            twin = next(genitives, base)[:-1]
            if len(twin) == len(base) and "common" not in material.tags.get(twin, ()):
                shares[base] = max(shares[base], OWN_WORD * shares.get(twin, 0))


def add_irregular_surnames(lexicon: NameInventory) -> None:
    """A man's given name that no class declines is as irregular when it stands last: Иисус Христос, Иисуса Христа."""
    regular = set(lexicon.class_numbers)
    for (base, kind), numbers in list(lexicon.listed.items()):
        if kind == GIVEN_M and regular.isdisjoint(numbers):
            lexicon.listed.setdefault((base, SURNAME_M), numbers)


def add_apostrophes(lexicon: NameInventory) -> None:
    """Spelling does not show whether a final letter is silent, but one `Mike'a` in running text does."""
    frequencies = lexicon.material.frequencies
    apostrophed = [
        number for number, paradigm in enumerate(lexicon.paradigms) if any("'" in ending for ending in paradigm.endings)
    ]
    apostrophed.sort(key=lambda number: -"".join(list(lexicon.paradigms[number].endings)[:6]).count("'"))
    for base in sorted({word.partition("'")[0] for word in frequencies if "'" in word[3:]}):
        number, seen = _best_attested(lexicon, base, [*lexicon.guess(base, SURNAME_M), *apostrophed], frequencies, "'")
        genitive = sum(frequencies[form] for form, cases in seen.items() if cases & GENITIVE)
        if genitive:
            # Before some endings the silent letter may drop instead: Mikiem.
            _, shortened = _best_attested(lexicon, base[:-1], list(lexicon.guess(base[:-1], SURNAME_M)), frequencies)
            variants = {
                form: cases for form, cases in shortened.items() if cases & TELLING == INSTRUMENTAL and form != base
            }
            forms = {**lexicon.forms(base, number), **variants}
            # Writers also put one after a letter that is sounded. Such a form is read, but never written: James'a.
            if not base.endswith(SILENT) and genitive < USUAL_APOSTROPHE * frequencies.get(base + "a", 0):
                plain = [lexicon.forms(base, own) for own in lexicon.odds(base, SURNAME_M)]
                usual = next((own for own in plain if base + "a" in own), {})
                forms = usual | {form: cases for form, cases in forms.items() if "'" in form or not usual}
            number = lexicon.number(base, forms)
            lexicon.listed.setdefault((base, GIVEN_M), [number])
            lexicon.listed.setdefault((base, SURNAME_M), [number])


def _best_attested(
    lexicon: NameInventory, base: str, numbers: list[int], words: Container[str], mark: str = ""
) -> tuple[int, dict[str, int]]:
    """The first of the paradigms with the most forms among the words, and those forms. They must hold `mark`."""
    options = [
        (
            number,
            {
                form: cases
                for form, cases in lexicon.forms(base, number).items()
                if cases & (EVERY_CASE if mark else TELLING) and form in words and mark in form
            },
        )
        for number in numbers
        if base.endswith(lexicon.paradigms[number].cut)
    ]
    return max(options, key=lambda option: len(option[1]))


def add_fame(lexicon: NameInventory) -> None:
    """Weigh names by their frequency. The instrumental tells, since a base form may be another word's form."""
    material = lexicon.material
    frequencies = {word: share for word, share in material.frequencies.items() if "common" not in material.tags[word]}
    for kind in KINDS:
        fame = {
            base: min(frequencies[base], 10 * frequencies[form]) ** 0.7
            for (base, listed_kind), numbers in lexicon.listed.items()
            if listed_kind == kind and base in frequencies
            for form, cases in lexicon.forms(base, numbers[0]).items()
            if cases & TELLING == INSTRUMENTAL and form in frequencies
        }
        material.add_names(fame, [kind], NATIVE, 0.1)
        material.add_names(fame, [kind], FOREIGN, 0.03)


def doubt_oblique_lookalikes(lexicon: NameInventory) -> None:
    """Пушкина is frequent as a man's genitive. As a name of its own it is only as frequent as Пушкиной says."""
    material = lexicon.material
    frequencies, as_forms = material.frequencies, _frequencies_as_forms(lexicon)
    unheard = min(frequencies.values(), default=0) / 3
    for (kind, origin), shares in material.shares.items():
        for base in shares.keys() & as_forms.keys():
            paradigms = [lexicon.forms(base, number) for number in lexicon.odds(base, kind)]
            own = [form for forms in paradigms for form, cases in forms.items() if cases & INSTRUMENTAL]
            if declined := [frequencies.get(form, 0) for form in own if form != base]:
                as_name = NAME_PER_INSTRUMENTAL * max(declined) + unheard
            else:  # it has no other form to tell by, so it keeps what the other name does not explain
                as_name = max(frequencies[base] - as_forms[base], unheard)
            counted = material.counted[kind].get(base, 0) if origin == FOREIGN else 0
            shares[base] = counted + (shares[base] - counted) * min(1, as_name / frequencies[base]) ** 0.7


def _frequencies_as_forms(lexicon: NameInventory) -> dict[str, float]:
    """The words of running text that are also other cases of listed names, and how often they may be just that."""
    material, frequencies = lexicon.material, lexicon.material.frequencies
    found: dict[str, float] = {}
    for kind in (GIVEN_M, GIVEN_F, SURNAME_M):
        names = material.shares[kind, NATIVE].keys() | material.shares[kind, FOREIGN].keys()
        for base in names & frequencies.keys():
            for form, cases in lexicon.forms(base, next(iter(lexicon.odds(base, kind)))).items():
                # A word that is far more frequent than the name cannot owe much to it.
                if form != base and cases & EVERY_CASE and 0 < frequencies.get(form, 0) < 4 * frequencies[base]:
                    found[form] = max(found.get(form, 0), frequencies[base] / 2)
    return found


def doubt_given_names_as_surnames(material: Material) -> None:
    """A popular given name owes its frequency to that role, whatever list of surnames it is in too."""
    for origin in ORIGINS:
        men, women = material.shares[GIVEN_M, origin], material.shares[GIVEN_F, origin]
        for kind in (SURNAME_M, SURNAME_F):
            shares = material.shares[kind, origin]
            for base in shares.keys() & (men.keys() | women.keys()):
                if (given := max(men.get(base, 0), women.get(base, 0))) > POPULAR:
                    counted = material.counted[kind].get(base, 0) if origin == FOREIGN else 0
                    shares[base] = min(shares[base], max(counted, given / 20))


def part_natives_from_foreigners(material: Material) -> None:
    """Frequency in the language lifts a name among people of both origins, but mostly belongs to one: Karel, Marx."""
    for kind in (GIVEN_M, GIVEN_F):
        natives, foreigners = material.shares[kind, NATIVE], material.shares[kind, FOREIGN]
        for base, share in foreigners.items():
            if natives.get(base, 0) > share:
                counted = material.counted[kind].get(base, 0)
                foreigners[base] = counted + (share - counted) * OTHER_ORIGIN
    for kind in (SURNAME_M, SURNAME_F):
        natives = material.shares[kind, NATIVE]
        for base in natives.keys() & material.frequencies.keys():
            if material.english.get(base, 0) > KNOWN_IN_ENGLISH * material.frequencies[base]:
                natives[base] *= OTHER_ORIGIN


def add_women_named_after_men(material: Material) -> None:
    """Most men's given names have a rare feminine twin, which the lists lack: Václav, Václava."""
    ending = "a" if material.recipe.script == "latin" else "а"
    for origin in ORIGINS:
        for name, share in material.shares[GIVEN_M, origin].items():
            if share > LEAST_TWINNED and name[-1] in TWINNED_AFTER:
                material.shares[GIVEN_F, origin][name + ending] += share * TWIN


def add_gold_names(material: Material) -> None:
    bases = {base for _, base in material.pairs} | {span.base for text in material.texts for span in text.spans}
    surnames = Counter(words[-1] for words in map(str.split, sorted(bases)) if len(words) > 1)
    given = Counter(words[0] for words in map(str.split, sorted(bases)) if len(words) > 1)
    material.add_names(
        {name: 1 for name in given if not material.shares[GIVEN_F, FOREIGN].get(name.lower())},
        [GIVEN_M],
        FOREIGN,
        0.02 * bool(material.classes),
    )
    for origin in ORIGINS:
        material.add_surnames({name.lower(): count for name, count in surnames.items()}, origin, 0.01)
