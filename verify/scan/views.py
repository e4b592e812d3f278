"""The ways to take a step: as it stands, term by term, and with the manuscript's definitions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from verify.scan.linearity import linearised, term_by_term
from verify.scan.reading import is_explicit
from verify.scan.relation import Relation
from verify.scan.shifts import reindexed, shifted
from verify.scan.steps import Step
from verify.scan.trial import Trial
from verify.text.latex.layout import Unread
from verify.text.latex.tree import NAMES, Node, bound_by, is_name, letters, walk

DEFINITIONS = 3  # that are tried on one step
COUNTS = {*"nmkdNTK"}
INDICES = {*"ijst"}


@lru_cache(maxsize=4096)
def _replaced(node: Node, name: Node, meaning: Node) -> Node:
    if node == name:
        return meaning
    if is_name(node) and (node.op != "pow" or is_name(name) and name.op == "pow"):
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
    shift: bool = False  # whether sums are made alike by shifting their indices

    def trial(
        self, left: Node, sign: str, right: Node, binary: bool = False, like: Trial | None = None
    ) -> Trial | None:
        """One that is `like` another may have no quantity that the other lacks."""
        left, right = self.defined(left), self.defined(right)
        identities: list[str] = []
        if self.shift:
            left, right, identities = shifted(linearised(left), linearised(right))
        sides = term_by_term(left, right) if self.termwise else (left, right)
        if not sides:
            return None
        try:
            if like and not self.explicit:
                return like.edited(sides[0], sign, sides[1])
            trial = Trial.of(sides[0], sign, sides[1], binary=binary, explicit=self.explicit)
        except Unread:
            return None
        trial.reading.notes |= dict.fromkeys(identities)
        return trial

    def defined(self, side: Node) -> Node:
        for d in self.definitions:
            side = _replaced(side, d.left, d.right)
        return side

    @property
    def is_literal(self) -> bool:
        """Whether it takes the whole step, and nothing else."""
        return not (self.definitions or self.termwise)

    @property
    def words(self) -> str:
        used = " and ".join(d.cited for d in self.definitions)
        return " term by term" * self.termwise + f" with {used}" * bool(used)


def _is_special_case(d: Relation, step: Step) -> bool:
    """As t = 1 is, of an index or a count, and x = 0 of anything."""
    counts = d.left.text in COUNTS | INDICES | step.indices
    return d.right.text == "0" or (counts and not letters(d.right))


def _at_other_indices(step: Step, ours: set[Node], theirs: set[Node]) -> Iterator[Relation]:
    """A rule for x_{t+1} also gives x_{s+1}. It is of use if the other side has some of that."""
    defined = {d.left for d in step.definitions}
    for name in sorted(n for n in (ours ^ theirs) - defined if is_name(n) and n.args):
        across = theirs if name in ours else ours
        for d in step.definitions:
            meaning = reindexed(d.left, d.right, name)
            if meaning and any(n.args and is_name(n) and n in across for n in walk(meaning)):
                yield replace(d, left=name, right=meaning)


def views(step: Step) -> Iterator[View]:
    """A name that one side has and the other lacks is the first to be replaced."""
    left, right = step.relation.left, step.relation.right
    ours, theirs = set(walk(left)), set(walk(right))
    indices = {
        name for node in ours | theirs if node.op == "big" for name in bound_by(node.args[0])
    }
    useful = [
        d
        for d in (*_at_other_indices(step, ours, theirs), *step.definitions)
        if d.left in ours | theirs
        and d.left.text not in indices
        and d.left not in (left, right)
        and d.right.op not in NAMES  # `x = y` is more often a conclusion than a definition
        and not _is_special_case(d, step)
        and any(_replaced(side, d.left, d.right) != side for side in (left, right))
    ]
    lone = [d for d in useful if d.left in ours ^ theirs][-DEFINITIONS:]
    shared = [d for d in useful if d.left in ours & theirs and letters(d.right)][-DEFINITIONS:]
    choices = [(), *((d,) for d in lone), (*lone[::-1],), *((*lone[::-1], d) for d in shared)]
    choices = [*dict.fromkeys(choices)]
    yield from (View(chosen, termwise) for chosen in choices for termwise in (False, True))
    if any(map(is_explicit, ours | theirs)):
        yield View(explicit=True)
    if indices and shifted(linearised(left), linearised(right))[2]:
        yield from (View(chosen, shift=True) for chosen in choices[:2])
