"""Instances of a claim about free sequences.

A sequence has a few first values, and then a *wish* for each term, which is moved into the bounds
that the conditions put on that term. In a short shape each wish is a knob. In a long one they
are constant, alternate between two values, follow a power law or a geometric one, or each term is
as far out as its bounds allow. Past the last index that the claim reads the wish is 0, or else
constant, which makes it easy to show that the sequence can go on.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from verify.library.matrices import gram, symmetric_entries
from verify.numeric.instance import Instance, Shape
from verify.numeric.ranges import constant, ranges, sign
from verify.search.entries import entrywise
from verify.search.spaces.rules import Limit, extreme_indices, reads, solved_rules
from verify.search.spaces.space import Draft, Space, nesting
from verify.search.spaces.vectors import conjuncts, is_order
from verify.terms import signs
from verify.terms.build import (
    ONE,
    ZERO,
    all_of,
    floor,
    lam,
    maximum,
    minimum,
    node,
    pick,
    rows,
    vec,
    where,
)
from verify.terms.claim import Claim
from verify.terms.forms import meant
from verify.terms.properties import is_symmetric
from verify.terms.sequences import Rule, for_each, recursive, rule_in, shift
from verify.terms.sorts import element
from verify.terms.term import Term, fresh, substitute, term, variable

SHORT = (2, 6)  # lengths at which each term is a knob
MOST_LISTED = 16  # terms of one sequence that are knobs
LONG = (24, 250, 4000)  # lengths of the structured shapes
PERIODS = {"constant": 1, "alternating": 2}  # how many values the terms go round
MOST_STEPS, MOST_NESTED = 1500, 100  # of a recursion; and where each term has a sum of its own


def _whole(t: Term) -> int | None:
    return None if t.free else int(constant(t))


def _rules(p: Term) -> Iterator[Rule]:
    if p.op == "and":
        for part in p.args:
            yield from _rules(part)
    elif rule := rule_in(p):
        parts = rule.condition.args if rule.condition.op == "and" else [rule.condition]
        yield from (rule._replace(condition=part) for part in parts)


class Sequences(Space):
    """`free` are the sequences to build, of numbers, vectors or matrices."""

    def __init__(self, claim: Claim, free: Sequence[Term]) -> None:
        super().__init__(claim)
        self.k = fresh(
            variable("k", "int"),
            *self.symbols,
            *(t for t in self.inside if t.op == "var" and t.name != "k"),
        )
        about = [p for p in claim.assumptions if reads(p, free)]
        self.ruled = [p for p in about if rule_in(p)]
        self.plain = [p for p in about if p not in self.ruled]
        rules = [rule for p in self.ruled for rule in _rules(p)]
        self.free = sorted(free, key=lambda a: any(self._recurs(a, rule) for rule in rules))
        self.box = ranges(claim.parameters.values(), claim.assumptions)
        self.rules = solved_rules(rules, self.k, self.free, self._sign)
        self.limits = [limit for found in self.rules.values() for limit in found]
        self.counts = [
            x
            for x in self.symbols
            if x.sort == "int"
            and x not in self.dimensions
            and (x in self.counts or x in self.reach.free)
        ]

    @staticmethod
    def _recurs(a: Term, rule: Rule) -> bool:
        return len({index for _, index in extreme_indices(rule.condition, [a], -1)}) > 1

    def _sign(self, t: Term) -> int:
        """1 or -1 if `t` plainly does not take the other sign, else 0."""

        def of(u: Term) -> int:
            if u.op == "apply":
                said = (rule for p in self.ruled for rule in _rules(p))
                known = (
                    r.condition.args == (ZERO, u.args[0](r.k))
                    for r in said
                    if u.args[0] in self.free
                )
                return signs.NONNEGATIVE if any(known) else signs.ANY
            if u is self.k or (side := sign(self.box, u)) > 0:
                return signs.NONNEGATIVE
            return signs.NONPOSITIVE if side else signs.of_operator(u, of)

        return signs.side(of(t))

    @cached_property
    def reach(self) -> Term:
        """The last index that is read by the claim, or by a condition that has an end."""
        ended = [p for p in self.ruled if all(rule.last is not None for rule in _rules(p))]
        said = [self.claim.conclusion, *self.claim.also, *self.plain, *ended]
        last = dict.fromkeys(index for p in said for _, index in extreme_indices(p, self.free, -1))
        known = [i for i in last if i.free <= set(self.symbols)]

        def is_below(i: Term, j: Term) -> bool:
            low = {x: term(self.box[x].low or 0) for x in j.free if x in self.box}
            gap = shift(j, i) if i.free else _whole(substitute(j, low) - i)
            return gap is not None and (gap > 0 or (gap == 0 and bool(j.free - i.free)))

        return maximum(*[i for i in known if not any(is_below(i, j) for j in known)] or [ZERO])

    @cached_property
    def firsts(self) -> dict[Term, int]:
        """The least index at which each sequence is read."""
        low = {x: term(self.box[x].low or 0) for x in self.counts}
        found = [
            pair
            for p in self.said
            if p not in self.ruled
            for pair in extreme_indices(p, self.free, 0)
        ]
        for rule in self.rules:
            found += extreme_indices(substitute(rule.condition, {rule.k: rule.first}), self.free, 0)
        return {
            a: max(0, min((_whole(substitute(i, low)) or 0 for b, i in found if b is a), default=0))
            for a in self.free
        }

    @cached_property
    def start(self) -> int:
        """The index from which each term is made by one formula. Those before are unknowns."""
        starts = [_whole(limit.first) or 0 for limit in self.limits]
        named = [_whole(t.args[1]) for p in self.plain for t in reads(p, self.free)]
        for x in self.limits:  # an empty sum of its own terms cannot be evaluated in a recursion
            sums = (t for t in meant(x.value) if t.op == "sum" and reads(t, [x.sequence]))
            named += [_whole(t.args[1].args[0]) for t in sums if t.args[1].op == "range"]
        starts += [index + 1 for index in named if index is not None]
        return max([1 + max(self.firsts.values()), *(k for k in starts if k <= MOST_LISTED)])

    def _moves(self, limit: Limit) -> bool:
        """Whether each term must be moved into it. The tail of a series is enclosed only if it is
        no recursion, so there the limits are left to the solver and the search."""
        return self.k in limit.value.free and not self._has_series

    @cached_property
    def _has_series(self) -> bool:
        return any(
            t.op in ("series", "prod") and t.args[1].op == "onward" and reads(t, self.free)
            for t in self.inside
        )

    @cached_property
    def _wishing(self) -> list[Term]:
        """The sequences that no equation defines."""
        defined = {limit.sequence for limit in self.limits if not limit.side}
        return [a for a in self.free if a not in defined]

    @cached_property
    def _is_tied_to_count(self) -> bool:
        """Whether an equation such as sum(w(k), k=1..n) = 1 can be solved only for a known n."""
        return any(p.op == "eq" and not p.free.isdisjoint(self.counts) for p in self.plain)

    def shapes(self) -> list[Shape]:
        small = super().shapes()

        def shape(step: int, **more: int | str) -> Shape:
            return {**small[min(step, len(small) - 1)], **more}

        lengths = (0, 1, 2, 5) if self._is_tied_to_count else SHORT if self.counts else SHORT[:1]
        found = [
            shape(k, length=n) for k, n in enumerate(lengths) if self._listed(n) <= MOST_LISTED
        ]
        kinds = ["tight"] * any(limit.side and self._moves(limit) for limit in self.limits)
        kinds += ["power", "geometric", "alternating"] if self._wishing else ["recursion"]
        found = found[: None if self._wishing else 2 if "dimension" in small[0] else 1]
        if any(a.sort != "fun real" for a in self._wishing):  # each entry is a knob, so few terms
            found.append(shape(0, length=LONG[0], terms="constant"))
            found += [shape(k, length=SHORT[0], terms="alternating") for k in (2, 4)]
        return found + [shape(1, length=LONG[0], terms=kind) for kind in kinds]

    def larger(self, shape: Shape) -> Shape | None:
        steps = [limit.value for limit in self.limits if reads(limit.value, self.free)]
        most = MOST_STEPS if steps else LONG[-1]
        if (
            any(t.op in ("sum", "prod", "sup") for t in meant(*steps))
            or max(map(nesting, self.said)) > 1
        ):
            most = MOST_NESTED
        if (
            shape.get("terms", "geometric") == "geometric"
            or not LONG[0] <= shape["length"] < most
            or not self.counts
        ):
            return None
        return {**shape, "length": min(most, next(n for n in LONG if n > shape["length"]))}

    def _longest(self, length: int) -> dict[Term, Term]:
        return {x: term(max(self.box[x].low or 0, 0) + length) for x in self.counts}

    def _beyond_shorter(self, length: int) -> list[Term]:
        """A long shape leaves the small counts to the shorter ones. A bound is often attained at
        the first index, which would hide whether the ratio rises later."""
        if length < LONG[0] or len(self.counts) != 1:
            return []
        ((x, least),) = self._longest(max(n for n in (SHORT[0], *LONG) if n < length)).items()
        high = self.box[x].high
        return [x >= least] * (high is None or least.data <= high)

    def _listed(self, length: int) -> int:
        """How many terms from `start` on can be read at this length."""
        last = _whole(substitute(self.reach, self._longest(length)))
        return max(1, (last or 0) + 1 - self.start, length * self._has_series)

    def value(self, draft: Draft, a: Term, label: str) -> Term:
        """Any one term of the sequence `a`."""
        name, said = f"{a.name}_{label}", self._said_of(a)
        if not any(map(is_symmetric.read, said)):
            return draft.drawn(name, element(a.sort))
        orders = [p for p in said if is_order(p) and p.args[1].args[0].op == "apply"]
        if not orders:
            return symmetric_entries(draft.dimension, lambda k: draft.number(f"{name}_{k}"))
        pivots = [draft.number(f"{name}_pivot{k + 1}") for k in range(draft.dimension)]
        draft.conditions += [Term(p.op, (ZERO, pivot)) for p in orders for pivot in pivots]
        return gram(pivots, lambda k: draft.number(f"{name}_{k}"))

    def _said_of(self, a: Term) -> list[Term]:
        """The conditions at each index that read no other sequence."""
        parts = (p for rule in self.rules for p in conjuncts([rule.condition]))
        return [p for p in parts if {t.args[0] for t in reads(p, self.free)} == {a}]

    def _may_vanish(self, a: Term) -> bool:
        """Whether its terms can turn to 0. The limits see to a sequence of numbers."""

        def allows_zero(p: Term) -> bool:
            if p.op == "forall":
                return allows_zero(p.args[2])
            return p.op == "le" and (p.args[0] is ZERO or a not in p.args[1].free)

        said = self._said_of(a)
        return (
            a.sort == "fun real"
            or not said
            or (a.sort == "fun vector" and all(map(allows_zero, said)))
        )

    def _zero(self, draft: Draft, a: Term) -> Term:
        origin = vec(*[0] * draft.dimension)
        return {"fun vector": origin, "fun matrix": rows(*[origin] * draft.dimension)}.get(
            a.sort, ZERO
        )

    def define(self, draft: Draft) -> None:
        instance, k = draft.instance, self.k
        if self._is_tied_to_count and "terms" not in instance.shape:
            for x, value in self._longest(instance.shape["length"]).items():
                instance.define(x, value)
        draft.conditions += self._beyond_shorter(instance.shape["length"])
        listed: dict[Term, list[Term]] = {}  # the terms that are unknowns as they stand
        for a in self.free:
            first = self.firsts[a]
            listed[a] = [self.value(draft, a, str(j)) for j in range(first, self.start)]
            initial, step = tuple(listed[a]), self._step(draft, a, listed[a])
            meaning = recursive(first, initial, k, step)
            if not reads(step, self.free):  # so that all its terms can be computed at once
                meaning = lam(k, meaning.args[1].args[0])
            draft.later[a] = meaning
        self._unknown_terms = listed
        self._test_later(instance)

    def _numbers(self, draft: Draft) -> list[str]:
        self._solve_early(draft, self._unknown_terms)  # now that the vectors have meanings too
        return super()._numbers(draft)

    def _step(self, draft: Draft, a: Term, listed: list[Term]) -> Term:
        """The term at k. It adds to `listed` the later terms that are unknowns as they stand."""
        k, shape = self.k, draft.instance.shape
        own = [limit for limit in self.limits if limit.sequence is a]
        if a not in self._wishing:
            return next(limit.value for limit in own if not limit.side)
        moving, rest = [limit for limit in own if self._moves(limit)], self._rest(draft, a, own)
        if "terms" not in shape:
            places = range(self.start, self.start + self._listed(shape["length"]))
            wishes = [self.value(draft, a, str(j)) for j in places]
            listed += [] if moving else wishes
            wish = pick(k - (self.start - 1) if self.start != 1 else k, *wishes)
            rest = rest if self._may_vanish(a) else wishes[-1]
            return where(k <= places[-1], self._clamped(wish, own) if moving else wish, rest)
        if period := PERIODS.get(shape["terms"]):
            wishes = [self.value(draft, a, str(self.start + j)) for j in range(period)]
            listed += [] if moving else wishes
            is_even = k - self.start < 2 * floor((k - self.start) / 2) + 1
            wish = where(is_even, *wishes) if period > 1 else wishes[0]
            rest = rest if self._may_vanish(a) else wishes[0]
            return where(k <= self.reach, self._clamped(wish, own), rest)
        sure = [limit for limit in moving if not (limit.strict or self._tests(limit))]
        if shape["terms"] == "tight" and sure:
            edge = max(sure, key=lambda limit: limit.side)
            return where(k <= self.reach, self._clamped(edge.value, own), rest)
        scale = self.value(draft, a, "scale")
        if shape["terms"] == "geometric":
            wish = scale * (ratio := draft.number(f"{a.name}_ratio")) ** k
            draft.conditions += [ratio > 0] * any(limit.value is ZERO for limit in own)
        else:
            wish = scale * k ** draft.number(f"{a.name}_power")
        rest = rest if self._may_vanish(a) else substitute(wish, {k: maximum(self.reach, 1)})
        if all(limit.value is ZERO for limit in own):
            draft.conditions += [
                scale * -limit.side > 0 if limit.strict else scale * -limit.side >= 0
                for limit in own
            ]
            if self._has_series or self._may_go_on:
                return wish
            return where(k <= self.reach, wish, rest)
        return wish if self._has_series else where(k <= self.reach, self._clamped(wish, own), rest)

    @cached_property
    def _may_go_on(self) -> bool:
        """Whether any positive numbers meet all the conditions that go on for ever."""
        signs_alone = all(
            found and all(x.value is ZERO for x in found) for found in self.rules.values()
        )
        return signs_alone and all(a.sort == "fun real" for a in self.free)

    def _tests(self, limit: Limit) -> list[Term]:
        """Where the limit applies, beyond that k >= start."""
        if not self._moves(limit):
            return []
        first = _whole(limit.first)
        found = [] if first is not None and first <= self.start else [self.k >= limit.first]
        return found + ([] if limit.last is None else [self.k <= limit.last]) + list(limit.needs)

    def _clamped(self, wish: Term, own: Sequence[Limit]) -> Term:
        """The upper limits come last, so they hold whatever the others are."""
        for limit in sorted(own, key=lambda limit: limit.side):
            if limit.value is not wish:
                moved = (minimum if limit.side > 0 else maximum)(wish, limit.value)
                wish = (
                    where(all_of(*tests), moved, wish) if (tests := self._tests(limit)) else moved
                )
        return wish

    def _rest(self, draft: Draft, a: Term, own: Sequence[Limit]) -> Term:
        """The term at k, where the claim no longer reads it."""
        endless = [limit for limit in own if limit.last is None]
        if self._has_series and not any(limit.strict for limit in endless):
            return self._zero(draft, a)
        lows, highs = (
            [x.value for x in endless if x.side == side and not x.needs] for side in (-1, 1)
        )
        if not any(limit.strict for limit in endless):
            return self._clamped(self._zero(draft, a), endless)
        if lows and highs:
            return (maximum(*lows) + minimum(*highs)) / 2
        if lows:
            return ONE if lows == [ZERO] else maximum(*lows) + 1
        return minimum(*highs or [ZERO]) - 1

    def _solve_early(self, draft: Draft, listed: dict[Term, list[Term]]) -> None:
        """Hand on the conditions that read only such terms as are unknowns."""
        k, instance = self.k, draft.instance
        meanings = {a: lam(k, pick(k + (1 - self.firsts[a]), *listed[a])) for a in self.free}
        meanings |= instance.definitions
        for p in self.plain:
            if (parts := entrywise(p, meanings)) is not None:
                draft.wanted += parts
                instance.builds_in(*[p] * (p.op == "eq"))
        end = max(self.firsts[a] + len(terms) for a, terms in listed.items())
        for rule in self.rules:
            first = _whole(rule.first)
            for j in range(0 if first is None else first, end):
                draft.wanted += (
                    entrywise(substitute(rule.condition, {rule.k: term(j)}), meanings) or []
                )

    def _test_later(self, instance: Instance) -> None:
        """The search tests the rules as far as the claim reads, but for those that are built in.
        Only the kernel looks further."""
        instance.builds_in(*self.ruled)
        last = self.reach + (3 + MOST_LISTED * self._has_series)
        for rule, found in self.rules.items():
            index, p = rule.k, rule.condition
            if is_symmetric.read(p):  # as `value` makes it
                continue
            end = last if rule.last is None else rule.last
            opposed = any(
                x.side > 0 and x.sequence is y.sequence for x in self.limits for y in found
            )
            built = found and all(not x.strict and (x.side >= 0 or not opposed) for x in found)
            if built and not self._has_series and not any(x.needs for x in found):
                instance.provisos.append(for_each(index, rule.first, end, _is_defined(p)))
                if (
                    (early := _whole(found[0].first)) is not None
                    and early < self.start
                    and p.op != "eq"
                ):
                    instance.provisos.append(
                        for_each(index, rule.first, rule.first + (self.start - 1 - early), p)
                    )
            else:
                instance.provisos.append(
                    for_each(
                        index, rule.first, end, _is_defined(p) if found and p.op == "eq" else p
                    )
                )


def _is_defined(p: Term) -> Term:
    side = p.args[0]
    size = (
        side
        if side.sort in ("int", "real")
        else side[1]
        if side.sort == "vector"
        else node("trace", side)
    )
    return abs(size if side.sort in ("vector", "matrix") else side - p.args[1]) > -1
