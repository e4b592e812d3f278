"""A function, by a formula or by cases."""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from verify.kernel.instances.unfolding import UNDEFINED
from verify.numeric.arrays import TooLarge
from verify.results.closed_forms import size
from verify.results.description.laws import law_table
from verify.results.description.writer import (
    MOST_ROWS,
    READABLE,
    WIDEST,
    Writer,
    cell_of,
    equation,
)
from verify.results.notation import variable_behind
from verify.terms.build import (
    lam,
    named,
)
from verify.terms.term import Term, substitute, subterms, variable

Parameter = tuple[Term, Term | None]  # of a function, with the set over which the claim takes it


class _Argument(NamedTuple):
    value: Term
    shown: Term
    domain: Term


Case = dict[Term, _Argument]  # by parameter


def _domain(t: Term, domains: Mapping[Term, Term]) -> Term | None:
    """Of a variable, or of a draw in a sample."""
    if t.op == "at" and (law := domains.get(t.args[0], t)).op == "sample":
        return law.args[0](t.args[1])
    return domains.get(t)


def _letter(x: Term) -> Term:
    return variable(unicodedata.normalize("NFKC", x.name), x.sort)


def _parameters(w: Writer, f: Term, own: Sequence[Term]) -> list[Parameter]:
    """As in the claim's plainest call of `f`, and of the sorts that the instance gives them."""

    def read(call: Term, domains: Mapping[Term, Term]) -> list[Parameter]:
        plain = (arg if arg.op == "var" else x for arg, x in zip(call.args[1:], own))
        return [(x, _domain(arg, domains)) for x, arg in zip(plain, call.args[1:])]

    def cost(found: list[Parameter]) -> tuple[int, ...]:
        names = {x.name for x, _ in found}
        return -len(names), sum(domain is None for _, domain in found), len("".join(names))

    calls = [read(*use) for use in w.uses if use[0].op == "apply" and use[0].args[0] is f]
    return min([*calls, [(x, None) for x in own]], key=cost)


def _name(w: Writer, f: Term, arguments: Sequence[Term]) -> Term:
    """The call as the claim spells it: ‖v‖, and not `norm(v)`."""
    for label in w.labels:
        shown, passed = label.args[1:], label.args[0].args[1:]
        if variable_behind(label) is f and len(shown) == len(set(passed)) == len(arguments):
            return named(label.data, f, *(arguments[passed.index(arg)] for arg in shown))
    return f(*arguments)


def describe_function(w: Writer, f: Term) -> None:
    """Case by case in its discrete arguments. Failing that, by a formula in its integers too,
    or else case by case in all."""
    *own, body = w.unfold.resolve(f).args
    called = _parameters(w, f, own)
    for unknown in (("real", "vector"), ("int", "real", "vector"), ()):
        listed = [x.sort not in unknown and x in body.free for x in own]
        names = [theirs if so else x for (theirs, _), x, so in zip(called, own, listed)]
        if len({x.name for x in names}) < len(names):
            names = [variable(theirs.name, x.sort) for (theirs, _), x in zip(called, own)]
        domains = {x: domain for x, (_, domain), so in zip(names, called, listed) if so}
        with suppress(TooLarge):
            return _by_cases(w, f, names, domains)
    raise TooLarge


def _cases(w: Writer, domains: Mapping[Term, Term | None]) -> list[Case]:
    """All the values that these parameters take together."""
    cases: list[Case] = [{}]
    for x, domain in domains.items():
        if domain is None:
            raise TooLarge
        longer: list[Case] = []
        for case in cases:
            here = substitute(domain, {y: earlier.value for y, earlier in case.items()})
            if len(values := dict.fromkeys(w.unfold.members(here))) > WIDEST:
                raise TooLarge
            longer += [case | {x: _Argument(v, w.value(v, here), here)} for v in values]
        if not 0 < len(cases := longer) <= WIDEST * MOST_ROWS:
            raise TooLarge
    return cases


def _by_cases(w: Writer, f: Term, names: list[Term], domains: Mapping[Term, Term | None]) -> None:
    w.parameters_in_use, cases = names, _cases(w, domains)
    unknowns = {x: w.unknown(x) for x in names if x not in domains}
    written = {old: new for _, pairs in unknowns.values() for old, new in pairs.items()}
    calls = [f(*(case[x].value if x in case else unknowns[x][0] for x in names)) for case in cases]
    drawn = [x for x in domains if cases[0][x].domain.sort.startswith("law ")]
    varying = [x for x in domains if len({case[x].value for case in cases}) > 1]

    def name(case: Case, general: Sequence[Term]) -> Term:
        fixed = {x: case[x].shown for x in domains if x not in general}
        return _name(w, f, [fixed.get(x, _letter(x)) for x in names])

    if f.sort.startswith("fun law "):
        laws = [law_table(w, call, name(case, [])) for call, case in zip(calls, cases)]
        if len({(*table[0][1:], *table[1]) for _, table in laws}) == 1:
            laws = [law_table(w, calls[0], name(cases[0], drawn or varying))]
        if len(laws) > MOST_ROWS:
            raise TooLarge
        w.found.tables |= {(table[0][0], *key): table for key, table in laws}
        return
    values = [substitute(w.value(call), written) for call in calls]
    if UNDEFINED in subterms(*values):  # a choice by an unknown index, which a table can show
        raise TooLarge
    if len(set(values)) == 1 and set(varying) <= set(drawn):
        w.found.formulas.append(equation(name(cases[0], drawn), values[0]))
        numbers = {x.name: x for x in written.values() if x.op == "var"}  # vectors on a line
        w.found.meanings[f] = lam(*(numbers.get(x.name, x) for x in names), values[0])
        return
    across, lines = varying[-1], dict[Term, dict[Term, Term]]()
    for case, value in zip(cases, values):
        lines.setdefault(name(case, [across]), {})[case[across].shown] = cell_of(value)
    columns = list(next(iter(lines.values())))
    even = all(list(line) == columns for line in lines.values())
    short = len(lines) <= MOST_ROWS and sum(map(size, values)) <= 2 * READABLE * len(lines)
    if not (even and short):
        raise TooLarge
    heading = [_letter(across), *map(cell_of, columns)]
    table = [heading, *([head, *line.values()] for head, line in lines.items())]
    w.add((w.unfold.resolve(cases[0][across].domain), *columns), table)
