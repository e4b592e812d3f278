"""Typed text as tokens: one spelling for each symbol, bars paired, unwritten products marked.

`tokens` cuts plain text. Any other notation can make its own `Raw` tokens, and call `arranged`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from lark import Token

from verify.errors import BadInput
from verify.text.limits import BRACKETS, LENGTH
from verify.text.names import NAME, is_symbol, suggestion
from verify.text.unsupported import advice_on_word
from verify.text.words import ENDS, HOW_TO_DECLARE, JOINTS, QUALITIES, RESERVED, Raw, marked

DECIMAL_COMMA = "this comma may be a decimal mark: write a point (0.5), or a space after the comma"

# Each line: the type of a token, its value, and its other spellings.
_SPELLINGS = (
    *("REL <= ≤ ⩽ ≦", "REL >= ≥ ⩾ ≧", "REL <", "REL >", "REL == = :=", "REL != ≠"),
    *("REL ⪯ ≼", "REL ⪰ ≽", "REL ≺", "REL ≻", "TILDE ~ ∼"),
    *("SIGN +", "SIGN - − –", "TIMES * · × ⋅ ∙ ∗", "TIMES / ÷ ∕", "POWER ^ **", "BANG !"),
    *("LPAR (", "RPAR )", "LSQB [", "RSQB ]", "BAR |", "ROOT √", "DOTS .. ... …"),
    *("COMMA ,", "AND and ∧ && &", "AND ;", "OR ∨", "IN in ∈", "IS is are", "COLON :"),
    *("WHERE where", "FOR for", "NAME T ⊤", "NAME pi π", "NAME inf ∞ oo infinity"),
    *("NAME R ℝ", "NAME Z ℤ", "NAME N ℕ", "NAME E 𝔼", "NAME P ℙ"),
)
_SYMBOLS = {s: (line[0], line[1]) for line in map(str.split, _SPELLINGS) for s in line[1:]}
_SYMBOLS |= {typed: ("WORD", word) for typed, word in RESERVED.items()}
_SYMBOLS |= {"∀": ("FOR", "for all"), "∇": ("PREFIX", "grad"), "∂": ("PREFIX", "subgrad")}
_SYMBOLS |= dict.fromkeys(("such that", "s.t."), ("WHERE", "with"))
_SHORTHAND = {"‖": "||", "∥": "||", "⌊": "floor(", "⌈": "ceil(", "⟨": "dot(", "ᵀ": "^T"}
_SHORTHAND |= dict.fromkeys("⌋⌉⟩", ")")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏᵐᵖᵗˣʸᵈ"
_LOWERED = str.maketrans(_RAISED + "₁₂", "0123456789+-()nikmptxyd12")
_TOKEN = re.compile(
    r"(?P<NUMBER>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    r"|non-negative|non-zero|semi-definite|such that\b|s\.t\.(?!\.)"
    rf"|(?P<NAME>non-empty|non-expansive|co-coercive|i\.i\.d\.?|{NAME})|(?P<RAISED>[{_RAISED}]+)"
    r"|(?P<ORDER>(?<=[|‖∥])(?:_(?:[0-9]+\.[0-9]+|\w+|∞)|[₁₂]))"
    r"|[<>=!:]=|\*\*|&&|\.\.\.?|[^\s\u200b\ufeff]",
    re.ASCII,
)
_STARTS = frozenset({"NUMBER", "NAME", "LPAR", "LBAR", "LANGLE", "ROOT", "PREFIX"})  # of an operand
AVERAGES = ("E", "Var", "P", "Pr")


class Piece(Token):
    """A token that knows the text from which it was cut."""

    source: str
    at: int

    @classmethod
    def of(cls, kind: str, value: str, source: str, at: int) -> "Piece":
        piece = cls(kind, value)
        piece.source, piece.at = source, at
        return piece

    @property
    def is_name(self) -> bool:
        """As the p of `||x||_p` is too."""
        return self.type == "NAME" or (self.type == "ORDER" and self[:1].isalpha())

    @property
    def spaced(self) -> bool:
        return self.source[self.at - 1 : self.at].isspace()

    @property
    def splits_digits(self) -> bool:
        return bool(re.fullmatch(r"\d,\d", self.source[max(self.at - 1, 0) : self.at + 2]))

    def refuse(self, cause: str) -> NoReturn:
        start, end = max(self.at - 20, 0), self.at + 20
        excerpt = "…" * (start > 0) + self.source[start:end] + "…" * (end < len(self.source))
        cause = re.sub(r"`([^`]{40})[^`]{4,}`|`[^`]*`", _shortened, cause)
        line = f"column {self.at + 1} of `{excerpt}`: {cause}"
        raise BadInput("".join(c if c.isprintable() else " " for c in line))


def _shortened(quoted: re.Match[str]) -> str:
    return f"`{quoted[1]}…`" if quoted[1] else quoted[0]


def _cut(text: str) -> Iterator[Raw]:
    for found in _TOKEN.finditer(text):
        typed, at = found[0], found.start()
        if typed in _SYMBOLS:
            yield Raw(*_SYMBOLS[typed], at)
        elif typed in _SHORTHAND:
            yield from (token._replace(at=at) for token in _cut(_SHORTHAND[typed]))
        elif found.lastgroup == "RAISED":
            yield from (token._replace(at=at) for token in _cut(f"^({typed.translate(_LOWERED)})"))
            if re.match(r"\s*(\^|\*\*|!(?!=)|\[)", text[found.end() :]):
                yield Raw("STRAY", typed, at)
        elif found.lastgroup == "ORDER":
            yield Raw("ORDER", typed.translate(_LOWERED).lstrip("_").replace("∞", "inf"), at)
        elif not typed.isspace():
            yield Raw(found.lastgroup or "STRAY", typed.replace("−", "-"), at)


def _ellipses(raw: Sequence[Raw]) -> list[Raw]:
    """`1, ..., n` and `1, 2, ..., n` as `1..n`, and `0, 1, 2, ...` as `0..inf`."""
    done: list[Raw] = []
    for token, after in zip(raw, [*raw[1:], None]):
        if token.type == "DOTS" and done and done[-1].type == "COMMA":
            done.pop()
            while [t.type for t in done[-3:]] == ["NUMBER", "COMMA", "NUMBER"]:
                before, last = done[-3].value, done[-1].value
                if not (before.isdigit() and len(before) < 9 and last == str(int(before) + 1)):
                    break
                del done[-2:]
            done.append(token)
            if after is None or after.type in ("AND", "RPAR", "COLON"):
                done.append(Raw("NAME", "inf", token.at))
        elif not (token.type == "COMMA" and done and done[-1].type == "DOTS"):
            done.append(token)
    return done


def _same_level(raw: Sequence[Raw], start: int) -> Iterator[int]:
    """The places after `start` that are in no further bracket, as far as its own bracket goes."""
    depth = 0
    for k in range(start + 1, len(raw)):
        depth += (raw[k].type in ("LPAR", "LSQB")) - (raw[k].type in ("RPAR", "RSQB"))
        if depth < 0:
            return
        if depth == 0:
            yield k


def _opens_angle(text: str, raw: Sequence[Raw], start: int, lone: bool) -> bool:
    """Whether a `<` after an operand begins `<x, y>`, and not `0 < x, y > 0`. A `lone` relation is
    one that no other can follow."""
    stops = (k for k in _same_level(raw, start) if raw[k].type in ("REL", *JOINTS))
    comma, end = next(stops, None), next(stops, None)
    if comma is None or end is None or raw[comma].type != "COMMA":
        return False
    after = raw[end + 1] if raw[end + 1 :] else Raw("", "", 0)
    tight = not (text[raw[start].at + 1].isspace() or text[raw[end].at - 1].isspace())
    if raw[end].value != ">":
        return raw[end].value == ">=" and lone and tight
    if after.type == "SIGN":
        return lone or (tight and (after.value == "+" or text[after.at + 1 :][:1].isspace()))
    return lone or after.type not in (*_STARTS, "BAR")


@dataclass
class _Bracket:
    """What has been met since a bracket opened."""

    opener: Piece | None
    averages: bool = False  # it is that of E, Var or P, where a bar may mean "given"
    bars: list[Piece] = field(default_factory=list)
    commas: list[Piece] = field(default_factory=list)

    def close(self) -> None:
        if self.bars:
            self.bars[-1].refuse("this bar is never closed: write |x| or abs(x)")
        spaced = any(comma.source[comma.at + 1 : comma.at + 2].isspace() for comma in self.commas)
        for comma in self.commas:
            if comma.splits_digits and (spaced or self.opener is None):
                comma.refuse(DECIMAL_COMMA)


def _check_product(left: Piece, right: Piece) -> None:
    """Refuse two operands side by side, unless they can only be a product."""
    for word in (left, right):
        if word.type == "NAME" and (advice := advice_on_word(word)):
            word.refuse(advice)
    if right.type == "NUMBER":
        right.refuse(f"no operator stands between `{left}` and `{right}`: write * or ^")
    if left.type == "RBAR" and right.type != "LBAR":
        right.refuse("the bars can be paired in two ways: write * after a closing bar, or abs(…)")
    called = right.source[right.at + len(right) :].startswith(("(", "["))
    for word in [left] + [right] * (right.spaced and not called):
        if word.type == "NAME" and not is_symbol(word):
            word.refuse(_on_stray_word(word, operand_follows=word is left))


def _on_stray_word(word: Piece, operand_follows: bool) -> str:
    if operand_follows:
        return f"`{word}` is not understood here: write a function as sin(x), and a product with *"
    hint = suggestion(word, [*RESERVED, *QUALITIES])
    return f"`{word}` is not understood here{hint}: write a product with *, or {HOW_TO_DECLARE}"


class _Arranger:
    """Pairs bars and angles, checks brackets, and puts in the sign of each unwritten product."""

    def __init__(self, text: str, raw: Sequence[Raw], is_claim: bool) -> None:
        self.text, self.raw, self.lone = text, raw, is_claim
        self.pieces: list[Piece] = []
        self.brackets = [_Bracket(None)]
        self.has_factorial = any(token.type == "BANG" for token in raw)

    def _type(self, k: int, last: str) -> str:
        """That of a token which has several uses."""
        (kind, value, _), inside = self.raw[k], self.brackets[-1]
        if kind == "BAR" and last in ENDS:
            later = (self.raw[j].type for j in _same_level(self.raw, k))
            given = inside.averages and not inside.bars and "BAR" not in later
            return "GIVEN" if given else "RBAR" if inside.bars else "LBAR"
        if value in (">", ">=") and inside.opener is not None and inside.opener.type == "LANGLE":
            return "RANGLE"
        lone = self.lone and inside.opener is None
        if value == "<" and (last not in ENDS or _opens_angle(self.text, self.raw, k, lone)):
            return "LANGLE"
        return "LBAR" if kind == "BAR" else kind

    def _take(self, k: int) -> None:
        (_, value, at), inside = self.raw[k], self.brackets[-1]
        last = self.pieces[-1].type if self.pieces else ""
        piece = Piece.of(kind := self._type(k, last), value, self.text, at)
        if value == "!=" and last in ENDS and not piece.spaced and self.has_factorial:
            piece.refuse("this `!` may be a factorial: write `n! = …` or `n != …`")
        if kind == "RBAR":
            inside.bars.pop()
        elif kind in ("LBAR", "COMMA"):
            (inside.bars if kind == "LBAR" else inside.commas).append(piece)
        elif kind in ("LPAR", "LSQB", "LANGLE"):
            self.brackets.append(_Bracket(piece, last == "NAME" and self.pieces[-1] in AVERAGES))
            if len(self.brackets) > BRACKETS + 1:
                piece.refuse(f"brackets are nested too deeply: the limit is {BRACKETS}")
        elif kind in ("RPAR", "RSQB", "RANGLE"):
            if inside.opener is None:
                piece.refuse("this bracket closes nothing: remove it, or open one before")
            self.brackets.pop().close()
        self.lone &= kind not in ("WHERE", "FOR")
        if last in ENDS and kind in _STARTS and (last, kind) != ("NAME", "LPAR"):
            _check_product(self.pieces[-1], piece)
            self.pieces.append(Piece.of("TIMES", "", self.text, at))
        self.pieces.append(piece)
        if kind == "RANGLE" and value == ">=":  # as in <x, y>=0
            self.pieces.append(Piece.of("REL", "==", self.text, at + 1))

    def arranged(self) -> list[Piece]:
        for k in range(len(self.raw)):
            self._take(k)
        if (opener := self.brackets[-1].opener) is not None:
            opener.refuse("this bracket is never closed: add its partner")
        self.brackets[-1].close()
        return self.pieces


def arranged(text: str, raw: Sequence[Raw], is_claim: bool = False) -> list[Piece]:
    """What the parser takes. `text` is the source at which refusals point."""
    return _Arranger(text, marked(text, _ellipses(raw)), is_claim).arranged()


def tokens(text: str, is_claim: bool = False) -> list[Piece]:
    if len(text) > LENGTH:
        raise BadInput(f"a formula of {len(text)} characters is too long: the limit is {LENGTH}")
    return arranged(text, list(_cut(text)), is_claim)
