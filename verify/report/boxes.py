"""A formula as nested boxes. Each has its MathML and a rough width, by which lines are broken."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

SIGNS = "+−±×⋅∘∗=<>≤≥≠≈≲∈∉⊂⊆∼↦→←⇒⪯≺∧∨∩∪⊗∣:"  # these have space on both sides
SCRIPT = 0.75  # the size of a script, against that of its base
_NARROW = "()[]|,.;:′!⟨⟩⌊⌋⌈⌉\xa0\N{THIN SPACE}"
_TAGS = {"letter": "mi", "number": "mn", "sign": "mo", "comma": "mo", "series": "mo"}
_SPACED = re.compile(f"<mo>([{SIGNS},]|&[lg]t;)</mo>")


@dataclass(frozen=True, eq=False)
class Box:
    """`kind` is that of a `symbol`, or the name of the function below that made the box."""

    kind: str
    markup: str  # of a row, several elements
    width: float  # in ems
    tall: bool = False  # whether brackets round it should grow
    parts: tuple[Box, ...] = ()
    text: str = ""  # of a symbol

    @property
    def element(self) -> str:
        return f"<mrow>{self.markup}</mrow>" if self.kind == "row" else self.markup


def symbol(kind: str, text: str) -> Box:
    """A `letter` is italic and `plain` is upright. The other kinds are `number`, `sign`, `comma`,
    `space` and `series`, which is a ∑ or a ∏."""
    tag = _TAGS.get(kind, "mtext")
    width = sum(0.35 if c in _NARROW else 0.7 if c.isupper() else 0.55 for c in text)
    width += {"sign": 0.8, "comma": 0.1, "series": 1.1}.get(kind, 0)
    markup = f"<{tag}>{escape(text, quote=False)}</{tag}>"
    return Box(kind, markup, width, tall=kind == "series", text=text)


def row(boxes: Iterable[Box]) -> Box:
    parts = tuple(box for box in boxes if box.markup)
    if len(parts) == 1:
        return parts[0]
    # Upright text that stands side by side is one element.
    markup = "\0".join(box.markup for box in parts).replace("</mtext>\0<mtext>", "")
    width, tall = sum(box.width for box in parts), any(box.tall for box in parts)
    return Box("row", markup.replace("\0", ""), width, tall, parts)


NOTHING = row([])


def fenced(opener: str, inside: Box, closer: str) -> Box:
    parts = symbol("plain", opener), inside, symbol("plain", closer)
    if not inside.tall:
        return row(parts)
    first, last = (f"<mo>{escape(end)}</mo>" for end in (opener, closer))
    markup = f"<mrow>{first}{inside.markup}{last}</mrow>"
    return Box("fenced", markup, inside.width + 1.2, True, parts)


def bracket(text: str) -> Box:
    """One that is parted from its mate, and so cannot take its size from what they hold."""
    markup = f"<mrow><mo minsize=1.9em maxsize=1.9em>{escape(text)}</mo><mspace/></mrow>"
    return Box("bracket", markup, 0.6, tall=True)


def fraction(top: Box, bottom: Box) -> Box:
    markup = f"<mfrac>{top.element}{bottom.element}</mfrac>"
    return Box("fraction", markup, max(top.width, bottom.width) + 0.3, True, (top, bottom))


def binomial(top: Box, bottom: Box) -> Box:
    markup = f"<mfrac linethickness=0>{top.element}{bottom.element}</mfrac>"
    return fenced("(", Box("binomial", markup, max(top.width, bottom.width), True), ")")


def root(inside: Box) -> Box:
    return Box("root", f"<msqrt>{inside.markup}</msqrt>", inside.width + 1, inside.tall, (inside,))


def accented(base: Box, mark: str) -> Box:
    tag = "mover" if mark == "→" else "mover accent=true"  # a smaller arrow
    markup = f"<{tag}>{base.element}<mtext>{mark}</mtext></mover>"
    return Box("accented", markup, base.width, base.tall)


def scripted(base: Box, below: Box = NOTHING, above: Box = NOTHING) -> Box:
    if not (below.markup or above.markup):
        return base
    if base.kind == "row" and base.parts and base.parts[-1].kind == "scripted":  # such as ‖x‖₂
        return row([*base.parts[:-1], scripted(base.parts[-1], below, above)])
    if base.kind == "scripted" and not below.markup and not base.parts[2].markup:
        base, below, _ = base.parts  # the square of x₀ stands over its 0
    low, high = ("under", "over") if base.kind == "series" else ("sub", "sup")
    tag = "m" + low * bool(below.markup) + high * bool(above.markup)
    scripts = "".join(script.element for script in (below, above) if script.markup)
    scripts = _SPACED.sub(r"<mtext>\1</mtext>", scripts)  # a sign takes no space in a script
    width = base.width + SCRIPT * max(below.width, above.width)
    markup = f"<{tag}>{base.element}{scripts}</{tag}>"
    return Box("scripted", markup, width, base.tall, (base, below, above))
