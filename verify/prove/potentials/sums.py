"""What is known of sums of parameters, such as the weights of an average."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq_poly

from verify.kernel.algebra import normal
from verify.kernel.checker import Fact
from verify.kernel.rejection import Rejected
from verify.kernel.ring import rational
from verify.prove.gram.given import Said
from verify.prove.induction.carry import for_every_index
from verify.prove.induction.indices import is_ranged, reindexed
from verify.prove.induction.steps import Steps
from verify.prove.parametric.parameters import is_scalar
from verify.terms.build import Sum, eq, total
from verify.terms.forms import meant
from verify.terms.term import Term, replace


def _of_powers(p: Steps, whole: Term) -> Fact | None:
    """Faulhaber's formula, for a sum of a power of its index."""
    (j, span, body), k = whole.args, p.new("m", "int")
    if (d := next((d for d in (1, 2, 3) if normal(j**d) is normal(body)), None)) is None:
        return None
    (first, last), bernoulli = span.args, fmpq_poly.bernoulli_poly(d + 1).coeffs()
    rises = (rational(c) * ((k + 1) ** e - first**e) for e, c in enumerate(bernoulli) if e)
    statement = eq(Sum(j, first, k, body), p.simplest(total(rises) / (d + 1)))
    with p.aside():
        return p.tidied(p.at(for_every_index(p, k, [statement], reindexed(first - 1), last), last))


def _sums(t: Term) -> list[Term]:
    """Those of its normal form."""
    found = (u for u in meant(normal(t)) if u.op == "sum" and u.free <= t.free)
    return [reindexed(u) for u in found if is_ranged(u) and is_scalar(u)]


def facts_on_sums(p: Steps, said: Sequence[Term]) -> Iterator[Said]:
    """The value or the sign of each sum, as it is typed and as algebra takes it apart."""
    typed = (u for t in said for u in meant(t) if u.op == "sum" and u.free <= t.free)
    sums = [u for t in typed for u in (t, *_sums(t)) if is_ranged(u) and is_scalar(u)]
    for whole in dict.fromkeys(sums):
        with suppress(Rejected):
            if fact := _of_powers(p, whole) or p.sign_of(whole):
                yield Said.of(fact, "a sum of numbers")


def value_of(p: Steps, whole: Term) -> Fact:
    """That a sum of numbers is its closed form, if it is of a polynomial; or else is itself."""
    known = list(filter(None, (_of_powers(p, u) for u in _sums(whole))))
    value = reindexed(normal(whole))
    closed = replace(value, dict(fact.says.args for fact in known))  # type: ignore[misc]
    if _sums(closed):
        return p.step("combine", eq(whole, whole))
    return (
        p.show(eq(whole, p.simplest(closed)), *known)
        if known
        else p.step("combine", eq(whole, value))
    )
