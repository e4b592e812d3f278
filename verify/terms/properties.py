"""Properties that no formula states, such as being a derivative.

Each has a fixed meaning. A proof can use one only through a theorem of the trusted table, and an
instance has one only if the kernel finds it from the instance's own terms.
"""

from verify.terms.build import holds
from verify.terms.term import Term

SYMMETRIC = "#1 is symmetric"
DERIVATIVE = "#2 is the derivative of #1"
ONE_SIDED_DERIVATIVE = "#4 is the one-sided derivative of #1 at #2 along #3"
GRADIENT = "#2 is the gradient of #1 on #3"
HESSIAN = "#1 has the Hessian #2"
LEGENDRE = "#1 is Legendre with gradient #2, and #3 is convex and inside #4, its open domain"
SUBDIFFERENTIAL = "#3 is the subdifferential of #1 on #2"
NONEMPTY = "#1 is not empty"
FINITE_SUPPORT = "#1 has finitely many outcomes"


def nonempty(domain: Term) -> Term:
    return holds(NONEMPTY, domain)


def finite_support(law: Term) -> Term:
    """So every function has a mean under it, and means may be taken in any order."""
    return holds(FINITE_SUPPORT, law)


def is_symmetric(matrix: Term) -> Term:
    return holds(SYMMETRIC, matrix)


def derivative(f: Term, slope: Term) -> Term:
    """Both are functions of a number, defined on the whole line."""
    return holds(DERIVATIVE, f, slope)


def one_sided_derivative(f: Term, at: Term, along: Term, slope: Term) -> Term:
    return holds(ONE_SIDED_DERIVATIVE, f, at, along, slope)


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
