"""Certificates: proofs as plain data, and what the checker makes of one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from verify.kernel.axioms import AXIOMS
from verify.kernel.checker import Fact, Sequent, Step, infer, same
from verify.kernel.closed.certificate import is_evident
from verify.kernel.finiteness import mentioned
from verify.kernel.rejection import Rejected
from verify.terms import store
from verify.terms.abstraction import is_closed_form
from verify.terms.claim import Claim
from verify.terms.defined import conditions
from verify.terms.term import Term

Certificate = dict[str, Any]


@dataclass(frozen=True)
class Line:
    """How a step is shown: its reason, and where the variables that it speaks of range."""

    why: str
    fixed: tuple[Term, ...]
    choice: bool = False  # it says what some new symbols are, from here to the end of the proof


def cited_by(certificate: Certificate) -> list[str]:
    """The lemmas and claims that a certificate cites."""
    names = (step["data"] for step in certificate["steps"] if step["rule"] in ("cite", "choose"))
    return [name for name in dict.fromkeys(names) if name not in AXIOMS]


def trusted_sequents() -> dict[str, Sequent]:
    from verify.kernel.trusted import TABLE  # slow to build, and most closed forms cite nothing

    return {name: theorem.sequent for name, theorem in TABLE.items()}


def granted(claim: Claim) -> dict[Term, str]:
    """What a proof may assume, with the name of the hypothesis that grants it.

    A closed-form hypothesis is defined where it is true. The means and suprema that the statement
    mentions are finite; for those of its conclusion, the name is empty.
    """
    pairs = [(p, name) for name, h in claim.hypotheses.items() for p in h.parts]
    implied = [(c, name) for p, name in pairs if is_closed_form(p) for c in conditions(p)]
    said = [*pairs, *((p, "") for p in claim_goals(claim).values())]
    return dict(implied + [(q, name) for p, name in said for q in mentioned(p)] + pairs)


@dataclass(frozen=True)
class Derivation:
    """A certificate that the checker has accepted. Each of its goals may be missing.

    `derived` is `left <= B`; `sign` is `0 <= B`; `ratio` is `left <= c printed` for a number c;
    `conclusion` and `also.K` are what the claim says; `cited` is `derived` and what it passes on.
    """

    goals: Mapping[str, Fact]
    lines: Mapping[Fact, Line]  # the steps that are shown to a reader
    complete: bool  # whether all that the claim says is among the goals
    used: tuple[str, ...]  # the hypotheses and definitions
    trusts: frozenset[str]
    cites: tuple[str, ...]

    @property
    def bound(self) -> Term | None:
        return self.goals["derived"].says.args[1] if "derived" in self.goals else None

    @property
    def factor(self) -> Term | None:
        return self.goals["ratio"].says.args[1].args[0] if "ratio" in self.goals else None


def _replay(
    certificate: Certificate, terms: list[Term], library: Mapping[str, Sequent]
) -> list[Fact]:
    facts: list[Fact] = []
    for number, row in enumerate(certificate["steps"]):
        premises = tuple(facts[i] for i in row.get("from", ()))
        step = Step(
            row["rule"], tuple(terms[i] for i in row.get("terms", ())), premises, row.get("data")
        )
        sides = [facts[i] for i in row.get("sides", ())]

        def side(p: Term, sides: list[Fact] = sides) -> Fact:
            for fact in sides:
                if same(fact.says, p):
                    return fact
            raise Rejected(f"nothing shows `{p}`")

        try:
            facts.append(infer(step, side, library))
        except Rejected as error:
            raise Rejected(f"step {number}: {error}") from None
    return facts


def _meets(name: str, fact: Fact, claim: Claim, goals: Mapping[str, Fact]) -> bool:
    says, wanted = fact.says, claim_goals(claim)
    if name in wanted:  # only these rules show that what they conclude is defined
        closed = fact.step.rule == "closed_form" and is_closed_form(says)
        return same(says, wanted[name]) and (closed or fact.step.rule in ("restate", "combine"))
    if says.op not in ("le", "lt"):
        return name == "cited" and says.op == "and" and same(says.args[0], goals["derived"].says)
    a, b = says.args
    if name == "sign":
        return same(says, goals["derived"].says.args[1] >= 0)
    if name == "ratio":
        scaled = b.op == "mul" and len(b.args) == 2 and same(b.args[1], claim.bound)
        return same(a, claim.left) and scaled and not b.args[0].free and is_closed_form(b.args[0])
    return name == "derived" and same(a, claim.left)


def claim_goals(claim: Claim) -> dict[str, Term]:
    return {"conclusion": claim.conclusion, **{f"also.{k}": p for k, p in enumerate(claim.also)}}


def _hypotheses(fact: Fact, names: Mapping[Term, str]) -> set[str]:
    """Those that the fact assumes. All else that it assumes must evidently follow from them: a
    proof by release 0.1 assumes that the base of each real power in a hypothesis is nonnegative."""
    found = {
        p: names.get(p) or next((name for q, name in names.items() if same(p, q)), None)
        for p in sorted(fact.assumes, key=lambda p: p.key)
    }
    for p in (p for p, name in found.items() if name is None):
        if not is_evident(p, [q for q, name in found.items() if name and is_closed_form(q)]):
            raise Rejected(f"the proof assumes `{p}`, which is no hypothesis")
    return set(filter(None, found.values()))


def check(claim: Claim, certificate: Certificate, cited: Mapping[str, Sequent]) -> Derivation:
    """Run every step through the checker, and hold the results against the claim."""
    try:
        terms = store.read(certificate["terms"])
        theorems = trusted_sequents() if cited_by(certificate) else {}
        facts = _replay(certificate, terms, {**cited, **AXIOMS, **theorems})
        goals = {name: facts[i] for name, i in certificate["goals"].items()}
        wrong = [name for name, fact in goals.items() if not _meets(name, fact, claim, goals)]
        lines = {
            fact: Line(
                str(row["why"]), tuple(terms[i] for i in row.get("fixed", ())), "choice" in row
            )
            for fact, row in zip(facts, certificate["steps"])
            if "why" in row
        }
    except Rejected:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Rejected(f"the certificate is malformed ({error!r})") from None
    if wrong:
        raise Rejected(f"the certificate's {wrong[0]} is not about this claim")
    names = granted(claim)
    used = {name for fact in goals.values() for name in _hypotheses(fact, names)}
    return Derivation(
        goals,
        lines,
        complete=claim_goals(claim).keys() <= goals.keys(),
        used=tuple(name for name in claim.given if name in used),
        trusts=frozenset().union(*(fact.trusts for fact in goals.values())),
        cites=tuple(cited_by(certificate)),
    )
