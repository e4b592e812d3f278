"""A proof may choose what a theorem says exists, but only as a symbol of its own."""

import pytest

from verify import *
from verify.kernel import trusted as t
from verify.kernel.checker import Sequent, Step, choice, infer
from verify.kernel.rejection import Rejected
from verify.prove.derive import derive

x, y, a, b = variables("x y a b")
n, f = variable("n", "int"), function("f")
TRUE = term(0) <= 1
LIBRARY = {  # there is a y above any x; there are two different numbers; some f exceeds x
    "above": Sequent((), x < y, chosen=(y,)),
    "two": Sequent((), x < y, chosen=(x, y)),
    "equal": Sequent((), eq(x, y), chosen=(y,)),
    "function": Sequent((), x < f(0), chosen=(f,)),
}


def apply(rule, *terms, by=(), data=None):
    return infer(Step(rule, tuple(map(term, terms)), tuple(by), data), assumed, LIBRARY)


def assumed(p):
    return apply("assume", p)


def resting_on(*assumptions, says=TRUE):
    """A fact that assumes these, in the way in which any proof from them would."""
    fact = apply("combine", says) if not says.free else assumed(says)
    for p in assumptions:
        fact = apply("detach", by=[apply("discharge", p, by=[fact])])
    return fact


def chooses(name, values, *others, over=(), **more):
    row = LIBRARY[name]
    values = {symbol: term(values.get(symbol, symbol)) for symbol in row.symbols}
    fact = resting_on(choice(row, values, over), *others, **more)
    return apply("choose", *values.values(), *over, by=[fact], data=name)


def test_a_choice_is_no_longer_assumed_once_it_has_served():
    assert chooses("above", {x: a, y: b}, a >= 0).assumes == {a >= 0}
    assert not chooses("above", {x: a, y: f(a)}, over=[a]).assumes
    assert not chooses("function", {x: a, f: lam(b, f(a, b))}, over=[a]).assumes


@pytest.mark.parametrize(
    ("name", "values", "more"),
    [
        pytest.param("above", {}, {"says": y <= y}, id="in the conclusion"),
        pytest.param("above", {x: y + 1}, {}, id="in a term that is substituted"),
        pytest.param("above", {y: x}, {}, id="a symbol of the theorem that is left as it is"),
        pytest.param("above", {y: 0}, {}, id="a number"),
        pytest.param("above", {y: -abs(b)}, {}, id="an expression"),
        pytest.param("equal", {y: n}, {}, id="a whole number for a real one"),
        pytest.param("two", {x: a, y: a}, {}, id="one symbol for two"),
        pytest.param("above", {x: a}, {"over": [a]}, id="one for all values of a parameter"),
        pytest.param("above", {x: a, y: f(b)}, {"over": [a]}, id="not a function of it"),
        pytest.param("above", {x: f(a), y: f(a)}, {"over": [a]}, id="a function of itself"),
        pytest.param(
            "function", {x: a, f: lam(a, f(a, a))}, {"over": [a]}, id="a hidden parameter"
        ),
    ],
)
def test_what_is_chosen_must_be_new_and_free_to_be_anything(name, values, more):
    with pytest.raises(Rejected):
        chooses(name, values, **more)


@pytest.mark.parametrize("other", [y <= 0, y < x], ids=["a hypothesis", "a circle of choices"])
def test_nothing_else_may_be_assumed_of_what_is_chosen(other):
    with pytest.raises(Rejected, match="not new"):
        chooses("above", {}, other)


def test_a_theorem_that_something_exists_is_not_cited_of_everything():
    with pytest.raises(Rejected, match="exists"):
        apply("cite", data="above")


def counted(left, **given):
    net = Net(Bregman)

    def proof(p):
        few = net.by_volume(p, t.d, term(1))[-1]
        return p.show(left <= few.says.args[1], few, p.prove(log(net.N) >= 0))

    given |= {**Bregman.norms, "diameter": net.diameter(t.d), "dimension": t.d >= 1}
    return derive(
        Claim(id="count", given=given, left=left, printed=t.d * log(1 + 2 * t.B), proof=proof)
    )


def test_a_net_is_chosen_and_so_is_not_any_net_that_the_claim_names():
    assert counted(term(0)).proves
    assert "not new" in counted(log(t.N), size=t.N >= 1).obstacle


def test_a_symbol_may_abbreviate_a_term_unless_the_claim_speaks_of_it():
    def claim(left):
        def proof(p):
            return p.show(left <= a + 1, p.let(b, a + 1))

        return Claim(id="let", left=left, printed=a + 1, proof=proof)

    assert derive(claim(a)).proves and not derive(claim(b)).proves
