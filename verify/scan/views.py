"""The ways to take a step: as it stands, term by term, and with the manuscript's definitions."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.scan.linearity import term_by_term
from verify.scan.reading import is_explicit
from verify.scan.steps import Relation, Step
from verify.scan.trial import Trial
from verify.text.latex.layout import Unread
from verify.text.latex.tree import NAMES, Node, bound_by, walk

DEFINITIONS = 3  # that are tried on one step


def cited(relation: Relation) -> str:
    return f"{relation} ({relation.file}:{relation.line})"


def _replaced(node: Node, name: Node, meaning: Node) -> Node:
    if node == name:
        return meaning
    if node.op in NAMES:
        return node
    kept = node.args[: node.op == "call"]
    return node._replace(
        args=(*kept, *(_replaced(a, name, meaning) for a in node.args[len(kept) :]))
    )


@dataclass(frozen=True)
class View:
    definitions: tuple[Relation, ...] = ()
    termwise: bool = False
    explicit: bool = False  # whether sums of known terms are added up

    def trial(self, left: Node, sign: str, right: Node, binary: bool = False) -> Trial | None:
        for d in self.definitions:
            left, right = (_replaced(side, d.left, d.right) for side in (left, right))
        sides = term_by_term(left, right) if self.termwise else (left, right)
        try:
            return sides and Trial.of(
                sides[0], sign, sides[1], binary=binary, explicit=self.explicit
            )
        except Unread:
            return None

    @property
    def is_literal(self) -> bool:
        """Whether it takes the whole step, and nothing else."""
        return not (self.definitions or self.termwise)

    @property
    def words(self) -> str:
        used = " and ".join(map(cited, self.definitions))
        return " term by term" * self.termwise + f" with {used}" * bool(used)


def views(step: Step) -> Iterator[View]:
    """A definition is used only for a name that one side has and the other lacks."""
    left, right = step.relation.left, step.relation.right
    ours, theirs = set(walk(left)), set(walk(right))
    indices = {
        name for node in ours | theirs if node.op == "big" for name in bound_by(node.args[0])
    }
    useful = [
        d
        for d in step.definitions
        if d.left in ours ^ theirs
        and d.left.text not in indices
        and d.left not in (left, right)
        and d.right.op not in NAMES  # `x = y` is more often a conclusion than a definition
        and any(_replaced(side, d.left, d.right) != side for side in (left, right))
    ][-DEFINITIONS:]
    choices = [(), *((d,) for d in useful), *[tuple(useful[::-1])] * (len(useful) > 1)]
    yield from (View(chosen, termwise) for chosen in choices for termwise in (False, True))
    if any(map(is_explicit, ours | theirs)):
        yield View(explicit=True)
