"""Theorem 4.2: McDiarmid's inequality, with differences that are bounded by random variables."""

from collections.abc import Callable

from verify import *

rate, t = variables("lam t")
i, m = variables("i m", "int")
S, W = variables("S W", "sample point")
z, other = variables("z z'", "point")
f = BoundedDifferences()
g, Z = f.g, f.Z
given: Given = {**f.given}


def Y(k: Term) -> Term:
    """Doob's martingale: the mean of g over the coordinates after the k-th."""
    return named("Y_{#1}", E(W, f.samples, g(cut(k, S, W))), k)


def generating(k: Term) -> Term:
    return E(S, f.samples, exp(rate * (Y(k) - f.mean)))


def given_ith(value: Term) -> Term:
    """Y_i, had the i-th coordinate been `value`."""
    return named("Y_{#1}^{#2}", E(W, f.samples, g(put(cut(i, S, W), i, value))), i, value)


deviation = log(E(S, f.samples, exp(rate * (g(S) - f.mean))))


def spliced(p: Proof, k: Term, whole: Term) -> Fact:
    """g(cut(k, S, W)) = g(whole), where the cut leaves nothing of the other sample."""
    plain, goal = (forall([S, W], f.samples, eq(g(a), g(whole))) for a in (whole, cut(k, S, W)))
    return p.at(p.convert(p.prove(plain), goal), S, W)


def throughout(p: Proof, mean: Callable[[Term], Term], before: Fact, after: Fact) -> Fact:
    """mean(k) is finite for k in 0..m. It is known for 0, and `after` shows it at i from i - 1."""
    step, k = p.for_all(i, p.step("discharge", before.says, by=[after])), p.new("k", "int")
    with p.aside():
        base = p.prove(finite(mean(term(0))))
        p.fix({k: Range(0, m - 1)})
        with p.suppose(finite(mean(k))) as last, p.knowing(p.at(step, k + 1)):
            return p.induction(k, base, last, p.prove(finite(mean(k + 1))))


def symmetrised(p: Proof, x: Term, a: Term, b: Term, *ends: Fact) -> Fact:
    """cosh(λx) <= cosh(λω(i, a, b)), where the `ends` put x between ±ω."""
    size = rate * f.omega(i, a, b)
    squares = p.show((rate * x) ** 2 <= size**2, p.times(*ends))
    even = p.axiom("cosh_monotone", squares, x=rate * x, y=size)
    goal = exp(rate * x) + exp(-(rate * x)) <= 2 * f.cosh(i, rate, a, b)
    return p.line("cosh is even and rises", p.convert(even, goal))


def below_cosh(p: Proof, cosh: Fact) -> list[Fact]:
    """±λx are at most the right side of `symmetrised`."""
    both, most = cosh.says.args
    powers = [p.show(a <= most, cosh) for a in both.args]
    for power in powers:
        p.dominate(power)
    tangents = (p.axiom("exp_tangent", x=a.args[0]) for a in both.args)
    return [p.show(a.args[0] <= most, *pair) for a, *pair in zip(both.args, powers, tangents)]


def martingale_exists(p: Proof) -> None:
    """λY_k exists whatever S is: one coordinate moves λg by less than cosh(λω), which has a mean.
    Nor does it matter in which order the i-th coordinate and the later ones are drawn."""

    def scaled(k: Term) -> Term:
        return rate * g(cut(k, S, W))

    def moved(value: Term, a: Term, b: Term) -> None:
        bounded = p.given("bounded_differences", i, cut(i, S, W), a, b)
        move, size = bounded.says.args[0].args[0], bounded.says.args[1]
        ends = (p.show(side * move <= size, bounded) for side in (1, -1))
        steps = below_cosh(p, symmetrised(p, move, a, b, *ends))
        has_mean_near(p, value, scaled(i - 1), steps[0].says.args[1], *steps)

    with p.aside():
        p.dominate(p.prove(f.cosh(i, rate, z, other) <= f.cosh(i, rate, z, other)))
        moved(rate * g(put(cut(i, S, W), i, other)), W[i], other)
        moved(scaled(i), S[i], W[i])
        p.finite(W, p.times(spliced(p, term(0), W), rate))
        with p.suppose(finite(E(W, f.samples, scaled(i - 1)))) as before:
            after = p.prove(finite(E(W, f.samples, scaled(i))))
        every = p.for_all(S, throughout(p, lambda k: E(W, f.samples, scaled(k)), before, after))
    p.know(every)


def one_factor(p: Proof, weight: Term) -> Fact:
    """With the coordinates before the i-th fixed, that one multiplies the generating function by at
    most E cosh(λω). `weight` is exp(λ(Y_{i-1} - E g))."""
    bounded = p.given("bounded_differences", i, cut(i, S, W), z, other)
    move, size = bounded.says.args[0].args[0], bounded.says.args[1]
    p.dominate(bounded)
    ways = [p.mean(W, p.show(side * move <= size, bounded)) for side in (1, -1)]
    cosh = symmetrised(p, given_ith(z) - given_ith(other), z, other, *ways)
    step, most = rate * (given_ith(z) - given_ith(other)), cosh.says.args[1]
    with p.aside():
        p.dominate(abs_at_most(p, step, most, *below_cosh(p, cosh)))
        crude = p.mean(other, p.show(exp(step) <= most, cosh))
    symmetry = p.exchange(E(z, Z(i), E(other, Z(i), exp(step))))
    paired = p.show(
        symmetry.says.args[0] <= f.mgf(i, rate),
        p.mean(z, p.mean(other, cosh)),
        symmetry,
        why="symmetrisation",
    )
    drawn = rate * g(put(cut(i, S, W), i, other))
    tower = p.show(
        eq(E(other, Z(i), rate * given_ith(other)), rate * Y(i - 1)),
        p.swap(W, other, i, drawn),
        p.exchange(E(W, f.samples, E(other, Z(i), drawn))),
        why="the martingale property",
    )
    centred = p.inside(lambda before: weight * exp(rate * given_ith(z) - before), tower)
    power = exp(rate * (given_ith(z) - f.mean))
    goal = power <= weight * E(other, Z(i), exp(step))
    each = p.show(goal, centred, p.times(jensen(p, other, step), weight))
    with p.aside():
        p.dominate(p.show(power <= weight * crude.says.args[1], each, p.times(crude, weight)))
    goal = E(z, Z(i), power) <= f.mgf(i, rate) * weight
    return p.show(goal, p.mean(z, each), p.times(paired, weight))


def mgf_proof(p: Proof) -> Fact:
    p.fix({i: Range(1, m), S: f.samples, W: f.samples, z: Z(i), other: Z(i)})
    martingale_exists(p)
    one = one_factor(p, generating(i - 1).args[2])
    with p.suppose(finite(generating(i - 1))) as before:
        power = exp(rate * (given_ith(z) - f.mean))
        steps = p.mean(S, one), p.swap(S, z, i, power)
        product = p.show(generating(i) <= f.mgf(i, rate) * generating(i - 1), *steps)
        p.know(p.step("swap", steps[1].says.args[0], i, data="finite"))
        after = p.prove(finite(generating(i)))
    with p.aside():
        ends = [p.mean(W, spliced(p, k, whole)) for k, whole in ((term(0), W), (m, S))]
        first, last = (p.inside(lambda a: exp(rate * (a - f.mean)), end) for end in ends)
        p.finite(S, first)
        every = p.know(throughout(p, generating, before, after))
        p.know(p.at(every, m))
        whole = p.finite(S, p.convert(last, eq(*last.says.args[::-1])))
    p.know(every)
    p.pass_on(whole)
    for positive in (generating(i - 1), generating(i), f.mgf(i, rate)):
        p.know(p.everywhere(p.prove(positive > 0)))
    product = p.line("combine", p.at(p.step("discharge", before.says, by=[product])))
    logs = p.axiom("log_product", x=f.mgf(i, rate), y=generating(i - 1))
    recursion = p.show(
        log(generating(i)) <= log(generating(i - 1)) + log(f.mgf(i, rate)),
        p.apply("log", product),
        logs,
    )
    p.know(p.for_all(i, psi_sign(p, f.psi(i, rate))))
    total = p.unroll(lam(i, log(generating(i))), i, recursion)
    return p.bound(
        deviation, total, keep=[Sum(i, 1, m, f.psi(i, rate)), Sum(i, 1, m, log(f.mgf(i, rate)))]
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
