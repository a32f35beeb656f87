"""What must hold for any input. The tests feed these from hypothesis, and `scripts/fuzz.py` from atheris."""

import copy
from contextlib import suppress
from functools import cache
from itertools import pairwise

import msgspec

import odmiana
from odmiana.errors import InputError
from odmiana.labels import Label

TEXTS = {
    "pl": "Nagrodę wręczono Janowi Kowalskiemu przy ul. Jana Pawła II. Anna i Piotr Nowakowie oraz J. K. Wilk milczą.",
    "cs": "Premiér jednal s Andrejem Babišem a Petrou Novákovou. Babišův návrh podpořil Ludwig van Beethoven ml.",
    "sl": "Predsednik je govoril z Janezom Janšo in Tanjo Fajon. Janšev predlog je podprl Borut Pahor.",
    "ru": "Президент встретился с Владимиром Владимировичем Петровым и А. С. Пушкиной. Петров молчал.",
    "uk": "Прем'єр розмовляв із Володимиром Зеленським та Юлією Тимошенко. Зеленський поїхав до Києва.",
    "bg": "Президентът разговаря с Бойко Борисов и Корнелия Нинова. Борисов замина за София.",
    "taxon": "In the genus Lasius only L. niger (Linnaeus, 1758) and Prenolepis (Nylanderia) vividula Erin subsp. "
    "guatemalensis Forel var. itinerans Forel sting. Pseudomyrma arboris-sanctae Emery, latinoda Mayr sp. nov. LASIUS",
}
LABELS = (
    Label("Wilk", "no"),
    Label("Nagrodę", "yes"),
    Label("Kim Dżong Una", "yes", "Kim Dżong Un"),
    Label("van Beethoven", "yes"),
    Label("J. K.", "yes"),
    Label("R2 D2", "yes"),
    Label("Петров", "no"),
    Label("Бойко", "yes", "Бойко Борисов"),
    Label("Lasius niger", "no", kind="taxon"),
    Label("Quercus robur", "yes", kind="taxon"),
)
SYNTAX = (
    *"\"'*?~^:\\/+-!(){}[]<>=|&%_;,.„”«»’#$@",
    *("AND", "OR", "NOT", "NEAR(", "TO", "&&", "||", "--", "text:", "_id:", "*:*", "~2", "^3", ".*", "''"),
)
ODD = (*"\0\t\n\r\x1f\x85\u00a0\u00ad\u0301\u0345\u200b\u200d\u2028\ufeff\ud800İıßŉǅﬁⅫ²½ª٣中😀‐ʼͺ", "\r\n")
WORDS = tuple(dict.fromkeys(" ".join([*TEXTS.values(), *(label.text for label in LABELS)]).split()))
KINDS = tuple(TEXTS)


@cache
def finder(kind, labelled):
    labels = LABELS if labelled else None
    return odmiana.Taxa(labels=labels) if kind == "taxon" else odmiana.load(kind, labels=labels)


def filled(target, kind, labelled):
    """An index of one language, of `all` of them, or of taxa."""
    settings = {"kind": kind} if kind == "taxon" else {} if kind == "all" else {"lang": kind}
    index = odmiana.Index(target, labels=LABELS if labelled else None, **settings)
    kinds = [own for own in KINDS if own != "taxon"] if kind == "all" else [kind]
    index.add([{"id": own, "title": TEXTS[own][:40], "text": TEXTS[own]} for own in kinds])
    return index


def check_extraction(finder, text):
    mentions = finder.extract(text, **{"cited" if finder.code == "taxon" else "eponyms": True})
    for mention in mentions:
        assert 0 <= mention.start < mention.end <= len(text)
        assert text[mention.start : mention.end] == mention.text == mention.text.strip()
        assert mention.base.strip()
    # An eponym is a second reading of its words, so it may overlap a person.
    assert all(one.end <= other.start for one, other in pairwise(own for own in mentions if not own.eponym))


def check_search(index, query, **options):
    with suppress(InputError):
        results = index.search(query, explain=True, panel=True, **options)
        assert len(results.hits) == results.total
        for passage in (own for hit in results.hits for own in (hit.title, *hit.snippets) if own):
            assert all(0 <= start < end <= len(passage.text) for start, end in passage.highlights)
        msgspec.json.encode(results)  # as the command and the API must
    with suppress(InputError):
        assert all(person.documents for person in index.people(query))


def check_rewriting(rewriter, body, response):
    """Returns the rewritten body, or None for a refusal."""
    original = copy.deepcopy((body, response))
    rewritten = None
    with suppress(InputError):
        rewritten = rewriter.rewrite(body)
        assert rewritten.keys() == body.keys()
        rewriter.finish(rewriter.plan(body), response)
    with suppress(InputError):
        rewriter.rerank(response)
    assert (body, response) == original
    return rewritten
