"""The rules of proof. Each takes a goal and returns goals that together imply it, or rejects it.

A goal's term is always known to be defined on its region. So a rule that brings in a new term
first asks, as goals of their own, for the conditions that make it defined.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NewType

from flint import fmpq

from verify.errors import NotRechecked
from verify.kernel.closed import boxes, polynomials
from verify.kernel.closed.limits import limit
from verify.kernel.closed.obligations import ask, ask_defined
from verify.kernel.closed.region import Goal, Region, goal
from verify.kernel.closed.ring import unscale
from verify.kernel.derivatives import derivative
from verify.kernel.rejection import require
from verify.numeric import balls
from verify.terms import signs as sign
from verify.terms.build import ONE, ZERO, exp, gamma, log, pi, total
from verify.terms.defined import whole_exponents
from verify.terms.signs import ANY, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from verify.terms.term import Term, fresh, replace, subterms, variable

MOST_BITS = 8192
Signs = NewType("Signs", int)  # a set of signs, as in `terms/signs.py`


def have(g: Goal, t: Term, signs: Signs) -> list[Goal]:
    """A lemma: prove that t has these signs, and then use it."""
    out: list[Goal] = []
    region = ask(g.region, t, signs, out)
    return [*out, Goal(region, g.term, g.signs)]


def cases(g: Goal, t: Term, signs: Signs) -> list[Goal]:
    """Either t has one of these signs, or it has another."""
    out: list[Goal] = []
    region = ask_defined(g.region, t, out)
    return out + [Goal(region.assume(t, s), g.term, g.signs) for s in (signs, ANY & ~signs)]


def factors(g: Goal, signs: tuple[Signs, ...]) -> list[Goal]:
    """The signs of the factors of the normal form give the sign of their product."""
    constant, parts = g.region.form(g.term)
    require(len(signs) == len(parts), "one set of signs is needed for each factor")
    product = sign.of(constant)
    for s, (_, n) in zip(signs, parts):
        product = sign.times(product, sign.power(s, n))
    require(sign.within(product, g.signs), "the factors do not give the sign")
    return [goal(g.region, f, s) for s, (f, _) in zip(signs, parts)]


def divide(g: Goal, t: Term) -> list[Goal]:
    """Dividing by a positive t keeps the sign."""
    out: list[Goal] = []
    region = ask(g.region, t, POSITIVE, out)
    return [*out, Goal(region, g.term / t, g.signs)]


def compare(g: Goal, t: Term) -> list[Goal]:
    """The goal's term is at least t (more than t, for a strict goal), and t is nonnegative."""
    require(g.signs in (NONNEGATIVE, POSITIVE), "the signs do not add up")
    out: list[Goal] = []
    ask(g.region, g.term - t, g.signs, out)
    return [*out, Goal(g.region, t, NONNEGATIVE)]


def logarithms(g: Goal, t: Term) -> list[Goal]:
    """The goal's term is a difference t - s of positive terms: it has the sign of log(t/s)."""
    out: list[Goal] = []
    region = ask(ask(g.region, t, POSITIVE, out), t - g.term, POSITIVE, out)
    return [*out, Goal(region, log(t) - log(t - g.term), g.signs)]


def powers(g: Goal, t: Term, n: int) -> list[Goal]:
    """The goal's term is a difference t - s of nonnegative terms: it has the sign of t^n - s^n."""
    require(n > 0, "the power must be positive")
    out: list[Goal] = []
    region = ask(ask(g.region, t, NONNEGATIVE, out), t - g.term, NONNEGATIVE, out)
    return [*out, Goal(region, t**n - (t - g.term) ** n, g.signs)]


def contrapose(g: Goal, t: Term) -> list[Goal]:
    """Where the goal fails and the other facts hold, the fact about t fails."""
    require(t in g.region.facts and g.region.facts[t] != ANY, "no such fact")
    others = Region({f: s for f, s in g.region.facts.items() if f is not t}, g.region.box)
    return [goal(others.assume(g.term, ANY & ~g.signs), t, ANY & ~g.region.facts[t])]


def forget(g: Goal, x: Term) -> list[Goal]:
    """The goal may be proved without the facts about x."""
    require(x.op == "var", "not a variable")
    return [Goal(g.region.without(x), g.term, g.signs)]


def drop(g: Goal, t: Term) -> list[Goal]:
    """The goal may be proved without the fact about t."""
    facts = {f: signs for f, signs in g.region.facts.items() if f is not t}
    return [Goal(Region(facts, g.region.box, g.region.empty), g.term, g.signs)]


def rewrite(g: Goal, t: Term, value: Term) -> list[Goal]:
    """Where t equals `value`, that may stand for it in the goal's term."""
    out: list[Goal] = []
    region = ask(g.region, t - value, NIL, out)
    return [*out, Goal(region, replace(g.term, {t: value}), g.signs)]


def substitute(g: Goal, x: Term, t: Term) -> list[Goal]:
    """Where x equals t, t may stand for it."""
    require(x.op == "var" and x not in t.free, "only a variable can be replaced")
    out: list[Goal] = []
    region = ask(g.region, x - t, NIL, out)
    return [*out, _put(Goal(region, g.term, g.signs), x, t)]


def _put(g: Goal, x: Term, t: Term) -> Goal:
    facts = ((replace(f, {x: t}), s) for f, s in g.region.facts.items() if x in f.free)
    return Goal(g.region.without(x).assuming(facts), replace(g.term, {x: t}), g.signs)


def residues(g: Goal, x: Term, modulus: int) -> list[Goal]:
    """An integer is modulus * k + r. The quotient k takes over its name."""
    require(x.op == "var" and x.sort == "int" and 0 < modulus <= 64, "no such residues")
    return [_put(g, x, modulus * x + r) for r in range(modulus)]


def parity(g: Goal, t: Term) -> list[Goal]:
    """A power of -1 in the normal form is defined, so it is 1 or -1."""
    require(t.op == "pow" and t.args[0] is -ONE, "not a power of -1")
    f = g.region.normal(g.term)
    return [Goal(g.region, replace(f, {t: value}), g.signs) for value in (ONE, -ONE)]


def periodic(g: Goal, x: Term, turns: int) -> list[Goal]:
    """If x occurs only in sines and cosines of period 2 pi `turns`, one period is enough."""
    f = g.region.normal(g.term)
    repeating = {
        t: ZERO
        for t in subterms(f)
        if t.op in ("sin", "cos")
        and unscale(t.args[0])[1] is x
        and (unscale(t.args[0])[0] * turns).denominator == 1
    }
    require(x.op == "var" and x.sort == "real" and turns > 0, "not a period")
    require(x not in replace(f, repeating).free, "not a period")
    period = [(x + turns * pi, NONNEGATIVE), (x - turns * pi, NONPOSITIVE)]
    return [Goal(g.region.without(x).assuming(period), f, g.signs)]


def _is_new(x: Term, g: Goal, t: Term, sort: str = "real") -> None:
    taken = g.region.variables | g.term.free | t.free
    require(x.op == "var" and x.sort == sort and x not in taken, "the variable is not new")


def let(g: Goal, x: Term, t: Term) -> list[Goal]:
    """A new variable names t."""
    _is_new(x, g, t)
    out: list[Goal] = []
    region = ask_defined(g.region, t, out)
    region = Region(region.facts, {**region.box, x: region.enclose(t)}, region.empty)
    region = region.assume(x, region.signs(t)).assume(x - t, NIL)
    return [*out, Goal(region, g.term, g.signs)]


def integer(g: Goal, x: Term, t: Term) -> list[Goal]:
    """A new integer names t, which is whole by its form if none of its exponents is negative."""
    _is_new(x, g, t, "int")
    require((exponents := whole_exponents(t)) is not None, "the term need not be whole")
    out: list[Goal] = []
    region = ask_defined(g.region, t, out)
    for n in exponents or ():
        region = ask(region, n, NONNEGATIVE, out)
    return [*out, Goal(region.assume(x - t, NIL), g.term, g.signs)]


def chord(g: Goal, a: Term, x: Term, b: Term) -> list[Goal]:
    """For 0 < a <= x <= b, log gamma(x) is at most its chord, since it is convex (DLMF 5.5(iv))."""
    out: list[Goal] = []
    region = ask(g.region, a, POSITIVE, out)
    region = ask(ask(region, x - a, NONNEGATIVE, out), b - x, NONNEGATIVE, out)
    return [*out, Goal(region.assume(chord_gap(a, x, b), NONNEGATIVE), g.term, g.signs)]


def chord_gap(a: Term, x: Term, b: Term) -> Term:
    return (b - x) * log(gamma(a)) + (x - a) * log(gamma(b)) - (b - a) * log(gamma(x))


def relax(g: Goal, t: Term, x: Term, length: int) -> list[Goal]:
    """A floor or a gamma in the normal form is written with an unknown x between 0 and 1."""
    _is_new(x, g, t)
    require(t.op in ("floor", "gamma") and 0 <= length <= 20, "nothing to relax")
    out: list[Goal] = []
    u, region = t.args[0], ask_defined(g.region, t, out).assume(x - 1, NEGATIVE)
    if t.op == "floor":
        region, value = region.assume(x, NONNEGATIVE), u - x
    else:
        # Stirling's series errs by a fraction of the first term left out (DLMF 5.11.1, 5.11(ii)).
        region = ask(region, u, POSITIVE, out).assume(x, POSITIVE)
        *kept, last = (
            Fraction(str(fmpq.bernoulli(k))) / (k * (k - 1)) / u ** (k - 1)
            for k in range(2, 2 * length + 3, 2)
        )
        value = exp(total([(u - Fraction(1, 2)) * log(u), -u, log(2 * pi) / 2, *kept, x * last]))
    return [*out, Goal(region, replace(g.region.normal(g.term), {t: value}), g.signs)]


def _as_function_of(g: Goal, x: Term) -> tuple[Term, Term]:
    """A real variable to stand for x, and the goal's normal form as a function of it."""
    require(x.op == "var", "not a variable")
    y = x if x.sort == "real" else fresh(variable(x.name), g.term, *g.region.variables)
    return y, replace(g.region.normal(g.term), {x: y})


def _ask_at_end(
    g: Goal, x: Term, end: Term | None, offset: int, by_limit: bool, signs: int, out: list[Goal]
) -> Region:
    """Asks that x - `end` have the signs `offset`, and the goal's term have `signs` at `end`."""
    y, f = _as_function_of(g, x)
    require(
        offset in (NEGATIVE, NONPOSITIVE, NONNEGATIVE, POSITIVE), "the end must lie on one side"
    )
    require(not offset & NIL if by_limit else end is not None, "a limit is taken from a distance")
    region = g.region
    if end is not None:
        require(end.free.isdisjoint((x, y)), "the end moves with the variable")
        region = ask(region, x - end, offset, out)
    rest = region.without(x)
    if rest.empty:
        return region
    if by_limit or end is None:
        out.append(goal(rest, limit(rest, f, y, end, 1 if offset & POSITIVE else -1), signs))
    else:
        ask(rest, replace(f, {y: end}), signs, out)
    return region


def monotone(
    g: Goal, x: Term, end: Term | None, offset: Signs, by_limit: bool, start: Signs, slope: Signs
) -> list[Goal]:
    """The mean value theorem: f(x) = f(end) + (x - end) f'(y) for some y strictly between.

    `offset`, `start` and `slope` are the signs of x - end, f(end) and f'. If `by_limit`, f(end) is
    a limit. An `end` of None is infinite.
    """
    require(
        sign.within(sign.plus(start, sign.times(offset, slope)), g.signs), "the signs do not add up"
    )
    out: list[Goal] = []
    region = _ask_at_end(g, x, end, offset, by_limit, start, out)
    (y, f), side = _as_function_of(g, x), offset & NONZERO
    # Since y lies between x and the end, it meets each bound on x from the other side.
    between = [(y - b.end, sign.opposite(side)) for b in region.bounds(x) if not b.signs & side]
    inner = region.without(x).assuming(between if end is None else [*between, (y - end, side)])
    ask(ask_defined(inner, f, out), derivative(f, y), slope, out)
    return out


def concave(
    g: Goal, x: Term, low: Term, high: Term, by_limit: bool, curvature: Signs
) -> list[Goal]:
    """f(x) is a mean of f(low) and f(high), less (x - low) (high - x) f''(y) / 2."""
    require(sign.within(NONNEGATIVE, g.signs) or g.signs == POSITIVE, "the signs do not add up")
    require(sign.within(curvature, NONPOSITIVE), "the signs do not add up")
    ends = NONNEGATIVE if curvature == NEGATIVE else g.signs & NONNEGATIVE
    offset = POSITIVE if by_limit or not sign.within(ends, g.signs) else NONNEGATIVE
    out: list[Goal] = []
    _ask_at_end(g, x, low, offset, by_limit, ends, out)
    _ask_at_end(g, x, high, sign.opposite(offset), by_limit, ends, out)
    y, f = _as_function_of(g, x)
    inner = g.region.without(x).assuming([(y - low, POSITIVE), (y - high, NEGATIVE)])
    inner = ask_defined(ask_defined(inner, f, out), slope := derivative(f, y), out)
    if not inner.empty:
        ask(inner, derivative(inner.normal(slope), y), curvature, out)
    return out


def bisection(g: Goal, tree: str, bits: int) -> list[Goal]:
    """In `tree`, a dot is a box on which the goal is certain, and a letter halves along an axis."""
    require(64 <= bits <= MOST_BITS, "the precision is out of range")
    axes, pending = boxes.axes(g), [g.region.box]
    g.region.normal(g.term)  # at the usual precision, since the region remembers what it finds
    with balls.precision(bits):
        for mark in tree:
            require(pending and (mark == "." or 0 <= ord(mark) - 97 < len(axes)), "a bad tree")
            box = pending.pop()
            if mark == ".":
                require(boxes.holds(g, box), "the goal is not certain on a box")
            else:
                pending += boxes.halves(box, axes[ord(mark) - 97])
    require(not pending, "boxes are left over")
    return []


def z3(g: Goal, whole: bool, effort: int) -> list[Goal]:
    """z3 finds no point of the region at which the goal fails."""
    require(0 < effort <= polynomials.MOST_EFFORT, "the effort is out of range")
    against = g.region.assume(g.term, ANY & ~g.signs)
    answer, _ = polynomials.ask(against, whole, polynomials.CHECK_EFFORT, polynomials.CHECK_SECONDS)
    require(answer != "sat", "z3 did not agree")
    if answer != "unsat":
        raise NotRechecked("this version of z3 gave no answer to a step within its limits")
    return []


# A stored certificate names a rule, and its arguments are read by the rule's annotations.
_RULES: list[Callable[..., list[Goal]]] = [
    *(have, cases, factors, divide, compare, logarithms, powers, contrapose, forget, substitute),
    *(residues, parity, periodic, let, relax, monotone, concave, bisection, z3),
    *(drop, rewrite, integer, chord),
]
RULES = {rule.__name__: rule for rule in _RULES}


def apply(g: Goal, rule: str, *arguments: object) -> list[Goal]:
    """The goals that a step leaves, but for those that are evident."""
    return [new for new in RULES[rule](g, *arguments) if not new.evident]
