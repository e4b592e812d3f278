"""A finding in plain lines of text, for the terminal and for pytest."""

from collections.abc import Iterator, Mapping
from typing import Any

from verify.numeric.rounding import DOWN, UP
from verify.results.finding import Example, Finding
from verify.results.numbers import bracket_end
from verify.results.reasons import Reasons

DIGITS = 6


def printable(text: str) -> str:
    """A control character in a user's text must not steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _end(number: str, way: int) -> str:
    prefix, x = bracket_end(number, way, DIGITS, 2)
    return prefix + format(x, "e" if prefix or abs(x.adjusted()) >= DIGITS else "f")


def bracket(finding: Finding) -> str:
    low, high = finding["ratio"]["low"], finding["ratio"]["high"]
    if finding["sharp"] and high:
        return f"{_end(high, UP)} (30 digits)"
    if low is None:
        return "" if high is None else f"<= {_end(high, UP)}"
    if high is None:
        return f">= {_end(low, DOWN)}"
    return f"[{_end(low, DOWN)}, {_end(high, UP)}]"


def derived(finding: Finding, most: int = 60) -> str:
    bound = finding["derived"] or ""
    if bound == finding["printed"]:
        return "as printed"
    return bound if len(bound) <= most else bound[: most - 1] + "…"


def has_no_instance(finding: Finding) -> bool:
    """Whether the claim is proved, but no instance is known to meet its hypotheses."""
    return finding["verdict"] == "proved" and "statement" in finding and not finding["worst"]


def verdict(finding: Finding) -> str:
    return finding["verdict"] + ", no instance found" * has_no_instance(finding)


def headline(finding: Finding) -> str:
    said, expected = f"{finding['id']}: {verdict(finding)}", finding["expected"]
    if finding["as_expected"]:
        return f"{said}, as expected" if expected == "refuted" else said
    return said if expected == "proved" else f"{said} (expected: {expected})"


def echo(finding: Finding) -> list[str]:
    return finding.get("echo", "").splitlines()


def _value(value: Any) -> str:
    return f"({', '.join(map(_value, value))})" if isinstance(value, list) else str(value)


def values(named: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {_value(value)}" for name, value in named.items())


def instance(shown: Example) -> Iterator[str]:
    if shown["words"]:
        yield shown["words"]
    if shown["values"]:
        yield f"at {values(shown['values'])}"
    if knobs := {name: x for name, x in shown["knobs"].items() if name not in shown["values"]}:
        yield f"in the family {shown['family']}, with {values(knobs)}"
    yield f"left  = {shown['left']}"
    yield f"bound = {shown['bound']}"


def remarks(finding: Finding) -> list[str]:
    """What a row of the table cannot say."""
    lines = []
    if finding["counterexample"]:
        parts = [part["text"] for part in finding["statement"]["parts"]]
        lines.append(f"{'not all true' if parts[1:] else 'false'}: {'; '.join(parts)}")
        lines += instance(finding["counterexample"])
    elif finding["reason"]:
        lines.append(finding["reason"])
    elif not finding["as_expected"]:
        lines.append("The verdict is not the one that its module expects.")
    if (units := finding.get("units")) and units["flagged"]:
        lines.append(f"units: {Reasons(finding).in_symbols(units['words'])}")
    if constant := finding.get("constant"):
        ends = f"[{constant['low'] or 'unknown'}, {constant['high'] or 'unknown'}]"
        lines.append(f"best constant: {constant['exact'] or f'in {ends}'}")
    return lines
