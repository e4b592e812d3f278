"""Theorem 5.4: in robust regression, nearly stationary points of the sample risk are near x̄."""

from dataclasses import replace

from verify import *

from . import landscape_setting as setting
from . import regression
from .landscape_setting import S, eta, pair, rho, rhobar, t, v, x
from .regression import D, G, model

a, b, c = variables("first second third")
near, slope = pair.near(x(S), v(S)), pair.near_slope(x(S), v(S))
distance, size = norm(x(S) - model.truth), norm(v(S))


def failure(constant: int) -> Term:
    """(x, v) is neither nearly optimal nor has a large subgradient."""
    return minimum(distance - constant / D * (setting.root + t), D / 2 - size) > 0


def enough(level: int, samples: int) -> Given:
    least = samples * rho**2 * model.most**2 * model.radius**2 * setting.energy / D**4
    return {
        **setting.given,
        "level": stated(f"0 < t ≤ D²/({level}ρ).", t > 0, t <= D**2 / (level * rho)),
        "samples": stated("The sample is large enough.", G.m >= least),
    }


def positive(p: Proof) -> None:
    p.fix({S: G.samples})
    p.know(p.show(D > 0, p.given("few_outliers")))
    p.know(p.axiom("above", p.prove(D > 0), x=D, y=0))
    p.know(always(p, [a], ne(a**4, 0), a > 0)(D))
    p.know(p.prove(setting.root >= 0))


def balance(p: Proof) -> tuple[Fact, Fact, Fact]:
    """Corollary 5.3 with γ = D/4: the graphs are within 4η/D in x, and within D/2 in v."""
    p.know(p.show(eta > 0, p.prove(setting.root >= 0), p.given("level")))
    gap = always(p, [a, b], a**2 / (16 * b) > 0, a > 0, b > 0)(D, eta)
    chosen = p.let(rhobar, rho + setting.gap)
    above = p.know(p.show(rhobar > rho, chosen, gap))
    p.know(p.show(rhobar > 0, above, p.given("modulus", part=2)))
    rare, most = setting.graphs_are_close(p), D**2 / (64 * rho)
    reach = event_of(rare.says.args[0], S).args[0]
    squares = p.show(setting.root**2 <= most**2, p.given("samples"))
    root = p.axiom("unsquare", squares, x=setting.root, y=most)
    small = p.step("combine", eta <= 4 * most, 2, 2, by=[root, p.given("level", part=1)])
    weight = p.times(chosen, 4 * eta / D)
    square = p.step(
        "combine", reach**2 <= (4 * eta / D) ** 2, -4 * eta / D / (rhobar - rho), by=[weight]
    )
    moves = p.axiom("unsquare", square, x=reach, y=4 * eta / D)
    turns = p.step(
        "combine", rhobar * reach <= D / 2, rhobar, 1, 4 * rho / D, by=[moves, weight, small]
    )
    return rare, p.line("γ = D/4", moves), p.line("γ = D/4", turns)


def improved_proof(p: Proof) -> Fact:
    positive(p)
    rare, moves, turns = balance(p)
    reach = moves.says.args[0]

    def excluded(close: Fact) -> Fact:
        within_reach = p.show(pair.reach(x(S), v(S)) <= reach, close)
        apart = [
            p.show(gap <= reach, p.given("nearest", x(S), v(S), part=k), within_reach)
            for k, gap in ((4, norm(x(S) - near)), (5, norm(v(S) - slope) / rhobar))
        ]
        elsewhere, (optimal, large) = norm(near - model.truth) > 0, failure(8).args[1].args
        with p.suppose(elsewhere):
            values = {regression.x: near, regression.v: slope, regression.kappa: rhobar}
            long = p.use(regression.length, values, setting.supports(p, near, slope))
            steps = long, norm_of_sum(p, v(S), slope - v(S)), p.times(apart[1], rhobar), turns
            if_so = least_of(p, optimal, large, p.show(large <= 0, *steps))
        with p.suppose(norm(near - model.truth) <= 0) as same:
            steps = same, norm_of_sum(p, x(S) - near, near - model.truth), apart[0], moves
            if_not = least_of(p, optimal, large, p.show(optimal <= 0, *steps))
        return p.cases(elsewhere, if_so, if_not)

    rarely = unless(p, S, failure(8), [rare], excluded)
    return p.show(rarely.says.args[0] <= setting.chance, rarely)


def least_of(p: Proof, first: Term, second: Term, one: Fact) -> Fact:
    """min(first, second) <= 0, where one of them is."""
    below = always(p, [a, b], minimum(a, b) <= (a if one.says.args[0] is first else b))
    return p.show(minimum(first, second) <= 0, below(first, second), one)


def printed_proof(p: Proof) -> Fact:
    positive(p)

    def excluded(fine: Fact) -> Fact:
        falls = always(p, [a, b, c], minimum(a - b, c) <= minimum(a, c), b >= 0)
        optimal, large = fine.says.args[0].args
        spare = (16 - 8) / D * (setting.root + t)
        return p.show(failure(16).args[1] <= 0, falls(optimal, spare, large), fine)

    level, samples = (improved.hypotheses[name].parts[-1] for name in ("level", "samples"))
    met = [
        p.step("combine", goal, 1, 1, by=[have, p.prove(spare >= 0)])
        for goal, have, spare in (
            (level, p.given("level", part=1), 3 * level.args[1] / 4),
            (samples, p.given("samples"), 63 * samples.args[0]),
        )
    ]
    return unless(p, S, failure(16), [p.use(improved, {}, *met)], excluded)


improved = Claim(
    id="regression.landscape.improved",
    cites="Theorem 5.4",
    title="Stationary points, at equal confidence and twice the radius, from about 16 times fewer "
    "samples",
    given=enough(64, 2**15),
    left=Pr(S, G.samples, failure(8)),
    printed=setting.chance,
    trivial=1,
    proof=improved_proof,
    families=[setting.lines(64, 2**15)],
    notes=[
        Note(
            "remark",
            "The constants (16, 256, 2²¹) can be (8, 64, 2¹⁵). The printed proof keeps the "
            "discriminant of its quadratic above D²/8, where zero is enough. "
            "Claim 1 also holds with half of ρ.",
        ),
        Note(
            "remark",
            "That lowers the least m 64 times, but the confidence there is weaker: t may only be 4 "
            "times larger, and the exponent is about a multiple of mt². At equal confidence the "
            "saving is about 16 times, with twice the radius around x̄. At an equal radius too, it "
            "is about 4 times.",
        ),
        Note(
            "remark",
            "The search meets no sample that fails, so only the proof speaks to the constants.",
        ),
    ],
)
landscape = replace(
    improved,
    id="regression.landscape",
    title="Stationary points of the empirical risk in robust regression",
    given=enough(256, 2**21),
    left=Pr(S, G.samples, failure(16)),
    proof=printed_proof,
    families=[setting.lines(256, 2**21)],
    notes=[
        Note(
            "reading",
            "gph φ_S is the graph of ∂φ_S. With Y = 2a‖x̄‖C_σ‖z‖, the conjugate of εY at t is the "
            "text's conjugate of ε‖z‖ at t/(2a‖x̄‖C_σ). Its first sentence is Claim 1.",
        ),
        Note("slip", "The O(·) display for Gaussian data drops the factor 1/D."),
    ],
)
