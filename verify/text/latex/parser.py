"""From the layout of a formula to its tree. Where print can be read in two ways, none is chosen."""

import re
from collections.abc import Callable, Sequence

from verify.text.latex import symbols
from verify.text.latex.layout import Group, Item, Unread, is_words, split, tex
from verify.text.latex.lexer import Token
from verify.text.latex.tree import (
    NAMES,
    NOTHING,
    ONE,
    RANGED,
    Node,
    bound_by,
    indices,
    mentions,
    product,
    ungrouped,
)
from verify.text.limits import DEPTH, TOO_DEEP

# Whether a name before a bracket is a function, given what the bracket holds.
IsCall = Callable[[Node, Node], bool]

_VERBS = symbols.RELATIONS | {r"\in", r"\to", r"\mid", "|", r"\|"}
_ROUND = ("(", "[", r"\{")
_FENCES = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_OPERATORS = symbols.FUNCTIONS | symbols.EXTREMES | symbols.SERIES | symbols.MOMENTS.keys()
_MARKS = {"*": "*", "+": "⁺", "-": "⁻", r"\prime": "'", r"\dagger": "†", r"\perp": "⊥"}
_NAME = re.compile(r"[A-Za-z]|\\(math[a-z]+|text)\{.*\}|\\infty|\\partial")


class Ambiguous(Unread):
    """Known notation, whose reach is unclear. The term that holds it is still one quantity."""


def unread(items: Sequence[Item], cause: object) -> Node:
    return Node("unread", text=f"{tex(items)}\n{cause}")


def parse(items: Sequence[Item], is_call: IsCall) -> Node:
    """One side of a relation. A part in brackets that cannot be read becomes an `unread` node."""
    try:
        tree = _Parser(items, is_call).sum()
    except RecursionError:
        raise Unread(TOO_DEEP) from None
    level = [tree]
    for _ in range(DEPTH):
        if not (level := [arg for node in level for arg in node.args]):
            return tree
    raise Unread(TOO_DEEP)


class _Parser:
    def __init__(self, items: Sequence[Item], is_call: IsCall, depth: int = 0) -> None:
        self.items, self.at, self.is_call, self.depth = list(items), 0, is_call, depth

    def peek(self) -> str:
        return self.items[self.at].text if self.at < len(self.items) else ""

    def take(self) -> Item:
        if not self.peek():
            raise Unread(f"`{tex(self.items)[-30:]}` stops short: complete it")
        self.at += 1
        return self.items[self.at - 1]

    def skip(self, *texts: str) -> bool:
        return self.peek() in texts and bool(self.take())

    def part(self, items: Sequence[Item]) -> "_Parser":
        return _Parser(items, self.is_call, self.depth + 1)

    def inner(self, items: Sequence[Item]) -> Node:
        """What brackets or a script hold: a value, a list or a relation."""
        verbs = [item.text for item in items if item.text in _VERBS]
        try:
            if verbs:
                sides = tuple(self.inner(side) for side in split(items, *_VERBS))
                return Node("relation", sides, " ".join(verbs))
            if len(parts := split(items, ",", ";")) > 1:
                return Node("list", tuple(map(self.inner, parts)))
            if len(over := split(items, r"\over")) == 2:
                return Node("div", tuple(map(self.inner, over)))
            return self.part(items).sum()
        except Unread as cause:
            return unread(items, cause)

    def argument(self) -> Node:
        item = self.take()
        if item.text in symbols.ACCENTS or item.text == r"\frac":
            self.at -= 1
            return self.primary()
        if item.text == "{" and isinstance(item, Group):
            return self.inner(item.items) if item.items else NOTHING
        if item.text in _MARKS or item.text in symbols.EXTREMES:
            return Node("symbol", text=item.text)
        return self.part([item]).primary()

    def sum(self) -> Node:
        terms: list[Node] = []
        while self.peek() or not terms:
            negative = False
            while self.peek() in ("+", "-"):
                negative ^= self.take().text == "-"
            start = self.at
            try:
                term = self.term()
            except Ambiguous as cause:
                while self.peek() not in ("", "+", "-"):
                    self.at += 1 + (self.peek() in ("^", "_", r"\cdot"))
                term = unread(self.items[start : self.at], cause)
            terms.append(Node("neg", (term,)) if negative else term)
        return _added(_with_sums_extended(terms))

    def term(self) -> Node:
        factors = [self.factor()]
        while self.peek() not in ("", "+", "-"):
            if self.skip("/", r"\div"):
                factors = [Node("div", (product(factors), ungrouped(self.factor())))]
                if self.peek() not in ("", "+", "-", "/", r"\cdot"):
                    raise Ambiguous(r"`a/bc` can be read in two ways: write \frac, or brackets")
            elif self.skip(r"\cdot", "*") and self.skip("-"):
                factors.append(Node("neg", (self.factor(),)))
            else:
                mixed = factors[-1].op == "number" and self.items[self.at - 1].text.isdigit()
                factors.append(self.factor())
                if mixed and factors[-1].op == "div" and _are_numbers(factors[-1].args):
                    raise Ambiguous(r"`2\frac{1}{3}` may be a mixed number: write + or \cdot")
        if factors[1:] and any(factor.op == "add" for factor in factors):
            raise Unread("braces around a sum are not printed: write brackets")
        return product(factors)

    def factor(self) -> Node:
        self.depth += 1
        if self.depth > DEPTH:
            raise Unread(TOO_DEEP)
        if [item.text for item in self.items[self.at : self.at + 2]] == ["E", "["]:
            self.items[self.at] = Token(r"\E")
        node = self.scripted(self.operator() if self.peek() in _OPERATORS else self.primary())
        while (bracket := self.peek()) in ("(", "[") and _may_be_function(node):
            inside = self.enclosed(self.items[self.at])
            if not self.is_call(node, inside):
                break
            self.at += 1
            node = self.scripted(Node("call", (node, *_listed(inside)), bracket))
        self.depth -= 1
        return node

    def enclosed(self, item: Item) -> Node:
        if not isinstance(item, Group):
            raise Unread(f"the bracket `{item.text}` is never closed")
        return self.inner(item.items)

    def scripts(self) -> tuple[Node, Node]:
        """The subscript and the superscript, in whichever order they are typed."""
        found = {"_": NOTHING, "^": NOTHING}
        while found.get(self.peek()) == NOTHING:
            sign = self.take().text
            found[sign] = self.argument()
        return found["_"], found["^"]

    def scripted(self, node: Node) -> Node:
        for _ in range(DEPTH):
            if self.skip("'"):
                node = Node("mark", (node,), "'")
            elif self.skip("!"):
                if self.peek() == "!":
                    raise Unread("a double factorial is unsupported: write it as a product")
                if node.op in ("function", "moment"):
                    raise Ambiguous(r"in `\log(…)!` the `!` may be inside or outside: add brackets")
                node = Node("factorial", (node,))
            elif self.peek() in ("_", "^"):
                if node.op == "add":
                    raise Unread("braces around a sum are not printed: write brackets")
                node = _with_scripts(node, *self.scripts())
                if self.peek() == "^" and node.op == "pow":
                    raise Unread("a double superscript is not read: write braces")
            else:
                return node
        raise Unread(TOO_DEEP)

    def primary(self) -> Node:
        item = self.take()
        text = item.text
        if isinstance(item, Group):
            return self.bracketed(item)
        if re.fullmatch("[0-9]", text) or (text == "." and self.peek().isdigit()):
            while self.peek().isdigit() or (self.peek() == "." and "." not in text):
                text += self.take().text
            return Node("number", text=text)
        if text in (r"\frac", r"\binom"):
            return Node(
                "div" if text == r"\frac" else "binomial", (self.argument(), self.argument())
            )
        if text == r"\sqrt":
            degree = self.enclosed(self.take()) if self.peek() == "[" else None
            inside = self.argument()
            return (
                Node("pow", (inside, Node("div", (ONE, degree))))
                if degree
                else Node("sqrt", (inside,))
            )
        if text in symbols.ACCENTS:
            return Node("accent", (self.argument(),), symbols.ACCENTS[text])
        if text == r"\nabla":
            below, above = self.scripts()
            return Node("nabla", (self.scripted(self.primary()), below, above))
        if text in symbols.LETTERS or text == r"\top" or _NAME.fullmatch(text):
            if is_words(item) and " " in text:
                raise Unread(f"the words `{text[6:-1]}` are not read inside a formula")
            return Node("symbol", text=text)
        if text in symbols.BRACKETS or text in (*symbols.BRACKETS.values(), "|", r"\|"):
            raise Unread(f"the bracket `{text}` has no partner")
        raise Unread(f"`{text}` is not known" if text[1:] else f"`{text}` is out of place")

    def bracketed(self, group: Group) -> Node:
        if group.text == r"\begin":
            raise Unread(f"the environment `{group.items[0].text[1:-1]}` is not read")
        if group.text == "{" and not group.items and self.peek():
            return self.primary()
        inside = self.inner(group.items)
        if group.text == r"\lVert":
            return Node("norm", (inside, NOTHING))
        if group.text == r"\lvert" and inside.op == "abs":  # ||x||
            return Node("norm", (inside.args[0], NOTHING))
        if group.text == r"\lvert" and group.items and group.items[0].text in ("+", "-"):
            earlier = [item.text for item in self.items[: self.at - 1]]
            if r"\lvert" in earlier and earlier[-1] not in ("+", "-", r"\cdot"):
                raise Unread(r"the bars can be paired in two ways: write \left| and \right|")
        if group.text in _FENCES:
            return Node(_FENCES[group.text], (inside,))
        if group.text == r"\langle":
            if inside.op == "list" and len(inside.args) == 2:
                return Node("dot", inside.args)
            return unread([group], "an inner product needs two vectors, with a comma between")
        if group.text == "{":
            return inside
        return Node("group", (inside,), group.text[-1] + group.closer[-1])

    def operator(self) -> Node:
        """A function, a sum or a mean, with what it acts on."""
        command = self.take().text
        name, (below, above) = command[1:], self.scripts()
        if command in symbols.SERIES or (command in symbols.EXTREMES and below != NOTHING):
            start = self.at
            big = _apart(Node("big", (below, above, self.summand()), name))
            if name == "prod":
                _check_last_factor(big, any(i.text == "/" for i in self.items[start : self.at]))
            return big
        if command in symbols.MOMENTS:
            is_closed = self.peek() == "[" or symbols.MOMENTS[command] != "E"
            node = Node("moment", (below, self.operand(command)), symbols.MOMENTS[command])
            if not is_closed and self.multiplies_on():
                raise Ambiguous(rf"it is unclear how far `{command}` reaches: write {command}[…]")
        elif below != NOTHING and name != "log":
            raise Ambiguous(f"a subscript of `{command}` is not read")
        else:
            base = () if below == NOTHING else (below,)
            node = Node("function", (*_listed(self.operand(command)), *base), name)
        if above != NOTHING and above.op != "number":
            raise Ambiguous(f"this superscript of `{command}` may not be a power: use brackets")
        return node if above == NOTHING else Node("pow", (node, above))

    def multiplies_on(self) -> bool:
        """Whether a factor follows that a mean might still be of, as in `E(X - a)(X - b)`."""
        texts = [item.text for item in self.items[self.at : self.at + 2]] + ["", ""]
        following = texts[texts[0] == r"\cdot"]
        return following not in ("", "+", "-", "/", "^", *symbols.MOMENTS)

    def summand(self) -> Node:
        return Node("neg", (self.term(),)) if self.skip("-") else self.term()

    def operand(self, command: str) -> Node:
        braced = self.items[self.at] if self.peek() == "{" else None
        if isinstance(braced, Group) and [i.text in _ROUND for i in braced.items] == [True]:
            self.items[self.at] = braced.items[0]  # as in \exp{(x)}
        if self.peek() in _ROUND:
            bracket = self.take()
            inside = self.enclosed(bracket)
            if self.peek() == "^" and command not in (r"\exp", r"\Pr"):
                # A sum needs its brackets for a power too, as in the variance E[X - EX]^2.
                is_root = re.search(r"/|\\frac", tex(self.items[self.at + 1 : self.at + 2]))
                if bracket.text == "(" or (inside.op in ("add", "big") and not is_root):
                    raise Ambiguous(
                        f"in `{command}(…)^2` the power may be inside or outside: add brackets"
                    )
            return inside
        node = self.factor()
        if self.peek() not in ("", "+", "-", r"\cdot", *_OPERATORS):
            raise Ambiguous(
                f"it is unclear how far `{command}` reaches: put its argument in brackets"
            )
        return ungrouped(node)


def _running(below: Node) -> set[str]:
    """The letters that a subscript may bind. The ends of `1 ≤ i ≤ n` are not among them."""
    return indices(below) if below.op == "relation" and below.args[2:] else bound_by(below)


def _apart(big: Node) -> Node:
    """`\\sum_i a_i \\sum_i b_i` is a product of two sums. So it is with the other `RANGED`."""
    below, above, body = big.args
    if big.text not in RANGED or body.op != "mul":
        return big
    last = body.args[-1]  # which may itself be two that were taken apart
    if (last.args[0] if last.op == "mul" else last).op != "big" or mentions(last, _running(below)):
        return big
    first = big._replace(args=(below, above, product(list(body.args[:-1]))))
    return Node("mul", (first, last))


def _check_last_factor(node: Node, has_slash: bool) -> None:
    """In `\\prod_i a_i x`, the `x` may be taken once, or once for each `i`."""
    below, _, body = (node if node.op == "big" else node.args[0]).args
    is_compound = body.op == "mul" or (body.op == "div" and has_slash)
    if is_compound and not mentions(body.args[-1], _running(below)):
        raise Ambiguous(
            r"it is unclear how far `\prod` reaches: put brackets about it, or about its factors"
        )


def _are_numbers(nodes: Sequence[Node]) -> bool:
    return all(node.op == "number" for node in nodes)


def _may_be_function(node: Node) -> bool:
    return node.op in NAMES or (node.op == "pow" and node.args[0].op in NAMES)


def _listed(node: Node) -> tuple[Node, ...]:
    return node.args if node.op == "list" else (node,)


def _added(terms: Sequence[Node]) -> Node:
    return Node("add", (*terms,)) if terms[1:] else terms[0]


def _with_scripts(node: Node, below: Node, above: Node) -> Node:
    if below != NOTHING:
        plain_norm = node.op == "norm" and node.args[1] == NOTHING
        node = Node("norm", (node.args[0], below)) if plain_norm else Node("sub", (node, below))
    if above == NOTHING:
        return node
    if above.op == "symbol" and above.text in _MARKS:
        return Node("mark", (node,), _MARKS[above.text])
    if above == Node("symbol", text=r"\top"):
        return Node("transpose", (node,))
    return Node("pow", (node, above))


def _with_sums_extended(terms: list[Node]) -> list[Node]:
    """In `\\sum_i a_i + b_i + c`, the sum reaches as far as its index is used."""
    done: list[Node] = []
    for term in reversed(terms):
        last = term
        while last.op in ("neg", "mul"):
            last = last.args[-1]
        if last.op == "big" and last.text != "int":
            bound = indices(last.args[0]) or bound_by(last.args[0])
            reach = max((k for k, t in enumerate(done, 1) if mentions(t, bound)), default=0)
            if reach:
                term, done = _extended(term, done[:reach]), done[reach:]
        done.insert(0, term)
    return done


def _extended(term: Node, more: list[Node]) -> Node:
    *others, last = term.args
    longer = (
        _added(_with_sums_extended([last, *more])) if term.op == "big" else _extended(last, more)
    )
    return term._replace(args=(*others, longer))
