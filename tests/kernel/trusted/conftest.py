"""For each theorem of the trusted table, families of instances of its conditions.

A family also builds whatever its theorem says exists.
"""

from collections import defaultdict
from itertools import product as every_pair

import pytest

from verify import *
from verify.kernel import trusted as t
from verify.library.convex.mirrors import clip
from verify.library.convex.proximal_instances import Model, graph_distance, subgradients
from verify.numeric.knobs import Knob
from verify.terms.build import Finite, Region, node, outer, total

ATTACKS = defaultdict(list)
s, (x, v), (label, k) = variable("s"), variables("x v", "vector"), variables("z k", "int")


def attacks(*theorems, shapes=({},)):
    def register(build):
        for theorem in theorems:
            ATTACKS[theorem.id].append(Family(build.__name__, build, shapes))
        return build

    return register


def sizes(*choices):
    return [{"size": size} for size in choices]


@pytest.fixture(scope="session")
def families():
    return ATTACKS


# Functions of one number


def _waves(instance, *derivatives):
    """A power plus a sine, whose last derivative swings between `low` and `high`."""
    level, wave = instance.real("level"), instance.real("wave")
    chain = [level * s**2 / 2 - wave * cos(s), level * s + wave * sin(s), level + wave * cos(s)]
    for symbol, body in zip(derivatives[::-1], chain[::-1]):
        instance.define(symbol, lam(s, body))
    instance.define(t.low, level - abs(wave))
    instance.define(t.high, level + abs(wave))
    instance.define(t.modulus, abs(level) + abs(wave))
    instance.define(t.reach, abs(instance.real(t.end)) + abs(instance.real(t.start)))


@attacks(t.mean_value)
def waves(instance):
    _waves(instance, t.f, t.first)


@attacks(t.taylor, t.descent)
def curved_waves(instance):
    _waves(instance, t.f, t.first, t.second)


@attacks(t.supporting_line)
def convex_kink(instance):
    bend, kink = instance.real(t.mu), instance.nonnegative("kink")
    instance.define(t.f, lam(s, bend * s**2 / 2 + kink * abs(s)))
    instance.define(t.first, lam(s, bend * s + kink * where(s < 0, -1, 1)))


@attacks(t.trapezium)
def tilted_waves(instance):
    start, end, wave = (instance.real(name) for name in ("start", "end", "wave"))
    instance.define(t.f, lam(s, start * s + (end - start) * s**2 / 2 + wave * sin(s)))
    instance.define(t.first, lam(s, start + (end - start) * s + wave * cos(s)))
    instance.define(t.low, start + abs(wave))
    instance.define(t.high, end + abs(wave))


# Coordinates and signs


@attacks(t.inner_product, t.szarek, t.axes, t.euclidean_hessian, shapes=sizes(1, 2, 3, 6))
def vectors(instance, size):
    instance.define(t.K, size)
    free_vectors(instance, size, t.u, t.v)


@attacks(t.parallelogram, shapes=sizes(1, 2, 4))
def lists_of_vectors(instance, size):
    rows = [instance.vector(f"u{n}_", 2) for n in range(1, size + 1)]
    instance.define(t.K, size)
    instance.define(t.summand, lam(k, pick(k, *rows)))


@attacks(
    t.stacked_product,
    t.stacked_signs,
    shapes=[{"size": size, "count": count} for size, count in [(1, 1), (2, 1), (1, 2)]],
)
def two_classes(instance, size, count):
    for half in (t.top, t.bottom):
        ends = [instance.vector(f"{half.name}{n}_", size) for n in range(1, count + 1)]
        instance.define(half, lam(k, label, (label - 1) * pick(k, *ends)))
    instance.define(t.K, size)
    instance.define(t.m, count)
    instance.define(t.T, Finite(1, 2))
    instance.define(t.stack, random_sums.stacked(size))


@attacks(t.null_set)
def unseen_outcome(instance):
    """Both functions misbehave only at an outcome of weight 0."""
    instance.define(t.P, Law([1, instance.positive("odds"), 0], [1, 2, 3]))
    instance.define(t.f, lam(label, pick(label, 0, 0, 1)))
    instance.define(t.g, lam(label, pick(label, instance.nonnegative("value"), 0, -1)))


@attacks(t.self_bounding, shapes=sizes(1, 2, 4))
def capped_counts(instance, size):
    draws, cap = variable("S", "sample int"), instance.nonnegative("cap")
    count = Sum(k, 1, t.m, draws[k] - 1)
    instance.define(t.m, size)
    instance.define(t.P, finite_law(instance, 2))
    instance.define(t.g, lam(draws, instance.positive(t.M) * minimum(count, cap)))
    instance.define(t.rest, lam(k, draws, t.M * minimum(count - (draws[k] - 1), cap)))
    instance.real(t.rate)


# Matrices


@attacks(t.dimension, t.entries, t.inverse, t.determinant, shapes=sizes(1, 2, 3))
def any_matrix(instance, size):
    drawn = node("rows", *(instance.vector(f"row{i}_", size) for i in range(size)))
    instance.define(t.d, size)
    instance.define(t.Q, drawn)
    instance.define(t.R, node("rows", *(instance.vector(f"b{i}_", size) for i in range(size))))
    instance.define(t.u, instance.vector("u", size))
    instance.define(t.v, instance.vector("v", size))
    instance.real(t.s)


@attacks(t.spectral, t.in_a_basis, t.rayleigh, t.inverse, t.square_root)
def turned_plane(instance):
    """A symmetric matrix, of which one eigenvalue is positive and the other of either sign."""
    axes = vec(3, 4) / 5, vec(-4, 3) / 5
    values = instance.real("a", 1, 9), instance.real("b", -9, 20)
    instance.define(t.d, 2)
    instance.define(t.Q, total(c * outer(e, e) for c, e in zip(values, axes)))
    instance.define(t.basis, lam(k, pick(k, *axes)))
    instance.define(t.f, lam(k, pick(k, *values)))
    instance.define(t.x, where(values[0] <= values[1], *axes))
    instance.define(t.y, where(values[0] <= values[1], *axes[::-1]))
    instance.define(t.u, instance.vector("u", 2))
    instance.define(t.v, instance.real("length", 1, 9) * axes[0])
    instance.define(t.s, values[0])
    instance.define(Vectors, Finite(t.u, t.v, vec(1, 2)))


# Convex functions


@attacks(t.growth, t.convex_set, shapes=GEOMETRIES)
def curved_functions(instance, **shape):
    space = mirror(instance, Bregman, **shape)
    kappa, slope = instance.positive("kappa"), space.aim("aim")
    weight = space.unit * instance.nonnegative("kink") if space.kinked else term(0)
    instance.define(t.mu, kappa * instance.real("share", None, 1))
    instance.define(t.F, lam(x, kappa * (t.Phi(x) - dot(slope, x) + weight * space.kink(x))))
    instance.define(t.least, space.solve(slope, weight))
    instance.define(t.other, space.solve(space.aim("elsewhere"), term(0)))


@attacks(t.envelope_theorem, shapes=[{"kind": "quadratic"}, {"kind": "entropy"}, {"kind": "Burg"}])
def differentiated_envelopes(instance, kind):
    """The gradient at one point comes from the envelope's closed form, by the chain rule."""
    g, slope = WeaklyConvex("g", Bregman), variable("slope")
    differentiated_envelope(instance, g, t.u, t.w, slope, kind=kind)
    instance.define(t.prox, lam(x, g.prox(x)))
    instance.define(t.G, lam(x, vec(slope / t.w[1])))
    instance.definitions[t.U] = Finite(t.u)


def _on_an_interval(instance, kappa, weight):
    space = mirror(instance, Euclidean)
    model = Model(space, kappa, space.aim("pull"), space.unit * weight)
    instance.define(t.rho, instance.positive(t.rhobar) - kappa)
    instance.define(t.radius, space.length)
    instance.define(t.g, lam(x, model.value(x)))
    instance.define(t.prox, lam(x, model.prox(x)))
    instance.define(t.slopes, lam(x, subgradients(model, x)))
    return model


@attacks(t.fermat, t.proximal_point)
def proximal_points(instance):
    _on_an_interval(instance, instance.positive("kappa"), instance.nonnegative("kink"))
    instance.define(t.least, t.prox(instance.define(t.y, instance.vector("y", 1))))


@attacks(t.fermat_converse, shapes=[{"place": "anywhere"}, {"place": "kink"}, {"place": "end"}])
def subgradients_on_an_interval(instance, place):
    model = _on_an_interval(instance, instance.positive("kappa"), instance.nonnegative("kink"))
    space, share = model.mirror, instance.real("share", 0, 1)
    anywhere = space.length * instance.real("place", -1, 1)
    instance.define(t.x, vec({"anywhere": anywhere, "kink": space.knee, "end": space.high}[place]))
    left, right = subgradients(model, t.x).args[1:]
    normal = instance.nonnegative("normal") if place == "end" else 0
    instance.define(t.v, left + share * (right - left) + vec(normal))
    instance.define(t.least, t.prox(t.x + t.v / t.rhobar))


@attacks(t.nearest_point)
def graphs_of_tilts(instance):
    """The graph is a ray down, a level piece and a ray up. The nearest point is on the level piece
    until the slope passes the end of a ray by more than the point falls short of it."""
    model = _on_an_interval(instance, t.rhobar, term(0))
    level, r = -t.rhobar * model.pull[1], t.radius
    rise, inside = (v[1] - level) / t.rhobar, clip(x[1], -r, r)
    up, down = rise > r - inside, -rise > r + inside
    instance.define(t.near, lam(x, v, vec(where(up, r, where(down, -r, inside)))))
    instance.define(t.tilt, lam(x, v, where(up, v, where(down, v, vec(level)))))
    instance.define(t.distance, lam(x, v, graph_distance(model, x, v)))


@attacks(t.balanced_subgradients, shapes=[{"size": 2, "d": 1}, {"size": 3, "d": 2}])
def tilts_and_kinks(instance, size, d):
    """At the kink, each loss takes the share of its own that balances the mean."""
    space, outcomes = mirror(instance, Euclidean, d=d), range(size)
    tilt = pick(label, *(space.aim(f"tilt{n}_") for n in outcomes))
    kink = space.unit * pick(label, *(instance.positive(f"kink{n}") for n in outcomes))
    law = instance.let("law", finite_law(instance, size))
    pull, weight = E(label, law, tilt), E(label, law, kink)
    instance.define(t.P, law)
    instance.define(t.F, lam(x, dot(x, x) / 2))
    instance.define(t.f, lam(x, label, kink * space.kink(x) - dot(tilt, x)))
    instance.define(t.L, lam(label, norm(space.each(lambda a: abs(a) + kink, tilt))))
    instance.define(t.least, space.solve(pull, weight))
    share = space.each(lambda a: clip(a / weight, -1, 1), pull - t.least)
    instance.define(t.e, lam(label, (kink - weight) * share - (tilt - pull)))


# Classes of functions and operators


def rows(*names):
    return [t.TABLE[name] for name in names]


def _wavy(instance, size, name, low):
    """A parabola with a ripple, whose curvature lies between `low` and the number returned."""
    wave, pull = instance.vector(f"{name}_wave", size), instance.vector(f"{name}_pull", size)
    level = instance.real(low) + dot(wave, wave)
    instance.define(
        function(name), lam(x, level * dot(x, x) / 2 + cos(dot(wave, x)) + dot(pull, x))
    )
    return lam(x, level * x - sin(dot(wave, x)) * wave + pull), level + dot(wave, wave)


@attacks(
    *rows(
        "gradient", "one_subgradient", "subgradients", "lower_model", "upper_model", "two_points"
    ),
    *rows("proximal_step", "monotone_graph", "two_curvatures"),
    shapes=sizes(1, 2, 3),
)
def rippled_parabolas(instance, size):
    slope, high = _wavy(instance, size, "f", t.mu)
    free_vectors(instance, size, t.x, t.y)
    for symbol, meaning in ((t.G, slope), (t.e, slope), (t.u, slope(t.x)), (t.v, slope(t.y))):
        instance.define(symbol, meaning)
    instance.define(t.modulus, high)
    instance.define(t.s, instance.share("step") / (1 + abs(t.mu)))
    instance.define(t.w, t.x + t.s * t.u)
    instance.define(t.A, lam(x, Finite(slope(x))))
    instance.knobs[t.mu] = Knob(Fraction(0)) if size == 2 else instance.knobs[t.mu]
    instance.definitions[Vectors] = Finite(t.x, t.y)


ATTACKS["monotone_graph"][0] = Family("convex gradients", rippled_parabolas, sizes(2))


@attacks(*rows("one_curvature"), shapes=sizes(1, 3))
def parabolas(instance, size):
    pull = instance.vector("pull", size)
    free_vectors(instance, size, t.x, t.y)
    instance.define(t.modulus, instance.real(t.mu))
    instance.define(t.f, lam(x, t.mu * dot(x, x) / 2 + dot(pull, x)))
    instance.define(t.u, t.mu * t.x + pull)
    instance.define(t.v, t.mu * t.y + pull)


@attacks(*rows("segment"))
def chords_of_an_interval(instance):
    instance.define(t.C, Region(lam(x, 1 - x[1] ** 2), vec(-1), vec(0), vec(1)))
    instance.define(t.x, vec(instance.real("one", -1, 1)))
    instance.define(t.y, vec(instance.real("other", -1, 1)))
    instance.real(t.s, -1, 2)


@attacks(*rows("bounded_slope"), shapes=sizes(1, 3))
def sines(instance, size):
    wave = instance.vector("wave", size)
    free_vectors(instance, size, t.x)
    instance.define(t.f, lam(x, sin(dot(wave, x))))
    instance.define(t.u, cos(dot(wave, t.x)) * wave)
    instance.define(t.B, norm(wave))


@attacks(*rows("quadratic"))
def quadratics(instance):
    low, width = instance.real(t.mu), instance.positive("width")
    shares, pull = [instance.share(name) for name in "ab"], instance.vector("pull", 2)
    instance.define(t.modulus, low + width)
    curved = vec(*((low + share * width) * x[n] for n, share in enumerate(shares, 1)))
    root = vec(*(width * sqrt(share * (1 - share)) * x[n] for n, share in enumerate(shares, 1)))
    instance.define(t.f, lam(x, dot(curved, x) / 2 + dot(pull, x)))
    instance.define(t.G, lam(x, curved + pull))
    instance.define(t.e, lam(x, root))
    instance.definitions[Vectors] = Finite(*(instance.vector(name, 2) for name in "pqr"))


@attacks(*rows("direction"), shapes=sizes(1, 3))
def directions(instance, size):
    instance.define(t.e, lam(x, x / norm(x)))
    instance.definitions[Vectors] = Finite(*(instance.vector(name, size) for name in "pq"))


def _balanced(instance, count, over_set):
    """Parabolas about their own centres, whose sum is least at their mean, or at an end of a
    set."""
    parts, centres = t.SUMMANDS[:count], [instance.vector(f"centre{n}_", 1) for n in range(count)]
    weights = [instance.positive(low) for _, low, _ in parts]
    mean = total(c * centre for c, centre in zip(weights, centres)) / total(weights)
    instance.define(t.x, vec(clip(mean[1], -1, 1)) if over_set else mean)
    instance.define(t.C, Region(lam(x, 1 - x[1] ** 2), vec(-1), vec(0), vec(1)))
    free_vectors(instance, 1, t.y)
    for (f, low, slope), centre in zip(parts, centres):
        instance.define(f, lam(x, low * dot(x - centre, x - centre) / 2))
        instance.define(slope, low * (t.x - centre))


for count, over_set in every_pair((1, 2, 3), (False, True)):
    name = f"optimality_{count}" + "_over_set" * over_set
    attacks(*rows(name), shapes=[{"count": count, "over_set": over_set}])(_balanced)


# Norms


@attacks(t.hahn_banach)
def weighted_taxicab_norms(instance):
    """A pair is a vector of four entries: those of w, and then those of the direction."""
    a, b = instance.nonnegative("a"), instance.nonnegative("b")
    points = [instance.vector(name, 2) for name in ("first", "second")]
    corners = [(one * a, two * b) for one in (1, -1) for two in (1, -1)]
    instance.define(t.size, lam(v, a * abs(v[1]) + b * abs(v[2])))
    instance.define(t.W, Finite(*points))
    instance.define(t.T, Finite(*(vec(*w.args, *u) for w in points for u in corners)))
    instance.define(t.point, lam(x, vec(x[1], x[2])))
    instance.define(t.direction, lam(x, vec(x[3], x[4])))
    best = where(v[1] >= 0, a, -a), where(v[2] >= 0, b, -b)
    instance.define(t.norming, lam(x, v, vec(x[1], x[2], *best)))
    instance.definitions[Vectors] = Finite(*points, vec(1, -2), vec(-3, 1))


@attacks(t.volume_bound)
def packed_intervals(instance):
    """The net is a maximal packing, whose points are a radius apart."""
    radius, span = instance.positive(t.radius), instance.real("span", 0, 9)
    probes = vec(0), vec(t.B * instance.share("place")), vec(t.B)
    instance.define(t.B, span * radius)
    instance.define(t.d, 1)
    instance.define(t.size, lam(v, abs(v[1])))
    instance.define(t.C, Region(lam(x, minimum(x[1], t.B - x[1])), *probes))
    instance.define(t.N, floor(span) + 1)
    instance.define(t.centre, lam(k, vec((k - 1) * radius)))
    instance.define(t.nearest, lam(x, floor(x[1] / radius) + 1))


@attacks(t.p_norm_order, t.p_norm_convexity, shapes=sizes(1, 2, 3))
def p_norms(instance, size):
    instance.define(t.p, 1 + instance.real("excess", Fraction(1, 20), 3))
    instance.positive(t.scale)
    space = L1Mirror(instance, PNormGeometry(), size)
    instance.define(t.x, space.centre("x"))
    instance.define(t.y, space.centre("y"))
    instance.definitions[Vectors] = Finite(t.x, t.y, vec(*[1] * size))


@attacks(t.p_norm_above, t.p_smoothness, shapes=sizes(1, 2, 3))
def maximum_norms(instance, size):
    normed_space(instance, NormedSpace(), size, "lp")
    free_vectors(instance, size, t.u, t.v)


@attacks(t.inner_product)
def vectors_of_unlike_lengths(instance):
    instance.define(t.K, 1)
    free_vectors(instance, 1, t.u)
    free_vectors(instance, 3, t.v)
