"""The inequalities between two points of a function or an operator, by its class.

x and y are the points, u and v the subgradients or the operator's values there, and fx and fy the
function's values. Proofs use these through the trusted table, and tables of values are held to
them.
"""

from verify.terms import maps
from verify.terms.build import dot, function, placeholders
from verify.terms.term import Term, term

ONE_ROW = *placeholders(__name__, "x u", "vector"), *placeholders(__name__, "fx")
OTHER_ROW = *placeholders(__name__, "y v", "vector"), *placeholders(__name__, "fy")
STEEP = term(10**40)  # stands in for a bound that a class lacks, since any narrower class serves


def above_tangent(x: Term, u: Term, fx: Term, y: Term, fy: Term, low: Term) -> Term:
    """For a function of curvature at least `low`."""
    return fx + dot(u, y - x) + low / 2 * dot(y - x, y - x) <= fy


def interpolates(
    x: Term, u: Term, fx: Term, y: Term, v: Term, fy: Term, low: Term, high: Term
) -> Term:
    """For a function of curvature between `low` and a greater `high`."""
    bend = v - u - low * (y - x)
    return above_tangent(x, u, fx, y, fy, low).args[0] + dot(bend, bend) / (2 * (high - low)) <= fy


def pair_condition(f: Term, low: Term, high: Term | None) -> Term:
    """What `ONE_ROW` and `OTHER_ROW` must meet, for a function, a set or an operator.

    Of an operator it says that taking away (high + low)/2 times the identity leaves one that is
    (high - low)/2-Lipschitz; or without `high`, that it is `low`-strongly monotone.
    """
    (x, u, fx), (y, v, fy) = ONE_ROW, OTHER_ROW
    if f.sort in (maps.OPERATOR, maps.SET_VALUED):
        room = y - x if high is None else high * (y - x) - (v - u)
        return dot(v - u - low * (y - x), room) >= 0
    if high is None:
        return above_tangent(x, u, fx, y, fy, low)
    return interpolates(x, u, fx, y, v, fy, low, high)


def slope_symbol(f: Term) -> Term:
    """In a table of values, it gives a subgradient at each point of a function with no gradient."""
    return function(f"∂{f.name}", "vector")
