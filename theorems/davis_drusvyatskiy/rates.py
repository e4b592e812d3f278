"""Section 4: what the rates in the ℓ₂ and ℓ₁ set-ups share. Each is Theorem 4.4 at ρ̄ = 2ρ, with a
net of at most R^D centres and a bound on ψ_εL."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from verify import *

from . import concentration, cumulants
from .setting import Risk, empirical_risk, linear_losses

rho, rhobar, sigma, B, gamma_, rate, radius = variables("rho rhobar sigma B gamma lam t")
d, m, N = variables("d m N", "int")
S, z = variable("S", "sample point"), variable("z", "point")
a, b, c, u, v, w, top = variables("a b c u v w top")
grain = sqrt(d) / sqrt(m)


@dataclass(frozen=True)
class Tail:
    """A kind of Lipschitz constant: its hypotheses, the size of εL, and what stands for σ."""

    name: str
    words: str
    given: Given
    scale: Term
    sigma: Term = sigma
    heavy: bool = False  # whether ψ is bounded only near 0
    notes: Sequence[Note] = ()

    def risk(self, geometry: Geometry) -> Given:
        given = dict(Risk(geometry, rhobar=2 * rho).given)
        if self.sigma is not sigma:
            del given["second_moment"]
        return {
            **given,
            **self.given,
            **concentration.positive_modulus,
            "confidence": stated("γ lies between 0 and 1.", gamma_ > 0, gamma_ < 1),
        }

    def claim(self, norm: str, failure: Term, notes: list[Note], **fields: Any) -> Claim:
        """In this norm's set-up, the failure has a chance of at most γ."""
        return Claim(
            id=f"l{norm}_rates.{self.name}",
            cites="Section 4",
            title=f"The ℓ{norm} rate, where L is {self.words}",
            left=Pr(S, concentration.risk.samples, failure),
            printed=gamma_,
            trivial=1,
            notes=[*notes, *self.notes],
            **fields,
        )

    def width(self, D: Term, R: Term) -> Term:
        plain = sqrt(D * log(R / gamma_) / m)
        return maximum(plain, plain**2) if self.heavy else plain

    def rate(self, D: Term, R: Term) -> Term:
        """What the paper has to the right of ≲, but for the factor 1/ρ."""
        return sqrt((self.sigma**2 + d) / m + self.scale**2 * self.width(D, R) ** 2)


halved = Note(
    "slip",
    "The conjugate of (c/2)(ν + σ)²λ² is t²/(2c(ν + σ)²). The text drops the 2, which ≲ absorbs.",
)
TAILS = (
    Tail("subgaussian", "sub-Gaussian", cumulants.SUBGAUSSIAN, cumulants.eta, notes=[halved]),
    Tail("bounded", "bounded", cumulants.BOUNDED, cumulants.most, cumulants.most),
    Tail("subexponential", "sub-exponential", cumulants.SUBEXPONENTIAL, cumulants.eta, heavy=True),
)


def cauchy(p: Proof) -> Callable[..., Fact]:
    """a u + b v + c w <= top, where the product of the two lengths is at most top."""
    inner, lengths = a * u + b * v + c * w, (a**2 + b**2 + c**2) * (u**2 + v**2 + w**2)

    def proof() -> Fact:
        minors = map(p.square, (a * v - b * u, a * w - c * u, b * w - c * v))
        squares = p.show(inner**2 <= top**2, *minors, p.prove(lengths <= top**2))
        return p.axiom("unsquare", squares, x=inner, y=top)

    return always(p, [a, b, c, u, v, w, top], proof, lengths <= top**2, top >= 0)


def confidence(
    p: Proof,
    tail: Tail,
    K: Term,
    D: Term,
    R: Term,
    symbols: dict[Term, Term],
    few: Fact,
    facts: Sequence[Fact],
) -> Fact:
    """Bounds the chance that the error exceeds K times the rate somewhere on C, from `few`, which
    says log N <= D log R, and from what `concentration.any_rate` needs of the net and the norm.

    The sampling error and the net use up part of K, by their derived constants. What is left over
    decides the exponent.
    """
    p.fix({S: concentration.risk.samples, z: concentration.P, radius: Reals, rate: Reals})
    p.know(p.prove(R >= 1))
    logs = p.axiom("log_product", x=R / gamma_, y=gamma_)
    p.know(always(p, [a, b], log(a / b) > 0, a >= 1, b > 0, b < 1)(R, gamma_))
    width, plain = tail.width(D, R), sqrt(D * log(R / gamma_) / m)
    p.know(p.prove(plain > 0))
    wide = a > 0, a <= b
    if tail.heavy:
        larger = always(p, [a, b], a <= maximum(a, b))
        p.know(p.show(plain**2 <= width, larger(plain**2, plain)))
        p.know(larger(plain, plain**2))
        p.know(always(p, [a, b], b > 0, *wide)(plain, width))
        p.know(always(p, [a, b], a**2 / b <= 1, b > 0, a**2 <= b)(plain, width))
    tilt = plain**2 / (tail.scale * width)
    if tail.sigma is not sigma:
        p.dominate(squares := cumulants.squares_bounded(p))
        facts = [*facts, p.mean(z, squares)]

    exists = finite(cumulants.signed.mgf(rate))
    with p.suppose(rate >= 0) as positive, p.suppose(exists):
        values = {**symbols, rhobar: 2 * rho, sigma: tail.sigma}
        general = p.use(concentration.any_rate, values, *facts)
    level = exponent_of(general)[2]
    start = substitute(level, {radius: sigma * 0})
    unit = p.simplest(1 / (substitute(level, {radius: exp(0)}) - start))
    net = -unit * substitute(start, {tail.sigma: sigma * 0})
    first, second = (
        p.simplest((-unit * start - net) * sqrt(m) / tail.sigma),
        p.simplest(net / grain),
    )
    spare = sqrt(p.simplest((K**2 - first**2 - second**2) / unit**2))
    p.know(p.scalar(spare.args[0] >= 0))
    reach = K * tail.rate(D, R)
    parts = tail.sigma / sqrt(m), grain, tail.scale * width
    room = cauchy(p)(first, second, unit * spare, *parts, reach)

    psi = p.use(getattr(cumulants, tail.name), {rate: tilt})
    general = p.step("discharge", exists, by=[general])
    general = p.for_all(radius, p.for_all(rate, p.step("discharge", positive.says, by=[general])))
    chance = p.line("choose the radius and the rate", p.at(general, reach, tilt))
    exponent = chance.says.args[1].args[1].args[0]
    growth = p.coefficient(psi, (tilt * tail.scale) ** 2)
    p.know(p.scalar(growth >= 0))
    mild = always(p, [a, b], (a**2 / b) ** 2 <= a**2, *wide)(plain, width)
    shortfall = p.simplest(1 + growth - spare)
    left = shortfall * (D * log(R / gamma_))
    with suppress(Stuck):  # otherwise K is too small, and the bound that is derived exceeds γ
        p.know(p.apply("exp", p.times(p.scalar(shortfall <= 0), D * log(R / gamma_))))
    dimension = always(p, [a, b], a * log(b) <= log(b), a >= 1, b > 0, b < 1)(D, gamma_)
    steps = [psi, room, mild, few, logs, dimension]
    small = p.step(
        "combine",
        log(N) + exponent <= log(gamma_) + left,
        m,
        m * tilt / unit,
        m * growth,
        1,
        D,
        1,
        by=steps,
    )
    p.know(p.line("collect the exponents", small))
    exponential = always(p, [a, b, u, v], lambda: raised(p), a > 0, b > 0, log(a) + u <= log(b) + v)
    product = exponential(N, gamma_, exponent, left)
    goal = chance.says.args[0] <= gamma_ * exp(left)
    return p.line("combine", p.step("combine", goal, 1, 1, by=[chance, product]))


def raised(p: Proof) -> Fact:
    return p.convert(p.apply("exp", p.prove(log(a) + u <= log(b) + v)), a * exp(u) <= b * exp(v))


def instances(instance: Instance, risk: Risk, space: Mirror, m: int) -> list[Term]:
    """Linear losses with ρ̄ = 2ρ, and a set of two points."""
    empirical_risk(instance, risk, concentration.anchor, m=m, space=space)
    linear_losses(space)
    instance.tie(rhobar=2 * variable("gap"))
    cumulants.tail_size(instance, 2)
    if not instance.relaxed("bounded"):  # a looser bound on L only weakens the claim
        instance.tie(spare_bounded=Fraction(1, 100))
    instance.share(gamma_)
    if instance.relaxed("subgaussian") or instance.relaxed("subexponential"):
        # A heavy tail: all of L sits on one rare outcome, whose chance is γ.
        odds = (1 + instance.positive("rarity")) ** 10
        instance.tie(weight2=odds, gamma=1 / (1 + odds), tilt1=1, tilt2=0)
    return finite_set(space, concentration.C, concentration.anchor, 2)
