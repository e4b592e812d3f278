"""Pairs (F, G) on a finite set, with F made Lipschitz in G by McShane's formula."""

from verify.library.probability.rademacher import LipschitzPair
from verify.numeric.instance import Instance, Picture
from verify.terms.build import ZERO, Finite, lam, minimum, norm, pick, placeholders, vec
from verify.terms.term import Term

i, s = placeholders(__name__, "i s", "int")


def lipschitz_pair(
    instance: Instance, pair: LipschitzPair, points: int, m: int, K: int, alike: bool = False
) -> None:
    """`alike` gives every i the same F and G, so that m can be large."""
    loose, labels = instance.relaxed("lipschitz"), range(1, points + 1)

    def drawn(k: int) -> tuple[list[Term], list[Term]]:
        """A shift of G(k, .) or of F(k, .) changes no complexity, so the first point is the
        origin."""
        places = [
            vec(*(instance.real(f"G{k}{n}_{c}") if n > 1 else ZERO for c in range(1, K + 1)))
            for n in labels
        ]
        wishes = [instance.real(f"F{k}{n}") if n > 1 else ZERO for n in labels]
        values = [
            wish
            if loose
            else minimum(
                *(
                    w + norm(at - place) if place is not at else w
                    for w, place in zip(wishes, places)
                )
            )
            for wish, at in zip(wishes, places)
        ]
        return values, places

    rows = [drawn(k) for k in range(1, 2 if alike else m + 1)]
    for symbol, tables in zip((pair.F, pair.G), zip(*rows)):
        picks = [pick(s, *table) for table in tables]
        instance.define(symbol, lam(i, s, pick(i, *picks) if len(picks) > 1 else picks[0]))
    instance.define(pair.T, Finite(*labels))
    instance.define(pair.m, m)
    instance.define(pair.K, K)
    instance.builds_in(*pair.given.values())
    instance.say(f"The set has {points} points, and F is extended over it by McShane's formula.")
    values, places = rows[0]
    marks = [(place[1], place[2] if K > 1 else value) for value, place in zip(values, places)]
    instance.picture = Picture(
        "first coordinate of G(1, s)", marks={"second coordinate" if K > 1 else "F(1, s)": marks}
    )
