"""A configuration as a witness: a table with the value of each call that the claim makes."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from verify.kernel.algebra import normal
from verify.kernel.ring import rational
from verify.kernel.witness import Witness
from verify.numeric.instance import Instance
from verify.prove.gram.model import calls_in
from verify.prove.gram.rounding import ROUNDED
from verify.prove.gram.sampled import Sampled
from verify.prove.gram.worst import Configuration
from verify.terms import maps
from verify.terms.build import ZERO, vec
from verify.terms.declared import membership_in
from verify.terms.interpolation import slope_symbol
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
            yield f(point), self.number(values.get(mark(point), f(point)))
            yield slope(point), self.vector(g, None if g.op in ("var", "apply") else g)

    def entries(self) -> Iterator[tuple[Term, Term]]:
        """Each after those that its formula holds."""
        given, classes = self.model.given, self.model.classes
        yield from given.values.items()
        yield from ((name, value) for name, value in self.model.fixed)
        functions = [f for f in list(classes.said) if f.sort == maps.FUNCTION]
        named = [x for x in given.claim.symbols if x.sort == "vector"]
        vectors = named + [c for c in self.calls if c.sort == "vector"]
        for v in sorted(vectors, key=lambda v: self.places.get(normal(v), -1)):
            yield v, self.vector(v)
        for f in functions:
            yield from self.of_function(f)
        yield from ((c, self.number(c)) for c in self.calls if c.sort == "real")


def tabulated(sampled: Sampled, at: Configuration, sides: Sequence[Term]) -> Witness:
    instance, listed = Instance(FAMILY, {"dimension": at.atoms.shape[1]}), set()
    for name, meaning in _Table(sampled, at, sides).entries():
        if skeleton(name) not in listed:
            listed.add(skeleton(name))
            instance.definitions[name] = meaning
    return Witness(instance, {})
