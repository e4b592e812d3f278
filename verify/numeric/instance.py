"""Families of instances. An instance says what each symbol of a claim is, in terms of knobs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any

from verify.errors import BadInput
from verify.numeric.arrays import Numbers
from verify.numeric.evaluate import Evaluator
from verify.numeric.knobs import Knob
from verify.terms.build import vec
from verify.terms.claim import Claim, Hypothesis
from verify.terms.sequences import is_recursive
from verify.terms.sorts import fits
from verify.terms.term import Like, Term, subterms, term, variable

Point = dict[Term, Fraction]  # an exact value for each knob
Shape = Mapping[str, Any]
End = Fraction | int | None


def _end(end: End) -> Fraction | None:
    if isinstance(end, Term):
        raise BadInput(f"a knob's end is a number, not `{end}`: scale a knob in 0..1 by that term")
    return None if end is None else Fraction(end)


@dataclass(frozen=True)
class Picture:
    """How to draw an instance: functions of one number over an interval, points, broken lines."""

    axis: str = ""
    over: tuple[Term, Term] | None = None
    curves: Mapping[str, Term] = field(default_factory=dict)
    marks: Mapping[str, Sequence[tuple[Term, Term]]] = field(default_factory=dict)
    paths: Mapping[str, Sequence[tuple[Term, Term]]] = field(default_factory=dict)


@dataclass(eq=False)
class Instance:
    """What a family builds for one shape. A family's function fills it in."""

    family: str = ""
    shape: Shape = field(default_factory=dict)
    dropped: Mapping[str, Hypothesis] = field(default_factory=dict)
    knobs: dict[Term, Knob] = field(default_factory=dict)
    definitions: dict[Term, Term] = field(default_factory=dict)
    built_in: set[Term] = field(default_factory=set)  # hypotheses that the search need not test
    provisos: list[Term] = field(default_factory=list)  # what it tests in their place
    words: list[str] = field(default_factory=list)
    picture: Picture | None = None
    larger: Callable[[], Instance | None] | None = None  # to search if the ratio still rises
    smaller: Instance | None = None  # from which it grew

    @property
    def root(self) -> Instance:
        """The first instance of the line in which this one grew."""
        return self.smaller.root if self.smaller else self

    def knob(self, name: str | Term, knob: Knob) -> Term:
        """A new knob. If `name` is a symbol of the claim, the knob is that symbol."""
        x = name if isinstance(name, Term) else variable(name, "int" if knob.whole else "real")
        self._claim(x)
        if x.sort not in ("int", "real") or (x.sort == "int" and not knob.whole):
            raise BadInput(f"the family {self.family} cannot turn {x.name} ({x.sort}) like that")
        self.knobs[x] = knob
        return x

    def real(self, name: str | Term, low: End = None, high: End = None) -> Term:
        return self.knob(name, Knob(_end(low), _end(high)))

    def integer(self, name: str | Term, low: End = None, high: End = None) -> Term:
        return self.knob(name, Knob(_end(low), _end(high), whole=True))

    def nonnegative(self, name: str | Term) -> Term:
        return self.real(name, 0)

    def positive(self, name: str | Term) -> Term:
        return self.knob(name, Knob(Fraction(0), open_low=True))

    def share(self, name: str | Term) -> Term:
        """A knob strictly between 0 and 1."""
        return self.knob(name, Knob(Fraction(0), Fraction(1), True, True))

    def vector(self, name: str, size: int) -> Term:
        """Any vector, with a knob for each coordinate."""
        return vec(*(self.real(f"{name}{k}") for k in range(1, size + 1)))

    def define(self, symbol: Term, meaning: Like) -> Term:
        self._claim(symbol)
        if not fits(term(meaning).sort, symbol.sort):
            raise BadInput(f"the family {self.family}: `{meaning}` cannot stand for {symbol}")
        self.definitions[symbol] = term(meaning)
        return symbol

    def let(self, name: str, meaning: Like) -> Term:
        """A name for a quantity of the family's own. It keeps the description short."""
        return self.define(variable(name, term(meaning).sort), meaning)

    def tie(self, **meanings: Like) -> None:
        """Put terms in place of knobs that a constructor drew, each within its knob's range."""
        for name, meaning in meanings.items():
            del self.knobs[variable(name)]
            self.define(variable(name), meaning)

    def say(self, words: str) -> None:
        self.words.append(words)

    def builds_in(self, *hypotheses: Term | Hypothesis) -> None:
        """Tell the search that these hold whatever the knobs are, so that it need not test them.

        It is only a hint. The kernel shows every hypothesis of a witness for itself.
        """
        dropped = {p for h in self.dropped.values() for p in h.parts}
        for h in hypotheses:
            self.built_in |= set(h.parts if isinstance(h, Hypothesis) else [h]) - dropped

    def constraints(self, claim: Claim) -> list[Term]:
        """What the search must test at each point."""
        return [p for p in claim.assumptions if p not in self.built_in] + self.provisos

    def relaxed(self, name: str) -> bool:
        """Whether the hypothesis of this name is dropped, so that it need not be built in."""
        return name in self.dropped

    def misstated(self, name: str) -> Term:
        """A factor for the constant of a hypothesis: 1, or any positive number if it is dropped."""
        return self.positive(f"stated_{name}") if self.relaxed(name) else term(1)

    def has(self, symbol: Term) -> bool:
        return symbol in self.knobs or symbol in self.definitions

    def _claim(self, symbol: Term) -> None:
        if self.has(symbol):
            raise BadInput(f"the family {self.family} says twice what {symbol} is")

    def evaluator(
        self, kind: type[Numbers], points: Sequence[Point], trusting: bool = False
    ) -> Evaluator:
        knobs = {x: kind.of([point[x] for point in points]) for x in self.knobs}
        return Evaluator(kind, knobs, self.definitions, trusting)


def _misfit(definitions: Mapping[Term, Term], claim: Claim) -> str | None:
    """What keeps a family's definitions from giving values: a circle, or a wrong argument."""
    reads = {x: t.free for x, t in definitions.items() if not is_recursive(t)}
    try:
        TopologicalSorter(reads).prepare()
    except CycleError as circle:
        return f"defines {circle.args[1][0]} by itself; a sequence may be a `recursion(…).meaning`"
    for call in subterms(*claim.propositions, *definitions.values()):
        if call.op == "apply" and (f := definitions.get(call.args[0], call)).op == "lam":
            takes, given = [x.sort for x in f.args[:-1]], [t.sort for t in call.args[1:]]
            if len(takes) != len(given) or not all(map(_alike, takes, given)):
                return f"makes {call.args[0]} a function of ({', '.join(takes)}), unlike `{call}`"
    return None


def _alike(a: str, b: str) -> bool:
    return fits(a, b) or fits(b, a)


@dataclass(frozen=True)
class Family:
    """`build(instance, **shape)` for each shape. Shapes are listed simplest first."""

    name: str
    build: Callable[..., object]
    shapes: Sequence[Shape] = ({},)

    def instance(self, claim: Claim, shape: Shape) -> Instance:
        made = Instance(self.name, shape, claim.dropped)
        self.build(made, **shape)
        for p in (claim.conclusion, *claim.also):
            if missing := sorted(x.name for x in p.free if not made.has(x)):
                raise BadInput(
                    f"{claim.id}: the family {self.name} does not say what {missing[0]} is"
                )
        if fault := _misfit(made.definitions, claim):
            raise BadInput(f"{claim.id}: the family {self.name} {fault}")
        return made

    def instances(self, claim: Claim) -> Iterator[Instance]:
        return (self.instance(claim, shape) for shape in self.shapes)


def family(*shapes: Shape, **choices: Sequence[Any]) -> Callable[[Callable[..., object]], Family]:
    """Make a function a family: of every combination of `choices`, and then of `shapes`."""
    grid = [dict(zip(choices, values)) for values in product(*choices.values())]
    every = [*(grid if choices or not shapes else []), *shapes]
    return lambda build: Family(build.__name__, build, every)
