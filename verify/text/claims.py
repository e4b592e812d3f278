"""A claim from a line of text and its conditions."""

from collections.abc import Iterator, Sequence

from verify.arguments import listed, require_strings
from verify.errors import BadInput
from verify.terms.build import ZERO, Sup, transpose
from verify.terms.claim import Claim, Hypothesis, stated, suggestion, tacit
from verify.terms.classes import recursion
from verify.terms.forms import meant
from verify.terms.linear import dimension_of
from verify.terms.order import summands
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term, subterms
from verify.text import Statement, read_statement
from verify.text.implied import follows
from verify.text.names import spelt
from verify.text.relations import distance, echo, may_be_symmetric, noun

RUNS_FORWARD = "The sum runs forward."


def _inequalities(p: Term) -> list[Term]:
    """Inequalities between two numbers that together say `p`."""
    if p.op == "forall":  # surely, or for each entry
        x, domain, body = p.args
        worst = ((q.op, Sup(x, domain, q.args[0] - q.args[1])) for q in _inequalities(body))
        return [Term(op, (gap, ZERO)) for op, gap in worst]
    if p.op == "and":  # of an order between matrices, and their symmetry
        return [*_inequalities(p.args[0]), distance(a := p.args[1].args[0], transpose(a)) <= 0]
    a, b = p.args
    if noun(a) != "number":
        a, b = distance(a, b), ZERO
    return [a <= b, b <= a] if p.op == "eq" else [abs(a - b) > 0] if p.op == "ne" else [p]


def _check_eigenvalues(statement: Statement) -> None:
    """They are real for a symmetric matrix, and for its product with a semidefinite one."""
    kinds = {x: statement.kinds[name] for name, x in statement.variables.items()}

    def is_symmetric(a: Term) -> bool:
        return may_be_symmetric(a, lambda x: kinds.get(x) in ("symmetric", "psd"))

    for t in meant(*statement.parts, *statement.conditions):
        if t.op in ("eigmin", "eigmax") and not is_symmetric(a := t.args[0]):
            pair = a.op == "mul" and all(map(is_symmetric, a.args))
            if not (pair and "psd" in map(kinds.get, a.args)):
                raise BadInput(
                    f"the eigenvalues of `{echo(a)}` need not be real: take a symmetric matrix, "
                    "or the product of one with a psd one"
                )


def _check_order(statement: Statement, main: Term, also: Sequence[Term]) -> None:
    orders = [t for t in summands(main.args[1]) if t.op == "O"]
    rest = [t for t in summands(main.args[1]) if t.op != "O"] + [t.args[0] for t in orders]
    said = [main.args[0], *rest, *also, *statement.conditions]
    said += [t for s in statement.sequences for t in (s.step, *s.initial)]
    said += [p for h in statement.given.values() for p in h.parts]
    if orders[1:] or (orders and also) or any(t.op == "O" for t in meant(*said)):
        raise BadInput(
            "`O(…)` is unsupported here: write a claim `A <= O(B)` or `A <= D + O(B)`, "
            "or `O*(…)` if O is a variable"
        )


def _forward_sums(statement: Statement) -> Iterator[Term]:
    """A sum from 1 to n speaks of n >= 0. This says so, where the conditions do not."""
    variables, conditions = set(statement.variables.values()), statement.conditions
    size = dimension_of(p for h in statement.given.values() if not h.tacit for p in h.parts)
    conditions += () if size is None else (size >= 1,)
    spans = {t.args[1] for t in meant(*statement.parts) if t.op in ("sum", "prod")}
    for t in subterms(*statement.parts):
        if t in spans and t.free and t.free <= variables:
            first, last = t.args
            p = last >= first.data - 1 if first.op == "num" else last >= first - 1
            if not follows(p, conditions):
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
    method: Sequence[str] | None = (),
    potential: str | None = None,
    id: str = "claim",
    cites: str = "",
    expect: str = "proved",
) -> Claim:
    """`claim` for all values that meet the conditions in `where`. docs/formulas.md has the
    notation. `sequences` and `method` hold further conditions. `sharpen` names a constant whose
    best value is wanted, and `potential` is a hint for the provers."""
    where, sequences = listed(where), (*listed(sequences), *listed(method))
    require_strings(claim, *where, *sequences, sharpen or "", potential or "")
    statement = read_statement(claim, where, sequences, potential)
    _check_eigenvalues(statement)
    given: dict[str, Term | Hypothesis] = dict(statement.given)
    for k, p in enumerate(statement.conditions, 1):  # only a plain relation prints as it was typed
        is_plain = p.op in RELATIONS and statement.words[p].isascii()
        given[f"condition_{k}"] = p if is_plain else stated(statement.words[p], p)
    forward = list(_forward_sums(statement))
    given |= {f"sum_{k}": tacit(p, words=RUNS_FORWARD) for k, p in enumerate(forward, 1)}
    for s in statement.sequences:
        given[f"{s.symbol}_recursion"] = recursion(s.symbol, s.initial, s.index, s.step, s.first)
    main, *also = (q for p in statement.parts for q in _inequalities(p))
    _check_order(statement, main, also)
    return Claim(
        id=id,
        cites=cites,
        expect=expect,
        given=given,
        left=main.args[0],
        printed=main.args[1],
        strict=main.op == "lt",
        also=also,
        potential=statement.potential,
        doubts=statement.doubts,
        echo="; ".join([statement.echo, *map(echo, forward)]),
        sharpen=None if sharpen is None else _constant(statement, sharpen),
    )
