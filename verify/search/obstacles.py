"""Says what kept the search from every instance of a claim, where its statement shows that."""

from verify.numeric.evaluate import NOT_COMPUTED
from verify.search.divergence import endless_parts
from verify.search.generic import instances
from verify.terms.build import ZERO, all_of
from verify.terms.chance import Omega
from verify.terms.claim import Claim
from verify.terms.declared import is_about_methods, qualities_in
from verify.terms.forms import meant
from verify.terms.order import order_of
from verify.terms.signs import plainly_nonnegative
from verify.terms.steps import as_lipschitz, step_in
from verify.terms.term import Term


def endless_condition(claim: Claim) -> Term | None:
    """A condition on all of a method's iterates, which no finite table of values shows."""
    steps = [step for step in map(step_in, claim.assumptions) if step]
    made = {step.head.args[0]: step for step in steps if step.head is not None}
    lows = ((q[0], q[1].get("low", ZERO)) for q in map(qualities_in, claim.assumptions) if q)
    strongly_convex = {f for f, low in lows if not plainly_nonnegative(-low) and low.op != "neg"}
    for step in steps if is_about_methods(claim) else ():
        if step.head is None and any(t.sort == "vector" and t.args[0] in made for t in step.reads):
            stronger = as_lipschitz(step, made)
            if stronger is None or stronger.free & strongly_convex:
                return step.condition
    return None


def obstacle(claim: Claim) -> str | None:
    if (bound := order_of(claim)) is not None:
        return f"no one instance decides O({bound}): write C*({bound}), and sharpen C"
    if not claim.families and (p := endless_condition(claim)) is not None:
        return f"no table of values shows that `{p!s:.200}` holds for ever: give its index an end"
    if not claim.families and next(instances(claim), None) is None:
        objects = [x for x in claim.symbols if " " in x.sort and x is not Omega]
        names = ", ".join(f"`{x}`" for x in objects or claim.symbols)
        return f"the search cannot build {names:.200} to meet these conditions"
    if (t := next(endless_parts(all_of(claim.conclusion, *claim.also)), None)) is not None:
        return f"`{t!s:.200}` was not shown to converge absolutely, without which it is undefined"
    said = meant(claim.conclusion, *claim.also)
    return next((f"`{t!s:.200}` cannot be evaluated" for t in said if t.op in NOT_COMPUTED), None)
