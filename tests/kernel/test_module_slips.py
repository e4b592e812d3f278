"""Slips that an author makes in a module. No true claim is refuted, and no false one proved."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

import verify as v
from verify import BadInput, Claim, Options, audit, dot, forall, lam, norm, vec, within
from verify import randomness as chance
from verify.prove.derive import derive
from verify.results.replay import replay

x, y, u = v.variables("x y u", "vector")
(a, b, s, L), (k, d) = v.variables("a b s L"), v.variables("k d", "int")
A, B = v.variables("A B", "matrix")
X, P = v.variable("X", "set real"), v.variable("P", "law real")
z, T = v.variable("z", "point"), v.variable("T", "set point")
S, W = v.variables("S W", "sample real")
g, HALF = v.function("g"), Fraction(1, 2)
f, h, C, F = v.Function("f"), v.Differentiable("h"), v.ConvexSet("C"), v.Operator("F")
Y, Z = (v.function(name)(chance.outcome) for name in "YZ")


def on(meanings, left, printed, *given):
    """The claim, with the one instance that has these meanings."""

    @v.family()
    def only(instance):
        for symbol, meaning in meanings.items():
            instance.define(symbol, meaning)

    def no_proof(p):
        raise v.Stuck("no proof is wanted")

    named = {f"given_{n}": p for n, p in enumerate(given)}
    return Claim(id="c", given=named, left=left, printed=printed, families=[only], proof=no_proof)


def verdict(claim):
    return audit(claim, Options(effort="quick"))["verdict"]


SAMPLES, GRAM = v.Sample(P, 2), v.det(v.outer(x, x))
IN_PLANE = v.dimension(2), dot(x, vec(1, 0)) >= 0
ORDERED = v.psd(A), v.psd(B), v.eigmax(A) <= 1, v.eigmin(B) >= 1
LEAST = forall(u, v.Vectors, h(x) <= h(u))
ON_X = forall(s, X, s <= s * s), within(a, X)
ON_SAMPLES = forall(W, SAMPLES, g(W) <= 1), within(S, SAMPLES)
COIN = {P: v.Law([1, 1], [0, HALF]), S: v.put(v.repeat(HALF), 1, 0)}
ENDS = {x: vec(1), y: vec(-1)}

# A true claim (left, printed, hypotheses), an instance that must not count, and one that must.
SLIPS = {
    "two samples that differ only at the index 0": (
        (g(S), g(W), within(S, SAMPLES), within(W, SAMPLES), *(v.eq(S[j], W[j]) for j in (1, 2))),
        {**COIN, W: v.put(COIN[S], 0, 0), g: lam(S, S[0])},
        {**COIN, W: v.put(COIN[S], 0, 0), g: lam(S, S[1])},
    ),
    "two samples that differ only past their end": (
        (g(S), g(W), within(S, SAMPLES), within(W, SAMPLES), *(v.eq(S[j], W[j]) for j in (1, 2))),
        {**COIN, W: v.put(COIN[S], 3, 0), g: lam(S, S[3])},
        {**COIN, W: v.put(COIN[S], 3, 0), g: lam(S, S[1])},
    ),
    "a fraction in a range": (
        (a, a * a, *ON_X),
        {X: v.Range(0, 1), a: HALF},
        {X: v.Range(0, 1), a: 1},
    ),
    "an outer product that is too small": ((GRAM, 0, *IN_PLANE), {x: vec(1)}, {x: vec(1, 0)}),
    "an outer product that is too large": (
        (dot(x, x), GRAM, v.dimension(1)),
        {x: vec(1), y: vec(1, 1)},
        {x: vec(1), y: vec(1)},
    ),
    "identities of two sizes": (
        (v.trace(A), v.trace(B), *ORDERED),
        {A: v.identity(3), B: v.identity(2)},
        {A: v.identity(3), B: v.identity(3)},
    ),
    "an identity that is larger than the space": (
        (v.trace(A), d * v.eigmax(A), v.psd(A), v.dimension(d)),
        {A: v.identity(2), d: 1},
        {A: v.identity(2), d: 2},
    ),
    "a `dim` that is not the stated dimension": (
        (norm(x), norm(x, 1), v.dimension(d)),
        {x: vec(1, 2), d: 2, v.dim: 1},
        {x: vec(1, 2), d: 2, v.dim: 2},
    ),
    "a sample counted from 0": (
        (g(S), 1, *ON_SAMPLES),
        {**COIN, g: lam(W, 4 * W[0])},
        {**COIN, g: lam(W, v.Sum(k, 1, 2, W[k]))},
    ),
    "a kink behind a power": (
        (f((x + y) / 2), (f(x) + f(y)) / 2, f.convex()),
        {**ENDS, f.symbol: lam(u, -(dot(u, u) ** HALF))},
        {**ENDS, f.symbol: lam(u, norm(u))},
    ),
    "a subgradient for a gradient": (
        (norm(h.grad(x)), 0, h.convex(), LEAST),
        {x: vec(0), h.value: lam(u, abs(u[1])), h.grad: lam(u, vec(v.where(u[1] >= 0, 1, -1)))},
        {x: vec(0), h.value: lam(u, dot(u, u)), h.grad: lam(u, 2 * u)},
    ),
    "a wrong gradient, with no curvature stated": (
        (norm(h.grad(x)), 0, LEAST),
        {x: vec(0), h.value: lam(u, dot(u, u)), h.grad: lam(u, 2 * u + vec(1))},
        {x: vec(0), h.value: lam(u, dot(u, u)), h.grad: lam(u, 2 * u)},
    ),
    "a negative Lipschitz constant": (
        (norm(F(x) - F(y)), L * norm(x - y), F.lipschitz(L)),
        {**ENDS, F.symbol: lam(u, u), L: -1},
        {**ENDS, F.symbol: lam(u, u), L: 1},
    ),
}


@pytest.mark.parametrize(("claim", "wrong", "right"), SLIPS.values(), ids=SLIPS)
def test_only_a_true_instance_counts(claim, wrong, right):
    assert verdict(on(wrong, *claim)) == "undecided"
    assert verdict(on(right, *claim)) == "supported"


@pytest.mark.parametrize(
    ("left", "printed", "given"),
    [
        (f(x) + dot(f.grad(x), y - x), f(y), f.convex()),
        (norm(f.prox(1, x) - f.prox(1, y)), norm(x - y), f.convex()),
        (norm(C.proj(x) - C.proj(y)), norm(x - y), C.convex()),
        (norm(F.resolvent(1, x) - F.resolvent(1, y)), norm(x - y), F.monotone()),
    ],
    ids=["gradient", "prox", "projection", "resolvent"],
)
def test_a_map_gets_its_definition_unasked(left, printed, given):
    assert derive(Claim(id="c", left=left, printed=printed, given={"class": given})).proves


def test_a_definition_is_added_once_and_outlasts_the_hypothesis_that_held_it():
    given = {"smooth": f.smooth(L), "prox": f.has_prox(2)}
    claim = Claim(id="c", left=norm(f.grad(f.prox(s, x, 2))), printed=1, given=given)
    assert claim.given == given
    assert claim.without("smooth").hypotheses["grad_f"].parts == f.differentiable().parts


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Claim(id="c", left=0, printed=chance.mean(Z), given={"sign": Z >= 0}), "surely"),
        (lambda: Claim(id="c", left=0, printed=1, also=[v.finite(v.E(s, P, s))]), "be claimed"),
        (lambda: v.Law([1, 1, 1], [0, 1]), "3 for 2"),
        (lambda: chance.has_law(Z, "Normal", 0), "takes 2"),
        (lambda: chance.has_law(Z, "Gaussian", 0, 1), "no known law"),
        (lambda: v.named(r"D(#1, #2)", a, a), "more places"),
        (lambda: v.Instance().real(a, 0, b), "end is a number"),
        (lambda: 0.5**k, "not exact"),
        (lambda: verdict(on({a: b, b: a}, a, b)), "by itself"),
        (lambda: verdict(on({g: lam(k, k * g(k - 1))}, g(3), 1)), "by itself"),
        (lambda: verdict(on({g: lam(s, s)}, g(1, 2), 1)), r"function of \(real\)"),
        (lambda: verdict(on({g: lam(u, dot(u, u))}, g(1), 1)), r"function of \(vector\)"),
        (lambda: verdict(on({g: lam(s, s * s), z: vec(1, 2)}, g(z), 1)), "`z` is a vector"),
        (lambda: verdict(on({g: lam(S, S[1]), T: v.Finite(1)}, v.Sup(z, T, g(z)), 1)), "is a real"),
        (lambda: verdict(on({T: v.Finite(1), x: vec(1)}, 1, 0, within(x, T))), "takes a real"),
    ],
)
def test_a_slip_that_leaves_no_meaning_is_named(make, message):
    with pytest.raises(BadInput, match=message):
        make()


@pytest.mark.parametrize("argument", [a, z])
def test_a_function_of_an_integer_has_no_value_beside_one(argument):
    def above_one(value):
        meanings = {g: lam(k, k + 1), argument: value}
        return verdict(replace(on(meanings, 1, g(argument)), strict=True))

    assert above_one(v.exp(-(10**5))) == "undecided"
    assert above_one(0) == "refuted"


def test_a_random_term_may_stand_for_what_is_known():
    assert chance.is_independent(Z, Y) is chance.is_independent(Z, chance.quantity(Y))
    assert chance.mean_given(Z, Y) is chance.mean_given(Z, chance.quantity(Y))


def test_a_sequence_of_integers_is_no_bad_input():
    q = v.function("q", "int")
    for given in (q(1) > 0, v.recursion(q, [1], k, q(k - 1) + 1)):
        assert verdict(Claim(id="c", left=1, printed=q(1), given={"q": given})) != "refuted"


@pytest.mark.parametrize("domain", [X, v.Reals])
def test_the_provers_pass_over_a_supremum_on_a_set(domain):
    assert not derive(Claim(id="c", left=v.Sup(s, domain, a * s), printed=1)).proves


def test_a_sample_in_a_list_of_samples_is_not_decided():
    listed = within(S, v.Finite(v.repeat(HALF)))
    assert verdict(on({S: v.repeat(HALF)}, S[1], 1, listed)) == "undecided"


def test_a_constant_replays_without_its_module():
    claim = Claim(id="c", given={"large": a >= 1}, left=2 * a, printed=v.O(a * a))
    results = {"format": 1, "claims": [audit(claim, Options(effort="quick"))]}
    assert replay(json.loads(json.dumps(results)), {}) == []


def test_two_proofs_that_cite_each_other_prove_nothing():
    first = Claim(id="first", left=a * a, printed=a, proof=lambda p: p.use(second))
    second = Claim(id="second", left=a * a, printed=a, proof=lambda p: p.use(first))
    assert not derive(first).proves
    assert not derive(second).proves


@pytest.mark.parametrize(("name", "expected"), [("lemma", "supported"), ("other", "proved")])
def test_a_finding_replays_though_two_of_its_lemmas_share_a_name(name, expected):
    near = Claim(id="lemma", left=2 * a, printed=a * a + 1)
    far = Claim(id=name, left=4 * a, printed=a * a + 4)
    middle = Claim(id="middle", left=far.left, printed=far.printed, proof=lambda p: p.use(far))
    goal = 6 * a <= 2 * a * a + 5
    whole = Claim(
        id="whole",
        left=goal.args[0],
        printed=goal.args[1],
        proof=lambda p: p.show(goal, p.use(near), p.use(middle)),
    )
    finding = json.loads(json.dumps(audit(whole, Options(effort="quick"))))
    assert finding["verdict"] == expected
    assert replay({"format": 1, "claims": [finding]}, {}) == []
