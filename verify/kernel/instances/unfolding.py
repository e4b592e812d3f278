"""Writes a term out on one instance, as closed forms in the variables that are left unknown.

Symbols are replaced by their meanings, vectors by tuples of their entries, and sums, means and
"for all" over finite domains by their cases. What comes out is defined only where the term is.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial, reduce
from itertools import combinations_with_replacement, islice, product, zip_longest
from typing import Any

from flint import arb

from verify.kernel.closed.region import Region
from verify.numeric import balls, matrices
from verify.numeric.arrays import TooLarge
from verify.numeric.evaluate import NOT_COMPUTED, Evaluator
from verify.numeric.symmetry import coordinate_read, exchangeable
from verify.terms.build import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    all_of,
    eq,
    implies,
    lam,
    maximum,
    minimum,
    node,
    put,
    repeat,
    rows,
    total,
    unnamed,
    vec,
    where,
    within,
)
from verify.terms.defined import conditions, negation
from verify.terms.sequences import is_recursive
from verify.terms.signs import plainly_nonnegative
from verify.terms.sorts import RELATIONS, fits
from verify.terms.term import Term, replace, substitute, term, variable

Entries = Any  # a number as a term, a vector as a tuple of these, a matrix as a tuple of rows
UNDEFINED = ONE / ZERO
_MATRICES = ("rows", "identity", "outer")  # whose size is their own, and not that of an argument
MOST_CASES = 2000  # members of finite domains that are written out, for one hypothesis


def _each(f: Callable[..., Term], *values: Entries) -> Entries:
    """`f` on numbers, or entry by entry. A shorter vector is padded with zeros."""
    if not isinstance(values[0], tuple):
        return f(*values)
    return tuple(_each(f, *entries) for entries in zip_longest(*values, fillvalue=ZERO))


def _flat(value: Entries) -> list[Term]:
    return [x for part in value for x in _flat(part)] if isinstance(value, tuple) else [value]


def _formed(op: str, *args: Term) -> Term:
    """An operation on numbers, less the parts that play no role in its value or its domain."""
    first, last = args[0], args[-1]
    match op:
        case "add":
            return total(arg for arg in args if arg is not ZERO)
        case "mul" if ZERO in args and not any(map(conditions, args)):
            return ZERO
        case "mul":
            return reduce(Term.__mul__, [arg for arg in args if arg is not ONE] or [ONE])
        case "pow" if last is ONE:
            return first
        case "pow" if last is term(2) and first.op == "abs":
            return first.args[0] ** 2
        case "pow" if last is term(2) and first.op == "sqrt" and plainly_nonnegative(first.args[0]):
            return first.args[0]
        case "neg" if first.op == "num":
            return -first
        case "div" if last is ONE or (first is ZERO and last.op == "num" and last is not ZERO):
            return first
        case "min" if (
            len(args) == 2 and first.op == "max" and last in first.args and not conditions(first)
        ):
            return last
        case "sqrt" if first.op == "pow" and first.args[1] is term(2):
            return abs(first.args[0])
    return Term(op, args)


class Unfolding:
    """`ev` has the instance's exact values, and `claimed` is all that its claim says."""

    def __init__(
        self, ev: Evaluator, claimed: Sequence[Term], unknowns: Iterable[Term] = ()
    ) -> None:
        self.ev, self._claimed = ev, claimed
        self.unknowns = set(unknowns)
        self.known: list[Term] = []  # bounds on the unknowns that stand for irrational constants
        self._done: dict[Term, Entries] = {}
        self._cases = 0
        self._samples: dict[Term, tuple[int, list[Term]]] = {}  # the size, and the outcomes
        self._counts: dict[tuple[Term, Term | None], list[Term]] = {}

    @cached_property
    def arrays(self) -> list[Term]:
        """Every vector, matrix and space that is written out in the claim or in its instance."""
        found, seen, stack = [], set(), list(self._claimed)
        while stack:
            if (t := stack.pop()) in seen:
                continue
            seen.add(t)
            if t.op in ("vec", "space", "signs", "tabulated", *_MATRICES):
                found.append(t)
            weights = t.op == "law" and t.args[0].op == "vec"  # a list, and no vector of the space
            tested = t.op == "in" and t.args[1].op == "space"  # which brings in no vector
            stack += [*t.args[0].args, *t.args[1:]] if weights else t.args[: 1 if tested else None]
            stack += [self.ev.definitions[t]] if t in self.ev.definitions else []
        return found

    @cached_property
    def dimension(self) -> int:
        """That of the least space which holds them all. "For all vectors" ranges over it."""
        return max(map(self._size, self.arrays), default=1)

    def has_one_dimension(self) -> bool:
        """A shorter vector counts as padded with zeros, but a matrix must have the full size."""
        with suppress(TooLarge):
            return all(self._size(t) == self.dimension for t in self.arrays if t.op in _MATRICES)
        return False

    def _size(self, array: Term) -> int:
        if array.op in ("vec", "rows", "outer"):
            return self.ev.padded_size(array) if array.op == "outer" else len(array.args)
        if (size := self.whole(array.args[-1])) not in range(1, MOST_CASES + 1):
            raise TooLarge
        return size

    def unknown(self, sort: str = "real") -> Term:
        """A new number or vector, about which nothing is assumed."""
        if sort == "vector":
            return vec(*(self.unknown() for _ in range(self.dimension)))
        x = variable(f"unknown {len(self.unknowns)}", sort)
        taken = x in self.ev.definitions or x in self.ev.root.values or x in self.unknowns
        if taken or sort not in ("int", "real"):
            raise TooLarge
        self.unknowns.add(x)
        return x

    def _meaning(self, t: Term) -> Term:
        """Of a label, a symbol or a call."""
        if t.op != "apply":
            return t.args[0] if t.args else self.ev.definition(t)
        if is_recursive(f := self.resolve(t.args[0])):
            raise TooLarge
        return f(*t.args[1:])

    def resolve(self, t: Term) -> Term:
        """A set, a law, a sample or a function, with its outermost names spelt out."""
        while t.op in ("named", "apply", "var"):
            t = self._meaning(t)
        return t

    def whole(self, t: Term) -> int:
        value = self(t)
        if value.op != "num" or value.sort != "int":
            raise TooLarge
        return int(value.data)

    def __call__(self, t: Term) -> Entries:
        if t not in self._done:
            constant = self.unknowns.isdisjoint(t.free) and t.sort in ("int", "real", "prop")
            self._done[t] = self._constant(t) if constant and t.op != "num" else self._spelt(t)
        return self._done[t]

    def _constant(self, t: Term) -> Term:
        """Its exact value, or else its formula, or else an unknown between two close bounds."""
        if t.sort == "prop":
            found = self.ev.truth(t)
            return TRUE if found.sure.all() else self._spelt(t) if found.possible.all() else FALSE
        try:
            value = self.ev(t).values[0]
        except TooLarge:
            value = balls.NAN
        if (exact := balls.rational(value)) is not None:
            return term(exact)
        try:
            return term(self._spelt(t))
        except TooLarge:
            return self._enclosed(value)

    def _enclosed(self, value: balls.Number) -> Term:
        low, high = balls.rational(arb(value).lower()), balls.rational(arb(value).upper())
        if low is None or high is None:
            raise TooLarge
        x = self.unknown()
        self.known += [low <= x, x <= high]
        return x

    def _spelt(self, t: Term) -> Entries:
        if t.op in ("num", "pi") or t in self.unknowns:
            return t
        match t.op:
            case "named" | "apply" | "var":
                return self(self._meaning(t))
            case "at":
                return self(self._coordinate(t.args[0], self.whole(t.args[1])))
            case "sum" | "E" | "sup" | "forall":
                return self._folded(t)
            case "in":
                return self._membership(t.args[0], self.resolve(t.args[1]))
            case "if":
                if (test := self(t.args[0])) in (TRUE, FALSE):
                    return self(t.args[1 if test is TRUE else 2])
                return _each(lambda a, b: where(test, a, b), self(t.args[1]), self(t.args[2]))
            case "implies":
                test = self(t.args[0])
                return TRUE if test is FALSE else implies(test, self(t.args[1]))
            case "entry":
                return self._picked(self(t.args[1]), self(t.args[0]))
            case "tabulated":
                return tuple(self(t.args[0](k + 1)) for k in range(self._size(t)))
            case "pick":
                return self._picked(self(t.args[0]), t.args[1:])
            case "identity":
                places = range(self._size(t))
                return tuple(tuple(term(int(i == j)) for j in places) for i in places)
            case "or" if all(p.op in RELATIONS and fits(p.args[0].sort, "real") for p in t.args):
                return self(reduce(lambda rest, p: implies(negation(p), rest), t.args[::-1]))
        if t.op in ("holds", "provided", "or", *NOT_COMPUTED) or " " in t.sort:
            raise TooLarge
        args = [self(arg) for arg in t.args]
        if t.op in ("vec", "rows"):
            return tuple(args)
        if any(isinstance(arg, tuple) for arg in args):
            return self._linear(t, *args)
        return _formed(t.op, *args)

    def _linear(self, t: Term, *args: Entries) -> Entries:
        """An operation on vectors or matrices."""
        a, b = args[0], args[-1]
        sizes = {len(matrices.square(m)) for arg, m in zip(t.args, args) if arg.sort == "matrix"}
        if sizes and any(isinstance(m, tuple) and {len(m)} != sizes for m in args):
            raise TooLarge
        match t.op:
            case "add" | "neg":
                return _each(partial(_formed, t.op), *args)
            case "eq":
                return all_of(*_flat(_each(eq, a, b)))
            case "dot":
                return _formed(
                    "add", *(x**2 if x is y else _formed("mul", x, y) for x, y in zip(a, b))
                )
            case "mul" | "div" if isinstance(b, Term):
                return _each(lambda x: _formed(t.op, x, b), a)
            case "mul" if isinstance(a, Term):
                return _each(partial(_formed, "mul", a), b)
            case "mul" if t.sort == "vector":
                return matrices.applied(a, b)
            case "mul":
                return tuple(matrices.applied(matrices.transpose(b), row) for row in a)
            case "pow" if 0 < b.data <= 8:
                return self(reduce(Term.__mul__, [t.args[0]] * int(b.data)))
            case "outer" if len(a) == len(b):
                return tuple(_each(partial(_formed, "mul", x), b) for x in a)
            case "trace" | "det" | "transpose":
                return getattr(matrices, t.op)(a)
            case "inv" | "matrix_sqrt" | "eigmin" | "eigmax" if len(a) == 1:
                number = {"inv": 1 / a[0][0], "matrix_sqrt": node("sqrt", a[0][0])}.get(t.op)
                return a[0][0] if number is None else ((number,),)
            case "inv" if len(a) == 2:
                adjugate = (a[1][1], -a[0][1]), (-a[1][0], a[0][0])
                return _each(lambda x: x / matrices.det(a), adjugate)
            case "eigmin" | "eigmax":  # irrational entries may cancel, and leave an exact value
                plain = node(t.op, rows(*(vec(*row) for row in _each(Region({}, {}).normal, a))))
                if plain is t or plain.free:
                    raise TooLarge
                if not conditions(total(_flat(a))) or balls.is_defined(self.ev(t).values[0]):
                    return self(plain)
        raise TooLarge

    def _picked(self, index: Term, choices: tuple[Term, ...]) -> Entries:
        if index.op == "num" and 1 <= index.data <= len(choices):
            return self(choices[int(index.data) - 1])
        value = _each(lambda _: UNDEFINED, self(choices[0]))
        for k, choice in enumerate(choices, 1):
            value = _each(lambda a, b: where(eq(index, k), a, b), self(choice), value)  # noqa: B023
        return value

    def _coordinate(self, sample: Term, j: int) -> Term:
        sample = self.resolve(sample)
        match sample.op, sample.args:
            case "repeat", [outcome]:
                return outcome
            case "put", [rest, i, outcome]:
                return outcome if self.whole(i) == j else self._coordinate(rest, j)
            case "cut", [k, first, second]:
                return self._coordinate(first if j <= self.whole(k) else second, j)
        raise TooLarge

    # Domains

    def weighted(self, law: Term) -> list[tuple[Term, Term]]:
        """The outcomes of positive weight, each with its probability."""
        law = self.resolve(law)
        if law.op in ("sign", "signs"):
            size = self._size(law) if law.args else 1
            signs = self._counted(product((1, -1), repeat=size))
            return [(vec(*s) if law.args else term(s[0]), term(2) ** -size) for s in signs]
        if law.op == "sample":
            draws = self._counted(product(*self._laws(law)))
            weights = (reduce(Term.__mul__, (w for _, w in draw)) for draw in draws)
            return [(self._sample(law, draw), weight) for draw, weight in zip(draws, weights)]
        if law.op != "law" or len(weights := self(law.args[0])) != len(law.args) - 1:
            raise TooLarge
        kept = [(z, w) for z, w in zip(law.args[1:], weights) if w is not ZERO]
        if not kept or any(self(w > 0) is not TRUE for _, w in kept):
            raise TooLarge
        return [(z, w / total(weights)) for z, w in kept]

    def _laws(self, law: Term) -> list[list[tuple[Term, Term]]]:
        laws, size = self.resolve(law.args[0]), self.whole(law.args[1])
        if size < 1:
            raise TooLarge
        return [self.weighted(laws(j)) for j in self._counted(iter(range(1, size + 1)))]

    def _sample(self, law: Term, draw: tuple[tuple[Term, Term], ...]) -> Term:
        """It has no value outside 1..m, like one that the evaluator draws."""
        sample = repeat(node("pick", 0, self.weighted(self.resolve(law.args[0])(1))[0][0]))
        for j, (outcome, _) in enumerate(draw, 1):
            sample = put(sample, j, outcome)
        return sample

    def _counted(self, cases: Iterator[Any]) -> list[Any]:
        found = list(islice(cases, MOST_CASES + 1))
        self._cases += len(found)
        if len(found) > MOST_CASES or self._cases > 20 * MOST_CASES:
            raise TooLarge
        return found

    def members(self, domain: Term) -> list[Term]:
        """Of a finite set, or of the support of a finite law."""
        domain = self.resolve(domain)
        if domain.op == "range":
            first, last = map(self.whole, domain.args)
            return self._counted(map(term, range(first, last + 1)))
        return list(domain.args) if domain.op == "finite" else [z for z, _ in self.weighted(domain)]

    def cases(self, binder: Term) -> list[Term]:
        """Enough members for the body of a "for all". One that ignores the order of a sample of
        like draws needs just one order of each."""
        x, domain, body = binder.args
        domain = self.resolve(domain)
        if domain.op == "sample" and exchangeable(body, x, domain.args[1], self.ev.definitions):
            first, *others = laws = self._laws(domain)
            if all(law == first for law in others):
                draws = self._counted(combinations_with_replacement(first, len(laws)))
                return [self._sample(domain, draw) for draw in draws]
        return self.members(domain)

    def any_sample(self, law: Term) -> Term:
        """An unknown sample of like draws. It can be read only by sums over all of it."""
        j = self.unknown("int")
        outcomes = [z for z, _ in self.weighted(self.resolve(law.args[0])(j))]
        if any(j in z.free for z in outcomes):
            raise TooLarge
        sample = Term("var", (), (j.name, self._sample(law, ()).sort, __name__))
        self.unknowns.add(sample)
        self._samples[sample] = self.whole(law.args[1]), outcomes
        return sample

    def _by_counts(self, whole: Term, read: Term) -> Term:
        """A sum over an unknown sample, of which one coordinate may be replaced, is a sum over the
        outcomes. How often each of them occurs among the other coordinates is unknown."""
        sample, span, body = unnamed(read.args[0]), *whole.args[1:]
        sample, i, new = sample.args if sample.op == "put" else (sample, None, None)
        size, outcomes = self._samples.get(sample, (0, []))
        if not size or [*map(self.whole, span.args)] != [1, size]:
            raise TooLarge
        if (sample, i) not in self._counts:
            counts = [self.unknown() for _ in outcomes[1:]]
            self._counts[sample, i] = [*counts, size - int(i is not None) - total(counts)]
            self.known += [count >= 0 for count in self._counts[sample, i]]
        apart = {whole.args[0]: self.unknown("int")}  # an inner sum may have the same index
        drawn = variable("drawn ", read.sort)
        at = lam(drawn, replace(substitute(body, apart), {substitute(read, apart): drawn}))
        pairs = zip(self._counts[sample, i], outcomes)
        value = total(count * at(z) for count, z in pairs)
        if i is None or new is None:
            return value
        return where(within(i, span), 1, UNDEFINED) * (value + at(new))

    def _folded(self, t: Term) -> Entries:
        x, domain, body = t.args
        read = coordinate_read(t) if t.op == "sum" and self._samples else None
        if read is not None and not read.free.isdisjoint(self._samples):
            return self(self._by_counts(t, read))
        if t.op == "E":
            return self(total(w * substitute(body, {x: z}) for z, w in self.weighted(domain)))
        values = [substitute(body, {x: z}) for z in self.members(domain)]
        if t.op == "forall":
            return self(all_of(*values)) if values else TRUE
        if t.op == "sup":
            return self(maximum(*values)) if values else UNDEFINED
        if not values and (t.sort != "real" or self.whole(domain.args[0] - domain.args[1]) > 1):
            raise TooLarge
        return self(total(values))

    def _membership(self, x: Term, domain: Term) -> Term:
        match domain.op:
            case "every":
                return all_of(*(eq(entry, entry) for entry in _flat(self(x))))
            case "range" | "interval":
                whole = [eq(x, node("floor", x))] * (domain.op == "range" and x.sort != "int")
                return term(self(all_of(domain.args[0] <= x, x <= domain.args[1], *whole)))
            case "region":
                return term(self(self.resolve(domain.args[0])(x) >= 0))
            case "space":
                size = self._size(domain)
                return all_of(*(eq(e, e if k < size else 0) for k, e in enumerate(self(x))))
        gaps = (_flat(self(x - member)) for member in self.members(domain))
        return eq(minimum(*(total(map(abs, gap)) for gap in gaps)), 0)
