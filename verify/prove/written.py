"""Runs the proof that a claim's module gives, and only then compares the bound that it derives
with the printed one."""

from collections.abc import Sequence
from contextlib import suppress

from verify.kernel import certificate
from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import Fact, same
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.terms.abstraction import is_closed_form
from verify.terms.build import sqrt
from verify.terms.claim import Claim
from verify.terms.term import Term


class Written(Prover):
    def takes(self, claim: Claim) -> bool:
        return claim.proof is not None

    def goals(self, claim: Claim, p: Proof) -> Goals:
        assert claim.proof is not None
        goals = _derived(p, claim, claim.proof(p))
        yield from goals.items()
        yield from _compared(p, claim, goals["derived"])


def _derived(p: Proof, claim: Claim, result: Fact | Sequence[Fact]) -> dict[str, Fact]:
    """The goals that a proof's result meets."""
    facts = list(result) if isinstance(result, Sequence) else [result]
    if len(facts) != 1 + len(claim.also) or not all(isinstance(f, Fact) for f in facts):
        raise Stuck("the proof must return a fact for the bound, and one for each of `also`")
    facts = [p.without_choices(fact) for fact in facts]
    first, allowed = facts[0].says, certificate.granted(claim)
    if first.op not in ("le", "lt", "eq"):
        raise Stuck("the proof ends in no bound:", first)
    shape = claim.left < first.args[1] if first.op == "lt" else claim.left <= first.args[1]
    goals = {"derived": p.convert(facts[0], shape)}
    for k, (fact, goal) in enumerate(zip(facts[1:], claim.also)):
        goals[f"also.{k}"] = p.step("restate", goal, by=[p.convert(fact, goal)])
    if p.passed_on:
        more = map(p.without_choices, p.passed_on)
        goals["cited"] = p.step("conjoin", by=[goals["derived"], *more])
    for assumed in frozenset().union(*(fact.assumes for fact in goals.values())):
        if not any(same(assumed, q) for q in allowed):
            raise Stuck("the proof still supposes", assumed)
    p.known = [f for f in p.known if all(any(same(a, q) for q in allowed) for a in f.assumes)]
    p.proved.clear()
    return goals


def _factor(derived: Term, printed: Term) -> Term | None:
    """derived / printed, if that looks like a number."""
    with suppress(ArithmeticError):
        if not (quotient := normal(derived / printed)).free and is_closed_form(quotient):
            return quotient
        if (square := ratio((derived / printed) ** 2).constant) is not None:
            return normal(sqrt(square))
    return None


def _compared(p: Proof, claim: Claim, derived: Fact) -> Goals:
    """The derived bound's sign, its ratio to the printed one, and the claim's conclusion."""
    bound = derived.says.args[1]

    def at_most(goal: Term) -> Fact:
        strict = goal.op == "lt" and derived.says.op != "lt"
        rest = p.prove(bound < goal.args[1] if strict else bound <= goal.args[1])
        return p.step("combine", goal, 1, 1, by=[derived, rest])

    def concluded() -> Fact | None:
        with suppress(Rejected):
            return p.line("compare with the printed bound", at_most(claim.conclusion))
        return None

    with suppress(Rejected):
        yield "sign", p.know(p.prove(bound >= 0))
    factor = None  # set once left <= factor * printed is proved
    if (c := _factor(bound, claim.bound)) is not None:
        with suppress(Rejected):
            yield "ratio", at_most(claim.left <= c * claim.bound)
            factor = c
    p.use_closed_forms = False
    conclusion = concluded()
    if conclusion is None and (factor is None or claim.strict or not _exceeds_one(p, factor)):
        p.use_closed_forms = True
        conclusion = concluded()
    if conclusion is None:
        raise Stuck("the derived bound is not shown to be at most the printed one")
    yield "conclusion", conclusion


def _exceeds_one(p: Proof, c: Term) -> bool:
    with suppress(Rejected):
        return bool(p.prove(c > 1))
    return False
