"""What a newcomer to the source can rely on."""

import ast
import inspect
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import pytest

import odmiana

ROOT = Path(odmiana.__file__).parent
LEAST_WORDS = 4


def type_names(module):
    """Classes at any depth, and aliases such as `Span = tuple[int, int]`."""
    yield from (node.name for node in ast.walk(module) if isinstance(node, ast.ClassDef))
    for node in module.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Subscript() | ast.BinOp()) if (
                name[0].isupper() and not name.isupper()
            ):
                yield name


def test_no_two_types_share_a_name():
    homes = defaultdict(list)
    for path in ROOT.rglob("*.py"):
        for name in type_names(ast.parse(path.read_text(encoding="utf-8"))):
            homes[name].append(str(path.relative_to(ROOT)))
    assert {"Index", "Clause"} <= homes.keys()
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def public_members(public):
    for base in public.__mro__ if inspect.isclass(public) else ():
        for name, member in vars(base).items() if base.__module__.startswith("odmiana") else ():
            if name[0] != "_" and (inspect.isroutine(member) or isinstance(member, property | cached_property)):
                yield f"{base.__name__}.{name}", member


@pytest.mark.parametrize("name", odmiana.__all__)
def test_a_public_name_and_its_methods_have_docstrings(name):
    public = getattr(odmiana, name)
    documented = {name: public, **dict(public_members(public))}
    assert [own for own, member in documented.items() if len((member.__doc__ or "").split()) < LEAST_WORDS] == []
