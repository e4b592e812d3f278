"""What the cases share. A case is one argument, written twice over: `case(True)` is a true claim
and `case(False)` a false one. Each is (goal, hypotheses, proof), and the proof is given the
hypotheses as facts."""

from collections import defaultdict
from fractions import Fraction

from verify.terms.build import (
    Sample,
    forall,
    function,
    variables,
)
from verify.terms.claim import Claim
from verify.terms.properties import nonempty
from verify.terms.term import term, variable

x, y, z = variables("x y z")
i, j, k, n = variables("i j k n", "int")
v, w = variables("v w", "vector")
A, B = variables("A B", "matrix")
S, T = variables("S T", "sample real")
P, Q = variables("P Q", "law real")
f, X, HALF, ZERO = function("f"), variable("X", "set real"), Fraction(1, 2), term(0)
DRAWN = Sample(P, n)
CASES = defaultdict(list)


def attacks(rule):
    return CASES[rule].append


def by_algebra(a, b, *hypotheses):
    return a <= b, hypotheses, lambda p, *_: p.step("combine", a <= b)


def by_rule(goal, hypotheses, rule, *terms, data=None):
    return goal, hypotheses, lambda p, *facts: p.step(rule, *terms, by=facts, data=data)


def by_sides(goal, hypotheses, rule, *terms, data=None):
    """The rule has no premise: the hypotheses serve its side conditions."""
    return goal, hypotheses, lambda p, *_: p.step(rule, *terms, data=data)


def claim(goal, hypotheses, proof, name="case"):
    """A goal that is no inequality goes in `also`, beside 0 <= 0."""
    given, bound = {f"h{k}": h for k, h in enumerate(hypotheses)}, goal.op in ("le", "lt")

    def whole(p):
        fact = proof(p, *(p.step("assume", h) for h in hypotheses))
        return fact if bound else [p.prove(ZERO <= 0), fact]

    left, printed = goal.args if bound else (ZERO, ZERO)
    more = {"strict": goal.op == "lt", "also": [] if bound else [goal]}
    return Claim(id=name, left=left, printed=printed, given=given, proof=whole, **more)


def inhabited(domain, x):
    """A true claim of a set variable, which has a member."""

    def proof(p, h, _):
        return p.step("least", by=[h])

    return claim(y >= 0, [forall(x, domain, y >= 0), nonempty(domain)], proof, "inhabited")


def vacuously(p, domain):
    """For all i in the domain, y >= 0: as a hypothesis says, or since there is no such i."""
    with p.scope():
        p.fix({i: domain})
        if any(fact.says is (y >= 0) for fact in p.known):
            return p.for_all(i, p.prove(y >= 0))
        low, high = p.known[-2:]
        never = p.step("combine", ZERO < 0, 1, 1, by=[low, high])
        return p.for_all(i, p.step("absurd", y >= 0, by=[never]))
