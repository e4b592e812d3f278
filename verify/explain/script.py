"""A counterexample as a stand-alone program, for an author who does not trust this one."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from zlib import crc32

from verify.errors import Unanswered
from verify.explain.concrete import Concrete, rational
from verify.explain.flat import Flat
from verify.explain.python import SIGNS, Python
from verify.kernel.witness import PRECISIONS, Reading, Witness
from verify.numeric import balls
from verify.numeric.draws import written_out
from verify.numeric.sequences import Table
from verify.numeric.symmetry import ignored_indices, without_indices
from verify.numeric.tables import is_table
from verify.results.closed_forms import size
from verify.terms.abstraction import is_closed_form
from verify.terms.claim import Claim
from verify.terms.printing import text
from verify.terms.sequences import is_recursive
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, subterms, variable

LONGEST = 5_000  # operators in one definition
LONG = 1_000  # digits; unless it is told to, Python prints no integer a few times as long
EXACT_CELLS = 2_000  # a larger instance is slow in fractions
_IMPORTS = {
    "functools": ("cache",),
    "itertools": ("product", "zip_longest"),
    "math": ("comb", "floor", "prod"),
}
_HEADING = re.compile(
    r"""# A counterexample to ('.*'|".*")\. It needs only mpmath\.(?: Checksum: (\w+))?"""
)
_OWN = ("Q", "mp", "sys", "left", "right", "holds", "weight", "count", "entry", "row", "_")


@cache
def _preamble() -> dict[str, str]:
    blocks = files(__package__).joinpath("preamble.txt").read_text("utf-8").strip().split("\n\n")
    return {block.split()[1].partition("(")[0]: block for block in blocks}


def _names(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def _digits(witness: Witness, broken: Term) -> int:
    """Well beyond the precision at which balls show the failure, and the instance's own."""
    for bits in PRECISIONS:
        with balls.precision(bits):
            if not witness.evaluator().truth(broken).possible.all():
                break
    longest = max((balls.exact(x).height_bits() for x in witness.point.values()), default=0)
    return int(max(bits, 10 * longest) * 0.4 // 10 * 10)


def _decorator(witness: Witness, f: Term) -> str:
    meaning = witness.instance.definitions[f]
    if is_recursive(meaning):
        return f"@recursion({Table(meaning).first})\n"
    return "@cache\n" * any(t.op in ("sum", "E", "sup") for t in subterms(meaning))


def _assignments(python: Python, symbols: list[Term], witness: Witness) -> Iterator[str]:
    for x in symbols:
        meaning, name = python.definitions[x], python.name(x)
        if size(meaning) > LONGEST:
            raise Unanswered(f"the definition of {x.name} is too long to be read")
        if meaning.op == "lam":
            head = f"def {name}({', '.join(map(python, meaning.args[:-1]))}):"
            yield f"\n{_decorator(witness, x)}{head}\n    return {python(meaning.args[-1])}\n"
        else:
            yield f"{name} = {python.number(meaning) if x.sort == 'real' else python(meaning)}"


def _shared_parts(python: Python, t: Term) -> Iterator[str]:
    """Functions for the parts that a long term repeats, as the mean over a named law does. Each is
    called only in the branches that need it."""
    parts = list(subterms(t)) if size(t) > LONGEST else []
    bound = {x for u in parts if u.op in (*BINDERS, "lam") for x in u.args[:-1] if x.op == "var"}
    uses = Counter(arg for u in parts for arg in (u.args[:1] if u.op == "named" else u.args))
    for u in parts:
        is_long = uses[u] > 1 and any(arg.args for arg in u.args)
        if is_long and u.sort == "real" and u.free <= t.free - bound:
            name = python.name(variable(f"part {len(python.parts) + 1}"))
            yield f"\n@cache\ndef {name}():\n    return {python(u)}\n"
            python.parts[u] = name


def _ordered(concrete: Concrete, terms: list[Term], meanings: dict[Term, Term]) -> list[Term]:
    """The symbols that the terms need, each after those in its own meaning."""
    order: list[Term] = []
    symbols = frozenset().union(*(t.free for t in terms))
    for x in sorted(symbols, key=lambda x: (x.sort.startswith("fun"), x.data)):
        if x not in meanings:
            meanings[x] = concrete.meaning(x)
            order += [*_ordered(concrete, [meanings[x]], meanings), x]
    return order


def _compares_numbers(p: Term) -> bool:
    return p.op in SIGNS and p.args[0].sort in ("int", "real")


def _comparison(python: Python, broken: Term) -> list[str]:
    if not _compares_numbers(broken):
        return [f"holds = {python(broken)}"]
    written = "decimal({0}), '=', {0}" if python.exact else "shown({0}, 50)"
    return [
        f"left = {python.number(broken.args[0])}",
        f"right = {python.number(broken.args[1])}",
        *(f"print('{side:5} =', {written.format(side)})" for side in ("left", "right")),
        f"print('left - right =', {'decimal' if python.exact else 'shown'}(left - right))",
        f"holds = left {SIGNS[broken.op]} right",
    ]


def _is_exact(witness: Witness, broken: Term) -> bool:
    """Fractions serve where both sides are rational, and they must where the two are equal."""
    if not _compares_numbers(broken):
        return False
    ev = witness.evaluator()
    a, b = (rational(ev, side) for side in broken.args)
    if a is None or b is None or any(t.op in ("onward", "integral") for t in subterms(broken)):
        return False
    short = max(balls.exact(x).height_bits() for x in (a, b)) < 400
    searches = any(t.op == "every" for t in subterms(broken))
    return a == b or (short and ev.most_cells <= EXACT_CELLS and not searches)


def _has_long_sides(witness: Witness, broken: Term) -> bool:
    sides = (rational(witness.evaluator(), side) or 0 for side in broken.args)
    return any(abs(part) > 10**LONG for side in sides for part in side.as_integer_ratio())


def script(claim: Claim, reading: Reading) -> str:
    witness, said = reading.witness, reading.broken
    assert said is not None
    claimed, flat = (
        said,
        Flat(claim, witness) if is_table(witness.evaluator(), claim.symbols) else None,
    )
    witness, said = (flat.witness, flat(said)) if flat else (witness, said)
    made, meanings = witness.instance, dict[Term, Term]()
    broken = without_indices(written_out(said, made.definitions), ignored_indices(made.definitions))
    tested = [p for p in claim.assumptions if is_closed_form(p) and all(map(made.has, p.free))]
    needed = [broken, *tested, *(flat.terms if flat else ())]
    tested += flat.relations if flat else []
    symbols = _ordered(Concrete(witness), needed, meanings)
    imported = [name for names in _IMPORTS.values() for name in names]
    python = Python(_is_exact(witness, said), meanings, [*_OWN, *_preamble(), *imported])
    body = "\n".join(
        [
            "# The instance",
            *_assignments(python, symbols, witness),
            *(f"assert {python(p)}" for p in tested),
            *(flat.checks(python) if flat else ()),
            *_shared_parts(python, broken),
            "\n# The claim",
            f"print('claim:', {ascii(text(claimed))})",
            *_comparison(python, broken),
            "print('The claim holds here.' if holds else 'The claim is violated.')",
            "raise SystemExit(holds)",
        ]
    ).replace("\n\n\n", "\n\n")
    used = _names(body)
    for name, block in reversed(_preamble().items()):  # a block needs only those before it
        used |= _names(block) if name in used else set()
    wanted = {module: [n for n in names if n in used] for module, names in _IMPORTS.items()}
    digits = _digits(witness, said)
    long = digits > LONG or (python.exact and _has_long_sides(witness, said))
    head = [
        *["import sys"] * long,
        *["from fractions import Fraction as Q"] * python.exact,
        *(f"from {module} import {', '.join(names)}" for module, names in wanted.items() if names),
        "from mpmath import mp" + ", mpf as Q" * (not python.exact),
        f"\nmp.dps = {digits}",
        *["sys.set_int_max_str_digits(0)"] * long,
    ]
    blocks = [block for name, block in _preamble().items() if name in used]
    code = "\n\n".join(["\n".join(head), *blocks, body]) + "\n"
    heading = f"# A counterexample to {ascii(claim.id)}. It needs only mpmath."
    return f"{heading} Checksum: {_checksum(code)}\n{code}"


def _checksum(code: str) -> str:
    return f"{crc32(code.encode()):08x}"


def subject_of(source: str) -> str | None:
    """The id of the claim, if this is a script as it was written. One of version 0.1 has no
    checksum, so only its first and last lines can tell."""
    heading, _, code = source.partition("\n")
    if not (found := _HEADING.fullmatch(heading)):
        return None
    intact = found[2] == _checksum(code) if found[2] else code.endswith("SystemExit(holds)\n")
    with suppress(SyntaxError, ValueError):
        return str(ast.literal_eval(found[1])) if intact else None
    return None
