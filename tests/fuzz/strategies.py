"""Texts of names, syntax and odd letters, and search bodies that are valid or nearly so."""

from hypothesis import strategies as st

from odmiana.plugin.rewriting.reranking import Asked
from tests.fuzz.checks import ODD, SYNTAX, TEXTS, WORDS

_words = st.sampled_from(WORDS)
_runs = st.builds(lambda at, length: " ".join(WORDS[at : at + length]), st.integers(0, len(WORDS)), st.integers(2, 5))
_noise = st.sampled_from(SYNTAX) | st.sampled_from(ODD) | st.text(max_size=3)
_pieces = st.one_of(_words, _runs, _runs.map(str.lower), _words.map(str.upper), _noise)
texts = st.lists(st.tuples(_pieces, st.sampled_from([" ", " ", " ", "", "-"])).map("".join), max_size=8).map("".join)
texts_in_a_file = texts.map(lambda text: text.encode(errors="ignore").decode())


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(0, 5))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(_pieces) + text[at + draw(st.integers(0, 3)) :]
    return text


def texts_of(kind):
    return texts | damaged(TEXTS.get(kind, TEXTS["pl"]))


def queries_of(kind):
    words = TEXTS.get(kind, TEXTS["pl"]).split()
    return texts | st.integers(0, len(words)).flatmap(lambda at: damaged(" ".join(words[at : at + 3])))


def _some(**choices):
    return st.fixed_dictionaries({}, optional={key: st.sampled_from(values) for key, values in choices.items()})


def _merged(*parts):
    return st.tuples(*parts).map(lambda dicts: {key: value for each in dicts for key, value in each.items()})


def _under(key, values):
    return values.map(lambda value: {key: value})


_names = st.sampled_from(["Jan Kowalski", "kowalskiego", "J. Kowalski", '"Jan Kowalski"', "Michael O'Leary"])
_around = st.lists(st.sampled_from([*SYNTAX, "budżet", "and", "a-b", "status:public", '"x y"', "-x", "x*"]), max_size=2)
_text = _under(
    "query",
    st.builds(
        lambda before, name, after, gap: " ".join(before) + gap + name + gap + " ".join(after),
        _around,
        _names,
        _around,
        st.sampled_from([" ", " ", ""]),
    ),
)
_common = _some(boost=[0, 2.5, "3"], _name=["own"], analyzer=["standard", "keyword"])
_matching = _some(operator=["and", "OR"], minimum_should_match=["75%", 2], lenient=[True], zero_terms_query=["all"])
_fuzzy = _some(fuzziness=["AUTO", 1])
_fields = _some(fields=[["text"], ["text^2", "title"], ["*"], ["t*", "status", "label"], [], "text"])
_type = _some(type=["best_fields", "most_fields", "cross_fields", "phrase", "phrase_prefix", "bool_prefix"])
_syntax = _merged(_text, _common, _fields, _some(default_operator=["and"], minimum_should_match=[2], lenient=[True]))
_field = st.sampled_from(["text", "text.analyzed", "status", "label", "missing"])
_leaves = st.one_of(
    _under("match", st.dictionaries(_field, _merged(_text, _common, _matching, _fuzzy), min_size=1, max_size=1)),
    _under("match_phrase", _under("text", _merged(_text, _common, _some(slop=[2])))),
    _under("multi_match", _merged(_text, _common, _matching, _fields, _type)),
    _under("query_string", _merged(_syntax, _type, _some(escape=[True], default_field=["text"]))),
    _under("simple_query_string", _merged(_syntax, _some(flags=["NONE", "AND|PREFIX"]))),
)
_queries = st.recursive(
    _leaves,
    lambda inner: (
        _under("bool", st.dictionaries(st.sampled_from(["must", "should", "filter"]), st.lists(inner, max_size=2)))
        | _under("dis_max", _under("queries", st.lists(inner, min_size=1, max_size=2)))
        | _under("function_score", _under("query", inner))
    ),
    max_leaves=3,
)
bodies = _merged(
    _under("query", _queries),
    _some(
        size=[0, 3],
        sort=["_score", ["rank"]],
        _source=[False, ["title"]],
        fields=[["title"]],
        docvalue_fields=[["rank"]],
        script_fields=[{}],
        highlight=[{"fields": {"text": {}}}],
    ),
)

_MARK = Asked(("Jan Kowalski",), ("text",)).mark
_hits = st.builds(lambda text: {"_score": 1.0, "_source": {"text": text}, "matched_queries": [_MARK]}, texts)
responses = st.lists(_hits, max_size=3).map(lambda hits: {"hits": {"max_score": 1.0, "hits": hits}})

_scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | texts
any_json = st.recursive(
    _scalars, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner), max_leaves=4
)


@st.composite
def spoilt(draw, value):
    """The value with one of its parts, or all of it, replaced by any JSON."""
    if not (isinstance(value, dict | list) and value and draw(st.integers(0, 4))):
        return draw(any_json)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed = value.copy()
    changed[key] = draw(spoilt(value[key]))
    return changed
