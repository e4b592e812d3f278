"""Names as LaTeX, and LaTeX labels as plain text."""

import re
from functools import cache

_GREEK = (
    "alpha|beta|gamma|delta|varepsilon|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|rho|sigma"
    "|tau|varphi|phi|chi|psi|omega|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega|ell"
)
_SHORT = {"lam": "lambda", "eps": "varepsilon"}
_NAME = re.compile(r"(grad_)?([^\W\d_]+?)(?:_?(bar|hat|tilde|star))?(?:_?(\d+)|_([^\W_]+))?('*)")
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "overline": "\u0304"}
_ACCENTS |= {"dot": "\u0307", "check": "\u030c", "vec": "\u20d7"}
_SILENT = r"\\(left|right|[bB]igg?[lr]?|math[a-z]+|operatorname|text[a-z]*|boldsymbol)(?![a-zA-Z])"
_SPECIAL = {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim "}


def letters(name: str) -> str:
    """A variable's name as LaTeX: `rhobar`, `grad_Phi`, `x0`, `c_sigma` and `z'` all set well."""
    found = _NAME.fullmatch(name)
    if not found or re.fullmatch(rf"(?!(grad|{_GREEK}))[a-z]{{4,}}_[a-z]{{4,}}", name):
        return r"\mathrm{" + re.sub(r"[^\w']", "", name).replace("_", r"\_") + "}"
    nabla, stem, accent, number, index, primes = found.groups()
    stem = _SHORT.get(stem, stem)
    stem = rf"\{stem} " if re.fullmatch(_GREEK, stem) else stem
    stem = rf"\mathrm{{{stem}}}" if stem.isalpha() and len(stem) > 1 else stem
    if accent:
        stem = f"{{{stem}}}^{{*}}" if accent == "star" else rf"\{accent}{{{stem}}}"
    if number or index:
        stem = f"{{{stem}}}_{{{number or letters(index)}}}"
    return (r"\nabla " if nabla else "") + (f"{{{stem}}}{primes}" if primes else stem)


def prose(words: str) -> str:
    """Words within a LaTeX formula. A character that LaTeX would obey is set as a symbol."""
    parts = re.split(r"([\\{}_^~%&#$])", words)
    return "".join(
        _SPECIAL.get(part, "\\" + part) if k % 2 else rf"\text{{{part}}}"
        for k, part in enumerate(parts)
        if part
    )


def stretchy(label: str) -> str:
    """A label whose brackets and bars grow with what is put directly between them."""
    label = re.sub(r"(?<!\\left)\((#\d(?:, ?#\d)*)\)", r"\\left(\1\\right)", label)
    return re.sub(r"(?<!\\left)\\\|(#\d)\\\|", r"\\left\\|\1\\right\\|", label)


def _symbol(command: re.Match[str]) -> str:
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol("\\" + command[1])
    if code is None:
        return command[0][1:]  # a function such as \log
    sign = chr(int(code, 16))
    spaced = command.string[: command.start()].endswith(" ") and not sign.isalpha()
    return sign + " " * spaced


def _group(found: re.Match[str]) -> str:
    """An innermost pair of braces, with the command or the script sign before it."""
    before, inside = found[1] or "", found[2]
    if before in ("_", "^"):
        return f"{before}\0{inside}\1"
    if before == r"\frac":
        return f"({inside})/\\over"
    if before[1:] in _ACCENTS:
        return inside + _ACCENTS[before[1:]]
    return f"{before.removeprefix(chr(92)).replace('over', '')}({inside})" if before else inside


@cache
def unicode(label: str) -> str:
    r"""A LaTeX label as text: `\psi_{\varepsilon\omega_{#1}}` is `ψ_{εω_{#1}}`."""
    accents = "|".join(_ACCENTS)
    label = re.sub(rf"\\({accents})\s*(\\math[a-z]+\{{\w\}})", r"\\\1{\2}", label)
    label = label.replace(r"\{", "\0").replace(r"\}", "\1").replace(r"\|", "‖")
    label = re.sub(r"\\[,;: ]", " ", re.sub(_SILENT + r"\s*|\\!|\\wide", _wide, label))
    label = re.sub(rf"\\({accents})(?![a-zA-Z])\s*(\\[a-zA-Z]+|#\d|\w)", r"\\\1{\2}", label)
    label = re.sub(rf"\\(?!(?:{accents}|frac|sqrt)\{{)([a-zA-Z]+) ?", _symbol, label)
    label, changed = re.sub(r"(?<=[_^])(#\d)", r"{\1}", label), 1
    while changed:
        label, changed = re.subn(r"([_^]|\\[a-z]+)?\{([^{}]*)\}", _group, label, count=1)
    label = re.sub(r"(?<![\w)])\((\w+)\)(?=/)|(?<=/)\((\d+|\w)\)", r"\1\2", label)
    label = re.sub(r"([_^])(?:\*|\x00\*\x01)", r"\1∗", label.replace("\\", ""))
    return label.replace("\0", "{").replace("\1", "}")


def plain(formula: str) -> str:
    """A formula of LaTeX as text, for a reader."""
    words = bare_scripts(unicode(formula)).replace("^∗", "*").replace("sqrt", "√")
    words = re.sub(r"([_^])\{([^{}]*)\}", r"\1(\2)", re.sub(r"(?<=[∇∂∑⟨]) +| +(?=⟩)", "", words))
    words = re.sub(r"√\((\w\u0304?)\)", r"√\1", re.sub(r"(?<![_^])([=≤≥<>∈×∘+])", r" \1 ", words))
    return " ".join(re.sub(r"(?<=\w)- ", " - ", words).split())


def _wide(found: re.Match[str]) -> str:
    return "\\" if found[0] == r"\wide" else "{}"


def symbol(name: str) -> str:
    """A variable's name in Unicode: `rhobar` is ρ̄."""
    return bare_scripts(unicode(letters(name))).replace("^∗", "*")


def bare_scripts(text: str) -> str:
    """`Y_{i}` as `Y_i`. The braces of `Y_{i - 1}` stay."""
    return re.sub(r"([_^])\{([^\W_]+'*)\}(?![^\W_])", r"\1\2", text)
