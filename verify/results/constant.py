"""A best constant in a finding: what a reader sees of it, and its evidence."""

from dataclasses import replace

from verify.kernel.constant import Bracket, at, symbol
from verify.results import stored
from verify.results.finding import Constant, Data
from verify.results.instances import exact_values
from verify.results.numbers import exactly, rounded_down, rounded_up
from verify.terms.claim import Verdict
from verify.terms.order import order_of
from verify.terms.store import Table
from verify.terms.term import term


def shown_constant(bracket: Bracket, verdict: Verdict, conjecture: object = None) -> Constant:
    ends, witness = bracket.ends(verdict), None
    if bracket.refuted:
        value, found = bracket.refuted
        witness = exact_values(at(bracket.general, term(value)), found)
    return {
        "name": symbol(bracket.general).name,
        "direction": "min" if bracket.way > 0 else "max" if bracket.way < 0 else None,
        "low": rounded_down(ends.low),
        "high": rounded_up(ends.high),
        "exact": str(bracket.value) if ends.meet else None,
        "conjecture": None if ends.meet or conjecture is None else str(conjecture),
        "audited_at": str(bracket.value),
        "witness": witness,
    }


def write_bracket(bracket: Bracket) -> Data:
    table, refuted = Table(), bracket.refuted
    path, certificate = bracket.unbounded or ({}, None)
    return {
        "claim": stored.write_claim(bracket.general),
        "symbol": table.add(symbol(bracket.general)),
        "value": table.add(bracket.value),
        "path": [[table.add(x), table.add(value)] for x, value in path.items()],
        "certificate": certificate,
        "rising": bracket.rising,
        "terms": table.rows,
        "way": bracket.way,
        "refuted": refuted and exactly(refuted[0]),
        "witnesses": stored.write_witnesses(refuted[1:] if refuted else ()),
    }


def read_bracket(name: str, evidence: Data) -> Bracket:
    terms = stored.read_terms(evidence["terms"])
    general = stored.read_claim(name, evidence["claim"])
    if order_of(general) is None:
        general = replace(general, sharpen=terms[evidence["symbol"]])
    path = {terms[x]: terms[value] for x, value in evidence.get("path", [])}
    unbounded = (path, evidence["certificate"]) if evidence.get("certificate") else None
    witnesses = stored.read_witnesses(evidence["witnesses"])
    refuted = (stored.read_number(evidence["refuted"]), witnesses[0]) if witnesses else None
    value, rising = terms[evidence["value"]], bool(evidence.get("rising"))
    return Bracket(general, value, evidence["way"], refuted, unbounded, rising)
