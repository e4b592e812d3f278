"""The formulas of a manuscript with the prose around them, and its theorems."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from verify.text.latex.lexer import Stream, Token, source_of

_DISPLAY = re.compile(
    r"begin ((?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath"
    r"|IEEEeqnarray)\*?)"
)
_OUTSIDE_FORMULAS = re.compile(rf"{_DISPLAY.pattern}|\\\[|(begin|end) (proof|document)")
_RESULT = re.compile(r"theorem|thm|lem|prop(?!erty)|cor|claim|fact", re.IGNORECASE)
_PREMISE = re.compile(r"assum|def|hypoth|condition|algorithm|exercise|problem", re.IGNORECASE)
NOTES = 20  # displays that are named as never closed
CONTEXT = 300  # tokens of prose that are kept on each side of a formula


@dataclass
class Formula:
    tokens: list[Token]
    environment: str  # `$` within a line
    before: str  # the prose since the display before it
    premise: bool  # whether it stands in an assumption, a definition or the like
    after: str = ""

    @property
    def displayed(self) -> bool:
        return self.environment != "$"


@dataclass
class Theorem:
    """Also a lemma, a proposition and so on."""

    kind: str
    start: Token
    label: str = ""
    latex: list[str] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)


def _typed(tokens: Sequence[Token]) -> Iterator[Token]:
    """With `\\begin` and `\\end` as LaTeX has them, which `Source` joins to their names."""
    for token in tokens:
        verb, _, name = token.text.partition(" ")
        if verb in ("begin", "end"):
            yield from map(token.saying, ("\\" + verb, "{", name, "}"))
        else:
            yield token


def _opened(opener: str, rest: Stream) -> tuple[str, str] | None:
    """The environment of the formula that `opener` begins, if it begins one, and its closer."""
    if display := _DISPLAY.fullmatch(opener):
        if display[1].startswith(("alignat", "IEEE")):
            rest.argument()
        return display[1], f"end {display[1]}"
    if opener == "$" and rest.peek() == "$":
        rest.take()
        return "displaymath", "$"
    return {r"\[": ("displaymath", r"\]"), "$": ("$", "$"), r"\(": ("$", r"\)")}.get(opener)


def _inside(rest: Stream, closer: str) -> list[Token] | None:
    """The tokens up to the closer, or None if it does not come before the next display or proof.
    So one stray dollar sign or brace does not cost the rest of the manuscript."""
    taken, depth = list[Token](), 0
    while rest and not _OUTSIDE_FORMULAS.fullmatch(rest.peek()):
        token = rest.take()
        if token.text == closer and (closer != "$" or not depth):  # $ may nest, within \text{}
            return taken
        if (depth := depth + (token.text == "{") - (token.text == "}")) < 0 and closer == "$":
            return None
        taken.append(token)
    return None


class Document:
    def __init__(self, tokens: Sequence[Token], titles: Mapping[str, str]) -> None:
        self.formulas: list[Formula] = []
        self.theorems: list[Theorem] = []
        self.notes: list[str] = []
        self._titles = titles
        self._environments: list[str] = []
        self._theorem: Theorem | None = None
        self._prose: list[Token] = []
        self._display: Formula | None = None
        rest = Stream(tokens)
        while rest:
            token = rest.take()
            if opened := _opened(token.text, rest):
                self._formula(token, *opened, rest)
            elif token.text.startswith(("begin ", "end ")):
                self._environment(token)
            elif token.text == r"\label" and self._theorem:
                label = rest.name()
                self._theorem.label = self._theorem.label or label
            else:
                self._prose.append(token)
                if self._theorem:
                    self._theorem.latex.append(token.text + " " * token.text[1:].isalpha())
        self._end_prose()

    def _end_prose(self) -> None:
        if self._display:
            self._display.after = source_of(self._prose[:CONTEXT])
        self._prose = []

    def _formula(self, opener: Token, environment: str, closer: str, rest: Stream) -> None:
        if (tokens := _inside(rest, closer)) is not None:
            if (environment, closer) == ("displaymath", "$"):
                rest.skip("$")
            self._add(opener, environment, tokens)
        elif environment != "$" and len(self.notes) < NOTES:
            self.notes.append(f"{opener.file}:{opener.line}: this formula is never closed")

    def _add(self, opener: Token, environment: str, tokens: list[Token]) -> None:
        premise = any(_PREMISE.match(self._titles.get(e, e)) for e in self._environments[-3:])
        formula = Formula(list(_typed(tokens)), environment, "", premise)
        self.formulas.append(formula)
        if formula.displayed:
            formula.before = source_of(self._prose[-CONTEXT:])
            self._end_prose()
            self._display = formula
        else:
            self._prose.append(opener.saying("$"))
        if self._theorem:
            self._theorem.formulas.append(formula)
            self._theorem.latex.append(f"${source_of(formula.tokens)}$")

    def _environment(self, token: Token) -> None:
        verb, _, name = token.text.partition(" ")
        title = self._titles.get(name, name.rstrip("*"))
        self._prose.append(token.saying(". "))
        if verb == "begin":
            self._environments.append(name)
        elif self._environments:
            self._environments.pop()
        if _RESULT.match(title):
            self._theorem = Theorem(title.lower(), token) if verb == "begin" else None
            self.theorems += filter(None, [self._theorem])
