"""Iterative deepening over moves. A move whose goals fail at a sample is dropped unproved."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import tee
from typing import Any

from verify.kernel.closed.certificate import Step, goals
from verify.kernel.closed.region import BITS, Goal, Region
from verify.kernel.closed.rules import RULES
from verify.kernel.rejection import Rejected
from verify.numeric import balls
from verify.prove.closed import DEFAULT
from verify.prove.closed.effort import Effort, Spent, size
from verify.prove.closed.order import Option, options
from verify.prove.closed.samples import Samples
from verify.prove.closed.view import Move, View, atoms, by_name, is_algebraic
from verify.prove.writing import closed_form_certificate
from verify.terms.defined import conditions as defining
from verify.terms.signs import NIL
from verify.terms.term import Term, replace

DEPTHS = (5, 9, 13, 18, 26)  # how deep each round of the search may go
SECOND_CHOICE = 3  # the extra depth that a move costs when a likelier one has failed
LARGEST = 700  # operators in a goal
LARGE = 20  # operators in a cyclic goal that is likelier to have a direct proof
BRIEF = 120_000  # units of work in a brief search
# How many of the last goals that a rule leaves follow from the goal that it was given. If one of
# them is false, so is that goal, and no other move need be tried on it.
EQUIVALENT_GOALS = {
    "cases": 2,
    "substitute": 1,
    "logarithms": 1,
    "powers": 1,
    "divide": 1,
    "let": 1,
    "factors": 99,
}


@dataclass(eq=False)
class Node:
    """A goal, and all that has been learnt of it."""

    goal: Goal
    view: View | None = None
    options: Iterator[Option] | None = None
    proof: list[Step] | None = None
    busy: bool = False  # it is being proved further up, so to use it here would be circular
    failed: tuple[int, int] = (-1, -1)  # the last round that failed, and its greatest depth
    left: dict[Hashable, list["Node"] | None] = field(default_factory=dict)  # by each step tried

    @property
    def false(self) -> bool:
        return self.view is not None and self.view.false


def _key(region: Region) -> Hashable:
    box = tuple((x, low.repr(), high.repr()) for x, (low, high) in region.box.items())
    return tuple(region.facts.items()), box, region.empty


class Prover:
    def __init__(self, effort: Effort) -> None:
        self.effort, self.round = effort, 0
        self._nodes: dict[Hashable, Node] = {}
        self._samples: dict[Hashable, Samples] = {}

    def node(self, g: Goal) -> Node:
        key = _key(g.region), g.term, g.signs
        if key not in self._nodes:
            self.effort.spend(40 + 12 * size(g.term))
            self._nodes[key] = Node(g, proof=[] if g.evident else None)
        return self._nodes[key]

    def view(self, node: Node) -> View:
        if node.view is None:
            g = node.goal
            f = g.region.normal(g.term)
            self.effort.spend(12 * size(f))
            if size(f) > LARGEST:
                raise Rejected
            variables = by_name(f.free | g.region.variables)
            key = _key(g.region), tuple(variables)
            if key not in self._samples:
                self._samples[key] = Samples(g.region, variables, self.effort)
            node.view = View(g, self._samples[key], self.effort, self._after)
        return node.view

    def _after(self, g: Goal, move: Move) -> View:
        node = self.node(g)
        for step in move:
            if not (left := self.apply(node, step)):
                raise Rejected
            node = left[-1]
        return self.view(node)

    def apply(self, node: Node, step: Step) -> list[Node] | None:
        """The goals that the step leaves, or None if the checker rejects it."""
        key = tuple(tuple(a) if isinstance(a, list) else a for a in step)
        if key not in node.left:
            node.left[key] = None
            self.effort.spend(200 + 12 * size(node.goal.term) + 40 * len(node.goal.region.facts))
            with suppress(Rejected):
                node.left[key] = list(map(self.node, RULES[step[0]](node.goal, *step[1:])))
        return node.left[key]

    def plan(self, node: Node, move: Move) -> list[Step | Node] | None:
        """The steps of a move and the goals that it leaves, in the certificate's order."""
        out: list[Step | Node] = []
        for step in move:
            if node.proof == []:
                break
            if (left := self.apply(node, step)) is None:
                return None
            try:
                if any(new.proof is None and self.view(new).false for new in left):
                    return None
            except Rejected:
                return None
            *others, node = left
            out += [step, *others]
        return [*out, node]

    def follow(self, node: Node, move: Move, depth: int) -> list[Step] | None:
        """A proof that starts with this move."""
        proofs = []
        for item in reversed(self.plan(node, move) or []):  # the last goal is the likeliest to fail
            proof = self.prove(item, depth) if isinstance(item, Node) else [item]
            if proof is None:
                return None
            proofs.append(proof)
        return [step for proof in reversed(proofs) for step in proof]

    def prove(self, node: Node, depth: int) -> list[Step] | None:
        if node.proof is not None or node.busy or node.failed >= (self.round, depth):
            return node.proof
        v, penalty, node.busy = self.view(node), 0, True
        node.options, choices = tee(node.options or options(v))
        for cost, choice, most in () if v.false else choices:
            if callable(choice):
                node.proof = None if (step := choice(self.round)) is None else [step]
            elif (rest := depth - cost - penalty) >= 0:
                if self.plan(node, choice) is not None:
                    node.proof = self.follow(node, choice, min(rest, most))
                    penalty = SECOND_CHOICE if rest <= most else penalty
                restated = EQUIVALENT_GOALS.get(choice[0][0], 0)
                left = self.apply(node, choice[0]) or []
                v.false |= bool(restated) and any(new.false for new in left[-restated:])
            if node.proof is not None or v.false:
                break
        node.busy, node.failed = False, (self.round, depth)
        return node.proof

    def has_refuted(self, wanted: Sequence[Goal]) -> bool:
        nodes = (self._nodes.get((_key(g.region), g.term, g.signs)) for g in wanted)
        return any(node is not None and node.false for node in nodes)

    def prove_all(self, wanted: Sequence[Goal]) -> list[Step] | None:
        nodes = [self.node(g) for g in wanted]
        views = [self.view(node) for node in nodes]
        for level, depth in enumerate(DEPTHS):
            self.round = level
            if any(v.false for v in views):
                break
            if all(self.prove(node, depth) is not None for node in nodes):
                return [step for node in nodes for step in node.proof or ()]
        return None


def _briefly(effort: Effort, g: Goal) -> list[Step] | None:
    """A search with a small part of the effort."""
    own = Effort(share := min(effort.left, BRIEF))
    try:
        with suppress(Spent):
            return Prover(own).prove_all([g])
        return None
    finally:
        effort.spend(share - max(own.left, 0))


def _suits_direct_methods(g: Goal) -> bool:
    """Whether it is an inequality in several real variables, algebraic or under a constraint."""
    f, facts = g.region.normal(g.term), g.region.facts
    if len(f.free) < 2 or any(x.sort == "int" for x in f.free) or g.signs == NIL:
        return False
    if all(atom.op == "pow" and is_algebraic(atom) for t in (f, *facts) for atom in atoms(t)):
        return True
    return all(len(atom.free) == 1 for atom in atoms(f)) and any(t.free == f.free for t in facts)


def _is_cyclic(g: Goal) -> bool:
    """Whether it is large, and unchanged by a rotation of three or more variables. Such a goal is
    tight where they are equal, and no move makes it simpler."""
    xs = by_name((f := g.region.normal(g.term)).free)
    if len(xs) < 3 or size(f) < LARGE:
        return False
    return g.region.normal(replace(g.term, dict(zip(xs, [*xs[1:], xs[0]])))) is f


def directly(wanted: Sequence[Goal], effort: Effort) -> list[Step] | None:
    from verify.prove.closed.direct import Direct  # only now, since it loads the solver

    return Direct(effort, partial(_briefly, effort)).prove_all(wanted)


def _search(wanted: Sequence[Goal], effort: Effort, spare: Effort) -> list[Step] | None:
    """The direct methods spend from `spare`, so that the search loses nothing by them."""
    prover, suited = (
        Prover(effort),
        [g for g in wanted if spare.left > 0 and _suits_direct_methods(g)],
    )
    attempts = [partial(prover.prove_all, wanted), partial(directly, wanted, spare)]
    for attempt in attempts[:: -1 if any(map(_is_cyclic, suited)) else 1][: 2 if suited else 1]:
        with suppress(Rejected, Spent):
            if (steps := attempt()) is not None:
                return steps
        if prover.has_refuted(wanted):
            break
    return None


def search(goal: Term, conditions: Sequence[Term], effort: Effort) -> dict[str, Any] | None:
    """The simple conditions for being defined are tried first, and then the exact ones."""
    spare = Effort(effort.left if effort.left >= DEFAULT else 0)
    differ = defining(goal, simple=True) != defining(goal)
    with balls.precision(BITS), suppress(Rejected, Spent, RecursionError):
        for simple in (True, False) if differ else (True,):
            if (steps := _search(goals(goal, conditions, simple), effort, spare)) is not None:
                with suppress(ValueError):  # Python will not write numbers of over 4,300 digits
                    return closed_form_certificate(steps, simple)
    return None
