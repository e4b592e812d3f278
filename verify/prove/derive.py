"""Runs a claim's proof, and only then compares the bound that it gives with the printed one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from verify.kernel import certificate
from verify.kernel.abstraction import is_closed_form
from verify.kernel.algebra import normal, ratio
from verify.kernel.argument import Argument, lemma_sequent
from verify.kernel.axioms import AXIOMS
from verify.kernel.checker import Fact, Rejected, Sequent, same
from verify.library.registry import LEMMAS
from verify.prove.context import Stuck
from verify.prove.proof import Proof
from verify.terms.build import sqrt
from verify.terms.claim import Claim
from verify.terms.term import Term


@lru_cache(maxsize=256)
def derive(claim: Claim) -> Argument:
    """The argument for a claim. It is found and checked once, however many claims cite it."""
    cited: dict[str, Argument] = {}

    def resolve(other: Claim) -> Sequent:
        if LEMMAS.get(other.id) is other:
            return lemma_sequent(other)
        if other.id in LEMMAS or other.id in AXIOMS or other.id == claim.id:
            raise Stuck(f"the name {other.id} is taken")
        if other.id not in cited:
            cited[other.id] = derive(other)
        return cited[other.id].sequent

    p = Proof(claim.hypotheses, certificate.granted(claim), resolve)
    goals: dict[str, Fact] = {}
    obstacle = ""
    try:
        if claim.proof is not None:
            goals = _derived(p, claim, claim.proof(p))
            _compare(p, claim, goals)
        elif all(map(is_closed_form, certificate.claim_goals(claim).values())):
            for name, goal in certificate.claim_goals(claim).items():
                goals[name] = p.scalar(goal)
        else:
            obstacle = "no proof is given"
    except (Rejected, ArithmeticError) as error:
        obstacle = str(error) or "the algebra is too large"
    if not goals:
        return Argument(claim, None, {}, obstacle)
    written = certificate.write(goals, p.lines)
    cited = {name: cited[name] for name in certificate.cited_by(written) if name in cited}
    return Argument(claim, written, cited, obstacle)


def _derived(p: Proof, claim: Claim, result: Fact | Sequence[Fact]) -> dict[str, Fact]:
    """The goals that a proof's result meets."""
    facts = list(result) if isinstance(result, Sequence) else [result]
    if len(facts) != 1 + len(claim.also) or not all(isinstance(f, Fact) for f in facts):
        raise Stuck("the proof must return a fact for the bound, and one for each of `also`")
    first, allowed = facts[0].says, certificate.granted(claim)
    if first.op not in ("le", "lt", "eq"):
        raise Stuck("the proof ends in no bound:", first)
    shape = claim.left < first.args[1] if first.op == "lt" else claim.left <= first.args[1]
    goals = {"derived": p.convert(facts[0], shape)}
    for k, (fact, goal) in enumerate(zip(facts[1:], claim.also)):
        goals[f"also.{k}"] = p.step("restate", goal, by=[p.convert(fact, goal)])
    for assumed in frozenset().union(*(fact.assumes for fact in goals.values())):
        if not any(same(assumed, q) for q in allowed):
            raise Stuck("the proof still supposes", assumed)
    p.known = [f for f in p.known if all(any(same(a, q) for q in allowed) for a in f.assumes)]
    p.settled.clear()
    return goals


def _factor(derived: Term, printed: Term) -> Term | None:
    """derived / printed, if that looks like a number."""
    with suppress(ArithmeticError):
        if not (quotient := normal(derived / printed)).free and is_closed_form(quotient):
            return quotient
        if (square := ratio((derived / printed) ** 2).constant) is not None:
            return normal(sqrt(square))
    return None


def _compare(p: Proof, claim: Claim, goals: dict[str, Fact]) -> None:
    derived = goals["derived"]
    bound = derived.says.args[1]

    def at_most(goal: Term) -> Fact:
        strict = goal.op == "lt" and derived.says.op != "lt"
        rest = p.prove(bound < goal.args[1] if strict else bound <= goal.args[1])
        return p.step("combine", goal, 1, 1, by=[derived, rest])

    with suppress(Rejected):
        goals["sign"] = p.know(p.prove(bound >= 0))
    if (c := _factor(bound, claim.bound)) is not None:
        with suppress(Rejected):
            goals["ratio"] = at_most(claim.left <= c * claim.bound)
    for p.thorough in (False, True):
        with suppress(Rejected):
            goals["conclusion"] = p.line(
                "compare with the printed bound", at_most(claim.conclusion)
            )
            return
        if "ratio" in goals and not claim.strict and c is not None and _exceeds_one(p, c):
            break
    raise Stuck("the derived bound is not shown to be at most the printed one")


def _exceeds_one(p: Proof, c: Term) -> bool:
    with suppress(Rejected):
        return bool(p.prove(c > 1))
    return False
