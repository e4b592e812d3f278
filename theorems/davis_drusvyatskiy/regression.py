"""Claims 1 to 3: the risk of robust regression is weakly convex, and slopes towards the truth."""

from dataclasses import replace

from verify import *

from .setting import CorruptedRegression, corrupted_model, risk_subgradient

model = CorruptedRegression()
G, X, truth, D = model.losses, Euclidean.X, model.truth, model.margin
x, y, v = variables("x y v", "vector")
z, S, j = variable("z", "point"), variable("S", "sample point"), variable("j", "int")
theta, kappa, tau = variables("theta kappa tau_m")
between = theta * x + (1 - theta) * y
segment = stated("The point lies between x and y.", within(theta, Interval(0, 1)))
sag = theta * (1 - theta) / 2 * norm(x - y) ** 2  # rho-weak convexity allows rho sag
given = labelled(
    model.given,
    second_moment="(D1)",
    support="(D1)",
    corruption="(D2)",
    independence="(D2)",
    curvature="(D4)",
    monotone="(D4)",
)


def loss_bends(p: Proof, draw: Term) -> Fact:
    """The residual is near its tangent at the middle point, and |·| is convex."""
    r, s, e, f, w = variables("r s e f w")
    middle = w * (r - e) + (1 - w) * (s - f)
    most = w * (abs(r) + abs(e)) + (1 - w) * (abs(s) + abs(f))
    near = [model.near_tangent(p, end, between, draw) for end in (x, y)]
    errors = [fact.says.args[0].args[0] for fact in near]
    residuals = [model.residual(end, draw) for end in (x, y)]

    def by_signs() -> Fact:
        weights = (r, w), (e, w), (s, 1 - w), (f, 1 - w)
        sizes = [p.times(p.prove(side * t <= abs(t)), c) for t, c in weights for side in (1, -1)]
        return abs_at_most(p, middle, most, *sizes)

    triangle = always(p, [r, s, e, f, w], by_signs, w >= 0, w <= 1)(*residuals, *errors, theta)
    left = above_chord(lam(v, model.loss(v, draw)), x, y, theta)
    return p.bound(left, triangle, *near, keep=[model.score(x - y, draw) ** 2])


def population_proof(p: Proof) -> Fact:
    p.fix({z: G.P})
    steps = p.mean(z, loss_bends(p, z)), p.given("second_moment", x - y)
    return p.bound(improved.left, *steps, keep=[sag])


def empirical_proof(p: Proof) -> Fact:
    p.fix({j: Range(1, G.m)})
    steps = p.sum(j, loss_bends(p, S[j])), p.given("spread", S, x - y)
    return p.bound(empirical.left, *steps, p.times(p.given("concentration"), sag), keep=[sag])


@family(d=[1, 2])
def chords(instance: Instance, d: int, m: int = 1) -> None:
    corrupted_model(instance, model, d, m)
    free_vectors(instance, d, x, y)
    instance.real(theta, 0, 1)


@family({"d": 1, "m": 1}, {"d": 2, "m": 3})
def sampled_chords(instance: Instance, d: int, m: int) -> None:
    chords.build(instance, d, m)
    drawn = [instance.integer(f"draw{k}", 1, 4) for k in (1, 2)]
    instance.define(S, cut(1, repeat(drawn[0]), repeat(drawn[1])))
    loose = instance.relaxed("concentration")
    instance.define(tau, model.spread(S) * instance.real("slack", 0 if loose else 1))


improved = Claim(
    id="regression.weak_convexity.improved",
    cites="Claim 1",
    title="The risk of robust regression is LC²-weakly convex",
    given={**{name: given[name] for name in model.smooth}, "segment": segment},
    left=above_chord(lam(v, model.risk(v)), x, y, theta),
    printed=model.L * model.C**2 * sag,
    proof=population_proof,
    families=[chords],
)
weak_convexity = replace(
    improved,
    id="regression.weak_convexity",
    title="The risk of robust regression is weakly convex",
    printed=2 * model.L * model.C**2 * sag,
    proof=lambda p: p.use(improved),
    notes=[
        Note("reading", "The chord inequality holds on the whole space, so on X, and so for φ."),
        Note(
            "slip",
            "The mean value theorem gives L⟨y − x, z⟩² in (5.9), where integrating σ′ gives half "
            "of that. The proof also has the probabilities τ_m and p_m where 1 − p_m is meant.",
        ),
    ],
)
empirical = Claim(
    id="regression.weak_convexity.empirical",
    cites="Claim 1",
    title="The empirical risk of robust regression is weakly convex",
    given={
        **{name: given[name] for name in ("differentiable", "curvature")},
        **model.sampled,
        "segment": segment,
        "sample": stated("S is a sample.", within(S, G.samples)),
        "concentration": stated(
            "S is in the event of (D5), whose probability is at least 1 − p_m.",
            model.spread(S) <= tau,
            tau > 0,
        ),
    },
    left=above_chord(lam(v, model.risk(v, S)), x, y, theta),
    printed=2 * model.L * tau * sag,
    proof=empirical_proof,
    families=[sampled_chords],
)
away = x - truth


def loss_falls(p: Proof, nearer: Term) -> Fact:
    """A step towards the truth lowers a clean loss at the rate c_σ, and raises any loss at the
    rate C_σ at most."""
    r, R, Q, low, high, w, noise, delta = variables("r R Q low high w noise corrupt")

    def slopes(rise: Term, run: Term) -> Term:
        return rise**2 + low * high * run**2 <= (low + high) * rise * run

    change = abs(Q - delta * noise) - abs(R + Q - delta * noise)
    goal = change <= (delta * (low + high) - low) * w * abs(r)
    conditions = [low > 0, low <= high, w >= 0, w <= 1, eq(delta**2, delta)]
    falls = always(
        p,
        [r, R, Q, low, high, w, noise, delta],
        goal,
        *conditions,
        slopes(R, w * r),
        slopes(Q, (1 - w) * r),
    )
    steps = [(x, nearer), (nearer, truth)]
    with p.scope():
        for fact in (p.given("corruption", z), *(model.chord(p, a, b, z) for a, b in steps)):
            p.know(fact)
        rises = [model.fit(a, z) - model.fit(b, z) for a, b in steps]
        return falls(
            model.score(away, z),
            *rises,
            model.least,
            model.most,
            theta,
            model.xi(z),
            model.delta(z),
        )


def subgradient_proof(p: Proof) -> Fact:
    p.fix({z: G.P})
    nearer, size = theta * truth + (1 - theta) * x, abs(model.score(away, z))
    mean, rate = E(z, G.P, size), model.least - model.p_fail * (model.least + model.most)

    def step() -> list[Fact]:
        p.know(p.given("ball", truth, x, theta, part=1))
        falls = p.mean(z, loss_falls(p, nearer))
        return [falls, p.given("subgradient", nearer), p.given("independence", away)]

    limit = in_the_limit(p, theta, rate * mean - dot(v, away), kappa / 2 * norm(away) ** 2, step)
    squares = always(p, [tau], abs(tau) ** 2 <= tau**2)(model.score(away, z))
    p.finite(z, squares)
    variance, unsigned = p.mean(z, p.square(size - mean)), p.mean(z, squares)
    square = p.show(
        mean**2 <= (model.C * norm(away)) ** 2, variance, unsigned, p.given("second_moment", away)
    )
    above = p.axiom("unsquare", square, x=mean, y=model.C * norm(away))
    spare = p.times(p.given("monotone", part=3), model.p_fail * mean)
    sizes = (
        p.times(p.given("support", away), model.least),
        p.times(above, 2 * model.p_fail * model.most),
    )
    steep = p.show(D * norm(away) <= rate * mean, spare, *sizes)
    return p.bound(D * norm(away), limit, steep, keep=[dot(v, away)])


@family(d=[1, 2])
def points(instance: Instance, d: int) -> None:
    corrupted_model(instance, model, d)
    risk_subgradient(instance, model, x, v, kappa, d)


subgradients = Claim(
    id="regression.subgradients",
    cites="Claims 2 and 3",
    title="Subgradients of the risk point away from the truth",
    given={
        **given,
        "subgradient": model.subgradient(x, v, kappa),
        "inside": tacit(within(x, X), words="Claim 2 has every x, but (D4) bounds σ′ only on X."),
    },
    left=D * norm(away),
    printed=dot(v, away),
    proof=subgradient_proof,
    families=[points],
    notes=[
        Note("reading", "(D2) is read as saying that δ is independent of z."),
        Note(
            "slip",
            "P(⟨x, z⟩ ≠ 0) = 1 is left out of (D1). It fails at x = 0, and no finite law meets it "
            "for d ≥ 2. A step from x towards x̄ gives the claim without it.",
        ),
    ],
)


def length_proof(p: Proof) -> Fact:
    steps = [p.use(subgradients), inner_at_most(p, v, away)]
    return p.line("divide", p.step("combine", norm(v) >= D, *[1 / norm(away)] * 2, by=steps))


length = replace(
    subgradients,
    id="regression.subgradients.length",
    title="Subgradients of the risk are long, except at the truth",
    given={**subgradients.given, "elsewhere": stated("x is not x̄.", norm(away) > 0)},
    left=D,
    printed=norm(v),
    proof=length_proof,
    notes=[],
)
