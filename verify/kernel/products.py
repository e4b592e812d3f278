"""Multiplies out products of matrices and vectors, which do not commute.

A *word* is a product of matrices, columns and rows. Known equations are used as rules that rewrite
one word. Each step keeps the value of the term, wherever it and the equations are defined.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

from verify.kernel.algebra import MOST_POWER, is_zero, ratio
from verify.kernel.rejection import require
from verify.kernel.ring import ARITHMETIC, limit
from verify.terms.build import ONE, dot, product, total, trace, transpose, unnamed
from verify.terms.properties import SYMMETRIC
from verify.terms.sorts import fits
from verify.terms.term import Term, fresh, variable

Word = tuple[tuple[Term, bool], ...]  # each factor, and whether it is transposed
Words = list[tuple[Term, Word]]  # a sum of them, each times a number
MOST_WORDS = 2000


def _times(a: Words, b: Words) -> Words:
    limit(len(a) * len(b), MOST_WORDS)
    return [(c * d, u + v) for c, u in a for d, v in b]


def _sides(p: Term) -> tuple[Term, ...]:
    require(p.op == "eq" or (p.op, p.data) == ("holds", SYMMETRIC), "that is no equation")
    return p.args if p.op == "eq" else (transpose(p.args[0]), p.args[0])


class Products:
    """In the dimension d. An equation between vectors or matrices rewrites the longest word on its
    left; one between numbers gives the value of the inner product on its left."""

    def __init__(self, d: Term, equations: Sequence[Term]) -> None:
        self._d, self._rules, self._values = d, dict[Word, Words](), dict[Term, Term]()
        self._known = equations
        self._symmetric = {_sides(p)[1] for p in equations if p.op != "eq"}
        for left, right in (p.args for p in equations if p.op == "eq"):
            if fits(left.sort, "real"):
                self._values[left] = right
                continue
            (c, word), *rest = sorted(self._words(left), key=lambda pair: -len(pair[1]))
            require(word and ratio(c).constant, "that equation rewrites no word")
            others = self._words(right) + _times([(-ONE, ())], rest)
            self._rules[word] = _times([(1 / c, ())], others)
            self._rules.setdefault(self._turned([(c, word)])[0][1], self._turned(self._rules[word]))

    def _turned(self, words: Words) -> Words:
        """The transpose."""
        return [
            (c, tuple((x, t ^ (x not in self._symmetric)) for x, t in w[::-1])) for c, w in words
        ]

    def _words(self, t: Term) -> Words:
        if fits((t := unnamed(t)).sort, "real"):
            return [(self.number(t), ())]
        parts = map(self._words, t.args)
        match t.op:
            case "add":
                return [pair for part in parts for pair in part]
            case "neg" | "div":
                c = 1 / self.number(t.args[1]) if t.op == "div" else -ONE
                return _times([(c, ())], next(parts))
            case "mul":
                return _times(*parts)
            case "outer":
                return _times(next(parts), self._turned(next(parts)))
            case "transpose":
                return self._turned(next(parts))
            case "pow" if t.args[1].data <= MOST_POWER:
                return reduce(_times, [next(parts)] * int(t.args[1].data), [(ONE, ())])
        return [(ONE, () if t.op == "identity" and t.args[0] is self._d else ((t, False),))]

    def _rewritten(self, words: Words) -> Iterator[tuple[Term, Word]]:
        for c, w in words:
            places = ((k, old) for old in self._rules for k in range(len(w)))
            k, old = next(((k, old) for k, old in places if w[k : k + len(old)] == old), (0, ()))
            new = [(c * d, w[:k] + u + w[k + len(old) :]) for d, u in self._rules.get(old, ())]
            yield from self._rewritten(new) if old else [(c, w)]

    def _trace(self, w: Word) -> Term:
        """It is the same for each rotation of a word, and for the transpose. A word that starts
        with a row falls into inner products."""
        turns = [u[k:] + u[:k] for u in (w, self._turned([(ONE, w)])[0][1]) for k in range(len(w))]
        if rows := [u for u in turns if u[0][0].sort == "vector" and u[0][1]]:
            cut = next(k for k, (x, t) in enumerate(rows[0], 1) if x.sort == "vector" and not t)
            if cut < len(w):
                return product(map(self._trace, (rows[0][:cut], rows[0][cut:])))
        if not w:
            return self._d
        w = min(rows or turns, key=lambda u: [(x.key, t) for x, t in u])
        first, *rest = (transpose(x) if t and x.sort == "matrix" else x for x, t in w)
        whole = reduce(lambda b, a: a * b, (rest if rows else [first, *rest])[::-1])
        return self._values.get(value := dot(first, whole) if rows else trace(whole), value)

    def number(self, t: Term) -> Term:
        """`t` with the inner products and traces in its arithmetic multiplied out."""
        if (t := unnamed(t)).op in ("dot", "trace"):
            words = self._words(t.args[-1])
            words = _times(self._turned(self._words(t.args[0])), words) if t.op == "dot" else words
            return total(c * self._trace(w) for c, w in self._rewritten(words))
        return Term(t.op, tuple(map(self.number, t.args)), t.data) if t.op in ARITHMETIC else t

    def shows(self, p: Term) -> bool:
        """An equation between vectors or matrices is read between two arbitrary vectors."""
        gap = _sides(p)[1] - _sides(p)[0]
        u, v = (fresh(variable(name, "vector"), p, *self._known) for name in "uv")
        gap = gap * v if gap.sort == "matrix" else gap
        return is_zero(self.number(dot(u, gap) if gap.sort == "vector" else gap))
