"""Functions of bounded curvature that are given by a formula, so can be read at a random point."""

from collections.abc import Sequence

from verify.search.spaces.space import Draft
from verify.terms import maps
from verify.terms import properties as has
from verify.terms.build import lam, maximum, placeholders, total, vec
from verify.terms.sorts import element
from verify.terms.term import Term


def quadratics(draft: Draft, given: Sequence[Term]) -> None:
    """Each is a sum of parabolas, one for each entry. One with no gradient or minimiser has a kink
    too, if its curvature is bounded on one side only."""
    lows, highs = has.curves_at_least.among(given), has.curves_at_most.among(given)
    slopes = {
        found[0]: found[1] for form in (has.gradient, has.derivative) for found in form.among(given)
    }
    least = [(p, found) for p in given if (found := maps.minimiser_in(p)) and found[2] is None]
    for f, space in {f: space for f, _, space in lows + highs if f.op == "var"}.items():
        (x,) = placeholders(__name__, "x", element(space.sort))
        entries = [x[k + 1] for k in range(draft.dimension)] if x.sort == "vector" else [x]
        bends = [draft.number(f"{f.name}_bend{k}") for k in range(1, len(entries) + 1)]
        above, below = ([c for g, c, _ in side if g is f] for side in (lows, highs))
        draft.conditions += [m <= c for m in above for c in bends]
        draft.conditions += [c <= m for m in below for c in bends]
        own = [(p, found[0]) for p, found in least if found[1](x) is f(x)]
        centre = own[0][1] if own else draft.drawn(f"{f.name}_centre", x.sort)
        gaps = (
            [(x - centre)[k + 1] for k in range(len(entries))]
            if x.sort == "vector"
            else [x - centre]
        )
        value = total(c * gap**2 / 2 for c, gap in zip(bends, gaps))
        if own:
            draft.conditions += [c >= 0 for c in bends]
        elif f not in slopes and not (above and below):
            draft.conditions.append((kink := draft.number(f"{f.name}_kink")) >= 0)
            value += (kink if above else -kink) * maximum(gaps[0], 0)
        draft.instance.define(f, lam(x, value))
        if f in slopes:
            rates = [c * gap for c, gap in zip(bends, gaps)]
            draft.instance.define(
                slopes[f], lam(x, vec(*rates) if x.sort == "vector" else rates[0])
            )
        about = (p for p in given if p.op == "holds" and p.args[:1] == (f,))
        draft.instance.builds_in(*about, *(p for p, _ in own[:1]))
