"""Whether a false step is a slip. A false alarm costs a referee's trust, so a doubt is earned."""

from dataclasses import replace
from typing import NamedTuple

from verify.scan.condition import bound_by_one, needed
from verify.scan.reading import NATURAL_LOG
from verify.scan.relation import Relation
from verify.scan.repair import Repair, nearest_repair
from verify.scan.steps import Step
from verify.scan.trial import Trial
from verify.scan.views import COUNTS, INDICES, View
from verify.terms.build import ONE, ZERO
from verify.terms.term import Term, substitute, subterms
from verify.text.latex.symbols import commands
from verify.text.latex.tree import NAMES, bound_by, stem

_POSITIVE = {"L"} | commands("alpha beta gamma eta mu")
LARGE = 6  # a step that holds for all counts from here on may be meant for those alone
LONE = 3  # quantities that only one side has, beyond which no repair is sought


class Doubt(NamedTuple):
    point: dict[str, str]  # where the kernel has certified that the step is false
    repair: str
    excuse: Relation | None  # of the prose, under which the step may be right after all


def doubt(step: Step, view: View, trial: Trial) -> Doubt | None:
    r = step.relation
    if len(trial.margins) < 10 or _may_be_complex(step, trial):
        return None
    asserted = _as_asserted(step, view, trial)
    lone, shared = trial.low.free ^ trial.high.free, trial.low.free & trial.high.free
    near = is_alike(trial) or len(lone) <= min(LONE, 2 * len(shared) + 2)
    if not (asserted or near) or (step.supposed and not (asserted or trial.sign == "=")):
        return None
    if trial.sign != "=" and (step.absurd or (view.definitions and not step.chained)):
        return None
    # With other quantities on each side, or a definition that may be the wrong one, a far-fetched
    # edit could mend the step by chance.
    slight = bool(view.definitions) or step.supposed or not is_alike(trial)
    repair = nearest_repair(step, view, trial, slight)
    is_wrong = _is_wrong_equation if trial.sign == "=" else _is_wrong_inequality
    confirmed = repair is not None and repair.fit == "chain"
    if not (asserted or confirmed or is_wrong(step, view, trial, repair)):
        return None
    if _is_right_in_binary(r, view, trial):
        return None
    if (point := (asserted or _for_large_counts(step, trial) or trial).false_at()) is None:
        return None
    excuse = _excuse(step, trial, mended=repair is not None)
    return Doubt(point, repair.words if repair else "", excuse)


def is_alike(trial: Trial) -> bool:
    """Whether the sides speak of the same quantities, but for some that may cancel on one."""
    fewer, more = sorted((trial.low.free, trial.high.free), key=len)
    terms = sum(len(t.args) - 1 for t in subterms(trial.low, trial.high) if t.op == "add")
    return fewer == more or (fewer < more and (bool(fewer) or terms > 1))


def _may_be_complex(step: Step, trial: Trial) -> bool:
    nodes = step.relation.nodes
    index = "i" in step.indices or any(n.op == "big" and "i" in bound_by(n.args[0]) for n in nodes)
    return not index and any(q.node.text == "i" for q in trial.quantities)


def _is_understood(step: Step, trial: Trial) -> bool:
    """A decimal may be rounded. With a floor, a step may be right for whole numbers alone."""
    nodes = step.relation.nodes
    if any(n.op == "unread" or (n.op == "number" and "." in n.text) for n in nodes):
        return False
    if not any(n.op in ("floor", "ceil") for n in nodes):
        return True
    whole = replace(trial, counts=trial.positive, on_grid=True, original=None)
    return trial.sign != "=" and bool((whole.margins < 0).all())


def _as_asserted(step: Step, view: View, trial: Trial) -> Trial | None:
    """The step within the bounds of its "for all", if that covers each quantity and it fails."""
    if not (step.for_all and view.is_literal and _is_understood(step, trial) and is_alike(trial)):
        return None
    plain = all(q.node.op == "symbol" and q.node in step.for_all.names for q in trial.quantities)
    if not plain or not trial.quantities or step.relation.is_definition:
        return None
    bounds = [p for r in step.for_all.bounds if (p := trial.stated(r)) is not None]
    counts = _counts(step, trial)
    within = replace(trial, counts=counts).assuming(*bounds)
    fails = within.margins.any() if trial.sign == "=" else -1 in within.margins
    return within if fails and len(bounds) == len(step.for_all.bounds) else None


def _is_wrong_equation(step: Step, view: View, trial: Trial, repair: Repair | None) -> bool:
    """One that an edit turns into `x = x`, as `P² = P`, states a property. So may one between
    opaque values or vectors that no edit mends. Alone and in one unknown, it may await solving."""
    if repair and repair.fit == "identity":
        solvable = len(trial.quantities) == 1 and step.supposed
        return not solvable and (is_alike(trial) or not step.relation.is_definition)
    letters = all(q.kind == "parameter" for q in trial.quantities)
    same = trial.low.free == trial.high.free and view.is_literal
    asserted = not step.supposed and (step.chained or len(trial.quantities) != 1)
    return (
        letters
        and same
        and asserted
        and _is_understood(step, trial)
        and not trial.is_sometimes_true
    )


def _is_wrong_inequality(step: Step, view: View, trial: Trial, repair: Repair | None) -> bool:
    fit = repair.fit if repair else None
    if fit not in ("sharp", "copy") and _turns_on_a_constant(trial):
        return False
    if repair and trial.is_sometimes_true and _is_misquoted(step, view, trial, repair):
        return True
    named = {d.left for d in step.definitions} & {q.node for q in trial.quantities}
    if (
        fit == "sharp"
        and not view.definitions
        and not (trial.is_sometimes_true or step.chooses or named)
    ):
        return step.chained or bool(trial.low.free and trial.high.free)
    # Against 0, it may be there to show that something vanishes.
    link = step.chained and ZERO not in (trial.low, trial.high)
    if not (link or view.is_literal and is_alike(trial)) or not _is_understood(step, trial):
        return False
    return _is_never_true(step.relation, (repair and _for_large_counts(step, trial)) or trial)


def _turns_on_a_constant(trial: Trial) -> bool:
    """A constant C may change from line to line, unless it merely cancels."""
    constants = (q for q in trial.quantities if q.kind == "parameter" and q.node.text in ("C", "c"))
    gap, doubled = trial.high - trial.low, {q.variable: 2 * q.variable for q in constants}
    return bool(doubled and trial.signs(gap - substitute(gap, doubled)).any())


def _is_misquoted(step: Step, view: View, trial: Trial, repair: Repair) -> bool:
    """Whether an inequality that holds for some values is a textbook one with a slip in it, and
    not one that a plain condition, such as η ≤ 1/L, makes right."""
    large = _for_large_counts(step, trial, LARGE)
    if (large and large.seems_true) or bound_by_one(trial):
        return False
    condition = needed(trial)
    plain = condition is not None and not any(t.op == "add" for t in subterms(condition))
    if repair.fit == "copy":
        return not plain or trial.low.free == trial.high.free
    sums = any(t.op == "add" for t in subterms(trial.low, trial.high))
    if repair.fit == "identity" and not (is_alike(trial) and sums):
        return False
    if view.definitions and repair.fit != "echo":
        return False
    random = any(n.op == "moment" for n in step.relation.nodes)
    if repair.scales and (step.orthogonal or random):  # as ‖x + y‖² ≤ ‖x‖² + ‖y‖² may be
        return False
    return repair.fit in ("identity", "sharp", "echo") and not plain


def _counts(step: Step, trial: Trial) -> frozenset[Term]:
    """In T·V or K·x, with nothing but names after it, the letter may be an operator."""
    products = (n.args for n in step.relation.nodes if n.op == "mul")
    operators = {stem(first) for first, *rest in products if all(n.op in NAMES for n in rest)}
    names = (COUNTS | step.indices & INDICES) - (operators & {"T", "K"})
    chosen = (q for q in trial.quantities if q.node.op == "symbol" and q.node.text in names)
    return trial.positive.intersection(q.variable for q in chosen)


def _for_large_counts(step: Step, trial: Trial, least: int = 2) -> Trial | None:
    """The natural reading of an index or a number of steps: nobody means it to stay below 2."""
    counts = _counts(step, trial)
    large = replace(trial, counts=counts).assuming(*(x >= least for x in counts))
    return large if counts and len(large.margins) >= 10 else None


def _is_never_true(r: Relation, trial: Trial) -> bool:
    """Of an inequality. A letter that only one side has may be negative, zero, or the best one."""
    lone = trial.low.free ^ trial.high.free
    once = (q for q in trial.quantities if r.nodes.count(q.node) == 1)
    positive = trial.counts | {q.variable for q in once if stem(q.node) in _POSITIVE}
    wide = replace(trial, positive=trial.positive - (lone - positive))
    if (wide.margins > 0).any() or not (wide.margins < 0).any():
        return False
    means = {q.variable for q in trial.quantities if q.node.op == "moment"}
    if free := lone & (trial.positive - positive | means):
        zeros = {x: 0 * x for x in free}
        low, high = substitute(trial.low, zeros), substitute(trial.high, zeros)
        if not (replace(trial, low=low, high=high).margins < 0).any():
            return False
    return not wide.reversed().refuted_by_search()


def _is_right_in_binary(r: Relation, view: View, trial: Trial) -> bool:
    """Whether it may be right with `log` to the base 2."""
    if NATURAL_LOG not in trial.reading.notes:
        return False
    binary = view.trial(r.left, r.sign, r.right, binary=True)
    return not binary or binary.seems_true


def _excuse(step: Step, trial: Trial, mended: bool) -> Relation | None:
    """A relation in the prose, between the step's own quantities, under which it may be right.

    A special case such as t = 0 does not excuse a step that one edit has `mended` for every t.
    """
    for remark in step.remarks:
        if (said := trial.stated(remark)) is None:
            continue
        left, right = said.args
        if said.op == "eq" and not trial.signs(left - right).any():
            continue  # an identity says nothing
        if said.op == "eq" and left in trial.positive and right.op == "num" and mended:
            continue
        freed = replace(trial, positive=trial.positive - said.free)
        if said.op == "eq" and left.op == "var" and left not in right.free:
            low, high = (substitute(side, {left: right}) for side in (trial.low, trial.high))
            may_hold = replace(freed, low=low, high=high, given=(), original=freed).seems_true
        elif said.op != "eq" and len(replace(freed, given=(said,)).signs(ONE)) >= 10:
            within = freed.assuming(said)  # where the step is undefined, it is not right either
            may_hold = within.seems_true and not within.refuted_by_search()
        else:
            may_hold = not freed.assuming(said).refuted_by_search()
        if may_hold:
            return remark
    return None
