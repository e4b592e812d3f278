"""Theorem 4.2: McDiarmid's inequality, with differences that are bounded by random variables."""

from verify import *

rate, t = variables("lam t")
i, m = variables("i m", "int")
S, W = variables("S W", "sample point")
z, other = variables("z z'", "point")
f = BoundedDifferences()
g, Z = f.g, f.Z
given: Given = {**f.given, "outcomes": finite_laws(f.samples)}


def Y(k: Term) -> Term:
    """Doob's martingale: the mean of g over the coordinates after the k-th."""
    return named("Y_{#1}", E(W, f.samples, g(cut(k, S, W))), k)


def generating(k: Term) -> Term:
    return E(S, f.samples, exp(rate * (Y(k) - f.mean)))


def given_ith(value: Term) -> Term:
    """Y_i, had the i-th coordinate been `value`."""
    return named("Y_{#1}^{#2}", E(W, f.samples, g(put(cut(i, S, W), i, value))), i, value)


deviation = log(E(S, f.samples, exp(rate * (g(S) - f.mean))))


def mgf_proof(p: Proof) -> Fact:
    p.fix({i: Range(1, m), S: f.samples, W: f.samples, z: Z(i), other: Z(i)})
    bounded = p.given("bounded_differences", i, cut(i, S, W), z, other)
    move, size = bounded.says.args[0].args[0], bounded.says.args[1]
    ways = [p.mean(W, p.show(side * move <= size, bounded)) for side in (1, -1)]
    step = rate * (given_ith(z) - given_ith(other))
    squares = p.show(step**2 <= (rate * size) ** 2, p.times(*ways))
    cosh = p.line(
        "cosh is even and rises", p.axiom("cosh_monotone", squares, x=step, y=rate * size)
    )
    symmetry = p.exchange(E(z, Z(i), E(other, Z(i), exp(step))))
    paired = p.bound(
        symmetry.says.args[0],
        p.mean(z, p.mean(other, cosh)),
        symmetry,
        keep=[f.mgf(i, rate)],
        why="symmetrisation",
    )
    tower = p.show(
        eq(E(other, Z(i), given_ith(other)), Y(i - 1)),
        p.swap(W, other, i, g(put(cut(i, S, W), i, other))),
        why="the martingale property",
    )
    centred = p.inside(lambda before: E(z, Z(i), exp(rate * (given_ith(z) - before))), tower)
    one = p.bound(
        centred.says.args[1],
        centred,
        p.mean(z, jensen(p, other, step)),
        paired,
        keep=[f.mgf(i, rate)],
    )
    scaled = p.mean(S, p.times(one, exp(rate * (Y(i - 1) - f.mean))))
    resampled = p.swap(S, z, i, exp(rate * (given_ith(z) - f.mean)))
    product = p.show(generating(i) <= one.says.args[1] * generating(i - 1), scaled, resampled)
    logs = p.axiom("log_product", x=one.says.args[1], y=generating(i - 1))
    recursion = p.show(
        log(generating(i)) <= log(generating(i - 1)) + log(one.says.args[1]),
        p.apply("log", product),
        logs,
    )
    p.know(p.for_all(i, psi_sign(p, f.psi(i, rate))))
    total = p.unroll(lam(i, log(generating(i))), i, recursion)
    return p.bound(
        deviation, total, keep=[Sum(i, 1, m, f.psi(i, rate)), Sum(i, 1, m, log(one.says.args[1]))]
    )


TABLES = [
    {"m": 1, "outcomes": 2},
    {"m": 2, "outcomes": 2},
    {"m": 1, "outcomes": 3},
    {"m": 3, "outcomes": 2},
    {"m": 2, "outcomes": 3},
]
SIZES = [4, 30, 500, 5000]


@family(*TABLES)
def tables(instance: Instance, m: int, outcomes: int) -> None:
    table_function(instance, f, m, outcomes, alike=False)
    instance.real(rate)


@family(m=SIZES)
def counts(instance: Instance, m: int) -> None:
    count_function(instance, f, m)
    instance.real(rate)


mgf = Claim(
    id="mcdiarmid.mgf",
    cites="Theorem 4.2, (4.7)",
    title="The generating function of a function with bounded differences",
    given=given,
    left=deviation,
    printed=Sum(i, 1, m, f.psi(i, rate)),
    proof=mgf_proof,
    families=[tables, counts],
    notes=[
        Note(
            "slip",
            "The proof writes V_i as the mean of g(z′) − g(z), which has the wrong sign. The "
            "next line has it right.",
        )
    ],
)
event = g(S) - f.mean >= t
chance = named(r"\mathbb{P}(g - \mathbb{E}g \ge #1)", Pr(S, f.samples, event), t)


def exponent(p: Proof) -> Fact:
    """Cramér and Chernoff: where the chance is positive, c psi*(t / c) <= -log of it."""
    p.fix({S: f.samples, i: Range(1, m), rate: Reals})
    psi = f.psi(1, rate)
    whole = p.bound(deviation, p.use(mgf), p.sum(i, p.given("one_law", i, rate)), keep=[psi])
    return cramer_exponent(p, S, g(S) - f.mean, t, f, rate, whole)


def tail_proof(p: Proof) -> Fact:
    return cramer_tail(p, chance, lambda: exponent(p))


def level(instance: Instance) -> None:
    (instance.real if instance.relaxed("level") else instance.nonnegative)(t)


@family(*TABLES)
def like_tables(instance: Instance, m: int, outcomes: int) -> None:
    table_function(instance, f, m, outcomes, alike=True)
    level(instance)


@family(m=SIZES)
def like_counts(instance: Instance, m: int) -> None:
    count_function(instance, f, m)
    level(instance)


alike: Given = {
    **given,
    "one_function": stated("The ω_i are one function.", f.one_function),
    "one_law": tacit(
        f.one_law,
        words="The ω_i have one law. One function of variables with different laws is not enough.",
    ),
    "level": t >= 0,
}
tail = Claim(
    id="mcdiarmid.tail",
    cites="Theorem 4.2, (4.8)",
    title="The tail of a function with bounded differences",
    given=alike,
    left=chance,
    printed=exp(-(m * f.conjugate(t / m))),
    trivial=1,
    proof=tail_proof,
    families=[like_tables, like_counts],
)
