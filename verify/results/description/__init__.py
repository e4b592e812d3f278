"""An instance as a person would write it down: numbers, intervals, matrices, formulas, and a table
for each finite law. The kernel's unfolding writes each symbol out, so no knob is left in it.

The module for each kind of symbol is loaded only if the claim has one.
"""

from verify.kernel.instances.unfolding import Unfolding
from verify.kernel.rejection import Unworkable
from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.tables import is_table
from verify.results.description.writer import Description, Writer, cell_of, equation, rank
from verify.results.notation import variable_behind
from verify.terms.build import function
from verify.terms.chance import outcome
from verify.terms.claim import Claim
from verify.terms.draws import DRAWS, is_drawn
from verify.terms.sequences import starts_with_list
from verify.terms.term import Term


def _describe(w: Writer, x: Term) -> None:
    """Raises TooLarge, and adds nothing, if the symbol cannot be written in a few lines."""
    meaning = w.witness.instance.definitions.get(x, x)
    w.unfold, w.parameters_in_use = Unfolding(w.ev, w.said), []
    if meaning is DRAWS:
        return
    if meaning.op == "lam" and meaning.args[-2] is outcome and is_drawn(w.ev.definitions):
        from verify.results.description.laws import describe_random
        from verify.results.draws import random_terms

        for name, body in random_terms(x, w.witness.instance):
            describe_random(w, name, body)
    elif starts_with_list(meaning):
        from verify.results.description.sequences import describe_sequence

        describe_sequence(w, x, meaning)
    elif x.sort.startswith("fun "):
        from verify.results.description.functions import describe_function

        describe_function(w, x)
    elif x.sort.startswith("law ") and w.unfold.resolve(x).op == "law":
        from verify.results.description.laws import law_table

        w.add(*law_table(w, x, x))
    elif x.sort in ("vector", "matrix") and (long := w.tabulated(x)) is not None:
        w.found.formulas.append(equation(x, long))
        w.found.meanings[x] = long
    elif x.sort == "matrix":
        w.found.matrices[x] = [[cell_of(w.number(e)) for e in r] for r in w.unfold(x)]
    else:
        value = w.value(x, w.domains.get(x))
        is_set = x.sort.startswith(("set ", "law "))
        (w.found.formulas if is_set else w.found.numbers).append(equation(x, value))
        w.found.meanings |= {x: value} if is_set else {}


@balls.precision(PRECISIONS[0])
def description(claim: Claim, witness: Witness, exact: bool) -> Description:
    """Of the symbols that the statement and its hypotheses name, but not those that only a
    definition names. A function stands in for its gradient. Unless it is to be `exact`, long
    numbers are rounded."""
    writer = Writer(claim, witness, exact)
    gradients = {
        function(f"grad_{x.name}", "vector"): x for x in claim.symbols if x.sort == "fun real"
    }
    symbols = {gradients.get(x, x) for p in writer.said for x in p.free}
    defined = {
        x for h in claim.hypotheses.values() if h.definition for p in h.parts for x in p.free
    }
    symbols -= {x for x in symbols if claim.erratum and x.name in claim.erratum.hidden}
    for x in sorted(filter(witness.instance.has, symbols), key=rank):
        try:
            _describe(writer, x)
        except (TooLarge, Unworkable, RecursionError):
            if x not in defined.intersection(map(variable_behind, writer.labels)):
                writer.found.omitted.append(x)
    if is_table(writer.ev, claim.symbols):
        from verify.results.description.tables import describe_tables
        from verify.results.tables import Checked

        describe_tables(writer, Checked(claim, witness))
    return writer.found
