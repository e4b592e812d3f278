"""Refuses an undeclared name that would be read as any number, and may be something else."""

import re
from collections.abc import Iterator
from itertools import pairwise

from verify.text.clauses import free_names
from verify.text.declarations import Kind
from verify.text.functions import OF_MATRICES
from verify.text.grammar import Node, arguments, rule
from verify.text.names import spelt
from verify.text.settled.notation import DIVERGENCES, Notation, has_order
from verify.text.settled.shapes import MATRIX, NUMBER, key_of
from verify.text.settled.uses import defined, index_letters, is_transpose

_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|bf|vec)\b[\s{\\]*([A-Za-z]+)")
_DIMENSIONS = "dnmNpkK"  # the letters that papers give to a dimension


def check_numbers(pasted: Notation) -> None:
    possible = pasted.shaping.possible if pasted.shaping.consistent else {}
    bold = {spelt(name) for text in pasted.typed for name in _BOLD.findall(text)}
    doubtful = [use for use in pasted.uses if use.key in bold]
    transposed = free_names(*_maybe_transposed(pasted))
    doubtful += [use for use in pasted.uses if use.key in transposed]
    pairs = [(use.name, key_of(use.name, use.index is not None)) for use in doubtful]
    for name, key in [*pasted.shaping.among_vectors(), *pairs] if possible else ():
        if len(shapes := possible[key]) > 1 and name != "I":
            kinds = [s for s in ("number", "vector", "matrix") if s in shapes]
            words = [f"`{name} {_declaration(s, key.endswith('[]'))}`" for s in kinds]
            name.refuse(f"`{name}` may be a {' or a '.join(kinds)}: declare {' or '.join(words)}")
    if possible:
        _check_dimension(pasted)


def _declaration(shape: str, is_sequence: bool) -> str:
    if shape == "number":
        return "real" + " sequence" * is_sequence
    return str(Kind(shape, sequence=is_sequence))


def _maybe_transposed(pasted: Notation) -> Iterator[Node]:
    """The bases of the powers that may be transposes. `T` may be a horizon beside `x^T y`."""
    products = (node.children for node in pasted.nodes if rule(node) == "product")
    leading = {id(f) for parts in products for f, sign in pairwise(parts) if sign == "*"}
    stands = "T" in pasted.form.declared.kinds or any(use.key == "T" for use in pasted.uses)
    for power in filter(is_transpose, pasted.nodes):
        if id(power) in leading or not stands:
            yield power.children[0]


def _check_dimension(pasted: Notation) -> None:
    """Refuse a number that may be the dimension, as in `norm(x, 1) <= sqrt(d)*norm(x)`."""
    shaped = [u for u in pasted.uses if not pasted.shape_of(u) & NUMBER and u.name != "I"]
    if pasted.form.declared.dimension is not None or not shaped:
        return
    counting = [*pasted.calls(*OF_MATRICES - {"transpose"}, *DIVERGENCES, "entropy")]
    counting += filter(has_order, pasted.calls("norm"))
    entries = any(use.index is not None and pasted.alone(use.key) for use in pasted.uses)
    spans = (node for node in pasted.nodes if rule(node) == "span")
    known = [span.children[-1] for span in spans]  # the number of terms of a sum
    known += [arguments(norm)[-1] for norm in pasted.calls("norm") if has_order(norm)]
    known += [head.name for head in map(defined, pasted.relations) if head]
    known += index_letters(pasted.uses)
    letters = [*_DIMENSIONS] if counting or entries else []  # or no dimension shows
    x, is_matrix = shaped[0].name, pasted.shape_of(shaped[0]) == MATRIX
    for use in pasted.uses:
        if use.key not in letters or use.key in known or use.index is not None:
            continue
        is_real = any(w.word == "real" for w in pasted.form.declared.words.get(use.key, ()))
        if pasted.shape_of(use) & NUMBER and not is_real:
            d = use.name
            size = f"({d}*{d})" if is_matrix else d
            d.refuse(
                f"`{d}` may be the dimension: declare `{x} in R^{size}` "
                f"if it is, and else `{d} real`"
            )
