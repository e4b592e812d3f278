"""A fault in one claim is reported by name, and costs only that claim."""

import json
from pathlib import Path

import pytest

from verify import report
from verify.cli.parts import words

QUICK = "--effort", "quick", "--jobs", 1


def verdicts():
    return [f["verdict"] for f in json.loads(Path("reports/results.json").read_bytes())["claims"]]


def page():
    return Path("reports/index.html").read_text("utf-8")


def test_an_audit_that_contradicts_itself_leaves_that_claim_undecided(cli, module):
    path = module(
        "def f(): raise Fault('the ends cross')", "a, b = lemma('a', before=f), lemma('b', 0)"
    )
    ran = cli(path, *QUICK)
    assert (ran.status, ran.err) == (4, "verify: internal fault: a: the ends cross\n")
    assert verdicts() == ["undecided", "refuted"] and "1 refuted, 1 undecided" in ran.out
    assert "ends cross" in page() and Path("reports/counterexamples/b.py").exists()
    shown = cli("show", "mine.py::a")
    assert (shown.status, shown.out, shown.err) == (4, "", ran.err)


def test_a_claim_that_cannot_be_written_down_costs_no_other(cli, module):
    path = module(
        "from verify import Note", "a, b = lemma('a', notes=[Note('slip', {1})]), lemma('b')"
    )
    ran = cli(path, *QUICK)
    assert (ran.status, verdicts()) == (3, ["undecided", "proved"]) and "a: undecided" in ran.out


@pytest.mark.parametrize(("owner", "name"), [(report, "html"), (words, "remarks")])
def test_a_claim_that_cannot_be_drawn_keeps_its_verdict(cli, module, monkeypatch, owner, name):
    draw = getattr(owner, name)

    def failing(data, **more):
        if any(f["id"] == "a" and f["counterexample"] for f in data.get("claims", [data])):
            raise OverflowError("too large")
        return draw(data, **more)

    monkeypatch.setattr(owner, name, failing)
    ran = cli(module("a, b, c = lemma('a', 0), lemma('b', 0), lemma('c')"), *QUICK)
    assert ran.status == 4 and ran.err.count("\n") == 1 and "fault: a: " in ran.err
    assert verdicts() == ["refuted", "refuted", "proved"] and "1 proved, 2 refuted" in ran.out
    assert "too large" in (page() if owner is report else ran.out)
    assert "A counterexample to &#39;b&#39;" in page() and "counterexamples/b.py" in ran.out


def test_the_results_are_saved_even_if_no_page_can_be_drawn(cli, module, monkeypatch):
    cli(module("a = lemma('a')", name="before.py"), *QUICK)
    monkeypatch.setattr(report, "html", lambda *_, **__: 1 / 0)
    ran = cli(module("a = lemma('a', 0)"), *QUICK)
    assert ran.status == 4 and "index.html" in ran.err and "1 refuted" in ran.out
    assert verdicts() == ["refuted"] and not Path("reports/index.html").exists()
