"""The draft claims file: each theorem beside its prose, for a person to confirm and then run."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import TypedDict

from verify.errors import BadInput
from verify.scan.document import Formula, Theorem
from verify.scan.steps import LONGEST
from verify.text.latex.lexer import source_of
from verify.text.latex.pasted import symbols_of
from verify.text.notation import plain

PROSE = 3000  # characters that are kept of one theorem
_RELATION = re.compile(r"[<>=]| in ")
_HOW_TO_USE = """\
#
# The hypotheses of a theorem live in its prose, so no claim here runs until you confirm it. Check
# the formula against the prose above it. Turn each line that starts with ? into a condition, or
# delete it. Delete the claims that you do not want, and give this file to `verify run`.
"""


class Statement(TypedDict):
    """`claim` is the last relation that is displayed, or else the last; None if it was not read."""

    kind: str
    label: str
    file: str
    line: int
    prose: str
    claim: str | None
    unread: str  # why there is no claim
    conditions: list[str]  # the other relations, which may be hypotheses
    open: list[str]  # the symbols of the claim


def _plain(formula: Formula) -> str:
    if len(formula.tokens) > LONGEST:
        raise BadInput(f"the formula is too long: the limit is {LONGEST} tokens")
    return plain([f"${source_of(formula.tokens)}$"])[0]


def _relations(formulas: Sequence[Formula]) -> Iterator[str]:
    for formula in formulas:
        try:
            if _RELATION.search(text := _plain(formula)):
                yield text
        except BadInput:
            continue


def statement(theorem: Theorem) -> Statement:
    comparing = re.compile(r"[<>=]|\\[lg]eq?(slant)?\b")
    candidates = [f for f in theorem.formulas if comparing.search(source_of(f.tokens))]
    main = max(candidates[::-1], key=lambda formula: formula.displayed, default=None)
    claim, unread, names = None, "it states no equation or inequality", []
    if main:
        try:
            claim, unread = _plain(main), ""
            names = symbols_of(claim)
        except BadInput as cause:
            unread = str(cause)
    return Statement(
        kind=theorem.kind,
        label=theorem.label,
        file=theorem.start.file,
        line=theorem.start.line,
        prose=" ".join("".join(theorem.latex).split())[:PROSE],
        claim=claim,
        unread=unread,
        conditions=[*dict.fromkeys(_relations([f for f in theorem.formulas if f is not main]))],
        open=names,
    )


def _comment(words: str) -> Iterator[str]:
    printable = "".join(c if c.isprintable() else " " for c in words)
    return (f"# {line}" for line in textwrap.wrap(printable, 98))


def _lines(number: int, s: Statement) -> Iterator[str]:
    place = f"{s['file']}:{s['line']}"
    yield from ("", *_comment(f"{s['kind'].capitalize()} at {place}"), *_comment(s["prose"]))
    if s["claim"] is None:
        yield from _comment(f"No claim was drafted: {s['unread']}")
        return
    name = re.sub(r"\W+", "_", s["label"] or s["kind"], flags=re.ASCII)[:60]
    marks = [*s["conditions"], *(f"{symbol}: what is it?" for symbol in s["open"])]
    yield from ("[[claim]]", f'id = "{name}_{number}"', f"cites = {_quoted(place)}")
    yield from (f"claim = {_quoted(s['claim'])}", "where = [")
    yield from (f"    {_quoted('? ' + mark)}," for mark in marks or ["is the formula right?"])
    yield "]"


def _quoted(text: str) -> str:
    return json.dumps("".join(c if c.isprintable() else " " for c in text), ensure_ascii=False)


def draft(statements: Sequence[Statement]) -> str:
    lines = (line for k, s in enumerate(statements, 1) for line in _lines(k, s))
    return _HOW_TO_USE + "".join(f"{line}\n" for line in lines)
