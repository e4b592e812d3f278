"""Simple values of a claim's parameters that meet its conditions on them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.knobs import Knob
from verify.numeric.ranges import ranges
from verify.terms.abstraction import is_closed_form
from verify.terms.build import Vectors, eq, lam, placeholders
from verify.terms.claim import Claim
from verify.terms.declared import qualities_in
from verify.terms.forms import meant
from verify.terms.linear import dimension_of
from verify.terms.maps import has_lipschitz_values
from verify.terms.properties import curves_at_least
from verify.terms.sequences import for_each, rule_in, sequences_in
from verify.terms.steps import as_lipschitz, step_in
from verify.terms.term import Term, fresh, substitute, term, variable
from verify.terms.unrolling import cases_of, unrolled

Values = dict[Term, Fraction]
PLAIN = [Fraction(x) for x in ("1", "2", "1/4", "10", "1/100", "100")]
SHARES = [Fraction(x) for x in ("1", "1/2", "1/10", "9/10", "0", "99/100", "3/4", "1/100")]
MOST_TRIED = 3000


def narrowed(claim: Claim) -> Claim:
    """With further hypotheses under which a Gram model can give a witness: a Lipschitz function is
    convex, and a sequence of step sizes that no equation gives is constant."""
    more, (k,) = list[Term](), placeholders(__name__, "k", "int")
    qualities = [found for found in map(qualities_in, claim.assumptions) if found]
    more += [curves_at_least(f, 0, Vectors) for f, said in qualities if "lipschitz" in said]
    inside = list(meant(claim.conclusion, *claim.assumptions))
    factors = [
        t.args[t.args[0].sort == "vector"]
        for t in inside
        if t.op in ("mul", "div") and t.sort == "vector"
    ]
    factors += [t.args[1] for t in inside if t.op == "apply" and len(t.args) == 3]
    given = {t.args[0].args[0] for t in inside if t.op == "eq" and t.args[0].op == "apply"}
    for a in (a for a in sequences_in(*factors) if a.sort == "fun real" and a not in given):
        size = fresh(variable(f"every_{a.name}"), *claim.symbols)
        rules = (rule.condition for rule in map(rule_in, claim.assumptions) if rule)
        limits = (substitute(p, {a: lam(k, size)}) for p in rules if a in p.free)
        more += [p for p in limits if is_closed_form(p) and p.free <= {size, *claim.symbols}]
        more.append(for_each(k, 0, None, eq(a(k), size)))
    new = {str(p): p for p in more if p not in claim.assumptions}
    return replace(claim, given={**claim.given, **new}) if new else claim


def lipschitz_classes(claim: Claim) -> dict[str, Term]:
    """For each endless bound on the slopes that a method meets, the narrower class in which the
    kernel checks a table: the function is Lipschitz and convex."""
    steps = [step for step in map(step_in, claim.assumptions) if step]
    made = {step.head.args[0]: step for step in steps if step.head is not None}
    moving = (step for step in steps if any(t.args[0] in made for t in step.reads))
    stronger = (p for step in moving if (p := as_lipschitz(step, made)) is not None)
    more = [q for p in stronger for q in cases_of(p) or [p]]
    more += [curves_at_least(f, 0, Vectors) for f, _ in has_lipschitz_values.among(more)]
    return {str(p): p for p in more if p not in claim.assumptions}


def _choices(knob: Knob) -> list[Fraction]:
    """The likeliest to be worst first: the ends of a range, its middle, and then points near
    them."""
    if knob.low is not None and knob.high is not None:
        found = [knob.low + share * (knob.high - knob.low) for share in SHARES]
    elif knob.low is not None or knob.high is not None:
        end, way = (knob.high or 0, -1) if knob.low is None else (knob.low, 1)
        found = [end + way * x for x in (*PLAIN, Fraction(0))]
    else:
        found = [*PLAIN[:2], -PLAIN[0], Fraction(0), *PLAIN[2:]]
    found = [Fraction(round(x)) for x in found] if knob.whole else found
    return [x for x in dict.fromkeys(found) if x in knob]


class Parameters:
    """`fixed` are those that equations give, perhaps in terms of the others."""

    def __init__(self, claim: Claim, fixed: Mapping[Term, Term]) -> None:
        said = [unrolled(p, fixed) for p in claim.assumptions if is_closed_form(p)]
        self.conditions = [
            q for p in said for q in (p.args if p.op == "and" else [p]) if q.op != "eq"
        ]
        free = [
            x
            for x in claim.parameters.values()
            if x not in fixed and x is not dimension_of(claim.assumptions)
        ]
        qualities = [found[1] for found in map(qualities_in, claim.assumptions) if found]

        def rank(x: Term) -> int:  # a class's constants come before the steps that they limit
            kinds = {kind for q in qualities for kind, value in q.items() if x in value.free}
            return 0 if kinds - {"low", "rho"} else 1 if kinds else 2

        self.horizons = [x for x in free if x.sort == "int"]
        self.reals = sorted((x for x in free if x.sort == "real"), key=rank)
        self._scale = self.reals[0] if self.reals and rank(self.reals[0]) < 2 else None

    def _under(self, values: Values) -> list[Term]:
        return [
            unrolled(p, {x: term(value) for x, value in values.items()}) for p in self.conditions
        ]

    def allows(self, values: Values) -> bool:
        ev = Evaluator(Enclosures, {}, {})
        return all(ev.truth(p).sure.all() for p in self._under(values) if not p.free)

    def at(self, n: int) -> Values | None:
        """Each horizon at n, if the conditions allow it."""
        values = dict.fromkeys(self.horizons, Fraction(n))
        return values if self.allows(values) else None

    def with_ranks(self, values: Values, ranks: tuple[int, ...]) -> Values | None:
        """Each real parameter in turn takes the choice of its rank, among those still open to
        it."""
        for x, rank in zip(self.reals, ranks):
            choices = _choices(ranges([x], [p for p in self._under(values) if p.free == {x}])[x])
            if rank >= len(choices):
                return None
            values = {**values, x: choices[rank]}
        return values if self.allows(values) else None

    def ranks(self, values: Values) -> Iterator[tuple[int, ...]]:
        """Those that give values, the simplest first. Most claims are the same at every scale of
        the first constant of a class, so that one is changed late."""

        def with_sum(total: int, reals: list[Term]) -> Iterator[tuple[int, ...]]:
            if not reals:
                yield from [()] * (total == 0)
                return
            weight = 2 if reals[0] is self._scale else 1
            for rank in range(total // weight + 1):
                yield from ((rank, *rest) for rest in with_sum(total - weight * rank, reals[1:]))

        every = (ranks for total in range(12) for ranks in with_sum(total, self.reals))
        return (r for r in islice(every, MOST_TRIED) if self.with_ranks(values, r) is not None)
