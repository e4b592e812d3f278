"""Functions of independent variables, each with the least omega that bounds its differences."""

from itertools import product

from verify.library.finite import finite_law
from verify.library.probability.concentration import BoundedDifferences
from verify.numeric.instance import Instance, Picture
from verify.terms.build import ZERO, Law, Sum, lam, maximum, pick, placeholders, total
from verify.terms.term import Term, term

i, j, z, other = placeholders(__name__, "i j z z'", "int")
(S,) = placeholders(__name__, "S", "sample int")
(t,) = placeholders(__name__, "s")


def _declare(
    instance: Instance, f: BoundedDifferences, least: Term, alike: bool, iid: bool
) -> None:
    """`least` is omega(i, z, z'). A knob may raise it to a constant, as in the classical form."""
    shrunk = instance.misstated("bounded_differences")
    instance.define(
        f.omega, lam(i, z, other, maximum(least * shrunk, instance.nonnegative("floor")))
    )
    instance.builds_in(*f.given.values())
    instance.builds_in(*[f.one_function] * alike, *[f.one_law] * (alike and iid))


def table_function(
    instance: Instance, f: BoundedDifferences, m: int, outcomes: int, alike: bool
) -> None:
    """Any function of m variables, as a table. `alike` gives all of them one omega and one law."""
    labels, iid = range(1, outcomes + 1), alike and not instance.relaxed("one_law")
    cells = list(product(labels, repeat=m))
    table = {
        c: instance.real("g" + "".join(map(str, c))) if n else ZERO for n, c in enumerate(cells)
    }
    place = total((S[k + 1] - 1) * outcomes ** (m - 1 - k) for k in range(m)) + 1
    instance.define(f.m, m)
    instance.define(f.g, lam(S, pick(place, *table.values())))
    if iid:
        instance.define(f.Z, lam(i, finite_law(instance, outcomes)))
    else:
        rows = [finite_law(instance, outcomes, f"weight{k}_").args[0].args for k in range(1, m + 1)]
        instance.define(f.Z, lam(i, Law([pick(i, *column) for column in zip(*rows)], labels)))

    def moves(axes: range | list[int], a: int, b: int) -> Term:
        pairs = [(c, (*c[:k], b, *c[k + 1 :])) for k in axes for c in cells if c[k] == a]
        return maximum(*(abs(table[max(p)] - table[min(p)]) for p in pairs)) if a != b else ZERO

    def omega(axes: range | list[int]) -> Term:
        return pick(z, *(pick(other, *(moves(axes, a, b) for b in labels)) for a in labels))

    _declare(
        instance,
        f,
        omega(range(m)) if alike else pick(i, *(omega([k]) for k in range(m))),
        alike,
        iid,
    )
    marks = [(term(n), value) for n, value in enumerate(table.values(), 1)]
    instance.picture = Picture("cell of the table", marks={"g": marks})


def count_function(instance: Instance, f: BoundedDifferences, m: int) -> None:
    """A tilt and a kink in the number of successes among m like trials."""
    slope, kink, knee = instance.real("slope"), instance.real("kink"), instance.real("knee", 0, 1)
    curve = lam(t, slope * t + kink * abs(t - m * knee))
    instance.define(f.m, m)
    instance.define(f.Z, lam(i, finite_law(instance, 2)))
    instance.define(f.g, lam(S, curve(Sum(j, 1, f.m, S[j] - 1))))
    # The curve is convex or concave, so its steepest step is the first or the last.
    steepest = maximum(abs(curve(1) - curve(0)), abs(curve(m) - curve(m - 1)))
    _declare(instance, f, steepest * abs(z - other), True, True)
    instance.say(f"g depends only on the number of successes among {m} trials.")
    instance.picture = Picture("successes", (ZERO, term(m)), {"g": curve})
