"""Random quantities on finitely many equally likely outcomes, written with no randomness.

On the outcome j, a random sequence x becomes an ordinary one, `x_𝜔j`. From the index `settled` on,
the past must tell all the outcomes apart. No chance is then left, and each goes on by itself.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

from verify.terms.build import TRUE, ZERO, all_of, eq, indicator, placeholders, total
from verify.terms.chance import Omega, body_of, mean_given, outcome, sources, surely
from verify.terms.forms import meant
from verify.terms.properties import DETERMINED
from verify.terms.sequences import for_each, offset, rule_in
from verify.terms.term import Term, term, variable
from verify.terms.unrolling import cases_of, unrolled

OUTCOMES, SETTLED = placeholders(__name__, "outcomes settled", "int")  # which an instance defines


@dataclass(frozen=True)
class Tree:
    size: int
    settled: int
    defined: Container[Term] = ()  # symbols with another meaning, which cannot be read here
    is_late: bool = False

    def alike(self, known: Term, i: int, j: int) -> Term:
        """1 if what is known is the same on these two outcomes, and else 0."""
        time, sequences, others = sources(known)
        seen = others + [X(k, outcome) for X in sequences for k in range(_whole(time))]
        return indicator(all_of(TRUE, *(eq(self(t, i), self(t, j)) for t in seen)))

    def __call__(self, t: Term, j: int | None = None) -> Term:
        """On the outcome j. ValueError if `t` speaks of chance in any way but these."""
        if t.free.isdisjoint([Omega, outcome]):
            return t
        if t.op == "named":
            return self(t.args[0], j)
        if t.op == "apply" and t.args[-1] is outcome and j and t.args[0] not in self.defined:
            own = variable(f"{t.args[0].name}_𝜔{j}", t.args[0].sort if t.args[2:] else t.sort)
            return own(*(self(k, j) for k in t.args[1:-1])) if t.args[2:] else own
        if t.op in ("E", "forall") and t.args[:2] == (outcome, Omega):
            parts = [self(t.args[2], i) for i in range(1, self.size + 1)]
            return total(parts) / self.size if t.op == "E" else all_of(*parts)
        if t.op == "holds" and t.data == DETERMINED and t.args[2] is Omega:
            equal = eq(body := body_of(t.args[0]), mean_given(body, t.args[1]))
            return TRUE if self.is_late else self(surely(equal))
        if t.op == "given" and t.args[0] is Omega and t.args[3] is outcome and j:
            if self.is_late:
                return self(body_of(t.args[1]), j)
            weights = {i: self.alike(t.args[2], i, j) for i in range(1, self.size + 1)}
            parts = [w * self(body_of(t.args[1]), i) for i, w in weights.items() if w is not ZERO]
            return total(parts) / total(weights.values())
        if t.op in ("var", "lam"):
            raise ValueError(f"`{t}` has no meaning on a tree")
        if t.op == "forall" and (cases := cases_of(t)):
            return all_of(*(self(p, j) for p in cases))
        return Term(t.op, tuple(self(u, j) for u in t.args), t.data)

    def parts(self, p: Term) -> list[Term]:
        """Statements that together give `p`. One that goes on for ever does so on each outcome."""
        if (rule := rule_in(p)) is None or rule.last is not None or Omega not in p.free:
            return [self(p)]
        k, start = rule.k, max(first := _whole(rule.first), self.settled)
        found = [self(unrolled(rule.condition, {k: term(n)})) for n in range(first, start)]
        for known in (t.args[-2] for t in meant(p) if t.op == "given" or t.data == DETERMINED):
            if offset(sources(known)[0], k) is None:
                raise ValueError(f"`{known}` may not grow with the index")
            pairs = combinations(range(1, self.size + 1), 2)
            found += [eq(self.alike(unrolled(known, {k: term(start)}), *ij), 0) for ij in pairs]
        late = replace(self, is_late=True)(rule.condition)
        return found + [for_each(k, start, None, q) for q in cases_of(late) or [late]]


def tree_in(definitions: Mapping[Term, Term]) -> Tree | None:
    if OUTCOMES not in definitions or Omega in definitions:
        return None
    return Tree(max(_whole(definitions[OUTCOMES]), 1), _whole(definitions[SETTLED]), definitions)


def _whole(t: Term) -> int:
    if t.op != "num" or t.sort != "int":
        raise ValueError(f"`{t}` is no known index")
    return int(t.data)
