"""Rules for series and integrals. Each gives what must be shown, and what then follows."""

from collections.abc import Sequence

from verify.kernel.closed.limits import limit
from verify.kernel.closed.obligations import unfold
from verify.kernel.closed.region import BITS, Region
from verify.kernel.derivatives import derivative
from verify.kernel.rejection import require
from verify.numeric import balls
from verify.terms.abstraction import is_closed_form
from verify.terms.build import Sum, all_of, between, ends, implies, lam
from verify.terms.defined import conditions
from verify.terms.forms import apart
from verify.terms.properties import converges
from verify.terms.term import Term


def partial_sums(whole: Term, bound: Term) -> tuple[list[Term], Term]:
    """A series of nonnegative terms converges to at most any bound on its partial sums."""
    (k, domain, body), (m,) = whole.args, apart("m", "int", whole, whole.args[0], bound)
    said = lam(k, body)(m) >= 0, Sum(k, domain.args[0], m, body) <= bound
    needs = [between(m, domain.args[0] - 1, None, p) for p in said]
    return needs, all_of(converges(whole), whole <= bound)


@balls.precision(BITS)
def rise(whole: Term, F: Term, known: Sequence[Term], by_limits: bool) -> tuple[list[Term], Term]:
    """A series or an integral compares with the whole rise of F as its body does with F's
    difference or derivative. The value at a finite end is F's own, or is found `by_limits`."""
    (x, domain, body), (low, high) = whole.args, ends(whole.args[1])
    (y,), (z,) = apart("y", "real", whole, F, *known), apart(x.name, x.sort, whole, F)
    require(all(map(is_closed_form, (F(y), *known, *domain.args))), "that is no closed form")
    require(whole.op == "integral" or not by_limits, "a series starts at its first term")
    f, start = lam(x, body)(z), low if whole.op == "integral" else domain.args[0] - 1
    rate = lam(y, derivative(F(y), y))(z) if whole.op == "integral" else F(z + 1) - F(z)
    needs = [between(y, low, high, c) for c in conditions(F(y))]
    needs += [between(z, start, high, c) for c in conditions(rate)]
    needs += [] if low is None or high is None else [low < high if by_limits else low <= high]
    region = unfold(Region({}, {}), [(q, False) for p in known for q in (*conditions(p), p)], [])
    tests = ([] if low is None else [y > low]) + ([] if high is None else [y < high])
    inside, values = unfold(region, [(p, False) for p in tests], []).normal(F(y)), []
    for end, side in ((low, 1), (high, -1)):
        needs += [] if end is None or by_limits else conditions(F(end))
        values.append(limit(region, inside, y, end, side) if end is None or by_limits else F(end))
    gain, exists = values[1] - values[0], converges(whole)
    rows = [(abs(f) <= rate, exists), (f <= rate, implies(exists, whole <= gain))]
    rows.append((rate <= f, implies(exists, gain <= whole)))
    return needs, all_of(*(implies(between(z, start, high, p), q) for p, q in rows))
