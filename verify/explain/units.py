"""Whether the two sides of a claim scale alike, and what power of a parameter would repair it."""

from collections.abc import Iterator
from fractions import Fraction

from verify.explain.scaling import Form, Scaling, Unknown, combined
from verify.kernel.verdict import Judgement
from verify.results.finding import Repair, Units
from verify.results.formulas import formula
from verify.terms.build import ONE, ZERO, unnamed
from verify.terms.claim import Claim, Verdict
from verify.terms.properties import (
    FINITE,
    FINITE_SUPPORT,
    GRADIENT,
    HESSIAN,
    NONEMPTY,
    SUBDIFFERENTIAL,
)
from verify.terms.term import Term, subterms

_IN_WORDS = "a hypothesis that is given in words may not survive the rescaling"
# Every rescaling that `Scaling` allows keeps these properties.
_KEPT = (FINITE, FINITE_SUPPORT, NONEMPTY, GRADIENT, HESSIAN, SUBDIFFERENTIAL)
_WORDS = {
    "none": "The hypotheses and the left side admit no rescaling.",
    "consistent": "Both sides scale alike.",
    "inhomogeneous": "The bound's own terms scale differently, so units say nothing of its truth.",
}


def _spoken_of(claim: Claim) -> list[Term]:
    """The symbols in hypotheses that are given only in words."""
    words = [t for t in subterms(*claim.assumptions) if t.op == "holds" and t.data not in _KEPT]
    return [x for x in claim.symbols if any(x in t.free for t in words)]


def _event(t: Term, scaling: Scaling, outcomes: dict[Term, Form]) -> Term | None:
    """The inequality whose chance `t` is. `outcomes` gets the exponent of each thing drawn."""
    t = unnamed(t)
    if t.op == "E":
        outcomes[t.args[0]] = scaling.exponent(t.args[1], outcomes)
        return _event(t.args[2], scaling, outcomes)
    indicator = t.op == "if" and t.args[1:] == (ONE, ZERO) and t.args[0].op in ("le", "lt")
    return t.args[0] if indicator else None


def _powers(claim: Claim, scaling: Scaling, unknown: Unknown) -> dict[str, str]:
    forms = {x.name: scaling.reduced(scaling.exponent(x)) for x in claim.symbols}
    return {name: str(form[unknown]) for name, form in forms.items() if unknown in form}


def _repairs(claim: Claim, scaling: Scaling, lack: Form) -> Iterator[Repair]:
    """Each power of one parameter that has the exponent `lack`. Those come first that
    are known to be positive, or are given by another."""
    unknown = next(iter(lack))
    below = {p.args[1]: p.args[0] for p in claim.assumptions if p.op == "lt"}
    below |= {p.args[0]: p.args[1] for p in claim.assumptions if p.op == "eq"}
    lesser = frozenset().union(*(a.free for a in below.values()))
    for x in sorted(claim.parameters.values(), key=lambda x: (x not in below, x in lesser)):
        form = scaling.reduced(scaling.exponent(x))
        if unknown in form and combined((e := lack[unknown] / form[unknown], form)) == lack:
            yield {"parameter": x.name, "exponent": str(e), **formula(x if e == 1 else x**e)}


def _doubt(claim: Claim, judgement: Judgement, of_event: bool, moved: bool) -> str:
    """Why sides that scale differently may yet not make the claim false.

    Where both sides have one sign on an instance, rescaling it takes their ratio anywhere. `moved`
    says that the rescaling may change what a hypothesis in words speaks of.
    """
    if moved:
        return _IN_WORDS
    if judgement.counterexample and judgement.counterexample.broken is claim.conclusion:
        return ""
    if judgement.verdict is Verdict.PROVED:
        return "the claim is proved"
    if _spoken_of(claim):
        return _IN_WORDS
    if of_event:
        return "the event may be rare in every unit"
    return "" if judgement.low and judgement.low > 0 else "the left side may never be positive"


def _unit(e: Fraction) -> str:
    return "1" if not e else "c" if e == 1 else f"c^({e})"


def units(claim: Claim, judgement: Judgement) -> Units:
    """What is stated in words cannot be rescaled as a formula can. So the rescalings that leave it
    alone come first, and the others only cast doubt on a claim that is not proved."""
    found = _compared(claim, judgement, moved=False)
    alike = found["status"] not in ("mismatch", "inconclusive")
    if alike and _spoken_of(claim) and judgement.verdict is not Verdict.PROVED:
        wider = _compared(claim, judgement, moved=True)
        return wider if wider["status"] == "inconclusive" else found
    return found


def _compared(claim: Claim, judgement: Judgement, moved: bool) -> Units:
    scaling, drawn = Scaling(claim.assumptions), dict[Term, Form]()
    for x in [] if moved else _spoken_of(claim):
        scaling.fix(x)
    event = _event(claim.left, scaling, drawn)
    drawn = {} if event is None else drawn
    threshold, quantity = (claim.bound, claim.left) if event is None else event.args
    left = scaling.exponent(quantity, drawn)
    scaled = quantity is not ZERO and bool(scaling.reduced(left))
    if event is not None:  # a chance is a pure number
        scaling.equate(scaling.exponent(claim.bound), {})
    right = scaling.exponent(threshold, drawn)
    if ZERO in (quantity, threshold):
        scaling.equate(left, right)
    left, right = scaling.reduced(left), scaling.reduced(right)
    lack = combined((1, left), (-1, right))
    free = dict.fromkeys(u for x in claim.symbols for u in scaling.reduced(scaling.exponent(x)))
    rescalings = [_powers(claim, scaling, unknown) for unknown in free]
    status = "inhomogeneous" if scaled and not left else "consistent" if free else "none"
    words, repairs = _WORDS[status], []
    # An unknown of no symbol comes from a term that is zero, which has every exponent.
    if lack and lack.keys() <= free.keys():
        doubt, unknown = _doubt(claim, judgement, event is not None, moved), next(iter(lack))
        status, repairs = "inconclusive" if doubt else "mismatch", [*_repairs(claim, scaling, lack)]
        change = _powers(claim, scaling, unknown).items()
        a, b = (_unit(form.get(unknown, Fraction(0))) for form in (left, right))
        sides = ("left side", "bound") if event is None else ("event's one side", "other")
        words = (
            f"Multiplying {', '.join(f'{x} by {_unit(Fraction(e))}' for x, e in change)} "
            f"multiplies the {sides[0]} by {a}, and the {sides[1]} by {b}."
        )
        words += f" That refutes nothing: {doubt}." if doubt else " No hypothesis changes."
        words += f" A factor {repairs[0]['text']} would make them alike." if repairs else ""
    return {
        "status": status,
        "flagged": status == "mismatch",
        "words": words,
        "rescalings": rescalings,
        "repairs": repairs,
    }
