"""A digest of each field of a finding, by which a replay notices an edit. It is no signature."""

import json
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from verify.results.finding import Finding

_UNSEALED = ("digest", "seconds", "seconds_to_witness")
_FLOATS_IN_0_1 = ("picture", "profiles", "ratio", "share")  # all numbers below these keys


def _digest(value: Any) -> str:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=4).hexdigest()


def _by_value(value: Any) -> Any:
    """JSON has one kind of number, so a tool such as jq may write 1.0 as 1, and 1e22 in full."""

    def number(written: str) -> float:
        return float(written) + 0.0  # which makes -0.0 into 0.0

    return json.loads(json.dumps(value), parse_int=float, parse_float=number)


def _as_in_0_1(key: str, value: Any, floats: bool = False) -> Any:
    """Version 0.1 digested 1.0 and 1 differently. This gives back the floats that it wrote."""
    floats = floats or key in _FLOATS_IN_0_1
    if isinstance(value, dict):
        return {inner: _as_in_0_1(inner, item, floats) for inner, item in value.items()}
    if isinstance(value, list):
        return [_as_in_0_1(key, item, floats) for item in value]
    return float(value) if floats and type(value) is int else value


def sealed(finding: Finding, known: Mapping[str, str] = {}) -> Finding:
    """`known` holds the digests of fields that have not changed since they were taken."""
    fields = {key: value for key, value in finding.items() if key not in _UNSEALED}
    digests = {key: known.get(key) or _digest(_by_value(value)) for key, value in fields.items()}
    return finding | {"digest": digests}


def altered(finding: Finding) -> list[str]:
    """The fields that were changed, added or removed since the finding was sealed."""
    then, now, fields = finding["digest"], sealed(finding)["digest"], dict(finding)

    def kept_from_0_1(key: str) -> bool:
        spellings = (fields[key], _as_in_0_1(key, fields[key])) if key in now else ()
        return any(then.get(key) == _digest(spelling) for spelling in spellings)

    return [key for key in now | then if now.get(key) != then.get(key) and not kept_from_0_1(key)]
