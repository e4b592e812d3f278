"""A configuration as a witness: a table with the value of each call that the claim makes."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from flint import fmpq

from verify.kernel.algebra import normal
from verify.kernel.ring import rational
from verify.kernel.witness import Witness
from verify.numeric.instance import Instance
from verify.prove.gram.model import calls_in
from verify.prove.gram.rounding import ROUNDED
from verify.prove.gram.sampled import Sampled, zeros
from verify.prove.gram.worst import Configuration
from verify.search.gram.names import name_of
from verify.terms import maps
from verify.terms.build import ZERO, vec
from verify.terms.declared import membership_in
from verify.terms.interpolation import slope_symbol
from verify.terms.linear import dimension_of
from verify.terms.term import Term, skeleton, term

FAMILY = "worst case"


class _Table:
    def __init__(self, sampled: Sampled, at: Configuration, sides: Sequence[Term]) -> None:
        self.sampled, self.at, self.model = sampled, at, sampled.model
        self.said = [*self.model.stated, *sides]
        for least, _ in self.model.classes.minima:
            self.said += [least.point, least.tilt]
        self.calls = list(calls_in(*self.said))
        equations = (p.args for p in self.model.stated if p.op == "eq")
        self.formulas = {skeleton(a): b for a, b in reversed([*equations])}
        self.places = {atom: k for k, atom in enumerate(self.model.span.ordered())}

    def vector(self, v: Term, formula: Term | None = None) -> Term:
        """Its entries, if they are rational; or else the formula that gives it."""
        coordinates = self.sampled.coordinates(self.model.span.linear(v))
        formula = self.formulas.get(skeleton(v)) if formula is None else formula
        long = any(x.height_bits() > ROUNDED for x in coordinates)
        if long and formula is not None and not self.sampled.sample.is_exact:
            return formula
        return vec(*(rational(x + fmpq(0)) for x in coordinates @ self.at.atoms))

    def number(self, t: Term) -> Term:
        place = self.model.values.get(normal(t))
        return ZERO if place is None else term(rational(self.at.values[place]))

    def of_function(self, f: Term) -> Iterator[tuple[Term, Term]]:
        """A value and a slope at each point of f, however the claim writes that point."""
        classes, mark = self.model.classes, self.model.span.mark
        said = classes.said[f]
        slope = said["gradient"][0][0] if said["gradient"] else slope_symbol(f)
        points = [c.args[1] for c in self.calls if c.args[0] in (f, slope)]
        points += [c for c in self.calls for symbol, _ in said["prox"] if c.args[0] is symbol]
        points += [m[1] for m in map(membership_in, self.model.stated) if m and m[0] is f]
        points += [least.point for least, _ in classes.minima if f in least.functions]
        values = {mark(c.args[1]): c for c in self.model.calls[f] if normal(c) in self.model.values}
        slopes = {mark(point): g for point, g in classes.subgradients(f)}
        for point in points:
            g = classes.balancing.get((f, point), slopes.get(mark(point), vec(0)))
            if not self.model.span.linear(g).keys() <= self.sampled.atoms.keys():
                g = vec(0)  # no inequality mentions it
            yield f(point), self.number(values.get(mark(point), f(point)))
            yield slope(point), self.vector(g, None if g.op in ("var", "apply") else g)

    def entries(self) -> Iterator[tuple[Term, Term]]:
        """Each after those that its formula holds."""
        given, classes = self.model.given, self.model.classes
        yield from given.values.items()
        yield from ((name, value) for name, value in self.model.fixed)
        called = [c.args[0] for c in self.calls if c.args[-1].sort == "vector"]
        functions = [f for f in dict.fromkeys([*classes.said, *called]) if f.sort == maps.FUNCTION]
        named = [x for x in given.claim.symbols if x.sort == "vector"]
        vectors = named + [c for c in self.calls if c.sort == "vector"]
        for v in sorted(vectors, key=lambda v: self.places.get(normal(v), -1)):
            yield v, self.vector(v)
        for f in functions:
            yield from self.of_function(f)
        yield from ((c, self.number(c)) for c in self.calls if c.sort == "real")

    def named(self) -> Iterator[str]:
        classes, sample = self.model.classes, self.sampled.sample
        for f in [f for f in classes.said if f.sort == maps.FUNCTION and f in self.model.calls]:
            cells = [meaning for _, meaning in self.of_function(f)]
            points = [self.vector(name.args[1]) for name, _ in self.of_function(f)][::2]
            rows = [
                (x.args[0].data, g.args[0].data, fx.data)
                for x, fx, g in zip(points, cells[::2], cells[1::2])
            ]
            low, high = (classes.best(f, quality) for quality in ("low", "high"))
            is_convex = low is not None and sample(low[0]) == 0
            if rows and (
                name := name_of(rows, rational(sample(high[0])) if high else None, is_convex)
            ):
                yield f"Here {f.name} can be {name}."


def tabulated(
    sampled: Sampled, at: Configuration, sides: Sequence[Term], formulas: Mapping[Term, Term]
) -> Witness:
    """`formulas` take the place of the tables of some symbols."""
    given, least = sampled.model.given, at.atoms.shape[1]
    size = dimension_of(given.claim.assumptions)
    size = given.values.get(size, size) if size is not None else term(least)
    if size.op == "num" and size.data > least:
        at = Configuration(
            np.hstack([at.atoms, zeros(len(at.atoms), int(size.data) - least)]), at.values
        )
    instance, listed = Instance(FAMILY, {"dimension": at.atoms.shape[1]}), set()
    table = _Table(sampled, at, sides)
    for name, meaning in [*table.entries(), *[(size, term(least))] * (size.op == "var")]:
        if skeleton(name) not in listed and not (name.args and name.args[0] in formulas):
            listed.add(skeleton(name))
            instance.definitions[name] = meaning
    instance.definitions |= formulas
    if not formulas and at.atoms.shape[1] == 1 and sampled.sample.is_exact:
        instance.words += table.named()
    return Witness(instance, {})
