"""Formulas as MathML that breaks across lines.

A browser breaks no line inside a `math` element. So a wide formula is set as groups within groups,
which follow its term: a group moves to the next line whole, and breaks inside only if no line can
hold it. A wide fraction or root is drawn by the style sheet, so that what it holds can break too.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from typing import Any

from markupsafe import Markup

from verify.report import boxes
from verify.report.boxes import Box, row
from verify.report.spellings import boxed
from verify.terms.printing import STATEMENT, Spelling, in_print, strength_of

# Widths, in ems. The narrowest line, in a derivation on a phone, has about 20.
WIDEST = 13  # of what is kept in one element
SLIGHT = 3.5  # of a sign, some brackets or a factor, which should not be left alone on a line

# One `math` element; finished HTML; or a group, which may break between its pieces.
Piece = Box | str | list["Piece"]


def _html(piece: Piece) -> str:
    if isinstance(piece, Box):
        spaced = piece.markup.startswith(("<mo>+", "<mo>−"))  # it continues the line before
        return f"<math>{piece.markup.replace('<mo>', '<mo form=infix>', int(spaced))}</math>"
    if isinstance(piece, str):
        return piece
    return f"<span class=group>{''.join(map(_html, piece))}</span>"


def _joined(left: Piece, right: Piece) -> Piece:
    """One after the other, with no break between them if there is room for that."""
    match left, right:
        case Box(), Box():
            slight = min(left.width, right.width) < SLIGHT
            if left.width + right.width <= WIDEST + SLIGHT * slight:
                return row([left, right])
        case Box(), [first, *rest]:
            return [_joined(left, first), *rest]
        case [*rest, last], Box():
            return [*rest, _joined(last, right)]
        case (Box(width=width), str()) | (str(), Box(width=width)) if width < SLIGHT:
            return f"<span class=tied>{_html(left)}{_html(right)}</span>"
    return [left, right]


def _is_prose(box: Box) -> bool:
    return box.kind == "row" and all(part.kind in ("plain", "space") for part in box.parts)


def _stretches(parts: tuple[Box, ...]) -> Iterator[list[Box]]:
    """A row, cut before each sign and after each comma or space. A sign stays with what follows."""
    stretch: list[Box] = []
    for box in (word for part in parts for word in (part.parts if _is_prose(part) else [part])):
        ink = [earlier.kind for earlier in stretch if earlier.kind != "space"]
        paused = stretch and stretch[-1].kind in ("comma", "space") and box.kind != "space"
        if (paused or box.kind == "sign") and ink and ink[-1] != "sign":
            yield stretch
            stretch = []
        stretch.append(box)
    yield stretch


def _broken_row(parts: tuple[Box, ...]) -> Piece:
    pieces: list[Piece] = []
    for stretch in _stretches(parts):
        piece = reduce(_joined, map(_broken, stretch))
        if pieces and isinstance(pieces[-1], Box) and pieces[-1].width < SLIGHT:
            piece = _joined(pieces.pop(), piece)
        pieces.append(piece)
    return pieces if pieces[1:] else pieces[0]


def _broken_scripts(base: Box, below: Box, above: Box) -> Piece:
    """The scripts of a wide base go on its closing bracket. Wide scripts follow their base."""
    if boxes.SCRIPT * max(below.width, above.width) > WIDEST - SLIGHT:
        scripts = zip(("below", "above"), (below, above))
        drawn = (f"<span class={at}>{_html(_broken(s))}</span>" for at, s in scripts if s.markup)
        return reduce(_joined, drawn, _broken(base))
    if base.kind not in ("row", "fenced"):
        return _joined(_broken(base), boxes.scripted(boxes.NOTHING, below, above))
    *rest, last = _opened(base)
    return _broken_row((*rest, boxes.scripted(last, below, above)))


def _opened(box: Box) -> tuple[Box, ...]:
    """The parts of a row, or of what is fenced."""
    if box.kind == "row":
        return box.parts
    opener, inside, closer = box.parts
    return boxes.bracket(opener.text), inside, boxes.bracket(closer.text)


def _broken(box: Box) -> Piece:
    match box.kind if box.width > WIDEST else "narrow":
        case "row" | "fenced":
            return _broken_row(_opened(box))
        case "scripted":
            return _broken_scripts(*box.parts)
        case "fraction":
            top, bottom = (f"<span>{_html(_broken(part))}</span>" for part in box.parts)
            return f"<span class=fraction>{top}<span class=unseen>over</span>{bottom}</span>"
        case "root":
            inside = _html(_broken(box.parts[0]))
            return f"<span class=root><span class=unseen>the root of</span>{inside}</span>"
    return box


@lru_cache(maxsize=20_000)
def _typeset(spelling: Spelling) -> Markup:
    return Markup(_html(_broken(boxed(spelling))))


def _spelling(formula: Mapping[str, Any], least: int) -> Spelling:
    if "term" in formula:
        return in_print(formula["term"], least)
    whole = Spelling(formula["latex"])  # a file of release 0.1 has no terms: this is one long label
    loose = strength_of(formula["text"]) < least
    return Spelling(r"\left(#1\right)", (whole,)) if loose else whole


def math(formula: Mapping[str, Any], least: int = STATEMENT) -> Markup:
    """A formula of a finding, in brackets if it holds together less tightly than `least`. If a
    label in it cannot be read, its text is shown."""
    try:
        return _typeset(_spelling(formula, least))
    except (IndexError, ValueError, RecursionError):
        return Markup("<code>{}</code>").format(formula["text"])
