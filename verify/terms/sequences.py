"""A sequence that is defined by a recursion, as one term."""

from collections.abc import Sequence

from verify.terms.build import lam, named, pick, where
from verify.terms.term import Term

_LABEL = "#1"


def recursive(first: int, initial: Sequence[Term], index: Term, step: Term) -> Term:
    """The meaning of a sequence that starts at `first`. `step` may hold its earlier values."""
    early = pick(index + (1 - first), *initial)
    body = where(index < first + len(initial), early, step)
    return lam(index, named(_LABEL, body, body))


def is_recursive(meaning: Term) -> bool:
    body = meaning.args[-1] if meaning.op == "lam" else meaning
    return body.op == "named" and body.data == _LABEL and body.args[0].op == "if"
