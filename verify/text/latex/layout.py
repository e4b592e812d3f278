"""A formula as a reader sees it: one spelling for each symbol, no spacing, and brackets paired."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from verify.errors import BadInput
from verify.text.latex import symbols
from verify.text.latex.lexer import Stream, Token, source_of
from verify.text.latex.symbols import BRACKETS, FONTS, SPELLINGS, commands
from verify.text.limits import BRACKETS as DEEPEST

_UNSEEN = {" ", "", "~", "$", "\\ "} | commands(
    ", ; : ! > / displaystyle textstyle scriptstyle limits nolimits nonumber notag qedhere qed"
    " allowbreak displaybreak thinspace enspace enskip hfill relax xspace protect mathstrut small"
    " footnotesize normalsize middle mathop mathrel mathbin mathord mathopen mathclose ensuremath"
)
_UNSEEN_WITH_ARGUMENT = commands("label tag hspace vspace phantom vphantom hphantom color footnote")
_WRAPPERS = commands("boxed smash lefteqn mathclap shoveleft shoveright")
_SIZE = re.compile(r"\\(?:m?(left)|m?(right)|[Bb]igg?(?:(l)|(r)|m)?)")
_BARS = {"|": "vert", r"\|": "Vert"}
_ROWS = ("aligned", "split", "gathered", "alignedat", "multlined")
_OPERATORS = symbols.FUNCTIONS | symbols.EXTREMES | {r"\Pr"}
_NO_OPERAND = {*"+-/,=&^_", r"\cdot", r"\nabla", r"\\", *symbols.RELATIONS, *_OPERATORS}


class Unread(BadInput):
    """Notation that is not known."""


@dataclass(frozen=True)
class Group:
    """Items between two brackets. `text` is the first, so that it can be asked of any item."""

    opener: Token
    items: tuple["Item", ...]
    closer: str

    @property
    def text(self) -> str:
        return self.opener.text


Item = Token | Group


def flat(items: Iterable[Item]) -> Iterator[Token]:
    for item in items:
        if isinstance(item, Group):
            inside = [*flat(item.items)]
            name = [inside.pop()] if item.text == r"\begin" else []  # of the environment
            yield from (item.opener, *inside, item.opener.saying(item.closer), *name)
        else:
            yield item


def tex(items: Iterable[Item]) -> str:
    return source_of(flat(items))


def is_words(item: Item) -> bool:
    return item.text.startswith(r"\text{")


def _in_font(font: Token, inside: list[Token], rest: Stream) -> Iterator[Token]:
    """A letter or a name in a font is one token. Of more, only the first letter is known by it."""
    seen = [t for t in inside if t.text not in _UNSEEN and t.text not in "{}"]
    word = "".join(t.text for t in seen if SPELLINGS.get(t.text) != font.text)
    if font.text == r"\mathrm" and "\\" + word in _OPERATORS:
        yield font.saying("\\" + word)
    elif font.text == r"\mathrm" and word in ("e", "d", "T"):
        yield font.saying(r"\top" if word == "T" else word)
    elif re.fullmatch(r"[A-Za-z0-9-]+", word) or word in symbols.LETTERS:
        yield font.saying(f"{font.text}{{{word}}}")
    else:
        letters = (t.text.isalpha() or t.text in symbols.LETTERS for t in inside)
        rest.put_back(
            [t.saying(f"{font.text}{{{t.text}}}") if is_ else t for t, is_ in zip(inside, letters)]
        )


def _seen(tokens: Iterable[Token]) -> Iterator[Token]:
    rest = Stream(tokens)
    while rest:
        typed = rest.take()
        token = typed.saying(text := SPELLINGS.get(typed.text, typed.text))
        if text in _UNSEEN:
            continue
        if text in _UNSEEN_WITH_ARGUMENT or text == r"\textcolor":
            rest.skip("*")
            rest.argument()
        elif text in _WRAPPERS:
            rest.put_back(rest.argument())
        elif text in (r"\underbrace", r"\overbrace"):
            inside = rest.argument()
            if rest.skip("_") or rest.skip("^"):
                rest.argument()
            rest.put_back(inside)
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            note, below = rest.argument(), rest.argument()
            if re.search(r"def|Delta|triangle", source_of(note)) and source_of(below) == "=":
                yield token.saying(":=")
            elif SPELLINGS.get(sign := source_of(below), sign) in symbols.RELATIONS:
                rest.put_back(below)
            else:
                script = token.saying("_" if text == r"\underset" else "^")
                rest.put_back([*below, script, token.saying("{"), *note, token.saying("}")])
        elif size := _SIZE.fullmatch(text):
            side = "l" if size[1] or size[3] else "r" if size[2] or size[4] else ""
            if not rest.skip("."):
                bracket = rest.take()
                shape = SPELLINGS.get(bracket.text, bracket.text)
                name = {**_BARS, "<": "angle", ">": "angle"}.get(shape)
                rest.put_back([bracket.saying(f"\\{side}{name}") if name and side else bracket])
        elif text in (r"\begin", r"\end"):
            if (name := rest.name()) not in _ROWS:
                yield from (token, token.saying(f"{{{name}}}"))[:: 1 if text == r"\begin" else -1]
            elif (name, text) == ("alignedat", r"\begin"):
                rest.argument()
        elif text == r"\\":
            if rest.peek() == "[":
                rest.option()
            yield token
        elif text in (r"\intertext", r"\shortintertext"):
            rest.argument()
            yield token.saying(r"\\")
        elif text == r"\text":
            words = source_of(inside := rest.argument())
            named = "\\" + words in _OPERATORS or words in ("Var", "E", "T")
            if named:
                yield from _in_font(token.saying(r"\mathrm"), inside, rest)
            elif words:
                yield token.saying(f"\\text{{{words}}}")
        elif text in FONTS and typed.text in (r"\rm", r"\bf", r"\cal", r"\sf", r"\it"):
            inside = rest.until("}")
            rest.put_back([token.saying("}")])
            yield from _in_font(token, inside, rest)
        elif text in FONTS:
            rest.skip("*")
            yield from _in_font(token, rest.argument(), rest)
        elif text + rest.peek() in (":=", "=:", "<=", ">="):
            pair = text + rest.take().text
            yield token.saying({"<=": r"\le", ">=": r"\ge"}.get(pair, ":="))
        elif text == r"\arg" and rest.peek() in (r"\min", r"\max"):
            yield token.saying(text + rest.take().text[1:])
        else:
            yield token


def _with_bars_paired(items: Sequence[Item]) -> list[Item]:
    """A bar closes if it can: if one like it is open, and an operand has just ended."""
    done: list[Item] = []
    opened: list[int] = []
    for item in items:
        if item.text not in _BARS:
            done.append(item)
            continue
        start = opened[-1] if opened else len(done)
        inside = done[start + 1 :]
        if inside and done[start].text == item.text and inside[-1].text not in _NO_OPERAND:
            name, opener = _BARS[item.text], next(flat([item]))
            done[opened.pop() :] = [Group(opener.saying(rf"\l{name}"), (*inside,), rf"\r{name}")]
        else:
            opened.append(len(done))
            done.append(item)
            if len(opened) > DEEPEST:
                raise Unread(f"bars are nested too deeply: the limit is {DEEPEST}")
    return done


def _without_idle_braces(tokens: Iterable[Token]) -> list[Token]:
    """Braces around one token do nothing, unless they keep a digit from the next."""
    kept: list[Token] = []
    for token in tokens:
        if (
            token.text == "}"
            and kept[1:]
            and kept[-2].text == "{"
            and kept[-1].text not in "{}0123456789"
        ):
            del kept[-2]
        else:
            kept.append(token)
    return kept


def layout(tokens: Iterable[Token]) -> list[Item]:
    """A bracket without a partner stays a token, for the parser to refuse."""
    levels: list[list[Item]] = [[]]
    for token in _without_idle_braces(_seen(tokens)):
        while token.text == "}" and levels[2:] and levels[-1][0].text != "{":
            unclosed = levels.pop()
            levels[-1] += unclosed
        opener = levels[-1][0] if levels[1:] else None
        interval = opener and opener.text in ("(", "[") and token.text in (")", "]")
        if token.text in BRACKETS:
            levels.append([token])
            if len(levels) > DEEPEST + 1:
                raise Unread(f"brackets are nested too deeply: the limit is {DEEPEST}")
        elif isinstance(opener, Token) and (interval or BRACKETS[opener.text] == token.text):
            inside = _with_bars_paired([i for i in levels.pop()[1:] if _stays(i, opener)])
            levels[-1].append(Group(opener, (*inside,), token.text))
        else:
            levels[-1].append(token)
    return _with_bars_paired([item for level in levels for item in level])


def _stays(item: Item, opener: Token) -> bool:
    """Inside brackets, only an environment such as a matrix has rows and columns."""
    return opener.text == r"\begin" or item.text not in ("&", r"\\", r"\quad")


def split(items: Sequence[Item], *signs: str) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    for item in items:
        if item.text in signs:
            parts.append([])
        else:
            parts[-1].append(item)
    return parts
