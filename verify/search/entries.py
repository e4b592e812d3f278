"""A condition on vectors, matrices or random variables, as conditions on their entries."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from verify.kernel.instances.unfolding import Entries, Unfolding
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.terms.build import TRUE, node, rows, total, vec
from verify.terms.sorts import RELATIONS, fits
from verify.terms.term import Term, substitute, subterms

LONGEST = 40  # terms of a sum that is written out


class _WithKnobs(Unfolding):
    """Writes out a term whose numbers are all still unknown, the weights of its laws too."""

    def __init__(self, p: Term) -> None:
        numbers = (x for x in p.free if fits(x.sort, "real"))
        super().__init__(Evaluator(Enclosures, {}, {}), [p], numbers)

    def _enclosed(self, value: balls.Number) -> Term:
        raise TooLarge

    def _picked(self, index: Term, choices: tuple[Term, ...]) -> Entries:
        if not 1 <= self.whole(index) <= len(choices):
            raise TooLarge
        return super()._picked(index, choices)

    def members(self, domain: Term) -> list[Term]:
        if domain.op == "range" and self.whole(domain.args[1] - domain.args[0]) >= LONGEST:
            raise TooLarge
        return list(domain.args[1:]) if domain.op == "law" else super().members(domain)

    def _folded(self, t: Term) -> Entries:
        x, law, body = t.args
        if (t.op, law.op) != ("E", "law"):
            return super()._folded(t)
        pairs = zip(weights := law.args[0].args, law.args[1:])
        return self(total(w * substitute(body, {x: z}) for w, z in pairs) / total(weights))

    def _spelt(self, t: Term) -> Entries:
        if t.op in ("inv", "matrix_sqrt", "or"):  # which no unknown is solved from
            raise TooLarge
        if t.op in ("eigmin", "eigmax"):
            return node(t.op, rows(*(vec(*row) for row in self(t.args[0]))))
        return super()._spelt(t)


def _relations(p: Term) -> Iterator[Term]:
    if p.op == "and":
        yield from (q for part in p.args for q in _relations(part))
    elif p.op not in RELATIONS:
        raise TooLarge
    elif p is not TRUE:
        yield p


def entrywise(p: Term, meanings: Mapping[Term, Term]) -> list[Term] | None:
    """Relations between numbers that together say `p`, or None if it cannot be written so."""
    if any(t.op in ("holds", "given") for t in subterms(p)):  # which speak of whole functions
        return None
    while known := p.free & meanings.keys():
        p = substitute(p, {x: meanings[x] for x in known})
    with suppress(TooLarge):
        return list(_relations(_WithKnobs(p)(p)))
    return None
