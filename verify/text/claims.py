"""A claim from a line of text and its conditions."""

from collections.abc import Iterator, Sequence

from verify.arguments import listed, require_strings
from verify.errors import BadInput
from verify.numeric.ranges import ranges
from verify.terms.build import ZERO, Sup
from verify.terms.claim import Claim, Hypothesis, suggestion, tacit
from verify.terms.classes import psd, recursion, symmetric
from verify.terms.term import Term, subterms
from verify.text import Statement, read_statement
from verify.text.names import spelt
from verify.text.relations import echo, is_symmetric


def _inequalities(p: Term) -> list[Term]:
    """Inequalities between two numbers that together say `p`."""
    if p.op == "forall":  # surely
        outcome, law, body = p.args
        worst = ((q.op, Sup(outcome, law, q.args[0] - q.args[1])) for q in _inequalities(body))
        return [Term(op, (gap, ZERO)) for op, gap in worst]
    a, b = p.args
    return [a <= b, b <= a] if p.op == "eq" else [abs(a - b) > 0] if p.op == "ne" else [p]


def _check_eigenvalues(statement: Statement) -> None:
    """They are real for a symmetric matrix, and for its product with a semidefinite one."""
    semidefinite = {x for name, x in statement.variables.items() if statement.kinds[name] == "psd"}
    for t in subterms(*statement.parts, *statement.conditions):
        if t.op in ("eigmin", "eigmax") and not is_symmetric(a := t.args[0]):
            pair = a.op == "mul" and all(map(is_symmetric, a.args))
            if not (pair and semidefinite.intersection(a.args)):
                raise BadInput(
                    f"the eigenvalues of `{echo(a)}` need not be real: take a symmetric matrix, "
                    "or the product of one with a psd one"
                )


def _forward_sums(statement: Statement) -> Iterator[Term]:
    """A sum from 1 to n speaks of n >= 0. This says so, where the conditions do not."""
    variables, conditions = set(statement.variables.values()), statement.conditions
    for t in subterms(*statement.parts):
        if t.op == "range" and t.free and t.free <= variables:
            first, last = t.args
            p = last >= first.data - 1 if first.op == "num" else last >= first - 1
            if t.free != {last} or ranges(t.free, [*conditions, p]) != ranges(t.free, conditions):
                yield p


def _constant(statement: Statement, name: str) -> Term:
    variables = {spelt(typed): x for typed, x in statement.variables.items()}
    x = variables.get(spelt(name.strip()))
    if x is not None and not any(x in p.free for p in statement.parts):
        raise BadInput(f"{name} stands only in the conditions: sharpen a constant of the claim")
    if x is None:
        hint = suggestion(name, statement.variables)
        raise BadInput(f"the claim has no constant {name!r:.70} to sharpen{hint}")
    if x.sort != "real" or any(
        x in t.free for s in statement.sequences for t in (s.step, *s.initial)
    ):
        raise BadInput(f"{name} cannot be sharpened: it must be real, and stand in no recursion")
    return x


def claim_from_text(
    claim: str,
    where: Sequence[str] | None = (),
    sharpen: str | None = None,
    sequences: Sequence[str] | None = (),
    *,
    id: str = "claim",
    cites: str = "",
    expect: str = "proved",
) -> Claim:
    """`claim` for all values that meet the conditions in `where`. docs/formulas.md has the
    notation. `sharpen` names a constant whose best value is wanted."""
    where, sequences = listed(where), listed(sequences)
    require_strings(claim, *where, *sequences, sharpen or "")
    statement = read_statement(claim, where, sequences)
    _check_eigenvalues(statement)
    given: dict[str, Term | Hypothesis] = {}
    for name, x in statement.variables.items():
        if (kind := statement.kinds[name]) in ("symmetric", "psd"):
            given[f"{name}_{kind}"] = psd(x) if kind == "psd" else symmetric(x)
    given |= {f"condition_{k}": p for k, p in enumerate(statement.conditions, 1)}
    forward = list(_forward_sums(statement))
    given |= {f"sum_{k}": tacit(p, words="The sum runs forward.") for k, p in enumerate(forward, 1)}
    for s in statement.sequences:
        given[f"{s.symbol}_recursion"] = recursion(s.symbol, s.initial, s.index, s.step, s.first)
    main, *also = (q for p in statement.parts for q in _inequalities(p))
    return Claim(
        id=id,
        cites=cites,
        expect=expect,
        given=given,
        left=main.args[0],
        printed=main.args[1],
        strict=main.op == "lt",
        also=also,
        echo="; ".join([statement.echo, *map(echo, forward)]),
        sharpen=None if sharpen is None else _constant(statement, sharpen),
    )
