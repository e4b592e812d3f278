"""The printed bound and the best proved one at given values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from verify.errors import BadInput
from verify.explain.concrete import rational
from verify.explain.threshold import holds, threshold, value
from verify.kernel.algebra import normal
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.prove.derive import derive
from verify.results.closed_forms import neat
from verify.results.finding import Data
from verify.results.numbers import rounded_up
from verify.terms.abstraction import is_closed_form
from verify.terms.claim import Claim, suggestion
from verify.terms.printing import text
from verify.terms.sorts import BINDERS, fits
from verify.terms.term import Term, substitute, term, variable
from verify.text import read_expression

DIGITS = 12
Values = dict[Term, Term]


def _parameter(claim: Claim, name: str) -> Term:
    known = claim.parameters
    if name not in known:
        hint = suggestion(name, known) or f"; it has {', '.join(known) or 'none'}"
        raise BadInput(f"{claim.id} has no parameter {name!r}{hint}")
    return known[name]


def _outline(t: Term, parts: Values) -> Term:
    """`t` as a closed form. Each part that is none, such as a norm, gets a variable in `parts`."""
    if is_closed_form(t):
        return t
    if t.op in (*BINDERS, "named") or not all(fits(arg.sort, "real") for arg in t.args):
        return parts.setdefault(t, variable(f"part {len(parts)}", t.sort))
    return Term(t.op, tuple(_outline(arg, parts) for arg in t.args))


def _at(t: Term, values: Values) -> Term:
    """`t` at these values, as simply as it can be written."""
    parts: Values = {}
    t = _outline(substitute(t, values), parts)
    if not t.free and (x := rational(Evaluator(Enclosures, {}, {}), t)) is not None:
        return term(x)
    with suppress(ArithmeticError):
        t = neat(t)
    return substitute(t, {name: part for part, name in parts.items()})


def _number(name: str, written: str, whole: bool = False) -> Term:
    t = read_expression(written, {})
    if value(t) is None:
        raise BadInput(f"{name} = {written} is undefined, or too large")
    t = _at(t, {})
    if whole and (t.op, t.sort) != ("num", "int"):
        raise BadInput(f"{name} must be a whole number, and {written} is not")
    return t


def _conditions(claim: Claim, values: Values) -> Iterator[tuple[str, Term, Term]]:
    """Each closed-form hypothesis: its name, what it says, and that at the values."""
    for name, h in claim.hypotheses.items():
        for p in h.parts:
            ranged = p.op == "in" and p.args[1].op in ("range", "interval")
            ends = p.args[1].args if ranged else ()
            for part in [ends[0] <= p.args[0], p.args[0] <= ends[1]] if ranged else [p]:
                if is_closed_form(part):
                    yield name, part, substitute(part, values)


def _objection(claim: Claim, values: Values) -> str:
    for name, p, said in _conditions(claim, values):
        if not said.free and not (answer := holds(said)):
            verb = "break" if answer is False else "cannot be shown to meet"
            return f"these values {verb} the hypothesis {name} of {claim.id}: {p}"
    return ""


def _is_less(a: Term, b: Term) -> bool:
    """Of two bounds that are not negative, if they have a symbolic part."""
    with suppress(ArithmeticError):
        if not (a.free or b.free):
            return bool(holds(a < b))
        return not (quotient := normal(a / b)).free and bool(holds(quotient < 1))
    return False


def _best(claims: Sequence[Claim], values: Values) -> tuple[Claim, Term] | None:
    best = None
    for claim in claims:
        argument = derive(claim)
        if argument.proves and argument.derivation and not _objection(claim, values):
            derived = argument.derivation.bound
            bound = _at(claim.bound if derived is None else derived, values)
            if best is None or _is_less(bound, best[1]):
                best = claim, bound
    return best


def _assumes(relative: Claim, claim: Claim) -> str:
    more = [name for name in relative.droppable if name not in claim.given]
    fixed = [x.name for x in claim.symbols if x not in relative.symbols]
    said = f"{relative.id} gives the best bound" + f" ({relative.title})" * bool(relative.title)
    said += f"; it also assumes {', '.join(more)}" * bool(more)
    return said + f"; it holds for one choice of {', '.join(fixed)}" * bool(fixed)


def _solve(claim: Claim, x: Term, target: Term, values: Values, answer: Data) -> Term | None:
    bound = substitute(claim.bound, values)
    if x not in bound.free:
        raise BadInput(f"the bound of {claim.id} does not depend on {x.name}")
    if not is_closed_form(bound):
        raise BadInput(f"cannot solve for {x.name}: the bound `{_at(bound, {})}` is no closed form")
    conditions = [said for *_, said in _conditions(claim, values) if said.free == {x}]
    found = threshold(x, bound, target, conditions)
    answer["decimals"]["solution"] = rounded_up(found.near, DIGITS)
    answer["notes"] += [found.note] * bool(found.note)
    return found.least


def calculate(
    claim: Claim,
    settings: Mapping[str, str],
    target: str | None = None,
    solve: str | None = None,
    relatives: Sequence[Claim] = (),
) -> Data:
    """`relatives` are other claims that bound the same thing. docs/questions.md has the keys."""
    if (target is None) != (solve is None):
        raise BadInput("a target and a parameter to solve for go together")
    if solve in settings:
        raise BadInput(f"{solve} is both set and solved for")
    named = {name: _parameter(claim, name) for name in settings}
    values = {x: _number(name, settings[name], x.sort == "int") for name, x in named.items()}
    unknown = None if solve is None else _parameter(claim, solve)
    if objection := _objection(claim, values):
        raise BadInput(objection)
    wanted = _outline(claim.bound, {}).free & {*claim.parameters.values()}
    if missing := sorted(x.name for x in wanted - {*values, unknown}):
        raise BadInput(f"the bound of {claim.id} needs a value for {', '.join(missing)}")
    decimals = dict.fromkeys(("printed", "best", "solution"))
    answer: Data = {
        "id": claim.id,
        **decimals,
        "best_from": None,
        "decimals": decimals,
        "notes": [],
    }
    shown = {}
    if unknown is not None and target is not None:
        least = _solve(claim, unknown, _number("the target", target), values, answer)
        if least is not None:
            shown["solution"] = values[unknown] = least
    if not (printed := substitute(claim.bound, values)).free and value(printed) is None:
        raise BadInput(f"the bound of {claim.id} is undefined at these values, or too large")
    shown["printed"] = _at(claim.bound, values)
    if best := _best([claim, *relatives], values):
        answer["best_from"], shown["best"] = best[0].id, best[1]
        answer["notes"] += [] if best[0] is claim else [_assumes(best[0], claim)]
    if not derive(claim).proves:
        answer["notes"].append(f"the printed bound of {claim.id} is not proved")
    for key, t in shown.items():
        answer[key] = text(t)
        decimals[key] = rounded_up(value(t), DIGITS) if is_closed_form(t) and not t.free else None
    return answer
