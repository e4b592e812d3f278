"""A manuscript as one stream of tokens, with its files joined and its macros expanded."""

import re
from collections.abc import Iterator
from pathlib import Path

from verify.errors import BadInput
from verify.scan.macros import DEFINING, ORIGINAL, Macro, define
from verify.text.latex.lexer import Stream, Token, source_of, tokenize
from verify.text.latex.symbols import commands

LARGEST = 2_000_000  # bytes, of all files together
FILES = 500
NESTING = 60  # of macros within macros
EXPANSION = 100_000  # tokens, from one use of a macro
GROWTH = 2_000_000  # tokens, from all of them

_VERBATIM = re.compile(
    r"(?<!\\)%.*|\\verb\*?([^\w\s]).*?\1|\\url\{[^{}\n]*\}"
    r"|\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment)\}(?s:.*?)(?:\\end\{\2\}|\Z)"
)
_INPUTS = commands("input include subfile")
_PACKAGES = commands("usepackage RequirePackage")
_TESTS = commands("if ifx ifnum ifdim ifodd ifcase ifcat ifmmode ifdefined ifcsname ifpdf")


# What some packages define, in TeX that can be followed here.
_STYLES = {
    "physics": r"\def\qty{}\def\dd{d}\DeclarePairedDelimiter\abs||\DeclarePairedDelimiter\norm\|\|",
}


def _without_verbatim(found: re.Match[str]) -> str:
    return "%" if found[0].startswith("%") else " " + "\n" * found[0].count("\n")


class Source:
    """`notes` name the files that were left out. `theorems` has the title of each environment."""

    def __init__(self, path: Path) -> None:
        self.folder = path.parent.resolve()
        self.notes: list[str] = []
        self.theorems: dict[str, str] = {}
        self._macros: dict[str, Macro] = {}
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        self._open: list[Path] = []
        self._styles: set[Path] = set()
        self._bytes = self._files = self._grown = 0
        if not path.is_file():
            raise BadInput(f"{path} is not a file" if path.exists() else f"{path} does not exist")
        self.tokens = list(self._read(self.folder / path.name))

    def _read(self, path: Path, style: bool = False) -> Iterator[Token]:
        name = path.relative_to(self.folder).as_posix()
        self._bytes += path.stat().st_size
        self._files += 1
        if self._bytes > LARGEST:
            raise BadInput(f"{name}: the manuscript is too large: the limit is {LARGEST:,} bytes")
        if self._files > FILES or len(self._open) > NESTING:
            raise BadInput(f"{name}: too many files: the limit is {FILES}, nested {NESTING} deep")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        if "\0" in text or text.startswith("%PDF"):
            raise BadInput(f"{name} is not LaTeX in UTF-8: give the source, saved as UTF-8")
        self._open.append(path)
        tokens = tokenize(_VERBATIM.sub(_without_verbatim, text), name)
        yield from self._expanded(Stream(tokens), style)
        self._open.pop()

    def _expanded(self, rest: Stream, style: bool) -> Iterator[Token]:
        """Of a `style` file, only the definitions are wanted."""
        uses: list[tuple[Token, int]] = []  # macros being expanded, and how much follows each
        branches: list[bool] = []  # for each open test, whether it is known to be true
        grown_before = 0
        while rest:
            while uses and len(rest) <= uses[-1][1]:
                uses.pop()
            token = rest.take()
            text = token.text
            if text in (r"\begin", r"\end") and not style:
                text = f"{text[1:]} {(name := rest.name())}"
                if text == "end document" and len(self._open) == 1:
                    return
                if not self._is_display(name):
                    yield token.saying(text)
                    continue
            macro = self._macros.get(text)
            if macro and macro.body is not None and not style:
                grown_before = grown_before if uses else self._grown
                body = macro.used(token, rest)
                uses.append((token, len(rest)))
                rest.put_back(body)
                self._grown += len(body)
                self._check_growth(uses[0][0], len(uses), self._grown - grown_before)
            elif text in DEFINING:
                define(text, rest, self._macros)
            elif text in _INPUTS or text in _PACKAGES:
                yield from self._included(token, rest, style)
            elif text in (r"\newtheorem", r"\spnewtheorem"):
                rest.skip("*")
                name, _ = rest.name(), rest.option()
                self.theorems[name] = source_of(rest.argument())
            elif text == r"\endinput" and not branches:
                return
            elif not (text[1:] and self._branches(text, rest, branches)) and not style:
                yield token.saying(text[1:]) if text.startswith(ORIGINAL) else token

    def _is_display(self, environment: str) -> bool:
        """Whether it is the author's own name for a display. No other is worth expanding."""
        macro = self._macros.get(f"begin {environment}")
        body = source_of(macro.body or ()) if macro else ""
        return bool(re.search(r"\\begin\{(equation|align|eqnarray|gather)|\\\[", body))

    def _check_growth(self, use: Token, depth: int, size: int) -> None:
        place = f"{use.file}:{use.line}: the macro {use.text}"
        if depth > NESTING:
            raise BadInput(f"{place} recurses: it is still not expanded after {NESTING} rounds")
        if size > EXPANSION or self._grown > GROWTH:
            raise BadInput(
                f"{place} recurses or expands too far: the limit is {EXPANSION:,} tokens,"
                f" and {GROWTH:,} for all macros"
            )

    def _branches(self, text: str, rest: Stream, branches: list[bool]) -> bool:
        """Follow `\\iffalse` and the author's switches. Of any other test, read both branches."""
        switch = re.fullmatch(r"\\(\w+)(true|false)", text)
        if text == r"\newif":
            self._switches[rest.name()] = False
        elif text in self._switches:
            if self._switches[text] or self._skip_branch(rest) == r"\else":
                branches.append(True)
        elif switch and rf"\if{switch[1]}" in self._switches:
            self._switches[rf"\if{switch[1]}"] = switch[2] == "true"
        elif text == r"\else" and branches and branches[-1]:
            self._skip_branch(rest)
            branches.pop()
        elif text == r"\fi" and branches:
            return branches.pop()
        else:
            branches += [False] * (text in _TESTS)
            return False
        return True

    def _skip_branch(self, rest: Stream) -> str:
        depth = 0
        while rest and ((text := rest.take().text) not in (r"\else", r"\fi") or depth):
            depth += (text in _TESTS or text in self._switches) - (text == r"\fi")
        return text if rest else ""

    def _included(self, command: Token, rest: Stream, style: bool) -> Iterator[Token]:
        package = command.text in _PACKAGES
        rest.option()
        typed = source_of(rest.until("}" if rest.skip("{") else " "))
        for name in map(str.strip, typed.split(",") if package else [typed.strip('"')]):
            endings = (".sty",) if package else (".tex", "")
            places = (self.folder, self._open[-1].parent)
            paths = [(at / (name[:200] + end)).resolve() for at in places for end in endings]
            inside = [path for path in paths if path.is_relative_to(self.folder)]
            path = next(filter(Path.is_file, inside), None)
            place = f"{command.file}:{command.line}"
            if path is None and package and name in _STYLES:
                yield from self._expanded(Stream(tokenize(_STYLES[name])), style=True)
            elif path is None and not (package or style):
                cause = "is missing" if inside else "is outside the manuscript's folder"
                self.notes.append(f"{place}: {name[:200]} {cause}, so it was not scanned")
            elif path in self._open and not package:
                raise BadInput(f"{place}: {name} is included within itself")
            elif path and path not in self._styles:
                self._styles |= {path} if package else set()
                yield from self._read(path, style or package)
