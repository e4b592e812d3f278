"""The checker: the only code that makes a `Fact`. It searches for nothing.

A fact says that a proposition holds for all values of its free variables that satisfy what it
assumes. An undefined term, such as 1/0, has some value about which nothing is known: so the rules
that use algebra first ask for proof that their terms are defined, and no other rule need care.

A rule takes terms and earlier facts, and gives its conclusion. It asks for its side conditions with
`need`, and whoever applies it must hand back a fact that says exactly that.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from verify.errors import BadInput
from verify.kernel import finiteness, limits
from verify.kernel.algebra import normal, ratio
from verify.kernel.closed import certificate as closed
from verify.kernel.finiteness import absolutely, at_each_level, finitely_many, is_law
from verify.kernel.products import Products
from verify.kernel.rejection import Rejected, require
from verify.numeric.arrays import TooLarge
from verify.numeric.squares import Equations, is_sum_of_squares
from verify.terms import build
from verify.terms import properties as has
from verify.terms.abstraction import abstracted
from verify.terms.build import E, Range, Sum, eq, forall, implies, node, put, unnamed, within
from verify.terms.defined import conditions, negation
from verify.terms.sorts import RELATIONS, is_domain
from verify.terms.term import Term, skeleton, substitute
from verify.terms.unrolling import unrolled

PIECEWISE = ("abs", "min", "max", "if")
_SEAL = object()
Proved = Term  # a rule's argument that must be what a premise says


@dataclass(frozen=True)
class Sequent:
    """What may be cited: an axiom, a lemma, or the bound that was derived for another claim."""

    hypotheses: tuple[Term, ...]
    conclusion: Term
    trusts: frozenset[str] = frozenset()
    chosen: tuple[Term, ...] = ()  # symbols that are not arbitrary: it says only that they exist

    @property
    def symbols(self) -> list[Term]:
        said = (self.conclusion, *self.hypotheses)
        return sorted(frozenset().union(*(p.free for p in said)), key=lambda x: x.data)


@dataclass(frozen=True, eq=False)
class Step:
    rule: str
    terms: tuple[Term, ...] = ()
    premises: tuple[Fact, ...] = ()
    data: Any = None  # the name of what is cited, or the certificate of a closed-form inequality


@dataclass(frozen=True, eq=False)
class Fact:
    says: Term
    assumes: frozenset[Term]
    trusts: frozenset[str]
    step: Step
    sides: tuple[Fact, ...]
    seal: object = field(repr=False)

    def __post_init__(self) -> None:
        if self.seal is not _SEAL:
            raise Rejected("only the checker makes facts")
        object.__setattr__(self, "seal", None)  # so that `dataclasses.replace` cannot forge one


def same(a: Term, b: Term) -> bool:
    return a is b or skeleton(a) == skeleton(b)


def gap(relation: Term) -> Term:
    """The right side less the left."""
    return relation.args[1] - relation.args[0]


def branches(t: Term) -> list[tuple[Term, Term]]:
    """The two cases of a piecewise term, each as (test, value). One test negates the other."""
    first, *rest = _parts(t, *PIECEWISE)
    op = unnamed(t).op
    if op == "abs":
        test, values = first >= 0, [first, -first]
    elif op == "if":
        _parts(first, *RELATIONS)
        test, values = first, rest
    else:
        others = node(op, *rest) if len(rest) > 1 else rest[0]
        test, values = first <= others if op == "min" else others <= first, [first, others]
    return list(zip((test, negation(test)), values))


def _parts(t: Term, *ops: str) -> tuple[Term, ...]:
    require(unnamed(t).op in ops, f"expected {' or '.join(ops)}")
    return unnamed(t).args


def choice(theorem: Sequent, values: Mapping[Term, Term], over: Sequence[Term]) -> Term:
    """What may be assumed of the chosen symbols: for all values of the parameters `over`, the
    theorem's conditions imply its conclusion."""
    said = substitute(theorem.conclusion, values)
    for condition in reversed(theorem.hypotheses):
        said = implies(substitute(condition, values), said)
    for x in reversed(over):
        said = forall(x, build.Every(x.sort), said)
    return said


def _new_symbol(value: Term, sort: str, over: Sequence[Term]) -> Term:
    """The variable F, where `value` is F, F(*over) or x -> F(*over, *x). It can be anything."""
    *inputs, body = value.args if value.op == "lam" else [value]
    symbol, *arguments = body.args if body.op == "apply" else [body]
    free = arguments == [*over, *inputs] and len({symbol, *arguments}) == 1 + len(arguments)
    require(free and symbol.op == "var" and value.sort == sort, "that cannot be chosen")
    return symbol


def _coordinate_law(law: Term, i: Term, need: Callable[[Term], None]) -> Term:
    laws, size = _parts(law, "sample")
    need(i >= 1)
    need(i <= size)
    return laws(i)


class _Rules:
    """One application of a rule. Each public method is a rule, on terms and then propositions."""

    def __init__(self, step: Step, side: Callable[[Term], Fact], library: Mapping[str, Sequent]):
        self._step, self._side, self._library = step, side, library
        self._sides: list[Fact] = []
        self._assumes = frozenset().union(*(p.assumes for p in step.premises))
        self._trusts = frozenset().union(*(p.trusts for p in step.premises))

    def _need(self, *needs: Term) -> None:
        for p in needs:
            if any(same(p, fact.says) for fact in (*self._sides, *self._step.premises)):
                continue
            fact = self._side(p)
            require(isinstance(fact, Fact) and same(fact.says, p), "a side condition is not met")
            self._sides.append(fact)
            self._assumes |= fact.assumes
            self._trusts |= fact.trusts

    def _defined(self, *terms: Term) -> None:
        for t in terms:
            try:
                self._need(*conditions(t, simple=True))
            except Rejected:
                if conditions(t) == conditions(t, simple=True):
                    raise
                self._need(*conditions(t))
            self._need(*finiteness.needed_by_algebra(t))

    def _finite(self, t: Term) -> None:
        if finitely_many(t.args[1]) != ():
            self._need(has.finite(t))

    def _drop(self, p: Term) -> None:
        self._assumes = frozenset(a for a in self._assumes if not same(a, p))

    # Logic

    def assume(self, p: Term) -> Term:
        self._assumes |= {p}
        return p

    def discharge(self, p: Term, q: Proved) -> Term:
        """From q, assuming p: p implies q."""
        self._drop(p)
        return implies(p, q)

    def detach(self, implication: Proved) -> Term:
        p, q = _parts(implication, "implies")
        self._need(p)
        return q

    def generalise(self, x: Term, domain: Term, p: Proved) -> Term:
        """From p, assuming of x only that it is in the domain: p for all x in it."""
        self._drop(within(x, domain))
        require(not any(x in t.free for t in (domain, *self._assumes)), f"{x} is not arbitrary")
        return forall(x, domain, p)

    def specialise(self, value: Term, p: Proved) -> Term:
        self._need(within(value, _parts(p, "forall")[1]))
        return substitute(p.args[2], {p.args[0]: value})

    def cases(self, if_so: Proved, if_not: Proved) -> Term:
        (test, p), (other, q) = _parts(if_so, "implies"), _parts(if_not, "implies")
        require(test.op in RELATIONS and same(negation(test), other), "the cases leave a gap")
        require(same(p, q), "the cases end differently")
        return p

    def absurd(self, p: Term, contradiction: Proved) -> Term:
        a, b = _parts(contradiction, "lt")
        require(a is b, "that is no contradiction")
        return p

    def conjoin(self, *parts: Proved) -> Term:
        return node("and", *parts)

    def induction(self, base: Proved, step: Proved) -> Term:
        """From p(first), and that p(k) implies p(k + 1) for k in first..last: p up to last + 1."""
        k, span, implication = _parts(step, "forall")
        (first, last), (p, following) = _parts(span, "range"), _parts(implication, "implies")
        require(same(base, substitute(p, {k: first})), "that is not the first case")
        require(same(following, substitute(p, {k: k + 1})), "that is not the next case")
        return forall(k, Range(first, last + 1), p)

    def congruence(self, context: Term, equation: Proved) -> Term:
        return eq(*map(context, _parts(equation, "eq")))

    def cite(self, *pairs_then_premises: Term) -> Term:
        """A sequent of the library, with terms for its variables. Its hypotheses are needed."""
        terms, cited = self._step.terms, self._library[self._step.data]
        values = dict(zip(terms[::2], terms[1::2], strict=True))
        require(not cited.chosen, "it says only that something exists")
        self._defined(*(value for value in values.values() if is_domain(value.sort)))
        for hypothesis in cited.hypotheses:
            self._need(substitute(hypothesis, values))
        self._trusts |= cited.trusts
        return substitute(cited.conclusion, values)

    def choose(self, *values_then_parameters_then_premise: Term) -> Term:
        """From p, assuming a theorem's `choice` of the symbols that it says exist: p.

        Each is a new variable, applied to the parameters on which the choice depends, if any.
        """
        terms, (p,) = self._step.terms, (premise.says for premise in self._step.premises)
        cited = self._library[self._step.data]
        values, over = dict(zip(cited.symbols, terms)), terms[len(cited.symbols) :]
        new = {_new_symbol(values[x], x.sort, over) for x in cited.chosen}
        fixed = [values[x] for x in cited.symbols if x not in cited.chosen]
        self._defined(*(value for value in fixed if is_domain(value.sort)))
        self._drop(choice(cited, values, over))
        taken = frozenset().union(*(t.free for t in (p, *self._assumes, *fixed, *over)))
        require(len(new - taken) == len(cited.chosen), "a chosen symbol is not new")
        self._trusts |= cited.trusts
        return p

    # Algebra

    def restate(self, p: Term, q: Proved) -> Term:
        self._defined(p, q)
        require(normal(p) is normal(q), "the two statements differ")
        return p

    def combine(self, goal: Term, *multipliers_then_premises: Term) -> Term:
        """The goal's gap is a nonnegative combination of the premises' gaps, plus a number >= 0."""
        multipliers, premises = self._step.terms[1:], [p.says for p in self._step.premises]
        require(all(p.op in ("le", "lt", "eq") for p in (goal, *premises)), "not an inequality")
        self._defined(goal, *multipliers_then_premises)
        pairs = list(zip(multipliers, premises, strict=True))
        require(all(c.sort in ("int", "real") for c in multipliers), "a multiplier is a number")
        rest = ratio(build.total([gap(goal), *(-(c * gap(p)) for c, p in pairs)])).constant
        if rest is None or rest < 0:
            raise Rejected("the combination does not add up")
        require(goal.op != "eq" or (rest == 0 and {p.op for p in premises} <= {"eq"}), "not equal")
        strict = goal.op != "lt" or rest > 0
        for c, p in pairs:
            if p.op != "eq":
                sign = c > 0 if p.op == "lt" and not strict else c >= 0
                if c.op != "num":
                    self._need(sign)
                require(c.op != "num" or c.data >= 0, "a multiplier is negative")
                strict |= sign.op == "lt" and (c.op != "num" or c.data > 0)
        require(strict, "nothing makes it strict")
        return goal

    def product(self, p: Proved, q: Proved) -> Term:
        require({p.op, q.op} <= {"le", "lt"}, "not an inequality")
        both = gap(p) * gap(q)
        return both > 0 if p.op == q.op == "lt" else both >= 0

    def branch(self, piecewise: Term) -> Term:
        """`abs`, `min`, `max` or `if` equals one of its branches, where that one applies."""
        test, value = branches(piecewise)[self._step.data]
        self._need(test)
        return eq(piecewise, value)

    def closed_form(self, goal: Term, *premises: Proved) -> Term:
        """An inequality between closed forms, by a certificate of `kernel/closed/`."""
        self._defined(*premises)
        plain, *known = abstracted(goal, *premises)
        self._trusts |= closed.check(plain, known, self._step.data)
        return goal

    def unroll(self, p: Term, q: Proved, *equations: Proved) -> Term:
        """p is q, with the values that equations give to variables, and finite sums spelt out."""
        values = {x: value for x, value in (_parts(e, "eq") for e in equations) if x.op == "var"}
        require(same(unrolled(p, values), unrolled(q, values)), "the two statements differ")
        return p

    def evaluate(self, goal: Term, *equations: Proved) -> Term:
        """A statement about numbers to which the equations give values."""
        require(Equations(_parts(e, "eq") for e in equations).imply(goal), "that is not certain")
        return goal

    def squares(self, form: Term, *equations: Proved) -> Term:
        """A quadratic form in vectors is nonnegative, if its matrix is positive semidefinite."""
        values = tuple(_parts(e, "eq") for e in equations)
        require(is_sum_of_squares(form, values), "it may be negative")
        return form >= 0

    def multiply_out(self, goal: Term, d: Term, *equations: Proved) -> Term:
        """An equation, or that a matrix is symmetric, by the algebra of matrices of dimension d."""
        self._need(has.has_dimension(d))
        self._defined(goal, *equations)
        require(Products(d, equations).shows(goal), "the two sides differ")
        return goal

    # Binders

    def member(self, value: Term, domain: Term) -> Term:
        """Membership of a built-in set, or of the support of a law."""
        t, home = unnamed(value), unnamed(domain)
        if home.op in ("range", "interval"):
            self._need(home.args[0] <= value)
            self._need(value <= home.args[1])
        elif home.op == "space":  # closed under linear combinations
            self._defined(value)
            for v in ratio(value).atoms():
                if v.sort == "vector":
                    self._need(within(v, domain))
        elif home.op == "sample" and t.op in ("cut", "put"):
            for part in t.args[1:] if t.op == "cut" else t.args[:1]:
                self._need(within(part, domain))
            if t.op == "put":
                self._need(within(t.args[2], _coordinate_law(domain, t.args[1], self._need)))
        else:
            signs = home.op == "sign" and t.op == "num" and abs(t.data) == 1
            require(home.op == "every" or signs, "no rule gives that membership")
        return within(value, domain)

    def bounds(self, membership: Proved) -> Term:
        """What membership of a range, an interval or {1, -1} says, as `a <= x and x <= b`."""
        x, domain = _parts(membership, "in")
        if unnamed(domain).op == "sign":
            return node("and", x * x <= 1, x * x >= 1)
        low, high = _parts(domain, "range", "interval")
        return node("and", low <= x, x <= high)

    def part(self, p: Term, conjunction: Proved) -> Term:
        require(any(same(p, q) for q in _parts(conjunction, "and")), "it is no part of that")
        return p

    def otherwise(self, p: Term, disjunction: Proved) -> Term:
        """One alternative holds if the others, which are relations, do not."""
        others = [q for q in _parts(disjunction, "or") if not same(p, q)]
        require(all(q.op in RELATIONS for q in others), "an alternative is no relation")
        self._need(*map(negation, others))
        return p

    def coordinate(self, i: Term, membership: Proved) -> Term:
        sample, law = _parts(membership, "in")
        return within(sample[i], _coordinate_law(law, i, self._need))

    def monotone(self, p: Proved) -> Term:
        """A sum, a mean or a supremum keeps an inequality or an equation that holds throughout."""
        x, domain, relation = _parts(p, "forall")
        op = self._step.data
        require(op in ("sum", "E", "sup"), "that is no sum, mean or supremum")
        a, b = (node(op, x, domain, side) for side in _parts(relation, "le", "lt", "eq"))
        self._defined(node(op, x, domain, 0))
        if relation.op != "eq":
            self._finite(b if op == "sup" else node(op, x, domain, gap(relation)))
        return node("le" if relation.op == "lt" and op != "E" else relation.op, a, b)

    def upper(self, supremum: Term, value: Term, *bounded: Proved) -> Term:
        """A supremum bounds each value. A premise may show it finite, as for `least`."""
        x, domain, body = _parts(supremum, "sup")
        if bounded:
            require(same(self.least(*bounded).args[0], supremum), "it may be infinite")
        else:
            self._finite(unnamed(supremum))
        self._need(within(value, domain))
        return substitute(body, {x: value}) <= supremum

    def least(self, p: Proved) -> Term:
        x, domain, relation = _parts(p, "forall")
        body, bound = _parts(relation, "le")
        require(x not in bound.free, "that is no upper bound")
        supremum = node("sup", x, domain, body)
        self._defined(supremum)
        return supremum <= bound

    def split(self, whole: Term, k: Term) -> Term:
        """A sum is the terms before the k-th, the k-th, and those after."""
        i, span, body = _parts(whole, "sum")
        first, last = span.args
        self._need(within(k, span))
        parts = Sum(i, first, k - 1, body) + substitute(body, {i: k}) + Sum(i, k + 1, last, body)
        return eq(whole, parts)

    def peel(self, whole: Term) -> Term:
        """A sum, a product or a maximum over a range, with its "first" or its "last" term taken
        out; or its value, where it has "one" term or "none"."""
        i, span, body = _parts(whole, "sum", "prod", "sup")
        (first, last), op, which = _parts(span, "range"), unnamed(whole).op, self._step.data
        out = substitute(body, {i: first if which == "first" else last})
        if which == "one":
            self._need(eq(first, last))
            return eq(whole, out)
        if which == "none":
            self._need(eq(first, last + 1))
            return eq(whole, {"sum": 0 if whole.sort == "real" else 0 * out, "prod": 1}[op])
        self._need(first < last if op == "sup" else first <= last)
        rest = {"first": Range(first + 1, last), "last": Range(first, last - 1)}[which]
        join = {"sum": "add", "prod": "mul", "sup": "max"}[op]
        return eq(whole, node(join, node(op, i, rest, body), out))

    def telescope(self, a: Term, i: Term, first: Term, last: Term) -> Term:
        require(i not in a.free, f"{i} is not arbitrary")
        self._need(first <= last + 1)
        return eq(Sum(i, first, last, a(i) - a(i - 1)), a(last) - a(first - 1))

    def limit(self, whole: Term, by: Term, *known: Proved) -> Term:
        """A series or an integral, by a bound on its partial sums or by an antiderivative."""
        self._defined(_parts(whole, "series", "integral")[1], *known)
        if by.op == "lam":
            needs, conclusion = limits.rise(unnamed(whole), by, known, self._step.data)
        else:
            needs, conclusion = limits.partial_sums(node("series", *_parts(whole, "series")), by)
        self._need(*needs)
        return conclusion

    def exchange(self, outer: Term) -> Term:
        """Fubini: two sums or means, one directly inside the other, change places."""
        x, domain, inner = _parts(outer, "sum", "E")
        y, other, body = _parts(inner, "sum", "E")
        require(x is not y and x not in other.free and y not in domain.free, "they are entangled")
        self._defined(domain, other)
        if finitely_many(domain) and finitely_many(other):  # neither is plainly a finite sum
            self._need(*absolutely([("E", x, domain), ("E", y, other)], body))
        swapped = node(unnamed(inner).op, y, other, node(unnamed(outer).op, x, domain, body))
        return eq(outer, swapped)

    def swap(self, mean: Term, i: Term) -> Term:
        """In a mean over a sample and then a draw of its i-th law, the i-th coordinate and the draw
        change places. If the second is a sample of the same law, their i-th coordinates do.
        The mean is the same after, and with the data "finite" the rule says that it is finite."""
        S, law, inner = _parts(mean, "E")
        z, other, body = _parts(inner, "E")
        require(S is not z and not {S, z} & (i.free | law.free | other.free), "they are entangled")
        drawn = _coordinate_law(law, i, self._need)
        if finitely_many(law) or self._step.data:
            self._need(*absolutely([("E", S, law), ("E", z, other)], body))
        if same(other, law):
            values = {S: put(S, i, z[i]), z: put(z, i, S[i])}
        else:
            require(same(other, drawn), "the laws differ")
            values = {S: put(S, i, z), z: S[i]}
        swapped = E(S, law, E(z, other, substitute(body, values)))
        return has.finite(swapped) if self._step.data else eq(mean, swapped)

    def chance(self, *terms: Term) -> Term:
        """The rule of `probability.py` that the step names."""
        from verify.kernel.probability import RULES

        return RULES[self._step.data](self._need, *terms)

    def flip(self, mean: Term) -> Term:
        """Random signs have the law of their negatives."""
        x, law, body = _parts(mean, "E")
        _parts(law, "sign", "signs")
        return eq(mean, E(x, law, substitute(body, {x: -x})))

    # Finiteness

    def listed(self, p: Term) -> Term:
        """A law or a list has a member. A domain of finitely many makes all over it finite."""
        (t,) = _parts(p, "holds")
        if p.data == has.NONEMPTY:
            require(is_law(t) or unnamed(t).op in ("finite", "every", "space"), "it may be empty")
            self._defined(t)
            return p
        require(p.data in (has.FINITE, has.FINITE_SUPPORT), "no rule gives that property")
        x, domain, _ = (
            _parts(t, "E", "sup") if p.data == has.FINITE else (build.member_of(t, "x"), t, t)
        )
        needs = finitely_many(domain)
        require(needs is not None, "it may have infinitely many members")
        self._need(*needs or ())
        self._defined(node("sup", x, domain, 0))
        return p

    def inhabited(self, p: Proved) -> Term:
        """A set with a member is not empty. In such a set, what holds for all members and does not
        depend on which holds outright."""
        if p.op == "in":
            return has.nonempty(p.args[1])
        x, domain, q = _parts(p, "forall")
        require(x not in q.free, f"it depends on {x}")
        self._need(has.nonempty(domain))
        return q

    def dominated(self, p: Proved) -> Term:
        """A supremum is finite if its body is below that of a finite one, and a mean is if the
        absolute value of its body is. Either is if the bodies are equal. The data lists the
        binders, as in "E sup"; with "abs" last, the conclusion keeps the absolute value."""
        ops, binders = str(self._step.data).removesuffix(" abs").split(), []
        for op in ops:
            require(op in ("E", "sup"), "that is no mean or supremum")
            x, domain, p = _parts(p, "forall")
            binders.append((op, x, domain))
        small, large = _parts(p, "le", "eq")
        plain = len(ops) == 1 and (p.op == "eq" or ops == ["sup"])
        (body,) = [small] if plain else _parts(small, "abs")
        self._need(*at_each_level(binders, large))
        return at_each_level(binders, small if self._step.data.endswith("abs") else body)[0]

    def termwise(self, t: Term, *known: Proved) -> Term:
        """A mean or a supremum is finite if those of the parts of its body are."""
        whole = has.finite(t)
        self._defined(t)
        self._need(*finiteness.termwise(unnamed(t), known))
        return whole


RULES = {name: rule for name, rule in vars(_Rules).items() if not name.startswith("_")}


def infer(step: Step, side: Callable[[Term], Fact], library: Mapping[str, Sequent]) -> Fact:
    """Apply a rule. `side` is asked for each side condition."""
    require(step.rule in RULES, f"there is no rule {step.rule!r}")
    require(all(isinstance(p, Fact) for p in step.premises), "a premise is not a fact")
    *kinds, _result = RULES[step.rule].__annotations__.values()
    if "Proved" in kinds:  # or a certificate could pass a mere term for a proved proposition
        require(len(step.terms) == kinds.index("Proved"), "a term or a premise is missing")
    rules = _Rules(step, side, library)
    try:
        says = RULES[step.rule](rules, *step.terms, *(p.says for p in step.premises))
    except Rejected:
        raise
    except TooLarge:
        raise Rejected(f"{step.rule}: a number has no known value") from None
    except (BadInput, ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Rejected(f"{step.rule}: {error or type(error).__name__}") from error
    require(says.sort == "prop", "that is no proposition")
    return Fact(says, rules._assumes, rules._trusts, step, tuple(rules._sides), _SEAL)
