"""A finding in plain lines of text, for the terminal and for pytest."""

from collections.abc import Callable, Iterator

from verify.numeric.rounding import DOWN, UP
from verify.results.coverage import best_constant, covered, proved_for
from verify.results.finding import (
    Described,
    ErratumRecord,
    Example,
    Finding,
    Formula,
    Horizons,
    Interval,
)
from verify.results.numbers import bracket_end
from verify.results.reasons import Reasons
from verify.results.severity import as_text, qualifiers

DIGITS = 6


def printable(text: str) -> str:
    """A control character in a user's text must not steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _end(number: str, way: int) -> str:
    prefix, x = bracket_end(number, way, DIGITS, 2)
    return prefix + format(x, "e" if prefix or abs(x.adjusted()) >= DIGITS else "f")


def bracket(finding: Finding) -> str:
    if finding["sharp"] and (high := finding["ratio"]["high"]):
        return f"{_end(high, UP)} (30 digits)"
    return _between(finding["ratio"])


def _between(ends: Interval) -> str:
    low, high = ends["low"], ends["high"]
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
    unmet = ["no instance found"] * has_no_instance(finding)
    return ", ".join([finding["verdict"], *qualifiers(finding), *unmet])


def headline(finding: Finding) -> str:
    said, expected = f"{finding['id']}: {verdict(finding)}", finding["expected"]
    if finding["as_expected"]:
        return (
            f"{said}, as expected" if expected == "refuted" and "severity" not in finding else said
        )
    return said if expected == "proved" else f"{said} (expected: {expected})"


def echo(finding: Finding) -> list[str]:
    return finding.get("echo", "").splitlines()


def _aligned(rows: list[list[Formula]], pad: Callable[[str, int], str]) -> list[str]:
    return _padded([[cell["text"] for cell in row] for row in rows], pad)


def _padded(cells: list[list[str]], pad: Callable[[str, int], str]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*cells)]
    return ["   ".join(map(pad, row, widths)) for row in cells]


def _described(found: Described) -> Iterator[str]:
    if found["numbers"]:
        yield "at " + ", ".join(equation["text"] for equation in found["numbers"])
    yield from (equation["text"] for equation in found["formulas"])
    for matrix in found["matrices"]:
        lead = f"{matrix['name']['text']} = "
        for k, row in enumerate(_aligned(matrix["rows"], str.rjust)):
            yield f"{' ' * len(lead) if k else lead}[ {row} ]"
    for table in found["tables"]:
        heading, *rows = _aligned(table, str.ljust)
        yield from (f"  {line}".rstrip() for line in ("", heading, "-" * len(heading), *rows))
    yield from [""] * bool(found["tables"])
    if found["omitted"]:
        yield f"too long to write out: {', '.join(x['text'] for x in found['omitted'])}"


def instance(shown: Example) -> Iterator[str]:
    yield from _described(shown["description"]) if "description" in shown else ()
    if shown["words"]:
        yield shown["words"]
    yield f"left  = {shown['left']}"
    yield f"bound = {shown['bound']}"


def _erratum(found: ErratumRecord, shown: Example, whole: bool) -> Iterator[str]:
    if whole:
        yield found["name"]
        yield f"as it reads: {as_text(found['printed'])}"
        yield f"why it fails: {as_text(found['why'])}"
    else:
        yield "This is a further part of the erratum above."
    yield f"counterexample: {as_text(found['shows'])}".rstrip()
    yield from (f"  {line}" for line in instance(shown))
    if whole:
        yield f"correction ({found['corrected']}):"
        yield from (f"  - {as_text(change)}" for change in found["changes"])
        yield from [f"affects: {as_text(found['effect'])}"] * bool(found["effect"])


def _horizons(found: Horizons) -> Iterator[str]:
    rows = [[found["name"], "left / bound", "proved", "at" * any(r["at"] for r in found["rows"])]]
    for row in found["rows"]:
        at = ", ".join(f"{name} = {value}" for name, value in row["at"].items())
        rows.append([str(row["steps"]), _between(row), "yes" if row["proved"] else "no", at])
    heading, *lines = _padded(rows, str.ljust)
    yield from (f"  {line}".rstrip() for line in ("", heading, "-" * len(heading), *lines, ""))
    yield proved_for(found)


def remarks(finding: Finding, whole: bool = True) -> list[str]:
    """What a row of the table cannot say. An erratum that was just told need not be `whole`."""
    lines: list[str] = []
    if finding["counterexample"] and "erratum" in finding:
        lines += _erratum(finding["erratum"], finding["counterexample"], whole)
    elif finding["counterexample"]:
        parts = [part["text"] for part in finding["statement"]["parts"]]
        lines.append(f"{'not all true' if parts[1:] else 'false'}: {'; '.join(parts)}")
        lines += instance(finding["counterexample"])
    if finding["reason"]:
        lines.append(Reasons(finding).in_words(finding["reason"]))
    elif not (finding["as_expected"] or finding["counterexample"]):
        lines.append("The verdict is not the one that its module expects.")
    if finding["verdict"] == "supported":
        lines.append(covered(finding))
    if "horizons" in finding:
        lines += _horizons(finding["horizons"])
    if (units := finding.get("units")) and units["flagged"] and "erratum" not in finding:
        lines.append(f"units: {Reasons(finding).in_symbols(units['words'])}")
    if constant := finding.get("constant"):
        lines += [f"best constant: {known}" for known in [best_constant(constant)] if known]
        if conjecture := constant.get("conjecture"):
            lines.append(f"conjecture: {conjecture}")
    return lines
