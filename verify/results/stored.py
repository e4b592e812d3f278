"""Claims and witnesses as plain data, so that a finding can be checked again with no module."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verify.errors import BadInput
from verify.kernel.witness import Witness
from verify.numeric.instance import Instance, Shape
from verify.numeric.knobs import Knob
from verify.results.finding import Data
from verify.results.numbers import exactly
from verify.terms import store
from verify.terms.claim import Claim, Hypothesis
from verify.terms.term import Term

LARGEST = 10**7  # operators in a term of a statement or a proof, when it is written out


def read_terms(rows: list[list[Any]]) -> list[Term]:
    """A few rows can stand for a term that no one could print, so such a table is refused."""
    sizes: list[int] = []
    for _, args, *_ in rows:
        sizes.append(1 + sum(sizes[k] for k in args))
        if sizes[-1] > LARGEST:
            raise BadInput("a stored term is too large")
    return store.read(rows)


def read_number(written: str) -> Fraction:
    if not re.fullmatch(r"-?[\d.]+(/\d+|e[-+]?\d{1,5})?", written):
        raise BadInput(f"{written[:40]!r} is no stored number")
    top, _, bottom = written.partition("/")
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))


def write_claim(claim: Claim) -> Data:
    table = store.Table()

    def hypothesis(h: Hypothesis) -> Data:
        return {"parts": [table.add(p) for p in h.parts]} | (
            {"definition": True} if h.definition else {}
        )

    return {
        "left": table.add(claim.left),
        "printed": table.add(claim.bound),
        "strict": claim.strict,
        "trivial": claim.trivial,
        "also": [table.add(p) for p in claim.also],
        "given": {name: hypothesis(h) for name, h in claim.hypotheses.items()},
        "dropped": {name: hypothesis(h) for name, h in claim.dropped.items()},
        "terms": table.rows,
    }


def read_claim(name: str, data: Data) -> Claim:
    """The statement alone: it has no proof and no families."""
    terms = read_terms(data["terms"])

    def hypothesis(row: Data) -> Hypothesis:
        parts = tuple(terms[i] for i in row["parts"])
        return Hypothesis(parts, definition="definition" in row or "symbol" in row)

    return Claim(
        id=name,
        left=terms[data["left"]],
        printed=terms[data["printed"]],
        strict=data["strict"],
        trivial=data["trivial"],
        also=[terms[i] for i in data["also"]],
        given={key: hypothesis(row) for key, row in data["given"].items()},
        dropped={key: hypothesis(row) for key, row in data["dropped"].items()},
    )


def plain(shape: Shape) -> Data:
    kept = (bool, int, str, type(None))
    return {key: v if isinstance(v, kept) else str(v) for key, v in shape.items()}


def write_witnesses(witnesses: Sequence[Witness]) -> Data:
    table = store.Table()

    def knob(x: Term, k: Knob, value: Fraction) -> list[Any]:
        ends = [None if end is None else exactly(end) for end in (k.low, k.high)]
        return [table.add(x), exactly(value), *ends, k.open_low, k.open_high, k.whole]

    rows = [
        {
            "family": w.instance.family,
            "shape": plain(w.instance.shape),
            "knobs": [knob(x, k, w.point[x]) for x, k in w.instance.knobs.items()],
            "definitions": [list(map(table.add, pair)) for pair in w.instance.definitions.items()],
        }
        for w in witnesses
    ]
    return {"instances": rows, "terms": table.rows}


def read_witnesses(data: Data) -> list[Witness]:
    terms, witnesses = store.read(data["terms"]), []
    for row in data["instances"]:
        instance, point = Instance(row["family"], row["shape"]), {}
        for x, value, low, high, *flags in row["knobs"]:
            low, high = (None if end is None else read_number(end) for end in (low, high))
            point[instance.knob(terms[x], Knob(low, high, *flags))] = read_number(value)
        instance.definitions = {terms[a]: terms[b] for a, b in row["definitions"]}
        witnesses.append(Witness(instance, point))
    return witnesses
