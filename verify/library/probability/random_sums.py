"""Textbook lemmas behind bounds on Rademacher complexities in a normed space."""

from verify.library.convex.norm_instances import normed_space
from verify.library.convex.norms import NormedSpace
from verify.library.finite import finite_law
from verify.library.probability.rademacher import LipschitzPair
from verify.numeric.instance import Instance, family, vouch
from verify.terms.build import (
    E,
    Finite,
    Range,
    Sample,
    Signs,
    Space,
    Sum,
    Sup,
    dot,
    eq,
    exp,
    forall,
    function,
    holds,
    lam,
    minimum,
    pick,
    put,
    variables,
    vec,
    within,
)
from verify.terms.claim import Claim, Definition
from verify.terms.term import Term, variable

i, j, m, K, label = variables("i j m K n", "int")
a, b, u, v = variables("a b u v", "vector")
z, S, P = variable("z", "point"), variable("S", "sample point"), variable("P", "law point")
g, rest, M, rate = function("g"), function("g_without"), variable("M"), variable("lam")
samples, space, pair = Sample(P, m), NormedSpace(), LipschitzPair()
stack, top, bottom = (function(name, "vector") for name in ("stack", "top", "bottom"))


@family(d=[1, 2, 3])
def vector_pairs(instance: Instance, d: int) -> None:
    normed_space(instance, space, d, "lp")
    instance.define(u, instance.vector("u", d))
    instance.define(v, instance.vector("v", d))


_smooth = space.midpoint(exp(1) * (space.power - 1))
p_smoothness = Claim(
    id="p_smoothness",
    title="The ℓp norm is (p − 1)-smooth, and for p = 2 + 2 log d it is within √e of ℓ∞",
    source="Ball, Carlen and Lieb, Invent. Math. 115 (1994)",
    given={
        "maximum_norm": space.maximum_norm["maximum_norm"].parts[0],
        "p_norm": space.p_norm["p_norm"].parts[0],
        "dimension": space.d >= 1,
    },
    left=_smooth.args[0],
    printed=_smooth.args[1],
    families=[vector_pairs],
)


@family(size=[1, 2, 4])
def capped_counts(instance: Instance, size: int) -> None:
    draws, cap = variable("S", "sample int"), instance.nonnegative("cap")
    count = Sum(j, 1, m, draws[j] - 1)
    instance.define(m, size)
    instance.define(P, finite_law(instance, 2))
    instance.define(g, lam(draws, instance.positive(M) * minimum(count, cap)))
    instance.define(rest, lam(i, draws, M * minimum(count - (draws[i] - 1), cap)))
    instance.real(rate)
    instance.say("g is a multiple of the number of successes, up to a cap.")


def _always(statement: Term) -> Term:
    return forall(i, Range(1, m), forall(S, samples, statement))


self_bounding = Claim(
    id="self_bounding",
    title="A self-bounding function has the generating function of a Poisson variable at most",
    source="Boucheron, Lugosi and Massart, Concentration Inequalities",
    given={
        "sample_size": m >= 1,
        "scale": M > 0,
        "without": _always(forall(z, P, eq(rest(i, put(S, i, z)), rest(i, S)))),
        "rises": _always(rest(i, S) <= g(S)),
        "slowly": _always(g(S) - rest(i, S) <= M),
        "bounds_itself": forall(S, samples, Sum(i, 1, m, g(S) - rest(i, S)) <= g(S)),
    },
    left=E(S, samples, exp(rate * g(S) / M)),
    printed=exp((exp(rate) - 1) * E(S, samples, g(S)) / M),
    families=[capped_counts],
)

stacking = Definition(
    (
        holds("#1 writes one vector of #2 coordinates above another", stack, K),
        forall([a, b], Space(K), within(stack(a, b), Space(2 * K))),
        forall([a, b, u, v], Space(K), eq(dot(stack(a, b), stack(u, v)), dot(a, u) + dot(b, v))),
    ),
    "stack(a, b) has the coordinates of a, and then those of b.",
    symbol=stack,
    source="definition",
)


def stacked(size: int) -> Term:
    """What `stack` is where K is this number."""
    return lam(a, b, vec(*(half[k] for half in (a, b) for k in range(1, size + 1))))


@family({"size": 1, "count": 1}, {"size": 2, "count": 1}, {"size": 1, "count": 2})
def two_classes(instance: Instance, size: int, count: int) -> None:
    for f in (top, bottom):
        ends = [instance.vector(f"{f.name}{k}_", size) for k in range(1, count + 1)]
        instance.define(f, lam(i, label, (label - 1) * pick(i, *ends)))
    instance.define(K, size)
    instance.define(m, count)
    instance.define(pair.T, Finite(1, 2))
    instance.define(stack, stacked(size))
    vouch(instance, "two_classes", stacking)


delta, other = variables("delta delta'", "sample vector")
halves = Sample(Signs(K), m)


def _best(summand: Term) -> Term:
    return Sup(z, pair.T, Sum(j, 1, m, summand))


stacked_signs = Claim(
    id="stacked_signs",
    title="The two halves of 2K independent signs are independent vectors of K signs",
    source="Fubini's theorem, on a finite product: Rudin, Real and Complex Analysis",
    given={
        "stacking": stacking.parts[0],
        "sample_size": m >= 1,
        "dimension": K >= 1,
        **{
            f.name: forall(i, Range(1, m), forall(z, pair.T, within(f(i, z), Space(K))))
            for f in (top, bottom)
        },
    },
    left=E(delta, Sample(Signs(2 * K), m), _best(dot(delta[j], stack(top(j, z), bottom(j, z))))),
    printed=E(
        delta,
        halves,
        E(other, halves, _best(dot(delta[j], top(j, z)) + dot(other[j], bottom(j, z)))),
    ),
    families=[two_classes],
)
