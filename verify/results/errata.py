"""An erratum in a finding, with every change that its correction makes."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from verify.results import views
from verify.results.finding import ErratumRecord, Formula, Given, Prose
from verify.results.formulas import formula
from verify.terms import labels
from verify.terms.claim import CONCLUSION, Claim, Erratum

LONG = 100  # letters in the formulas of a hypothesis


class Wording(NamedTuple):
    """What a claim concludes and assumes, whether it comes from its module or from a finding."""

    parts: Sequence[Formula]
    given: Sequence[Given]

    @classmethod
    def of(cls, claim: Claim) -> "Wording":
        parts = [formula(p) for p in (claim.conclusion, *claim.also)]
        return cls(parts, views.hypotheses(claim, None))


def _texts(formulas: Sequence[Formula]) -> list[str]:
    return [f["text"] for f in formulas]


def _listed(formulas: Sequence[Formula]) -> Prose:
    return [piece for f in formulas for piece in (" and ", f)][1:]


def differences(old: Wording, new: Wording, told: Collection[str] = ()) -> Iterator[Prose]:
    """A sentence for each way in which `new` differs, but for the hypotheses that are `told`. One
    that keeps its name and changes its formula may have become weaker, so it is not "also" assumed.
    """
    if _texts(old.parts) != _texts(new.parts) and CONCLUSION not in told:
        yield ["The conclusion becomes ", *_listed(new.parts), "."]

    def only(own: Wording, other: Wording) -> dict[str, Prose]:
        """By their formulas, or by their words where those are long."""
        shared = {text for h in other.given for text in _texts(h["says"])}
        found: dict[str, Prose] = {}
        for h in own.given:
            says = [p for p in h["says"] if p["text"] not in shared]
            if says and h["kind"] != "definition" and h["name"] not in told:
                long = h["words"] and len("".join(_texts(says))) > LONG
                found[h["name"]] = [f"“{h['words'].rstrip('.')}”"] if long else _listed(says)
        return found

    gone, come, restated = only(old, new), only(new, old), Prose()
    for name in gone | come:
        before, after = gone.get(name, []), come.get(name, [])
        if before == after:
            restated += [", ", *before]
        elif before and after:
            yield ["It assumes ", *after, " in place of ", *before, "."]
        else:
            yield ["It no longer assumes " if before else "It also assumes ", *before, *after, "."]
    if restated:
        yield ["These keep their words, and change their formulas: ", *restated[1:], "."]


def _prose(words: str) -> Prose:
    """What stands between dollar signs is LaTeX."""
    pieces = enumerate(words.split("$"))
    return [{"text": labels.plain(s), "latex": s} if k % 2 else s for k, s in pieces if s]


def written(erratum: Erratum, claim: Claim) -> ErratumRecord:
    """A difference that none of the author's `changes` tells of is added to them."""
    told = {name for change in erratum.changes for name in change.covers}
    old, new = Wording.of(claim), Wording.of(erratum.corrected)
    untold = () if erratum.part else differences(old, new, told)
    return {
        "name": erratum.name or claim.cites or claim.id,
        "part": erratum.part,
        "printed": _prose(erratum.printed),
        "why": _prose(erratum.why),
        "shows": _prose(erratum.shows),
        "example": _prose(erratum.example),
        "changes": [*(_prose(c.words) for c in erratum.changes), *untold],
        "corrected": erratum.corrected.id,
        "effect": _prose(erratum.effect),
    }
