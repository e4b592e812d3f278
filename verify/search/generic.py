"""The family that is read off a claim's own statement, for a claim that names none."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from verify.library.convex.curved import curved
from verify.library.matrices import ordered_matrices
from verify.numeric.instance import Instance, Shape
from verify.numeric.ranges import ranges
from verify.search.entries import entrywise
from verify.search.unknowns import Unknowns
from verify.terms.build import ONE, Law, lam, pick, vec
from verify.terms.claim import Claim, Hypothesis
from verify.terms.classes import Curvature, Recurrence
from verify.terms.sorts import BINDERS, element
from verify.terms.term import Term, fresh, subterms, variable

GENERIC = "generic"
SIZES = (1, 2, 3, 4, 6)  # dimensions, and atoms of a law
WIDE = 32  # a further dimension, for a constant that should have grown with it
LENGTHS = (12, 90, 3000)  # how far the number of terms or of steps goes beyond its least value
MOST_TERMS = 10_000  # of sums within sums


@cache
def _nesting(t: Term) -> int:
    """The depth of sums within sums."""
    return (t.op == "sum") + max(map(_nesting, t.args), default=0)


class Generic:
    """Numbers, vectors, symmetric matrices, finite laws with random variables on them, sequences
    that are given by a recursion, and functions of bounded curvature."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.symbols = claim, claim.symbols
        self.said = [claim.conclusion, *claim.also, *claim.assumptions]
        self.inside = list(subterms(*self.said))
        every: list[Hypothesis] = [*claim.hypotheses.values(), *claim.dropped.values()]
        self.sequences = [h for h in claim.hypotheses.values() if isinstance(h, Recurrence)]
        self.functions = dict.fromkeys(h.function for h in every if isinstance(h, Curvature))
        self.dimensions = self._dimensions()
        self.counts = [x for x in self._counts() if x not in self.dimensions]

    def _dimensions(self) -> set[Term]:
        """The n of `sum(x[k], k=1..n)` is the dimension of x."""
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
        if any(x.sort.startswith("law") for x in self.symbols):
            axes["atoms"] = list(SIZES)
        if self.counts:
            most = round(MOST_TERMS ** (1 / max(1, *map(_nesting, self.said))))
            start = max(k.low or 0 for k in ranges(self.counts, self.claim.assumptions).values())
            lengths = LENGTHS if start < LENGTHS[-1] else LENGTHS[:1]  # else each is costly
            axes["length"] = sorted({min(length, most) for length in lengths})
        steps = range(max(map(len, axes.values()), default=1))
        return [{key: sizes[min(k, len(sizes) - 1)] for key, sizes in axes.items()} for k in steps]

    def instances(self) -> Iterator[Instance]:
        """One for each shape, and more with its unknowns tied or with the negative roots of its
        equations (see `unknowns`), where it has such. There are none if the claim has a symbol of
        another kind."""
        for plain in self.shapes():
            shapes = [plain]
            for shape in shapes:
                instance = Instance(GENERIC, shape, self.claim.dropped)
                variants = self._build(instance, **shape)
                if not all(instance.has(x) for p in self.said for x in p.free):
                    return
                yield instance
                shapes += [new for v in variants if (new := {**shape, v: True}) not in shapes]

    def _build(
        self,
        instance: Instance,
        dimension: int = 1,
        atoms: int = 1,
        length: int = 0,
        tied: bool = False,
        negative: bool = False,
    ) -> list[str]:
        """Fill the instance in. Returns those of `tied` and `negative` that would change it."""
        unknowns = [x for x in self.symbols if x.sort in ("int", "real")]
        unknowns = [x for x in unknowns if x not in self.dimensions]
        numbers, own = list(unknowns), list[Term]()

        def new(name: str) -> Term:
            unknowns.append(fresh(variable(name), *self.symbols, *unknowns))
            return unknowns[-1]

        def drawn(name: str, sort: str) -> Term:
            entries = (new(f"{name}_{k}") for k in range(1, dimension + 1))
            return vec(*entries) if sort == "vector" else new(name)

        for x in self.dimensions:
            instance.define(x, dimension)
        weights, places = list[Term](), range(1, atoms + 1)
        for x in self.symbols:
            if x.sort == "vector":
                instance.define(x, drawn(x.name, x.sort))
            elif x.sort in ("law point", "law real", "law vector"):
                names = (fresh(variable(f"weight{k}"), *self.symbols, *weights) for k in places[1:])
                odds = [instance.positive(name) for name in names]
                weights += odds
                sort = element(x.sort)
                values = [k if sort == "point" else drawn(f"{x.name}_{k}", sort) for k in places]
                instance.define(x, Law([ONE, *odds], values))
            elif x.sort in ("fun real", "fun vector") and self._is_random(x):
                atom = variable("atom", "int")
                outcomes = [drawn(f"{x.name}_{k}", element(x.sort)) for k in places]
                instance.define(x, lam(atom, pick(atom, *outcomes)))
        own += ordered_matrices(instance, self.claim, dimension, new)
        meanings = dict(instance.definitions)
        written_out = {
            p: entrywise(p, meanings) for p in self.claim.assumptions if p not in instance.built_in
        }
        conditions = [q for parts in written_out.values() for q in parts or ()]
        conditions += own + self._size_limits(numbers, conditions, dimension, length)
        solver = Unknowns(instance, unknowns, conditions, negative)
        solver.solve()
        can_tie = solver.make_knobs(tied)
        instance.provisos += [p for p in own if not p.free <= instance.knobs.keys()]
        solved = (
            p for p, parts in written_out.items() if parts and solver.solved.issuperset(parts)
        )
        instance.builds_in(*solved)
        self._functions(instance, dimension)
        return ["tied"] * can_tie + ["negative"] * solver.has_negative_root

    def _is_random(self, f: Term) -> bool:
        calls = [t for t in self.inside if t.op == "apply" and t.args[0] is f]
        return all([arg.sort for arg in t.args[1:]] == ["point"] for t in calls)

    def _size_limits(
        self, numbers: list[Term], conditions: list[Term], dimension: int, length: int
    ) -> list[Term]:
        """Bounds that keep counts small enough to enumerate, and indices inside their vectors."""
        found = []
        for x, knob in ranges(self.counts, conditions).items():
            low = knob.low if knob.low is not None else min(knob.high or 0, 0) - length
            found += [x >= low, x <= max(low, 0) + length]
        for t, x in product(self.inside, numbers):
            if t.op == "entry" and t.args[1] is x:
                found += [x >= 1, x <= dimension]
        return found

    def _functions(self, instance: Instance, dimension: int) -> None:
        for h in self.sequences:
            instance.define(h.symbol, h.meaning)
            instance.builds_in(h)
        given = [h for h in self.claim.hypotheses.values() if isinstance(h, Curvature)]
        for f in self.functions:
            curved(instance, f, dimension, *(h for h in given if h.function == f))


def instances(claim: Claim) -> Iterator[Instance]:
    """Those of the claim's families, simplest first; or generic ones, if it has no family."""
    if not claim.families:
        return Generic(claim).instances()
    return (instance for family in claim.families for instance in family.instances(claim))
