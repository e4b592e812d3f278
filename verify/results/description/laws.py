"""Finite laws as tables, and random quantities by the draws of which they are made."""

import unicodedata

from verify.numeric.arrays import TooLarge
from verify.numeric.draws import draws_in
from verify.results.description.writer import (
    NUMERIC,
    WIDEST,
    Writer,
    cell_of,
    equation,
)
from verify.terms.build import (
    Pr,
    eq,
    holds,
    member_of,
    named,
)
from verify.terms.sorts import BINDERS, element
from verify.terms.term import Term, replace, substitute, variable

_PROBABILITY = holds("probability")


def law_table(w: Writer, law: Term, name: Term) -> tuple[tuple[Term, ...], list[list[Term]]]:
    symbol = law.args[0] if law.args else law
    binders = (t for t, _ in w.uses if t.op in BINDERS and symbol in t.args[1].free)
    drawn = next((t.args[0].name for t in binders if t.args[0].sort == element(law.sort)), "z")
    z = member_of(w.unfold.resolve(law), unicodedata.normalize("NFKC", drawn))
    outcomes = {w.value(member): member for member in w.unfold.members(law)}
    if len(outcomes) > WIDEST:
        raise TooLarge
    resolved = w.unfold.resolve(law)
    unknown = variable("an outcome", z.sort)
    chances = [w.value(Pr(unknown, resolved, eq(unknown, v))) for v in outcomes.values()]
    heading = [named(r"#1 \sim #2", z, z, name), *map(cell_of, outcomes)]
    return (resolved, *outcomes), [heading, [_PROBABILITY, *map(cell_of, chances)]]


def describe_random(w: Writer, name: Term, body: Term) -> None:
    """A quantity that is made of independent draws, each of which gets a name and its law."""
    draws = draws_in(body)
    for d in (d for d in draws if d not in w.draws):
        w.draws[d] = name if d is body else variable(f"U{len(w.draws) + 1}", d.sort)
        if (law := d.args[1]).op == "law":
            (heading, chances), own = law_table(w, law, law)[1], w.draws[d]
            w.add((d,), [[own, *heading[1:]], chances])
        else:
            law = Term(law.op, tuple(map(w.value, law.args)), law.data)
            w.found.formulas.append(named(r"#1 \sim #2", law, w.draws[d], law))
    if w.draws.get(body) is name:
        return
    if len(draws) == 1 and draws[0].args[1].op == "law":
        members = {w.value(z): z for z in w.unfold.members(draws[0].args[1])}
        values = (w.value(replace(body, {draws[0]: z})) for z in members.values())
        w.found.tables[(draws[0],)].append([name, *map(cell_of, values)])
        return
    unknowns = {d: w.unknown(variable(f"draw {k}", d.sort)) for k, d in enumerate(draws)}
    value = w.value(replace(body, {d: unknown for d, (unknown, _) in unknowns.items()}))
    for k, (d, (_, names)) in enumerate(unknowns.items()):
        own, parts = w.draws[d], (variable(f"draw {k}", sort) for sort in NUMERIC)
        shown = {x: own if x.sort == own.sort else named("#1", x, own) for x in parts}  # on a line
        value = replace(substitute(value, names), shown)
    w.found.formulas.append(equation(name, value))
