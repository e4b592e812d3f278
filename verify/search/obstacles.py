"""Says what kept the search from every instance of a claim, where its statement shows that."""

from verify.numeric.evaluate import NOT_COMPUTED
from verify.search.divergence import endless_parts
from verify.search.generic import instances
from verify.terms.build import all_of
from verify.terms.chance import Omega
from verify.terms.claim import Claim
from verify.terms.forms import meant
from verify.terms.order import order_of


def obstacle(claim: Claim) -> str | None:
    if (bound := order_of(claim)) is not None:
        return f"no one instance decides O({bound}): write C*({bound}), and sharpen C"
    if not claim.families and next(instances(claim), None) is None:
        objects = [x for x in claim.symbols if " " in x.sort and x is not Omega]
        names = ", ".join(f"`{x}`" for x in objects or claim.symbols)
        return f"the search cannot build {names:.200} to meet these conditions"
    if (t := next(endless_parts(all_of(claim.conclusion, *claim.also)), None)) is not None:
        return f"`{t!s:.200}` was not shown to converge absolutely, without which it is undefined"
    said = meant(claim.conclusion, *claim.also)
    return next((f"`{t!s:.200}` cannot be evaluated" for t in said if t.op in NOT_COMPUTED), None)
