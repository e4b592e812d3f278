"""Writes proofs as certificates. The kernel reads them, and takes nothing here on trust."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verify.kernel.certificate import Certificate, Line
from verify.kernel.checker import Fact
from verify.kernel.closed.certificate import Step
from verify.terms.store import Table
from verify.terms.term import Term, post_order


def ancestry(*roots: Fact) -> Iterator[Fact]:
    """Every fact that these rest on, each after those that it uses."""
    return post_order(roots, lambda fact: (*fact.step.premises, *fact.sides))


def certificate(goals: Mapping[str, Fact], lines: Mapping[Fact, Line]) -> Certificate:
    table, index, steps = Table(), dict[Fact, int](), list[dict[str, Any]]()
    for fact in ancestry(*goals.values()):
        index[fact] = len(steps)
        row = {
            "rule": fact.step.rule,
            "terms": [table.add(t) for t in fact.step.terms],
            "from": [index[f] for f in fact.step.premises],
            "sides": [index[f] for f in fact.sides],
            "data": fact.step.data,
        }
        if line := lines.get(fact):
            row |= {"why": line.why, "fixed": [table.add(p) for p in line.fixed]}
            row |= {"choice": True} if line.choice else {}
        steps.append({key: value for key, value in row.items() if value not in (None, [])})
    return {"terms": table.rows, "steps": steps, "goals": {k: index[f] for k, f in goals.items()}}


def closed_form_certificate(steps: Sequence[Step], simple: bool = True) -> dict[str, Any]:
    table = Table()
    rows = [[table.add(a) if isinstance(a, Term) else a for a in step] for step in steps]
    return {"terms": table.rows, "steps": rows} | ({} if simple else {"domain": "exact"})
