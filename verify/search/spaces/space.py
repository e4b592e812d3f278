"""The plain space of instances, from which the others inherit."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from verify.library.convex.curved import curved
from verify.numeric.instance import Instance, Shape
from verify.numeric.ranges import constant, ranges
from verify.search.entries import entrywise
from verify.search.unknowns import Unknowns
from verify.terms.build import ONE, Law, lam, pick, rows, vec
from verify.terms.claim import Claim, Hypothesis
from verify.terms.classes import Curvature, Recurrence
from verify.terms.linear import dimension_of
from verify.terms.properties import has_dimension
from verify.terms.sorts import BINDERS, element
from verify.terms.term import Term, fresh, substitute, subterms, term, variable

GENERIC = "generic"
SIZES = (1, 2, 3, 4, 6)  # dimensions, and atoms of a law
WIDE = 16  # a further dimension in which each entry is free; `long_vectors` goes on from there
LENGTHS = (12, 90, 3000)  # how far the number of terms or of steps goes beyond its least value
MOST_TERMS = 10_000  # of sums within sums


@cache
def nesting(t: Term, around: frozenset[Term] = frozenset()) -> int:
    """The depth of sums within sums. Partial sums of one series cost no more than the whole."""
    if t.op not in ("sum", "prod"):
        return max((nesting(arg, around) for arg in t.args), default=0)
    x, span, body = t.args
    running = around and around.isdisjoint(span.args[0].free | (body.free - {x}))
    return (not running) + nesting(body, around | {x})


@dataclass
class Draft:
    """An instance that is being built, with the unknown numbers that its symbols are made of."""

    instance: Instance
    symbols: Sequence[Term]  # of the claim, whose names are taken
    numbers: list[Term] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)  # on the numbers, beyond the claim's own
    wanted: list[Term] = field(default_factory=list)  # parts of the claim's own, to be built in
    later: dict[Term, Term] = field(default_factory=dict)  # meanings that refer to themselves
    # A hypothesis in other words, which say more plainly what it asks of the numbers.
    restated: dict[Term, Term] = field(default_factory=dict)
    solved: set[Term] = field(default_factory=set)  # the equations that hold by construction
    variants: list[str] = field(default_factory=list)  # of the shape, which would change it

    @property
    def dimension(self) -> int:
        return int(self.instance.shape.get("dimension", 1))

    def number(self, name: str, sort: str = "real") -> Term:
        """A new unknown. It becomes a knob, unless an equation is solved for it."""
        self.numbers.append(fresh(variable(name, sort), *self.symbols, *self.numbers))
        return self.numbers[-1]

    def still_asked(self, p: Term) -> Term:
        """A hypothesis as it is restated, less its parts that are built in."""
        if p.op != "and":
            return self.restated.get(p, p)
        return Term(
            "and",
            tuple(self.still_asked(q) for q in p.args if q not in self.instance.built_in) or p.args,
        )

    def drawn(self, name: str, sort: str) -> Term:
        """Any number, vector or square matrix."""
        if sort not in ("vector", "matrix"):
            return self.number(name)
        inner, join = ("real", vec) if sort == "vector" else ("vector", rows)
        return join(*(self.drawn(f"{name}_{k}", inner) for k in range(1, self.dimension + 1)))


class Space:
    """Numbers, vectors, symmetric matrices, finite laws with random variables on them, sequences
    that are given by a recursion, and functions of bounded curvature.

    A subclass chooses its `shapes`, and may say how one grows (`larger`). It overrides `define` to
    build some symbols in its own way, or `build` to build them all.
    """

    def __init__(self, claim: Claim) -> None:
        self.claim, self.symbols = claim, claim.symbols
        self.said = claim.propositions
        self.inside = list(subterms(*self.said))
        every: list[Hypothesis] = [*claim.hypotheses.values(), *claim.dropped.values()]
        self.sequences = [h for h in claim.hypotheses.values() if isinstance(h, Recurrence)]
        self.functions = dict.fromkeys(h.function for h in every if isinstance(h, Curvature))
        self.size = dimension_of(claim.assumptions)
        self.dimensions = self._dimensions()
        self.counts = [x for x in self._counts() if x not in self.dimensions]

    def _dimensions(self) -> set[Term]:
        """Unless the claim names one, the n of `sum(x[k], k=1..n)` is the dimension of x."""
        if self.size is not None:
            return set(self.size.free)
        found = {t.args[0] for t in self.inside if t.op in ("space", "signs")}
        for t in self.inside:
            if t.op in BINDERS and t.args[1].op == "range":
                entries = (u for u in subterms(t.args[2]) if u.op == "entry")
                if any(t.args[0] in u.args[1].free for u in entries):
                    found |= t.args[1].args[1].free
        return {x for x in self.symbols if x in found and x.sort == "int"}

    def _counts(self) -> list[Term]:
        """The integers that count terms of a sum, draws of a sample, or steps of a recursion."""
        sequences = {h.symbol for h in self.sequences}
        found = [t for t in self.inside if t.op in ("range", "sample")]
        found += [t for t in self.inside if t.op == "apply" and t.args[0] in sequences]
        return [x for x in self.symbols if x.sort == "int" and any(x in t.free for t in found)]

    def _is_about_entries(self) -> bool:
        """Whether the claim sums over the entries of vectors, and has nothing costlier."""
        plain = all(x.sort in ("int", "real", "vector") for x in self.symbols)
        return plain and bool(self.dimensions) and not self.counts

    def shapes(self) -> list[Shape]:
        """Smallest first. Dimension, atoms and length grow together, not in every combination."""
        axes: dict[str, list[int]] = {}
        if self.functions or any(x.sort.endswith(("vector", "matrix")) for x in self.symbols):
            indices = [t.args[1] for t in self.inside if t.op == "entry"]
            box = ranges(self.dimensions, self.claim.assumptions).values()
            least = max(
                [1, *(k.data for k in indices if k.op == "num"), *(k.low or 1 for k in box)]
            )
            axes["dimension"] = [d for d in SIZES if d > least]
            axes["dimension"].insert(0, min(int(least), 100))
            widest = min([WIDE, *(int(k.high) for k in box if k.high is not None)])
            if widest > axes["dimension"][-1] and self._is_about_entries():
                axes["dimension"].append(widest)
            if self.size is not None and self.size.op == "num":
                axes["dimension"] = [min(int(self.size.data), 100)]
        if any(x.sort.startswith("law") for x in self.symbols):
            axes["atoms"] = list(SIZES)
        if self.counts:
            most = round(MOST_TERMS ** (1 / max(1, *map(nesting, self.said))))
            start = max(k.low or 0 for k in ranges(self.counts, self.claim.assumptions).values())
            lengths = LENGTHS if start < LENGTHS[-1] else LENGTHS[:1]  # else each is costly
            axes["length"] = sorted({min(length, most) for length in lengths})
        steps = range(max(map(len, axes.values()), default=1))
        return [{key: sizes[min(k, len(sizes) - 1)] for key, sizes in axes.items()} for k in steps]

    def larger(self, shape: Shape) -> Shape | None:
        """The shape to try next if this one has a higher ratio than the one that it grew from.
        That is how a ratio that rises with a length or a dimension is followed."""
        return None

    def instances(self) -> Iterator[Instance]:
        """One for each shape, and one for each variant of it that `build` names. They end at the
        first that leaves a symbol of the claim without a meaning."""
        for plain in self.shapes():
            shapes = [plain]
            for shape in shapes:
                instance, variants = self._made(shape)
                if instance is None:
                    return
                yield instance
                shapes += [new for v in variants if (new := {**shape, v: True}) not in shapes]

    def _made(
        self, shape: Shape, smaller: Instance | None = None
    ) -> tuple[Instance | None, list[str]]:
        instance = Instance(GENERIC, shape, self.claim.dropped, smaller=smaller)
        variants = self.build(instance)
        if (larger := self.larger(shape)) is not None:
            instance.larger = cache(lambda: self._made(larger, instance)[0])
        whole = all(instance.has(x) for p in self.said for x in p.free)
        return instance if whole else None, variants

    def define(self, draft: Draft) -> None:
        """Say what some symbols are. `build` sees to those that are left."""

    def build(self, instance: Instance) -> list[str]:
        """Fill the instance in, for its shape. Returns the variants that would change it: `tied`
        unknowns, the `negative` roots of its equations (see `unknowns`), or `singular` matrices."""
        draft = Draft(instance, self.symbols)
        for x in self.dimensions:
            instance.define(x, draft.dimension)
        instance.builds_in(*(p for p in self.claim.assumptions if has_dimension.read(p)))
        self.define(draft)
        self._arrays(draft)
        self._vectors_and_laws(draft)
        variants = self._numbers(draft)
        for symbol, meaning in draft.later.items():
            instance.define(symbol, meaning)
        self._functions(instance, draft.dimension)
        return variants + draft.variants

    def _arrays(self, draft: Draft) -> None:
        """The matrices, and the vectors that have an equation to meet."""
        if any(x.sort in ("vector", "matrix") and not draft.instance.has(x) for x in self.symbols):
            from verify.search.spaces.matrices import Matrices

            given = Matrices(draft, self.claim.assumptions, self.said)
            given.solve_equations()
            for x in given.free("vector"):
                if (size := given.size(x, rational=True)) is not None:
                    given.scale(x, draft.drawn(x.name, x.sort), size)
            given.build()

    def _vectors_and_laws(self, draft: Draft) -> None:
        instance, weights = draft.instance, list[Term]()
        places = range(1, instance.shape.get("atoms", 1) + 1)
        for x in (x for x in self.symbols if not instance.has(x)):
            if x.sort == "vector":
                instance.define(x, draft.drawn(x.name, x.sort))
            elif x.sort in ("law point", "law real", "law vector"):
                names = (fresh(variable(f"weight{k}"), *self.symbols, *weights) for k in places[1:])
                odds = [instance.positive(name) for name in names]
                weights += odds
                sort = element(x.sort)
                values = [
                    k if sort == "point" else draft.drawn(f"{x.name}_{k}", sort) for k in places
                ]
                instance.define(x, Law([ONE, *odds], values))
            elif x.sort in ("fun real", "fun vector") and self._is_random(x):
                atom = variable("atom", "int")
                outcomes = [draft.drawn(f"{x.name}_{k}", element(x.sort)) for k in places]
                instance.define(x, lam(atom, pick(atom, *outcomes)))

    def _numbers(self, draft: Draft) -> list[str]:
        """Solve the equations, and make knobs of the numbers that are left."""
        instance, shape, own = draft.instance, draft.instance.shape, draft.conditions
        numbers = [x for x in self.symbols if x.sort in ("int", "real") and not instance.has(x)]
        meanings = dict(instance.definitions)
        written_out = {
            p: entrywise(draft.still_asked(p), meanings)
            for p in self.claim.assumptions
            if p not in instance.built_in
        }
        conditions = [q for parts in written_out.values() for q in parts or ()]
        conditions += draft.wanted
        limits = self._size_limits(numbers, conditions, draft.dimension, shape.get("length", 0))
        conditions += own + limits
        solver = Unknowns(instance, numbers + draft.numbers, conditions, "negative" in shape)
        solver.solve()
        draft.solved = solver.solved
        can_tie = solver.make_knobs("tied" in shape)
        instance.provisos += [p for p in own if not p.free <= instance.knobs.keys()]
        solved = (
            p for p, parts in written_out.items() if parts and solver.solved.issuperset(parts)
        )
        instance.builds_in(*solved)
        return ["tied"] * can_tie + ["negative"] * solver.has_negative_root

    def _is_random(self, f: Term) -> bool:
        calls = [t for t in self.inside if t.op == "apply" and t.args[0] is f]
        return {tuple(arg.sort for arg in t.args[1:]) for t in calls} == {("point",)}

    def _size_limits(
        self, numbers: list[Term], conditions: list[Term], dimension: int, length: int
    ) -> list[Term]:
        """Bounds that keep counts small enough to enumerate, and indices inside their vectors."""
        found = []
        for x, knob in ranges(self.counts, conditions).items():
            low = knob.low if knob.low is not None else min(knob.high or 0, 0) - length
            found += [x >= low, x <= self._last_count(x, int(max(low, 0)), length)]
        for t, x in product(self.inside, numbers):
            if t.op == "entry" and t.args[1] is x:
                found += [x >= 1, x <= dimension]
        return found

    def _last_count(self, x: Term, first: int, length: int) -> int:
        """Less than `first + length` where a sum runs to the likes of x^2 or 2^x."""
        spans = [t.args[1] - t.args[0] for t in self.inside if t.op == "range" and t.free == {x}]

        def is_too_long(more: int) -> bool:
            ends = (
                substitute(s, {x: term(first + more)}) - substitute(s, {x: term(first)})
                for s in spans
            )
            return any(constant(gain) > max(4 * length, 100) for gain in ends)

        return first + max(1, bisect_left(range(length + 1), True, key=is_too_long) - 1) * (
            length > 0
        )

    def _functions(self, instance: Instance, dimension: int) -> None:
        for h in (h for h in self.sequences if not instance.has(h.symbol)):
            instance.define(h.symbol, h.meaning)
            instance.builds_in(h)
        given = [h for h in self.claim.hypotheses.values() if isinstance(h, Curvature)]
        for f in (f for f in self.functions if not instance.has(f.value)):
            curved(instance, f, dimension, *(h for h in given if h.function == f))
