"""A formula over names that are known beforehand."""

from collections.abc import Mapping
from dataclasses import replace

from verify.terms.claim import Claim, Verdict
from verify.terms.term import Term
from verify.text.grammar import first, parse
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


def read_expression(text: str, names: Mapping[str, Term]) -> Term:
    """A scalar formula in which only `names` may occur."""
    (text,) = plain([text])
    (_, formula), *rest = parse(text, tokens(text))
    for _, extra in rest:
        first(extra).refuse("one formula is needed here: remove what follows it")
    value = _Known(names).value(formula)
    if noun(value) != "number":
        first(formula).refuse(f"this is a {noun(value)}: write a formula whose value is a number")
    return value


def with_bound(claim: Claim, formula: str) -> Claim:
    """The claim with another bound: a formula in its parameters, and in `printed`."""
    bound = read_expression(formula, {**claim.parameters, "printed": claim.bound})
    return replace(claim, printed=bound, formula=formula, expect=Verdict.PROVED, erratum=None)
