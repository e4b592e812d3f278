"""Looks for simple values at which a series or an integral of a claim certainly diverges."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from flint import arb

from verify.kernel.witness import PRECISIONS, Witness, admission
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.instance import Instance
from verify.numeric.tails import NoBound, Tail
from verify.search.lattice import lattices
from verify.search.objective import Objective
from verify.search.seeds import random_stream
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, ZERO, all_of, ends, unnamed
from verify.terms.claim import Claim
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, fresh, substitute, variable

POINTS = 60  # the simplest that meet the hypotheses
STARTS = (10**3, 10**12)  # of a tail


def endless_parts(t: Term) -> Iterator[Term]:
    """The series and integrals without which `t` has no value."""
    if (t := unnamed(t)).op in ("series", "integral"):
        yield t
    elif t.op not in (*BINDERS, "lam", "if", "or", "implies"):
        for arg in t.args:
            yield from endless_parts(arg)


def _size(t: Term, x: Term) -> Term:
    """A term with the absolute value of `t`, less signs such as (-1)^x."""
    if t.op in ("mul", "div", "neg"):
        return Term(t.op, tuple(_size(arg, x) for arg in t.args))
    return abs(t.args[0]) ** t.args[1] if t.op == "pow" and x not in t.args[0].free else t


def _tails(t: Term, u: Term, values: Witness) -> Iterator[Term]:
    """For each end of `t`, a function of u that is summable at infinity if `t` is at that end."""
    x, (low, high), body = t.args[0], ends(t.args[1]), unnamed(t.args[2])
    if low is not None and high is not None and not values.evaluator().truth(low < high).sure.all():
        return
    for side, end in ((1, high), (-1, low)):
        if end is None:
            yield substitute(body, {x: side * u})
        elif t.op == "integral":
            yield substitute(body, {x: -side / u if end is ZERO else end - side / u}) / u**2


def _diverges(t: Term, witness: Witness) -> bool:
    u, ev = fresh(variable("u", t.args[0].sort), t, t.args[2]), witness.evaluator()
    for body, start in product(_tails(t, u, witness), STARTS):
        with suppress(NoBound, TooLarge):
            if is_closed_form(body):
                values = {y: ev(y).values[0] for y in body.free - {u}}
                if Tail(u, arb(start), values).diverges(_size(body, u)):
                    return True
    return False


@balls.precision(PRECISIONS[0])
def divergent(claim: Claim, instance: Instance, seed: int) -> tuple[Term, Witness] | None:
    """None if no such point is found. One that is returned is certain."""
    parts = list(endless_parts(all_of(claim.conclusion, *claim.also)))
    objective = Objective(ZERO <= ONE, instance, instance.constraints(claim))
    for lattice in lattices(objective, (), 10 * POINTS, random_stream(seed)) if parts else ():
        for point, t in product(islice(lattice.admissible(), POINTS), parts):
            if _diverges(t, witness := Witness(instance, point)) and admission(claim, witness):
                return t, witness
    return None
