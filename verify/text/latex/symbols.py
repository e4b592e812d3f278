"""The commands of LaTeX's mathematics that are known, by their part in a formula."""

import unicodedata


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _letter(name: str) -> str:
    size = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {size} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
_OTHERS = "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
# A letter and its variant, as \phi and \varphi, may be two quantities, so they stay apart.
LETTERS = {"\\" + name: _letter(name) for name in f"{_SMALL} {_OTHERS}".split()} | {
    r"\epsilon": "ϵ",
    r"\varepsilon": "ε",
    r"\phi": "ϕ",
    r"\varphi": "φ",
    r"\vartheta": "ϑ",
    r"\varrho": "ϱ",
    r"\ell": "ℓ",
}

# Each line: a token, and others that mean the same.
_SAME = r"""
\le \leq \leqslant \leqq ≤ ⩽
\ge \geq \geqslant \geqq ≥ ⩾
\ne \neq ≠
< \lt
> \gt
:= \coloneqq \coloneq \triangleq \doteq \eqqcolon \defeq \eqdef
\cdot \times · × ⋅
- − –
* \ast \star
\frac \dfrac \tfrac \cfrac \nicefrac \sfrac
\binom \dbinom \tbinom
\| \Vert ‖ \parallel
| \vert
\{ \lbrace
\} \rbrace
[ \lbrack
] \rbrack
\langle ⟨
\rangle ⟩
\in ∈
\infty ∞
\nabla ∇
\top \intercal
\dots \ldots \cdots \dotsc \dotsb
\bar \overline
\hat \widehat
\tilde \widetilde
\quad \qquad
\\ \cr \newline
\mathbf \bm \boldsymbol \bf \pmb \textbf
\mathcal \cal
\mathbb \Bbb \mathds \mathbbm
\mathrm \rm \operatorname \mathsf \sf \mathtt \mathit \it \textsf \textsc \texttt
\text \textrm \textnormal \mbox \hbox \textit \textup \emph
"""
SPELLINGS = {other: line[0] for line in map(str.split, _SAME.split("\n")) for other in line[1:]}
SPELLINGS |= {letter: command for command, letter in LETTERS.items()}

ORDERS = {r"\le": "<=", r"\ge": ">=", "<": "<", ">": ">", "=": "="}
RELATIONS = {*ORDERS, ":="} | commands(
    "ne approx sim simeq equiv lesssim gtrsim ll gg asymp propto cong preceq succeq prec succ"
)
IMPLICATIONS = commands(
    "Rightarrow Leftarrow Leftrightarrow Longrightarrow Longleftarrow Longleftrightarrow implies"
    " impliedby iff therefore"
)
OTHER_VERBS = {":"} | commands(
    "in notin subset subseteq supset supseteq to rightarrow longrightarrow xrightarrow mapsto gets"
    " leftarrow forall exists"
)
FUNCTIONS = commands(
    "exp log ln sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan erf erfc det tr Tr"
    " trace"
)
EXTREMES = commands("max min sup inf lim limsup liminf argmin argmax")
SERIES = commands("sum prod int")
ACCENTS = {r"\bar": "\u0304", r"\hat": "\u0302", r"\tilde": "\u0303", r"\vec": "\u20d7"}
ACCENTS |= {r"\dot": "\u0307", r"\ddot": "\u0308", r"\check": "\u030c", r"\underline": "\u0332"}
FONTS = commands("mathbf mathcal mathbb mathrm mathfrak mathscr")
MOMENTS = {
    **dict.fromkeys((r"\mathbb{E}", r"\mathbf{E}", r"\mathrm{E}", r"\E"), "E"),
    **dict.fromkeys((r"\mathbb{P}", r"\mathbf{P}", r"\mathrm{P}", r"\Pr"), "P"),
    **dict.fromkeys((r"\mathbb{V}", r"\mathrm{Var}", r"\mathrm{var}", r"\Var"), "Var"),
}
BRACKETS = {"{": "}", "(": ")", "[": "]", r"\{": r"\}", r"\begin": r"\end"} | {
    rf"\l{name}": rf"\r{name}" for name in ("angle", "floor", "ceil", "vert", "Vert")
}
