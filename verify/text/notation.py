"""Tells pasted LaTeX from plain text. Its reader is loaded only when there is some."""

import re
from collections.abc import Sequence

_LATEX = re.compile(r"[\\${]|\^\*")


def is_pasted(text: str) -> bool:
    return bool(_LATEX.search(text))


def plain(texts: Sequence[str]) -> Sequence[str]:
    """The texts of one statement, in our own notation. More conditions may follow them."""
    pasted = [*map(is_pasted, texts)]
    if not any(pasted):
        return texts
    from verify.text.latex.pasted import translated

    return translated(texts, pasted)
