"""TeX's tokens, each with its place."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

_PLAIN = re.compile(r"[^\\%$\n]*[^\\%$\s]")
_COMMAND_BEFORE_LETTER = re.compile(r"(?<![^\0])(\\[A-Za-z]+)(?=\0+[A-Za-z])")


class Token(NamedTuple):
    """A command with its backslash, or one character. Any run of white space is one blank."""

    text: str
    file: str = ""
    line: int = 1

    def saying(self, text: str) -> "Token":
        return Token(text, self.file, self.line)


def tokenize(source: str, file: str = "") -> Iterator[Token]:
    """Comments are left out."""
    source += "\n"
    walker = LatexWalker(source, latex_context=LatexContextDb())
    at, counted, line = 0, 0, 1
    while True:
        if plain := _PLAIN.match(source, at):  # the walker is slow, and most text is not for it
            line += source.count("\n", counted, at)
            yield from (Token(c, file, line) for c in " ".join(f".{plain[0]}".split())[1:])
            at = counted = plain.end()
        try:
            found = walker.get_token(at, environments=False)
        except LatexWalkerEndOfStream:
            return
        line += source.count("\n", counted, found.pos)
        at, counted = found.pos + found.len, found.pos
        if found.pre_space:
            yield Token(" ", file, line)
        if found.tok == "macro":
            yield Token("\\" + (found.arg.strip() or " "), file, line)
        elif found.arg == "$$":  # it may as well end one formula and begin the next
            yield from [Token("$", file, line)] * 2
        elif found.tok != "comment":
            yield Token(found.arg.strip() or " ", file, line)


def source_of(tokens: Iterable[Token]) -> str:
    """LaTeX that has these tokens."""
    marked = "\0".join(token.text for token in tokens)
    return _COMMAND_BEFORE_LETTER.sub(r"\1 ", marked).replace("\0", "").strip()


class Stream:
    """Tokens that are taken from the front, and can be put back there."""

    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self._reversed = list(tokens)[::-1]

    def __len__(self) -> int:
        return len(self._reversed)

    def take(self) -> Token:
        return self._reversed.pop() if self else Token("")

    def put_back(self, tokens: list[Token]) -> None:
        self._reversed += tokens[::-1]

    def peek(self) -> str:
        return self._reversed[-1].text if self else ""

    def skip(self, text: str) -> bool:
        """Take any blanks, and then this token if it is the next."""
        while self.peek() == " ":
            self.take()
        return self.peek() == text and bool(self.take())

    def until(self, closer: str) -> list[Token]:
        """All before the first `closer` outside braces, which is taken too."""
        taken, depth = [], 0
        while self and ((token := self.take()).text != closer or depth > 0):
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return taken

    def argument(self) -> list[Token]:
        """What stands in the next braces, or else one token."""
        return self.until("}") if self.skip("{") else [self.take()]

    def option(self) -> list[Token] | None:
        return self.until("]") if self.skip("[") else None

    def name(self) -> str:
        return "".join(token.text for token in self.argument()).strip()
