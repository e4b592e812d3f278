"""The edit that mends a false step, and how well it fits."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from verify.scan.condition import LENGTHS
from verify.scan.edits import SLIGHT, Edit, edited
from verify.scan.likeness import flat, length, restored
from verify.scan.relation import Relation
from verify.scan.steps import Step
from verify.scan.trial import Trial
from verify.scan.views import View, views
from verify.text.latex.symbols import ORDERS
from verify.text.latex.tree import Node

EDITS = 300  # that are tried on one reading
LONG = 4  # letters and numbers of a part that is not changed slightly on purpose

# What a repair makes of a step, the most telling first:
#   chain      a true link of a chain, whose neighbouring link it mends too
#   identity   one that takes some algebra
#   sharp      an inequality with a case of equality
#   copy       one with a norm, or a long part, just as another line has it
#   echo       the same, of a short part
#   same       two sides that are the same
#   loose      any other true inequality
Fit = Literal["chain", "identity", "sharp", "copy", "echo", "same", "loose"]
_FITS: tuple[Fit, ...] = ("chain", "identity", "sharp", "copy", "echo", "same", "loose")


class Repair(NamedTuple):
    words: str
    fit: Fit
    scales: bool = False  # whether it only multiplies a whole side by a number


def _is_magnitude(part: Node) -> bool:
    """A norm, or a power of a norm or of a length such as D."""
    base = part.args[0] if part.op == "pow" and part.args[1].op == "number" else None
    return part.op == "norm" or bool(base and (base.op == "norm" or base.text in LENGTHS))


def _likeness(step: Step, side: int, edit: Edit) -> Fit:
    """Whether the edit makes a part just as it is across the sign, or in the neighbouring line."""
    sides, link = (step.relation.left, step.relation.right), step.links[side]
    across = restored(sides[side], edit.whole, sides[1 - side])
    beyond = restored(sides[side], edit.whole, (link.left, link.right)[side]) if link else []
    if edit.of_index:  # it is often moved on purpose, but not there and back again
        return "copy" if set(across) & set(beyond) else "loose"
    if any(map(_is_magnitude, across)):
        return "copy"
    if not edit.is_of_sign:  # a whole side may be scaled on purpose, as in A − B ≤ A/2
        wholes = flat(edit.whole), flat(sides[1 - side])
        across = [p for p in across if (p.args[0] if p.op == "term" else p) not in wholes]
    longest = max(map(length, (*across, *beyond)), default=0)
    return "copy" if longest >= LONG else "echo" if longest > 1 else "loose"


def _fit(step: Step, left: Node, right: Node, edit: Edit, mended: Trial) -> Fit:
    r, side = step.relation, left == step.relation.left
    is_identity = not mended.margins.any()
    # Where the edit changes a quantity, the step may as well put equals for equals.
    renames = mended.original is None or mended.quantities != mended.original.quantities
    if is_identity and mended.quantities and flat(left, renames) == flat(right, renames):
        return "same"
    moves_index = edit.of_index and r.sign != "="
    sandwich = moves_index and flat(edit.whole).op != "add"  # as a_k/2 ≤ a_{k+1} ≤ 2·a_k
    if edit.rank <= SLIGHT and not sandwich and _mends_link(step, side, edit.whole):
        return "chain"
    if is_identity:
        return "same" if moves_index or (r.sign != "=" and edit.rank > SLIGHT) else "identity"
    if edit.rank > SLIGHT:
        return "loose"
    return "sharp" if mended.is_sharp else "loose" if sandwich else _likeness(step, side, edit)


@lru_cache(maxsize=16)
def _seems_true(step: Step, r: Relation) -> bool:
    trials = (view.trial(r.left, r.sign, r.right) for view in views(replace(step, relation=r)))
    return any(trial and trial.seems_true for trial in trials)


def _mends_link(step: Step, side: int, new: Node) -> bool:
    """Whether the other link of the chain that has this side fails as printed, but not so."""
    link = step.links[side]
    if link is None or link.sign not in ORDERS:
        return False
    printed, mended = (
        replace(link, left=shared) if side else replace(link, right=shared)
        for shared in ((step.relation.left, step.relation.right)[side], new)
    )
    return not _seems_true(step, printed) and _seems_true(step, mended)


def nearest_repair(step: Step, view: View, trial: Trial, slight: bool) -> Repair | None:
    """The most telling edit after which the step seems true: the likeliest on each side."""
    r = step.relation
    found: dict[tuple[Fit, str], Edit] = {}
    for left, right, edit in edited(r.left, r.right)[:EDITS]:
        if (slight and edit.rank > SLIGHT) or any(
            edit.rank > earlier.rank for (fit, _), earlier in found.items() if fit in _FITS[:3]
        ):
            break
        if left == right:  # term by term, nothing would be left
            mended = View().trial(left, r.sign, right)
        else:
            mended = view.trial(left, r.sign, right, like=trial)
        if mended and mended.seems_true:
            fit, side = _fit(step, left, right, edit, mended), "right" if left == r.left else "left"
            if fit == "same" and r.sign == "=" and not found:
                return Repair(f"on the {side}, {edit}", fit)
            if fit == "loose" and edit.is_of_sign and edit.old in (r.left, r.right):
                continue
            if fit in ("chain", "copy", "echo") and mended.refuted_by_search():
                continue
            found.setdefault((fit, side), edit)
    reverses = r.sign != "=" and trial.reversed().seems_true
    best: Fit = next((fit for fit in _FITS if any(fit == f for f, _ in found)), "loose")
    edits = {side: edit for (fit, side), edit in sorted(found.items()) if fit == best}
    words = [f"on the {side}, {edit}" for side, edit in edits.items()]
    if reverses and best not in _FITS[:2]:
        best = "sharp" if trial.reversed().is_sharp else best
        return Repair("; or ".join(["reverse the inequality", *words[:1]]), best)
    sides = {"left": r.left, "right": r.right}
    scales = any(edit.old == sides[side] and edit.rank > 1 for side, edit in edits.items())
    return Repair("; or ".join(words), best, scales) if words else None
