"""Example 3.1 and (4.15): the curvature of the p-norm mirror map, with p = 1 + 1/ln d."""

from dataclasses import replace

from verify import *

d, n, k = variables("d n k", "int")
x, y = variables("x y", "vector")
B, a, b, c, theta = variables("B a b c theta")
power = named(r"\frac{1}{\ln d}", 1 / log(d))
example = PNormGeometry(1 + power, exp(2))  # Section 4 drops the factor e²
section = replace(example, scale=exp(0))
geometry = example.geometry
apart = geometry.norm(y - x)
IN_THE_STATEMENT = ["n", "Phi", "norm", "dual_norm"]  # which an instance need not repeat
sparse = stated("All but the first n of the d coordinates are 0. It may be that n = d.", n <= d)


def setting(setup: PNormGeometry, least: int) -> Given:
    return {**geometry.norms, **setup.given, "sparse": sparse, "dimension": d >= least}


def exponents(p: Proof, setup: PNormGeometry) -> None:
    p.know(p.scalar(log(d) > 1))
    p.know(p.prove(power > 0))
    p.know(p.prove(power < 1))
    setup.compare_norms(p)


def curves(p: Proof, setup: PNormGeometry) -> Fact:
    """Phi is strongly convex in the l1 norm, as that is within a factor e of the p-norm."""
    strong = p.use(p_norm_convexity, setup.symbols)
    holder, size = p.given("p_norm_order", y - x, part=2), setup.norm(y - x)
    bounds = a >= 1, b >= 1, log(a) <= b
    few = always(p, [a, b], a ** (1 - 1 / (1 + 1 / b)) <= exp(1), *bounds)
    p.know(p.apply("log", p.given("sparse")))
    near = p.show(apart <= exp(1) * size, holder, p.times(few(n, log(d)), size))
    squares = p.times(near, apart + exp(1) * size)
    p.know(p.show(geometry.D(x, y) >= 0, strong, p.square(size)))
    return p.bound(apart**2 / 2, squares, strong, keep=[geometry.D(x, y)])


def convexity_proof(p: Proof) -> Fact:
    exponents(p, example)
    return curves(p, example)


def pair(instance: Instance, setup: PNormGeometry, size: int, least: int, scale: Term) -> None:
    instance.integer(d, max(size, 2 if instance.relaxed("dimension") else least))
    space = L1Mirror(instance, setup, size)
    for point in (x, y):
        instance.define(point, scale * space.knobs(f"{point}_", lambda t: instance.real(t, -1, 1)))


def curvature(least: int) -> Claim:
    @family(size=[1, 2, 3])
    def sparse_pairs(instance: Instance, size: int) -> None:
        pair(instance, example, size, least, exp(0))  # both sides are homogeneous

    return Claim(
        id="l1_geometry.convexity",
        cites="Example 3.1",
        title="The p-norm mirror map is 1-strongly convex in the ℓ₁ norm",
        given=setting(example, least),
        left=apart**2 / 2,
        printed=geometry.D(x, y),
        families=[sparse_pairs],
    )


convexity_corrected = replace(
    curvature(3), id="l1_geometry.convexity.corrected", proof=convexity_proof
)
convexity = replace(
    curvature(2),
    expect="refuted",
    notes=[Note("reading", "The text puts no condition on d. At d = 1, p is undefined.")],
    erratum=Erratum(
        severity="edge_case",
        printed=r"With $p = 1 + 1/\ln d$, the function $\Phi(x) = e^2 \|x\|_p^2/(2(p - 1))$ is "
        r"1-strongly convex in the $\ell_1$ norm: $\|y - x\|_1^2/2 \le D_\Phi(x, y)$.",
        why=r"At $d = 2$ the exponent $p$ exceeds 2, and $\Phi$ has no curvature across the axes. "
        "Only that dimension fails.",
        example=r"For $d = 2$, $x = (0, 1)$ and $y = (1/100, 1)$, the left side is 0.00005 and the "
        "right side is about 0.0000394.",
        hidden=IN_THE_STATEMENT,
        corrected=convexity_corrected,
        changes=[Change(r"Say that $d \ge 3$.", "dimension")],
        effect=r"The $\ell_1$ rates need $d \ge 3$ too.",
    ),
)
shift = geometry.dual_norm(geometry.grad(y) - geometry.grad(x))


def holder_proof(p: Proof) -> Fact:
    """A coordinate of the gradient is ln d times a length ‖·‖_p^(1 - theta) and a signed power."""
    exponents(p, section)
    p.fix({k: Range(1, n)})
    base = theta > 0, theta < 1, a >= 0
    sign = always(p, [a, theta], a**theta >= 0, *base)
    rises = always(p, [a, b, theta], a**theta <= b**theta, *base, a <= b)
    halves = always(p, [a, theta], lambda: whole(p), *base)
    adds = always(p, [a, b, theta], (a + b) ** theta <= a**theta + b**theta, *base, b >= 0)
    clipped = always(p, [a, b, c], maximum(a, 0) <= maximum(b, 0) + c, a <= b + c, c >= 0)
    rest, step = 1 - power, apart**power
    sides = p.given("norm", y, -x, part=2), geometry.scales(p, -1, x)
    p.know(p.show(apart <= 2 * B, *sides, p.given("ball"), p.given("ball", part=1)))
    p.know(p.show(B >= 0, p.given("ball"), p.given("norm", x)))
    p.know(sign(apart, power))
    p.know(sign(2 * B, rest))
    short = p.show(
        apart <= (2 * B) ** rest * step,
        halves(apart, power),
        p.times(rises(apart, 2 * B, rest), step),
    )
    even = geometry.scales(p, -1, y - x)

    def one_way(start: Term, end: Term) -> Fact:
        s, t = section.norm(start), section.norm(end)
        moved = p.show(abs(end[k] - start[k]) <= apart, p.given("p_norm_order", y, x, k, part=5))
        small = p.given("p_norm_order", start, k, part=4)
        parts = [[maximum(side * v[k], 0) for v in (start, end)] for side in (1, -1)]
        for part in parts:
            p.know(p.show(part[0] <= s, small))
        signed = [parts[0][j] ** power - parts[1][j] ** power for j in (0, 1)]
        steps = []
        p.know(p.show(end[k] <= start[k] + apart, moved))
        for before, after in (parts[0], parts[1][::-1]):
            p.know(clipped(after.args[0], before.args[0], apart))
            steps += [rises(after, before + apart, power), adds(before, apart, power)]
        turned = p.show(signed[1] - signed[0] <= 2 * step, *steps)
        p.know(
            p.show(
                t <= 2 * B,
                p.given("p_norm_order", end, part=1),
                p.prove(geometry.norm(end) <= B),
                p.prove(B >= 0),
            )
        )
        p.know(sign(t, rest))
        first = p.times(turned, t**rest), p.times(rises(t, 2 * B, rest), 2 * step)
        arms = []
        for test, (low, high), (own, other), (v, w) in (
            (s <= t, (s, t), parts, (end, start)),
            (t < s, (t, s), parts[::-1], (start, end)),
        ):
            with p.suppose(test):
                longer = (
                    p.given("p_norm_order", v, w, part=3),
                    p.given("p_norm_order", v - w, part=1),
                )
                gain = p.show(high - low <= apart, *longer, even)
                size = p.show(
                    own[0] ** power - other[0] ** power <= s**power,
                    rises(own[0], s, power),
                    sign(other[0], power),
                )
                steps = [
                    p.times(size, rises(low, high, rest)),
                    p.times(rises(low, high, power), t**rest),
                ]
                steps += [halves(s, power), halves(t, power), gain]
                arms.append(p.show(signed[0] * (t**rest - s**rest) <= apart, *steps))
        slopes = [p.given("p_norm", v, k) for v in (start, end)]
        change = geometry.grad(end)[k] - geometry.grad(start)[k]
        second = p.cases(s <= t, *arms)
        return p.bound(change, *slopes, *first, second, short, keep=[(2 * B) ** rest * step])

    there, back = one_way(x, y), one_way(y, x)
    each = p.show(abs(there.says.args[0]) <= there.says.args[1], there, back)
    return p.show(
        shift <= there.says.args[1],
        p.given("p_norm", geometry.grad(y), geometry.grad(x), part=1),
        p.sup(k, each),
    )


def whole(p: Proof) -> Fact:
    product = a**theta * a ** (1 - theta)
    return p.axiom("antisymmetry", p.scalar(product <= a), p.scalar(a <= product), x=product, y=a)


ball: Given = {
    "ball": stated("x and y are within B of 0.", geometry.norm(x) <= B, geometry.norm(y) <= B)
}


def in_a_ball(*sizes: Term) -> Family:
    @family(size=[1, 2, 3])
    def sparse_pairs(instance: Instance, size: int) -> None:
        pair(instance, section, size, 3, instance.positive("scale"))
        room = instance.real("room", 0 if instance.relaxed("ball") else 1)
        instance.define(B, room * maximum(geometry.norm(x), geometry.norm(y), *sizes))

    return sparse_pairs


holder_corrected = Claim(
    id="l1_geometry.holder.corrected",
    cites="(4.15)",
    title="The gradient of the p-norm mirror map is Hölder continuous, with the right exponent",
    given={**setting(section, 3), **ball},
    left=shift,
    printed=4 * (2 * B) ** (1 - power) * log(d) * apart**power,
    proof=holder_proof,
    families=[in_a_ball()],
)
holder = Claim(
    id="l1_geometry.holder",
    cites="(4.15)",
    title="The gradient of the p-norm mirror map is Hölder continuous",
    given={
        **setting(section, 3),
        **ball,
        "diameter": stated("x and y lie in a set of diameter B ≥ 1.", apart <= B, B >= 1),
    },
    left=shift,
    printed=4 * (2 * B) ** power * log(d) * apart**power,
    families=[in_a_ball(apart, exp(0))],
    expect="refuted",
    notes=[
        Note(
            "reading",
            "The text bounds only the diameter of C. The points are here also within B of 0, and "
            "d ≥ 3, so that neither omission is what breaks the bound.",
        ),
    ],
    erratum=Erratum(
        name="The Hölder estimate (4.15)",
        severity="error",
        printed=r"Let $\Phi(x) = \|x\|_p^2/(2(p - 1))$ with $p = 1 + 1/\ln d$. On a set whose "
        r"$\ell_1$ diameter is at most $B \ge 1$, $\|\nabla\Phi(y) - \nabla\Phi(x)\|_\infty \le "
        r"4 (2B)^{1/\ln d} \ln(d) \|y - x\|_1^{1/\ln d}$.",
        why=r"The gradient of $\Phi$ is homogeneous of degree 1, so the two exponents must sum to "
        r"1. They sum to $2/\ln d$, which is less for $d \ge 8$.",
        shows=r"The points are also within $B$ of 0, and $d \ge 3$, so the exponent alone is at "
        "fault.",
        example=r"For $d = 100$, $B = 16$, $x = 0$ and $y = 16 e_1$, the left side is about 73.68 "
        "and the right side about 71.39.",
        hidden=IN_THE_STATEMENT,
        corrected=holder_corrected,
        changes=[
            Change(r"Write $(2B)^{1 - 1/\ln d}$ for $(2B)^{1/\ln d}$.", CONCLUSION),
            Change(
                r"Assume that the set lies within $\ell_1$ distance $B$ of 0, in place of the "
                r"bound on its diameter. Then $B \ge 1$ is not needed.",
                "diameter",
            ),
            Change(r"Say that $d \ge 3$."),
        ],
        effect=r"The covering number and the three $\ell_1$ rates rest on it. The rates follow "
        r"from the corrected form, for a set within $B$ of 0.",
    ),
)
