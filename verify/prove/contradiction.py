"""Looks for a proof that a claim's hypotheses cannot all hold. Anything would follow from them."""

from collections.abc import Iterator
from contextlib import suppress

from verify.kernel.argument import Argument
from verify.kernel.certificate import granted
from verify.kernel.closed.certificate import check
from verify.kernel.rejection import Rejected
from verify.prove.closed import DEFAULT, prove
from verify.prove.context import Context
from verify.terms.abstraction import abstracted, is_closed_form
from verify.terms.build import ONE
from verify.terms.defined import negation
from verify.terms.signs import plainly_nonnegative
from verify.terms.sorts import RELATIONS, fits
from verify.terms.term import Term, fresh, substitute, subterms


def is_contradictory(argument: Argument) -> bool:
    """True only with a checked proof. False says nothing."""
    ctx = Context()
    for p in granted(argument.claim):
        ctx.know(ctx.step("assume", p))  # this also takes "and" apart, and bounds from a range
    known = [fact.says for fact in ctx.known]
    relations = [p for p in (*known, *_at_an_outcome(known)) if _compares_numbers(p)]
    return any(_is_disproved(ctx, p) for p in relations) or _has_no_solution(
        [*relations, *filter(_compares_numbers, _consequences(argument))]
    )


def _compares_numbers(p: Term) -> bool:
    return p.op in RELATIONS and fits(p.args[0].sort, "real")


def _at_an_outcome(known: list[Term]) -> Iterator[Term]:
    """Every law has an outcome. What is said of all its outcomes is said of one new variable."""
    outcomes: dict[Term, Term] = {}
    for p in known:
        if p.op == "forall" and p.args[1].sort.startswith("law"):
            x, law, body = p.args
            outcome = outcomes.setdefault(law, fresh(x, *known, *outcomes.values()))
            yield substitute(body, {x: outcome})


def _consequences(argument: Argument) -> list[Term]:
    """The lines of the claim's proof that rest on its hypotheses alone."""
    derivation, hypotheses = argument.derivation, granted(argument.claim).keys()
    if derivation is None or argument.missing:
        return []
    facts = (*derivation.lines, *derivation.goals.values())
    return [fact.says for fact in facts if fact.assumes <= hypotheses]


def _is_disproved(ctx: Context, p: Term) -> bool:
    """By the routine tactics, which can apply a hypothesis that holds for all values."""
    with suppress(Rejected, ArithmeticError):
        return bool(ctx.prove(negation(p)))
    return False


def _has_no_solution(relations: list[Term]) -> bool:
    """Even when each part that is no closed form, such as a norm or a mean, is a new variable."""
    opaque = (t for t in subterms(*relations) if fits(t.sort, "real") and not is_closed_form(t))
    signs = [
        t >= 0 for t in opaque if t.op in ("dot", "sum", "E", "sup") and plainly_nonnegative(t)
    ]
    conditions = list(dict.fromkeys(filter(is_closed_form, abstracted(*relations, *signs))))
    certificate = prove(ONE <= 0, conditions, DEFAULT // 4) if conditions else None
    if certificate is not None:
        check(ONE <= 0, conditions, certificate)
    return certificate is not None
