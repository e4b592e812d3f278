"""Rules on independence, conditional means and named laws, for terms in `chance.outcome`. None says
anything of a conditional mean at one outcome, where its versions may differ."""

from collections.abc import Callable

from verify.kernel.rejection import Rejected, require
from verify.numeric.arrays import TooLarge
from verify.numeric.laws import closed_mean
from verify.terms import chance
from verify.terms.build import all_of, dot, node, total, unnamed
from verify.terms.chance import Omega, is_random, mean, surely
from verify.terms.defined import conditions
from verify.terms.draws import named_law
from verify.terms.known import known_if
from verify.terms.properties import ONE_LAW, finite
from verify.terms.term import Term, fresh, skeleton, variable

Need = Callable[..., None]


def _times(a: Term, b: Term) -> Term:
    return dot(a, b) if a.sort == b.sort == "vector" else a * b


def _integrable(*terms: Term) -> list[Term]:
    return [finite(unnamed(mean(t))) for t in terms if is_random(t)]


def _said(body: Term, op: str, value: Term) -> Term:
    return all_of(finite(unnamed(mean(body))), node(op, mean(body), value))


def factorise(need: Need, source: Term, known: Term, new: Term, old: Term) -> Term:
    """The mean of a product of independent integrable quantities is the product of their means."""
    need(chance.is_independent(source, known), *_integrable(new, old))
    need(*known_if(new, chance.quantity(source)), *known_if(old, known))
    return _said(_times(old, new), "eq", _times(mean(old), mean(new)))


def fair_bets(need: Need, relation: Term, source: Term, known: Term, *pairs: Term) -> Term:
    """Bets of a known stake on F less its mean add nothing to a mean: `W <= B` or `W = B` holds of
    the means if W >= 0, and it surely holds with the bets added to B. F's mean is given what is
    known; or is the plain one, if F is a function of a random `source` independent of that.

    A pair of a source and another time's past moves the bets after it to that time. All the bets
    are then a martingale transform, which is a martingale if it ends above an integrable bound
    (Jacod and Shiryaev, Finance Stoch. 2, 1998)."""
    bets, (whole, base) = [], relation.args
    for stake, gain in zip(pairs[::2], pairs[1::2], strict=True):
        if unnamed(gain).op == "past":
            require(chance.sources(gain)[1:] == chance.sources(known)[1:], "that is another past")
            source, known = stake, gain
            continue
        need(*known_if(stake, known), *_integrable(gain))
        if is_random(source):
            need(chance.is_independent(source, known), *known_if(gain, chance.quantity(source)))
        centre = mean(gain) if is_random(source) else chance.mean_given(gain, known)
        bets.append(_times(stake, gain - centre))
    require(relation.op in ("le", "eq"), "that is no bound")
    need(surely(whole >= 0), surely(node(relation.op, whole, total([base, *bets]))))
    need(*_integrable(base))
    return _said(whole, relation.op, mean(base))


def remember(need: Need, t: Term, earlier: Term, later: Term) -> Term:
    """What is known stays known."""
    need(*known_if(t, earlier), *known_if(chance.mean_given(t, earlier), later))
    return chance.is_determined(t, later)


def same_law(need: Need, p: Term, f: Term, first: Term, second: Term) -> Term:
    """A function has the same mean at two quantities that have one law, as `p` says."""
    pair = {skeleton(chance.body_of(t)) for t in p.args[:2]}
    fitting = p.data == ONE_LAW and p.args[2] is Omega and not (is_random(p) or is_random(f))
    require(fitting and pair == {skeleton(first), skeleton(second)}, "their laws may differ")
    need(p, *_integrable(f(first)))
    return _said(f(second), "eq", mean(f(first)))


def law_mean(need: Need, p: Term, f: Term) -> Term:
    """The mean of a function of a quantity whose law `p` names, where `numeric/laws.py` has it."""
    found, x = chance.law_in(p), fresh(variable("x"), p, f)
    if found is None or p.args[1] is not Omega or is_random(p) or is_random(f):
        raise Rejected("that names no law")
    try:
        value = closed_mean(x, named_law(found[1], *found[2]), f(x))
    except TooLarge:
        raise Rejected(f"no closed form is known for `{mean(f(found[0]))}`") from None
    need(p, *conditions(value), *conditions(mean(f(found[0]))))
    return _said(f(found[0]), "eq", value)


RULES: dict[str, Callable[..., Term]]
RULES = {rule.__name__: rule for rule in (factorise, fair_bets, remember, same_law, law_mean)}
