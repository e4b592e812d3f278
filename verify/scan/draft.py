"""The draft claims file: each theorem beside its prose, for a person to confirm and then run."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from verify.errors import BadInput
from verify.scan.document import Theorem
from verify.scan.steps import LONGEST
from verify.text.claims import claim_from_text
from verify.text.latex.pasted import symbols_of
from verify.text.notation import plain
from verify.text.words import QUALITIES, RESERVED

PROSE = 3000  # characters that are kept of one theorem
MOST = 40  # relations that are kept of one theorem
_SIGN = r"[<>=]|\\(?:[lg]eq?(?:slant)?|(?:prec|succ)(?:eq)?)(?![a-z])"
_COMPARISON = re.compile(rf"[^$\s&].*(?:{_SIGN})")
_RELATION = re.compile(rf"[^$\s&].*(?:{_SIGN}|\\(?:in|sim|neq?)(?![a-z]))")
_LEFT_SIDE = re.compile(rf"[\s&]*+(?!{_SIGN}|[-+]|\\q?quad|\\cdot|\\times|\\forall)")
_ROWS = re.compile(r"\\\\(?!\[)|(?:\\q?quad\s*)*\\text\{\s*and\s*\}(?:\s*\\q?quad)*")
_MARKUP = re.compile(r"\\[A-Za-z]+|\\.|[{}~]")
_SUPPOSING = re.compile(
    r"\b(?:for(?: all| any| every| each| some)?|if|when(?:ever)?|where|with|let|define|put|given"
    r"|(?:suppose|assume|provided|such)(?: that)?|as long as)[\s:]*$",
    re.IGNORECASE,
)
_OPENING = re.compile(r"\b(?:For|If|When|Given|[Tt]hen,? for)\b[\w ]*$")
_WORD = rf"(?:\$[^$]+\$-)?(?:{'|'.join(map(re.escape, {*RESERVED, *QUALITIES} - {'of'}))})(?![\w-])"
_DECLARATION = re.compile(
    rf"(?P<subject>\$[^$]+\$)(?: (?:be|is|are)(?: an?)?(?P<words>(?:,?(?: and)? {_WORD})+))?"
    r"(?:,? tak(?:es?|ing) values? in (?P<range>\$[^$]+\$))?"
)
_HOW_TO_USE = """\
#
# The hypotheses of a theorem live in its prose, so no claim here runs until you confirm it. Check
# the formula against the prose above it. Turn each line that starts with ? into a condition, or
# delete it. Delete the claims that you do not want, and give this file to `verify run`.
"""


class Statement(TypedDict):
    """Its formulas are LaTeX with the macros expanded, so that they are read as a paste is."""

    kind: str
    label: str
    file: str
    line: int
    prose: str
    claim: str | None  # its last conclusion, if the notation of that is known
    others: list[str]  # its other conclusions
    conditions: list[str]  # the relations and declarations that may be hypotheses
    echo: str  # how the claim is understood with all of these
    unread: str  # or why it is not
    open: list[str]  # the symbols of the claim


class _Said(NamedTuple):
    latex: str
    displayed: bool
    supposed: bool  # the words before it introduce a hypothesis


def _relations(theorem: Theorem) -> Iterator[_Said]:
    formulas, words, supposed, opening = iter(theorem.formulas), "", False, False
    for piece in theorem.latex:
        if not (piece.startswith("$") and piece[1:]):
            words += piece
            continue
        formula, words = next(formulas), _MARKUP.sub(" ", words).strip()
        if words not in ("and", ",", ", and"):
            supposed, opening = bool(_SUPPOSING.search(words)), bool(_OPENING.search(words))
        elif words == "," and opening:  # as in "For x > 0, log x < x"
            supposed = False
        if len(formula.tokens) <= LONGEST and _RELATION.search(piece):
            rows = _ROWS.split(latex := piece[1:-1].strip())
            whole = not all(_COMPARISON.search(row) and _LEFT_SIDE.match(row) for row in rows)
            for row in [latex] if whole else rows:
                yield _Said(f"${row.strip()}$", formula.displayed, supposed)
        words = ""


def _declarations(prose: str) -> Iterator[tuple[str, str]]:
    """Such as `$f$ be a convex function`, each with the formula that it is about."""
    parts = enumerate(prose.split("$"))
    prose = "$".join(part if k % 2 else _MARKUP.sub(" ", part) for k, part in parts)
    for found in _DECLARATION.finditer(" ".join(prose.split())):
        if found["words"]:
            verb = "are" if "," in found["subject"] else "is"
            yield f"{found['subject']} {verb}{found['words']}", found["subject"]
        if found["range"]:
            yield f"{found['subject']} in {found['range']}", found["subject"]


def _is_known(condition: str) -> bool:
    try:
        return bool(plain(["0 = 0", condition]))
    except BadInput:
        return False


def statement(theorem: Theorem) -> Statement:
    prose = " ".join("".join(theorem.latex).split())[:PROSE]
    said, declared = [*_relations(theorem)][:MOST], dict(_declarations(prose))
    comparisons = [
        s for s in said if _COMPARISON.search(s.latex) and (s.displayed or not s.supposed)
    ]
    main = max(comparisons[::-1], key=lambda s: (not s.supposed, s.displayed), default=None)
    others = [s.latex for s in comparisons if s is not main and s.displayed and not s.supposed]
    taken = {*others, *declared.values(), main and main.latex}
    conditions = [*declared, *dict.fromkeys(s.latex for s in said if s.latex not in taken)]
    claim, echo, unread, names = None, "", "it concludes no equation or inequality", []
    if main:
        try:
            names = symbols_of(plain([main.latex, *filter(_is_known, conditions)])[0])
            claim = main.latex
            echo, unread = claim_from_text(claim, conditions).echo, ""
        except BadInput as cause:
            unread = str(cause)
    return Statement(
        kind=theorem.kind,
        label=theorem.label,
        file=theorem.start.file,
        line=theorem.start.line,
        prose=prose,
        claim=claim,
        others=others,
        conditions=conditions,
        echo=echo,
        unread=unread,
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
    yield from _comment(f"Read as: {s['echo']}" if s["echo"] else f"Not read yet: {s['unread']}")
    name = re.sub(r"\W+", "_", s["label"] or s["kind"], flags=re.ASCII)[:60]
    marks = [*s["conditions"], *(f"{symbol}: what is it?" for symbol in s["open"])]
    for k, claim in enumerate([s["claim"], *s["others"]]):
        suffix = f"_{k + 1}" if k else ""
        yield from ("[[claim]]", f'id = "{name}_{number}{suffix}"', f"cites = {_quoted(place)}")
        yield from (f"claim = {_quoted(claim)}", "where = [")
        yield from (f"    {_quoted('? ' + mark)}," for mark in marks or ["is the formula right?"])
        yield "]"


def _quoted(text: str) -> str:
    """In single quotes, TOML keeps a backslash as it is."""
    text = "".join(c if c.isprintable() else " " for c in text)
    if "\\" not in text or "'''" in text or text.endswith("'"):
        return json.dumps(text, ensure_ascii=False)
    return f"'''{text}'''" if "'" in text else f"'{text}'"


def draft(statements: Sequence[Statement]) -> str:
    lines = (line for k, s in enumerate(statements, 1) for line in _lines(k, s))
    return _HOW_TO_USE + "".join(f"{line}\n" for line in lines)
