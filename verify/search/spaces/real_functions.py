"""Instances for a claim about a function of a number: piecewise quadratics within its class."""

from collections import defaultdict

from verify.search.spaces.space import Draft, Space
from verify.terms import maps
from verify.terms import properties as has
from verify.terms.build import ZERO, Reals, lam, maximum, minimum, placeholders, total
from verify.terms.claim import Claim
from verify.terms.forms import meant
from verify.terms.term import Term

(s,) = placeholders(__name__, "s")
_FORMS = {"low": has.curves_at_least, "high": has.curves_at_most, "slope": has.derivative}
_FORMS |= {"lipschitz": maps.has_bounded_slope, "quadratic": has.is_quadratic}


def real_functions(claim: Claim) -> list[Term]:
    """Those that are called at a real number, or of which a class is stated; not their
    derivatives."""
    said = claim.propositions
    found = [
        t.args[0]
        for t in meant(*said)
        if t.op == "apply" and [a.sort for a in t.args[1:]] == ["real"]
    ]
    found += [p.args[0] for p in said if p.op == "holds" and Reals in p.args]
    pairs = has.derivative.among(said)
    found = [*found, *(f for f, _ in pairs), *(f for f, _ in maps.has_bounded_slope.among(said))]
    slopes = [slope for _, slope in pairs]
    return [
        f
        for f in dict.fromkeys(found)
        if f.sort == maps.FUNCTION and f.op == "var" and f not in slopes
    ]


class RealFunctions(Space):
    def define(self, draft: Draft) -> None:
        for f in real_functions(self.claim):
            said: dict[str, list[Term]] = defaultdict(list)
            for p in self.claim.assumptions:
                for quality, form in _FORMS.items():
                    if (found := form.read(p)) and found[0] is f:
                        said[quality].append(found[1])
                        draft.instance.builds_in(p)
            value, slope = (self._bounded if said["lipschitz"] else self._curved)(draft, f, said)
            draft.instance.define(f, lam(s, draft.instance.real(f"{f.name}_level") + value))
            for symbol in dict.fromkeys(said["slope"]):
                draft.instance.define(symbol, lam(s, slope))

    def _curved(self, draft: Draft, f: Term, said: dict[str, list[Term]]) -> tuple[Term, Term]:
        """Its curvature takes one value on each of three intervals, and it may have a kink."""
        made, name = draft.instance, f.name
        low = maximum(*said["low"]) if said["low"] else None
        high = minimum(*said["high"]) if said["high"] else None

        def curvature(k: int) -> Term:
            if low is not None and high is not None:
                made.provisos.append(low <= high)
                return low + (high - low) * made.real(f"{name}_bend{k}", 0, 1)
            if low is None and high is None:
                return made.real(f"{name}_bend{k}")
            room = made.nonnegative(f"{name}_bend{k}")
            return low + room if low is not None else minimum(*said["high"]) - room

        bends, tilt = (
            [curvature(k) for k in range(1 if said["quadratic"] else 3)],
            made.real(f"{name}_tilt"),
        )
        value, slope = [tilt * s, bends[0] * s**2 / 2], [tilt, bends[0] * s]
        knee = ZERO
        for k, (before, after) in enumerate(zip(bends, bends[1:])):
            knee = knee + (made.nonnegative if k else made.real)(f"{name}_knee{k}")
            value.append((after - before) * maximum(s - knee, 0) ** 2 / 2)
            slope.append((after - before) * maximum(s - knee, 0))
        if not said["slope"] and (low is None or high is None):
            ends = (None if low is None else 0, None if high is None else 0)
            value.append(made.real(f"{name}_kink", *ends) * abs(s - knee))
        return total(value), total(slope)

    def _bounded(self, draft: Draft, f: Term, said: dict[str, list[Term]]) -> tuple[Term, Term]:
        """Its slope goes from one value to another: at once, or as fast as its class lets it."""
        made, name, most = draft.instance, f.name, minimum(*said["lipschitz"])
        before, after = (most * made.real(f"{name}_slope{k}", -1, 1) for k in (0, 1))
        knee, rise = made.real(f"{name}_knee"), after - before
        if not said["slope"]:
            made.provisos += [
                c * rise >= 0 for c in [1] * bool(said["low"]) + [-1] * bool(said["high"])
            ]
            made.provisos += [
                *(low <= 0 for low in said["low"]),
                *(high >= 0 for high in said["high"]),
            ]
            return (before + after) / 2 * s + rise / 2 * abs(s - knee), ZERO
        width = made.positive(f"{name}_width")
        for bend in (ZERO, rise / width):
            made.provisos += [
                *(low <= bend for low in said["low"]),
                *(bend <= high for high in said["high"]),
            ]
        start, stop = maximum(s - knee, 0), maximum(s - knee - width, 0)
        return before * s + rise / width * (start**2 - stop**2) / 2, before + rise / width * (
            start - stop
        )
