"""What is said of functions, convex sets and operators, and the points that they give rise to.

    a function                a variable of sort "fun real"
    an operator               "fun vector"; "fun set vector" if it is maximal monotone
    a convex set              "set vector"

A gradient, a proximal map, a projection and a resolvent are further variables, called `grad_f`,
`prox_f`, `proj_C` and `resolvent_A`. A hypothesis says what each is; its name says nothing.
Each `form` can also recognise its terms: `prox.read(t)` is `(h, prox_h, step, x, allowed)`.
`properties.py` has the classes that no formula states, and `classes.py` puts hypotheses together.
"""

from verify.terms import spellings
from verify.terms.build import (
    ZERO,
    Reals,
    Vectors,
    all_of,
    dot,
    eq,
    forall,
    implies,
    lam,
    named,
    norm,
    provided,
    within,
)
from verify.terms.forms import Arguments, apart, form
from verify.terms.term import Term

FUNCTION, OPERATOR, SET_VALUED, SET = "fun real", "fun vector", "fun set vector", "set vector"

# Functions


@form(FUNCTION, "fun point", "point")
def gradient_at(f: Term, grad: Term, x: Term) -> Term:
    """Or the derivative, if f is a function of a number."""
    return named(spellings.GRADIENT, grad(x), f, x)


@form(FUNCTION, "real")
def has_lipschitz_values(f: Term, G: Term) -> Term:
    x, y = apart("x y", "vector", f, G)
    return forall([x, y], Vectors, abs(f(x) - f(y)) <= G * norm(x - y))


@form(FUNCTION, "real")
def has_bounded_slope(g: Term, G: Term) -> Term:
    """The same of a function of a number."""
    x, y = apart("x y", "real", g, G)
    return forall([x, y], Reals, abs(g(x) - g(y)) <= G * abs(x - y))


def minimises(point: Term, objective: Term, over: Term | None = None) -> Term:
    """`point` is a global minimiser of a function, or of a `lam`; or one within the set `over`."""
    everywhere = Vectors if point.sort == "vector" else Reals
    (y,) = apart("y", everywhere.data, point, objective, everywhere if over is None else over)
    if over is None:
        return forall(y, everywhere, objective(point) <= objective(y))
    return all_of(within(point, over), forall(y, over, objective(point) <= objective(y)))


def minimiser_in(p: Term) -> tuple[Term, Term, Term | None] | None:
    """The point, the objective as a `lam`, and the set, if `p` is made by `minimises`."""
    constrained = p.op == "and" and len(p.args) == 2 and p.args[0].op == "in"
    least = p.args[1] if constrained else p
    if least.op != "forall" or least.args[2].op != "le":
        return None
    y, domain, relation = least.args
    if y.sort not in ("vector", "real") or y in relation.args[0].free:
        return None
    objective, over = lam(y, relation.args[1]), domain if constrained else None
    point = _in_place_of(y, relation.args[1], relation.args[0])
    found = point is not None and minimises(point, objective, over) is p
    return (point, objective, over) if found and point is not None else None


def _in_place_of(y: Term, general: Term, particular: Term) -> Term | None:
    if general is y:
        return particular
    pairs = (pair for pair in zip(general.args, particular.args) if y in pair[0].free)
    return next((_in_place_of(y, *pair) for pair in pairs), None)


def linear_function(g: Term) -> Term:
    """`s in lmo(C, g)` says that s minimises this over C."""
    (y,) = apart("y", "vector", g)
    return lam(y, dot(g, y))


def allows_step(t: Term, rho: Term) -> Term:
    """Where a ρ-weakly convex function has a proximal point with the step t."""
    return t > 0 if rho is ZERO else all_of(t > 0, t * rho < 1)


def weak_convexity_in(allowed: Term) -> Term:
    """The ρ from which `allows_step` made this proposition."""
    return allowed.args[1].args[0].args[1] if allowed.op == "and" else ZERO


def _regularised(h: Term, t: Term, x: Term, y: Term) -> Term:
    return h(y) + norm(y - x) ** 2 / (2 * t)


@form(FUNCTION, "fun point", "real", "point", "prop")
def prox(h: Term, prox_h: Term, t: Term, x: Term, allowed: Term) -> Term:
    """It is defined only where the step is `allowed`."""
    return named(spellings.PROX, provided(allowed, prox_h(t, x)), t, h, x)


@form(FUNCTION, OPERATOR, "real", "vector", "prop")
def moreau(h: Term, prox_h: Term, t: Term, x: Term, allowed: Term) -> Term:
    return named(spellings.MOREAU, _regularised(h, t, x, prox(h, prox_h, t, x, allowed)), h, t, x)


def is_prox(h: Term, prox_h: Term, rho: Term) -> Term:
    """With each step t that ρ allows, `prox_h(t, x)` minimises h(y) + ‖y - x‖²/(2t)."""
    (t,), (x, y) = apart("t", "real", h, prox_h, rho), apart("x y", "vector", h, prox_h, rho)
    least = _regularised(h, t, x, prox_h(t, x)) <= _regularised(h, t, x, y)
    return forall(t, Reals, implies(allows_step(t, rho), forall([x, y], Vectors, least)))


_is_weakly_convex_prox = form(FUNCTION, OPERATOR, "real")(is_prox)
_is_convex_prox = form(FUNCTION, OPERATOR)(lambda h, prox_h: is_prox(h, prox_h, ZERO))


def prox_in(p: Term) -> Arguments | None:
    """`(h, prox_h, rho)`, if `p` is made by `is_prox`."""
    convex = _is_convex_prox.read(p)
    return _is_weakly_convex_prox.read(p) if convex is None else (*convex, ZERO)


# Sets


@form(SET, OPERATOR, "vector")
def projection(C: Term, proj_C: Term, x: Term) -> Term:
    return named(spellings.PROJECTION, proj_C(x), C, x)


@form(SET, OPERATOR)
def is_projection(C: Term, proj_C: Term) -> Term:
    """In a convex set, the nearest point is the one that makes an obtuse angle with all others."""
    x, y = apart("x y", "vector", C, proj_C)
    obtuse = forall(y, C, dot(x - proj_C(x), y - proj_C(x)) <= 0)
    return forall(x, Vectors, all_of(within(proj_C(x), C), obtuse))


@form(SET, "real")
def has_diameter_at_most(C: Term, D: Term) -> Term:
    x, y = apart("x y", "vector", C, D)
    return forall([x, y], C, norm(x - y) <= D)


# Operators


def _differences(F: Term, *others: Term) -> tuple[list[Term], Term, Term]:
    x, y = apart("x y", "vector", F, *others)
    return [x, y], x - y, F(x) - F(y)


@form(OPERATOR)
def is_monotone(F: Term) -> Term:
    points, run, rise = _differences(F)
    return forall(points, Vectors, dot(rise, run) >= 0)


@form(OPERATOR, "real")
def is_strongly_monotone(F: Term, mu: Term) -> Term:
    points, run, rise = _differences(F, mu)
    return forall(points, Vectors, dot(rise, run) >= mu * norm(run) ** 2)


@form(OPERATOR, "real")
def is_lipschitz(F: Term, L: Term) -> Term:
    """For L >= 0, which is a condition of its own. Nonexpansive is L = 1."""
    points, run, rise = _differences(F, L)
    return forall(points, Vectors, norm(rise) ** 2 <= L**2 * norm(run) ** 2)


@form(OPERATOR, "real")
def is_cocoercive(F: Term, beta: Term) -> Term:
    points, run, rise = _differences(F, beta)
    return forall(points, Vectors, dot(rise, run) >= beta * norm(rise) ** 2)


@form(SET_VALUED, "real")
def has_strongly_monotone_graph(A: Term, mu: Term) -> Term:
    x, y, u, v = apart("x y u v", "vector", A, mu)
    pair = forall(u, A(x), forall(v, A(y), dot(u - v, x - y) >= mu * norm(x - y) ** 2))
    return forall([x, y], Vectors, pair)


def _resolvent(A: Term, resolvent_A: Term, t: Term, x: Term) -> Term:
    return named(spellings.RESOLVENT, provided(t > 0, resolvent_A(t, x)), t, A, x)


def _is_resolvent(A: Term, resolvent_A: Term) -> Term:
    """For each t > 0, `resolvent_A(t, x)` is a y for which (x - y)/t is A(y), or is in A(y)."""
    (t,), (x,) = apart("t", "real", A, resolvent_A), apart("x", "vector", A, resolvent_A)
    y = resolvent_A(t, x)
    solves = (within if A.sort == SET_VALUED else eq)((x - y) / t, A(y))
    return forall(t, Reals, implies(t > 0, forall(x, Vectors, solves)))


resolvent = form("point", OPERATOR, "real", "vector")(_resolvent)
is_resolvent = form(OPERATOR, OPERATOR)(_is_resolvent)
is_set_valued_resolvent = form(SET_VALUED, OPERATOR)(_is_resolvent)
