"""What else the undeclared names of a pasted statement customarily mean.

Where the other meaning is a different statement, it is asked about at once. Where it is only a
narrower one, a proof covers both, so the question waits for a counterexample.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from verify.terms.build import eq, floor
from verify.terms.claim import Doubt
from verify.terms.term import Term, subterms
from verify.text.clauses import free_names
from verify.text.declarations import FUNCTIONS, MATRICES
from verify.text.grammar import Node, nodes, rule, ungrouped
from verify.text.names import spelt
from verify.text.settled.notation import Notation
from verify.text.settled.uses import defined, is_declared_in_words
from verify.text.words import SIGNS

_RANDOM = re.compile(r"(?:[XYZW]|xi)(?:bar|hat|tilde)?(?:_\w*|\d+)?'*")
_MARKED = re.compile(r"(?P<stem>.+?)(?P<mark>bar|_(?:star|opt|inf|min|max|plus|minus))(?:_\w+)?")
_SPECTRAL = re.compile(r"lambda(?:_\w+|\d+)|sigma(?:_min|_max|\d+)")
_TERM = re.compile(r"(\w+)_[ijkmnst]")
_CONSTANTS = {"i": "the imaginary unit", "I": "the identity matrix"}
_MOMENTS = {"mu": "a mean", "sigma": "a standard deviation"}
_COUNTS = ("n", "N", "k", "T")


def _is_shifted_index(exponent: Node) -> bool:
    """As `k + 1` is."""
    parts = node.children if rule(node := ungrouped(exponent)) == "sum" else []
    return len(parts) == 3 and parts[0] in [*"ijkmnt"] and rule(parts[2]) == "NUMBER"


class Customs:
    """`kinds` are those with which the statement was read."""

    def __init__(self, pasted: Notation, kinds: Mapping[str, str]) -> None:
        self.pasted, self.kinds = pasted, {spelt(name): kind for name, kind in kinds.items()}
        conditions = pasted.relations[1:]
        self.described = {use.key for relation in conditions for use in relation.uses}
        self.described |= pasted.form.declared.words.keys()
        self.defined = {head.key for head in map(defined, conditions) if head}
        firsts = {use.key: use.name for use in pasted.uses[::-1] if use.key in self.kinds}
        self.names = {key: firsts[key] for key in sorted(firsts)}
        self.has_chance = any("random" in kind for kind in self.kinds.values())

    def _is_number(self, key: str) -> bool:
        """For no better reason than that nothing else is declared."""
        return self.kinds.get(key) == "real" and key not in self.pasted.form.declared.kinds

    def _factors(self, root: Node) -> Iterator[list[Node]]:
        return (node.children for node in nodes(root) if rule(node) == "product")

    def check(self) -> None:
        for key in (key for key in self.names if key not in self.defined):
            name, kind = self.names[key], self.kinds[key]
            is_settled = "random" in kind or is_declared_in_words(name, self.pasted.form)
            if self.has_chance and _RANDOM.fullmatch(key) and not is_settled:
                random = f"random {kind}".removesuffix(" real")
                name.refuse(
                    f"`{name}` may be random or fixed: declare `{name} {random}` or `{name} {kind}`"
                )
            if self._is_number(key) and (meaning := self._other_meaning(key)):
                name.refuse(f"`{name}` may be {meaning}, or declare `{name} real`")

    def _other_meaning(self, key: str) -> str | None:
        if key in _CONSTANTS:
            return f"{_CONSTANTS[key]}: state the claim without it"
        if self._is_iterate(key):
            return f"a sequence with a raised index: write `{key}_{{k+1}}`"
        if key in self.described:
            return None
        if key == "Delta" and any(
            pair == ("Delta", "*")
            for parts in self._factors(self.pasted.form.claim)
            for pair in pairwise(parts)
        ):
            return "a difference or a Laplacian: give that a plain name"
        if self._may_not_commute(key):
            return f"a matrix: declare `{key} matrix`"
        return None

    def _is_iterate(self, key: str) -> bool:
        """Whether it never stands without a superscript, and has one such as `k + 1`."""
        powers = (node.children for node in self.pasted.nodes if rule(node) == "power")
        raised = {id(base): above for base, _, above in powers if rule(base) == "NAME"}
        own = [id(use.name) for use in self.pasted.uses if use.key == key]
        return raised.keys() >= {*own} and any(_is_shifted_index(raised[use]) for use in own)

    def _may_not_commute(self, key: str) -> bool:
        """Whether an equation multiplies this capital by another of which nothing is said."""
        claim = self.pasted.form.claim
        capitals = {k for k in self.names if k[0].isupper() and self._is_number(k)} - self.described
        if key not in capitals or "==" not in claim.children[1::2]:
            return False
        for parts in self._factors(claim):
            held = [names for part in parts[::2] if (names := capitals & free_names(part).keys())]
            if held[1:] and key in (every := set().union(*held)) and len(every) > 1:
                return True
        return False

    def doubts(self, variables: Mapping[str, Term], said: Iterable[Term]) -> Iterator[Doubt]:
        """`said` is all that the statement says."""
        terms = {spelt(name): x for name, x in variables.items()}
        ranges = [t for t in subterms(*said) if t.op == "range" and not t.args[0].free]
        for key, name in self.names.items():
            x, is_declared = terms[key], key in self.pasted.form.declared.kinds
            if not is_declared and (meaning := self._narrower_meaning(key)):
                advice = f"say so, or declare `{name} {self.kinds[key]}`"
                yield Doubt(x, f"`{name}` may be {meaning}: {advice}")
            usual = [t.args[1] >= t.args[0] for t in ranges if t.free == {x}]  # none is empty
            if self._is_number(key) and (key in _COUNTS or (key == "m" and "n" in self.kinds)):
                advice = f"declare `{name} integer` or `{name} real`"
                yield Doubt(x, f"`{name}` may be a count: {advice}", eq(x, floor(x)))
                usual.append(x >= 1)
            for p in () if self._has_range(key) else usual:
                advice = f"give its range, as in `{name} >= 1` or `{name} >= 0`"
                yield Doubt(x, f"`{name}` may not be meant to be so small: {advice}", p)

    def _has_range(self, key: str) -> bool:
        """Whether a condition is about this name by itself, as `0 <= k <= n` is about both."""
        trees = (relation.tree for relation in self.pasted.relations[1:])
        sides = (s for t in trees for s in t.children[: None if rule(t) == "chain" else 1])
        signed = any(w.word in SIGNS for w in self.pasted.form.declared.words.get(key, ()))
        return signed or any(rule(side) == "NAME" and spelt(side) == key for side in sides)

    def _may_be_any_term(self, key: str) -> bool:
        """Whether a condition on `x_t` may be meant for `x_1` or `x_T` too."""
        if not (term := _TERM.fullmatch(key)) or key not in self.described:
            return False
        others = {k for k in self.kinds if re.fullmatch(rf"{term[1]}(_\w|\d+)", k)} - {key}
        is_claimed = any(use.key == key for use in self.pasted.relations[0].uses)
        return bool(others - self.described if is_claimed else others)

    def _narrower_meaning(self, key: str) -> str | None:
        if self._may_be_any_term(key):
            return "every term of a sequence"
        if key in self.defined:
            return None
        marked = _MARKED.fullmatch(key)
        if marked and self.pasted.kind(marked["stem"]).values in FUNCTIONS:
            ranging = (r for r in self.pasted.relations if r.condition and r.condition.quantifiers)
            is_a_bound = any(use.key == key for relation in ranging for use in relation.uses)
            return None if is_a_bound else f"the extreme value of `{marked['stem']}`"
        matrices = {k.lower() for k, kind in self.kinds.items() if kind in MATRICES}
        if matrices and self._is_number(key):
            if _SPECTRAL.fullmatch(key):
                return "an eigenvalue or a singular value"
            if (entry := re.fullmatch(r"(\w)(?:_[i-n]{2}|\d\d)", key)) and entry[1] in matrices:
                return "an entry of a matrix"
        if key in self.described:
            return None
        if marked and (marked["stem"] in self.kinds or marked["mark"] not in ("bar", "_star")):
            return "something that the paper defines"
        return _MOMENTS.get(key) if self.has_chance else None
