"""A formula over names that are known beforehand."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf

from verify.errors import BadInput
from verify.terms.claim import Claim, Verdict
from verify.terms.forms import meant
from verify.terms.maps import gradient_at
from verify.terms.sequences import sequences_in
from verify.terms.term import Term
from verify.text.grammar import Node, first, parse
from verify.text.indices import earliest, index_at
from verify.text.names import spelt, suggestion, unabridged
from verify.text.notation import plain
from verify.text.reader import Reader
from verify.text.relations import noun
from verify.text.tokens import Piece, tokens


class _Known(Reader):
    def __init__(self, names: Mapping[str, Term]) -> None:
        super().__init__()
        self.names = names

    def free(self, name: Piece) -> Term:
        found = [k for way in (str, spelt, unabridged) for k in self.names if way(k) == way(name)]
        if not found:
            listed = f"the known names are {', '.join(self.names) or 'none'}"
            name.refuse(f"`{name}` is unknown{suggestion(name, self.names)}: {listed}")
        return self.names[found[0]]


class _InClaim(_Known):
    """Knows a claim's numbers, vectors and gradients, and its sequences and functions that are not
    random."""

    def __init__(self, claim: Claim) -> None:
        vectors = {x.name: x for x in claim.symbols if x.sort == "vector"}
        super().__init__({**claim.parameters, **vectors, "printed": claim.bound})
        inside = list(meant(*claim.propositions))
        calls = (t.args for t in inside if t.op == "apply" and len(t.args) == 2)
        self.takes = {f: x.sort for f, x in calls if f in claim.symbols and x.sort != "point"}
        self.sequences = sequences_in(*claim.propositions)
        pairs = ((f, grad) for f, grad, _ in gradient_at.among(inside) if grad in self.takes)
        self.gradients = {spelt(f.name): (f, grad) for f, grad in pairs if f.op == "var"}

    def is_term(self, t: Term) -> bool:
        return t.op == "apply" and t.args[0] in self.sequences

    def _argument(self, name: Piece, f: Term, inside: Node) -> Term:
        node, *more = inside.children
        if more:
            name.refuse(f"`{name}` takes one argument")
        if f in self.sequences:
            return self.whole(node)
        wanted = "vector" if self.takes[f] == "vector" else "number"
        if noun(x := self.value(node)) != wanted:
            first(node).refuse(f"a {wanted} is needed here, not a {noun(x)}")
        return x

    def _call(self, name: Piece, opener: Piece, inside: Node, closer: Piece) -> Term:
        f = next((f for f in self.takes if spelt(f.name) == spelt(name)), None)
        if f is None:
            return super()._call(name, opener, inside, closer)
        return f(self._argument(name, f, inside))

    def _prefixed(self, prefix: Piece, name: Piece, *rest: Node) -> Term:
        if prefix == "subgrad" or spelt(name) not in self.gradients:
            prefix.refuse(f"the claim has no value `{prefix} {name}(…)`")
        f, grad = self.gradients[spelt(name)]
        return gradient_at(f, grad, self._argument(name, grad, rest[1]))


def read_expression(text: str, names: Mapping[str, Term]) -> Term:
    """A scalar formula in which only `names` may occur."""
    return _read(text, _Known(names))


def _read(text: str, reader: Reader) -> Term:
    text = plain([text])[0]
    (_, formula), *rest = parse(text, tokens(text))
    for _, extra in rest:
        first(extra).refuse("one formula is needed here: remove what follows it")
    value = reader.value(formula)
    if noun(value) != "number":
        first(formula).refuse(f"this is a {noun(value)}: write a formula whose value is a number")
    return value


def with_bound(claim: Claim, formula: str) -> Claim:
    """The claim with another bound: a formula in its symbols, and in `printed`."""
    reader = _InClaim(claim)
    bound = _read(formula, reader)
    known = earliest(reader.is_term, claim.conclusion)
    for base, shift in earliest(reader.is_term, bound).items():
        if shift < (0 if base is None else known.get(base, inf)):
            raise BadInput(
                f"the index `{index_at(base, shift)}` of the bound may be below 0, "
                "where no sequence has a term: write this bound in the claim itself"
            )
    return replace(claim, printed=bound, formula=formula, expect=Verdict.PROVED, erratum=None)
