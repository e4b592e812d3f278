"""Textbook lemmas, which proofs cite without proof. Each has a source, and families that attack it.

None mentions an object that is particular to one paper. Keep them few.
"""

from verify.library.convex.geometry import Bregman
from verify.library.convex.mirrors import GEOMETRIES, L1Mirror
from verify.library.convex.p_norms import PNormGeometry
from verify.library.convex.proximal import minimises
from verify.library.convex.proximal_instances import curved_function
from verify.numeric.instance import Instance, family
from verify.terms.build import (
    E,
    Signs,
    Space,
    Sum,
    dot,
    function,
    lam,
    norm,
    pick,
    sqrt,
    variables,
    within,
)
from verify.terms.claim import Claim
from verify.terms.term import variable

F, mu, K = function("F"), variable("mu"), variable("K", "int")
least, other, v, w, x, y = variables("p q v w x y", "vector")


@family(*GEOMETRIES)
def curved_functions(instance: Instance, **shape: object) -> None:
    curved_function(instance, Bregman, F, mu, least, other, **shape)


growth = Claim(
    id="growth",
    title="A relatively strongly convex function grows away from its minimiser",
    source="Chen and Teboulle, SIAM J. Optim. 3 (1993)",
    given={
        "legendre": Bregman.legendre.parts[0],
        "convexity": Bregman.convex(lam(x, F(x) - mu * Bregman.Phi(x))),
        "member": minimises(Bregman, least, F)[0],
        "minimiser": minimises(Bregman, least, F)[1],
        "other": within(other, Bregman.X),
    },
    left=F(least) + mu * Bregman.D(other, least),
    printed=F(other),
    families=[curved_functions],
)


@family(size=[1, 2, 3, 4, 6])
def vectors(instance: Instance, size: int) -> None:
    instance.define(K, size)
    instance.define(v, instance.vector("v", size))


szarek = Claim(
    id="szarek",
    title="Khintchine's inequality with its best constant",
    source="Szarek, Studia Math. 58 (1976)",
    given={"dimension": within(v, Space(K))},
    left=norm(v),
    printed=sqrt(2) * E(w, Signs(K), abs(dot(w, v))),
    families=[vectors],
)

k, summand = variable("k", "int"), function("u", "vector")
signed_sum = Sum(k, 1, K, w[k] * summand(k))


@family(size=[1, 2, 4])
def lists_of_vectors(instance: Instance, size: int) -> None:
    rows = [instance.vector(f"u{n}_", 2) for n in range(1, size + 1)]
    instance.define(K, size)
    instance.define(summand, lam(k, pick(k, *rows)))


parallelogram = Claim(
    id="parallelogram",
    title="The parallelogram law for K vectors: independent signs are orthonormal",
    source="Albiac and Kalton, Topics in Banach Space Theory",
    given={"count": K >= 1},
    left=E(w, Signs(K), dot(signed_sum, signed_sum)),
    printed=Sum(k, 1, K, dot(summand(k), summand(k))),
    families=[lists_of_vectors],
)

setup = PNormGeometry()


@family(n=[2, 3])
def pairs_of_points(instance: Instance, n: int) -> None:
    instance.define(setup.p, 1 + 1 / instance.real("inverse_excess", 1))
    instance.positive(setup.scale)
    space = L1Mirror(instance, setup, n)
    instance.define(x, space.centre("x"))
    instance.define(y, space.centre("y"))


p_norm_convexity = Claim(
    id="p_norm_convexity",
    title="Half the squared p-norm is (p − 1)-strongly convex in that norm, for 1 < p ≤ 2",
    source="Ball, Carlen and Lieb, Invent. Math. 115 (1994)",
    given={**setup.given, "low": setup.p > 1, "high": setup.p <= 2, "scale": setup.scale > 0},
    left=setup.scale * setup.norm(y - x) ** 2 / 2,
    printed=setup.geometry.D(x, y),
    families=[pairs_of_points],
)
