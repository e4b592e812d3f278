"""Section 4, the ℓ₁ set-up: three rates for the proximal map, from the corrected (4.15)."""

from verify import *

from . import concentration, l1_geometry, rates
from .concentration import C, x, y
from .l1_geometry import geometry, power, section
from .rates import B, N, a, b, d, rho
from .setting import Risk

K = 14  # in place of ≲
risk, net = Risk(geometry, rhobar=2 * rho), Net(geometry)
cells = 32 * rho * B**2 * log(d) / rates.grain
D, R = d * log(d), named("R", 1 + cells)
mesh = exp(log(2 * B) - log(d) * log(cells))  # so that (2B / mesh)^(1 / ln d) is `cells`


def strongly_convex(p: Proof) -> tuple[Term, Fact]:
    """The modulus of Phi in the l1 norm, and that it is one."""
    with p.scope():
        p.fix({x: geometry.X, y: geometry.X})
        curved = l1_geometry.curves(p, section)
        alpha = p.simplest(1 / p.coefficient(curved, geometry.D(x, y)))
        fact = p.show(alpha / 2 * geometry.norm(y - x) ** 2 <= geometry.D(x, y), curved)
        return alpha, p.for_all(x, p.for_all(y, fact))


def covered(p: Proof) -> tuple[Term, Fact]:
    """The radius in d_Phi of a net whose radius in the l1 norm is `mesh`, and that it is one."""
    with p.scope():
        p.fix({y: C})
        p.know(p.given("volume_bound", y, part=1))
        p.know(p.given("volume_bound", net.nearest(y), part=2))
        p.know(p.given("volume_bound", y))
        close = p.use(l1_geometry.holder_corrected, {x: net.centre(y)})
        lengths = (2 * B) ** (1 - power), geometry.norm(y - net.centre(y)) ** power
        factor = p.coefficient(close, lengths[0] * lengths[1] * log(d))
        base = rates.u > 0, rates.u < 1, a >= 0, a <= b
        rises = always(p, [a, b, rates.u], a**rates.u <= b**rates.u, *base)
        meshed = p.times(rises(lengths[1].args[0], mesh, power), lengths[0])
        both = [
            p.axiom("power_definition", x=t, y=e) for t, e in ((2 * B, 1 - power), (mesh, power))
        ]
        exact = p.times(both[0], mesh**power), p.times(both[1], both[0].says.args[1])
        small = p.step(
            "combine", lengths[0] * lengths[1] <= 2 * B / cells, 1, 1, 1, by=[meshed, *exact]
        )
        delta = factor * rates.grain / (16 * rho)
        large = p.times(p.given("diameter_size"), delta / B)
        apart = net.apart(y, net.centre(y))
        steps = close, p.times(small, factor * log(d)), large
        return delta, p.for_all(
            y, p.line("combine", p.step("combine", apart <= delta, 1, 1, 1, by=steps))
        )


def superadditive(p: Proof) -> Fact:
    """1 + a^b <= (1 + a)^b, in logarithms."""
    logs = [p.axiom("log_monotone", x=t, y=1 + a) for t in (1, a)]
    first, second = (p.apply("exp", p.times(fact, b - 1)) for fact in logs)
    powers = 1 + exp(b * log(a)) <= exp(b * log(1 + a))
    return p.apply("log", p.step("combine", powers, 1, a, by=[first, second]))


def l1_rate(tail: rates.Tail) -> Claim:
    def proof(p: Proof) -> Fact:
        l1_geometry.exponents(p, section)
        p.know(p.prove(D >= 1))
        *covers, volume = net.by_volume(p, geometry.d, mesh)
        fewer = p.times(p.given("sparse"), volume.says.args[1].args[1])
        (alpha, curved), (delta, close) = strongly_convex(p), covered(p)
        sums = always(p, [a, b], lambda: superadditive(p), a > 0, b >= 1)
        few = p.step(
            "combine", log(N) <= D * log(R), 1, 1, d, by=[volume, fewer, sums(cells, log(d))]
        )
        symbols = Bregman.symbols_as(geometry) | {Bregman.alpha: alpha, concentration.delta: delta}
        return rates.confidence(p, tail, K / rho, D, R, symbols, few, [*covers, curved, close])

    @family({"m": 2, "size": 1})
    def two_points(instance: Instance, m: int, size: int) -> None:
        instance.integer(d, 3)
        points = rates.instances(instance, risk, L1Mirror(instance, section, size), m)
        diameter(instance, maximum(1, *map(geometry.norm, (*points, points[0] - points[1]))))

    return tail.claim(
        "1",
        concentration.worst > K / rho * tail.rate(D, R),
        given={
            "legendre": geometry.legendre,
            **l1_geometry.setting(section, 3),
            **tail.risk(geometry),
            "set": net.inside,
            "diameter": net.diameter(geometry.d),
            "diameter_size": B >= 1,
            "ball": stated("C lies within B of 0.", forall(y, C, geometry.norm(y) <= B)),
        },
        proof=proof,
        families=[two_points],
        notes=[
            Note("reading", f"≲ is read as ≤ {K} times. R is 1 + 32ρB² ln(d) √(m/d)."),
            Note(
                "remark",
                "The paper's proof rests on (4.15), which is false. This one rests on its "
                "corrected form, which needs d ≥ 3 and a set within B of 0.",
            ),
        ],
    )


subgaussian, bounded, subexponential = map(l1_rate, rates.TAILS)
