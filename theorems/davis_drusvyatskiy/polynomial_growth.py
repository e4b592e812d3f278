"""Example 3.2: a loss of polynomial growth is Lipschitz relative to a polynomial in the norm."""

from verify import *

from .setting import Radial, degree

x, y, u = variables("x y u", "vector")
i, L = variable("i", "int"), variable("L")
f, a = function("f"), function("a")
weight = lam(i, 3 * i + 7)
polynomial, Phi = Radial(a), Radial(lam(i, weight(i) * a(i)), r"\omega")
rise, allowed = abs(f(x) - f(y)), L * norm(x - y) * sqrt(polynomial.mean(x, y))


def proof(p: Proof) -> Fact:
    for point in (x, y):
        p.know(polynomial.sign(p, point))
    curved = Phi.curves(p, polynomial, weight(0), x, y)
    p.know(p.show(Phi.Dsym(x, y) >= 0, curved, p.prove(curved.says.args[0] >= 0)))
    return p.root(rise, squared(p, p.given("growth")), curved, keep=[Phi.Dsym(x, y)])


@family({"d": 1, "r": 1}, {"d": 2, "r": 4})
def cones(instance: Instance, d: int, r: int) -> None:
    free_vectors(instance, d, x, y)
    instance.define(degree, r)
    instance.define(a, lam(i, pick(i + 1, *(instance.nonnegative(f"a{n}") for n in range(r + 1)))))
    share = instance.real("share", 0, None if instance.relaxed("growth") else 1)
    steepness = instance.let(
        "steepness", share * instance.positive(L) * sqrt(polynomial.mean(x, y))
    )
    instance.define(f, lam(u, steepness * norm(u - y)))


lipschitz = Claim(
    id="growth.lipschitz",
    cites="Example 3.2",
    title="A loss of polynomial growth meets (A3)",
    given={
        "p": polynomial.nonnegative,
        "growth": stated(
            "The growth condition holds at x and y, for the outcome at hand.",
            rise <= allowed,
            L >= 0,
        ),
    },
    left=rise,
    printed=L * sqrt(Phi.Dsym(x, y)),
    proof=proof,
    families=[cones],
    expect="holds",
    notes=[Note("remark", "Weights of 1 would do for (A3), in place of 3i + 7.")],
)
