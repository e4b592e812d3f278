"""Sorts the clauses of a text into conditions, each with the `for` that governs it.

This looks at the form alone. A name *stands* in a statement if it has one value throughout it: it
is in the claim, or in a condition that does not range over it.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, NoReturn

from verify.text.conditions import BRACKET_OR
from verify.text.declarations import OF_CHANCE, Clause, Declared, Kind, words_of
from verify.text.functions import FUNCTIONS
from verify.text.grammar import Node, arguments, first, nodes, rule
from verify.text.names import spelt
from verify.text.relations import FALLING, RISING
from verify.text.tokens import AVERAGES, Piece
from verify.text.words import SIGNS

Entry = tuple[str, Node]  # a clause, after what joins it to the one before


class Quantifier(NamedTuple):
    names: tuple[Piece, ...]
    ranges: tuple[Clause, ...]  # all that it says of them
    explicit: bool  # it says `for all`


@dataclass
class Condition:
    clause: Clause
    quantifiers: list[Quantifier] = field(default_factory=list)

    @property
    def trees(self) -> list[Node]:
        return [*self.clause.subjects, self.clause.tree]

    @property
    def bound(self) -> set[str]:
        return {spelt(name) for q in self.quantifiers for name in q.names}


def is_entry(node: Node) -> bool:
    """Whether a call is like `x[k]`."""
    return node.children[1] == "[" and first(node) not in (*AVERAGES, *FUNCTIONS)


def _walk(root: Node) -> Iterator[tuple[Node, frozenset[str]]]:
    """Each part of a tree, with the indices of the sums about it."""
    stack = [(root, frozenset[str]())]
    while stack:
        node, bound = stack.pop()
        yield node, bound
        if rule(node) == "call" and rule(span := arguments(node)[-1]) == "span":
            bound |= {spelt(first(span))}
        if not isinstance(node, Piece):
            called = rule(node) == "call" and not is_entry(node)
            stack += [(child, bound) for child in node.children[called:]]


def free_names(*trees: Node) -> dict[str, Piece]:
    walked = (pair for tree in trees for pair in _walk(tree))
    names = ((n, bound) for n, bound in walked if isinstance(n, Piece) and n.is_name)
    return {spelt(name): name for name, bound in names if spelt(name) not in bound}


def index_names(declared: Declared, *trees: Node, entries: bool = False) -> dict[str, Piece]:
    """The names in indices of declared sequences, and in the limits of sums over these. With
    `entries`, also those that index anything else."""

    def is_term(node: Node) -> bool:
        return rule(node) == "call" and declared.is_sequence(first(node))

    found: dict[str, Piece] = {}
    for node, bound in (pair for tree in trees for pair in _walk(tree)):
        if rule(node) not in ("call", "entry"):
            continue
        args = arguments(node)
        if is_term(node) or (entries and (rule(node) == "entry" or is_entry(node))):
            inside = args
        elif rule(args[-1]) == "span" and (entries or any(map(is_term, nodes(args[0])))):
            inside = args[-1].children[2::2] * (first(node) not in ("integral", "integrate"))
        else:
            continue
        found |= {key: name for key, name in free_names(*inside).items() if key not in bound}
    plain = (Kind(), Kind("integer"))
    return {k: n for k, n in found.items() if n != "inf" and declared.kinds.get(k, Kind()) in plain}


def _encloses(before: Node, subject: Node, after: Node) -> bool:
    """Whether two clauses may be one chain around a list, as `0 < a, b < 1` is."""
    if not rule(before) == rule(after) == "chain":
        return False
    *_, bound, sign, name = before.children
    one_way = any(sign in way and after.children[1] in way for way in (RISING, FALLING))
    listed = rule(name) == rule(subject) == "NAME" and name != subject and name != "inf"
    return one_way and listed and (rule(bound) != "NAME" or bound in ("pi", "E"))


def _subject(tree: Node) -> Node:
    return tree if rule(tree) in ("NAME", "either", "group", "NUMBER") else tree.children[0]


def _listed(entries: Sequence[Entry]) -> Iterator[Clause]:
    """Each clause with its subject, and with every name that is listed before it: `a, b > 0`."""
    waiting: list[Node] = []
    before = None
    for k, (joint, tree) in enumerate(entries):
        is_term = rule(tree) == "call" and k + 1 < len(entries)
        if rule(tree) == "NAME" or (is_term and entries[k + 1][0] == ","):
            waiting.append(tree)
            continue
        if rule(tree) == "either" and "and" in (joint, *(e[0] for e in entries[k + 1 : k + 2])):
            tree.children[1].refuse(BRACKET_OR)
        if rule(tree) == "qualities":
            if waiting or before is None or not words_of(before.tree):
                first(tree.children[-1]).refuse("this word is reserved: say what it describes")
            yield Clause(before.subjects, tree)
            continue
        subjects = [*waiting, _subject(tree)]
        if waiting and rule(subjects[-1]) not in ("NAME", "call"):
            break
        if joint == "," and before is not None and _encloses(before.tree, subjects[0], tree):
            first(subjects[0]).refuse(
                "both bounds may be meant for each name: write `a, b in (0, 1)`, or join with `and`"
            )
        yield (before := Clause(subjects, tree))
        waiting = []
    if waiting and not (entries[0][0] == "for all" and all(rule(w) == "NAME" for w in waiting)):
        first(waiting[0]).refuse("nothing is said of this name: write a list as `a, b > 0`")


def _refuse_one_or_all(name: Piece) -> NoReturn:
    name.refuse(
        f"this may hold for every such `{name}`, or for just one: "
        f"write `for all {name} with …`, or put `{name}` in the claim"
    )


class Sorter(NamedTuple):
    """`standing` and `declared` come from a rougher sorting. Only a `strict` one refuses."""

    standing: Collection[str]
    declared: Declared
    strict: bool

    def conditions(self, entries: Sequence[Entry]) -> Iterator[Condition]:
        governed: list[Condition] = []
        entries = list(entries)
        while entries:
            if entries[0][0].startswith("for") and governed:
                quantifier, length = self._quantifier(entries, governed)
                if quantifier is not None:
                    keys = set(map(spelt, quantifier.names))
                    about = [c for c in governed if keys & self._mentioned(c)]
                    for condition in about or governed[-1:]:
                        condition.quantifiers.append(quantifier)
                    del entries[:length]
                    continue
            stops = (k for k, e in enumerate(entries) if k and e[0] not in (",", "and"))
            length = next(stops, len(entries))
            governed = [Condition(clause) for clause in _listed(entries[:length])]
            yield from governed
            del entries[:length]

    def _mentioned(self, condition: Condition) -> set[str]:
        ranges = [clause.tree for q in condition.quantifiers for clause in q.ranges]
        return set(free_names(*condition.trees, *ranges))

    def _introduced(self, tree: Node, mentioned: set[str], indices: Collection[str]) -> list[Piece]:
        """The names that a clause such as `k >= 1` or `1 <= k <= n` gives a range."""
        if rule(tree) not in ("chain", "span", "membership", "declaration", "NAME"):
            return []
        if rule(tree) == "chain" and "==" in tree.children[1::2]:
            return []
        sides = tree.children[::2] if rule(tree) == "chain" else [_subject(tree)]
        names = [side for side in (sides[1:-1] or sides) if rule(side) == "NAME"]
        if len(sides) == len(names) == 2:  # `k >= m` is about k, and so is `m <= k`
            left, right = map(spelt, names)
            unlikely = left not in mentioned or (left in self.standing and left not in indices)
            rises = tree.children[1] in RISING and left in self.standing
            return [
                names[right in mentioned and right not in self.standing and (unlikely or rises)]
            ]
        return names

    def _quantifier(
        self, entries: Sequence[Entry], governed: Sequence[Condition]
    ) -> tuple[Quantifier | None, int]:
        """What follows a `for`, and how many entries that is. None if this `for` means `where`."""
        explicit, trees = entries[0][0] == "for all", [t for c in governed for t in c.trees]
        mentioned = {key for c in governed for key in self._mentioned(c)}
        indices = index_names(self.declared, *trees, entries=True)
        names: list[Piece] = []
        ranges: list[Clause] = []
        waiting: list[Piece] = []
        length, guarding = 0, False
        for joint, tree in entries:
            guarding = joint == "with" or (guarding and joint == "and")
            if length and joint not in (",", "and", "with"):
                break
            new = [] if guarding else self._introduced(tree, mentioned, indices)
            new = [name for name in new if spelt(name) not in map(spelt, names)]
            if (
                length
                and new
                and not self._goes_on(new[0], names[0], tree, waiting, mentioned, indices)
            ):
                new = []
            if not (new or guarding or (length and self._is_guard(tree, names, entries[length:]))):
                break
            names += new
            if rule(tree) == "NAME":
                waiting += new
            else:
                listed = waiting if new and new[0] is _subject(tree) else []
                ranges.append(Clause([*listed, _subject(tree)], tree))
                waiting = []
            length += 1
        keys = set(map(spelt, names))
        spans = explicit and any(rule(clause.tree) == "span" for clause in ranges)
        if not (names and (keys & mentioned or spans)):
            meant = mentioned if explicit else index_names(self.declared, *trees).keys()
            for key, name in free_names(entries[0][1]).items() if self.strict else ():
                if key in meant:  # the k of `for k + 1 <= n`
                    _refuse_one_or_all(name)
            return None, 0
        if not explicit and not keys.isdisjoint(self.standing):
            for key in keys & index_names(self.declared, *trees).keys() if self.strict else ():
                k = next(name for name in names if spelt(name) == key)
                k.refuse(
                    f"this may hold for every `{k}`, or for the `{k}` that stands elsewhere: "
                    "write `for all` for the first, and `where` for the second"
                )
            return None, 0
        return Quantifier(tuple(names), tuple(ranges), explicit), length

    def _goes_on(
        self,
        name: Piece,
        leader: Piece,
        tree: Node,
        waiting: Sequence[Piece],
        mentioned: set[str],
        indices: Collection[str],
    ) -> bool:
        """Whether a name after a comma is ranged over too, or begins the next condition."""
        key, kinds = spelt(name), self.declared.kinds
        if key not in mentioned or (key in indices) != (spelt(leader) in indices):
            return False
        if not waiting:
            return key in indices and key not in self.standing
        if rule(tree) == "declaration" or key not in self.standing:
            return True
        if kinds.get(key, Kind()) != kinds.get(spelt(leader), Kind()):
            return False
        if self.strict and rule(tree) != "NAME" and kinds.get(key, Kind()).values != "vector":
            name.refuse(
                f"`{name}` may be ranged over, or begin a new condition: "
                "write `for all x, y with …`, or put `;` before it"
            )
        return True

    def _is_guard(self, tree: Node, names: Sequence[Piece], ahead: Sequence[Entry]) -> bool:
        """Whether a clause after a comma narrows the range, as `i != j` does."""
        shared = free_names(tree).keys() & set(map(spelt, names))
        calls = [node for node in nodes(tree) if rule(node) in ("call", "entry")]
        if not shared or rule(tree) == "NAME" or index_names(self.declared, tree, entries=True):
            return False
        if calls and any(joint.startswith("for") for joint, _ in ahead):
            return False
        if self.strict and not shared.isdisjoint(self.standing):
            first(tree).refuse(
                "this may narrow the range, or be a new condition: write `with` before it, or `;`"
            )
        return True


def is_bound_alone(clause: Clause) -> bool:
    """Whether it only bounds a name by a number, as `k >= 1` and `k positive` do."""
    tree = clause.tree
    if rule(tree) == "chain":
        kinds = sorted(map(rule, tree.children[::2]))
        return kinds == ["NAME", "NUMBER"] and tree.children[1] != "=="
    return any(w.word in SIGNS for w in words_of(tree))


def standing_in(condition: Condition, declared: Declared) -> set[str]:
    """The names that this condition makes stand."""
    clause = condition.clause
    if words := words_of(clause.tree):
        signed = any(w.word in SIGNS for w in words) and not any(w.word in OF_CHANCE for w in words)
        trees = [w.constant for w in words if w.constant is not None]
        trees += [s for s in clause.subjects if signed or rule(s) != "NAME"]
    else:
        trees = condition.trees
    if rule(clause.tree) == "membership" and clause.tree.children[-1] in ("R", "Z"):
        return set()
    ranges = free_names(*(c.tree for q in condition.quantifiers for c in q.ranges))
    names = free_names(*trees).keys() - index_names(declared, *trees).keys()
    return (names | (ranges.keys() - free_names(*trees).keys())) - condition.bound


def _only_limits(clause: Clause, key: str) -> bool:
    """Whether it is a range of this name, as `0 <= k < n` and `k = 1..n` are."""
    tree = clause.tree
    is_range = rule(tree) == "span" or (rule(tree) == "chain" and "==" not in tree.children)
    return is_range and any(rule(s) == "NAME" and spelt(s) == key for s in tree.children[::2])


def check_single_values(
    stands: Sequence[tuple[Condition, set[str]]], claimed: set[str], declared: Declared
) -> None:
    """Refuse a name that would have one value, where it was probably meant to range: the t of
    `g(s) <= g(t) for all s <= t`, and the k of `a(k+1) <= a(k); k < n`."""
    for condition, own in stands:
        ranges = free_names(*(c.tree for q in condition.quantifiers for c in q.ranges))
        calls = (n for tree in condition.trees for n in nodes(tree) if rule(n) == "call")
        terms = {n for n in calls if declared.is_sequence(first(n))}
        for key, name in free_names(*condition.trees).items():
            if key in claimed or key in condition.bound:
                continue
            others = [c.clause for c, names in stands if c is not condition and key in names]
            read = [spelt(first(n)) for n in terms if key in free_names(n)]
            runs = others and (len(set(read)) < len(read) or (read and key in ("i", "j", "k")))
            if (key in own and key in ranges and not others) or (
                runs and all(_only_limits(clause, key) for clause in others)
            ):
                _refuse_one_or_all(name)


def with_implicit(
    condition: Condition, declared: Declared, standing: Collection[str], anchored: Collection[str]
) -> Condition:
    """With `for all k` for each index of a declared sequence that stands nowhere. An index that
    stands but is not `anchored` has only a bound by a number."""
    indices = index_names(declared, *condition.trees)
    loose = {key: name for key, name in sorted(indices.items()) if key not in condition.bound}
    calls = (node for tree in condition.trees for node in nodes(tree) if rule(node) == "call")
    terms = [call for call in calls if declared.is_sequence(first(call))]
    direct = free_names(*terms)  # and not only in the limit of a sum
    for key, k in loose.items():
        if key in standing and key not in anchored and key in direct:
            k.refuse(
                f"this may hold for every `{k}` in its range, or for just one: "
                f"write `… for {k} >= 1` as one condition, or put `{k}` in the claim"
            )
        if key not in standing and key not in direct:
            k.refuse(
                f"this may hold for every `{k}`, or for just one: "
                f"write `… for all {k}`, or put `{k}` in the claim"
            )
    names = tuple(name for key, name in loose.items() if key not in standing)
    if not names or any(w.word in OF_CHANCE for w in words_of(condition.clause.tree)):
        return condition
    return replace(condition, quantifiers=[Quantifier(names, (), True), *condition.quantifiers])
