"""The words of declarations and of conditions.

Most are special only where a name could not stand, as in `f convex`. So `set`, `all` and `smooth`
are still good names for variables.
"""

from collections.abc import Sequence
from typing import NamedTuple


def _spellings(*lines: str) -> dict[str, str]:
    """Each line is a word, and then its other spellings."""
    return {typed: line.split()[0] for line in lines for typed in line.split()}


SIGNS = {
    "positive": ">",
    "nonnegative": ">=",
    "negative": "<",
    "nonpositive": "<=",
    "nonzero": "!=",
}
RESERVED = _spellings(
    *("real reals", "integer integers int", "vector vectors", "matrix matrices", "symmetric"),
    *("psd PSD semidefinite semi-definite", "definite", "random", "number numbers"),
    *("variable variables", "nonnegative non-negative", "nonzero non-zero", *SIGNS),
)
QUALITIES = _spellings(
    *("sequence sequences", "of", "pd PD spd SPD", "square", "function functions"),
    *("operator operators map mapping", "set sets", "closed", "nonempty non-empty"),
    *("convex", "concave", "strongly", "weakly", "smooth", "Lipschitz lipschitz", "continuous"),
    *("differentiable", "quadratic", "monotone", "maximal maximally", "cocoercive co-coercive"),
    *("nonexpansive non-expansive", "independent", "mutually", "iid i.i.d. i.i.d IID"),
    *("martingale", "supermartingale", "submartingale", "differences difference"),
)
AFTER_HYPHEN = ("smooth", "strongly", "weakly", "Lipschitz", "cocoercive")
_CONNECTIVES = {
    "or": ("OR", "or"),
    **dict.fromkeys(("minimizes", "minimises", "minimize", "minimise"), ("MINIMIZES", "minimizes")),
    **dict.fromkeys(("over", "on"), ("OVER", "over")),
    "with": ("WHERE", "with"),
    "forall": ("FOR", "for all"),
}
_PREFIXES = {"grad": "grad", "nabla": "grad", "subgrad": "subgrad"}
HOW_TO_DECLARE = "declare as in `n integer`, `x vector`, `a sequence`, `f convex` or `X random`"

ENDS = frozenset({"NUMBER", "NAME", "RPAR", "RSQB", "RBAR", "RANGLE", "BANG", "ORDER"})  # operands
JOINTS = frozenset({"COMMA", "AND", "WHERE", "FOR", "COLON"})  # between clauses


class Raw(NamedTuple):
    """A token before its neighbours have been looked at."""

    type: str
    value: str
    at: int


_NOTHING = Raw("AND", ";", -1)


def _is_quality(token: Raw) -> bool:
    return token.type == "WORD" or (token.type == "NAME" and token.value in QUALITIES)


def _constant_start(tokens: Sequence[Raw], text: str) -> int:
    """Where the constant begins, if `tokens` end with that of a quality such as `(2*L)-smooth`."""
    k, depth = len(tokens), 0
    while k:
        k -= 1
        depth += (tokens[k].type == "RPAR") - (tokens[k].type == "LPAR")
        if depth or not k:
            continue
        before, spaced = tokens[k - 1], text[tokens[k].at - 1].isspace()
        if before.type in ("TIMES", "POWER"):
            k -= 1
        elif spaced or before.type not in ("NAME", "NUMBER") or k == 1:
            break
    return k


def marked(text: str, raw: Sequence[Raw]) -> list[Raw]:
    """The tokens, with each word that is special where it stands given its type."""
    done: list[Raw] = []
    related = declaring = (
        False  # the clause so far has a relation; the one before was a declaration
    )
    ahead = list(reversed(raw))
    while ahead:
        token, last = ahead.pop(), done[-1] if done else _NOTHING
        following = ahead[-1] if ahead else _NOTHING
        kind, value, at = token
        closes = last.type in (*ENDS, "BAR", "WORD", "IS") or (
            last.value == ">" and following.type in ("NAME", "NUMBER") and value == "or"
        )
        spaced = text[at - 1 : at].isspace()
        if kind == "NAME" and last.type in ("NAME", "IS") and value in ("a", "an"):
            if _is_quality(following) or (last.type == "IS" and following.type != "SIGN"):
                continue  # `n is a positive integer`
        elif kind == "NAME" and value in _CONNECTIVES and closes and last.type != "BAR":
            kind, value = _CONNECTIVES[value] if spaced else (kind, value)
        elif kind == "NAME" and value in (*_CONNECTIVES, *_PREFIXES) and following.type == "NAME":
            if value in _PREFIXES:
                kind, value = "PREFIX", _PREFIXES[value]
            elif value == "forall" or last.type == "BAR":
                kind, value = _CONNECTIVES[value]
        elif kind == "NAME" and last.type == "FOR" and value in ("all", "every", "each", "any"):
            if following.type in ("NAME", "NUMBER"):
                done[-1] = last._replace(value="for all")
                continue
        elif kind == "NAME" and value in QUALITIES:
            alone = following.type in JOINTS or _is_quality(following)
            goes_on = declaring and last.type in ("COMMA", "AND") and last.value != ";" and alone
            if goes_on or (closes and spaced and last.type != "BAR"):
                kind, value = "WORD", QUALITIES[value]
        elif value == "-" and not related and QUALITIES.get(following.value) in AFTER_HYPHEN:
            after = ahead[-2] if ahead[1:] else _NOTHING
            if last.type in ENDS and (after.type in JOINTS or _is_quality(after)):
                start = _constant_start(done, text)
                done.insert(start, Raw("CONSTANT", "", done[start].at))
                kind, value, at = "WORD", QUALITIES[ahead.pop().value], following.at
        if kind == "FOR" and last.type == "COMMA":
            done.pop()
        if kind in JOINTS:
            declaring, related = last.type == "WORD" and last.value in QUALITIES, False
        related |= kind == "REL"
        done.append(Raw(kind, value, at))
    return done
