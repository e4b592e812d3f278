"""The status of one step. A false alarm costs a referee's trust, so each doubt has to be earned."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Literal, NotRequired, TypedDict

from verify.scan.condition import bound_by_one, needed
from verify.scan.doubt import Doubt, doubt, is_alike
from verify.scan.relation import Relation
from verify.scan.steps import Step
from verify.scan.trial import Trial
from verify.scan.views import COUNTS, View, views
from verify.terms.build import ONE
from verify.terms.term import Term, subterms
from verify.text.latex.layout import Unread
from verify.text.latex.symbols import ORDERS
from verify.text.latex.tree import cause_of, shown, walk

FACTS = 6  # earlier inequalities that are tried on one step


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
    if {plain.low, plain.high} & plain.positive and not (plain.low.free and plain.high.free):
        return _unchecked(step, plain)  # x > 0 would hold only because letters are taken to be so
    trials = {view: t for view in views(step) if (t := view.trial(r.left, r.sign, r.right))}
    likely = [
        (v, t) for v, natural in trials.items() for t in _readings(natural, r) if t.seems_true
    ]
    for view, trial in likely:
        if trial.proved():
            return _holds(view, trial)
    if step.absurd and not (step.chained and r.sign == "="):
        return _unchecked(step, plain)
    if any(view.is_literal for view, _ in likely) and not step.supposed:
        return unchecked(
            "undecided", "it held at each point that was tried, but no proof was found"
        )
    if not step.supposed and (found := _from_facts(step, trials)):
        weakest = (_on_a_condition(view, trial) for view, trial in trials.items())
        return next(filter(None, weakest), found)
    for view, trial in () if likely else trials.items():
        defined = trial if trial.sign == "=" else _defined(trial)
        if doubted := doubt(step, view, defined):
            return _doubtful(view, doubted)
    for view, trial in () if step.supposed else trials.items():
        if found := _on_a_condition(view, trial) or _false_somewhere(view, trial):
            return found
    return _unchecked(step, plain)


def _doubtful(view: View, found: Doubt) -> Status:
    if found.excuse:
        return unchecked("prose", f"it rests on the prose: it may need {found.excuse.cited}")
    reason = f"false{view.words}{_at(found.point)}"
    status = Status(status="doubtful", reason=reason, point=found.point)
    if found.repair:
        return status | {
            "reason": f"{reason}; nearest repair: {found.repair}",
            "repair": found.repair,
        }
    return status


def _unchecked(step: Step, trial: Trial) -> Status:
    if step.relation.is_definition:
        return unchecked("definition", f"a definition of {shown(step.relation.left)}, or its use")
    if step.supposed or step.absurd:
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
            root = x.op == "sqrt" and x.free - trial.positive
            opaque = (
                root or x.free & sizes or any(s.op in ("dot", "abs", "neg") for s in subterms(x))
            )
            if (trial.signs(x) <= 0).any() or (opaque and t.op != "sqrt"):
                yield x >= 0 if t.op == "sqrt" else x > 0


def _defined(trial: Trial) -> Trial:
    return trial.assuming(*dict.fromkeys(_domain(trial)))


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
    yield (defined := _defined(natural))
    scripts = (n.args[1] for n in r.nodes if n.op == "sub")
    indices = {node for script in scripts for node in walk(script)}
    counts = (q.variable for q in natural.quantities if q.node.text in COUNTS or q.node in indices)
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
    used = [*(d.cited for d in view.definitions), *conditions]
    return Status(status="holds", reason=_proof(view, conditions), conditions=used)


def _proof(view: View, conditions: list[str]) -> str:
    return f"proved{view.words}" + f", where {'; '.join(conditions)}" * bool(conditions)


def _at(point: dict[str, str]) -> str:
    return " at " * bool(point) + ", ".join(f"{name} = {value}" for name, value in point.items())


def _needing(view: View, trial: Trial, needs: dict[str, Term]) -> Status | None:
    """That the step is proved under these conditions, if it is, and if they can be met."""
    defined = _defined(trial)
    enough = defined.assuming(*needs.values())
    if not len(enough.margins) or (enough.margins < 0).any() or not enough.proved():
        return None
    conditions = _conditions(defined)
    reason = f"needs {' and '.join(needs)}; then it is {_proof(view, conditions)}"
    return Status(status="conditional", reason=reason, conditions=[*needs, *conditions])


def _unsaid(trial: Trial) -> Iterator[Term]:
    """That a factor such as 1 − p, log(2/δ) or f(x) − f(y) is nonnegative goes without saying."""
    values = {q.variable for q in trial.quantities if q.kind == "value"}
    products = (t for t in subterms(trial.low, trial.high) if t.op in ("mul", "div"))
    for x in dict.fromkeys(x for t in products for x in t.args if x.free):
        difference = x.op == "add" and len(x.args) == 2 and x.args[1].op == "neg"
        if difference and x.args[0] is ONE and x.free <= trial.positive:
            yield x.args[1].args[0] <= 1
        elif x.op == "log" or (difference and {x.args[0], x.args[1].args[0]} <= values):
            yield x >= 0


def _from_facts(step: Step, trials: dict[View, Trial]) -> Status | None:
    """Of a step that follows from one or two inequalities that are stated, or go without saying."""
    for view, trial in trials.items():
        if trial.sign == "=" or not (trial.low.free & trial.high.free and trial.is_sometimes_true):
            continue
        stated = {p: r.cited for r in step.facts[::-1] if (p := trial.stated(r)) is not None}
        stated |= {p: trial.reading.described(p) for p in _unsaid(trial) if p not in stated}
        # One that says the step again explains nothing, and nor does one that is always true.
        useful = [p for p in stated if p.args != (trial.low, trial.high) and trial.may_fail(p)]
        for chosen in (c for n in (1, 2) for c in combinations(useful[-FACTS:][::-1], n)):
            if trial.assuming(*chosen).seems_true:
                if found := _needing(view, trial, {stated[p]: p for p in chosen}):
                    return found
                break
    return None


def _on_a_condition(view: View, trial: Trial) -> Status | None:
    """Of a step whose sides have enough in common for a condition to say something."""
    ours, theirs = trial.low.free, trial.high.free
    if ours & theirs and 1 not in trial.margins and trial.sign == "<=":
        for x in sorted((ours ^ theirs) & trial.positive - trial.counts, key=str):
            freed = replace(trial, positive=trial.positive - {x})
            if found := _needing(view, freed, {trial.reading.described(x <= 0): x <= 0}):
                return found
    if not ours & theirs or not trial.is_sometimes_true:
        return None
    condition = None if trial.sign == "=" else needed(_defined(trial))
    same = ours == theirs and view.is_literal
    if condition is not None and (same or _says_more(condition, trial)):
        if trial.sign == "<":
            condition = condition.args[0] < condition.args[1]
        return _needing(view, trial, {trial.reading.described(condition): condition})
    if trial.sign != "=" and view.is_literal and (bounds := bound_by_one(trial)):
        return _needing(view, trial, {trial.reading.described(p): p for p in bounds})
    return None


def _false_somewhere(view: View, trial: Trial) -> Status | None:
    ours, theirs = trial.low.free, trial.high.free
    alike = view.is_literal and is_alike(trial) and len(ours ^ theirs) <= len(ours & theirs)
    if alike and trial.is_sometimes_true and (point := trial.false_at()):
        reason = f"true for some values, and false{_at(point)}"
        return Status(status="conditional", reason=reason, point=point)
    return None


def _says_more(condition: Term, trial: Trial) -> bool:
    """Whether it is a condition on the letters. One on opaque values only says the step again."""
    everything = trial.low.free | trial.high.free
    bound = not any(t.op == "add" for t in subterms(condition))
    return condition.free <= trial.positive and (bound or condition.free < everything)
