"""What the closed-form prover must be told of inner products, which it reads as variables."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from verify.kernel import trusted
from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import Fact, same
from verify.kernel.rejection import Rejected
from verify.prove.proof import Proof
from verify.terms.build import dot, eq, unnamed
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, replace, subterms

MOST_PAIRS = 6  # of vectors, to which the inequality of Cauchy and Schwarz is applied


def _outermost(t: Term) -> Iterator[Term]:
    if (t := unnamed(t)).op == "dot":
        yield t
    if t.op not in (*BINDERS, "lam", "apply"):
        for arg in t.args:
            yield from _outermost(arg)


def products_in(*terms: Term) -> list[Term]:
    """The inner products that stand under no binder."""
    return list(dict.fromkeys(u for t in terms for u in _outermost(t)))


def direction_row(p: Proof) -> list[Fact]:
    """The facts of the theorem "direction". They hold a chosen symbol until `p.without_choices`."""
    row = p.choose(trusted.TABLE["direction"], {trusted.e: p.new("e", "fun vector")})
    p.hide(*(row, *row.step.premises))
    return [p.step("part", q, by=[row]) for q in row.says.args]


def cauchy_schwarz(p: Proof, u: Term, v: Term) -> Fact:
    fact = p.without_choices(p.at(direction_row(p)[1], u, v))
    return p.line("Cauchy and Schwarz", fact)


def _rewritten(p: Proof, t: Term, equations: Sequence[Fact]) -> list[Fact]:
    """Equations from `t` to what it is, once each vector that is given a value has it."""
    steps = []
    for _ in range(4 * len(equations)):
        link = next((f for f in equations if f.says.args[0] in subterms(t)), None)
        if link is None:
            break
        steps.append(p.inside(lambda v: replace(t, {link.says.args[0]: v}), link))  # noqa: B023
        t = steps[-1].says.args[1]
    p.hide(*steps)
    return steps


def _expanded(p: Proof, t: Term, equations: Sequence[Fact]) -> Fact | None:
    steps = _rewritten(p, t, equations)
    value = normal(steps[-1].says.args[1] if steps else t)
    if same(value, t):
        return None
    fact = p.step("combine", eq(t, value), *[1] * len(steps), by=steps)
    return fact if value.op == "dot" else p.line("expand", fact)


def gram_facts(p: Proof, said: Sequence[Term], equations: Sequence[Fact] = ()) -> list[Fact]:
    """Each inner product in `said`, expanded in the vectors that the `equations` leave; that
    squares are nonnegative; and Cauchy and Schwarz's inequality for each product."""
    written, facts = products_in(*said), list[Fact]()
    for t in written:
        facts += [p.know(p.axiom("inner_square", v=t.args[0]))] if same(*t.args) else []
    for t in written:
        with suppress(Rejected):
            facts += filter(None, [_expanded(p, t, equations)])
    expanded = {fact.says.args[0] for fact in facts}
    left = [t for t in written if t not in expanded]
    plain = products_in(*left, *(f.says.args[1] for f in facts if f.says.op == "eq"))
    pairs = [t.args for t in plain if not same(*t.args)]
    if len(basis := {v for t in plain for v in t.args}) > 2:  # then the pairs do not say all
        lengths = [t.args[0] for t in written if same(*t.args)]
        mixed = [t.args for t in written if not same(*t.args)]
        pairs = [*mixed, *combinations(lengths, 2)] or pairs
    for u, v in list(dict.fromkeys(pairs))[:MOST_PAIRS]:
        if ratio(u).top and ratio(v).top:
            facts.append(cauchy_schwarz(p, u, v))
    for t in products_in(
        *(fact.says for fact in facts), *(dot(v, v) for v in sorted(basis, key=str))
    ):
        if t not in written:
            facts += [p.axiom("inner_square", v=t.args[0])] if same(*t.args) else []
            with suppress(Rejected):
                facts += filter(None, [_expanded(p, t, equations)])
    return facts
