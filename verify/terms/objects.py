"""Functions, convex sets and operators, each with the hypotheses that can be said of it.

Formulas and modules both build them here. The terms are those of `maps.py` and `properties.py`,
which also recognise them.
"""

from dataclasses import dataclass

from verify.terms import maps, properties
from verify.terms.build import ZERO, Every, function, within
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.term import Like, Term, term, variable


def _before_hyphen(constant: Term) -> str:
    return str(constant) if str(constant).isalnum() else f"({constant})"


@dataclass(frozen=True)
class _Object:
    name: str

    def _is(self, quality: str, constant: Like | None, *parts: Term) -> Hypothesis:
        prefix = "" if constant is None else f"{_before_hyphen(term(constant))}-"
        return stated(f"{self.name} is {prefix}{quality}.", *parts)


@dataclass(frozen=True)
class Function(_Object):
    """It is finite everywhere, and takes a "vector", or else a "real"."""

    takes: str = "vector"

    @property
    def symbol(self) -> Term:
        return function(self.name)

    @property
    def grad_symbol(self) -> Term:
        return function(f"grad_{self.name}", self.takes)

    @property
    def prox_symbol(self) -> Term:
        return function(f"prox_{self.name}", self.takes)

    def __call__(self, x: Like) -> Term:
        return self.symbol(x)

    def grad(self, x: Like) -> Term:
        return maps.gradient_at(self.symbol, self.grad_symbol, x)

    def has_subgradient(self, x: Like, g: Like) -> Term:
        return properties.is_subgradient(self.symbol, x, g)

    def prox(self, t: Like, x: Term, rho: Like = 0) -> Term:
        """`has_prox`, with the same `rho`, says what it is."""
        allowed = maps.allows_step(term(t), term(rho))
        return maps.prox(self.symbol, self.prox_symbol, t, x, allowed)

    def moreau(self, t: Like, x: Term, rho: Like = 0) -> Term:
        allowed = maps.allows_step(term(t), term(rho))
        return maps.moreau(self.symbol, self.prox_symbol, t, x, allowed)

    def has_prox(self, rho: Like = 0) -> Hypothesis:
        """What `prox` means, for a function that is `rho`-weakly convex."""
        words = f"prox(t*{self.name}, x) minimises {self.name}(y) + ‖y - x‖²/(2t)."
        return defining(words, maps.is_prox(self.symbol, self.prox_symbol, term(rho)))

    def _at_least(self, m: Like) -> Term:
        return properties.curves_at_least(self.symbol, m, Every(self.takes))

    def _at_most(self, M: Like) -> Term:
        return properties.curves_at_most(self.symbol, M, Every(self.takes))

    def _has_gradient(self) -> Term:
        if self.takes == "real":
            return properties.derivative(self.symbol, self.grad_symbol)
        return properties.gradient(self.symbol, self.grad_symbol, Every("vector"))

    def convex(self) -> Hypothesis:
        return self._is("convex", None, self._at_least(ZERO))

    def concave(self) -> Hypothesis:
        return self._is("concave", None, self._at_most(ZERO))

    def strongly_convex(self, mu: Like) -> Hypothesis:
        return self._is("strongly convex", mu, self._at_least(mu))

    def strongly_concave(self, mu: Like) -> Hypothesis:
        return self._is("strongly concave", mu, self._at_most(-term(mu)))

    def weakly_convex(self, rho: Like) -> Hypothesis:
        return self._is("weakly convex", rho, self._at_least(-term(rho)))

    def differentiable(self) -> Hypothesis:
        return self._is("differentiable", None, self._has_gradient())

    def smooth(self, L: Like) -> Hypothesis:
        """The gradient is L-Lipschitz."""
        bounds = self._at_least(-term(L)), self._at_most(L)
        return self._is("smooth", L, self._has_gradient(), *bounds)

    def quadratic(self) -> Hypothesis:
        form = properties.is_quadratic(self.symbol, Every(self.takes))
        return self._is("quadratic", None, self._has_gradient(), form)

    def lipschitz(self, G: Like) -> Hypothesis:
        """The values are G-Lipschitz."""
        form = maps.has_bounded_slope if self.takes == "real" else maps.has_lipschitz_values
        return self._is("Lipschitz", G, form(self.symbol, G))


@dataclass(frozen=True)
class ConvexSet(_Object):
    @property
    def symbol(self) -> Term:
        return variable(self.name, maps.SET)

    @property
    def proj_symbol(self) -> Term:
        return function(f"proj_{self.name}", "vector")

    def convex(self) -> Hypothesis:
        return Hypothesis((properties.is_convex_set(self.symbol),))

    def contains(self, x: Term) -> Term:
        return within(x, self.symbol)

    def diameter_at_most(self, D: Like) -> Term:
        return maps.has_diameter_at_most(self.symbol, D)

    def proj(self, x: Term) -> Term:
        return maps.projection(self.symbol, self.proj_symbol, x)

    def has_projection(self) -> Hypothesis:
        words = f"proj({self.name}, x) is the point of {self.name} that is nearest to x."
        return defining(words, maps.is_projection(self.symbol, self.proj_symbol))

    def lmo(self, g: Term, s: Term) -> Term:
        """The proposition that s minimises <g, ·> over the set."""
        return maps.minimises(s, maps.linear_function(g), self.symbol)


@dataclass(frozen=True)
class Operator(_Object):
    """It has one value at each vector; or a set of them, if it is `set_valued`."""

    set_valued: bool = False

    @property
    def symbol(self) -> Term:
        return variable(self.name, maps.SET_VALUED if self.set_valued else maps.OPERATOR)

    @property
    def resolvent_symbol(self) -> Term:
        return function(f"resolvent_{self.name}", "vector")

    def __call__(self, x: Term) -> Term:
        return self.symbol(x)

    def resolvent(self, t: Like, x: Term) -> Term:
        return maps.resolvent(self.symbol, self.resolvent_symbol, t, x)

    def has_resolvent(self) -> Hypothesis:
        form = maps.is_set_valued_resolvent if self.set_valued else maps.is_resolvent
        words = f"resolvent(t*{self.name}, x) is the y with x - y in t*{self.name}(y)."
        return defining(words, form(self.symbol, self.resolvent_symbol))

    def maximal_monotone(self) -> Hypothesis:
        return Hypothesis((properties.is_maximal_monotone(self.symbol),))

    def monotone(self) -> Hypothesis:
        return self._is("monotone", None, maps.is_monotone(self.symbol))

    def strongly_monotone(self, mu: Like) -> Hypothesis:
        form = maps.has_strongly_monotone_graph if self.set_valued else maps.is_strongly_monotone
        return self._is("strongly monotone", mu, form(self.symbol, mu))

    def lipschitz(self, L: Like) -> Hypothesis:
        """Part 0 is between squares, so part 1 says that L >= 0."""
        return self._is("Lipschitz", L, maps.is_lipschitz(self.symbol, L), term(L) >= 0)

    def nonexpansive(self) -> Hypothesis:
        return self._is("nonexpansive", None, maps.is_lipschitz(self.symbol, 1))

    def cocoercive(self, beta: Like) -> Hypothesis:
        return self._is("cocoercive", beta, maps.is_cocoercive(self.symbol, beta))
