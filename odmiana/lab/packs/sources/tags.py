"""Grammar in the words of the Polish dictionary, so that what the extractor learns in one language serves all."""

_CLASSES = {
    "NOUN": "subst",
    "ADJ": "adj",
    "ADP": "prep",
    "CCONJ": "conj",
    "SCONJ": "comp",
    "PART": "part",
    "ADV": "adv",
}


def grammar_tags(word_class: str, gender: str, number: str, case: str, is_animate: bool, is_past: bool) -> list[str]:
    """Make a common word's tags from its features, named as in Universal Dependencies."""
    if word_class in ("VERB", "AUX"):
        if not is_past:
            return ["common", "class:fin", "fin:sg:ter" if number == "Sing" else "fin:pl:ter"]
        agreement = {"Masc": "sg:m1.m2.m3", "Fem": "sg:f"}.get(gender, "sg:n") if number == "Sing" else "pl:m1"
        return ["common", "class:praet", f"praet:{agreement}:ter"]
    tags = ["common", f"class:{_CLASSES.get(word_class, 'other')}"]
    if word_class == "NOUN":
        kind = {"Masc": "m1" if is_animate else "m3", "Fem": "f"}.get(gender, "n")
        tags.append(f"noun:{kind}")
        tags.append("noun:pl" if number != "Sing" else f"noun:sg:{case}:{kind}" if kind in ("m1", "f") else "noun:sg")
    return tags
