"""Pasted LaTeX as formulas of our own, which then go through the same grammar as any other.

The texts of one statement are read together. Whether `a_n` is a name or a term of a sequence, and
whether `c(x + y)` is a product, may be told by any of them.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, dropwhile

from verify.errors import BadInput
from verify.text.functions import FUNCTIONS
from verify.text.latex import symbols
from verify.text.latex.dots import DOTS, Dotted
from verify.text.latex.layout import Item, Unread, is_words, layout
from verify.text.latex.lexer import tokenize
from verify.text.latex.parser import parse
from verify.text.latex.phrases import as_condition, reworded, with_laws_named, without_signatures
from verify.text.latex.spelling import SIGNS, Spelling, letter, sign_of, subscripted
from verify.text.latex.tree import (
    EULER,
    NAMES,
    NOTHING,
    RANGED,
    Node,
    bare_names,
    bound_by,
    indices,
    mentions,
    walk,
)
from verify.text.names import NAME, spelt
from verify.text.words import QUALITIES, RESERVED

Part = str | list[Item]  # words and signs as we spell them, or a formula between them

_WORDS = {
    *RESERVED,
    *QUALITIES,
    *["where", "for", "all", "and", "or", "in", "is", "are", "with", "over", "minimizes", "past"],
}
_FUNCTIONS = {*FUNCTIONS, "Var"}
_DELIMITERS = re.compile(
    r"\$\$?|(?<!\\)\\[][()]|\\(?:begin|end)\{(?:equation|align|gather|multline|eqnarray|displaymath)\*?\}"
)
_TYPED = re.compile(
    r"\\(?:text\w*|math\w+|operatorname\*?|mbox|label|tag|begin|end)\s*\{[^{}]*\}"
    r"|\\(?:rm|sf|it)\b\s*(?:\{\})?[A-Za-z]+|\\[A-Za-z]+|\\."
    r"|(?P<dots>(?:,\s*)?\.\.\.?(?:\s*,)?)|(?P<word>-?(?:non-|semi-)?[A-Za-z]{2,})"
)
_IS_FUNCTION = (
    "(?:convex|concave|smooth|Lipschitz|differentiable|function|operator|sequence|monotone)"
)
_DOTS = re.compile(r",\s*(?:\\(?:l?dots|cdots|dotsc)|\.\.\.)\s*,")
_WHOLE, _NATURAL, _ALONE = r"\\mathbb\s*\{?[NZ]\}?", r"\\mathbb\s*\{?N\}?", r"(?!\}?\s*\^)"
# The ways to print a range, each with ours. `1, 3, …, n` is left to be refused.
_RANGES = [
    (r"\b0\s*,\s*1\s*\.\.", "0.."),
    (r"\b1\s*,\s*2\s*(?:,\s*3\s*)?\.\.", "1.."),
    (r"\\mathbb\s*\{?R\}?_\{\s*(?:\+\s*\+|>\s*0)\s*\}(?!\s*\^)", r"(0, \\infty)"),
    (r"\\mathbb\s*\{?R\}?_\{\s*\\geq?\s*0\s*\}(?!\s*\^)", r"[0, \\infty)"),
    (
        rf"(?:{_WHOLE}_\{{\s*(?:>\s*0|\\geq?\s*1)\s*\}}|{_NATURAL}[_^]\{{?[+*]\}}?){_ALONE}",
        r"1..\\infty ",
    ),
    (rf"(?:{_WHOLE}_\{{\s*\\geq?\s*0\s*\}}|{_NATURAL}_\{{?0\}}?){_ALONE}", r"0..\\infty "),
    (r"\\in\s*\[\s*([A-Za-z])\s*\]", r"= 1..\1 "),
    (r"\\in\s*\\\{\s*(\d)\s*\.\.([^{},]+)\\\}", r"= \1..\2 "),
    (r"(\\(?:sum|prod|max|min)\s*_\{\s*[a-z]\s*=\s*\d)\s*\.\.([^{},]+)\}", r"\1}^{\2}"),
]
_ENDLESS = re.compile(
    r"\b([a-z])\s*=\s*(0\s*,\s*1(?:\s*,\s*2)?|1\s*,\s*2(?:\s*,\s*3)?)\s*,\s*\\l?dots\W*$"
)
_END = r"-?[\d./]+"
_RANGE = rf"(?:{_END} <=? )?\w+ (?:[<>]=? {_END}|integer|in (?:R|[(\[]{_END}, (?:{_END}|inf)[)\]]))"
_TAKEN = ("E", "P", "O", "gamma", "pi")
_TEXT = re.compile(r"\\(?:text\w*|mbox)\s*\{([^{}]*\$[^{}]*)\}")
_VERBS = symbols.RELATIONS | symbols.IMPLICATIONS | symbols.OTHER_VERBS - {":", r"\forall"}
_CONDITIONS = ("if", "when", "whenever", "provided", "provided that")
_JOINTS = {",": ",", ";": ";", ":": ":", r"\forall": "for all", r"\land": "and", r"\lor": "or"}


def _marked(found: re.Match[str]) -> str:
    """Plain words may stand among the LaTeX. Any other letters in a row are a product."""
    if found["dots"]:
        return r"\text{..}"
    if not found["word"]:
        return found[0]
    word = found[0].removeprefix("-")
    sign, following = found[0].removesuffix(word), found.string[found.end() :]
    if word in _WORDS and (word[2:] or following[:1].isspace()):
        return rf"\text{{{found[0]}}}"
    if word in _FUNCTIONS and following.startswith(("(", "[")):
        return rf"{sign}\mathrm{{{word}}}"
    if "\\" + word in symbols.LETTERS and word[2:]:
        return f"{sign}\\{word} "
    if word in _FUNCTIONS or len(word) > 4 or "\\" + word in symbols.LETTERS:
        raise Unread(f"`{word}` may be a word or a product: write a command, or put spaces between")
    return found[0]


def _with_ranges(latex: str) -> str:
    latex = _ENDLESS.sub(_from_first, _DOTS.sub("..", latex))
    for printed, ours in _RANGES:
        latex = re.sub(printed, ours, latex)
    return latex


def _from_first(found: re.Match[str]) -> str:
    return rf"{found[1]} \text{{integer}}, {found[1]} \ge {found[2][0]}"


def _with_math_outside(found: re.Match[str]) -> str:
    """Of words that hold formulas, as `\\text{for all $x$}` does."""
    pieces = found[1].split("$")
    return " ".join(p if k % 2 else rf"\text{{{p}}}" for k, p in enumerate(pieces))


def _math(latex: str) -> Iterator[Part]:
    if re.search(r"(?<!\\)%.*\Z", latex):
        raise Unread("`%` starts a comment, which would hide what follows it: remove it")
    ranged = _with_ranges(with_laws_named(latex).replace("{,}", "\0"))
    ranged = re.sub(r"\\(?:[lc]?dots|dots[bcm])(?![A-Za-z])", lambda _: DOTS.text, ranged)
    if re.search(r"\\(?:pm|mp)(?![a-z])", ranged):
        raise Unread(r"`\pm` is not read: write `x^2 = 1` for a sign, or one claim for each sign")
    typed = _TYPED.sub(_marked, ranged)
    if re.search(r"\0|\d(?:\s|\\[,; ])+\d", re.sub(r"[_^]\s*\d|\\[a-z]*frac\s*\d", "", typed)):
        raise Unread("digits stand apart, so the number is unclear: write 1000, 0.5 or a product")
    if number := re.search(r"(?<![_^])\de[-+]?\d+", latex):
        raise Unread(f"in `{number[0]}` the `e` may be Euler's number: write 10^{{…}}, or \\cdot e")
    if script := re.search(r"[_^]\d\d+", latex):
        raise Unread(f"in `{script[0]}` LaTeX takes just one digit as the script: add braces")
    items = [item for item in layout(tokenize(typed)) if item.text != "&"]
    gaps = (r"\quad", r"\\")
    items = [b for a, b in zip([None, *items], items) if not (a and {a.text, b.text} <= {*gaps})]
    while items and items[-1].text in (".", ",", ";", r"\\", r"\quad"):
        items.pop()
    texts = ["", *(item.text for item in items), ""]
    formula: list[Item] = []
    for before, item, after in zip(texts, items, texts[2:]):
        text, apart = item.text, (*_VERBS, *_JOINTS, "+", "-", r"\cdot", r"\quad", r"\\", "")
        if text in gaps:
            if before in apart or after in apart or r"\text" in before + after:
                continue
            text = ","
        if (
            text in _VERBS
            or text in _JOINTS
            or (is_words(item) and before not in ("_", "^") and after not in ("(", "_", "^"))
        ):
            yield from filter(None, [formula])
            words = "where" if text[6:-1] in _CONDITIONS and formula else text[6:-1]
            yield sign_of(text) if text in _VERBS else _JOINTS.get(text) or words
            formula = []
        else:
            formula.append(item)
    yield from filter(None, [formula])


def _parts(text: str) -> list[Part]:
    """Where the text has dollar signs or the like, what stands outside them is plain."""
    pieces = _DELIMITERS.split(text := _TEXT.sub(_with_math_outside, text))
    if not pieces[1:]:
        return list(_math(text))
    if not len(pieces) % 2:
        raise Unread("a formula is opened and never closed: add its `$`")
    pieces[-1] = pieces[-1].rstrip(".,; \n")
    pieces[2::2] = ["where" if p.strip(", ") in _CONDITIONS else p for p in pieces[2::2]]
    pieces[0] = re.sub(r"^\s*For\b", "for", pieces[0])
    return [
        p
        for k, piece in enumerate(pieces)
        for p in (_math(piece) if k % 2 else [piece.strip()])
        if p
    ]


def _letter(node: Node) -> str:
    with suppress(Unread):
        return letter(subscripted(node)[0])
    return ""


def _indexed(trees: Sequence[Node], words: str) -> set[str]:
    """The letters with a subscript that is an index: one that is computed, or also stands alone."""
    nodes = [node for tree in trees for node in walk(tree)]
    pairs = [(_letter(n), subscripted(n)[1]) for n in nodes if n.op in NAMES]
    computed = [below for _, below in pairs if below.op in ("add", "neg")]
    alone = {_letter(n) for t in [*trees, *computed] for n in bare_names(t) if n.op == "symbol"}
    alone |= {index for node in nodes if node.op == "big" for index in bound_by(node.args[0])}
    alone |= set(map(spelt, re.findall(NAME, words)))
    ranged = (node for node in nodes if node.op == "big" and node.text in RANGED)
    running = {index for node in ranged for index in indices(node.args[0])}
    indexed = {name for name in alone if re.search(rf"\b{re.escape(name)}[(\[]", words)}
    for name, below in pairs:
        counted = below.op == "mul" and below.args[0].op == "number"
        index = (
            below.op == "symbol"
            and below.text in "ijklmnstKNT"
            and not alone.isdisjoint({name, below.text})
        )
        listed = re.search(rf"\b{re.escape(name)}\b(?:\s*,\s*\w+)*[a-z ]* sequence", words)
        runs = below.op in ("symbol", "mul") and mentions(below, running)
        if below != NOTHING and (below in computed or counted or index or runs or listed):
            indexed.add(name)
    return indexed


def translated(texts: Sequence[str], pasted: Sequence[bool]) -> list[str]:
    """Each text in our own notation. One that is not `pasted` is so already."""
    try:
        return _translated(texts, pasted)
    except Unread as cause:
        line = "".join(c if c.isprintable() else " " for c in str(cause)[:300])
        raise BadInput(f"this LaTeX is not read: {line}") from None


def _translated(texts: Sequence[str], pasted: Sequence[bool]) -> list[str]:
    texts, sizes = zip(*map(without_signatures, texts))
    split: list[list[Part]] = [_parts(t) if latex else [t] for t, latex in zip(texts, pasted)]
    lists = _lists(split)
    words = " ; ".join(" ".join(map(_roughly, parts)) for parts in split)
    formulas = [part for parts in split for part in parts if not isinstance(part, str)]
    letters = re.sub(r"\\[A-Za-z]+", "", " ".join(texts))
    dotted = Dotted(next((k for k in "ijlkmrsuvw" if not _has_letter(letters, k)), ""))
    trees = [dotted.parse(formula, lambda *_: True) for formula in formulas]
    bare = {name for tree in trees if tree.op not in NAMES for name in bare_names(tree)}
    numbers = re.findall(
        rf"({NAME})\s*(?:[<>≤≥]|,|real\b|integer\b|in\b)|[<>≤≥]=?\s*({NAME})(?![\w(\[])", words
    )
    named = {spelt(a or b) for a, b in numbers}

    def is_call(head: Node, inside: Node) -> bool:
        name = head.args[0] if head.op == "pow" else head
        number = name in bare or (name.op == "symbol" and _letter(name) in named)
        function = re.search(
            rf"\b{re.escape(_letter(name))}\b(?:\s*,\s*\w+)*\s[\w ()*-]*{_IS_FUNCTION}", words
        )
        return not number or bool(function) or inside.op in ("list", "relation", *NAMES, "number")

    # e is Euler's number unless a condition speaks of it alone, or it stands in a norm.
    lengths = (n for tree in trees for n in walk(tree) if n.op in ("norm", "dot", "transpose"))
    beyond = dropwhile(lambda part: not isinstance(part, str) or part in SIGNS.values(), split[0])
    said = " ".join(map(_roughly, chain(beyond, *split[1:])))
    euler = not re.search(r"\be\b", said) and not any(EULER in bare_names(n) for n in lengths)
    indexed = _indexed([dotted.parse(formula, is_call) for formula in formulas], words)
    indexed |= lists.keys()
    # Before a bracket these mean something else, unless a declaration overrides it.
    taken = {n for n in _TAKEN if not re.search(rf"\b{n}\b[\w ,]* (sequence|vector)", words)}
    spelling = Spelling({name: name + "_" * (name in taken) for name in indexed}, euler, lists)
    spelt_parts = (
        (
            spelling.words(part) if isinstance(part, str) else spelling(dotted.parse(part, is_call))
            for part in parts
        )
        for parts in split
    )
    joined = (
        re.sub(
            r" (?=[,;]|-(?:smooth|strongly|weakly|Lip|coco))|,(?= (?:and|where)\b)", "", " ".join(p)
        )
        for p in spelt_parts
    )
    claim, *rest = (_ranged(reworded(p)) if latex else p for p, latex in zip(joined, pasted))
    named_sizes = dict.fromkeys([*(size for own in sizes for size in own), *spelling.sizes])
    claim = _conditioned(claim) if pasted[0] else claim
    rest = [*map(as_condition, rest)]
    counts = (
        f"{spelling(end)} >= {start.text}" for start, end in dotted.ends if end.op != "number"
    )
    rest += [p for p in counts if not any(p in said.split("; ") for said in rest)]
    return [claim, *rest, *(f"0 in R^{size}" for size in named_sizes)]


def _has_letter(text: str, letter: str) -> bool:
    """Other than in one of our words."""
    return any(letter in run for run in re.findall("[A-Za-z]+", text) if run not in _WORDS)


def _lists(split: Sequence[Sequence[Part]]) -> dict[str, tuple[Node, Node]]:
    """The letters that are listed with dots, as in `a_1, …, a_n`, each with its two ends."""
    found = {}
    for parts in split:
        for k in (k for k in range(1, len(parts) - 1) if parts[k] == ".."):
            terms = [_subscripts(part) for part in parts[: k + 2]]
            for name in terms[k - 1].keys() & terms[k + 1].keys():
                start = k - 1
                while start > 1 and parts[start - 1] == "," and name in terms[start - 2]:
                    start -= 2
                found[name] = terms[start][name], terms[k + 1][name]
    return found


def _subscripts(part: Part) -> dict[str, Node]:
    names = () if isinstance(part, str) else bare_names(parse(part, lambda *_: True))
    return {_letter(n): subscripted(n)[1] for n in names if subscripted(n)[1] != NOTHING}


def _conditioned(claim: str) -> str:
    """In print, `log(1 + x) ≤ x, x ≥ 0` ends with a condition: a letter's range in numbers."""
    if listed := re.fullmatch(r"(.*?),? (?:where|for (?:all|any|every)) (.*\] \.\. .*)", claim):
        return f"{listed[1]} where {as_condition(listed[2])}"
    found = re.fullmatch(rf"([^;]*?[<>=][^;]*?), ({_RANGE}(?:, {_RANGE})*)", claim)
    if not found or re.search(r"\b(where|for)\b", claim) or re.fullmatch(_RANGE, found[1]):
        return claim
    return f"{found[1]} where {found[2]}"


def _ranged(plain: str) -> str:
    """In print, `a_k ≥ 0, k = 1, …, n` is about each such k."""

    def joint(found: re.Match[str]) -> str:
        index = re.search(rf"\[[^\]]*\b{found[1]}\b", plain[: found.start()])
        return " for " if index and " for " not in plain[: found.start()] else found[0]

    return re.sub(r", (?=(?:\d+ <=? )?([a-z]) (?:>=?|<=?|= [^,]*\.\.))", joint, plain)


def _roughly(part: Part) -> str:
    """Words as they are, and a formula only if it is one letter, which words may be declaring."""
    if isinstance(part, str):
        return part
    tree = parse(part, lambda *_: True)
    return _letter(tree) if tree.op == "symbol" else "…"


def symbols_of(plain: str) -> list[str]:
    """The names in a formula of ours that the reader has to be told about."""
    bound = re.findall(rf", ({NAME})=", plain)
    known = {
        *_WORDS,
        *_FUNCTIONS,
        *bound,
        *["E", "P", "O", "e", "pi", "inf", "fro", "grad", "subgrad", "sum", "prod", "integral"],
        *["argmin", "proj", "prox"],
    }
    names = re.findall(NAME, re.sub(r"\^T|in R\b", "", plain))
    return [name for name in dict.fromkeys(names) if name not in known]
