"""The tactics in which a theorem's proof is written. Each one adds a line to the derivation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import TYPE_CHECKING

from verify.kernel.algebra import is_zero, normal, ratio
from verify.kernel.certificate import Line
from verify.kernel.checker import PIECEWISE, Fact, Sequent, branches, choice, gap, same
from verify.kernel.finiteness import is_law
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio
from verify.prove import recursions, signs
from verify.prove.context import Context, Stuck
from verify.prove.factors import factors
from verify.prove.linear import multipliers
from verify.prove.scalar_steps import closed_form
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, E, Every, Sup, eq, lam, quotient, sqrt, total, unnamed, within
from verify.terms.claim import Claim, Hypothesis
from verify.terms.term import Like, Term, fresh, substitute, term, variable

if TYPE_CHECKING:
    from verify.kernel.trusted import Theorem


class Proof(Context):
    """A proof in progress. It holds the hypotheses, and knows nothing of the printed bound."""

    def __init__(
        self,
        hypotheses: Mapping[str, Hypothesis],
        granted: Iterable[Term],
        resolve: Callable[[Claim], Sequent],
    ) -> None:
        super().__init__()
        self.lines: dict[Fact, Line] = {}
        self.passed_on: list[Fact] = []
        self._cited: dict[str, Claim] = {}
        self._resolve = resolve
        self._choices: list[tuple[Term, Callable[[Fact], Fact]]] = []  # each with its undoing
        facts = {p: self.know(self.step("assume", p)) for p in granted}
        self._given = {name: [facts[p] for p in h.parts] for name, h in hypotheses.items()}

    def line(self, why: str, fact: Fact) -> Fact:
        """Show this fact as a line of the derivation, for this reason."""
        self.lacking = ""
        own = fact.says.free.union(*(p.free for p in fact.assumes if p.op != "forall"))
        own = own.union(*(self.domains[x].free for x in own & self.domains.keys()))
        self.lines[fact] = Line(
            why, tuple(within(x, d) for x, d in self.domains.items() if x in own)
        )
        return fact

    def hide(self, *facts: Fact) -> None:
        """Leave these out of the derivation as it is shown. They are checked all the same."""
        for fact in facts:
            self.lines.pop(fact, None)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """A scope whose lines are hidden."""
        shown = set(self.lines)
        with self.scope():
            yield
        self.hide(*(self.lines.keys() - shown))

    # Sources of facts

    def given(self, name: str, *values: Like, part: int = 0) -> Fact:
        """A hypothesis or a definition, at these values of its universal variables."""
        if name not in self._given:
            raise Stuck(f"the proof uses {name}, which is not given")
        return self.line(name, self.at(self._given[name][part], *values))

    def use(
        self, claim: Claim | Theorem, values: Mapping[Term, Like] | None = None, *facts: Fact
    ) -> Fact:
        """A trusted theorem, or the bound derived for another claim, with `values` for its
        symbols. Its hypotheses are proved from what is known and from `facts`."""
        if isinstance(claim, Claim):
            if self._cited.setdefault(claim.id, claim) is not claim:
                raise Stuck(f"two different claims are named {claim.id}")
            self.library[claim.id] = self._resolve(claim)
        with self.knowing(*facts):
            cited = self.instance(claim.id, values or {})
        if isinstance(claim, Claim) and cited.says.op == "and":
            cited, *more = (self.step("part", p, by=[cited]) for p in cited.says.args)
            for fact in more:
                self.know(fact)
        return self.line(claim.id, cited)

    def pass_on(self, fact: Fact) -> None:
        """A proof that cites this claim learns this fact too. If it says that a mean of the
        statement is finite, that is no longer assumed, and the other proof need not show it."""
        self.known = [fact if same(f.says, fact.says) else f for f in self.known]
        self.proved.clear()
        self.passed_on.append(fact)

    def keep(self, name: str, *facts: Fact) -> list[Fact]:
        """From now on these, or the parts of one conjunction, serve as a hypothesis would."""
        if name in self._given:
            raise Stuck(f"the name {name} is taken")
        if len(facts) == 1 and facts[0].says.op == "and":
            self.hide(facts[0])
            facts = tuple(self.step("part", p, by=facts) for p in facts[0].says.args)
        self._given[name] = [*facts]
        return [self.know(fact) for fact in facts]

    def choose(
        self, theorem: Theorem, values: Mapping[Term, Like], *facts: Fact, over: Sequence[Term] = ()
    ) -> Fact:
        """As `use`, for a theorem which says that something exists. `values` may give new symbols
        for that, on which the proof's result must not depend.

        A choice for each value of the variables `over` applies its new symbols to them. Its
        conditions are then left in the fact, for `at` to prove."""
        row = theorem.sequent
        terms = {x: term(values.get(x, x)) for x in row.symbols}

        def close(fact: Fact) -> Fact:
            return self.step("choose", *terms.values(), *over, by=[fact], data=theorem.id)

        chosen = self._provisionally(choice(row, terms, over), theorem.id, close)
        with self.knowing(*facts):
            return chosen if over else self.at(chosen)

    def let(self, symbol: Term, value: Term) -> Fact:
        """symbol = value, for a new symbol on which the proof's result must not depend."""

        def close(fact: Fact) -> Fact:
            provided = self.step("discharge", eq(symbol, value), by=[fact])
            always = self.step("generalise", symbol, Every(symbol.sort), by=[provided])
            return self.step("detach", by=[self.step("specialise", value, by=[always])])

        return self.know(self._provisionally(eq(symbol, value), "the proof's choice", close))

    def _provisionally(self, p: Term, why: str, close: Callable[[Fact], Fact]) -> Fact:
        fact = self.step("assume", p)
        self.lines[fact] = Line(why, (), choice=True)
        self._choices.append((p, close))
        return fact

    def without_choices(self, fact: Fact) -> Fact:
        """The same fact, no longer assuming anything of the symbols that were chosen."""
        for p, close in reversed(self._choices):
            fact = close(fact) if p in fact.assumes else fact
        return fact

    def square(self, t: Like) -> Fact:
        """0 <= t^2, for a number or a vector."""
        vector = term(t).sort == "vector"
        fact = self.axiom("inner_square", v=t) if vector else self.axiom("square", x=t)
        return self.line("a square is nonnegative", fact)

    def scalar(self, goal: Term, *steps: Fact) -> Fact:
        """A closed-form inequality. Anything that is no closed form is read as a variable."""
        fact = closed_form(self, goal, steps)
        if fact is None:
            raise Stuck("the closed-form prover cannot show", goal)
        return self.line("closed-form inequality", fact)

    # Combinations

    def show(self, goal: Term, *steps: Fact, why: str = "") -> Fact:
        """The goal, as a nonnegative combination of `steps` and of what is plainly nonnegative."""
        if not steps:
            return self.line(why or "from the hypotheses", self.prove(goal))
        # The atoms that must cancel: first just those that are no closed form, and at last all.
        unknowns = [lambda a: not is_closed_form(a), lambda a: bool(a.free), lambda a: True]
        target = ratio(gap(goal))
        for found in chain.from_iterable(self._multipliers(target, steps, [], u) for u in unknowns):
            with suppress(Rejected):
                return self._combine(goal, steps, found, why)
        with suppress(Rejected):
            return self.line(why or "case by case", self._by_cases(goal, steps))
        with suppress(Rejected):
            return self._combine(
                goal, steps, dict.fromkeys(range(len(steps)), Ratio.number(1)), why
            )
        with self.knowing(*steps), suppress(Rejected):
            return self.line(why or "combine", self.prove(goal))
        raise Stuck("the steps do not give", goal)

    def bound(self, left: Term, *steps: Fact, keep: Sequence[Term] = (), why: str = "") -> Fact:
        """`left <= B`, where B is what the steps give: a combination of the terms in `keep` and 1,
        whose coefficients hold only the parameters."""
        return self._bound(left, steps, keep, ONE, why)[0]

    def coefficient(self, fact: Fact, t: Term) -> Term:
        """The c of a fact `... <= c t`, so that a later step can be built on a derived constant."""
        return self.simplest(fact.says.args[1] / t)

    def simplest(self, t: Term) -> Term:
        """`t` in lowest terms."""
        return self.factored(ratio(t))

    def cancel(self, x: Term, *steps: Fact, keep: Sequence[Term] = ()) -> Fact:
        """`x <= B`, where the steps give x^2 <= B x."""
        fact, bound = self._bound(x**2, steps, [*keep, ONE], x, "")
        return self.line("cancel a factor", self.axiom("cancel", fact, x=x, y=bound))

    def root(self, x: Term, *steps: Fact, keep: Sequence[Term] = ()) -> Fact:
        """`x <= sqrt(B)`, where the steps give x^2 <= B."""
        fact, bound = self._bound(x**2, steps, keep, ONE, "")
        return self.line("take roots", self.axiom("unsquare", fact, x=x, y=sqrt(bound)))

    def times(self, fact: Fact, factor: Like | Fact) -> Fact:
        """Both sides times a nonnegative factor; or the product of two facts' gaps."""
        if isinstance(factor, Fact):
            return self.line("multiply", self.step("product", by=[fact, factor]))
        a, b = (factor * side for side in fact.says.args)
        goal = eq(a, b) if fact.says.op == "eq" else a <= b
        return self.line("multiply", self.step("combine", goal, factor, by=[fact]))

    def apply(self, name: str, fact: Fact) -> Fact:
        """`exp`, `log` or `sqrt` of both sides."""
        a, b = fact.says.args
        return self.line(f"{name} is increasing", self.axiom(f"{name}_monotone", fact, x=a, y=b))

    def inside(self, context: Callable[[Term], Term], equation: Fact) -> Fact:
        """From a = b: context(a) = context(b)."""
        a, b = equation.says.args
        hole = fresh(
            variable("hole", "real" if a.sort == "int" else a.sort), context(a), context(b)
        )
        return self.line(
            "substitute", self.step("congruence", lam(hole, context(hole)), by=[equation])
        )

    def unfold(self, piecewise: Term) -> Fact:
        """`abs`, `min`, `max` or `if` equals the branch that is known to apply."""
        with suppress(Stuck):
            return self.step("branch", piecewise, data=0)
        return self.step("branch", piecewise, data=1)

    def cases(self, test: Term, if_so: Fact, if_not: Fact) -> Fact:
        """Join what was shown under `suppose(test)` and under its negation."""
        return self.line("in both cases", self.either(test, if_so, if_not))

    # Binders. The variable must have been fixed.

    def mean(self, x: Term, fact: Fact) -> Fact:
        return self._under_binder("E", f"take the mean over {x}", x, fact)

    def sum(self, i: Term, fact: Fact) -> Fact:
        return self._under_binder("sum", f"sum over {i}", i, fact)

    def sup(self, x: Term, fact: Fact) -> Fact:
        """The supremum of both sides; or of the left, where the right does not hold x."""
        if x in fact.says.args[1].free or fact.says.op != "le":
            return self._under_binder("sup", f"take the supremum over {x}", x, fact)
        return self.line(f"{x} was arbitrary", self.step("least", by=[self.for_all(x, fact)]))

    def member(self, supremum: Term, value: Like, *bounded: Fact) -> Fact:
        """One value is at most the supremum."""
        fact = self.step("upper", supremum, value, by=bounded)
        return self.line("a value is at most the supremum", fact)

    def finite(self, x: Term, fact: Fact) -> Fact:
        """From a <= b at a fixed x of a set, the supremum of a is finite if that of b is. At an
        outcome of a law so is the mean of a, if a is an absolute value or plainly nonnegative."""
        op = "E" if is_law(self.domains[x]) else "sup"
        fact = self._absolute(fact) if (op, fact.says.op) == ("E", "le") else fact
        return self.know(self.step("dominated", by=[self.for_all(x, fact)], data=op))

    def dominate(self, fact: Fact) -> None:
        """From |a| <= b, or a <= b where a is plainly nonnegative: from now on each mean and
        supremum of a over the fixed variables is finite if that of b is."""
        self.sizes.append(self.everywhere(self._absolute(fact)))

    def everywhere(self, fact: Fact) -> Fact:
        """The fact for all values of each fixed variable that it rests on, if that is arbitrary."""
        for x, domain in reversed(self.domains.items()):
            if x in fact.says.free or within(x, domain) in fact.assumes:
                with suppress(Rejected):
                    whole = self.for_all(x, fact)
                    fact = whole if x in fact.says.free else self.step("inhabited", by=[whole])
        return fact

    def _absolute(self, fact: Fact) -> Fact:
        a, b = fact.says.args
        if unnamed(a).op == "abs":
            return fact
        return self.step("combine", abs(a) <= b, 1, 1, by=[fact, self.unfold(abs(a))])

    def rescale(self, x: Term, c: Term, body: Term) -> Fact:
        """sup (c body) <= c sup body over a fixed x, for c >= 0."""
        return self.sup(x, self.times(self.member(Sup(x, self.domains[x], body), x), c))

    def split(self, whole: Term, k: Like) -> Fact:
        return self.line(f"take term {k} out of the sum", self.step("split", whole, k))

    def peel(self, whole: Term, which: str = "last") -> Fact:
        """A sum, a product or a maximum with its "last" or "first" term taken out; or its value, if
        it has "one" term or "none"."""
        why = {"one": "there is one term", "none": "there is no term"}.get(which)
        fact = self.step("peel", whole, data=which)
        return self.line(why or f"take the {which} term out", fact)

    def induction(self, k: Term, base: Fact, before: Fact, after: Fact, why: str = "") -> Fact:
        """A statement for all k in first..last + 1, where k was fixed in first..last. `before` is
        the statement as it was supposed, `base` has `first` for k, and `after` has k + 1."""
        first = unnamed(self.domains[k]).args[0]
        base = self.convert(base, substitute(before.says, {k: first}))
        after = self.convert(after, substitute(before.says, {k: k + 1}))
        step = self.for_all(k, self.step("discharge", before.says, by=[after]))
        return self.line(why or f"by induction on {k}", self.step("induction", by=[base, step]))

    def exchange(self, outer: Term) -> Fact:
        return self.line("Fubini", self.step("exchange", outer))

    def flip(self, mean: Term) -> Fact:
        return self.line("signs are symmetric", self.step("flip", mean))

    def swap(self, S: Term, z: Term, i: Like, body: Term) -> Fact:
        """E_S E_z body, with S[i] and z changing places. They have one law."""
        mean = E(S, self.domains[S], E(z, self.domains[z], body))
        return self.line(f"{S[i]} and {z} have one law", self.step("swap", mean, i))

    def unroll(self, a: Term, i: Term, step: Fact, weight: Term | None = None) -> Fact:
        """From a(i) <= q(i) a(i-1) + b(i) at the fixed i in first..last, a bound on a(last).

        `weight` is a positive function with weight(i) q(i) = weight(i-1), and the bound is then on
        weight(last) a(last). It is found for a constant q > 0, and for one such as 1 - 2/(i + 1).
        Where q and b are both constant, the bound is in closed form.
        """
        first, last = unnamed(self.domains[i]).args
        found = None if weight is not None else recursions.affine(a, i, step.says)
        if found is None or (weight := recursions.weight_for(found[0], i, last)) is None:
            scaled = a if weight is None else lam(i, weight(i) * a(i))
            weighted = step if weight is None else self.times(step, weight(i))
            return self._telescoped(scaled, i, weighted)
        q, b = found
        constant = i not in q.free | b.free
        limit = self.factored(ratio(b / (1 - q))) if constant else term(0)
        scaled, shift = lam(i, weight(i) * (a(i) - limit)), eq(weight(i) * q, weight(i - 1))
        steps = [self.times(step, weight(i))]
        if not is_zero(gap(shift)):
            steps.append(self.times(self.scalar(shift), a(i - 1) - limit))
        rest = 0 if constant else weight(i) * b
        weighted = self.show(scaled(i) <= scaled(i - 1) + rest, *steps, why="weigh the step")
        unrolled = self._telescoped(scaled, i, weighted)
        if not constant:
            return unrolled
        self.hide(unrolled)
        closed = a(last) <= q ** normal(last - first + 1) * (a(normal(first - 1)) - limit) + limit
        return self.line("unroll", self.convert(unrolled, closed))

    def _telescoped(self, scaled: Term, i: Term, step: Fact) -> Fact:
        first, last = unnamed(self.domains[i]).args
        summed = self.sum(i, step)
        telescope = self.step("telescope", scaled, i, first, last)
        rest = gap(summed.says) + telescope.says.args[0]
        goal = scaled(last) <= scaled(first - 1) + ratio(rest).term()
        return self.line("unroll", self.step("combine", goal, 1, -1, by=[summed, telescope]))

    def _by_cases(self, goal: Term, steps: Sequence[Fact]) -> Fact:
        """Split the first `abs`, `min`, `max` or `if` that no step has yet unfolded."""
        unfolded = {step.says.args[0] for step in steps if step.step.rule == "branch"}
        atoms = (a for p in (goal, *(step.says for step in steps)) for a in ratio(gap(p)).atoms())
        atom = next((a for a in atoms if a.op in PIECEWISE and a not in unfolded), None)
        if atom is None:
            raise Stuck("there are no cases to split")
        arms = []
        for k, (test, _) in enumerate(branches(atom)):
            with self.suppose(test) as case:
                arms.append(self.show(goal, self.step("branch", atom, data=k), *steps, case))
                self.hide(arms[-1])
        return self.either(branches(atom)[0][0], *arms)

    def _under_binder(self, op: str, why: str, x: Term, fact: Fact) -> Fact:
        return self.line(why, self.step("monotone", by=[self.for_all(x, fact)], data=op))

    def _multipliers(
        self,
        target: Ratio,
        steps: Sequence[Fact],
        free: Sequence[Term],
        unknown: Callable[[Term], bool],
    ) -> Iterator[dict[int, Ratio]]:
        columns = [*(ratio(gap(step.says)) for step in steps), *map(ratio, free)]
        signed = [k for k, step in enumerate(steps) if step.says.op != "eq"]
        return multipliers(target, columns, signed, unknown)

    def _combine(
        self, goal: Term, steps: Sequence[Fact], found: dict[int, Ratio], why: str
    ) -> Fact:
        used = [(steps[k], self.factored(c)) for k, c in sorted(found.items()) if k < len(steps)]
        used += [(step, ONE) for step in steps if step.says.op == "eq" and is_zero(gap(step.says))]
        rest = ratio(total([gap(goal), *(-(c * gap(step.says)) for step, c in used)]))
        if rest.constant is None:
            strict = goal.op == "lt" and all(step.says.op != "lt" for step, _ in used)
            used.append((self.prove(rest.term() > 0 if strict else rest.term() >= 0), ONE))
        fact = self.step("combine", goal, *(c for _, c in used), by=[step for step, _ in used])
        return self.line(why or "combine", fact)

    def _bound(
        self, left: Term, steps: Sequence[Fact], keep: Sequence[Term], factor: Term, why: str
    ) -> tuple[Fact, Term]:
        """`left <= B factor`, and B."""
        own = left.free if is_closed_form(left) else frozenset()
        free = [-(t * factor) for t in keep]

        def unknown(atom: Term) -> bool:
            return not is_closed_form(atom) or not own.isdisjoint(atom.free)

        def transcendental(atom: Term) -> bool:  # cancelled too, if the steps allow
            return unknown(atom) or atom.op in ("exp", "log")

        problem = "no combination of the steps bounds"
        attempts = (
            self._multipliers(ratio(-left), steps, free, u) for u in (transcendental, unknown)
        )
        for found in chain.from_iterable(attempts):
            spent = (c * ratio(gap(steps[k].says)) for k, c in found.items() if k < len(steps))
            kept = [(c, keep[k - len(steps)]) for k, c in sorted(found.items()) if k >= len(steps)]
            rest = Ratio.sum([ratio(left), *spent, *(c * ratio(-(t * factor)) for c, t in kept)])
            parts = [self._scaled(c, t) for c, t in [*kept, (rest, ONE)] if c.top]
            bound = total(parts)
            try:
                goal = left <= (bound if factor is ONE else bound * factor)
                return self._combine(goal, steps, found, why), bound
            except Rejected as error:
                problem = f"{error}, to bound"
        raise Stuck(problem, left)

    def _scaled(self, c: Ratio, t: Term) -> Term:
        coefficient = self.factored(c)
        if coefficient.op == "div" and coefficient.args[0] is ONE and t is not ONE:
            return t / coefficient.args[1]
        return coefficient if t is ONE else t if coefficient is ONE else coefficient * t

    def factored(self, r: Ratio) -> Term:
        """`r` as a person would write it: a product of factors, each turned to be positive."""
        c, parts = factors(r.term())
        turned = []
        for base, e in parts:
            opposite = ratio(-base).term()
            base = sqrt(self.factored(ratio(base.args[0]))) if base.op == "sqrt" else base
            if base.op == "add" and signs.nonnegative(self, opposite, depth=1):
                base, c = opposite, c * (-1) ** abs(e)
            turned.append((base, e))
        return quotient(c, turned)
