"""An instance in a finding: its exact values, its description, both sides, and its picture."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
from flint import arb

from verify.kernel.instances.unfolding import Unfolding
from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.numeric.instance import Picture
from verify.numeric.ranges import constant
from verify.results.closed_forms import REWRITTEN, plainest, size
from verify.results.description import description
from verify.results.description.writer import READABLE
from verify.results.finding import Drawing, Example, Formula, Values
from verify.results.formulas import formula
from verify.results.numbers import UNDEFINED, UNKNOWN, approximately, exactly
from verify.results.stored import plain
from verify.terms.build import ZERO, total, vec
from verify.terms.claim import Claim
from verify.terms.printing import text
from verify.terms.term import Term, term, variable
from verify.text.expression import read_expression

CURVE_POINTS = 81


@balls.precision(PRECISIONS[0])
def closed_form_on(witness: Witness, t: Term) -> Term | None:
    """A number on the instance, if it has a short closed form."""
    with suppress(TooLarge, RecursionError):
        form: Term = Unfolding(witness.evaluator(), [t])(t)
        if (
            not form.free
            and size(form) <= 4 * REWRITTEN
            and size(form := plainest(form)) <= READABLE
        ):
            return form
    return None


def _by_atom(x: Term, meaning: Term) -> Term | None:
    """A law on 1..n as the vector of its probabilities; a random variable as that of its values."""
    if x.sort == "law point" and meaning.op == "law":
        weights, *outcomes = meaning.args
        numbered = outcomes == [term(k) for k in range(1, len(outcomes) + 1)]
        return weights / total(weights.args) if numbered and weights.op == "vec" else None
    if x.sort == "fun real" and meaning.op == "lam" and meaning.args[1].op == "pick":
        atom, (index, *values) = meaning.args[0], meaning.args[1].args
        return vec(*values) if index is atom and atom not in vec(*values).free else None
    return None


def exact_values(claim: Claim, witness: Witness) -> Values:
    """The claim's numbers, vectors and matrices on the instance: rationals, or closed forms."""

    def written(value: Any, t: Term) -> Any:
        if isinstance(value, tuple):
            parts = [t[k] if t.sort == "vector" else t for k in range(1, len(value) + 1)]
            entries = list(map(written, value, parts))
            return None if None in entries else entries
        if (x := balls.rational(value.values[0])) is not None:
            return exactly(x)
        form = None if t.sort == "matrix" else closed_form_on(witness, t)
        return None if form is None else text(form)

    ev, found = witness.evaluator(), {}
    with balls.precision(PRECISIONS[0]):
        for x in claim.symbols:
            if x.sort in ("int", "real", "vector", "matrix") and witness.instance.has(x):
                with suppress(TooLarge):  # a long vector is shown by its formula
                    found[x.name] = written(ev(x), x)
            elif (listed := _by_atom(x, witness.instance.definitions.get(x, x))) is not None:
                found[x.name] = written(ev(listed), listed)
    return {name: value for name, value in found.items() if value is not None}


def same_values(said: Values, found: Values) -> bool:
    """Release 0.1 spelt closed forms otherwise, and found others too long to be written."""

    def same(a: Any, b: Any) -> bool:
        if isinstance(a, list) or isinstance(b, list):
            return type(a) is type(b) and len(a) == len(b) and all(map(same, a, b))
        gap = ZERO if a == b else read_expression(a, {}) - read_expression(b, {})
        return bool(arb(constant(gap)).contains(0) and balls.is_defined(constant(gap)))

    alone = [(said | found)[name] for name in said.keys() ^ found.keys()]
    both = all(same(said[name], found[name]) for name in said.keys() & found.keys())
    return both and all(re.search(r"[a-z]{2}|\^", str(value)) for value in alone)  # no rational


def _drawn(picture: Picture, witness: Witness) -> Drawing:
    ev = witness.instance.evaluator(Floats, [witness.point], trusting=True)

    def pairs(xs: Any, ys: Any) -> list[list[float]]:
        points = np.column_stack(np.broadcast_arrays(xs, ys))
        return [[float(f"{c:.6g}") for c in point] for point in points if np.isfinite(point).all()]

    def listed(points: Any) -> list[list[float]]:
        return pairs(*(np.concatenate([ev(point[k]).mid for point in points]) for k in (0, 1)))

    lines = {label: listed(path) for label, path in picture.paths.items()}
    if picture.over is not None:
        grid = np.linspace(ev(picture.over[0]).mid[0], ev(picture.over[1]).mid[0], CURVE_POINTS)
        at = variable("abscissa")
        knobs = {x: ev(x) for x in witness.instance.knobs} | {at: Floats.rounded(grid)}
        along = Evaluator(Floats, knobs, witness.instance.definitions, trusting=True)
        lines |= {label: pairs(grid, along(f(at)).mid) for label, f in picture.curves.items()}
    marks = {label: listed(points) for label, points in picture.marks.items()}
    return {"axis": picture.axis, "lines": lines, "marks": marks}


def _cells(rows: list[list[Term]]) -> list[list[Formula]]:
    return [list(map(formula, row)) for row in rows]


def instance(claim: Claim, witness: Witness, refuting: bool, drawn: bool = True) -> Example:
    """The numbers of a `refuting` instance are not rounded."""
    made, picture = witness.instance, None
    for bits in PRECISIONS[1:]:
        with balls.precision(bits):
            ev = witness.evaluator()
            left, bound = (approximately(ev(t).values[0]) for t in (claim.left, claim.bound))
        if not {left, bound} & {UNKNOWN, UNDEFINED}:  # either may be for want of precision
            break
    with suppress(TooLarge):
        picture = _drawn(made.picture, witness) if drawn and made.picture else None
    described = description(claim, witness, exact=refuting)
    return {
        "family": made.family,
        "shape": plain(made.shape),
        "words": " ".join(made.words),
        "values": exact_values(claim, witness),
        "knobs": {x.name: exactly(value) for x, value in witness.point.items()},
        "definitions": [
            {"symbol": formula(x), "is": formula(meaning)}
            for x, meaning in described.meanings.items()
        ],
        "description": {
            "numbers": list(map(formula, described.numbers)),
            "formulas": list(map(formula, described.formulas)),
            "matrices": [
                {"name": formula(x), "rows": _cells(rows)} for x, rows in described.matrices.items()
            ],
            "tables": list(map(_cells, described.tables.values())),
            "omitted": list(map(formula, described.omitted)),
        },
        "left": left,
        "bound": bound,
        "picture": picture,
    }
