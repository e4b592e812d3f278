"""A sequence, by its first terms and its formulas."""

from contextlib import suppress

from verify.kernel.rejection import Unworkable
from verify.numeric.arrays import TooLarge
from verify.results.description.writer import WIDEST, Writer, cell_of, equation
from verify.terms.build import holds, named, rows, unnamed, vec
from verify.terms.sequences import is_recursive
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, replace, subterms, term

FIRST_TERMS = 4  # of a sequence that goes on by a formula


def describe_sequence(w: Writer, x: Term, meaning: Term) -> None:
    """Its first terms, and formulas for the later ones unless a hypothesis gives them."""
    k, (test, initial, step) = meaning.args[0], unnamed(meaning.args[1]).args
    start = w.unfold.whole(test.args[1])
    first, stretches = start - len(initial.args[1:]), [(k >= start, step)]
    end = first + FIRST_TERMS
    if step.op == "if" and step.args[0].op == "le" and step.args[0].args[0] is k:
        last = w.unfold.whole(step.args[0].args[1])
        stretches = [(holds(r"#1 = #2, …, #3", k, term(start), term(last)), step.args[1])]
        if last < first + WIDEST - 1:
            stretches, end = [], max(last + 1, start)
        stretches.append((k >= max(last + 1, start), step.args[2]))
    indices = list(map(term, range(first, max(end, start))))
    values = [cell_of(w.value(_by_entries(w, x(j)))) for j in indices]
    w.add(tuple(indices), [[k, *indices], [x(k), *values]])
    defined = any(
        p.op == "eq" and p.args[0].op == "apply" and p.args[0].args[0] is x
        for p in subterms(*w.said[1:])
        if k.name in {v.name for v in p.free}
    )
    for where, formula in () if defined else stretches:
        with suppress(TooLarge, Unworkable):
            value = _step(w, k, formula)
            label = r"#1 \text{ for } #2"
            w.found.formulas.append(named(label, value, equation(x(k), value), where))


def _by_entries(w: Writer, t: Term) -> Term:
    """A term of a recursion has no formula, but each of its entries has a value."""
    if t.sort not in ("vector", "matrix") or not is_recursive(w.ev.definition(t.args[0])):
        return t
    places = range(1, len(w.ev(t)) + 1)
    if t.sort == "vector":
        return vec(*(t[i] for i in places))
    columns = [t * vec(*(int(i == j) for i in places)) for j in places]
    return rows(*(vec(*(column[i] for column in columns)) for i in places))


def _step(w: Writer, k: Term, formula: Term) -> Term:
    """In the index, and in the terms of sequences that it reads."""
    calls = [t for t in subterms(formula) if t.op == "apply" or t.op in BINDERS]
    parts = [t for t in calls if k in t.free and t.free - {k} <= w.ev.definitions.keys()]
    if any(t.sort != "real" for t in parts):
        raise TooLarge
    names = {t: w.unfold.unknown(t.sort) for t in (*parts, k)}
    found = w.value(replace(formula, names))
    return replace(found, {unknown: t for t, unknown in names.items()})
