"""Writes the files of a run, the results first. A finding that cannot be drawn costs no other."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TypeVar, cast

from verify.errors import BadInput, described
from verify.results.finding import Data, Finding, Results
from verify.results.record import bare
from verify.run import folder

Errors = dict[str, Exception]  # by the claim, or else the file, that could not be drawn
T = TypeVar("T")

NO_RESULTS: Results = {"format": 1, "claims": [], "sources": []}


def read_json(path: Path) -> Data:
    try:
        # jq writes -0.0 as -0, and a digest of version 0.1 depends on that sign.
        data = json.loads(path.read_bytes(), parse_int=lambda n: -0.0 if n == "-0" else int(n))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not JSON: {error}") from None
    if not isinstance(data, dict) or data.get("format") != 1:
        raise BadInput(f'{path} is not a file of verify: it lacks "format": 1')
    return data


def results_json(results: Results, findings: Iterable[str]) -> Iterator[str]:
    """results.json, piece by piece. Its claims are `findings`, which are JSON, one on each line."""
    head = {key: value for key, value in results.items() if key != "claims"}
    yield json.dumps(head).removesuffix("}") + ', "claims": ['
    for k, finding in enumerate(findings):
        yield f"{',' if k else ''}\n{finding}"
    yield "\n]}\n"


def earlier_rates(out: Path) -> Data | None:
    """What `verify rates` left for the page. It is drawn once now, to fail before the work."""
    if not (path := out / "rates.json").exists():
        return None
    from verify import report

    rates = read_json(path)
    try:
        report.html(NO_RESULTS, rates)
    except Exception as error:
        raise BadInput(f"{path} is not as `verify rates` writes it: {described(error)}") from None
    return rates


def earlier_results(out: Path) -> Results:
    """What a run left for the page."""
    if not (path := out / "results.json").exists():
        return NO_RESULTS
    results = read_json(path)
    claims = results.get("claims")
    if not isinstance(claims, list) or not all(
        isinstance(finding, dict) and {"id", "verdict"} <= finding.keys() for finding in claims
    ):
        raise BadInput(f'{path} is not a file of verify: it lacks the findings under "claims"')
    return cast(Results, results)


def drawn(draw: Callable[[Results], T], results: Results, errors: Errors) -> T:
    """`draw(results)`. A finding on which it fails is entered in `errors`, and is cut down to its
    name and verdict."""
    with suppress(Exception):
        return draw(results)
    draw(results | {"claims": []})  # if this fails too, no finding is to blame

    def drawable(finding: Finding) -> Finding:
        try:
            draw(results | {"claims": [finding]})
        except Exception as error:
            errors[finding["id"]] = error
            reason = f"its details could not be shown ({described(error)}); they are in the JSON"
            return _outline(finding, reason)
        return finding

    return draw(results | {"claims": list(map(drawable, results["claims"]))})


def _outline(finding: Finding, reason: str) -> Finding:
    """The finding's name and verdict, with what says which claim it is."""
    kept = ("as_expected", "changes", "rests_on", "source", "command", "echo")
    names = finding["id"], finding.get("result", "")
    outline = bare(*names, finding["verdict"], finding.get("expected", ""), reason)
    return cast(Finding, {**outline, **{k: v for k, v in finding.items() if k in kept}})


def _write_drawn(path: Path, draw: Callable[[Results], str], results: Results) -> Errors:
    errors: Errors = {}
    try:
        text = drawn(draw, results, errors)
    except Exception as error:
        folder.remove(path)  # an earlier one would contradict the new results
        return {str(path): error}
    folder.write(path, [text])
    return errors


def load_report() -> None:
    """Ahead of `write_page`: for one claim, loading takes longer than drawing."""
    import_module("verify.report")


def write_page(out: Path, results: Results, rates: Data | None) -> Errors:
    from verify import report

    return _write_drawn(out / "index.html", partial(report.html, rates=rates), results)


def write_findings(out: Path, results: Results) -> Errors:
    from verify import report

    return _write_drawn(out / "FINDINGS.md", report.findings, results)


def scripts(findings: Iterable[Finding]) -> dict[str, str]:
    """The script of each claim that has one."""
    found = {f["id"]: c.get("script") for f in findings if (c := f["counterexample"])}
    return {claim: script for claim, script in found.items() if script}
