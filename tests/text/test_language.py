"""Sequences, vectors, functions and probability: what each spelling means, and what is refused."""

import re

import pytest

import verify
from verify import BadInput, Claim, ConvexSet, Function, Operator, claim_from_text, read_claims
from verify.kernel.checker import same
from verify.terms import build as b
from verify.terms import chance, linear, maps, properties
from verify.terms.chance import outcome
from verify.terms.defined import conditions
from verify.terms.order import order_of, with_constant
from verify.terms.sequences import for_each
from verify.terms.term import variable
from verify.text import read_statement

c, t, L, mu = b.variables("c t L mu")
k, j, n, d, i = b.variables("k j n d i", "int")
x, y = b.variables("x y", "vector")
A, B = b.variables("A B", "matrix")
a, X, Y = map(b.function, "aXY")
z, w, g = (b.function(name, "vector") for name in "zwg")
f, h, C, F, M = Function("f"), Function("h"), ConvexSet("C"), Operator("F"), Operator("M", True)
NAMES = ["a sequence", "x, y vector", "A, B pd", "f convex, L-smooth", "h convex", "C convex set"]
NAMES += ["F operator, monotone, nonexpansive", "M maximal monotone", "n integer"]


def read(claim, *where):
    statement = read_statement(claim, where)
    assert read_statement(statement.echo) == statement
    return statement


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("<x, y>", b.dot(x, y)),
        ("2<x,y> - 1", 2 * b.dot(x, y) - 1),
        ("x^T y", b.dot(x, y)),
        ("(x - y)ᵀ(x + y)", b.dot(x - y, x + y)),
        ("x^T A^-1 x", b.dot(x, b.inv(A) * x)),
        ("trace(x y^T + A^T)", b.trace(b.outer(x, y) + b.transpose(A))),
        ("trace(A^(-1/2) + 2*I)", b.trace(b.inv(b.sqrt(A)) + 2 * linear.identity(d))),
        ("||x||_1", b.Sum(i, 1, d, abs(x[i]))),
        ("‖x‖_∞", b.Sup(i, b.Range(1, d), abs(x[i]))),
        ("min(x)", -b.Sup(i, b.Range(1, d), -x[i])),
        ("dim(x)*norm(A, fro)", d * b.sqrt(b.trace(b.transpose(A) * A))),
        ("min(a(k), k=0..n)", -b.Sup(k, b.Range(0, n), -a(k))),
        ("prod(a(k), k=1, ..., n)", b.Prod(k, 1, n, a(k))),
        ("sum(a(k), k=n..∞)", b.Series(k, n, a(k))),
        ("integral(exp(t), t=-inf..c)", b.Integral(t, None, c, b.exp(t))),
        ("f(0) + <∇f(x), y>", f(linear.ORIGIN) + b.dot(f.grad(x), y)),
        ("norm(prox(h/L, x))", b.norm(h.prox(1 / L, x))),
        ("norm(proj(C, x) - resolvent(t*M, y))", b.norm(C.proj(x) - M.resolvent(t, y))),
    ],
)
def test_a_formula_means_what_a_paper_means(text, meaning):
    assert same(read(f"{text} <= 1", *NAMES).parts[0].args[0], meaning)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a(k) >= 0 for k >= 1", for_each(k, 1, None, a(k) >= 0)),
        ("a(k) >= 0, for all k > 0", for_each(k, 1, None, a(k) >= 0)),
        ("for k = 1, 2, ...: a(k) >= 0", for_each(k, 1, None, a(k) >= 0)),
        ("a(k) >= 0 for 1 <= k < n", for_each(k, 1, n - 1, a(k) >= 0)),
        ("a(k+1) <= a(k)", for_each(k, 0, None, a(k + 1) <= a(k))),
        ("a(k) <= a(k-1) ∀k", for_each(k, 1, None, a(k) <= a(k - 1))),
        ("a positive", for_each(k, 0, None, a(k) > 0)),
        ("a(n) = 1", b.eq(a(n), 1)),
        ("a(n) = 1 for all n", for_each(n, 0, None, b.eq(a(n), 1))),
        ("a(k) = 0 or a(k) > 1 for k = 0..n", for_each(k, 0, n, b.any_of(b.eq(a(k), 0), a(k) > 1))),
        ("c >= -t^2 for all t", b.forall(t, b.Reals, c >= -(t**2))),
        ("h(x) >= h(y) for all x, y", b.forall([x, y], b.Vectors, h(x) >= h(y))),
        ("x[i] > 0 for all i", b.forall(i, b.Range(1, d), x[i] > 0)),
        ("x > 0", b.forall(i, b.Range(1, d), x[i] > 0)),
        ("x = 0", b.eq(x, linear.ORIGIN)),
        ("A*B = I", b.eq(A * B, linear.identity(d))),
        ("y ∈ ∂h(x)", properties.is_subgradient(h.symbol, x, y)),
        ("0 in M(x) + F(x)", b.within(-F(x), M(x))),
        ("x = argmin(f + h)", b.forall(y, b.Vectors, f(x) + h(x) <= f(y) + h(y))),
        ("diam(C) <= c", b.forall([x, y], C.symbol, b.norm(x - y) <= c)),
    ],
)
def test_a_condition_means_what_a_paper_means(text, meaning):
    assert same(read("a(n) <= c", text, *NAMES).conditions[0], meaning)


def test_for_means_where_if_its_name_stands_elsewhere():
    assert read("c >= 1", "c >= k for k >= 1", "k <= 5").conditions[1] is (variable("k") >= 1)
    assert read("c^2 >= c for c >= 1").conditions == (c >= 1,)
    assert read("c >= 1", "c >= 1/k for k >= 1").conditions == (for_each(k, 1, None, c >= 1 / k),)


def test_new_words_are_still_good_names():
    names = ["set", "all", "smooth", "or", "dim", "prod", "inv", "past", "grad", "O", "I"]
    statement = read(" + ".join(names) + " <= L-smooth", "or > 0", "c <= L-smooth")
    assert set(statement.kinds.values()) == {"real"}
    assert read("prod(n) >= 1", "prod(0) = 1", "prod(k+1) = 2*prod(k)").sequences


def test_what_goes_without_saying_is_said_unless_it_follows():
    assert read("f(x) <= a(n-1)", "f L-smooth", "a sequence").conditions == (n >= 1, L > 0)
    assert read("f(x) <= a(n)", "f L-smooth", "a sequence", "L = 2", "n > 2").echo.endswith("n > 2")


def test_a_gradient_stays_a_gradient_when_smoothness_is_dropped():
    claim = claim_from_text("norm(grad f(x)) <= 1", ["f L-smooth"]).without("f_smooth")
    assert claim.assumptions == [*f.differentiable().parts, L > 0]


def test_an_undeclared_name_takes_the_kind_of_what_it_equals():
    where = ["X random", "x vector", "A psd", "Y = 2*X + 1", "y = A*x", "B = A^2", "v = Y*y"]
    kinds = read("E[Y] <= 1", *where).kinds
    assert [kinds[name] for name in "YyBv"] == ["random", "vector", "symmetric", "random vector"]


def test_the_dimension_is_the_one_that_is_named_or_summed_over():
    def dimension(*texts):
        return str(linear.dimension_of(claim_from_text(texts[0], texts[1:]).assumptions))

    assert dimension("sum(x[k], k=1..n) <= 1", "x vector") == "n"
    assert dimension("sum(x[k], k=1..n) <= 1", "x in R^m") == "m"
    assert dimension("norm(x, 1) <= d", "x vector") == "dim"
    assert dimension("trace(A) <= 1", "A psd", "dim(A) = 3") == "3"
    assert dimension("norm(x) <= 1", "x vector") == "None"


SGD = ["f convex", "z, g sequences of vectors", "w random sequence of vectors", "X random"]
SGD += ["g(k) in subgrad f(z(k))", "z(k+1) = z(k) - t*(g(k) + w(k))"]


def test_a_computed_sequence_is_random_but_for_its_first_value_and_is_known_in_time():
    statement = read("E[f(z(n))] <= f(z(0))", *SGD, "E[z(k+1) | past] = z(k)")
    assert not chance.is_random(statement.parts[0]) and statement.parts[0].op == "le"
    assert statement.given["z_start"].parts == (chance.is_fixed(z(0, outcome)),)
    known = chance.past(k, [w], [X(outcome)])
    for name, sequence in (("z", z), ("g", g)):
        adapted = for_each(k, 0, None, chance.is_determined(sequence(k, outcome), known))
        assert same(statement.given[f"{name}_adapted"].parts[0], adapted)
    step = b.eq(chance.mean_given(z(k + 1, outcome), known), z(k, outcome))
    assert same(statement.conditions[2], for_each(k, 0, None, chance.surely(step)))


NOISY = ["f, h convex", "z, g sequences of vectors", "w random sequence of vectors"]
WALK = "z(k+1) = z(k) + w(k)"


@pytest.mark.parametrize(
    ("choice", "lags"),
    [
        ("g(k) in subgrad f(z(k)) + w(k)", {"z": 0, "u": 0, "g": 1}),
        ("g(k) in subgrad f(z(k)) + subgrad h(z(k)) + w(k)", {"z": 0, "u": 0, "v": 0, "g": 1}),
        ("g(k) - w(k) in subgrad f(z(k))", {"z": 0, "g": 1}),
    ],
)
def test_a_membership_computes_its_subject_and_not_the_point_of_its_set(choice, lags):
    given = read("E[f(z(n))] <= f(z(0))", *NOISY, choice, "z(k+1) = z(k) - g(k)").given
    assert "z_start" in given
    for name, lag in lags.items():
        known = chance.past(k + lag if lag else k, [w])
        said = chance.is_determined(b.function(name, "vector")(k, outcome), known)
        assert same(given[f"{name}_adapted"].parts[0], for_each(k, 0, None, said))


@pytest.mark.parametrize(
    ("where", "advice"),
    [
        ([WALK, "2*g(k) = z(k+1) + z(k)"], "computes `g(k)`"),
        ([WALK, "z(k) = g(k)"], "computes `g(k)`"),
        ([WALK, "a sequence", "a(k)^2 = norm(z(k))^2"], "computes `a(k)`"),
        (["z(k+1) = z(k) - g(k)", "w(k) = g(k) - z(k)"], "computes `g(k)`"),
        ([WALK, "z(1) = g(0)"], "computes `g(0)`"),
        ([WALK, "(z(1) + z(2))/2 = y"], "computes `y`"),
        ([WALK, "Z random vector", "z(1) = Z"], "computes `Z`"),
        (["z(k) = w(k) + z(k+1)/2"], "forward or backward"),
        ([WALK, "Z random vector", "Z = z(0)"], "`z(0)` is a first value"),
        (["w(k) in subgrad f(z(k)) + subgrad h(z(k))"], "may be random or not"),
        (["Z random vector", "Z in subgrad f(x) + subgrad h(x)"], "may be random or not"),
        (["Z random vector", "0 in 2*subgrad f(x) + Z"], "may be random or not"),
    ],
)
def test_a_condition_that_would_silently_rule_the_noise_out_is_refused(where, advice):
    with pytest.raises(BadInput, match=re.escape(advice)):
        read("E[norm(w(0))^2] <= 0", *NOISY, *where)


def test_a_noisy_subgradient_is_not_known_from_the_start():
    where = [WALK, "E[w(k) | past] = 0", "y in subgrad f(z(1)) + w(1)"]
    centred = b.eq(chance.mean_given(w(k, outcome), chance.past(k, [w])), b.vec(0))
    said = read("E[norm(y)^2] <= 1", *NOISY, *where).conditions[1]
    assert same(said, for_each(k, 0, None, chance.surely(centred)))


def test_a_bound_on_a_random_sequence_is_not_random_and_its_sum_is_not_in_the_past():
    where = ["X martingale differences", "a sequence", "abs(X(k)) <= a(k)", "Y = sum(X(k), k=1..n)"]
    statement = read("P[Y >= t] <= a(n)", *where)
    centred = b.eq(chance.mean_given(X(k, outcome), chance.past(k, [X])), 0)
    assert same(statement.conditions[0], for_each(k, 0, None, chance.surely(centred)))
    assert not statement.given


def test_each_variable_is_independent_of_all_those_before_it():
    Z = b.function("Z")
    pair, triple, *laws = read("E[X*Y*Z] = 0", "X, Y, Z iid").given["X_Y_Z_iid"].parts
    assert triple is chance.is_independent(Z(outcome), chance.past(0, [], [X(outcome), Y(outcome)]))
    assert laws == [chance.have_one_law(V(outcome), X(outcome)) for V in (Y, Z)]
    (law,) = read("E[X] = 0", "X ~ N(mu, t^2)").conditions
    assert chance.law_in(law) == (X(outcome), "Normal", (mu, t**2))


@pytest.mark.parametrize(
    ("text", "where", "needs"),
    [
        ("norm(prox(t*h, x))", ["h rho-weakly convex"], ["0 < t", "t*rho < 1"]),
        ("moreau(h, t, x)", ["h convex, L-smooth"], ["0 < t"]),
        ("trace(inv(A))", ["A matrix"], ["det(A) != 0"]),
        ("norm(x, c)", ["x vector"], ["1 <= c"]),
        ("sum(c^k, k=0..inf)", [], ["sum(c^k, k=0..inf) converges absolutely"]),
        ("trace(sqrt(A))", ["A matrix"], ["A is symmetric", "0 <= eigmin(A)"]),
    ],
)
def test_a_term_says_what_it_needs_to_have_a_value(text, where, needs):
    assert set(needs) <= set(map(str, conditions(read(f"{text} <= 1", *where).parts[0])))


@pytest.mark.parametrize(
    ("claim", "where", "advice"),
    [
        ("a(k) <= 1", ["a sequence", "a(k+1) <= a(k) for k >= 1"], "`for all` for the first"),
        ("a(n) <= 1", ["a sequence", "a(k+1) <= a(k)", "k >= 1"], "or for just one"),
        ("c <= 1", ["a sequence", "c = sum(a(k), k=1..n)"], "or for just one"),
        ("a(n) <= 1", ["a sequence", "a(k) <= a(k-1) for k >= 0"], "before its index 0"),
        ("a(n) <= 1", ["a(0) = 1", "a(k+1) = a(k)/2 for k >= 3"], "declare `a sequence`"),
        ("a_n <= 1", ["a sequence"], "write a(k)"),
        ("c <= 1", ["c > 0 and t > 0 or t < 0"], "two ways"),
        ("x <= 1", ["x vector"], "min(x) or norm(x)"),
        ("A >= 0", ["A matrix"], "`A symmetric`"),
        ("trace(A^T) <= T", ["A matrix"], "a power or a transpose"),
        ("<x, y> <= 1", ["x in R^d", "y in R^m"], "two dimensions are unsupported"),
        ("norm(grad f(x)) <= 1", ["f convex"], "`f differentiable`, or take `g in subgrad"),
        ("f(x) <= 1", ["f strongly convex"], "`mu-strongly convex`"),
        ("f(x) <= 1", ["f L smooth"], "`f L-smooth`"),
        ("f(x(n)) <= 1", ["f convex", "x(k+1) = x(k)/2"], "`x sequence of vectors`"),
        ("norm(prox(t*f, x)) <= 1", ["f G-Lipschitz"], "need not have a proximal point"),
        ("E[norm(y)] <= 1", ["X random", "x, y vector", "y = X*x"], "declare `y random`"),
        ("E[X] <= 1", ["X ~ Cauchy(0, 1)"], "unsupported"),
        ("E[X | past] <= 1", ["X random"], "past(k)"),
        ("E[X] <= 1", ["X random", "X independent of Y"], "unsupported"),
        ("E[X] <= 1", ["X subgaussian"], "unsupported"),
        ("inv(A) <= 1", [], "`A matrix`"),
        ("c <= o(t)", [], "unsupported"),
        ("O(t) <= c", [], "unsupported"),
        ("c <= 1", ["c > 0 if t > 0"], "unsupported"),
    ],
)
def test_a_refusal_leads_to_the_fix(claim, where, advice):
    with pytest.raises(BadInput, match=re.escape(advice)):
        claim_from_text(claim, where)


def test_a_big_o_stands_for_some_multiple():
    claim = claim_from_text("sum(1/k, k=1..n) <= 1 + O(log(n))", ["n >= 1"])
    assert order_of(claim) is b.log(n)
    assert with_constant(claim, 2).bound is 1 + 2 * b.log(n)


def test_a_toml_file_takes_a_method_and_a_potential(tmp_path):
    (tmp_path / "m.toml").write_text(
        '[[claim]]\nwhere = ["f convex, L-smooth", "xs minimizes f", "z sequence of vectors"]\n'
        'method = ["z(k+1) = z(k) - grad f(z(k))/L for k >= 0"]\n'
        'claim = "f(z(n)) <= f(z(0))"\npotential = "k*f(z(k))"\nexpect = "supported"'
    )
    (claim,) = read_claims(tmp_path / "m.toml")
    assert claim.potential is b.lam(k, k * f(z(k)))
    assert for_each(k, 0, None, b.eq(z(k + 1), z(k) - f.grad(z(k)) / L)) in claim.assumptions
    assert claim.expects("proved") and not claim.expects("undecided")


def test_a_potential_with_a_name_of_its_own_is_refused(cli):
    ran = cli("check", "a(n) <= 1", "--where", "a sequence", "--potential", "a(k) + q")
    assert ran.status == 2 and "`q`" in ran.err


def test_a_module_builds_the_same_hypotheses_as_a_formula():
    typed = claim_from_text("f(x) <= norm(x, 1)", ["f mu-strongly convex", "x minimizes f"])
    given = {"class": f.strongly_convex(mu), "least": maps.minimises(x, f.symbol)}
    built = Claim(id="c", given=given, left=f(x), printed=verify.norm(x, 1))
    assert built.assumptions[:2] == [typed.assumptions[0], typed.assumptions[-1]]
    assert linear.dimension_of(built.assumptions) is verify.dim


def test_a_module_may_give_a_recursion_of_vectors():
    given = {"n": n >= 1, "rule": verify.recursion(z, [x], k, 2 * z(k - 1))}
    claim = Claim(id="c", given=given, left=b.norm(z(n)), printed=b.norm(x))
    assert verify.audit(claim, verify.Options(effort="quick"))["verdict"] == "refuted"
