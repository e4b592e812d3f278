"""A single ReLU: the normed Rademacher complexity of its gradients depends on the dimension."""

from verify import *

j, k, n, d = variables("j k n d", "int")
w, x, ones, eps, corner = variables("w x ones eps sigma", "vector")
W = variable("W", "set vector")
active = lam(w, indicator(dot(w, x) < 0))
best = Sup(w, W, norm(Sum(j, 1, n, eps[j] * -active(w) * x)))


def proof(p: Proof) -> Fact:
    p.fix({eps: Signs(n)})
    walk, on = dot(eps, ones), active(-x)
    value = p.member(best, -x)
    same = p.inside(lambda t: t**2 * on**2 * dot(x, x), p.given("ones", eps, part=2))
    unit = p.times(p.given("unit"), walk**2)
    awake = p.inside(lambda t: walk**2 * t**2 * dot(x, x), p.unfold(on))
    size = p.scalar(abs(walk) ** 2 <= walk**2)
    squared = p.show(abs(walk) ** 2 <= value.says.args[0] ** 2, size, same, unit, awake)
    root = p.axiom("unsquare", squared, x=abs(walk), y=value.says.args[0])
    shorter = p.show(minimum(d * n, n) <= dot(ones, ones), p.given("ones", part=1))
    return p.bound(
        as_read.left,
        p.apply("sqrt", shorter),
        p.use(szarek, {variable("v", "vector"): ones, variable("K", "int"): n}),
        p.mean(eps, root),
        p.mean(eps, value),
        keep=[E(eps, Signs(n), best)],
    )


@family(size=[1, 2, 3, 8])
def one_example(instance: Instance, size: int) -> None:
    instance.define(n, size)
    instance.integer(d, 1)
    instance.define(x, vec(1))
    instance.define(ones, vec(*[1] * size))
    instance.define(W, Finite(-x, instance.real("other", -1, 1) * x))
    instance.say("Every example is the first axis, with the label 1.")


as_read = Claim(
    id="relu.lower_bound",
    cites="Poster, item 16",
    title="Dimension Dependent Lower Bound, with the constant 1/√2",
    given={
        "sizes": stated("The sample and the space are not empty.", n >= 1, d >= 1),
        "unit": stated("Each example is one unit vector x, with the label 1.", eq(dot(x, x), 1)),
        "opposite": stated("W holds −x, as the unit ball does.", within(-x, W)),
        "ones": stated(
            "`ones` is the vector of n ones.",
            within(ones, Space(n)),
            eq(dot(ones, ones), n),
            forall(eps, Signs(n), eq(dot(eps, ones), Sum(j, 1, n, eps[j]))),
        ),
    },
    left=sqrt(minimum(d * n, n)) / sqrt(2),
    printed=E(eps, Signs(n), best),
    proof=proof,
    expect="holds",
    families=[one_example],
    notes=[
        Note("caveat", "only as √n, with no dependence on d"),
        Note(
            "artefact",
            "As it reads the bound is √n, whatever d is, and one repeated example gives that. The "
            "root was surely meant to end before the ∧: that form, `relu.lower_bound.improved`, is "
            "the one that depends on d, and it is not proved.",
        ),
    ],
)

blocks = minimum(d - 1, n)
block = j - blocks * floor((j - 1) / blocks)
signed = eps[j] * indicator(corner[block] < 0)
shared, own = Sum(j, 1, n, signed), Sum(j, 1, n, signed * indicator(eq(block, k)))


@family(
    *({"size": size, "width": width} for size, width in [(1, 2), (4, 2), (4, 3), (6, 4), (4, 5)])
)
def even_blocks(instance: Instance, size: int, width: int) -> None:
    instance.define(n, size)
    instance.define(d, width)
    instance.say(f"{size} examples in {width} dimensions.")


improved = Claim(
    id="relu.lower_bound.improved",
    cites="Poster, item 16",
    title="Dimension Dependent Lower Bound, read as √(dn) ∧ n, with the constant 1/8",
    given={"sizes": stated("There is a dimension to spare.", n >= 1, d >= 2)},
    left=minimum(sqrt(d * n), n) / 8,
    printed=E(
        eps,
        Signs(n),
        Sup(corner, Signs(blocks), sqrt((shared**2 + Sum(k, 1, blocks, own**2)) / 2)),
    ),
    expect="holds",
    families=[even_blocks],
    notes=[
        Note(
            "reading",
            "The right side is the complexity of examples (e₀ + e_k)/√2, dealt in turn to "
            "m = min(d − 1, n) blocks, over the points Σ σ_k e_k/√m of the unit ball. It is "
            "computed exactly for a few sizes, and not proved.",
        )
    ],
)
