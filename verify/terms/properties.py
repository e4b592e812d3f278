"""Properties that no formula states, such as being a derivative.

Each has a fixed meaning. A proof can use one only through a theorem of the trusted table, and an
instance has one only if the kernel finds it from the instance's own terms. Each `form` can also
recognise its terms: `curves_at_least.read(p)` is `(f, m, space)` or None.
"""

from collections.abc import Callable
from typing import NamedTuple

from verify.errors import BadInput
from verify.terms.build import holds, unnamed
from verify.terms.forms import form
from verify.terms.term import Term

SYMMETRIC = "#1 is symmetric"
DERIVATIVE = "#2 is the derivative of #1"
ONE_SIDED_DERIVATIVE = "#4 is the one-sided derivative of #1 at #2 along #3"
GRADIENT = "#2 is the gradient of #1 on #3"
HESSIAN = "#1 has the Hessian #2"
LEGENDRE = "#1 is Legendre with gradient #2, and #3 is convex and inside #4, its open domain"
SUBDIFFERENTIAL = "#3 is the subdifferential of #1 on #2"
FINITE = "#1 is finite"
NONEMPTY = "#1 is not empty"
FINITE_SUPPORT = "#1 has finitely many outcomes"
DIMENSION = "the dimension is #1"
CONVERGES = "#1 converges absolutely"
CURVES_AT_LEAST = "#1 has curvature at least #2 on #3"
CURVES_AT_MOST = "#1 has curvature at most #2 on #3"
QUADRATIC = "#1 is quadratic on #2"
SUBGRADIENT = "#3 is a subgradient of #1 at #2"
CONVEX_SET = "#1 is closed, convex and not empty"
MAXIMAL_MONOTONE = "#1 is maximal monotone"
INDEPENDENT = "#1 is independent of #2"
DETERMINED = "#1 is determined by #2"
ONE_LAW = "#1 and #2 have the same law"


def nonempty(domain: Term) -> Term:
    return holds(NONEMPTY, domain)


def finite(t: Term) -> Term:
    """The body of this mean is integrable; or that of this supremum is bounded above, on a set that
    is not empty."""
    if unnamed(t).op not in ("E", "sup"):
        raise BadInput(f"`{t}` is no mean or supremum, so it is finite wherever it is defined")
    return holds(FINITE, unnamed(t))


def finite_support(law: Term) -> Term:
    """So every function has a mean under it, and means may be taken in any order."""
    return holds(FINITE_SUPPORT, law)


@form("matrix")
def is_symmetric(matrix: Term) -> Term:
    return holds(SYMMETRIC, matrix)


@form("fun real", "fun real")
def derivative(f: Term, slope: Term) -> Term:
    """Both are functions of a number, defined on the whole line."""
    return holds(DERIVATIVE, f, slope)


def one_sided_derivative(f: Term, at: Term, along: Term, slope: Term) -> Term:
    return holds(ONE_SIDED_DERIVATIVE, f, at, along, slope)


@form("fun real", "fun vector", "set vector")
def gradient(f: Term, slope: Term, U: Term) -> Term:
    """`f` is differentiable at each y of U, with the gradient `slope(y)`."""
    return holds(GRADIENT, f, slope, U)


def hessian_of(Phi: Term, hessian: Term) -> Term:
    """Inside its domain Phi is twice differentiable, and its Hessian at y takes v to
    `hessian(y, v)`."""
    return holds(HESSIAN, Phi, hessian)


def legendre(Phi: Term, slope: Term, X: Term, U: Term) -> Term:
    return holds(LEGENDRE, Phi, slope, X, U)


def subdifferential(f: Term, X: Term, slopes: Term) -> Term:
    """At each x of X, `slopes(x)` is the set of Fréchet subgradients of the function that is `f`
    on X and infinite outside it."""
    return holds(SUBDIFFERENTIAL, f, X, slopes)


@form("int")
def has_dimension(d: Term) -> Term:
    """d >= 1, every vector of the claim is in R^d, and every matrix has d rows and d columns."""
    return holds(DIMENSION, d)


@form("point")
def converges(t: Term) -> Term:
    """`t` is a series, an endless product or an integral. See `build.py` for each."""
    return holds(CONVERGES, t)


@form("fun real", "real", "set point")
def curves_at_least(f: Term, m: Term, space: Term) -> Term:
    """f is finite, and f - m‖·‖²/2 is convex, on all of `Vectors` or of `Reals`. So convex is
    m = 0, μ-strongly convex is m = μ, and ρ-weakly convex is m = -ρ."""
    return holds(CURVES_AT_LEAST, f, m, space)


@form("fun real", "real", "set point")
def curves_at_most(f: Term, M: Term, space: Term) -> Term:
    """f is finite, and M‖·‖²/2 - f is convex. A gradient is L-Lipschitz exactly when the function
    curves by at least -L and at most L, which is how L-smooth is stated."""
    return holds(CURVES_AT_MOST, f, M, space)


@form("fun real", "set point")
def is_quadratic(f: Term, space: Term) -> Term:
    """f(x) = <x, Qx>/2 + <b, x> + c for some symmetric Q, some b and some c."""
    return holds(QUADRATIC, f, space)


@form("fun real", "point", "point")
def is_subgradient(f: Term, x: Term, g: Term) -> Term:
    """Fréchet's: f(y) >= f(x) + <g, y - x> - o(‖y - x‖) as y tends to x."""
    return holds(SUBGRADIENT, f, x, g)


@form("set vector")
def is_convex_set(C: Term) -> Term:
    return holds(CONVEX_SET, C)


@form("fun set vector")
def is_maximal_monotone(A: Term) -> Term:
    """<u - v, x - y> >= 0 for all u in A(x) and v in A(y), and no pair can be added. A(x) may be
    empty."""
    return holds(MAXIMAL_MONOTONE, A)


# The next three speak of functions of an outcome, which `chance.py` makes.


@form("fun point", "fun point", "law point")
def is_independent(quantity: Term, known: Term, law: Term) -> Term:
    return holds(INDEPENDENT, quantity, known, law)


@form("fun point", "fun point", "law point")
def is_determined(quantity: Term, known: Term, law: Term) -> Term:
    """The quantity is a measurable function of what is known."""
    return holds(DETERMINED, quantity, known, law)


@form("fun point", "fun point", "law point")
def have_one_law(first: Term, second: Term, law: Term) -> Term:
    return holds(ONE_LAW, first, second, law)


class NamedLaw(NamedTuple):
    """A random number has this law only if the law's parameters meet `needs`."""

    words: str  # #1 is the random number, #2 the law of the outcome, and the rest are parameters
    needs: Callable[..., list[Term]]

    @property
    def arity(self) -> int:
        return self.words.count("#") - 1


LAWS = {
    "Normal": NamedLaw("#1 ~ Normal(#3, #4)", lambda mean, variance: [variance >= 0]),
    "Bernoulli": NamedLaw("#1 ~ Bernoulli(#3)", lambda p: [p >= 0, p <= 1]),
    "Binomial": NamedLaw("#1 ~ Binomial(#3, #4)", lambda n, p: [n >= 0, p >= 0, p <= 1]),
    "Poisson": NamedLaw("#1 ~ Poisson(#3)", lambda mean: [mean >= 0]),
    "Uniform": NamedLaw("#1 ~ Uniform(#3, #4)", lambda a, b: [a < b]),  # on an interval
    "Exponential": NamedLaw("#1 ~ Exponential(#3)", lambda rate: [rate > 0]),
    "ChiSquared": NamedLaw("#1 ~ ChiSquared(#3)", lambda n: [n > 0]),
    "Rademacher": NamedLaw("#1 ~ Rademacher", lambda: []),
}
