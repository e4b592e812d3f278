"""The arguments of `check` and `claim_from_text`, as callers write them."""

from collections.abc import Iterable
from typing import Any

from verify.errors import BadInput


def listed(given: Any) -> tuple[Any, ...]:
    """An argument that may be None, one item or several."""
    if given is None:
        return ()
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def require_strings(*texts: object) -> None:
    if not all(isinstance(text, str) for text in texts):
        raise BadInput("a claim, its conditions and the name of a constant are text, or SymPy's")
