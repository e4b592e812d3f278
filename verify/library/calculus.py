"""Textbook lemmas that turn bounds on a derivative into bounds on a function."""

from verify.numeric.instance import Instance, family, vouch
from verify.terms.build import (
    Interval,
    Reals,
    cos,
    forall,
    function,
    lam,
    sin,
    variables,
    within,
)
from verify.terms.claim import Claim
from verify.terms.properties import derivative as derivative
from verify.terms.term import Term

f, first, second = function("f"), function("f'"), function("f''")
a, b, s, reach, low, high, modulus = variables("a b s reach low high L")
span = Interval(-reach, reach)


def _wave(instance: Instance, *derivatives: Term) -> None:
    """A power plus a sine, whose last derivative swings between `low` and `high`."""
    level, wave = instance.real("level"), instance.real("wave")
    chain = [level * s**2 / 2 - wave * cos(s), level * s + wave * sin(s), level + wave * cos(s)]
    for symbol, body in zip(derivatives[::-1], chain[::-1]):
        instance.define(symbol, lam(s, body))
    instance.define(low, level - abs(wave))
    instance.define(high, level + abs(wave))
    instance.define(reach, abs(instance.real(a)) + abs(instance.real(b)))
    instance.say("f is a power plus a wave.")


@family()
def waves(instance: Instance) -> None:
    _wave(instance, f, first)
    vouch(instance, "waves", *mean_value.assumptions)


@family()
def curved_waves(instance: Instance) -> None:
    _wave(instance, f, first, second)
    vouch(instance, "waves", *taylor.assumptions)


@family()
def bending_waves(instance: Instance) -> None:
    _wave(instance, f, first, second)
    instance.define(modulus, abs(low + high) / 2 + (high - low) / 2)
    vouch(instance, "waves", *descent.assumptions)


@family()
def tilted_waves(instance: Instance) -> None:
    start, end, wave = (instance.real(name) for name in ("start", "end", "wave"))
    instance.define(f, lam(s, start * s + (end - start) * s**2 / 2 + wave * sin(s)))
    instance.define(first, lam(s, start + (end - start) * s + wave * cos(s)))
    instance.define(low, start + abs(wave))
    instance.define(high, end + abs(wave))
    instance.say("f is a parabola plus a wave.")
    vouch(instance, "waves", *trapezium.assumptions)


mean_value = Claim(
    id="mean_value",
    title="The slope of a chord lies between the bounds on the derivative",
    source="The mean value theorem: Rudin, Principles of Mathematical Analysis",
    given={
        "derivative": derivative(f, first),
        "below": forall(s, span, low <= first(s)),
        "above": forall(s, span, first(s) <= high),
        "start": within(a, span),
        "end": within(b, span),
    },
    left=(f(a) - f(b)) ** 2 + low * high * (a - b) ** 2,
    printed=(low + high) * (f(a) - f(b)) * (a - b),
    families=[waves],
)
taylor = Claim(
    id="taylor",
    title="A function lies below the parabola of its greatest curvature",
    source="Taylor's theorem: Rudin, Principles of Mathematical Analysis, Theorem 5.15",
    given={
        "derivative": derivative(f, first),
        "second_derivative": derivative(first, second),
        "above": forall(s, span, second(s) <= high),
        "start": within(a, span),
        "end": within(b, span),
    },
    left=f(a) - f(b) - first(b) * (a - b),
    printed=high / 2 * (a - b) ** 2,
    families=[curved_waves],
)
descent = Claim(
    id="descent",
    title="A function with a Lipschitz derivative stays near its tangent",
    source="Nesterov, Introductory Lectures on Convex Optimization",
    given={
        "derivative": derivative(f, first),
        "lipschitz": forall([a, b], Reals, abs(first(a) - first(b)) <= modulus * abs(a - b)),
    },
    left=abs(f(a) - f(b) - first(b) * (a - b)),
    printed=modulus / 2 * (a - b) ** 2,
    families=[bending_waves],
)
trapezium = Claim(
    id="trapezium",
    title="A function rises by at most the area under a line that bounds its derivative",
    source="The mean value theorem: Rudin, Principles of Mathematical Analysis",
    given={
        "derivative": derivative(f, first),
        "above": forall(s, Interval(0, 1), first(s) <= (1 - s) * low + s * high),
    },
    left=f(1) - f(0),
    printed=(low + high) / 2,
    families=[tilted_waves],
)
