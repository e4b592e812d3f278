"""The one evaluator: the value of a term on a batch of instances, in either kind of number."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from operator import add, and_, mul, neg, or_, truediv

import numpy as np

from verify.errors import BadInput
from verify.numeric import binders, matrices
from verify.numeric.arrays import EVERYWHERE, Array, Numbers, TooLarge, Truth
from verify.numeric.sequences import Table
from verify.numeric.symmetry import ignored_indices, without_indices
from verify.numeric.tables import Calls
from verify.numeric.tabulated import sizes_of, written_by_entries
from verify.numeric.values import FiniteLaw, Runs, Value, across, choose, compare, sort_of
from verify.terms.build import unnamed
from verify.terms.chance import Omega
from verify.terms.draws import is_drawn
from verify.terms.linear import symmetric_if, widest
from verify.terms.operators import computable
from verify.terms.sequences import is_recursive
from verify.terms.signs import plainly_nonnegative
from verify.terms.sorts import BINDERS, RELATIONS, element, fits
from verify.terms.term import Term

# No instance gives these a value.
NOT_COMPUTED = frozenset({"given", "past", "O", "tabulated", "diagonal"})
_ARITHMETIC = {"add": add, "mul": mul, "div": truediv}


class Missing(TooLarge):
    """The instance does not say what a symbol is."""


@dataclass(slots=True, eq=False)
class Scope:
    """Values for some bound variables, and for the terms that hold them."""

    values: dict[Term, Value]
    binds: frozenset[Term] = frozenset()
    parent: Scope | None = None
    depth: int = 0  # the binders in force
    cells: int = 1  # the product of their lengths

    def rebinds(self, x: Term) -> bool:
        """Whether `x` is a bound variable here, and not the instance's symbol of that name."""
        return x in self.binds or (self.parent is not None and self.parent.rebinds(x))


@lru_cache(maxsize=4096)
def _constant(kind: type[Numbers], t: Term) -> Numbers:
    return kind.of([t.data])


class Evaluator:
    """`knobs` are arrays along the batch. `definitions` give every other symbol as a term.

    `trusting` is for terms that the checker has shown to be defined: a square root then ignores
    the part of a ball that rounding has pushed below zero. `hasty` is for the search alone: a mean
    over a large sample is then taken at a few counts.
    """

    def __init__(
        self,
        kind: type[Numbers],
        knobs: Mapping[Term, Numbers],
        definitions: Mapping[Term, Term],
        trusting: bool = False,
        hasty: bool = False,
    ) -> None:
        self.hasty, self.thinned = hasty, 1  # the factor by which a large mean was thinned
        self.kind, self.definitions, self.trusting = kind, definitions, trusting
        self.batch = max((knob.arrays[0].size for knob in knobs.values()), default=1)
        self.root = Scope(dict(knobs))
        self.most_cells = 1
        self.operations = self.work = 0  # on arrays, and on the numbers of one instance
        self.entered: dict[object, tuple[binders.Members, Scope]] | None = {}  # see `binders.py`
        self._tables: dict[Term, Table] = {}
        self.tabulated_sizes = sizes_of(definitions.values())
        self._ignored = ignored_indices(definitions)
        self.calls = Calls(definitions)

    def __call__(self, t: Term) -> Value:
        if self.calls.listed and self.root.values.keys().isdisjoint(self.calls.listed[:1]):
            self._fill_table()
        t = self.calls.written(t) if self.calls.listed else t
        if Omega in t.free and is_drawn(self.definitions):
            from verify.numeric.draws import written_out  # which few claims need

            t = written_out(t, self.definitions)
        with np.errstate(all="ignore"):
            return self.value(without_indices(t, self._ignored), self.root)

    def _fill_table(self) -> None:
        """In order, so that a long recursion is not followed down from its end."""
        with np.errstate(all="ignore"):
            for call in self.calls.listed:
                self.value(call, self.root)

    def truth(self, p: Term) -> Truth:
        """Of a proposition. It is unknown where it cannot be enumerated."""
        try:
            found: Truth = self(p)
        except TooLarge:
            return Truth.unknown()
        return found

    def enter(self, scope: Scope, x: Term, values: dict[Term, Value], length: int) -> Scope:
        """The scope inside a binder whose variable takes `length` values."""
        self.reserve(scope, length)
        return Scope(values, frozenset([x]), scope, scope.depth + 1, scope.cells * length)

    def reserve(self, scope: Scope, length: int) -> None:
        self.most_cells = max(self.most_cells, scope.cells * length)
        if scope.cells * length * self.batch > self.kind.MOST_CELLS or scope.depth > 24:
            raise TooLarge

    def value(self, t: Term, scope: Scope) -> Value:
        while scope.parent is not None and t.free.isdisjoint(scope.binds):
            scope = scope.parent
        found = scope.values.get(t)
        if found is None:
            found = self._compute(t, scope)
            if t.sort == "int" and t.op in ("add", "mul", "pow", "floor", "ceil"):
                found = found.as_integer()
            scope.values[t] = found
            size = len(found) ** (1 + (t.sort == "matrix")) if type(found) is tuple else 1
            self.operations += size
            self.work += size * scope.cells
        return found

    def resolve(self, t: Term, scope: Scope) -> tuple[Term, Scope]:
        """A domain with its labels and defined symbols unfolded, and the scope to read it in."""
        while True:
            if t.op == "named":
                t = t.args[0]
            elif t.op == "apply":
                t, scope = self._call(t, scope)
            elif t.op == "var":
                t, scope = self.definition(t), self.outside(scope)
            else:
                return t, scope

    def definition(self, symbol: Term) -> Term:
        if symbol not in self.definitions:
            raise Missing(symbol.name)
        return self.definitions[symbol]

    def outside(self, scope: Scope, values: dict[Term, Value] | None = None) -> Scope:
        """A scope that sees no bound variable of `scope`, but keeps its axes."""
        return Scope(values or {}, frozenset(values or ()), self.root, scope.depth, scope.cells)

    def _call(self, t: Term, scope: Scope) -> tuple[Term, Scope]:
        f = t.args[0]
        while f.op == "var":
            f = self.definition(f)
        values = {
            x: self._handed(arg, x.sort, t, scope)
            for x, arg in zip(f.args[:-1], t.args[1:], strict=True)
        }
        return f.args[-1], self.outside(scope, values)

    def _handed(self, t: Term, wanted: str, whole: Term, scope: Scope) -> Value:
        """The value of `t`, for a function or a set of the instance that takes the sort `wanted`.
        Only its value shows what a point is. Where an integer is wanted, no other number serves."""
        value = self.value(t, scope)
        if fits(t.sort, wanted):
            return value
        *outer, inner = wanted.split()
        if not fits(
            held := sort_of(value), " ".join([*outer, "real"]) if inner == "int" else wanted
        ):
            raise BadInput(f"in `{whole}` the instance takes a {wanted}, and `{t}` is a {held}")
        return self._if_whole(value) if inner == "int" else value

    def _if_whole(self, value: Value) -> Value:
        if isinstance(value, Runs):
            return replace(value, outcomes=tuple(map(self._if_whole, value.outcomes)))
        is_whole = compare("eq", value, self.kind.call("floor", value))
        return self.only(is_whole.possible if self.kind.STEERS else is_whole.sure, value)

    def _compute(self, t: Term, scope: Scope) -> Value:
        op, kind = t.op, self.kind
        if op == "num":
            return _constant(kind, t)
        if op in _ARITHMETIC and t.sort in ("int", "real"):  # the commonest, so they come first
            return reduce(_ARITHMETIC[op], [self.value(arg, scope) for arg in t.args])
        if op == "neg":
            return across(neg, self.value(t.args[0], scope))
        if op in ("var", "named", "apply"):
            tabulated = op == "apply" and self.calls.listed and scope is self.root
            if tabulated and (meaning := self.calls.meaning(t)) is not t:
                return self.value(meaning, scope)
            if op == "apply" and is_recursive(meaning := self.definition(t.args[0])):
                if meaning not in self._tables:
                    self._tables[meaning] = Table(meaning)
                return self._tables[meaning].at(self, t.args[1], scope)
            if op == "apply":
                return self.value(*self._call(t, scope))
            return self.value(self.definition(t) if op == "var" else t.args[0], scope)
        if (meaning := computable(t)) is not t:
            return self.value(meaning, scope)
        if op in ("series", "integral") or (op == "prod" and t.args[1].op == "onward"):
            from verify.numeric import limits  # few claims need it

            return limits.evaluate(self, t, scope)
        if op in NOT_COMPUTED:
            raise TooLarge
        if op in BINDERS:
            return binders.evaluate(self, t, scope)
        if op == "in":
            domain = self.resolve(t.args[1], scope)[0]
            wanted = element(domain.sort)
            if wanted == "int" and domain.op != "region":  # any number can be compared with those
                wanted = "real"
            member = self._handed(t.args[0], wanted, t, scope)
            return binders.membership(self, member, t.args[1], scope)
        if op == "holds":
            return binders.has_property(self, t, scope)
        if self.tabulated_sizes and (numbers := written_by_entries(self, t, scope)) is not None:
            return self.value(numbers, scope)
        if op == "entry" and t.args[1].op == "num":  # the commonest case by far
            vector, k = self.value(t.args[0], scope), t.args[1].data.numerator
            if 1 <= k <= len(vector):
                return vector[k - 1]
        base = unnamed(t.args[0]) if op == "pow" and t.args[1].data == 2 else t
        if base is not t and base.op == "sqrt" and plainly_nonnegative(base.args[0]):
            return self.value(base.args[0], scope)  # a squared norm stays rational
        args = [self.value(arg, scope) for arg in t.args]
        match op:
            case "add":
                if t.sort == "matrix" and len(set(map(len, args))) > 1:
                    raise TooLarge
                return reduce(partial(across, add), args)
            case "mul" if isinstance(args[0], Numbers) or isinstance(args[1], Numbers):
                c, v = args if isinstance(args[0], Numbers) else args[::-1]
                return across(c.__mul__, v)
            case "div":
                return across(lambda x: x / args[1], args[0])
            case "pow" if t.args[1].data == 2 and t.sort != "matrix":
                return args[0] * args[0]
            case "dot":
                return reduce(add, map(mul, *args))
            case "vec" | "rows":
                return tuple(args)
            case "entry" | "pick":
                index, choices = (args[1], args[0]) if op == "entry" else (args[0], args[1:])
                k = index.whole()
                if k.min() >= 1 and k.max() <= len(choices):
                    return choose(k - 1, choices)
                picked = choose(np.clip(k - 1, 0, len(choices) - 1), choices)
                return self.only((k >= 1) & (k <= len(choices)), picked)
            case "if":
                return self._select(*args)
            case "min" | "max":
                return reduce(lambda a, b: kind.call(op, a, b), args)
            case "sqrt" if self.trusting or plainly_nonnegative(t.args[0]):
                return kind.call("root", *args)
            case "and":
                return reduce(and_, args)
            case "or":
                return reduce(or_, args)
            case "identity":
                return matrices.identity(kind, binders.uniform(self, t.args[0], scope))
            case "outer":
                return matrices.outer(args[0], args[1], max(*map(len, args), self.padded_size(t)))
            case "matrix_sqrt":
                root = matrices.entrywise(self._costly(args[0]).psd_root())
                return self.only(self._is_symmetric(t.args[0], scope), root)
            case "provided":
                return across(lambda x: kind.select(args[0].where(args[0].sure), x, x), args[1])
            case "implies":
                return args[0].implies(args[1])
            case "repeat":
                return Runs((), (args[0],))
            case "at":
                k = args[1].whole()
                return self.only(args[0].has(k), args[0].at(k))
            case "cut":
                return args[1].cut(args[0].whole(), args[2])
            case "put":
                return args[0].put(args[1].whole(), args[2])
            case "law":
                return FiniteLaw.of(args[0], args[1:])
        if op in RELATIONS:
            return compare(op, *args)
        if any(arg.sort == "matrix" for arg in t.args):
            return self._of_matrix(t, matrices.square(args[0]), args[-1])
        return kind.call(op, *args)

    def padded_size(self, outer: Term) -> int:
        """The length to which an outer product pads its vectors, since a matrix's size matters."""
        return max(map(widest, (outer, *self.definitions.values())))

    def _of_matrix(self, t: Term, a: matrices.Matrix, other: Value) -> Value:
        self.work += len(a) ** 3 * (10 if t.op in ("eigmin", "eigmax") else 2)
        self.operations += len(a) ** 2 * (2 ** len(a) // 4 if t.op == "det" else 1)
        match t.op:
            case "mul" if t.sort == "matrix":
                return matrices.times(a, other)
            case "mul" if len(other) <= len(a):
                return matrices.applied(a, other)
            case "pow" if t.args[1].data <= 1000:
                power = matrices.identity(self.kind, len(a))
                for k, bit in enumerate(f"{int(t.args[1].data):b}"):
                    power = matrices.times(power, power) if k else power
                    power = power if bit == "0" else matrices.times(power, a) if k else a
                return power
            case "transpose" | "trace" | "det":
                return getattr(matrices, t.op)(a)
            case "inv":
                return matrices.entrywise(self._costly(a).inverse())
            case "eigmin" | "eigmax":
                entries = matrices.packed(a).reshaped(lambda x: x[0])
                if t.op == "eigmin":
                    return entries.least_eigenvalue()
                return -(-entries).least_eigenvalue()
        raise TooLarge

    def _costly(self, a: matrices.Matrix) -> Numbers:
        """The matrix as one array, for a decomposition."""
        self.work += 10 * len(matrices.square(a)) ** 3
        return matrices.packed(a).reshaped(lambda x: x[0])

    def _is_symmetric(self, t: Term, scope: Scope) -> Array:
        """Where a matrix is so: by its entries, or by its form where these are rounded."""
        a = self.value(t, scope)
        equal = compare("eq", a, matrices.transpose(a))
        if self.kind.STEERS or equal.sure.all():
            return equal.possible
        if t in self.definitions and not scope.rebinds(t):
            return self._is_symmetric(self.definitions[t], self.outside(scope))
        parts = symmetric_if(t)
        if parts is None:
            return equal.sure
        by_form = reduce(and_, (self._is_symmetric(p, scope) for p in parts), EVERYWHERE)
        return np.asarray(equal.sure | by_form)

    def only(self, defined: Array, value: Value) -> Value:
        """`value` in these cells, and undefined in the others."""
        if defined is EVERYWHERE or defined.all():
            return value
        return self._select(Truth.known(True)._replace(defined=defined), value, value)

    def _select(self, test: Truth, if_so: Value, if_not: Value) -> Value:
        return across(lambda a, b: self.kind.select(test, a, b), if_so, if_not)
