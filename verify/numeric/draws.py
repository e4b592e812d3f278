"""Writes a term about independent draws (`terms/draws.py`) as one about ordinary means.

The table of draws is endless, but a term reads only a few places of it. Each becomes a variable
with a mean of its own. A long sum of like draws becomes a sample, which is taken by counts.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, prod

from verify.numeric import laws
from verify.numeric.arrays import TooLarge
from verify.terms import chance
from verify.terms.build import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Sample,
    Sum,
    all_of,
    eq,
    indicator,
    maximum,
    node,
    product,
    total,
    where,
)
from verify.terms.draws import DRAWS, draw, is_drawn, random_recursion
from verify.terms.sequences import is_recursive, offset
from verify.terms.sorts import BINDERS, element
from verify.terms.term import Term, fresh, replace, substitute, subterms, term, variable

FEW = 3  # a longer sum of like draws is taken by counts
MOST_TERMS = 64  # of a sum that is written out
_NAME = "draw "  # no user's name has a space
_EXACT = {"add": sum, "mul": prod, "min": min, "max": max, "neg": lambda x: -x[0]}
_EXACT |= {"floor": lambda x: floor(x[0]), "ceil": lambda x: ceil(x[0])}


def written_out(t: Term, definitions: Mapping[Term, Term]) -> Term:
    """A term with the value of `t` on this instance, and no table of draws."""
    if chance.Omega not in t.free or not is_drawn(definitions):
        return t
    return _writer(tuple(definitions.items()))(t)


@lru_cache(maxsize=64)
def _writer(definitions: tuple[tuple[Term, Term], ...]) -> "Draws":
    return Draws(dict(definitions))


def _shifted(index: Term) -> tuple[frozenset[Term], int]:
    """A simplified index, as its part that varies and a number to add."""
    if index.op == "num":
        return frozenset(), int(index.data)
    if index.op == "add" and len(index.args) == 2 and index.args[1].op == "num":
        return frozenset(index.args[:1]), int(index.args[1].data)
    return frozenset([index]), 0


def _distance(a: Term, b: Term) -> int | None:
    """b - a, for two simplified indices, if that is a number."""
    (x, c), (y, d) = _shifted(a), _shifted(b)
    return d - c if x == y else None


def draws_in(*terms: Term) -> list[Term]:
    return [t for t in subterms(*terms) if t.op == "draw"]


def _is_before(a: Term, b: Term) -> bool:
    """Whether the draw a ends at a lower index than b begins. A sample fills several places."""
    size = a.args[1].args[1].data if a.args[1].op == "sample" else 1
    return (_distance(a.args[3], b.args[3]) or 0) >= size


def _are_apart(a: Term, b: Term) -> bool:
    return a.args[2] is not b.args[2] or _is_before(a, b) or _is_before(b, a)


class Draws:
    """`least` gives a lower bound for some of the integer variables that stay unknown."""

    def __init__(
        self, definitions: Mapping[Term, Term], least: Mapping[Term, int] | None = None
    ) -> None:
        self.definitions, self.least = definitions, least or {}
        self.symbols = frozenset(definitions).union(*(t.free for t in definitions.values()))
        self._done: dict[Term, Term] = {}

    def __call__(self, t: Term) -> Term:
        """`t` with its random variables as draws, and each mean over the table written out."""
        if t not in self._done:
            try:
                self._done[t] = self._written(t)
            except (RecursionError, ValueError):
                raise TooLarge from None
        return self._done[t]

    def whole(self, t: Term) -> int:
        if (value := self(t)).op != "num" or value.sort != "int":
            raise TooLarge
        return int(value.data)

    def _written(self, t: Term) -> Term:
        if t.op == "var":
            meaning = self.definitions.get(t, t)
            return meaning if meaning.op == "num" else t
        if not t.args or t.op in ("holds", "lam"):
            return t
        if t.op in BINDERS:
            return self._binder(t)
        match t.op:
            case "named":
                return self(t.args[0])
            case "given":
                return self._given(t)
            case "if" if (test := self(t.args[0])) in (TRUE, FALSE):
                return self(t.args[1 if test is TRUE else 2])
            case "pick" if (k := self(t.args[0])).op == "num" and 1 <= k.data < len(t.args):
                return self(t.args[int(k.data)])
        args = tuple(map(self, t.args))
        if t.op == "draw" and (args[2].op != "num" or draws_in(*args[1:])):
            raise TooLarge
        return self._call(*args) if t.op == "apply" else self._simplified(Term(t.op, args, t.data))

    def _call(self, f: Term, *args: Term) -> Term:
        """Random variables and sequences are spelt out; a recursion only at a known index."""
        meaning = self.definitions.get(f, f)
        if meaning.op != "lam" or any(arg.sort not in ("int", "point") for arg in args):
            return f(*args)
        if is_recursive(meaning) and (args[0].op != "num" or args[-1].sort != "point"):
            return f(*args)
        return self(meaning(*args))

    def _lowest(self, t: Term) -> int | None:
        varying, c = _shifted(t)
        known = t.sort == "int" and varying <= self.least.keys()
        return c + sum(self.least[x] for x in varying) if known else None

    def _simplified(self, t: Term) -> Term:
        """Arithmetic on numbers is done, and an index is written as `k + 2`."""
        a, b, values = t.args[0], t.args[-1], [arg.data for arg in t.args if arg.op == "num"]
        if len(values) == len(t.args) and t.op in _EXACT:
            return term(_EXACT[t.op](values))  # type: ignore[operator]
        if len(values) == 2 and t.op == "div" and b is not ZERO:
            return term(Fraction(*values))
        if t.op == "add" and t.sort == "int":
            parts = [_shifted(arg) for arg in t.args]
            rest, c = total(x for xs, _ in parts for x in xs), sum(c for _, c in parts)
            return rest + c if c else rest
        if t.op in ("le", "lt", "min", "max") and len(t.args) == 2:
            low, high = self._lowest(a), self._lowest(b)
            if low is not None and high is not None:
                if a.op == "num" and low + (t.op == "lt") <= high:
                    return {"min": a, "max": b}.get(t.op, TRUE)
                if b.op == "num" and high + (t.op == "le") <= low:
                    return {"min": b, "max": a}.get(t.op, FALSE)
        return t

    # Binders

    def _binder(self, t: Term) -> Term:
        x, domain, body = t.args
        if x in self.symbols or x in self.least:  # what is spelt out inside must not be captured
            x = fresh(x, body, *self.symbols, *self.least)
            body = substitute(body, {t.args[0]: x})
        if self.definitions.get(domain) is DRAWS:
            return self._bound(t.op, x, self(body))
        domain = self(domain)
        try:
            inside = self(body)
        except TooLarge:  # it may yet be written out for each index
            return self._unrolled(t.op, x, domain, body)
        moving = [d for d in draws_in(inside) if x in d.free]
        if not moving and not any(v.sort == "point" for v in inside.free):
            return Term(t.op, (x, domain, inside))
        if t.op == "sum" and len(moving) == 1 and (found := self._counted(x, domain, inside)):
            return found[0]
        return self._unrolled(t.op, x, domain, body)

    def _unrolled(self, op: str, k: Term, span: Term, body: Term) -> Term:
        join = {"sum": total, "prod": product}.get(op)
        if span.op != "range" or not (join or op in ("sup", "forall")):
            raise TooLarge
        indices = range(self.whole(span.args[0]), self.whole(span.args[1]) + 1)
        if len(indices) > MOST_TERMS or not (indices or (join and body.sort == "real")):
            raise TooLarge
        parts = [self(substitute(body, {k: term(j)})) for j in indices]
        return join(parts) if join else maximum(*parts) if op == "sup" else all_of(*parts)

    def _counted(self, k: Term, span: Term, body: Term) -> list[Term]:
        """The sum as one over a sample, if its terms differ only in one draw of a finite law."""
        (moving,) = (d for d in draws_in(body) if k in d.free)
        outcome, law, stream, index = moving.args
        first, size = self.whole(span.args[0]), self.whole(span.args[1] - span.args[0] + 1)
        if size <= FEW or (law := laws.listed(law)).op != "law" or k in law.free:
            return []
        if _distance(k, index) is None or k in replace(body, {moving: law.args[1]}).free:
            return []
        start = self(substitute(index, {k: term(first)}))
        sample = draw(outcome, Sample(law, size), stream, start)
        return [Sum(k, 1, size, replace(body, {moving: sample[k]}))]

    def _named(self, body: Term, draws: Iterable[Term]) -> tuple[Term, dict[Term, Term]]:
        """The body with a new variable for each of these draws, and the law of each variable."""
        draws = list(draws)
        if not all(_are_apart(a, b) for k, a in enumerate(draws) for b in draws[:k]):
            raise TooLarge
        names = (t.name for t in subterms(body) if t.op == "var" and t.name.startswith(_NAME))
        used = max((int(name.removeprefix(_NAME).rstrip("'")) for name in names), default=0)
        drawn = {d: laws.listed(d.args[1]) for d in draws}
        new = {
            d: variable(f"{_NAME}{k}", element(law.sort))
            for k, (d, law) in enumerate(drawn.items(), used + 1)
        }
        return replace(body, new), {new[d]: law for d, law in drawn.items()}

    def _bound(self, op: str, outcome: Term, body: Term) -> Term:
        """The mean of the body over the table, its greatest value, or that it surely holds."""
        body, drawn = self._named(body, (d for d in draws_in(body) if d.args[0] is outcome))
        if outcome in body.free or op not in ("E", "forall", "sup"):
            raise TooLarge
        if op == "E":
            return laws.mean(body, drawn)
        if any(law.op == "named_law" for law in drawn.values()):
            if op == "sup":
                raise TooLarge
            return eq(laws.mean(where(body, 0, 1), drawn), 0)
        for x, law in drawn.items():
            body = node(op, x, law, body)
        return body

    # What is known

    def reads(self, body: Term) -> list[Term]:
        """The draws on which a written-out term depends."""
        found = draws_in(body)
        blind = replace(body, {d: variable(f"{_NAME}0", d.sort) for d in found})
        if any(x.sort == "point" for x in blind.free):  # a recursion that was not spelt out
            raise TooLarge
        return found

    def unseen(self, body: Term, known: Term) -> list[Term]:
        """Those draws of a written-out term that are independent of all that is known."""
        time, sequences, others = chance.sources(known)
        seen, latest = self.reads_all(map(self, others)), list[Term]()
        if self(time).op == "num" and self.whole(time) <= MOST_TERMS:
            seen += self.reads_all(self.values(known, chance.outcome))
        else:  # no term reads a later place than the last one does, if all are made alike
            j = fresh(variable("j", "int"), *self.symbols, *self.least)
            for d in self.reads_all(self(X(j, chance.outcome)) for X in sequences):
                if _distance(j, d.args[3]) is not None and d.args[1].op != "sample":
                    last = self(substitute(d.args[3], {j: time - 1}))
                    latest.append(Term("draw", (*d.args[:3], last)))
                elif j in d.args[3].free:
                    raise TooLarge
                else:
                    seen.append(d)
        return [
            d
            for d in self.reads(body)
            if all(_are_apart(d, e) for e in seen)
            and all(d.args[2] is not e.args[2] or _is_before(e, d) for e in latest)
        ]

    def reads_all(self, bodies: Iterable[Term]) -> list[Term]:
        return [d for body in bodies for d in self.reads(body)]

    def values(self, known: Term, outcome: Term) -> list[Term]:
        """All that is known, written out."""
        time, sequences, others = chance.sources(known)
        if (count := self.whole(time) if sequences else 0) > MOST_TERMS:
            raise TooLarge
        others += [X(j, chance.outcome) for X in sequences for j in range(count)]
        return [self(substitute(t, {chance.outcome: outcome})) for t in others]

    def is_determined(self, body: Term, known: Term) -> bool:
        """Whether a written-out term reads draws only through quantities that are known."""
        if not self.reads(body):
            return True
        time, sequences, _ = chance.sources(known)
        if self(time).op != "num" and (self._lowest(self(time)) or 0) > 0:  # the latest will do
            values = [self(X(time - 1, chance.outcome)) for X in sequences]
        else:
            values = self.values(known, chance.outcome)
        return not draws_in(replace(body, {v: variable(f"{_NAME}0", v.sort) for v in values}))

    def is_adapted(self, t: Term, known: Term, path: tuple[Term, ...] = ()) -> bool:
        """The same for a term of a recursion, which must be well founded. Going round a circle back
        to the `path` then only leads to earlier indices, so no circle is followed."""
        time, sequences, others = chance.sources(known)
        if not (found := random_recursion(t, self.definitions)):
            return False
        (k, start, calls), (x, index, _) = found, t.args

        def is_known(call: Term) -> bool:
            if call.args[0] in sequences and (d := offset(call.args[1], k)) is not None:
                return start + d >= 0 and (_distance(self(index + d), self(time)) or 0) > 0
            if call.args[0] in (x, *path) or (call in others and k not in call.free):
                return True
            return self.is_adapted(substitute(call, {k: index}), known, (x, *path))

        return all(map(is_known, calls))

    def _given(self, t: Term) -> Term:
        """A conditional mean. The draws that are independent of what is known are averaged out."""
        law, quantity, known, outcome = t.args
        if self.definitions.get(law) is not DRAWS or outcome is not chance.outcome:
            raise TooLarge
        if any(x.sort == "point" for x in quantity.free | known.free):
            raise TooLarge
        body = self(chance.body_of(quantity))
        unseen, every = self.unseen(body, known), self.reads(body)
        if not all(d is e or _are_apart(d, e) for d in unseen for e in every):
            raise TooLarge
        body = laws.mean(*self._named(body, unseen))
        if self.is_determined(body, known):
            return body
        # The mean over the other outcomes at which all that is known is the same.
        other = variable("other 𝜔", "point")
        here, there = self.values(known, outcome), self.values(known, other)
        if any(laws.listed(d.args[1]).op != "law" for d in draws_in(body, *here)):
            raise TooLarge
        same = indicator(all_of(*map(eq, here, there))) if here else ONE
        top = self._bound("E", other, same * substitute(body, {outcome: other}))
        return top / self._bound("E", other, same)
