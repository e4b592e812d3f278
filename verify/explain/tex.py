"""Any text as ASCII LaTeX that compiles with amsmath and amssymb alone."""

import re
import unicodedata


def _commands(characters: str, names: str) -> dict[str, str]:
    return {c: f"\\{name}" for c, name in zip(characters, names.split(), strict=True)}


_ESCAPES = {
    **{c: f"\\{c}" for c in "{}_%&#$"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{c: f"${c}$" for c in "<>|"},
}
_IN_T1 = r"\fontencoding{T1}\selectfont"  # LaTeX's default encoding lacks these
_TEXT = {
    **{"—": "---", "–": "--", "‐": "-", "‑": "-", "‘": "`", "’": "'", "“": "``", "”": "''"},
    **_commands("§¶†‡£©…ßæÆœŒøØłŁı", "S P dag ddag pounds copyright dots ss ae AE oe OE o O l L i"),
    **{
        c: _IN_T1 + command
        for c, command in _commands(
            "«»„ðÐþÞđĐ", "guillemotleft guillemotright quotedblbase dh DH th TH dj DJ"
        ).items()
    },
}
_TEXT_ACCENTS = {
    **_commands("\u0300\u0301\u0302\u0303\u0304\u0306\u0307", "` ' ^ ~ = u ."),
    **_commands("\u0308\u030a\u030b\u030c\u0323\u0326\u0327", '" r H v d textcommabelow c'),
    "\u0328": _IN_T1 + r"\k",
}
_MATH = {
    **{"−": "-", "′": "{}'", "°": r"{}^\circ", "ο": "o"},
    **_commands("αβγδεϵζηθ", "alpha beta gamma delta varepsilon epsilon zeta eta theta"),
    **_commands("ϑικλμµνξπρϱσ", "vartheta iota kappa lambda mu mu nu xi pi rho varrho sigma"),
    **_commands("ςτυφϕχψω", "varsigma tau upsilon varphi phi chi psi omega"),
    **_commands("ΓΔΘΛΞΠΣΥΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"),
    **_commands("·⋅×÷±∘⊗⊕∗√∑∏∫", "cdot cdot times div pm circ otimes oplus ast surd sum prod int"),
    **_commands("≤≥≠≈∼≡≪≫≲≳⪯⪰", "le ge ne approx sim equiv ll gg lesssim gtrsim preceq succeq"),
    **_commands("∈∉⊂⊆∪∩∅∀∃", "in notin subset subseteq cup cap emptyset forall exists"),
    **_commands(
        "→←↦⇒⇔∂∇∞ℓ", "to leftarrow mapsto Rightarrow Leftrightarrow partial nabla infty ell"
    ),
    **_commands("‖⟨⟩⌊⌋⌈⌉⊤⊥", "Vert langle rangle lfloor rfloor lceil rceil top perp"),
}
_MATH_ACCENTS = _commands(
    "\u0300\u0301\u0302\u0303\u0304\u0305\u0307\u0308", "grave acute hat tilde bar bar dot ddot"
)
_STYLES = {  # by a part of the character's name in Unicode
    "DOUBLE-STRUCK CAPITAL": r"\mathbb",
    "SUBSCRIPT": "{}_",
    "SUPERSCRIPT": "{}^",
    "SCRIPT CAPITAL": r"\mathcal",
}
_LETTER = re.compile(r"[^\n][\u0300-\u036f]+|[^\n -~]")  # what is not plain ASCII, with its accents


def _as_text(letter: str) -> str | None:
    base, *accents = list(unicodedata.normalize("NFD", letter))
    written = base if base.isascii() and base.isalnum() else _TEXT.get(base)
    if written is None or not all(accent in _TEXT_ACCENTS for accent in accents):
        return None
    for accent in accents:
        written = f"{_TEXT_ACCENTS[accent]}{{{written}}}"
    return f"{{{written}}}" if written[0] == "\\" else written


def _sign(c: str) -> str:
    """A character for which LaTeX needs a further package is given by its code point."""
    if c in _MATH:
        return _MATH[c]
    plain, name = unicodedata.normalize("NFKC", c), unicodedata.name(c, "")
    if not re.fullmatch(r"[A-Za-z0-9+=()]+", plain) and plain not in _MATH:
        return rf"\text{{[U+{ord(c):04X}]}}"
    style = next((command for part, command in _STYLES.items() if part in name), "")
    return f"{style}{{{_MATH.get(plain, plain)}}}"


def _as_math(letter: str) -> str:
    if text := _as_text(letter):
        return rf"\text{{{text}}}"
    written = _sign(letter[0])
    for accent in letter[1:]:
        command = _MATH_ACCENTS.get(accent)
        written = f"{command}{{{written}}}" if command else written + _sign(accent)
    return written


def formula(source: str) -> str:
    """LaTeX, with commands for the characters that are not ASCII. They serve in any mode."""
    return _LETTER.sub(lambda found: rf"{{\ensuremath{{{_as_math(found[0])}}}}}", source)


def words(text: str) -> str:
    """Plain text, on one line."""

    def written(found: re.Match[str]) -> str:
        letter = found[0]
        return _ESCAPES.get(letter) or _as_text(letter) or formula(letter)

    special = f"{_LETTER.pattern}|[{re.escape(''.join(_ESCAPES))}]"
    return re.sub(special, written, " ".join(text.split()))
