"""Reads back what a hypothesis says of a function, a convex set or an operator."""

from typing import NamedTuple

from verify.terms import maps
from verify.terms import properties as has
from verify.terms.build import ZERO, Vectors, total, vec
from verify.terms.chance import Omega
from verify.terms.claim import Claim
from verify.terms.forms import meant
from verify.terms.term import Term

Qualities = dict[str, Term]


def qualities_in(p: Term) -> tuple[Term, Qualities] | None:
    """The symbol that `p` is about, and what it says of it.

    `low` and `high` bound a function's curvature. Of an operator they are the ends of a disc on the
    real axis, such that `p` is true of every operator whose slopes lie in that disc. `lipschitz`
    bounds a function's slope, and `diameter` a set's. `gradient` is a symbol, and so is `prox`,
    which may also be a projection or a resolvent, and takes the steps that `rho` allows.
    """
    found = _read(p)
    symbols = (
        [found[0], *(found[1].get(k, found[0]) for k in ("gradient", "prox"))] if found else []
    )
    return found if all(x.op == "var" for x in symbols) else None


def _read(p: Term) -> tuple[Term, Qualities] | None:
    if p.op not in ("holds", "forall"):
        return None
    on_vectors = {"low": has.curves_at_least, "high": has.curves_at_most, "gradient": has.gradient}
    for quality, form in on_vectors.items():
        if (found := form.read(p)) and found[2] is Vectors:
            return found[0], {quality: found[1]}
    for quality, form in (
        ("lipschitz", maps.has_lipschitz_values),
        ("diameter", maps.has_diameter_at_most),
        ("low", maps.is_strongly_monotone),
        ("low", maps.has_strongly_monotone_graph),
    ):
        if found := form.read(p):
            return found[0], {quality: found[1]}
    for form in (has.is_convex_set, has.is_maximal_monotone, maps.is_monotone):
        if found := form.read(p):
            return found[0], {"low": ZERO}
    if found := maps.is_lipschitz.read(p):
        return found[0], {"low": -found[1], "high": found[1]}
    if found := maps.is_cocoercive.read(p):
        return found[0], {"low": ZERO, "high": 1 / found[1]}
    for form in (maps.is_projection, maps.is_resolvent, maps.is_set_valued_resolvent):
        if found := form.read(p):
            return found[0], {"prox": found[1], "rho": ZERO}
    found = maps.prox_in(p)
    return (found[0], {"prox": found[1], "rho": found[2]}) if found else None


class Minimum(NamedTuple):
    """`point` minimises the sum of `functions` and <`tilt`, ·>, within the set `over` if there is
    one."""

    point: Term
    functions: list[Term]
    tilt: Term
    over: Term | None


def minimum_in(p: Term) -> Minimum | None:
    if not (found := maps.minimiser_in(p)) or found[0].sort != "vector":
        return None
    (y, body), functions, tilts = found[1].args, list[Term](), list[Term]()
    parts = [body]
    while parts:
        if (t := parts.pop()).op == "add":
            parts += t.args[::-1]
        elif t.op not in ("apply", "dot") or t.args[1:] != (y,) or y in t.args[0].free:
            return None
        else:
            (functions if t.op == "apply" else tilts).append(t.args[0])
    return Minimum(found[0], functions, total(tilts) if tilts else vec(0), found[2])


def membership_in(p: Term) -> tuple[Term, Term, Term] | None:
    """`(f, x, g)` where g is a subgradient of f at x, `(A, x, v)` where v is in A(x), or `(C, x,
    0)` where x is in the set C, to which 0 is normal there."""
    if (found := has.is_subgradient.read(p)) and found[0].op == "var":
        return (found[0], found[1], found[2]) if {t.sort for t in found[1:]} == {"vector"} else None
    if p.op != "in" or p.args[1].sort != maps.SET:
        return None
    member, home = p.args
    if home.op == "apply" and [t.sort for t in home.args[1:]] == ["vector"]:
        return home.args[0], home.args[1], member
    return (home, member, vec(0)) if home.op == "var" else None


def is_about_maps(*terms: Term) -> bool:
    """Whether they speak of a function of a vector, of a set of vectors or of a sequence of
    them."""
    for t in meant(*terms):
        takes_vector = t.op == "apply" and t.args[-1].sort == "vector"
        indexed = t.op == "apply" and t.sort == "vector" and t.args[-1].sort == "int"
        if takes_vector or indexed or (t.op == "var" and t.sort in (maps.SET, maps.SET_VALUED)):
            return True
    return False


def is_about_vectors(*terms: Term) -> bool:
    """Whether they speak of vectors, and only through inner products, functions and means."""
    inside = [t for t in meant(*terms) if t.free and not (t.op == "E" and t.args[1] is Omega)]
    if any(t.op in ("entry", "E", "O", "vec") or t.sort == "matrix" for t in inside):
        return False
    return any(t.sort == "vector" for t in inside)


def is_about_methods(claim: Claim) -> bool:
    """Whether its worst cases are to be sought in a Gram model."""
    said = (claim.conclusion, *claim.also)
    return (
        not claim.families and is_about_vectors(*said) and is_about_maps(*said, *claim.assumptions)
    )
