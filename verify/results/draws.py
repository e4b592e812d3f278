"""Which terms of a random sequence are worth showing."""

from verify.numeric.draws import Draws, draws_in
from verify.numeric.instance import Instance
from verify.terms.build import function, minimum
from verify.terms.chance import outcome
from verify.terms.draws import random_recursion
from verify.terms.sorts import element
from verify.terms.term import Term, replace, term, variable

MOST_SHOWN = 5


def random_terms(x: Term, instance: Instance) -> list[tuple[Term, Term]]:
    """Each with its name, and written out in draws. If all terms are made alike, one stands for
    them. Of a recursion, whose rule is a hypothesis, there are just the first values."""
    written, sort = Draws(instance.definitions), element(x.sort)
    *index, _, _ = instance.definitions[x].args
    if not index:
        return [(variable(x.name, sort), written(x(outcome)))]
    (k,), name = index, function(x.name, sort)
    if recursion := random_recursion(x(k, outcome), instance.definitions):
        indices = range(recursion[1])
    else:
        body = written(x(k, outcome))
        draws = draws_in(body)
        blind = replace(body, {d: variable("a draw", d.sort) for d in draws})
        if not any(k in t.free for t in (blind, *(d.args[1] for d in draws))):
            return [(name(k), body)]
        indices = range(instance.shape.get("first", 0), instance.shape.get("length", 1) + 1)
        steps = len(body.args) - 2
        if body.op == "pick" and body.args[0] is written(minimum(k, steps) + 1):  # then it stops
            indices = range(steps + 1)
    return [(name(j), written(x(term(j), outcome))) for j in indices[:MOST_SHOWN]]
