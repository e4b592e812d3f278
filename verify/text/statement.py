"""A claim with its conditions, declarations and sequences."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NoReturn

from verify.errors import BadInput
from verify.terms import chance
from verify.terms.claim import Doubt, Hypothesis, dimension, stated
from verify.terms.classes import psd, symmetric
from verify.terms.forms import meant
from verify.terms.sequences import rule_in
from verify.terms.term import Term, term
from verify.text import conditions, maps, probability, quantifiers, randomness
from verify.text.calls import FullReader
from verify.text.clauses import (
    Condition,
)
from verify.text.declarations import (
    declared_name,
    named_dimension,
    words_of,
)
from verify.text.grammar import Node, first, indexed, rule
from verify.text.implied import follows
from verify.text.indices import earliest, is_term
from verify.text.limits import LENGTH, VARIABLES
from verify.text.names import spelt
from verify.text.notation import is_pasted, plain
from verify.text.outline import Outline, defines, outline
from verify.text.potential import read_potential
from verify.text.reader import CONSTANTS
from verify.text.recursions import Definition, Recursion, read_definition, recursions
from verify.text.relations import FALLING, Link, Said, related
from verify.text.scope import Inferred
from verify.text.tokens import Piece


@dataclass(frozen=True)
class Statement:
    """For all `variables` that meet `given` and `conditions`, every one of `parts` holds.

    `given` holds what the declarations say, and what symbols such as a projection mean. `flipped`
    says that the claim was typed with >= or >, so that each part has its sides swapped.
    `read_statement(echo)` gives this statement again.
    """

    parts: tuple[Term, ...]
    flipped: bool
    conditions: tuple[Term, ...]
    variables: Mapping[str, Term]
    kinds: Mapping[str, str]
    sequences: tuple[Recursion, ...]
    echo: str
    given: Mapping[str, Hypothesis]
    potential: Term | None = field(default=None, compare=False)
    words: Mapping[Term, str] = field(default_factory=dict, compare=False)  # of each condition
    doubts: tuple[Doubt, ...] = field(default=(), compare=False)


class _Reading:
    """One reading of the whole statement. An error may only show that something is yet to be
    inferred, so the reading goes on after it."""

    def __init__(self, form: Outline, inferred: Inferred) -> None:
        self.form, self.scope = form, FullReader(form.names, form.declared, inferred)
        self.scope.recursive = form.recursive
        self.parts: list[Link] = []
        self.said: list[Said] = []
        self.least: dict[Term, int] = {}  # what each index must be at least
        self.definitions: list[Definition] = []
        self.starts: list[tuple[Definition, Term]] = []  # of the rules that have a `for`
        self.described: dict[str, Hypothesis] = {}
        self.descriptions: dict[str, None] = {}
        steps: list[Callable[[], object]] = [self._claim]
        if (size := form.declared.dimension) is not None:  # so that its name is an integer
            steps.append(partial(self.scope.whole, size))
        steps += [partial(self._condition, condition) for condition in form.conditions]
        steps += [self._objects, partial(randomness.infer, self.scope)]
        errors = {}
        for k, step in enumerate(steps):
            try:
                step()
            except BadInput as error:
                errors[k or len(steps)] = error  # a condition's may be the cause of the claim's
        self.errors = [errors[k] for k in sorted(errors)]
        inferred.lengths = self.scope.lengths or inferred.lengths

    def _claim(self) -> None:
        self.parts = conditions.links(self.scope, self.form.claim)
        self._check_range(self.form.claim, self.parts)

    def _check_range(self, place: Node, said: Sequence[Said]) -> None:
        """A sequence starts at index 0."""
        for part in said:
            for base, shift in earliest(partial(is_term, self.scope), part.meaning).items():
                if base is None and shift < 0:
                    first(place).refuse("this reads a sequence before its index 0: start it later")
                if base is not None:
                    self.least[base] = max(-shift, self.least.get(base, -shift))

    def _objects(self) -> None:
        scope = self.scope
        for key, kind in sorted(self.form.declared.kinds.items()):
            if not kind.is_value:
                words, given = maps.described(scope, scope.pieces[key])
                self.descriptions[words] = None
                self.described |= given

    def _condition(self, condition: Condition) -> None:
        scope, (subjects, tree) = self.scope, condition.clause
        if defines(condition, self.form.recursive):
            return self._definition(condition)
        if (size := named_dimension(tree)) is not None and size is self.form.declared.dimension:
            conditions.links(scope, tree)
            return None
        if any(w.word in ("independent", "iid") for w in words_of(tree)):
            names = [
                declared_name(subject, words_of(tree)) or first(subject) for subject in subjects
            ]
            iid = any(w.word == "iid" for w in words_of(tree))
            words, hypothesis = probability.independence(scope, names, iid)
            self.descriptions[words] = None
            self.described[words.replace(", ", "_").replace(" ", "_")] = hypothesis
        for subject in subjects:
            name = declared_name(subject, words_of(tree))
            if name is not None and rule(tree) != "chain" and scope.kind(spelt(name)).sequence:
                said = self._of_each_term(name, tree)
            else:
                body = partial(self._of_subject, subject, tree)
                said = quantifiers.read(scope, condition, self.form.standing, body)
            self._check_range(subject, said)
            self.said += said
        return None

    def _of_subject(self, subject: Node, tree: Node) -> Sequence[Said]:
        scope, words = self.scope, words_of(tree)
        if not words:
            said = conditions.read(scope, tree, subject)
        elif rule(subject) == "NAME" and not scope.kind(spelt(subject)).is_value:
            return []
        else:
            if any(w.constant is not None for w in words):
                first(subject).refuse("this is said of a function: declare one, as in `f convex`")
            is_kind = rule(subject) == "NAME" and not scope.kind(spelt(subject)).random
            used = dict(scope.used)
            said = conditions.qualified(scope, scope.value(subject), words, is_kind)
            scope.used = scope.used if said else used
        for link in (link for link in said if isinstance(link, Link) and not link.meaning.free):
            if {link.left, link.right} & {*CONSTANTS.values()}:
                first(subject).refuse("`pi` and `E` are constants: give the variable another name")
        return said

    def _of_each_term(self, name: Piece, tree: Node) -> list[Said]:
        """What `a positive`, `p in simplex` or `X ~ Rademacher` says of a sequence."""
        scope = self.scope
        taken = {*self.form.standing, *self.form.declared.kinds}
        letter = next((k for k in quantifiers.COUNTERS if k not in taken), None)
        if letter is None:
            name.refuse(f"no index is free for this: write `{name}(t) … for all t`")
        index = Piece.of("NAME", letter, name.source, name.at)
        scope.firsts, used = {}, dict(scope.used)
        with scope.binding(index) as k:
            if words := words_of(tree):
                said = [*conditions.qualified(scope, scope.term(name, k), words, False)]
                said += probability.martingale(scope, name, [w.word for w in words], k)
            else:
                said = [*conditions.read(scope, tree, indexed(name, index))]
        scope.used = scope.used if said else used
        return [quantifiers.quantified(s, [quantifiers.Range(k, True, term(0))]) for s in said]

    def _definition(self, condition: Condition) -> None:
        definition = read_definition(self.scope, condition.clause.tree)
        self.definitions.append(definition)
        if condition.quantifiers:
            (said,) = quantifiers.read(self.scope, condition, (), lambda: [definition.link])
            found = rule_in(said.meaning)
            if found is None or found.last is not None or found.first.op != "num":
                _refuse_range(definition)
            self.starts.append((definition, found.first))

    def _check_indices(self) -> None:
        """Refuse `x[j] >= 0` with j not in the claim: it reads as all entries, and means one."""
        scope = self.scope
        claimed = {v for part in self.parts for v in part.meaning.free} | {
            scope.size,
            *scope.lengths,
        }
        for said in self.said:
            for t in meant(said.meaning):
                if t.op == "entry" or (
                    t.op == "apply" and spelt(t.args[0].name) in scope.recursive
                ):
                    for index in t.args[1].free & said.meaning.free - claimed:
                        scope.used[spelt(index.name)].refuse(
                            f"this is about one `{index}`, and not all `{index}`: "
                            f"write `for all {index}`, or a number"
                        )

    def _conditions(self) -> list[Said]:
        """Those that were typed, and those that go without saying unless they plainly follow."""
        said = list(self.said)
        starts = [related(index, ">=", term(n), self.scope) for index, n in self.least.items()]
        for link in (*starts, *self.scope.implied):
            if not follows(link.meaning, [part.meaning for part in said]):
                said.append(link)
        return said

    def _declarations(self, kinds: Mapping[str, str]) -> Iterator[str]:
        size = self.scope.size
        plain = {
            name: kind for name, kind in kinds.items() if self.scope.kind(spelt(name)).is_value
        }
        spaced = size is not None and "vector" in plain.values()
        for kind in sorted(set(plain.values())):
            names = ", ".join(name for name in sorted(plain) if plain[name] == kind)
            yield f"{names} in R^{size}" if spaced and kind == "vector" else f"{names} {kind}"
        shaped = (n for n in sorted(plain) if self.scope.kind(spelt(n)).has_entries)
        if size is not None and not spaced:
            name = next(shaped, None)
            name = name or "I" * self.scope.inferred.identity
            yield f"dim({name}) == {size}" if name else f"0 in R^{size}"

    def statement(self, potential: str | None) -> Statement:
        scope = self.scope
        if not self.errors and self.form.declared.dimension:
            scope.dimension()
        shaped = [key for key, kind in self.form.declared.kinds.items() if kind.has_entries]
        if scope.size is not None and shaped and scope.used.keys().isdisjoint(shaped):
            scope.use(scope.pieces[shaped[0]])  # so that the echo can name the dimension
        known = {} if self.errors else dict(randomness.hypotheses(scope))
        scope.check_names()  # a slip such as `AB` for `A*B` is the true cause of any other error
        if self.errors:
            raise self.errors[0]
        if not self.parts:
            first(self.form.claim).refuse(
                "a comparison with infinity claims nothing: write a finite bound"
            )
        self._check_indices()
        names = {name: key for key, name in scope.typed.items() if key in scope.used}
        kinds = {name: str(scope.kind(key)) for name, key in names.items()}
        variables = {name: maps.symbol(scope, key) for name, key in names.items()}
        given = {
            f"{name}_{kind}": stated(
                f"{name} {kind}", *(psd if kind == "psd" else symmetric)(variables[name]).parts
            )
            for name, kind in kinds.items()
            if kind in ("psd", "symmetric")
        }
        given |= self.described | known | dict(sorted(scope.definitions.items()))
        if scope.size is not None:
            given["dimension"] = dimension(scope.size)
        elif len(scope.lengths) == 1:  # nothing depends on it but a sum over the entries
            given["dimension"] = replace(dimension(*scope.lengths), tacit=True)
        sequences = recursions(self.definitions)
        for definition, start in self.starts:
            (own,) = (s for s in sequences if s.symbol is definition.symbol)
            if start.data + definition.offset > own.first + len(own.initial):
                _refuse_range(definition)
        said = self._conditions()
        words = [*self._declarations(kinds), *self.descriptions, *(part.words for part in said)]
        words += [d.link.words for d in self.definitions]
        chain = self.parts[0].words + "".join(part.tail for part in self.parts[1:])
        return Statement(
            parts=tuple(chance.surely(part.meaning) for part in self.parts),
            flipped=any(part.sign in FALLING for part in self.parts),
            conditions=tuple(part.meaning for part in said),
            variables=variables,
            kinds=kinds,
            sequences=sequences,
            echo=f"{chain} where {'; '.join(words)}" if words else chain,
            given=given,
            potential=None if potential is None else read_potential(scope, potential),
            words={part.meaning: part.words for part in said},
        )


def _refuse_range(definition: Definition) -> NoReturn:
    name = definition.name
    name.refuse(
        f"the rule of an undeclared sequence holds from its first values on: "
        f"declare `{name} sequence` to give it a range"
    )


def read_statement(
    claim: str,
    where: Sequence[str] = (),
    sequences: Sequence[str] = (),
    potential: str | None = None,
) -> Statement:
    """`sequences` are conditions like those in `where`."""
    typed = [claim, *where, *sequences]
    if (length := sum(map(len, typed))) > LENGTH:
        raise BadInput(f"a statement of {length} characters is too long: the limit is {LENGTH}")
    if not any(map(is_pasted, typed)):
        return _read(outline(typed), potential)
    from verify.text.settled.customs import Customs
    from verify.text.settled.kinds import Settled
    from verify.text.settled.numbers import check_numbers

    settled = Settled(plain(typed), typed)
    check_numbers(settled)
    statement = None
    with suppress(BadInput):  # its own declarations may be enough
        statement = _read(outline(settled.texts), potential)
    statement = statement or _read(settled.declared(), potential)
    customs = Customs(settled, statement.kinds)
    customs.check()
    given = (p for h in statement.given.values() for p in h.parts)
    said = [*statement.parts, *statement.conditions, *given]
    return replace(statement, doubts=tuple(customs.doubts(statement.variables, said)))


def _read(form: Outline, potential: str | None) -> Statement:
    inferred = Inferred()
    for _ in range(VARIABLES):
        before = [copy(value) for value in vars(inferred).values()]
        reading = _Reading(form, inferred)
        if before == list(vars(inferred).values()):
            return reading.statement(potential)
    raise BadInput("the kinds of these names depend on one another: declare each")
