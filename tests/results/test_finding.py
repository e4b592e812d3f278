"""The type of a finding, against what audits write and what the manual says."""

import json
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from verify import Term
from verify.finding import Finding
from verify.results.finding import Results


def misfits(value, kind, place=""):
    """The places at which `value` is not of the type."""
    origin, args = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return min((misfits(value, arg, place) for arg in args), key=len)
    if is_typeddict(kind) and isinstance(value, dict):
        hints = get_type_hints(kind, localns={"Term": Term})
        odd = (value.keys() - hints.keys()) | (kind.__required_keys__ - value.keys())
        inner = (misfits(value[k], hints[k], f"{place}.{k}") for k in value.keys() - odd)
        return [f"{place}.{key}" for key in odd] + sum(inner, [])
    if origin in (list, dict) and isinstance(value, origin):
        items = value.values() if origin is dict else value
        return sum((misfits(item, args[-1], place) for item in items), [])
    if origin is Literal:
        return [] if value in args else [place]
    plain = {Any: object, float: int | float}.get(origin, origin)
    return [] if not is_typeddict(kind) and isinstance(value, plain) else [place]


@pytest.mark.parametrize(
    "command",
    [
        ("run", "lipschitz_prox", "l1_geometry.convexity"),
        ("check", "x*(1 - x) <= C", "--sharpen", "C"),
        ("check", "a*x^2 <= x", "--where", "x > 0"),
    ],
)
def test_what_a_command_writes_has_the_type(cli, command):
    results = cli(*command, "--json", "--effort", "quick", "--jobs", 1).json
    assert misfits(results, Results) == []
    results["claims"][0]["ratio"]["low"] = 0.5
    assert misfits(results, Results) == [".claims.ratio.low"]


def test_a_file_of_the_first_release_has_the_type():
    stored = json.loads(Path(__file__).with_name("format-1.json").read_bytes())
    assert misfits(stored, Results) == []


def test_the_manual_names_every_field():
    manual = (Path(__file__).parents[2] / "docs" / "results.md").read_text("utf-8")
    assert [field for field in Finding.__annotations__ if f"`{field}`" not in manual] == []
