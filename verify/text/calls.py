"""What a name before a bracket means in a statement. A declaration overrides other meanings."""

from verify.terms import build
from verify.terms.term import Term
from verify.text import functions, maps, probability
from verify.text.declarations import FUNCTIONS, MATRICES
from verify.text.grammar import RELATIONS, Node, first, rule, ungrouped
from verify.text.names import spelt
from verify.text.relations import noun
from verify.text.scope import Scope
from verify.text.tokens import Piece

_IN_CONDITIONS = {
    "diam": "`diam(C) <= D`",
    "lmo": "`s in lmo(C, g)`",
    "argmin": "`xs = argmin(f)`",
    "subgrad": "`g in subgrad f(x)`",
}
CALLS = (*maps.CALLS, *_IN_CONDITIONS, "dim", "O", "indicator", "cases")


def _refuse_set(name: Piece) -> None:
    name.refuse(f"`{name}` has no value of its own: write {_IN_CONDITIONS[name]} as a condition")


def _cases(test: Term, if_so: Term, if_not: Term) -> Term:
    """With one relation in each test, so that a value need be defined only where it is taken."""
    if test.op not in ("and", "or"):
        return build.where(test, if_so, if_not)
    for part in test.args[::-1]:
        chosen = _cases(part, if_so, if_not)
        if_so, if_not = (chosen, if_not) if test.op == "and" else (if_so, chosen)
    return chosen


class FullReader(Scope):
    def _prefixed(self, prefix: Piece, name: Piece, *rest: Node) -> Term:
        if prefix == "subgrad":
            _refuse_set(prefix)
        return maps.gradient(self, name, rest[1].children[::2])

    def _declared(self, name: Piece, opener: Piece, inside: Node) -> Term | None:
        key, args = spelt(name), inside.children[::2]
        kind = self.kind(key)
        if key in self.bound:
            is_vector = self.bound[key].sort == "vector" and opener == "["
            return self.entry(self.bound[key], opener, inside) if is_vector else None
        if key in self.recursive or kind.sequence:
            if args[1:]:
                name.refuse(f"`{name}` takes one index: write {name}(k), or {name}(k)[i]")
            return self.term(name, self.whole(args[0]))
        if not kind.is_value:
            return maps.applied(self, name, args)
        if kind.values in ("vector", *MATRICES) and name not in probability.CALLS:
            if opener == "[":
                return self.entry(self.value(name), opener, inside)
            if name not in functions.FUNCTIONS and kind.values == "vector":
                name.refuse(
                    f"`{name}` is a vector: write {name}[i] for an entry, "
                    f"or declare `{name} sequence of vectors`"
                )
            return None
        if kind.values == "vector" and opener == "[" and rule(args[0]) != "chain":
            return self.entry(self.value(name), opener, inside)
        for function in {name.removeprefix("grad_"), name.removesuffix("'")} - {str(name)}:
            if self.kind(spelt(function)).values in FUNCTIONS:
                return maps.gradient(self, Piece.of("NAME", function, name.source, name.at), args)
        return None

    def _call(self, name: Piece, opener: Piece, inside: Node, closer: Piece) -> Term:
        if (value := self._declared(name, opener, inside)) is not None:
            return value
        args = inside.children[::2]
        if name not in (*CALLS, *probability.CALLS):
            return super()._call(name, opener, inside, closer)
        with self.reading_integers(False):
            if name in probability.CALLS:
                return probability.averaged(self, name, inside)
            if name in maps.CALLS:
                return maps.called(self, name, args)
            if name == "indicator":
                return build.indicator(probability.event(self, name, inside.children))
            if name == "cases":
                if len(args) != 3 or rule(ungrouped(args[0])) not in (*RELATIONS, "group"):
                    name.refuse("`cases` takes a test and two numbers: write cases(x > 0, x, 0)")
                return _cases(probability.event(self, name, args[:1]), *map(self.number, args[1:]))
            if name in _IN_CONDITIONS:
                _refuse_set(name)
            if args[1:]:
                name.refuse(f"`{name}` takes one argument: write {name}(x)")
            return build.O(self.number(args[0])) if name == "O" else self._dim(args[0])

    def _dim(self, node: Node) -> Term:
        if rule(node) == "NAME" and self.kind(spelt(node)).has_entries:
            shape = self.kind(spelt(node)).sort
        else:
            shape = noun(self.value(node))
        if shape not in ("vector", "matrix"):
            first(node).refuse("only a vector or a matrix has a dimension: declare `x vector`")
        return self.dimension()
