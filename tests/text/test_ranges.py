"""A hypothesis that is read as less than was typed would let a true claim be refuted."""

import pytest

import verify
from verify import BadInput, claim_from_text
from verify.text import read_statement

NAMES = ["a sequence", "g real function", "f convex", "x vector", "X random"]


def echo(claim, *where):
    statement = read_statement(claim, where)
    assert read_statement(statement.echo) == statement
    return statement.echo


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("c <= k^3 for all k in Z", "for all k in Z"),
        ("c <= k^3 for all k integer, k <= 3", "for all k in Z with k <= 3"),
        ("c <= k^3 for k > -3/2", "for all k in Z with k > -3/2"),
        ("c <= k^3 for all k", "for all k >= 0"),
        ("c <= a(k) for all k in Z", "for all k >= 0"),
        ("a(i) <= a(j) for all i < j", "for all j >= 0 for all i = 0..j - 1"),
        ("a(i) <= a(j) for i >= j >= 2", "for all i >= 0 for all j = 2..i"),
    ],
)
def test_the_whole_range_is_kept(typed, read):
    assert echo("c <= 0", "a sequence", typed).endswith(read)


def test_a_negative_integer_counts():
    found = verify.check("c <= 0", ["c <= (k + 1)^2 for all k in Z"], effort="quick")
    assert found.verdict != "refuted"


@pytest.mark.parametrize(
    "typed",
    [
        "a(k+1) <= a(k) for k + 1 <= n",
        "a(k) <= 1 for k = 0 or k >= 2",
        "a(k+1) <= a(k), k = 0..n",
        "a(m+1) <= a(m); m < n",
        "a(k) <= 1, 1 <= k <= n",
        "g(s) <= g(t) for all s <= t",
        "x[i] <= x[j] for all i < j",
        "f(y) <= 0 for all norm(y) <= 1",
    ],
)
def test_a_name_that_seems_to_range_is_not_given_one_value(typed):
    with pytest.raises(BadInput, match="may hold for every such"):
        read_statement("a(n) <= 0", [*NAMES, typed])


def test_an_index_that_is_pinned_down_has_one_value():
    assert "for all" not in echo("a(n) <= 0", "a sequence", "a(m) = 0", "m <= n")
    assert "for all" not in echo("a(n) <= 0", "a sequence", "a(m+1) = a(m)", "m = n - 1")


@pytest.mark.parametrize("typed", ["E X^2 >= (E X)^2", "E|X| >= 0"])
def test_a_mean_without_brackets_is_not_eulers_number(typed):
    with pytest.raises(BadInput, match="may be a mean"):
        read_statement(typed, NAMES)


def test_a_power_after_the_round_brackets_of_a_mean_may_be_inside_it():
    with pytest.raises(BadInput, match="inside the mean"):
        read_statement("E(X - E(X))^2 >= Var[X]", NAMES)
    assert echo("E(X)^2 <= E[X - 1]^2", "X random").startswith("E[X]^2 <= E[X - 1]^2")


def test_a_dimension_is_an_integer_wherever_it_is_first_read():
    assert claim_from_text("d >= 1", ["x in R^d"]).parameters["d"].sort == "int"


@pytest.mark.parametrize(
    "unbiased",
    [
        "E[g(k) | past] = grad f(x(k))",
        "E[g(k) | past] in subgrad f(x(k))",
        "x(k) = E[g(k) | past]",
        "grad f(x(k)) + u(k) = g(k)",
    ],
)
def test_the_start_of_a_stochastic_method_is_not_random(unbiased):
    where = ["f L-smooth", "g, u random sequences of vectors", "x sequence of vectors"]
    where += ["x(k+1) = x(k) - g(k)", unbiased]
    claim = claim_from_text("E[f(x(n))] <= norm(x(0))^2", where)
    assert "x_start" in claim.given


def test_a_formula_for_every_term_makes_the_first_random():
    where = ["u random sequence", "S sequence", "S(k) = sum(u(j), j=0..k)", "S(k+1) <= S(k) + 1"]
    assert "S_start" not in claim_from_text("E[S(n)] <= n", where).given


@pytest.mark.parametrize(
    "typed", ["P[X >= t] <= exp(-t) for t >= 0", "g(k) <= k for k >= 0", "c <= 1/s for s >= 1"]
)
def test_a_range_that_may_be_of_integers_or_of_reals_names_both(typed):
    with pytest.raises(BadInput, match=r"`for \w = m..inf`.*`for all \w >= m`"):
        claim_from_text("c <= 1", [*NAMES, typed])


@pytest.mark.parametrize(
    "typed", ["a(t) <= t for t >= 1", "E[X^p] <= p! for p >= 2", "P[X >= k] <= 1/k for k >= 1"]
)
def test_a_range_of_indices_or_counts_is_of_integers(typed):
    assert "real with" not in echo("c <= 1", *NAMES, typed)
