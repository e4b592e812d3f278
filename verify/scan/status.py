"""The status of one step. A false alarm costs a referee's trust, so each doubt has to be earned."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

from verify.scan.condition import needed
from verify.scan.reading import NATURAL_LOG
from verify.scan.repair import nearest_repair
from verify.scan.steps import Relation, Step
from verify.scan.trial import Trial
from verify.scan.views import View, cited, views
from verify.terms import build
from verify.terms.term import Term, substitute, subterms
from verify.text.latex.layout import Unread
from verify.text.latex.symbols import ORDERS
from verify.text.latex.tree import Node, cause_of, shown, walk

_COUNTS = {*"nmkdNTK"}


class Status(TypedDict):
    status: Literal["holds", "conditional", "doubtful", "unchecked"]
    reason: str
    cause: NotRequired[str]  # of `unchecked`: definition, assumption, prose, notation or undecided
    conditions: NotRequired[list[str]]
    point: NotRequired[dict[str, str]]
    repair: NotRequired[str]


def unchecked(cause: str, reason: str) -> Status:
    return Status(status="unchecked", reason=reason, cause=cause)


def status(step: Step) -> Status:
    r = step.relation
    if r.sign == ":=":
        return unchecked("definition", "a definition")
    try:
        if r.sign not in ORDERS:
            raise Unread(f"the relation `{r.sign}` is not checked")
        plain = Trial.of(r.left, r.sign, r.right)
    except Unread as cause:
        return unchecked("notation", f"notation that was not read: {cause}")
    trials = {view: t for view in views(step) if (t := view.trial(r.left, r.sign, r.right))}
    likely = [
        (v, t) for v, natural in trials.items() for t in _readings(natural, r) if t.seems_true
    ]
    for view, trial in likely:
        if trial.proved():
            return _holds(view, trial)
    if step.supposed:
        return _unchecked(step, plain)
    if any(view.is_literal for view, _ in likely):
        return unchecked(
            "undecided", "it held at each point that was tried, but no proof was found"
        )
    for view, trial in () if likely else trials.items():
        if found := _doubt(step, view, trial):
            return found
    for view, trial in trials.items():
        if found := _conditional(view, trial):
            return found
    return _unchecked(step, plain)


def _unchecked(step: Step, trial: Trial) -> Status:
    if step.relation.is_definition:
        return unchecked("definition", f"a definition of {shown(step.relation.left)}, or its use")
    if step.supposed:
        return unchecked("assumption", "an assumption or a condition, to judge by the prose")
    for node in (q.node for q in trial.quantities if q.node.op == "unread"):
        return unchecked("notation", f"notation that was not read: {cause_of(node)}")
    lone = [q.label for q in trial.quantities if q.variable in trial.low.free ^ trial.high.free]
    why = (
        f": only one side has {', '.join(lone[:3])}" + ", …" * bool(lone[3:])
        if lone
        else ": it is not true of all values"
    )
    return unchecked("prose", f"it rests on the prose{why}")


def _domain(trial: Trial) -> Iterator[Term]:
    """What must hold for the step to be defined, and does not by itself."""
    sizes = trial.nonnegative - trial.positive
    for t in subterms(trial.low, trial.high):
        whole = t.op == "pow" and t.args[1].sort == "int" and t.args[1].op == "num"
        if t.op in ("div", "log", "sqrt") or (
            t.op == "pow" and not (whole and t.args[1].data >= 0)
        ):
            x = t.args[t.op == "div"]
            if not x.free or not x.free <= trial.low.free | trial.high.free or x.op == "dot":
                continue
            opaque = x.free & sizes or any(s.op in ("dot", "abs", "neg") for s in subterms(x))
            if (trial.signs(x) <= 0).any() or (opaque and t.op != "sqrt"):
                yield x >= 0 if t.op == "sqrt" else x > 0


def _readings(natural: Trial, r: Relation) -> Iterator[Trial]:
    """Sets of conditions under which the step may hold, the mildest first."""
    anywhere = replace(natural, positive=natural.counts)
    divides = any(t.op == "div" and t.args[1].free for t in subterms(natural.low, natural.high))
    if (
        anywhere.positive != natural.positive
        and not divides
        and not any(True for _ in _domain(anywhere))
    ):
        yield anywhere
    yield (defined := natural.assuming(*dict.fromkeys(_domain(natural))))
    scripts = (n.args[1] for side in (r.left, r.right) for n in walk(side) if n.op == "sub")
    indices = {node for script in scripts for node in walk(script)}
    counts = (q.variable for q in natural.quantities if q.node.text in _COUNTS or q.node in indices)
    if more := natural.positive.intersection(counts) - natural.counts:
        yield replace(defined, counts=natural.counts | more)


def _conditions(trial: Trial) -> list[str]:
    def labels(chosen: frozenset[Term]) -> str:
        return ", ".join(q.label for q in trial.quantities if q.variable in chosen)

    vectors = frozenset(q.variable for q in trial.quantities if q.kind == "vector")
    others = frozenset(q.variable for q in trial.quantities) - vectors - trial.nonnegative
    groups = (
        (trial.positive - trial.counts, "> 0"),
        (trial.counts, "≥ 1"),
        (others, "∈ ℝ"),
        (vectors, "∈ ℝᵈ"),
    )
    said = [f"{labels(chosen)} {words}" for chosen, words in groups if labels(chosen)]
    return [*said, *map(trial.reading.described, trial.given), *trial.reading.notes]


def _holds(view: View, trial: Trial) -> Status:
    conditions = _conditions(trial)
    used = [*map(cited, view.definitions), *conditions]
    return Status(status="holds", reason=_proof(view, conditions), conditions=used)


def _proof(view: View, conditions: list[str]) -> str:
    return f"proved{view.words}" + f", where {'; '.join(conditions)}" * bool(conditions)


def _at(point: dict[str, str]) -> str:
    return " at " * bool(point) + ", ".join(f"{name} = {value}" for name, value in point.items())


def _conditional(view: View, trial: Trial) -> Status | None:
    """Of a step whose sides have enough in common for a condition to say something."""
    ours, theirs = trial.low.free, trial.high.free
    if not ours & theirs or not trial.is_sometimes_true:
        return None
    condition = None if trial.sign == "=" else needed(trial)
    same = ours == theirs and view.is_literal
    if condition is not None and (same or _says_more(condition, trial)):
        defined = trial.assuming(*dict.fromkeys(_domain(trial)))
        if trial.sign == "<":
            condition = condition.args[0] < condition.args[1]
        if len((enough := defined.assuming(condition)).margins) and enough.proved():
            needs, conditions = trial.reading.described(condition), _conditions(defined)
            reason = f"needs {needs}; then it is {_proof(view, conditions)}"
            return Status(status="conditional", reason=reason, conditions=[needs, *conditions])
    alike = view.is_literal and _is_alike(trial) and len(ours ^ theirs) <= len(ours & theirs)
    if alike and (point := trial.false_at()):
        reason = f"true for some values, and false{_at(point)}"
        return Status(status="conditional", reason=reason, point=point)
    return None


def _says_more(condition: Term, trial: Trial) -> bool:
    """Whether it is a condition on the letters. One on opaque values only says the step again."""
    everything = trial.low.free | trial.high.free
    return condition.free <= trial.positive and condition.free < everything


def _is_unsafe(node: Node) -> bool:
    """Whether a step with this in it may be right in a way that real numbers do not show:
    by rounding, by whole numbers, or by i² = −1."""
    decimal = node.op == "number" and "." in node.text
    return decimal or node.op in ("floor", "ceil", "unread")


def _is_alike(trial: Trial) -> bool:
    """Whether the sides speak of the same quantities, but for some that may cancel on one."""
    fewer, more = sorted((trial.low.free, trial.high.free), key=len)
    terms = sum(len(t.args) - 1 for t in subterms(trial.low, trial.high) if t.op == "add")
    return fewer == more or (fewer < more and (bool(fewer) or terms > 1))


def _doubt(step: Step, view: View, trial: Trial) -> Status | None:
    r, letters = step.relation, {q.node.text for q in trial.quantities}
    unsafe = any(map(_is_unsafe, [*walk(r.left), *walk(r.right)])) or "i" in letters
    if unsafe or not _is_alike(trial) or len(trial.margins) < 10:
        return None
    absorbs = not letters.isdisjoint("Cc")  # such a constant may change from line to line
    if trial.sign != "=" and (not view.is_literal or absorbs or not _is_never_true(trial)):
        return None
    repair = nearest_repair(r, view, trial)
    if trial.sign == "=" and not repair and not _is_plainly_wrong(step, view, trial):
        return None
    if _is_right_in_binary(r, view, trial) or (point := trial.false_at()) is None:
        return None
    if remark := _excuse(step, trial, mended=bool(repair)):
        return unchecked("prose", f"it rests on the prose: it may need {cited(remark)}")
    reason = f"false{view.words}{_at(point)}" + f"; nearest repair: {repair}" * bool(repair)
    found = Status(status="doubtful", reason=reason, point=point)
    return found | {"repair": repair} if repair else found


def _is_right_in_binary(r: Relation, view: View, trial: Trial) -> bool:
    """Whether it may be right with `log` to the base 2."""
    if NATURAL_LOG not in trial.reading.notes:
        return False
    binary = view.trial(r.left, r.sign, r.right, binary=True)
    return not binary or binary.seems_true or (trial.sign != "=" and 1 in binary.margins)


def _is_plainly_wrong(step: Step, view: View, trial: Trial) -> bool:
    """Of an equation that no small edit mends. Between opaque values or vectors it may state a
    property, such as orthogonality; alone, and in one unknown, it may be there to be solved."""
    letters = all(q.kind == "parameter" for q in trial.quantities)
    same = trial.low.free == trial.high.free and view.is_literal
    return (
        letters
        and same
        and not trial.is_sometimes_true
        and (step.chained or len(trial.quantities) != 1)
    )


def _is_never_true(trial: Trial) -> bool:
    """Of an inequality. A quantity that only one side has may be negative, or zero."""
    lone = trial.low.free ^ trial.high.free
    wide = replace(trial, positive=trial.positive - lone)
    if (wide.margins > 0).any() or not (wide.margins < 0).any():
        return False
    zeros = {x: 0 * x for x in lone}
    low, high = substitute(trial.low, zeros), substitute(trial.high, zeros)
    if lone and not (replace(trial, low=low, high=high).margins < 0).any():
        return False
    return not wide.reversed().refuted_by_search()


def _excuse(step: Step, trial: Trial, mended: bool) -> Relation | None:
    """A relation in the prose, between the step's own quantities, under which it may be right.

    A special case such as t = 0 does not excuse a step that one edit has `mended` for every t.
    """
    known = trial.low.free | trial.high.free
    for remark in step.remarks:
        try:
            left, right = map(trial.reading.side, (remark.left, remark.right))
        except Unread:
            continue
        sign, free = ORDERS.get(remark.sign, "="), left.free | right.free
        special = sign == "=" and left in trial.positive and right.op == "num"
        if not free or not free <= known or (special and mended):
            continue
        said = (
            build.eq(left, right)
            if sign == "="
            else left <= right
            if "<" in sign
            else left >= right
        )
        if not replace(trial, positive=trial.positive - free).assuming(said).refuted_by_search():
            return remark
    return None
