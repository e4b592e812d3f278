"""What stands in the coefficients of a Gram model, with random values that meet the conditions.

A *parameter* is a number that no vector enters: a variable, a term of a sequence such as a step
size, or a sum of such terms.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from flint import fmpq

from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import gap
from verify.kernel.ring import UNIT, Polynomial, Ratio
from verify.numeric import balls
from verify.numeric.arrays import Array
from verify.prove.context import Stuck
from verify.prove.gram.span import Sample
from verify.terms.build import product
from verify.terms.forms import meant
from verify.terms.operators import SCALAR
from verify.terms.sorts import fits
from verify.terms.term import Term

DRAWN, KEPT = 6000, 600
WHOLE = (-3, -1, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 9, 12, 17, 25, 40, 100)
_SORTS = ("int", "real", "prop", "fun real", "set int")
_FOLDED = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}
_PLAIN: dict[str, Callable[..., Any]] = {
    **{"neg": np.negative, "div": np.divide, "pow": np.power, "pi": lambda: np.pi},
    **{op: getattr(np, op) for op in ("sqrt", "exp", "log", "abs", "floor", "ceil", "sin", "cos")},
}


@lru_cache(maxsize=20_000)
def is_scalar(t: Term) -> bool:
    """Whether no vector and nothing random enters it."""
    return all(u.sort in _SORTS for u in meant(t))


def leaves(t: Term) -> Iterator[Term]:
    """The parts of a normal form that are no function of other numbers."""
    if t.op == "var" or t.op not in SCALAR:
        yield t
    else:
        for arg in t.args:
            yield from leaves(arg)


def sign_of_sum(parts: Array) -> Array:
    with np.errstate(all="ignore"):
        share = parts.sum(0) / np.abs(parts).sum(0)
    return np.asarray((share > 1e-11).astype(int) - (share < -1e-11))


def plainer_power(atom: Term) -> Term | None:
    """q^(2k + 1) as q (q^k)²."""
    if atom.op != "pow" or not (exponent := ratio(atom.args[1])).atoms():
        return None
    numbers = [*exponent.top.values()]
    if len(exponent.bottom) > 1 or any(c.q != 1 or abs(c) > 16 for c in numbers):
        return None
    base = atom.args[0]
    bases = ((base if m == UNIT else base ** Ratio.of({m: fmpq(1)}).term()) for m in exponent.top)
    found = normal(product(b ** int(c) for b, c in zip(bases, numbers)))
    return None if found is atom else found


def _lateness(leaf: Term) -> tuple[bool, Fraction]:
    """Ranks a(k + 1) above a(k), so that a recursion is solved forwards."""
    if leaf.op == "var":
        return False, Fraction(0)
    index = ratio(leaf.args[1] if leaf.op == "apply" else leaf.args[1].args[-1])
    return True, Fraction(str(index.top.get(frozenset(), 0)))


class Parameters:
    """Each parameter has a value at each of `count` samples, the most moderate ones first."""

    def __init__(self, relations: Iterable[Term], symbols: Iterable[Term]) -> None:
        self.symbols = frozenset(symbols)  # of the claim: a model also names numbers of its own
        numbers = (p for p in relations if p.op in ("le", "lt", "eq") and is_scalar(p))
        self.conditions = [p for p in dict.fromkeys(numbers) if fits(p.args[0].sort, "real")]
        self.equations = [p for p in self.conditions if p.op == "eq"]
        self.count, self._values = DRAWN, dict[Term, Array]()
        self._solved: dict[Term, list[Term]] = {}  # a leaf, as a root of this polynomial
        for equation in self.equations:
            self._solve(equation)
        self._keep_those_allowed()

    def _rests_on(self, t: Term) -> set[Term]:
        own = set(leaves(t))
        return own.union(*(self._rests_on(c) for x in own for c in self._solved.get(x, ())))

    def _solve(self, equation: Term) -> None:
        top, left = ratio(gap(equation)).cleared()[0], normal(equation.args[0])
        atoms = Ratio.of(top).atoms()
        free = [x for x in atoms if [*leaves(x)] == [x] and x not in self._solved]
        for x in sorted(free, key=lambda x: (x is left, x.sort == "real", _lateness(x)))[::-1]:
            powers: dict[int, Polynomial] = {}
            for m, c in top.items():
                e = dict(m).get(x, 0)
                powers.setdefault(e, {})[m - {(x, e)}] = c
            found = [Ratio.of(powers.get(e, {})).term() for e in range(max(powers) + 1)]
            if len(found) <= 3 and not any(x in self._rests_on(c) for c in found):
                self._solved[x] = found
                return

    def value_of(self, atom: Term) -> Term | None:
        """In plainer atoms, if an equation or the laws of powers give it."""
        if len(found := self._solved.get(atom, [])) == 2:
            return normal(-found[0] / found[1])
        return plainer_power(atom)

    def _drawn(self, leaf: Term) -> Array:
        random = np.random.default_rng(int.from_bytes(leaf.key[:8]))
        if leaf in self._solved:
            c, b, *square = map(self.values, self._solved[leaf])
            if not square:
                return np.asarray(-c / b)
            root = np.sqrt(b * b - 4 * square[0] * c) * random.choice((-1, 1), self.count)
            return np.asarray((root - b) / (2 * square[0]))
        if leaf.sort == "int":
            return random.choice(WHOLE, self.count).astype(float)
        sizes = np.exp(random.normal(size=self.count) * random.choice((0.7, 1.5, 3), self.count))
        return np.asarray(sizes * random.choice((-1, 1), self.count, p=(0.15, 0.85)))

    def values(self, t: Term) -> Array:
        """Of a term in normal form."""
        if t not in self._values:
            with np.errstate(all="ignore"):
                self._values[t] = np.broadcast_to(self._evaluated(t), self.count)
        return self._values[t]

    def _evaluated(self, t: Term) -> Any:
        if t.op == "num":
            return float(t.data)
        if t.op == "var" or t.op not in SCALAR:
            return self._drawn(t)
        if t.op in _FOLDED:
            return reduce(_FOLDED[t.op], map(self.values, t.args))
        if t.op not in _PLAIN:
            raise Stuck("a coefficient is too unusual:", t)
        return _PLAIN[t.op](*map(self.values, t.args))

    def room(self, relation: Term) -> Array:
        """By how much it holds, as a share of its two sides."""
        a, b = (self.values(normal(side)) for side in relation.args)
        with np.errstate(all="ignore"):
            return np.where(a == b, 0, (b - a) / (np.abs(a) + np.abs(b)))

    def signs(self, t: Term) -> Array:
        """Of a normal form; 0 where rounding leaves the sign in doubt."""
        parts = np.array([self.values(u) for u in (t.args if t.op == "add" else [t])])
        return sign_of_sum(parts)

    def _keep_those_allowed(self) -> None:
        allowed, extreme = np.ones(self.count, bool), np.zeros(self.count)
        for p in self.conditions:
            room = self.room(p)
            allowed &= {"le": room > -1e-12, "lt": room > 1e-12, "eq": np.abs(room) < 1e-9}[p.op]
            extreme += 0 if p.op == "eq" else 0.3 / np.clip(room, 0.01, 0.4)
        drawn = {t: x for t, x in self._values.items() if [*leaves(t)] == [t]}
        for t, x in drawn.items():
            usual = 3 if t.sort == "int" else 1
            extreme += np.log(np.maximum(np.abs(x), 1e-3) / usual) ** 2 + (x < 0)
        kept = np.flatnonzero(allowed)[:KEPT]
        kept = kept[np.argsort(extreme[kept], kind="stable")]
        self.count, self._values = len(kept), {t: x[kept] for t, x in drawn.items()}

    def varied(self, count: int, part: int = 4) -> list[int]:
        """Samples from the most moderate `part`-th of them, each far from the others."""
        some = -(-self.count // part)
        drawn = (x[:some] for t, x in self._values.items() if [*leaves(t)] == [t])
        sizes = np.log(np.abs([np.ones(some), *drawn]) + 0.05).T
        found, away = [0][:some], np.full(some, np.inf)
        while 0 < len(found) < min(count, some):
            away = np.minimum(away, np.abs(sizes - sizes[found[-1]]).sum(1))
            found.append(int(np.nan_to_num(away).argmax()))
        return list(dict.fromkeys(found))

    def at(self, place: int) -> "Point":
        return Point(self, place)


class Point(Sample):
    """One of the samples. Each atom has a rational value, so identities of algebra hold exactly."""

    def __init__(self, parameters: Parameters, place: int) -> None:
        super().__init__()
        self.parameters, self.place = parameters, place

    def knows(self, t: Term) -> bool:
        named = all(x.sort == "int" for x in t.free - self.parameters.symbols)
        return t.sort in ("int", "real") and named and is_scalar(t)

    def _polynomial(self, p: Polynomial) -> fmpq:
        total = fmpq(0)
        for m, c in p.items():
            for atom, e in m:
                x = self.parameters.values(atom)[self.place]
                if not np.isfinite(x):
                    raise ZeroDivisionError("a coefficient has no value")
                c *= balls.exact(Fraction(x) ** e if e == int(e) else Fraction(x ** float(e)))
            total += c
        return total

    def __call__(self, c: Ratio | Term) -> fmpq:
        r = ratio(c) if isinstance(c, Term) else c
        return self._polynomial(r.top) / self._polynomial(r.bottom)

    def described(self, terms: Sequence[Term]) -> str:
        """The values of the parameters in these terms, for a message."""
        named = (x for t in terms for x in meant(t) if x.op == "var" and x in t.free)
        found = sorted({x for x in named if self.knows(x)}, key=lambda x: x.name)
        return ", ".join(f"{x} = {float(self(x)):.3g}" for x in found)
