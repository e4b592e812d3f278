"""The variables of a statement: their spellings and kinds, and names that are likely slips."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, count
from typing import NamedTuple

from verify.terms import build, chance, linear
from verify.terms.claim import Hypothesis
from verify.terms.term import Term, variable
from verify.text.declarations import MATRICES, Declared, Kind
from verify.text.functions import FUNCTIONS, SHARED
from verify.text.grammar import Node, first, rule, ungrouped
from verify.text.limits import VARIABLES, literal
from verify.text.names import factors, greek, is_symbol, spelt, unabridged
from verify.text.reader import CONSTANTS, Reader
from verify.text.relations import Link, is_symmetric, noun, related, zero_vector
from verify.text.tokens import Piece


class Computed(NamedTuple):
    """A sequence that is random because it is computed from something random."""

    first: int  # the terms before this one are free, and not random
    lag: int | None  # term k depends on random sequences up to index k + lag; None if on none


@dataclass
class Inferred:
    """What one reading of a statement finds out for the next. Keys are `spelt` names."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    computed: dict[str, Computed] = field(default_factory=dict)
    derived: set[str] = field(default_factory=set)  # random variables made from random sequences
    lengths: set[Term] = field(default_factory=set)
    identity: bool = False  # whether `I` is the identity matrix


class Rule(NamedTuple):
    """A condition that may say what `head` is, in terms of `sources`."""

    place: Piece
    sign: str  # of the relation, or "in" for a membership
    head: Term
    sources: tuple[Term, ...]
    firsts: dict[Term, Term]  # where the indices that it ranges over begin

    @property
    def determines(self) -> bool:
        return self.sign in ("==", "in")


class Scope(Reader):
    """One reading of a statement, in which a new name is a new variable."""

    def __init__(self, pieces: Mapping[str, Piece], declared: Declared, inferred: Inferred) -> None:
        super().__init__()
        self.declared, self.inferred = declared, inferred
        self.pieces = pieces  # where each name is first typed
        self.typed = {key: str(piece) for key, piece in pieces.items()}
        self.recursive: set[str] = set()  # the undeclared sequences
        self.used: dict[str, Piece] = {}
        self.made: dict[str, Kind] = {}  # the variables that the reader brought in
        self.definitions: dict[str, Hypothesis] = {}  # of proximal maps and the like
        self.implied: list[Link] = []  # conditions that go without saying
        self.rules: list[Rule] = []
        self.firsts: dict[Term, Term] = {}  # of the condition that is being read
        self.defining = False  # whether that is a condition, and not the claim or an event
        self.size: Term | None = None  # the dimension, once something depends on it

    def kind(self, key: str) -> Kind:
        tables = self.declared.kinds, self.inferred.kinds, self.made
        return next((table[key] for table in tables if key in table), Kind())

    def symbol(self, key: str) -> Term:
        """The variable itself: a function, if it is a sequence or is random."""
        kind = self.kind(key)
        called = kind.random or kind.sequence or key in self.recursive
        return variable(self.typed[key], "fun " * called + kind.sort)

    def use(self, name: Piece) -> str:
        self.used.setdefault(spelt(name), name)
        if len(self.used) > VARIABLES:
            name.refuse(f"there are too many variables: the limit is {VARIABLES}")
        return spelt(name)

    def new(self, place: Node, kind: Kind, *names: str) -> Piece:
        """A variable that no text mentions, called by the first of `names` that is not taken."""
        numbered = (f"{names[0]}{k}" for k in count(1))
        name = next(n for n in chain(names, numbered) if n not in self.typed)
        self.typed[name], self.made[name] = name, kind
        return Piece.of("NAME", name, first(place).source, first(place).at)

    def is_variable(self, name: str) -> bool:
        if name == "T":  # which may also be a transpose
            return name in self.used or name in self.inferred.kinds or name in self.declared.words
        return self.kind(name) != Kind() and not self.kind(name).sequence

    def free(self, name: Piece) -> Term:
        key = spelt(name)
        kind = self.kind(key)
        if key == "I" and self.inferred.identity:
            return linear.identity(self.dimension())
        if key in self.recursive or kind.sequence:
            name.refuse(f"`{name}` is a sequence: write {name}(n)")
        if not kind.is_value:
            how = f"`x in {name}`" if kind.values == "convex set" else f"{name}(x)"
            name.refuse(f"`{name}` is declared `{kind}`, and is no value: write {how}")
        self.use(name)
        if key == "T":
            self.inferred.kinds.setdefault(key, Kind())
        if self.counting and key not in self.declared.kinds and kind == Kind():
            self.inferred.kinds[key] = Kind("integer")
        return self.symbol(key)(chance.outcome) if kind.random else self.symbol(key)

    def as_index(self, name: Piece) -> None:
        with self.reading_integers(True):
            self.value(name)

    def term(self, name: Piece, index: Term) -> Term:
        """Of a sequence."""
        key = spelt(name) if spelt(name) in self.recursive else self.use(name)
        computed = self.inferred.computed.get(key)
        if not (computed or self.kind(key).random):
            return self.symbol(key)(index)
        value = self.symbol(key)(index, chance.outcome)
        is_first = computed is not None and index.op == "num" and index.data < computed.first
        return chance.fixed_value(value) if is_first else value

    def wants_matrix(self, t: Term) -> None:
        if "I" not in self.declared.words and noun(t) == "number" and variable("I") in t.free:
            self.inferred.identity = True

    def adopt(self, node: Node, sort: str, *sources: Term) -> None:
        """If `node` is an undeclared name, give it this sort; and make it random if a source is."""
        node = ungrouped(node)
        if rule(node) != "NAME" or node in (*CONSTANTS, "inf"):
            return
        key, random = spelt(node), any(map(chance.is_random, sources))
        old = self.kind(key)
        if key in self.declared.kinds or key in self.bound and random:
            if random and not old.random and old.is_value and old.sort in ("vector", "matrix"):
                node.refuse(f"`{node}` is fixed, and this makes it random: declare `{node} random`")
        elif not (key == "I" and sort == "matrix") and (random or sort not in ("int", "real")):
            symmetric = sort == "matrix" and is_symmetric(sources[0], self.is_declared_symmetric)
            random |= old.random
            values = "symmetric" if symmetric and not random else sort.replace("int", "real")
            self.inferred.kinds[key] = Kind(values, random)

    def vector(self, node: Node) -> Term:
        """The value of what must be a vector. An undeclared name becomes one."""
        self.adopt(node, "vector")
        with self.reading_integers(False):
            value = zero_vector(self.value(node))
        if noun(value) != "vector":
            for x in sorted(x.name for x in value.free if spelt(x.name) in self.recursive):
                first(node).refuse(f"`{x}` is not declared: write `{x} sequence of vectors`")
            first(node).refuse(
                f"a vector is needed here, not a {noun(value)}: declare `x vector`, "
                "or `g real function` for a function of a number"
            )
        return value

    def dimension(self) -> Term:
        if self.size is not None:
            return self.size
        size, lengths = self.declared.dimension, self.inferred.lengths
        if size is not None and rule(size) == "NUMBER":
            self.size = literal(size)
            if self.size is build.ZERO:
                size.refuse("a dimension is at least 1: write another")
        elif size is not None:
            bound, self.bound = self.bound, {}
            try:
                self.size = self.whole(size)
            finally:
                self.bound = bound
        elif len(lengths) == 1:
            (self.size,) = lengths
        else:
            place = next(iter(self.used.values()), None) or Piece.of("NAME", "I", "I", 0)
            if lengths:
                names = " or ".join(sorted(f"`{n}`" for n in lengths))
                place.refuse(f"the dimension may be {names}: name it, as in `x in R^d`")
            self.size = self.symbol(self.use(self.new(place, Kind("integer"), "d", "dim")))
        return self.size

    def is_declared_symmetric(self, matrix: Term) -> bool:
        return matrix.op == "var" and self.kind(spelt(matrix.name)).values in MATRICES[1:]

    def imply(self, left: Term, sign: str, right: Term) -> None:
        self.implied.append(related(left, sign, right, self))

    def check_names(self) -> None:
        """Refuse a variable that was probably meant as something else. A declaration settles it."""
        declared = {*self.declared.kinds, *self.made}
        declared |= {key for key, kind in self.inferred.kinds.items() if kind.sort != "int"} - {"T"}
        known = {*self.used, *self.indices, *declared}
        for key, name in self.used.items():
            if key in self.indices:
                name.refuse(f"`{name}` is the index of a sum, and has no value here: rename one")
            if key in declared:
                continue
            otherwise = f"or declare `{name} {self.kind(key)}`"
            if twins := [k for k in known if k != key and unabridged(k) == unabridged(key)]:
                name.refuse(f"`{name}` may be `{self.typed[twins[0]]}`: spell it so, {otherwise}")
            if not is_symbol(name) and (parts := factors(name, {*known, *greek(name), "pi"})):
                name.refuse(f"`{name}` may be a product: write `{'*'.join(parts)}`, {otherwise}")
            calls = [f for f in FUNCTIONS - SHARED if key.startswith(f) and self._operand(key, f)]
            if calls:
                name.refuse(f"`{name}` may be a call: write {max(calls, key=len)}(…), {otherwise}")
            stem, index = re.split(r"[_']|$", str(name))[0], key.partition("_")[2]
            if stem != name and self.kind(spelt(stem)).sequence:
                name.refuse(f"`{name}` is a name of its own: write {stem}(k), {otherwise}")
            array = self.kind(spelt(stem)).values in ("vector", *MATRICES)
            if array or index in self.letters or (index and spelt(stem) in self.recursive):
                name.refuse(
                    f"`{name}` is a name of its own: write x[k] or transpose(A), {otherwise}"
                )

    def _operand(self, key: str, function: str) -> bool:
        """Whether `key` is like `logn`, `sqrt2` or `sin2x`."""
        rest = key.removeprefix(function).lstrip("0123456789")
        return not is_symbol(function) and (not rest or rest in self.used)
