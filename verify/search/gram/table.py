"""A configuration as a witness: a table with the value of each call that the claim makes."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq

from verify.kernel.algebra import normal
from verify.kernel.ring import rational
from verify.kernel.witness import Witness
from verify.numeric.arrays import Array
from verify.numeric.instance import Instance, Picture
from verify.prove.gram.model import calls_in
from verify.prove.gram.rounding import ROUNDED
from verify.prove.gram.sampled import Sampled, zeros
from verify.prove.gram.worst import Configuration
from verify.search.gram.names import Row, name_of, name_of_operator
from verify.search.gram.picture import Points, curve, picture
from verify.terms import maps
from verify.terms.build import ZERO, vec
from verify.terms.declared import membership_in
from verify.terms.interpolation import slope_symbol
from verify.terms.linear import dimension_of
from verify.terms.term import Term, skeleton, term

FAMILY = "worst case"


def _levelled(sampled: Sampled, at: Configuration) -> Configuration:
    """With each function's least value at 0, if only differences of its values count."""
    model, values = sampled.model, at.values.copy()
    if not all(t.op == "apply" for t in model.values):
        return at
    blocks = sampled.blocks([*sampled.rows, *model.goals])
    for f in (f for f in model.classes.said if f.sort == maps.FUNCTION):
        own = np.array([t.args[0] is f for t in model.values], int)
        if own.any() and not any((own[b.values] @ b.floats[1]).round(12).any() for b in blocks):
            values[own > 0] -= min(values[own > 0])
    return Configuration(at.atoms, values)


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

    # For a reader

    def _entries(self, v: Term) -> Array:
        return np.asarray(
            self.sampled.coordinates(self.model.span.linear(v)) @ self.at.atoms + fmpq(0)
        )

    @cached_property
    def on_a_line(self) -> dict[Term, list[Row]]:
        """The rows of each function, if they have one dimension."""
        classes, found = self.model.classes, dict[Term, list[Row]]()
        functions = [f for f in classes.said if f.sort == maps.FUNCTION and f in self.model.calls]
        for f in functions if self.at.atoms.shape[1] == 1 else ():
            cells = list(self.of_function(f))
            for (call, value), (_, slope) in zip(cells[::2], cells[1::2]):
                u = slope.args[0].data if slope.op == "vec" else rational(self._entries(slope)[0])
                found.setdefault(f, []).append(
                    (rational(self._entries(call.args[1])[0]), u, value.data)
                )
        return found

    @cached_property
    def operators(self) -> dict[Term, tuple[Array, Array]]:
        """The points of each operator, and its values there."""
        classes, found = self.model.classes, dict[Term, tuple[Array, Array]]()
        for F in (F for F in classes.said if F.sort in (maps.OPERATOR, maps.SET_VALUED)):
            pairs = [
                *classes.rows[F],
                *((c.args[1], c) for c in self.calls if c.args[0] is F and c.sort == "vector"),
            ]
            sides = [np.array([*map(self._entries, side)]).astype(float) for side in zip(*pairs)]
            found |= {F: (sides[0], sides[1])} if sides else {}
        return found

    def _curvatures(self, f: Term) -> list[Fraction | None]:
        bounds = (self.model.classes.best(f, quality) for quality in ("low", "high"))
        return [bound and rational(self.sampled.sample(bound[0])) for bound in bounds]

    def named(self) -> Iterator[str]:
        names = {}
        for f, rows in self.on_a_line.items():
            low, high = self._curvatures(f)
            names[f] = name_of(rows, high, low == 0)
        if self.at.atoms.shape[1] <= 2:
            names |= {F: name_of_operator(*pair) for F, pair in self.operators.items()}
        return (f"Here {f.name} {name}." for f, name in names.items() if name)

    def drawn(self) -> Picture | None:
        lines, marks = dict[str, Points](), dict[str, Points]()
        for f, rows in self.on_a_line.items():
            low, high = (None if c is None else float(c) for c in self._curvatures(f))
            lines[f.name] = curve(np.array(rows, float), low, high)
            marks.setdefault("the points that occur", []).extend(
                (float(x), float(fx)) for x, _, fx in rows
            )
        for F, (points, values) in self.operators.items() if self.at.atoms.shape[1] == 1 else ():
            lines[F.name] = sorted(zip(points[:, 0], values[:, 0]))
            marks.setdefault("the points that occur", []).extend(lines[F.name])
        if self.at.atoms.shape[1] == 1:
            return picture("x", lines, marks) if lines else None
        slopes = {g for rows in self.model.classes.rows.values() for _, g in rows}
        terms = [c for c in self.calls if c.sort == "vector" and c.args[-1].op == "num"]
        for c in sorted((c for c in terms if c not in slopes), key=lambda c: c.args[-1].data):
            lines.setdefault(c.args[0].name, []).append(tuple(self._entries(c)[:2].astype(float)))
        for v in (v for v in self.model.given.claim.symbols if v.sort == "vector"):
            marks[v.name] = [tuple(self._entries(v)[:2].astype(float))]
        marks = {"iterates": [p for path in lines.values() for p in path], **marks}
        return picture("the first two coordinates", lines, marks) if lines else None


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
    table = _Table(sampled, at if formulas else _levelled(sampled, at), sides)
    for name, meaning in [*table.entries(), *[(size, term(least))] * (size.op == "var")]:
        if skeleton(name) not in listed and not (name.args and name.args[0] in formulas):
            listed.add(skeleton(name))
            instance.definitions[name] = meaning
    instance.definitions |= formulas
    if not formulas:
        instance.words += table.named()
        instance.picture = table.drawn()
    return Witness(instance, {})
