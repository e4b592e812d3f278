"""Random variables and sequences that are built of independent draws (`terms/draws.py`).

Independent quantities get streams of their own, a centred one is built centred, and a martingale
is a tree. The first terms of a sequence may differ, and all later ones are like the last of those.
"""

from collections.abc import Iterator
from itertools import islice, product

from verify.numeric.arrays import TooLarge
from verify.numeric.draws import Draws, written_out
from verify.numeric.instance import Instance, Shape
from verify.numeric.ranges import ranges
from verify.search.entries import entrywise
from verify.search.spaces.quadratics import quadratics
from verify.search.spaces.space import Draft, Space
from verify.terms import properties as has
from verify.terms.build import (
    FALSE,
    ONE,
    ZERO,
    Law,
    lam,
    maximum,
    minimum,
    pick,
    total,
    unnamed,
    vec,
    where,
)
from verify.terms.chance import Omega, body_of, conditional_mean_in, law_in, mean, outcome
from verify.terms.claim import Claim
from verify.terms.draws import DRAWS, draw, named_law
from verify.terms.forms import meant
from verify.terms.sequences import Rule, offset, recursive, rule_in, sequences_in
from verify.terms.sorts import element
from verify.terms.term import Term, fresh, substitute, term, variable

ATOMS = (1, 2, 3, 4)  # of each variable, where there is no sequence
SHORT = ((1, 2), (2, 2), (1, 3), (3, 2))  # lengths, and atoms of each term
LONG = (7, 100, 2000)  # lengths at which all terms have one law
MOST_STEPS = 6  # of a martingale, after which it stands still
MOST_VARIED = 3  # terms that may have laws of their own
FAR = 10**6  # an index at which a condition that goes on for ever is tried too
MOST_FREEDOM = 10_000  # degrees of a chi-squared law
SHARED = 0  # the stream of all the variables of which nothing is said


def _innermost(p: Term) -> tuple[Term | None, Term]:
    """The index of a condition, if it has one, and what it says at each index and outcome."""
    if rule := rule_in(p):
        return rule.k, _innermost(rule.condition)[1]
    return None, p.args[2] if p.op == "forall" and p.args[1] is Omega else p


def _symbol(t: Term) -> Term | None:
    """X, if `t` is a random variable X or a term of a random sequence X."""
    t = unnamed(t)
    return t.args[0] if t.op == "apply" and t.args[-1] is outcome else None


def _is_zero(t: Term) -> bool:
    return t is ZERO or (t.op == "vec" and set(t.args) == {ZERO})


class Chance(Space):
    def __init__(self, claim: Claim) -> None:
        super().__init__(claim)
        calls = [t for t in meant(*self.said) if t.op == "apply" and t.args[-1].sort == "point"]
        self.random = {x: t.args[2:] != () for x in self.symbols for t in calls if t.args[0] is x}
        self.plain = [a for a in sequences_in(*self.said) if a not in self.random]
        self.plain = [a for a in self.plain if all(a is not h.symbol for h in self.sequences)]
        self.k = fresh(variable("k", "int"), *self.symbols)
        self.laws: dict[Term, Term] = {}  # the named ones, at the index k
        self.copies: dict[Term, Term] = {}  # each has the law of that other one, or of its first
        self.means: dict[Term, Term] = {}  # those that are built in
        self.formulas: dict[Term, Term] = {}  # of the symbols that an equation defines
        self.starts: dict[Term, int] = {}  # the first index at which such an equation holds
        self.given: dict[tuple[Term, Term], Term] = {}  # values before that, by symbol and index
        self.independent, self.fair, self.whole = set[Term](), set[Term](), set[Term]()
        self.drifts: dict[Term, int] = {}  # 0 for a martingale, 1 for a sub-, -1 for a super-
        self.built_in: list[Term] = []
        for p in sorted(claim.assumptions, key=lambda p: _innermost(p)[1].op != "holds"):
            self._read(p)
        indices = [t.args[1] for t in meant(*self.said) if t.op == "apply" and t.args[1:]]
        sizes = [law.args[0] for law in self.laws.values() if law.data == "Binomial"]
        read = frozenset().union(*(t.free for t in indices + sizes if t.sort == "int"))
        self.lengths = [x for x in self.symbols if x in self.counts or x in read - self.dimensions]
        self.counts = []  # each shape fixes them
        claimed = list(meant(claim.conclusion))
        starts = [t.args[0] for t in claimed if t.op == "range"]
        starts += [t.args[1] for t in claimed if t.op == "apply" and t.args[1].op == "num"]
        self.first = int(ZERO not in starts and bool(starts) and not any(self.starts.values()))
        self.latest = max([1, *(int(t.data) for t in starts if t.op == "num")])

    def _read(self, p: Term) -> None:
        """Note what a hypothesis asks of a random symbol."""
        index, said = _innermost(p)
        at_k = {} if index is None else {index: self.k}
        if (found := law_in(said)) and (x := _symbol(found[0])) is not None:
            self.laws[x] = substitute(named_law(found[1], *found[2]), at_k)
        elif said.op == "holds" and said.data == has.INDEPENDENT:
            self.independent |= said.free & self.random.keys()
        elif said.op == "holds" and said.data == has.ONE_LAW:
            pair = [x for t in said.args[:2] if (x := _symbol(body_of(t))) is not None]
            if len(pair) == 2:
                self.copies[max(pair, key=self.symbols.index)] = min(pair, key=self.symbols.index)
        elif said.op in ("eq", "le") and index is not None and self._read_drift(said, index):
            self.built_in.append(p)
        elif said.op == "eq":
            for a, b in (said.args, said.args[::-1]):
                centred = self._read_mean(unnamed(a), substitute(b, at_k), index)
                if centred or self._read_formula(unnamed(a), b, rule_in(p)):
                    self.built_in.append(p)
                    break

    def _read_drift(self, p: Term, index: Term) -> bool:
        """Whether `p` compares the mean of a term, given the past, with the term before it."""
        for side, (a, b) in zip((-1, 1), (p.args, p.args[::-1])):
            given, x = conditional_mean_in(a), _symbol(b)
            if given and x is not None and _symbol(given[0]) is x:
                later, now = (offset(unnamed(t).args[1], index) for t in (given[0], b))
                if now is not None and later == now + 1:
                    self.drifts[x], self.means[x] = side * (p.op == "le"), ZERO
                    return True
        return False

    def _read_mean(self, a: Term, b: Term, index: Term | None) -> bool:
        """Whether a is the mean of a random symbol, and will be b by construction."""
        given = conditional_mean_in(a)
        body = unnamed(given[0] if given else a.args[2] if a.op == "E" else ZERO)
        if (x := _symbol(body)) is None:
            return False
        self.fair |= {x} if given else set()
        if not b.free.isdisjoint([Omega, outcome]) or x in self.laws:
            return False
        if body.args[1].op == "num":
            self.given[x, body.args[1]] = b
        elif body.args[1:-1] in ((), (index,)) and (_is_zero(b) or b.sort == "vector"):
            return self.means.setdefault(x, b) is b and x not in self.formulas
        return False

    def _read_formula(self, a: Term, b: Term, rule: Rule | None) -> bool:
        """Whether a = b defines a random symbol, and so will hold by construction."""
        if (x := _symbol(a)) is None or x in self.formulas or x in self.laws:
            return False
        if b.op == "floor" and _symbol(b.args[0]) is x:
            self.whole.add(x)
        elif not self.random[x] and x not in b.free and rule is None:
            self.formulas[x] = b
        elif rule and rule.first.op == "num" and self.random[x] and x not in self.independent:
            ahead = offset(a.args[1], rule.k)
            reads = (t.args[1] for t in meant(b) if _symbol(t) is x)
            if ahead is not None and all(offset(j, rule.k) in range(-9, ahead) for j in reads):
                self.formulas[x] = substitute(b, {rule.k: self.k - ahead if ahead else self.k})
                self.starts[x] = int(rule.first.data) + ahead
        return x in self.formulas

    # Shapes

    def shapes(self) -> list[Shape]:
        dimensions = [s["dimension"] for s in super().shapes() if "dimension" in s][:2]
        free = [x for x in self.random if x not in self.laws and x not in self.formulas]
        found: list[dict[str, int]] = []
        if not self.lengths and not any(self.random.values()):
            found += [
                {"atoms": atoms} for atoms in (ATOMS[: 3 if dimensions else None] if free else [2])
            ]
        for length, atoms in SHORT if self.lengths or any(self.random.values()) else ():
            found.append(
                {
                    "first": self.first,
                    "length": max(length, self.latest),
                    "atoms": atoms if free else 2,
                }
            )
        longer = LONG[:1] if any(self.starts.values()) else LONG
        longer = (MOST_STEPS,) if self.drifts else longer
        found += [{"length": length, "atoms": 2} for length in longer if self.lengths]
        shapes: list[Shape] = []
        for step, shape in enumerate(found):
            shape |= (
                {"dimension": dimensions[min(step // 2, len(dimensions) - 1)]} if dimensions else {}
            )
            for lengths in self._lengths(shape.get("length", 0)):
                for variant in self._variants(shape):
                    new = {**shape, **lengths, **dict.fromkeys(variant, True)}
                    shapes += [new] * (new not in shapes)
        return [*shapes[:1], *shapes]  # the second time, tied

    def _lengths(self, length: int) -> Iterator[dict[str, int]]:
        """Values for the integers that count terms. The greatest is near `length`."""
        box = ranges(self.lengths, self.claim.assumptions)
        choices = []
        for x in self.lengths:
            low, high = box[x].low or 0, box[x].high
            wanted = [max(low - 1, 0) + n for n in (length, length // 2, 1)]
            fitting = (max(low, n if high is None else min(n, high)) for n in wanted)
            choices.append(
                dict.fromkeys(map(int, fitting)) if self.lengths[1:] else [int(next(fitting))]
            )
        own = [
            p for p in self.claim.assumptions if p.free <= {*self.lengths} and p.op in ("le", "lt")
        ]

        def is_allowed(values: tuple[int, ...]) -> bool:
            known = Draws(dict(zip(self.lengths, map(term, values))))
            return all(known(p) is not FALSE for p in own)

        for values in islice(filter(is_allowed, product(*choices)), 2):
            yield {f"value of {x.name}": n for x, n in zip(self.lengths, values)}

    def _variants(self, shape: Shape) -> Iterator[tuple[str, ...]]:
        """`varied` terms have laws of their own. `coupled` variables depend on each other as far as
        the hypotheses allow."""
        yield ()
        length = shape.get("length", 0)
        sequences = [x for x, indexed in self.random.items() if indexed and x not in self.formulas]
        alike = {*self.copies, *self.laws}.issuperset(sequences) and not self.plain
        loose = [x for x in self.random if x not in self.independent and x not in self.formulas]
        if length == 2 and not alike:
            yield ("varied",)
        if length > 1 and set(loose) & set(sequences):
            if length <= MOST_VARIED:
                yield ("coupled", "varied") if not alike else ("coupled",)
        elif loose and len(self.random) > 1 and shape["atoms"] == 2 and length <= 1:
            yield ("coupled",)

    def instances(self) -> Iterator[Instance]:
        """Only those on which the claim can be written out. After the first shape, one whose
        unknowns can be tied is searched only so."""
        for step, shape in enumerate(self.shapes()):
            instance, variants = self._made(shape)
            if step and "tied" in variants:
                instance, _ = self._made({**shape, "tied": True})
            elif step == 1:
                continue
            if instance is None:
                return
            try:
                for p in (self.claim.conclusion, *self.claim.also):
                    written_out(p, instance.definitions)
            except TooLarge:
                continue
            if FALSE not in instance.provisos:
                yield instance

    # Building

    def _stages(self, shape: Shape) -> range:
        """The indices of the terms that may differ."""
        return (
            range(self.first, max(self.first, shape["length"] * ("varied" in shape)) + 1)
            if "length" in shape
            else range(1)
        )

    def _staged(self, shape: Shape, values: list[Term]) -> Term:
        """The value for the index k."""
        stages = self._stages(shape)
        place = minimum(maximum(self.k, stages[0]), stages[-1]) + (1 - stages[0])
        return pick(place, *values) if len(set(values)) > 1 else values[0]

    def define(self, draft: Draft) -> None:
        instance, shape = draft.instance, draft.instance.shape
        instance.define(Omega, DRAWS)
        for x in self.lengths:
            instance.define(x, shape[f"value of {x.name}"])
        for a in self.plain:
            values = [draft.drawn(f"{a.name}_{j}", element(a.sort)) for j in self._stages(shape)]
            instance.define(a, lam(self.k, self._staged(shape, values)))
        quadratics(draft, self.claim.assumptions)
        builder = _Builder(self, draft)
        for x in sorted(self.random, key=lambda x: x not in self.laws):
            value = self.formulas[x] if x in self.formulas else builder.value(x)
            if x in self.starts and (self.starts[x] > 0 or any(self.starts.values())):
                first = min(0, self.starts[x] - 1)
                early = [self._start(draft, x, j) for j in range(first, self.starts[x])]
                value = recursive(first, early, self.k, value).args[-1]
            instance.define(x, lam(*[self.k] * self.random[x], outcome, value))
        instance.builds_in(*self.built_in)
        instance.say("Quantities with tables or laws of their own are independent.")
        if self.drifts:
            instance.say("A martingale stands still after its last step.")
        elif any(self.random.values()):
            later = "are made like the last one shown" if "varied" in shape else "are all alike"
            free = "" if "coupled" in shape else ", and independent"
            instance.say(f"The terms of a random sequence {later}{free}.")

    def _start(self, draft: Draft, x: Term, j: int) -> Term:
        """A term before the first that its equation defines. None before 0 is ever read."""
        if (x, term(j)) in self.given:
            return self.given[x, term(j)]
        sort = element(x.sort)
        return draft.drawn(f"{x.name}{j}", sort) if j >= 0 else vec(0) if sort == "vector" else ZERO

    def _numbers(self, draft: Draft) -> list[str]:
        """A hypothesis on random symbols becomes conditions on the numbers of their laws."""
        instance, conditions = draft.instance, list[Term]()
        draws, meanings = Draws(dict(instance.definitions)), dict(instance.definitions)
        for p in self.claim.assumptions:
            if p not in instance.built_in and not p.free.isdisjoint([Omega, *self.plain]):
                instance.builds_in(p)
                try:
                    for q in dict.fromkeys(self._cases(p, draws, instance.shape)):
                        parts = entrywise(q, meanings)
                        conditions += parts or ()
                        instance.provisos += [q] * (parts is None)
                except TooLarge:
                    instance.provisos.append(FALSE)
        draft.conditions += dict.fromkeys(conditions)
        variants = super()._numbers(draft)
        tested = dict.fromkeys(instance.provisos + draft.conditions)
        instance.provisos = [p for p in tested if p not in draft.solved]
        return variants

    def _cases(self, p: Term, draws: Draws, shape: Shape) -> Iterator[Term]:
        """Enough of a hypothesis for the search to test. The kernel shows it all."""
        if rule := rule_in(p):
            first = draws.whole(rule.first)
            last = FAR if rule.last is None else draws.whole(rule.last)
            early = range(first, min(last, max(first, self._stages(shape)[-1]) + 1) + 1)
            if not p.free.isdisjoint(self.starts):  # each further index doubles the outcomes
                early, last = range(first, min(last, first + shape["length"] + 1) + 1), first
            for j in [*early, *[last] * (last > first and "coupled" not in shape)]:
                yield from self._cases(substitute(rule.condition, {rule.k: term(j)}), draws, shape)
        elif found := law_in(p):
            parameters = list(map(draws, found[2]))
            yield from has.LAWS[found[1]].needs(*parameters)
            yield from [parameters[0] <= MOST_FREEDOM] if found[1] == "ChiSquared" else []
        elif p.op != "holds" and not (p.free & self.starts.keys() and self._is_start(p)):
            yield draws(p)

    def _is_start(self, p: Term) -> bool:
        """Whether `p` gives a first value of a recursion, or says that it is not random."""
        said = _innermost(p)[1]
        fixed = said.op == "eq" and said.args[1] is mean(said.args[0])
        return fixed or (said.op == "eq" and not set(said.args).isdisjoint(self.given.values()))


class _Builder:
    """Makes the random symbols of one instance."""

    def __init__(self, space: Chance, draft: Draft) -> None:
        self.space, self.draft, self.shape = space, draft, draft.instance.shape
        self.k, self.coupled = space.k, "coupled" in self.shape
        self.laws: dict[Term, Term] = {}
        self.values: list[Term] = []  # of the plain variables so far
        self.shared: list[Term] | None = None  # the weights of the shared stream

    def _weights(self, name: str) -> list[Term]:
        names = (f"odds_{name}_{i}" for i in range(2, self.shape["atoms"] + 1))
        odds = [self.draft.number(name) for name in names]
        self.draft.conditions += [w > 0 for w in odds]
        return [ONE, *odds]

    def _outcomes(self, x: Term, name: str, weights: list[Term], index: int) -> list[Term]:
        space, draft, sort = self.space, self.draft, element(x.sort)
        names = [f"{name}_{i}" for i in range(1, len(weights) + 1)]
        if x in space.whole:
            return [draft.number(name, "int") for name in names]
        if x not in space.means:
            return [draft.drawn(name, sort) for name in names]
        others = [draft.drawn(name, sort) for name in names[1:]]
        first = (
            -total(map(Term.__mul__, weights[1:], others))
            if others
            else 0 * draft.drawn(name, sort)
        )
        mean = substitute(space.means[x], {self.k: term(index)})
        return [v if _is_zero(mean) else mean + v for v in (first, *others)]

    def _stages(self, x: Term) -> list[tuple[str, int]]:
        stages = self.space._stages(self.shape)
        if not self.space.random[x] or x in self.space.copies or not stages[1:]:
            return [(x.name, stages[-1])]
        return [(f"{x.name}{j}", j) for j in stages]

    def _law(self, x: Term) -> Term:
        """Of the variable, or of the term of index k."""
        original = self.space.copies.get(x, x)
        if named := [self.space.laws[y] for y in (x, original) if y in self.space.laws]:
            return named[0]
        if original is not x:
            return self._law(original)
        if x not in self.laws:
            stages = [(self._weights(name), name, j) for name, j in self._stages(x)]
            rows = [(w, self._outcomes(x, name, w, j)) for w, name, j in stages]
            columns = (
                [self.space._staged(self.shape, list(c)) for c in zip(*side)] for side in zip(*rows)
            )
            self.laws[x] = Law(*columns)
        return self.laws[x]

    def value(self, x: Term) -> Term:
        space, stream = self.space, 1 + 2 * self.space.symbols.index(x)
        indexed, loose = space.random[x], x not in space.independent
        has_law = x in space.laws or x in space.copies or x in space.copies.values()
        if x in space.drifts:
            return self._walk(x, stream)
        if indexed and loose and self.coupled:
            if x in space.fair:
                return self._tree(x, stream)
            if not has_law:
                return self._shared(x)
            return draw(outcome, law := self._law(x), stream, self.k if self.k in law.free else 0)
        if indexed:
            return draw(outcome, self._law(x), stream, self.k)
        if loose and not has_law and x not in space.fair:
            value = self._shared(x)
            for k, other in enumerate(self.values if self.coupled else (), 1):
                if other.op == "draw" and other.sort != "vector" and value.sort != "vector":
                    value += self.draft.number(f"{x.name}_slope{k}") * other
        else:
            value = draw(outcome, self._law(x), stream)
            twins = (v for v in self.values if v.op == "draw" and v.args[1] is value.args[1])
            value = next(twins, value) if loose and self.coupled else value
        self.values.append(value)
        return value

    def _shared(self, x: Term) -> Term:
        """Any function of the one draw that all such variables read."""
        weights = self.shared = self.shared or self._weights("shared")
        atom = draw(outcome, Law(weights, range(1, len(weights) + 1)), SHARED)
        stages = [pick(atom, *self._outcomes(x, name, weights, j)) for name, j in self._stages(x)]
        return self.space._staged(self.shape, stages)

    def _walk(self, x: Term, stream: int) -> Term:
        """From a fixed start, by centred steps and a drift, until it stands still. If `coupled`,
        a step has another size above the start than below it."""
        draft, law, sign = self.draft, self._law(x), self.space.drifts[x]
        terms = [draft.drawn(f"{x.name}_start", element(x.sort))]
        drift = [draft.number(f"{x.name}_drift")] if sign else []
        draft.conditions += [sign * d >= 0 for d in drift]
        for j in range(1, min(self.shape["length"] + 1, MOST_STEPS) + 1):
            step = draw(outcome, substitute(law, {self.k: term(j)}), stream, j)
            if self.coupled and j > 1 and x.sort == "fun real":
                step = where(terms[-1] > terms[0], draft.number(f"size{j}"), 1) * step
            terms.append(Term("add", (terms[-1], step, *drift)))
        return pick(minimum(self.k, len(terms) - 1) + 1, *terms)

    def _tree(self, x: Term, stream: int) -> Term:
        """Each early term is a new draw, times a size that depends on the signs of the terms before
        it. The later terms are independent."""
        law, stages = self._law(x), self.space._stages(self.shape)
        terms: list[Term] = []

        def size(name: str, earlier: list[Term]) -> Term:
            if not earlier:
                return self.draft.number(name) if "u" in name.rpartition("_")[2] else ONE
            test = (earlier[0][1] if x.sort == "fun vector" else earlier[0]) > 0
            return where(test, size(name + "u", earlier[1:]), size(name + "d", earlier[1:]))

        for j in stages:
            step = draw(outcome, substitute(law, {self.k: term(j)}), stream, j)
            terms.append(size(f"size{j}_", terms) * step if terms else step)
        later = draw(outcome, law, stream + 1, self.k)
        inside = pick(self.k + (1 - stages[0]), *terms)
        return where(self.k < stages[0], later, where(self.k <= stages[-1], inside, later))
