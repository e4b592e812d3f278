"""A family of your own, for Massart's lemma on N vectors of length at most r."""

import verify as v
from verify import Claim

(j, d, N), r = v.variables("j d N", "int"), v.variable("r")
a, eps, indices = v.function("a", "vector"), v.variable("eps", "vector"), v.Range(1, N)


@v.family(count=[1, 2, 4], size=[1, 2, 4])
def finite_sets(instance: v.Instance, count: int, size: int) -> None:
    rows = [v.vec(*(instance.real(f"a{i}_{c}") for c in range(size))) for i in range(count)]
    instance.define(a, v.lam(j, v.pick(j, *rows)))
    instance.define(r, v.maximum(*map(v.norm, rows)) + instance.nonnegative("spare"))
    instance.define(N, count)
    instance.define(d, size)


massart = Claim(
    id="massart_on_a_family",
    given={"radius": v.forall(j, indices, v.norm(a(j)) <= r)},
    left=v.E(eps, v.Signs(d), v.Sup(j, indices, v.dot(eps, a(j)))),
    printed=r * v.sqrt(2 * v.log(N)),
    families=[finite_sets],
    expect="supported",
)
