"""Identities between elementary functions, used where the signs that they need are known.

The normal form of a term equals it at each point of a region where it is defined. A function that
the table of operators defines by others is unfolded. What is left is a rational function of
*atoms*: variables, pi, roots, and the calls that no identity below removes.
"""

from collections.abc import Callable
from fractions import Fraction
from math import floor

from flint import fmpq, fmpz

from verify.kernel.closed.ring import Form, combine, factorise, scale, summands
from verify.kernel.rejection import require
from verify.kernel.ring import multiply
from verify.numeric import balls
from verify.numeric.intervals import Interval
from verify.terms.build import ONE, ZERO, cos, exp, gamma, log, node, pi, sin, sqrt, total
from verify.terms.operators import FUNCTIONS
from verify.terms.signs import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, within
from verify.terms.term import Term, term

HALF = Fraction(1, 2)
_ROOT2, _ROOT3 = term(2) ** HALF, term(3) ** HALF
SINES = {0: ZERO, 2: term(HALF), 3: _ROOT2 / 2, 4: _ROOT3 / 2, 6: ONE}  # of twelfths of pi
TANGENTS = {0: ZERO, 2: _ROOT3 / 3, 3: ONE, 4: _ROOT3}


def _primes(q: Fraction) -> list[tuple[Term, int]]:
    """Factors of |q|: primes, but for a part too large to split."""
    return [
        (term(int(p)), side * int(n))
        for whole, side in ((abs(q.numerator), 1), (q.denominator, -1))
        for p, n in (fmpz(whole).factor() if whole < 2**64 else [(whole, 1)])
    ]


def _sine(twelfths: int) -> Term | None:
    k = twelfths % 12
    value = SINES.get(min(k, 12 - k))
    return -value if value is not None and twelfths % 24 > 12 else value


class Normaliser:
    """`signs` and `enclose` say what is known of a term where it is defined."""

    def __init__(self, signs: Callable[[Term], int], enclose: Callable[[Term], Interval]) -> None:
        self._signs, self._enclose = signs, enclose
        self._done: dict[Term, Term] = {}

    def form(self, t: Term) -> Form:
        return factorise(self._expand(t))

    def _normal(self, t: Term) -> Term:
        return self.form(t).term

    def _is(self, t: Term, signs: int) -> bool:
        return within(self._signs(t) & self._signs(self._normal(t)), signs)

    def _expand(self, t: Term) -> Term:
        if t.args and t not in self._done:
            self._done[t] = self._rewrite(t)
        return self._done.get(t, t)

    def _rewrite(self, t: Term) -> Term:
        x = t.args[0]
        if (row := FUNCTIONS.get(t.op)) and row.definition:
            return self._expand(row.definition(x))
        match t.op:
            case "add" | "neg" | "mul" | "div":
                return Term(t.op, tuple(map(self._expand, t.args)))
            case "pow":
                return self._power(x, self._normal(t.args[1]))
            case "exp":
                return multiply(self._exp(q, m) for q, m in summands(self._expand(x)))
            case "log":
                return self._log(x)
            case "sin" | "cos":
                return self._sine_and_cosine(list(summands(self._expand(x))))[t.op == "cos"]
            case "asin" | "atan" | "erfc":
                return self._odd(t.op, self.form(x))
            case "abs":
                known, rest = self._by_sign(x, NONNEGATIVE)
                rest = Form(Fraction(1), rest.factors)
                unknown = [abs(f) ** n for f, n in rest.factors]
                return multiply([*(f**n for f, n in known), *unknown])
            case "min" | "max":
                return self._extreme(t.op, list(dict.fromkeys(map(self._normal, t.args))))
            case "floor":
                return self._floor(self._normal(x))
            case "gamma":
                return self._gamma(self._normal(x))
            case "binomial":
                return self._binomial(*map(self._normal, t.args))
        require(row, f"`{t.op}` is not a closed form")
        return Term(t.op, tuple(map(self._normal, t.args)))

    def _by_sign(self, t: Term, signs: int) -> tuple[list[tuple[Term, int]], Form]:
        """Factors of `t`, each with these signs, and what is left of it."""
        constant, factors = self.form(t)
        known, rest = _primes(constant) if constant else [(ZERO, 1)], []
        side = Fraction(-1 if constant < 0 else 1)
        for f, n in factors:
            if self._is(f, signs):
                known.append((f, n))
            elif self._is(minus := scale(Fraction(-1), f), signs):
                known.append((minus, n))
                side *= -1 if n % 2 else 1
            else:
                rest.append((f, n))
        return known, Form(side, tuple(rest))

    def _log(self, x: Term) -> Term:
        known, rest = self._by_sign(x, NONNEGATIVE)  # none is zero, since x is not
        if len(rest.factors) == 1 and (n := rest.factors[0][1]) % 2:
            known.append((scale(rest.constant, rest.factors[0][0]), n))
        elif rest.factors:
            known.append((rest.term, 1))
        return total(n * self._log_of_factor(f) for f, n in known)

    def _log_of_factor(self, f: Term) -> Term:
        if f.op == "pow" and f.args[1].op == "num" and f.args[1].data.denominator > 1:
            return f.args[1] * self._log(f.args[0])
        return f.args[0] if f.op == "exp" else log(f)

    def _exp(self, q: Fraction, m: Term) -> Term:
        return self._power(m.args[0], term(q)) if m.op == "log" else exp(scale(q, m))

    def _power(self, x: Term, y: Term) -> Term:
        if y.op != "num":
            if self._is(x, POSITIVE):
                return self._expand(exp(y * log(x)))
            if self._is(x, NEGATIVE):  # so y is whole, and an even part of it changes no sign
                odd = [(q % 2 if m.sort == "int" else q, m) for q, m in summands(y)]
                return term(-1) ** self._normal(combine(odd)) * self._expand(exp(y * log(-x)))
            return ZERO if self._is(x, NIL) and self._is(y, NONZERO) else self._normal(x) ** y
        base = self._normal(x)
        if base.op == "num" and abs(y.data) < 2**16:
            value = balls.power(balls.exact(base.data), balls.exact(y.data))
            if isinstance(value, fmpq) and (q := balls.rational(value)) is not None:
                return term(q)
        if y.data.denominator == 1:
            return base**y
        known, rest = self._by_sign(x, NONNEGATIVE)
        if any(n % 2 for _, n in rest.factors):  # what is left is >= 0 only beside positive factors
            known, rest = self._by_sign(x, POSITIVE)
            if len(rest.factors) == 1 and (n := rest.factors[0][1]) % 2:
                known.append((scale(rest.constant, rest.factors[0][0]), n))
            else:
                known.append((rest.term, 1))
        else:
            known += [(abs(f), n) for f, n in rest.factors]
        return multiply(self._root(f, n * y.data) for f, n in known)

    def _root(self, f: Term, q: Fraction) -> Term:
        """f^q, for f >= 0."""
        if f.op == "exp":
            return self._expand(exp(q * f.args[0]))
        if f.op == "pow" and f.args[1].op == "num" and f.args[1].data.denominator > 1:
            return self._root(f.args[0], q * f.args[1].data)
        return f ** floor(q) * f ** (q % 1) if q % 1 else f**q

    def _sine_and_cosine(self, parts: list[tuple[Fraction, Term]]) -> tuple[Term, Term]:
        """Of a sum of multiples of monomials, by the addition formulas."""
        if len(parts) > 4:
            return sin(combine(parts)), cos(combine(parts))
        s, c = ZERO, ONE
        for q, m in parts:
            a, b = sin(scale(q, m)), cos(scale(q, m))
            if m is pi and (12 * q).denominator == 1:
                known = _sine(int(12 * q)), _sine(int(12 * q) + 6)
                a, b = (a, b) if known[0] is None or known[1] is None else (known[0], known[1])
            elif m.op in ("asin", "atan") and abs(q) == 1:
                u = m.args[0]
                b = self._expand(sqrt(1 - u**2) if m.op == "asin" else 1 / sqrt(1 + u**2))
                a = q * u if m.op == "asin" else q * u * b
            s, c = s * b + c * a, c * b - s * a
        return s, c

    def _odd(self, op: str, x: Form) -> Term:
        """asin, atan and 1 - erfc are odd."""
        flip = self._is(x.term, NONPOSITIVE) or (
            x.constant < 0 and not self._is(x.term, NONNEGATIVE)
        )
        u = Form(-x.constant, x.factors).term if flip else x.term
        value = node(op, u)
        if op == "erfc":
            return ONE if u is ZERO else 2 - value if flip else value
        for k, special in () if u.free else (SINES if op == "asin" else TANGENTS).items():
            value = k * pi / 12 if not factorise(u - special).constant else value
        return -value if flip else value

    def _extreme(self, op: str, args: list[Term]) -> Term:
        beaten = NONPOSITIVE if op == "max" else NONNEGATIVE
        for a in list(args):
            if any(b is not a and self._is(a - b, beaten) for b in args):
                args.remove(a)
        return node(op, *sorted(args, key=lambda a: a.key)) if len(args) > 1 else args[0]

    def _floor(self, x: Term) -> Term:
        parts = summands(x)
        whole = [(Fraction(floor(q)), m) for q, m in parts if m is ONE]
        whole += [(q, m) for q, m in parts if m is not ONE and scale(q, m).sort == "int"]
        rest = self._normal(x - combine(whole))
        low = self._enclose(rest)[0]
        if abs(low) < 2**100:
            n = int(low.floor().unique_fmpz())
            for k in (n, n + 1):
                if self._is(rest - k, NONNEGATIVE) and self._is(rest - k - 1, NEGATIVE):
                    return combine(whole) + k
        return combine(whole) + node("floor", rest)

    def _gamma(self, x: Term) -> Term:
        if x.op == "num" and x.data.denominator == 1 and 0 < x.data <= 1000:
            return term(int(fmpz.fac_ui(int(x.data) - 1)))
        if x is term(HALF):
            return pi**HALF
        shift = sum(q for q, m in summands(x) if m is ONE)
        if 1 <= shift <= 40 and self._is(x - 1, POSITIVE):
            return (x - 1) * self._gamma(self._normal(x - 1))
        if -40 <= shift < 0 and self._is(x, NONZERO):
            return self._gamma(self._normal(x + 1)) / x
        return gamma(x)

    def _binomial(self, n: Term, k: Term) -> Term:
        for j in (k, self._normal(n - k)):
            if j.op == "num" and j.data.denominator == 1 and j.data <= 40:
                falling = multiply((n - i) / (i + 1) for i in range(int(j.data)))
                return falling if j.data >= 0 else ZERO
        if self._is(k + 1, POSITIVE) and self._is(n - k + 1, POSITIVE):
            return self._expand(gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1)))
        return node("binomial", n, k)
