"""Means over named laws, as closed forms.

The body is cut where it branches. On each piece it must be a sum of terms c x^m exp(a x + q x²),
whose means over a half-line are known. A mean that is infinite has no value.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from math import comb, perm

from verify.numeric.arrays import TooLarge
from verify.terms import build as b
from verify.terms.build import FALSE, ONE, TRUE, ZERO, exp, node, provided, sqrt, total, where
from verify.terms.draws import named_law
from verify.terms.operators import FUNCTIONS
from verify.terms.properties import LAWS
from verify.terms.sorts import BINDERS, RELATIONS, fits
from verify.terms.term import Like, Term, replace, substitute, subterms, term, variable

MOST_POWER, MOST_PARTS, MOST_CUTS = 16, 200, 8
Power = tuple[int, Term, Term]  # (m, a, q), for x^m exp(a x + q x²)
Expansion = dict[Power, Term]  # with the coefficient of each
End = Term | None  # None is infinite
_BRANCHING = (*RELATIONS, "abs", "min", "max")
_CONSTANT, _LINEAR, _SQUARE = ((m, ZERO, ZERO) for m in range(3))


def listed(law: Term) -> Term:
    """The same law, as a list of outcomes if it has just two."""
    if law.op == "named_law" and law.data == "Bernoulli":
        return b.Law([law.args[0], 1 - law.args[0]], [1, 0])
    return b.Law([1, 1], [1, -1]) if law.op == "named_law" and law.data == "Rademacher" else law


def mean(body: Term, drawn: Mapping[Term, Term]) -> Term:
    """As each variable is drawn from its law, independently of the others."""
    drawn = dict(drawn)
    closed = {x: law for x, law in drawn.items() if law.data in _TAILS}
    needs = [p for law in closed.values() for p in LAWS[law.data].needs(*law.args)]
    if any(t.op in (*BINDERS, "lam") and not t.free.isdisjoint(closed) for t in subterms(body)):
        raise TooLarge
    for name in _TAILS:
        body = _merged(body, drawn, [x for x, law in drawn.items() if law.data == name])
    for x, law in sorted(drawn.items(), key=lambda pair: pair[1].data not in _TAILS):
        if law.op != "named_law":
            body = b.E(x, law, body)
        else:
            body = _binomial(x, body, *law.args) if law.data == "Binomial" else _mean(x, law, body)
    return provided(b.all_of(*dict.fromkeys(needs)), body) if needs else body


def closed_mean(x: Term, law: Term, body: Term) -> Term:
    """The same for one variable of a named law, with no mean left to take over it."""
    if (two := listed(law)) is not law:
        weights, values = two.args[0].args, (substitute(body, {x: z}) for z in two.args[1:])
        return total(map(_times, weights, values)) / (2 if law.data == "Rademacher" else 1)
    if law.data != "Binomial":
        return mean(body, {x: law})
    n, p = law.args
    return total(c * _binomial_moment(n, p, power) for power, c in _expanded(body, x).items())


def _binomial_moment(n: Term, p: Term, power: Power) -> Term:
    """The mean of x f(x) is n p times that of f(x + 1) in one toss fewer."""
    m, a, q = power
    if q is not ZERO or m > 4:
        raise TooLarge
    if m == 0:
        return ONE if a is ZERO else exp(n * b.log(1 - p + p * exp(a)))
    lower = (comb(m - 1, i) * _binomial_moment(n - 1, p, (i, a, q)) for i in range(m))
    return n * p * exp(a) * total(lower)


def _binomial(x: Term, body: Term, n: Term, p: Term) -> Term:
    if n.op != "num" or n.sort != "int":
        raise TooLarge
    if n is ZERO:
        return substitute(body, {x: ZERO})
    coins = b.Sample(listed(named_law("Bernoulli", p)), n)
    tosses, j = b.member_of(coins, x.name), b.member_of(b.Range(1, n), "toss ")
    return b.E(tosses, coins, substitute(body, {x: b.Sum(j, 1, n, tosses[j])}))


# Bodies without branches


def _plus(u: Term, v: Term) -> Term:
    return v if u is ZERO else u if v is ZERO else u + v


def _times(u: Like, v: Like) -> Term:
    u, v = term(u), term(v)
    return v if u is ONE else u if v is ONE else u * v


def _added(*parts: Expansion) -> Expansion:
    found: Expansion = {}
    for power, c in (pair for part in parts for pair in part.items()):
        found[power] = _plus(found.get(power, ZERO), c)
    if len(found) > MOST_PARTS:
        raise TooLarge
    return found


def _multiplied(left: Expansion, right: Expansion) -> Expansion:
    return _added(
        *(
            {(m + n, _plus(a, e), _plus(q, r)): _times(c, d)}
            for (m, a, q), c in left.items()
            for (n, e, r), d in right.items()
        )
    )


def _expanded(t: Term, x: Term) -> Expansion:
    if not fits(t.sort, "real"):
        raise TooLarge
    if x not in t.free or t is x:
        return {_LINEAR: ONE} if t is x else {_CONSTANT: t}
    u, v, of = t.args[0], t.args[-1], partial(_expanded, x=x)
    match t.op:
        case "add":
            return _added(*map(of, t.args))
        case "neg":
            return {power: -c for power, c in of(u).items()}
        case "mul":
            return reduce(_multiplied, map(of, t.args))
        case "div" if x not in v.free:
            return {power: c / v for power, c in of(u).items()}
        case "pow" if v.op == "num" and v.data in range(1, MOST_POWER + 1):
            return reduce(_multiplied, [of(u)] * int(v.data))
        case "pow" if x not in u.free:
            return of(exp(b.log(u) * v))
        case "exp":
            c, a, q = _quadratic(u, x)
            return {(0, a, q): ONE if c is ZERO else exp(c)}
        case "sinh" | "cosh":
            return of(FUNCTIONS[t.op].definition(u))  # type: ignore[misc]
        case "provided" if x not in u.free:
            return {power: provided(u, c) for power, c in of(v).items()}
        case "if" if x not in u.free:
            so, other = of(t.args[1]), of(v)
            return {p: where(u, so.get(p, ZERO), other.get(p, ZERO)) for p in so | other}
    raise TooLarge


def _quadratic(t: Term, x: Term) -> list[Term]:
    """The coefficients of 1, x and x²."""
    parts, powers = _expanded(t, x), (_CONSTANT, _LINEAR, _SQUARE)
    if not parts.keys() <= set(powers):
        raise TooLarge
    return [parts.get(power, ZERO) for power in powers]


# The mean of x^m exp(a x + q x²), counted only where x >= t


def _normal_tail(mu: Term, variance: Term, power: Power, t: End) -> Term:
    """The exponential factor turns one normal law into another."""
    m, a, q = power
    factor = ONE
    if q is not ZERO:
        narrowing = provided(2 * q * variance < 1, 1 - 2 * q * variance)
        factor = exp((a * mu + q * mu**2 + a**2 * variance / 2) / narrowing - b.log(narrowing) / 2)
        mu, variance = (mu + a * variance) / narrowing, variance / narrowing
    elif a is not ZERO:
        factor, mu = exp(a * mu + a**2 * variance / 2), mu + a * variance
    moments = [ZERO, ONE if t is None else b.erfc((t - mu) / sqrt(2 * variance)) / 2]
    for k in range(m):  # by parts
        moments.append(mu * moments[-1] + k * variance * moments[-2])
        if t is not None:
            moments[-1] += t**k * sqrt(variance / (2 * b.pi)) * exp(-((t - mu) ** 2) / variance / 2)
    return _times(factor, moments[-1])


def _gamma_tail(shape: Term, rate: Term, power: Power, t: Term) -> Term:
    m, a, _ = power
    slower = rate if a is ZERO else provided(a < rate, rate - a)
    factors = [exp(-shape * b.log(slower / rate))] * (a is not ZERO)
    factors += [(shape + k) / slower for k in range(m)]
    return b.product(factors + [node("gamma_tail", shape + m, slower * t)] * (t is not ZERO))


def _uniform_tail(low: Term, high: Term, power: Power, t: Term) -> Term:
    m, a, _ = power

    def primitive(x: Term) -> Term:
        parts = ((-1) ** k * perm(m, k) * x ** (m - k) / a ** (k + 1) for k in range(m + 1))
        plain = x ** (m + 1) / (m + 1)
        return plain if a is ZERO else where(b.eq(a, 0), plain, exp(a * x) * total(parts))

    return (primitive(high) - primitive(t)) / (high - low)


def _poisson_tail(rate: Term, power: Power, t: Term) -> Term:
    """Here t is an integer. The mean of x f(x) is the rate times that of f(x + 1)."""
    m, a, _ = power
    tilted = rate if a is ZERO else rate * exp(a)

    def chance(s: Term) -> Term:
        return where(s >= 1, 1 - node("gamma_tail", b.maximum(s, 1), tilted), 1)

    table = [[ONE if t is ZERO else chance(t - k) for k in range(m + 1)]]
    for n in range(m):  # table[n][k] is for the power n, from t - k on
        sums = (total(comb(n, i) * table[i][k + 1] for i in range(n + 1)) for k in range(m - n))
        table.append([tilted * part for part in sums])
    return _times(ONE if a is ZERO else exp(tilted - rate), table[m][0])


_TAILS: dict[str, Callable[..., Term]] = {
    "Normal": _normal_tail,
    "Exponential": partial(_gamma_tail, ONE),
    "ChiSquared": lambda n, power, t: _gamma_tail(n / 2, ONE / 2, power, t),
    "Uniform": _uniform_tail,
    "Poisson": _poisson_tail,
}


def _mean(x: Term, law: Term, body: Term) -> Term:
    if x not in body.free:
        return body
    if law.data == "Normal":
        spread = _Pieces(x, law).mean(body, None, None)
        if not any(t.op in _BRANCHING and x in t.free for t in subterms(body)):
            return spread
        return where(law.args[1] > 0, spread, substitute(body, {x: law.args[0]}))
    return _Pieces(x, law).mean(body, *(law.args if law.data == "Uniform" else (ZERO, None)))


@dataclass(frozen=True)
class _Pieces:
    x: Term
    law: Term
    cuts: int = 0

    def mean(self, body: Term, low: End, high: End) -> Term:
        """Of the body, counted only where low <= x < high."""
        t = next((t for t in subterms(body) if t.op in _BRANCHING and self.x in t.free), None)
        if t is None:
            return self._smooth(body, low, high)
        if t.op not in ("le", "lt"):
            return self.mean(replace(body, {t: _by_tests(t)}), low, high)
        if self.cuts == MOST_CUTS:
            raise TooLarge
        inner, strict = _Pieces(self.x, self.law, self.cuts + 1), t.op == "lt"
        c, a, q = _quadratic(t.args[1] - t.args[0], self.x)

        def between(first: Term, *points: Term) -> Term:
            """The test is `first` up to the first point, and changes at each."""
            tests = (first, FALSE if first is TRUE else TRUE, first)
            starts = [low, *(p if low is None else b.maximum(low, p) for p in points)]
            ends = [*(p if high is None else b.minimum(high, p) for p in points), high]
            bodies = (replace(body, {t: test}) for test in tests)
            return total(map(inner.mean, bodies, starts, ends))

        def linear(sign: int) -> Term:
            if not sign:
                return between(node(t.op, 0, c))
            point = -c / a
            if self.law.data == "Poisson":
                point = b.floor(point) + 1 if strict == (sign > 0) else b.ceil(point)
            return between(FALSE if sign > 0 else TRUE, point)

        def quadratic(sign: int) -> Term:
            if not sign:
                return _by_sign(a, linear)
            if self.law.data == "Poisson":
                raise TooLarge
            reach, middle = sqrt(b.maximum(a**2 - 4 * q * c, 0)) / abs(2 * q), -a / (2 * q)
            return between(TRUE if sign > 0 else FALSE, middle - reach, middle + reach)

        return _by_sign(q, quadratic)

    def _smooth(self, body: Term, low: End, high: End) -> Term:
        parts, tail = list[Term](), partial(_TAILS[self.law.data], *self.law.args)
        for power, c in _expanded(_decided(body), self.x).items():
            if power[2] is not ZERO and self.law.data != "Normal":
                raise TooLarge
            if c is not ZERO:
                whole = tail(power, low)
                parts.append(_times(c, whole if high is None else whole - tail(power, high)))
        if low is None or high is None or not parts:
            return total(parts)
        return where(low < high, total(parts), 0)


def _by_sign(c: Term, case: Callable[[int], Term]) -> Term:
    if c.op == "num":
        return case((c.data > 0) - (c.data < 0))
    return where(c > 0, case(1), where(c < 0, case(-1), case(0)))


def _by_tests(t: Term) -> Term:
    """The same term, with only the tests <= and <."""
    u, *rest = t.args
    if t.op == "abs":
        return where(u >= 0, u, -u)
    if not fits(u.sort, "real"):
        raise TooLarge
    v = node(t.op, *rest) if len(rest) > 1 else rest[0]
    if t.op in ("eq", "ne"):
        return b.all_of(u <= v, v <= u) if t.op == "eq" else b.any_of(u < v, v < u)
    return where(u <= v, u, v) if t.op == "min" else where(u <= v, v, u)


def _decided(body: Term) -> Term:
    """Without the branches that are not taken, whose means may be infinite."""
    while taken := {
        t: t.args[1 if t.args[0] is TRUE else 2]
        for t in subterms(body)
        if t.op == "if" and t.args[0] in (TRUE, FALSE)
    }:
        body = replace(body, taken)
    return body


# Sums of independent variables whose law is again a named one


def _merged(body: Term, drawn: dict[Term, Term], xs: list[Term]) -> Term:
    """If the body reads the variables `xs` only through one such sum, the first of them takes its
    place, and `drawn` changes to match."""
    whole = next((t for t in subterms(body) if t.free.issuperset(xs)), None) if xs[1:] else None
    if whole is None or not replace(body, {whole: _blank(whole)}).free.isdisjoint(xs):
        return body
    rest, weights = whole.args[1] - whole.args[0] if whole.op in RELATIONS else whole, []
    try:
        for x in xs:
            rest, a, q = _quadratic(rest, x)
            weights.append((a, q))
        if any(not c.free.isdisjoint(drawn) for pair in weights for c in pair):
            return body
        factor, law = _law_of_sum(weights, [drawn[x] for x in xs])
    except TooLarge:
        return body
    for x in xs:
        del drawn[x]
    drawn[xs[0]], value = law, _plus(rest, _times(factor, xs[0]))
    return replace(body, {whole: node(whole.op, 0, value) if whole.op in RELATIONS else value})


def _blank(t: Term) -> Term:
    return TRUE if t.sort == "prop" else variable("blank ", t.sort)


def _law_of_sum(weights: list[tuple[Term, Term]], laws: list[Term]) -> tuple[Term, Term]:
    """The sum of the a x + q x² is this factor times a draw from this law."""
    (a, q), law, count = weights[0], laws[0], len(laws)
    if law.data == "Normal" and all(q is ZERO for _, q in weights):
        parts = [(a * law.args[0], a**2 * law.args[1]) for (a, _), law in zip(weights, laws)]
        return ONE, named_law("Normal", *map(total, zip(*parts)))
    alike = len(set(weights)) == 1
    if alike and q is ZERO and law.data in ("Poisson", "ChiSquared"):
        return a, named_law(law.data, total(law.args[0] for law in laws))
    alike &= len(set(laws)) == 1
    if alike and q is ZERO and law.data == "Exponential":
        return a / (2 * law.args[0]), named_law("ChiSquared", 2 * count)
    if alike and a is ZERO and law.data == "Normal" and law.args[0] is ZERO:
        return q * law.args[1], named_law("ChiSquared", count)
    raise TooLarge
