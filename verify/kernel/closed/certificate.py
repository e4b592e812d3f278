"""A certificate is a list of steps, each applied to the first goal that is still open."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from verify.kernel.closed.obligations import RELATIONS, unfold
from verify.kernel.closed.region import BITS, Goal, Region
from verify.kernel.closed.ring import height
from verify.kernel.closed.rules import RULES, Signs, apply
from verify.kernel.rejection import Rejected, require
from verify.numeric import balls
from verify.terms.defined import conditions as defining
from verify.terms.operators import SCALAR
from verify.terms.signs import ANY
from verify.terms.store import read
from verify.terms.term import Term

Step = tuple[Any, ...]  # the name of a rule, then its arguments
_LOGIC = (*RELATIONS, "and", "implies", "if")


def _is_closed(t: Term) -> bool:
    return t.op in SCALAR and t.sort in ("int", "real")


def _without_labels(p: Term) -> Term:
    """The proposition with each `named` term unfolded. Rejects all but closed forms."""
    done: dict[Term, Term] = {}

    def strip(t: Term) -> Term:
        if t not in done:
            if t.op == "named":
                done[t] = strip(t.args[0])
            else:
                require(_is_closed(t) or t.op in _LOGIC, "not a closed form")
                done[t] = Term(t.op, tuple(map(strip, t.args)), t.data)
        return done[t]

    require(p.sort == "prop", "not a proposition")
    return strip(p)


def goals(claim: Term, conditions: Sequence[Term], simple: bool = True) -> list[Goal]:
    """What must be proved: that the claim is defined, by its `simple` conditions or its exact ones,
    and then that it is true."""
    claim = _without_labels(claim)
    simplest_first = sorted(map(_without_labels, conditions), key=height)
    given = [(q, False) for p in simplest_first for q in (*defining(p), p)]
    out: list[Goal] = []
    unfold(Region({}, {}), [*given, *((q, True) for q in (*defining(claim, simple), claim))], out)
    return [g for g in out if not g.evident]


def is_evident(claim: Term, conditions: Sequence[Term]) -> bool:
    """Whether the claim follows without a step."""
    with balls.precision(BITS), suppress(Rejected):
        return not goals(claim, conditions)
    return False


def _argument(kind: Any, value: Any, terms: list[Term]) -> Any:
    """A stored argument, as the type with which its rule is annotated. A term is a row's number."""
    if kind == Term | None:
        return None if value is None else _argument(Term, value, terms)
    if kind == tuple[Signs, ...]:
        return tuple(_argument(Signs, item, terms) for item in _argument(list, value, terms))
    require(type(value) is (int if kind in (Term, Signs) else kind), "a malformed argument")
    require(kind is not Signs or 0 < value <= ANY, "malformed signs")
    require(kind is not Term or 0 <= value < len(terms), "no such term")
    return terms[value] if kind is Term else value


def _step(row: list[Any], terms: list[Term]) -> Step:
    rule, *values = row
    _goal, *kinds, _result = RULES[rule].__annotations__.values()
    return rule, *(_argument(kind, v, terms) for kind, v in zip(kinds, values, strict=True))


def steps(certificate: Any) -> list[Step]:
    try:
        terms = read(certificate["terms"])
        require(all(map(_is_closed, terms)), "a term is not a closed form")
        return [_step(row, terms) for row in certificate["steps"]]
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Rejected(f"the certificate is malformed: {error}") from error


def check(goal: Term, conditions: Sequence[Term], certificate: Any) -> frozenset[str]:
    """Replays a proof that `goal` is defined and true wherever the conditions are.

    Returns what it trusted beyond Arb and calculus. Raises `Rejected` if the proof fails.
    """
    proof = tuple(steps(certificate))
    return _replay(goal, tuple(conditions), proof, certificate.get("domain") != "exact")


@lru_cache(maxsize=1000)  # a step is checked when it is found, and again in its whole proof
def _replay(
    goal: Term, conditions: Sequence[Term], proof: Sequence[Step], simple: bool
) -> frozenset[str]:
    try:
        with balls.precision(BITS):
            pending = goals(goal, conditions, simple)
            for step in proof:
                require(pending, "steps are left over")
                pending[:1] = apply(pending[0], *step)
    except RecursionError as error:
        raise Rejected("a term is nested too deeply") from error
    require(not pending, "the proof is unfinished")
    return frozenset(step[0] for step in proof) & {"z3"}
