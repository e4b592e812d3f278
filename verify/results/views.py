"""The statement, the derivation and an instance, as a reader is to see them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from verify.kernel.abstraction import is_closed_form
from verify.kernel.certificate import Derivation
from verify.kernel.checker import Fact
from verify.kernel.lines import suppositions
from verify.kernel.trusted import TABLE
from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.numeric.instance import Picture
from verify.results.concrete import Concrete, size
from verify.results.finding import Drawing, Example, Given, Step, Trusted, Use, Values
from verify.results.formulas import formula
from verify.results.numbers import UNDEFINED, UNKNOWN, approximately, exactly
from verify.results.stored import plain
from verify.terms.build import ONE, total, vec
from verify.terms.claim import Claim
from verify.terms.printing import text
from verify.terms.term import Term, term, variable

CURVE_POINTS = 81
READABLE = 40  # operators in a definition that is shown
_STANDING = {
    "finite_means": "Every expectation in the proof exists and is finite.",
    "finite_suprema": "Every supremum is finite, and its set is not empty.",
    "z3": "The z3 solver's word that a system of polynomial inequalities has no solution.",
}


def hypotheses(claim: Claim, derivation: Derivation | None) -> list[Given]:
    return [
        {
            "name": name,
            "kind": "definition" if h.definition else "tacit" if h.tacit else "stated",
            "words": h.words,
            "says": [formula(p) for p in h.parts],
            "used": name in derivation.used if derivation else None,
        }
        for name, h in claim.hypotheses.items()
    ]


def trusted(name: str) -> Trusted:
    """One name under `trusts`."""
    if theorem := TABLE.get(name):
        row, chosen = theorem.sequent, ", ".join(x.name for x in theorem.sequent.chosen)
        return {
            "name": name,
            "kind": "lemma",
            "words": theorem.title + f". It says that {chosen} can be so chosen" * bool(chosen),
            "source": theorem.source,
            "says": [formula(p) for p in (*row.hypotheses, row.conclusion)],
        }
    built = "This constructor of instances meets hypotheses that balls cannot confirm."
    kind = "standing" if name in _STANDING else "constructor"
    return {
        "name": name,
        "kind": kind,
        "words": _STANDING.get(name, built),
        "source": "",
        "says": [],
    }


def steps(claim: Claim, derivation: Derivation) -> list[Step]:
    """The lines that are shown. Each names the earlier ones that it uses, with their
    multipliers."""
    numbers = {fact: n for n, fact in enumerate(derivation.lines, 1)}

    def nearest(fact: Fact, seen: set[Fact]) -> Iterator[Fact]:
        for earlier in (*fact.step.premises, *fact.sides):
            if earlier not in seen:
                seen.add(earlier)
                yield from [earlier] if earlier in numbers else nearest(earlier, seen)

    rows: list[Step] = []
    choices = {fact.says for fact, line in derivation.lines.items() if line.choice}
    for fact, line in derivation.lines.items():
        times = (
            dict(zip(fact.step.premises, fact.step.terms[1:]))
            if fact.step.rule == "combine"
            else {}
        )
        uses: list[Use] = [
            {"line": numbers[f], "times": None if times.get(f, ONE) is ONE else formula(times[f])}
            for f in sorted(nearest(fact, set()), key=numbers.__getitem__)
        ]
        under = [formula(p) for p in suppositions(fact, line, claim) if p not in choices]
        rows.append(
            {
                "line": numbers[fact],
                "why": line.why,
                **formula(fact.says),
                "from": uses,
                "under": under,
            }
        )
    return rows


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
        form = concrete.closed(t)
        return text(form) if is_closed_form(form) and size(form) <= READABLE else None

    concrete, ev, found = Concrete(witness), witness.evaluator(), {}
    with balls.precision(PRECISIONS[0]):
        for x in claim.symbols:
            if x.sort in ("int", "real", "vector", "matrix") and witness.instance.has(x):
                found[x.name] = written(ev(x), x)
            elif (listed := _by_atom(x, witness.instance.definitions.get(x, x))) is not None:
                found[x.name] = written(ev(listed), listed)
    return {name: value for name, value in found.items() if value is not None}


def meanings(claim: Claim, witness: Witness) -> dict[Term, Term]:
    """What the claim's symbols are on the instance, as far as that is short enough to read."""
    concrete, symbols = Concrete(witness), claim.symbols
    known = filter(witness.instance.has, symbols)
    found = {x: concrete.closed(concrete.meaning(x), symbols) for x in known}
    return {x: t for x, t in found.items() if size(t) <= READABLE and t.free <= set(symbols)}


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


def instance(claim: Claim, witness: Witness, drawn: bool = True) -> Example:
    made, picture = witness.instance, None
    for bits in PRECISIONS[1:]:
        with balls.precision(bits):
            ev = witness.evaluator()
            left, bound = (approximately(ev(t).values[0]) for t in (claim.left, claim.bound))
        if not {left, bound} & {UNKNOWN, UNDEFINED}:  # either may be for want of precision
            break
    with suppress(TooLarge):
        picture = _drawn(made.picture, witness) if drawn and made.picture else None
    values = exact_values(claim, witness)
    return {
        "family": made.family,
        "shape": plain(made.shape),
        "words": " ".join(made.words),
        "values": values,
        "knobs": {x.name: exactly(value) for x, value in witness.point.items()},
        "definitions": [
            {"symbol": formula(x), "is": formula(meaning)}
            for x, meaning in meanings(claim, witness).items()
            if x.name not in values
        ],
        "left": left,
        "bound": bound,
        "picture": picture,
    }
