"""The author's macros: their definitions, and what a use of one stands for."""

import re
from dataclasses import dataclass

from verify.text.latex.lexer import Stream, Token, tokenize
from verify.text.latex.symbols import commands

_COMMANDS = commands("newcommand renewcommand providecommand DeclareRobustCommand")
_DEFS = commands("def gdef edef xdef")
_ENVIRONMENTS = commands("newenvironment renewenvironment")
_OTHERS = commands("let DeclareMathOperator DeclarePairedDelimiter DeclarePairedDelimiterX")
_XPARSE = commands("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand")
DEFINING = _COMMANDS | _DEFS | _ENVIRONMENTS | _OTHERS | _XPARSE
# Styles redefine these for their looks. What they mean stays.
_FIXED = commands("begin end left right label tag input include frac sqrt sum [ ] ( ) \\ item")
_PROGRAMMING = re.compile(r"\\(if(?!f$).*|.*@.*|If.*|csname|expandafter|futurelet|mathchoice)")
ORIGINAL = "\0"  # before a command that `\let` has saved, so that a later macro does not replace it


@dataclass(frozen=True)
class Macro:
    """A `body` of None is a program, which only TeX could run: the macro stays as it is typed."""

    body: list[Token] | None
    arity: int = 0
    default: list[Token] | None = None  # of the first argument, which is then optional
    sized: bool = False  # a paired delimiter, which takes a star or a size

    def used(self, use: Token, rest: Stream) -> list[Token]:
        """Takes the arguments from `rest`. The body is placed at the line of the use."""
        if self.sized and not rest.skip("*"):
            rest.option()
        arguments = []
        if self.default is not None:
            given = rest.option()
            arguments.append([use.saying(t.text) for t in self.default] if given is None else given)
        arguments += [rest.argument() for _ in range(self.arity - len(arguments))]
        result: list[Token] = []
        body = Stream(self.body or ())
        while body:
            text = body.take().text
            if text == "#" and body.peek() in [str(k + 1) for k in range(len(arguments))]:
                result += arguments[int(body.take().text) - 1]
            else:
                result.append(use.saying(body.take().text if text + body.peek() == "##" else text))
        return result


def _macro(body: list[Token], arity: int = 0, default: list[Token] | None = None) -> Macro:
    runs = any(_PROGRAMMING.fullmatch(token.text) for token in body)
    return Macro(None if runs else body, arity, default)


def _tokens(latex: str) -> list[Token]:
    return list(tokenize(latex))


def _arity(rest: Stream) -> int:
    digits = "".join(token.text for token in rest.option() or ()).strip()
    return int(digits) if re.fullmatch("[0-9]", digits) else 0


def define(command: str, rest: Stream, macros: dict[str, Macro]) -> None:
    """Takes one definition from `rest`. An environment `a` is the macros `begin a` and `end a`."""
    rest.skip("*")
    name = rest.name()
    while command not in _ENVIRONMENTS and (rest.peek() == "@" or _goes_on(name, rest.peek())):
        name += rest.take().text
    if command in _COMMANDS:
        arity, default = _arity(rest), rest.option()
        macro = _macro(rest.argument(), arity, default)
    elif command in _DEFS:
        parameters = "".join(token.text for token in rest.until("{")).strip()
        body = rest.until("}")
        plain = re.fullmatch(r"(#\d)*", parameters)
        macro = _macro(body, len(parameters) // 2) if plain else Macro(None)
    elif command in _XPARSE:
        kinds, body = rest.name().replace(" ", ""), rest.argument()
        macro = Macro(None) if kinds.strip("m") else _macro(body, len(kinds))
    elif command in _ENVIRONMENTS:
        arity, default = _arity(rest), rest.option()
        macros[f"begin {name}"] = _macro(rest.argument(), arity, default)
        name, macro = f"end {name}", _macro(rest.argument())
    elif command == r"\let":
        rest.skip("=")
        other = rest.name()
        macro = macros.get(other) or Macro([Token(ORIGINAL + other)])
        if other in (r"\relax", r"\undefined"):
            macros.pop(name, None)
            return
    elif command == r"\DeclareMathOperator":
        words = rest.argument()
        styled = any(token.text.startswith("\\") and token.text[1:].isalpha() for token in words)
        macro = _macro(words if styled else [*_tokens(r"\mathrm{"), *words, Token("}")])
    else:
        arity = _arity(rest)
        opener, closer = rest.argument(), rest.argument()
        inside = rest.argument() if command.endswith("X") else _tokens("#1")
        body = [Token(r"\left"), *opener, *inside, Token(r"\right"), *closer]
        macro = Macro(body, arity or 1, sized=True)
    if name not in _FIXED and not (command == r"\providecommand" and name in macros):
        macros[name] = macro


def _goes_on(name: str, letter: str) -> bool:
    """In a style file, `@` is a letter of a command's name."""
    return "@" in name and letter.isalpha()
