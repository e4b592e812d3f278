"""Vectors and diagonal matrices of up to thousands of entries, for a constant that should have
grown with the dimension. The dimension is a knob, and a formula with a few more gives the entries.
"""

from collections.abc import Sequence
from contextlib import suppress

from verify.numeric.instance import Instance, Shape
from verify.numeric.ranges import ranges
from verify.search.spaces.space import Draft, Space, nesting
from verify.search.spaces.vectors import Arrays, arrays
from verify.terms.build import ONE, Range, all_of, exp, lam, maximum, total, unnamed, where
from verify.terms.claim import Claim
from verify.terms.entrywise import READERS, NotEntrywise, by_entries, diagonal, entry, tabulated
from verify.terms.forms import apart
from verify.terms.properties import is_symmetric
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, replace

FIRST, MOST = 64, 2000  # dimensions
MOST_SQUARED = 200  # where the work, or a counterexample's script, grows as its square


class LongVectors(Space):
    """The entries are `equal`; or they come in three `blocks` of equal ones, the first of which is
    a single spike; or they are `decaying`, as a power of the index times a geometric factor."""

    def __init__(self, claim: Claim) -> None:
        super().__init__(claim)
        self.named = self.size if self.size is not None else next(iter(self.dimensions), None)
        self.has_matrices = any(x.sort == "matrix" for x in self.symbols)
        self.applies = (
            all(x.sort in ("int", "real", "vector", "matrix") for x in self.symbols)
            and not any(t.op in ("outer", "rows", "space") for t in self.inside)
            and len(self.dimensions) <= 1
            and (self.has_matrices if self.named is None else self.named.op in ("var", "num"))
        )
        self.dimensions = set()  # so that it becomes a knob
        self.most = MOST_SQUARED if self.has_matrices or max(map(nesting, self.said)) > 1 else MOST

    def shapes(self) -> list[Shape]:
        low, high = 1, self.most
        if self.named is not None and self.named.op == "num":
            low = high = int(self.named.data)
        elif self.named is not None:
            knob = ranges([self.named], self.claim.assumptions)[self.named]
            low, high = int(knob.low or 1), min(high, int(knob.high or high))
        if not self.applies or not max(low, 8) <= high <= self.most:
            return []
        self.most, size = high, min(FIRST if low < FIRST else high, high)
        others = (self._shape(size, entries) for entries in ("blocks", "decaying"))
        return [self._shape(high, "equal"), *others]

    def _shape(self, size: int, entries: str) -> Shape:
        return {"dimension": size, "entries": entries} | ({"length": size} if self.counts else {})

    def larger(self, shape: Shape) -> Shape | None:
        if shape["dimension"] == self.most:
            return None
        return {**shape, **self._shape(self.most, shape["entries"])}

    def build(self, instance: Instance) -> list[str]:
        """With no variants: there are few knobs, and each shape is costly."""
        super().build(instance)
        return []

    def define(self, draft: Draft) -> None:
        given, instance = Arrays(draft, self.claim.assumptions), draft.instance
        d = draft.number("dimension", "int") if self.named is None else self.named
        draft.conditions += [d >= 3, d <= draft.dimension]
        (i,) = apart("i", "int", *self.symbols)
        entries, lengths = instance.shape["entries"], [d]
        if entries == "blocks":
            last = draft.number("block", "int")
            draft.conditions += [last >= 1, last < draft.dimension]
            instance.provisos.append(last < d)
            lengths = [ONE, last - 1, d - last]
        levels: dict[Term, list[Term]] = {}
        given.solve_equations()
        for x in given.free("vector", "matrix"):
            values = [draft.number(f"{x}_{k}") for k, _ in enumerate(lengths, 1)]
            formula = values[0]
            if entries == "blocks":
                formula = where(i <= 1, formula, where(i <= last, *values[1:]))
            elif entries == "decaying":
                power, rate = draft.number(f"{x}_power"), draft.number(f"{x}_rate")
                draft.conditions += [abs(power) <= 4, abs(rate) <= 2]
                formula = formula * i**power * exp(rate * (i - 1))
            levels[vector := tabulated(lam(i, formula), d)] = values
            shape = diagonal(vector) if x.sort == "matrix" else vector
            if (size := given.size(x, rational=False)) is not None:
                given.scale(x, shape, size)
            else:
                instance.define(x, shape)
        instance.builds_in(*(is_symmetric(a) for a in given.symmetric))
        writer = _ByBlocks(
            instance.definitions, d, levels, [] if entries == "decaying" else lengths
        )
        for p in (p for p in given.hypotheses if arrays(p) and p not in instance.built_in):
            said = draft.restated.pop(p, p)
            with suppress(NotEntrywise):
                draft.restated[p] = writer(said)


class _ByBlocks:
    """Writes a condition on vectors as one on the few numbers that they are made of. Without
    `lengths`, only what is said of every entry is written, for the first."""

    def __init__(
        self,
        meanings: dict[Term, Term],
        d: Term,
        levels: dict[Term, list[Term]],
        lengths: Sequence[Term],
    ) -> None:
        self.meanings, self.d, self.levels, self.lengths = meanings, d, levels, lengths

    def _leaf(self, u: Term, k: Term) -> Term:
        if u in self.levels:
            return u[k]
        if u not in self.meanings:
            raise NotEntrywise
        return entry(self.meanings[u], k, self._leaf)

    def __call__(self, t: Term) -> Term:
        t = unnamed(t)
        if t.op == "entry" and t.args[0] in self.levels:
            return self.levels[t.args[0]][0] if t.args[1] is ONE else t
        if t.op in ("le", "lt") and t.args[1].op == "eigmin":
            (i,) = apart("i", "int", t)
            each = Term(t.op, (t.args[0], entry(t.args[1].args[0], i, self._leaf)))
            return self(Term("forall", (i, Range(1, self.d), each)))
        if t.op in READERS and t.args[0].sort in ("vector", "matrix"):
            return self(by_entries(t, apart("i", "int", t)[0], self.d, self._leaf))
        if t.op not in BINDERS:
            return Term(t.op, tuple(map(self, t.args)), t.data)
        i, span, body = t.args[0], t.args[1], self(t.args[2])
        places = range(len(self.lengths) or 1)
        values = [replace(body, {v[i]: at[k] for v, at in self.levels.items()}) for k in places]
        if span is not Range(1, self.d) or any(i in value.free for value in values):
            raise NotEntrywise
        if t.op == "forall":
            return all_of(*values)
        if t.op == "sum" and self.lengths:
            return total(n * value for n, value in zip(self.lengths, values))
        if t.op == "sup" and self.lengths:
            return maximum(*values)
        raise NotEntrywise
