"""Sets the spelling of a term in boxes, operator by operator.

An operator's template and a `named` term's label are short fragments of LaTeX, with places for the
boxes of their arguments. All text is escaped and no attribute is copied, so a label cannot bring
markup with it. Only the table of symbols is latex2mathml's: its converter lets markup through.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from latex2mathml.symbols_parser import convert_symbol

from verify.report import boxes
from verify.report.boxes import Box, row, symbol
from verify.terms.printing import PLACE, Spelling, place

_WORDS = r"\\(?:text|operatorname|mathrm)\{[^{}]*\}"
_TOKEN = re.compile(rf"{_WORDS}|\\[a-zA-Z]+|\\.|{PLACE.pattern}|[\d.]{{1,16}}|\S", re.S)
_FUNCTIONS = {
    *(r"\exp", r"\log", r"\ln", r"\min", r"\max", r"\sup", r"\inf", r"\lim", r"\det", r"\arg"),
    r"\Pr",
    *(rf"\{form.format(f)}" for f in ("sin", "cos", "tan") for form in ("{}", "{}h", "arc{}")),
}
_SYMBOLS = {
    **{function: ("plain", function[1:]) for function in _FUNCTIONS},
    **{"\\" + c: ("plain", c) for c in "{}%&#$_"},
    **dict.fromkeys((r"\,", r"\;", r"\:", r"\ ", "~"), ("space", "\N{THIN SPACE}")),
    **{"-": ("sign", "−"), "*": ("sign", "∗"), r"\sim": ("sign", "∼"), r"\cdot": ("sign", "⋅")},
    **{",": ("comma", ","), "'": ("plain", "′"), r"\colon": ("plain", ":"), r"\|": ("plain", "‖")},
    **{r"\sum": ("series", "∑"), r"\prod": ("series", "∏"), r"\int": ("series", "∫")},
}
_IGNORED = {r"\!", r"\big", r"\Big", r"\bigl", r"\bigr"}
_ACCENTS = {
    **{r"\bar": "¯", r"\hat": "ˆ", r"\tilde": "˜", r"\dot": "˙", r"\check": "ˇ", r"\vec": "→"},
    **{r"\overline": "¯", r"\widehat": "ˆ", r"\widetilde": "˜"},
}
_ALPHABETS = {
    **{r"\mathbb": "DOUBLE-STRUCK", r"\mathcal": "SCRIPT", r"\mathscr": "SCRIPT"},
    **{r"\mathbf": "BOLD", r"\boldsymbol": "BOLD ITALIC", r"\mathfrak": "FRAKTUR"},
}
_SCRIPTS = ("_", "^")


def _styled(box: Box, alphabet: str) -> Box:
    """The same letters in one of Unicode's mathematical alphabets, where they have a form there."""
    if box.kind == "row":
        return row(_styled(part, alphabet) for part in box.parts)
    if len(box.text) != 1:
        return box
    name = re.sub(r"^(LATIN|GREEK) |LETTER |LUNATE ", "", unicodedata.name(box.text, ""))
    older = alphabet.replace("FRAKTUR", "BLACK-LETTER")  # ℝ and ℜ were in Unicode before the rest
    for candidate in (f"MATHEMATICAL {alphabet} {name}", f"{older} {name}"):
        try:
            return symbol("plain", unicodedata.lookup(candidate))
        except KeyError:
            continue
    return box


@lru_cache(maxsize=4096)
def _symbol(token: str) -> Box:
    if token in _SYMBOLS:
        return symbol(*_SYMBOLS[token])
    if re.fullmatch(_WORDS, token):
        command, _, words = token[:-1].partition("{")
        if command != r"\text":
            return symbol("plain", re.sub(r"\\[,;]?", "", words))
        pieces = re.findall(r"\s|\S{1,16}", words)
        return row(symbol("space", "\xa0") if w.isspace() else symbol("plain", w) for w in pieces)
    if token.startswith("\\"):
        if (code := convert_symbol(token)) is None:
            raise ValueError(f"{token} is no symbol")
        token = chr(int(code, 16))
    if token in boxes.SIGNS:
        return symbol("sign", token)
    italic = token.isalpha() and not "Α" <= token <= "Ω"
    return symbol("letter" if italic else "number" if token[0].isdigit() else "plain", token)


class _Template:
    """Reads one template from left to right."""

    def __init__(self, template: str, parts: Sequence[Box]) -> None:
        self.ahead = [found[0] for found in _TOKEN.finditer(template)][::-1]
        self.parts = parts

    def next_is(self, *tokens: str) -> bool:
        return bool(self.ahead) and self.ahead[-1] in tokens

    def row(self, closer: str = "") -> Box:
        """All up to `closer`, or to the end."""
        found: list[Box] = []
        leading = True  # a sign here belongs to what follows it, as in -x
        while (closer or self.ahead) and not self.next_is(closer):
            box = self.with_scripts(self.item())
            found.append(symbol("plain", box.text) if box.kind == "sign" and leading else box)
            opens = box.kind in ("sign", "comma") or box.text in ("(", "[", "{", ":")
            leading = opens or (leading and box.kind == "space")
        if closer:
            self.ahead.pop()
        return row(found)

    def with_scripts(self, base: Box) -> Box:
        scripts: dict[str, Box] = {}
        while self.next_is(*_SCRIPTS) and self.ahead[-1] not in scripts:
            mark = self.ahead.pop()
            scripts[mark] = self.item()
        return boxes.scripted(base, *(scripts.get(mark, boxes.NOTHING) for mark in _SCRIPTS))

    def bracket(self) -> str:
        return _symbol(self.ahead.pop()).text.strip(".")

    def item(self) -> Box:
        token = self.ahead.pop()
        if PLACE.fullmatch(token):
            return self.parts[place(token)]
        match token:
            case "{":
                return self.row("}")
            case r"\left":
                return boxes.fenced(self.bracket(), self.row(r"\right"), self.bracket())
            case r"\frac" | r"\tfrac":
                return boxes.fraction(self.item(), self.item())
            case r"\binom":
                return boxes.binomial(self.item(), self.item())
            case r"\sqrt" if not self.next_is("["):
                return boxes.root(self.item())
            case r"\mathrm" | r"\mathit" | r"\operatorname":
                return self.item()
            case "}" | "_" | "^" | r"\right" | r"\sqrt":
                raise ValueError(f"{token} cannot be read here")
        if token in _ACCENTS:
            return boxes.accented(self.item(), _ACCENTS[token])
        if token in _ALPHABETS:
            return _styled(self.item(), _ALPHABETS[token])
        if token in _FUNCTIONS and self.ahead and not self.next_is(r"\left", "(", *_SCRIPTS):
            return symbol("plain", token[1:] + "\N{THIN SPACE}")
        return boxes.NOTHING if token in _IGNORED else _symbol(token)


@lru_cache(maxsize=20_000)
def boxed(spelling: Spelling) -> Box:
    """Raises ValueError or IndexError for a label that cannot be read."""
    return _Template(spelling.template, list(map(boxed, spelling.parts))).row()
