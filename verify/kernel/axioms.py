"""The checker's axioms on order and on the elementary functions. They are cited like lemmas."""

from verify.kernel.checker import Sequent
from verify.terms.build import cosh, dot, eq, exp, log, ne, sqrt, variables
from verify.terms.term import Term, variable

x, y = variables("x y")
v, n = variable("v", "vector"), variable("n", "int")


def _axiom(conclusion: Term, *hypotheses: Term) -> Sequent:
    return Sequent(hypotheses, conclusion)


AXIOMS = {
    "square": _axiom(x * x >= 0),
    "square_nonzero": _axiom(x * x > 0, ne(x, 0)),
    "inner_square": _axiom(dot(v, v) >= 0),
    "below": _axiom(ne(x, y), x < y),
    "above": _axiom(ne(x, y), y < x),
    "antisymmetry": _axiom(eq(x, y), x <= y, y <= x),
    "inverse_sign": _axiom(1 / x > 0, x > 0),
    "cancel": _axiom(x <= y, x * x <= y * x, y >= 0),
    "unsquare": _axiom(x <= y, x * x <= y * y, y >= 0),
    "unsquare_strict": _axiom(x < y, x * x < y * y, y >= 0),
    "sqrt_sign": _axiom(sqrt(x) >= 0, x >= 0),
    "sqrt_monotone": _axiom(sqrt(x) <= sqrt(y), x <= y, x >= 0),
    "exp_sign": _axiom(exp(x) > 0),
    "exp_tangent": _axiom(1 + x <= exp(x)),
    "exp_monotone": _axiom(exp(x) <= exp(y), x <= y),
    "log_monotone": _axiom(log(x) <= log(y), x <= y, x > 0),
    "log_product": _axiom(eq(log(x * y), log(x) + log(y)), x > 0, y > 0),
    "log_sign": _axiom(log(x) > 0, x > 1),
    "cosh_definition": _axiom(eq(cosh(x), (exp(x) + exp(-x)) / 2)),
    "cosh_monotone": _axiom(exp(x) + exp(-x) <= exp(y) + exp(-y), x * x <= y * y),
    "power_sign": _axiom(x**y > 0, x > 0),
    "power_definition": _axiom(eq(x**y, exp(y * log(x))), x > 0),
    "whole_step": _axiom(n >= 1, n > 0),
}
