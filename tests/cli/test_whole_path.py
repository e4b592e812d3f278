"""Many claims through the whole command: audit, results, table, page and scripts."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import mpmath
import pytest

TESTS = Path(__file__).parents[1]
SHORT = 30  # characters; longer formulas are slower, and are tried if EVERY_CLAIM is set
PARTS = 4

EXTREMES = {
    "erfc(x) <= exp(-x^2)/(x*sqrt(pi)) ; x > 0": "proved",
    "n! <= sqrt(2*pi*n)*(n/E)^n*exp(1/(12*n)) ; n integer ; n >= 1": "proved",
    "x^(10^100) >= 0": "proved",
    "-10^25000*x <= 1 ; 1 <= x <= 2": "proved",
    "x <= 10^1000000 ; x <= 1": "proved",
    "x >= 10^1000000": "refuted",
    "exp(x) <= x^100 ; x >= 2": "refuted",
    "x^(10^200) <= 1": "refuted",
    "x*10^25000 <= 1 ; x >= 1": "refuted",
    "x + 10^4500 < x + 10^4500": "refuted",
    "exp(10^30*x) <= exp(10^30*x)/2 ; 1 <= x <= 2": "refuted",
    "exp(exp(x)) <= 1 ; x >= 3000": "refuted",
    "exp(-exp(exp(x))) >= 1/x ; x >= 10": "refuted",
}


def listed(name):
    lines = [line.removeprefix("* ") for line in (TESTS / name).read_text("utf-8").splitlines()]
    longest = sys.maxsize if os.environ.get("EVERY_CLAIM") else SHORT
    return [c for c in lines if c and c[0] != "#" and len(c.split(" ; ")[0]) <= longest]


# What each may get at quick effort. It is `undecided` if it is refused as undefined or empty.
LISTED = [
    *((line, {"proved", "undecided"}) for line in listed("prove/closed/true.txt")),
    *((line, {"refuted", "supported", "undecided"}) for line in listed("prove/closed/false.txt")),
    *((line, {"refuted", "supported"}) for line in listed("run/false.txt")),
]


def audited(cli, lines):
    """The findings, once every claim is seen to have reached the table and the page."""
    with Path("claims.toml").open("w", encoding="utf-8") as file:
        for claim, *where in (line.split(" ; ") for line in lines):
            print(f"[[claim]]\nclaim = {json.dumps(claim)}\nwhere = {json.dumps(where)}", file=file)
    ran = cli("claims.toml", "--effort=quick", "--jobs=1")
    assert ran.status in (0, 1, 2, 3), ran.err
    written = Path("reports/results.json").read_bytes()
    findings = json.loads(written, parse_constant=pytest.fail)["claims"]
    page = Path("reports/index.html").read_text("utf-8")
    for f in findings:
        assert f"\n{f['id']} " in ran.out and f'"#{f["id"]}"' in page
        assert (f["verdict"] == "undecided") == (f.get("failure") == "refused"), f["reason"]
        if shown := f["counterexample"]:
            assert shown["script"] and 0 < len(shown["paragraph"]) < 2000
            assert not {shown["left"], shown["bound"]} & {"undefined", "unknown"}
    return findings


@pytest.mark.parametrize("part", range(PARTS))
def test_the_listed_claims_reach_the_page_and_their_scripts_agree(cli, part):
    lines, allowed = zip(*LISTED[part::PARTS])
    for line, verdicts, f in zip(lines, allowed, audited(cli, lines), strict=True):
        assert f["verdict"] in verdicts, line
        if f["verdict"] == "refuted":
            with mpmath.workdps(15), pytest.raises(SystemExit) as stop:
                runpy.run_path(f"reports/counterexamples/{f['id']}.py")
            assert not stop.value.code, line


def test_huge_and_tiny_values_are_written_down_everywhere(cli):
    assert [f["verdict"] for f in audited(cli, EXTREMES)] == list(EXTREMES.values())
    for script in Path("reports/counterexamples").iterdir():
        done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, ""), script.read_text()
