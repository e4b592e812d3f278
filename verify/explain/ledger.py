"""What each line of a proof gives away on the worst instance.

The gap of each fact is split into shares, one for each line that it comes from. A share is kept in
the fact's own form, `for all x: if p then 0 <= amount`, so that it is specialised as the fact is.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, pairwise

from flint import arb

from verify.errors import Unanswered
from verify.kernel.algebra import BOUNDED, ratio
from verify.kernel.argument import Argument
from verify.kernel.axioms import AXIOMS
from verify.kernel.certificate import Derivation
from verify.kernel.checker import Fact, gap
from verify.kernel.verdict import Judgement
from verify.kernel.witness import PRECISIONS, Reading
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.prove.writing import ancestry
from verify.results.finding import Ledger, Slack
from verify.results.numbers import approximately
from verify.terms.build import ZERO, maximum, node, total, unnamed, where
from verify.terms.term import Term, substitute, term

Shares = dict[int | None, Term]  # by line; None until a line that is shown takes it
TINY = term(Fraction(1, 10**150))  # a gap below it is shared out only in part
DIGITS = 12


def _within(p: Term, amount: Callable[[Term], Term]) -> Term | None:
    """The statement `p` with `0 <= amount(relation)` for its inequality, if it ends in one."""
    if p.op in ("forall", "implies"):
        inner = _within(p.args[-1], amount)
        return None if inner is None else Term(p.op, (*p.args[:-1], inner))
    return amount(p) >= 0 if p.op in ("le", "lt") else None


def _amounts(shares: Shares) -> Shares:
    return {line: p.args[1] for line, p in shares.items()}


def _joined(*parts: Shares) -> Shares:
    """Amounts, added up line by line."""
    lines = dict.fromkeys(line for part in parts for line in part)
    return {line: total(part[line] for part in parts if line in part) >= 0 for line in lines}


def _under(x: Term, shares: Shares) -> Shares:
    """The amounts of a universal fact, at x."""
    return {line: substitute(p.args[2].args[1], {p.args[0]: x}) for line, p in shares.items()}


def _linear(fact: Fact, known: Mapping[Fact, Shares]) -> Shares | None:
    step, says = fact.step, fact.says
    first = known[step.premises[0]]
    match step.rule:
        case "discharge" | "generalise":
            return {line: Term(says.op, (*says.args[:-1], p)) for line, p in first.items()}
        case "detach":
            return {line: p.args[1] for line, p in first.items()}
        case "specialise":
            value = step.terms[0]
            return {line: substitute(p.args[2], {p.args[0]: value}) for line, p in first.items()}
        case "combine":
            pairs = list(zip(step.terms[1:], step.premises))
            rest = ratio(total([gap(says), *(-(c * gap(p.says)) for c, p in pairs)])).constant
            scaled = ({n: c * a for n, a in _amounts(known[p]).items()} for c, p in pairs)
            return _joined(*scaled, {None: term(rest)} if rest else {})
        case "monotone" if step.data != "sup":
            x, domain, _ = step.premises[0].says.args
            return _joined({n: node(step.data, x, domain, a) for n, a in _under(x, first).items()})
        case "cases" if says.op in ("le", "lt"):
            test = step.premises[0].says.args[0]
            a, b = ({n: p.args[1].args[1] for n, p in known[f].items()} for f in step.premises)
            return _joined({n: where(test, a.get(n, ZERO), b.get(n, ZERO)) for n in a | b})
    return None


def _nonlinear(fact: Fact, known: Mapping[Fact, Shares]) -> Shares | None:
    step, premise = fact.step, fact.step.premises[0]
    if step.rule in ("monotone", "least") and unnamed(premise.says.args[1]).op in BOUNDED:
        x, domain, relation = premise.says.args
        amounts = _under(x, known[premise])
        bodies = accumulate(amounts.values(), initial=relation.args[0])
        suprema = pairwise(node("sup", x, domain, body) for body in bodies)
        return _joined({line: b - a for line, (a, b) in zip(amounts, suprema)})
    monotone = step.rule == "restate" or (step.rule == "cite" and step.data in AXIOMS)
    if monotone and {fact.says.op, premise.says.op} <= {"le", "lt"}:
        before, after = gap(premise.says), gap(fact.says)
        factor = after / maximum(before, TINY)
        passed = {line: factor * amount for line, amount in _amounts(known[premise]).items()}
        return _joined(passed, {None: after - factor * before})
    return None


def shares(derivation: Derivation, goal: Fact, nonlinear: bool) -> Shares:
    """Terms that add up to the goal's gap. Unless `nonlinear`, such steps keep their own gaps."""
    numbers = {fact: n for n, fact in enumerate(derivation.lines, 1)}
    known: dict[Fact, Shares] = {}
    for fact in ancestry(goal):
        own, found = _within(fact.says, gap), None
        if own is not None and any(line for p in fact.step.premises for line in known[p]):
            found = _linear(fact, known)
            found = _nonlinear(fact, known) if found is None and nonlinear else found
        if found is None:
            found = {} if own is None else {None: own}
        if fact in numbers:
            found = {line or numbers[fact]: p for line, p in found.items()}
        known[fact] = found
    return _amounts(known[goal])


def _evaluated(amounts: Shares, whole: Term, worst: Reading) -> dict[int | None, balls.Number]:
    """The amounts that are certainly not zero. It is checked that they add up."""
    ev = worst.witness.evaluator(trusting=True)
    values = {line: ev(amount).values[0] for line, amount in amounts.items()}
    wanted, size = ev(gap(whole)).values[0], sum(abs(ev(side).values[0]) for side in whole.args)
    slack = arb(abs(wanted) + size / 10**40) / 10**DIGITS
    values = {line: x for line, x in values.items() if not abs(x) <= slack / 100}
    if not abs(sum(values.values()) - wanted) <= slack:
        raise TooLarge
    return values


def _pool(amounts: Shares, whole: Term, worst: Reading) -> list[int]:
    """Lines that cannot be evaluated take together, under the last, what the others leave."""
    ev, lines = worst.witness.evaluator(trusting=True), []
    for line in sorted(filter(None, amounts)):
        try:
            ev(amounts[line])
        except TooLarge:
            lines.append(line)
            del amounts[line]
    if lines:
        amounts[lines[-1]] = gap(whole) - total(amounts.values())
    return lines


def _written(x: balls.Number) -> str:
    return re.sub(r"(\.\d*?[1-9])0+(?!\d)|\.0+(?!\d)", r"\1", approximately(x, DIGITS))


def _losses(left: balls.Number, amounts: list[balls.Number]) -> Iterator[tuple[str, str | None]]:
    """What is left of the bound as each amount in turn is taken off, and the factor by which it
    falls. The sums start from the left side, which may be too small to survive a subtraction."""
    levels = list(accumulate(reversed(amounts), initial=left))
    for before, after in pairwise(reversed(levels)):
        factor = _written(before / after) if before > 0 and after > 0 else None
        yield _written(after), factor


def ledger(argument: Argument, judgement: Judgement) -> Ledger:
    claim, derivation, worst = argument.claim, argument.derivation, judgement.worst
    goals = derivation.goals if derivation else {}
    goal = goals.get("conclusion") or goals.get("derived")
    if derivation is None or goal is None:
        raise Unanswered("there is no derivation")
    if worst is None:
        raise Unanswered("no instance was certified")
    reasons = {n: line.why for n, line in enumerate(derivation.lines.values(), 1)}
    for nonlinear in (True, False):
        amounts = shares(derivation, goal, nonlinear)
        amounts[None] = amounts.pop(None, ZERO) + (claim.bound - goal.says.args[1])
        with suppress(TooLarge), balls.precision(PRECISIONS[1 if worst.light else 0]):
            if not nonlinear and (pooled := _pool(amounts, claim.conclusion, worst))[1:]:
                reasons[pooled[-1]] += "".join(f", with line {n}" for n in pooled[:-1])
            values, ev = _evaluated(amounts, claim.conclusion, worst), worst.witness.evaluator()
            left, bound = (ev(side).values[0] for side in claim.conclusion.args)
            whole = sum(values.values(), balls.exact(0))
            lines = sorted(values, key=lambda line: line or 0)
            losses = _losses(left, [values[line] for line in lines])
            rows: list[Slack] = [
                {
                    "line": line,
                    "why": reasons[line] if line else "the printed bound less the derived one",
                    "amount": _written(values[line]),
                    "share": round(float(values[line] / whole), 6) if abs(whole) > 0 else None,
                    "leaves": leaves,
                    "factor": factor,
                }
                for line, (leaves, factor) in zip(lines, losses)
            ]
            rows.sort(key=lambda row: row["line"] is None)
            return Ledger(
                total=_written(whole), left=_written(left), bound=_written(bound), rows=rows
            )
    raise Unanswered("the lines of the proof cannot all be evaluated on the worst instance")
