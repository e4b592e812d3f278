"""How terms are spelt, in plain text and in print. One walk serves both; a `Style` holds what
differs. The walk gives a tree, from which text, LaTeX and the report's MathML are all made."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from itertools import repeat

from verify.terms import labels
from verify.terms.build import ends, extremum_in, unnamed
from verify.terms.operators import FUNCTIONS
from verify.terms.spellings import PROX, RESOLVENT, TYPED
from verify.terms.term import Term, fresh, variable
from verify.terms.tidy import is_negative, negated, tidy

# How tightly a form holds together. A SERIES, such as a ∑, takes in every factor that follows it.
STATEMENT, RELATION, SUM, SERIES, PRODUCT, POWER, ATOM = range(7)

# op: (strength, least strength of each argument, text, LaTeX). The last entry serves further
# arguments. An operator that is missing here is printed as a call.
_FORMS: dict[str, tuple[int, tuple[int, ...], str, str]] = {
    "pi": (ATOM, (), "pi", r"\pi "),
    "neg": (SUM, (SERIES,), "-#1", "-#1"),
    "dot": (ATOM, (0,), "dot(#1, #2)", r"\left\langle #1, #2\right\rangle "),
    "entry": (ATOM, (ATOM, 0), "#1[#2]", "{#1}_{#2}"),
    "at": (ATOM, (ATOM, 0), "#1[#2]", "{#1}_{#2}"),
    "put": (ATOM, (ATOM, 0), "#1[#2 := #3]", r"{#1}^{#2\leftarrow #3}"),
    "cut": (ATOM, (0, ATOM), "(#2[≤ #1], #3[> #1])", r"({#2}_{\le #1}, {#3}_{> #1})"),
    "repeat": (ATOM, (0,), "(#1, #1, …)", r"\left(#1, #1, \dots\right)"),
    "le": (RELATION, (SUM,), "#1 <= #2", r"#1 \le #2"),
    "lt": (RELATION, (SUM,), "#1 < #2", "#1 < #2"),
    "eq": (RELATION, (SUM,), "#1 == #2", "#1 = #2"),
    "ne": (RELATION, (SUM,), "#1 != #2", r"#1 \ne #2"),
    "in": (RELATION, (SUM,), "#1 in #2", r"#1 \in #2"),
    "implies": (STATEMENT, (RELATION, 0), "if #1 then #2", r"#1 \;\Rightarrow\; #2"),
    "E": (ATOM, (0,), "E_{#1 ~ #2}[#3]", r"\mathbb{E}_{#1 \sim #2}\left[#3\right]"),
    "sup": (POWER, (0,), "sup(#3, #1 in #2)", r"\sup_{#1 \in #2}\left\{#3\right\}"),
    "range": (ATOM, (SUM,), "{#1, …, #2}", r"\{#1, \dots, #2\}"),
    "interval": (ATOM, (0,), "[#1, #2]", r"\left[#1, #2\right]"),
    "onward": (ATOM, (SUM,), "{#1, …}", r"\{#1, \dots\}"),
    "above": (ATOM, (0,), "[#1, inf)", r"\left[#1, \infty\right)"),
    "below": (ATOM, (0,), "(-inf, #1]", r"\left(-\infty, #1\right]"),
    "identity": (ATOM, (0,), "I", "I"),
    "matrix_sqrt": (ATOM, (0,), "sqrt(#1)", r"\sqrt{#1}"),
    "O": (ATOM, (0,), "O(#1)", r"O\left(#1\right)"),
    "given": (ATOM, (0,), "E[#2 | #3]", r"\mathbb{E}\left[#2 \mid #3\right]"),
    "sign": (ATOM, (), "{±1}", r"\{\pm 1\}"),
    "if": (ATOM, (0,), "(#2 if #1 else #3)", r"\left(#2 \text{ if } #1 \text{, else } #3\right)"),
}
_CALLS = {
    **{f"eig{end}": rf"\lambda_{{\mathrm{{{end}}}}}" for end in ("min", "max")},
    "det": r"\det",
    "diagonal": r"\operatorname{diag}",
    "trace": r"\operatorname{tr}",
}
_RANGING = {
    "sum": r"\sum_{#1=#2}^{#3} #4",
    "prod": r"\prod_{#1=#2}^{#3} #4",
    "integral": r"\int_{#2}^{#3} #4\,\mathrm{d}#1",
    **{op: rf"\{op}_{{#2 \le #1 \le #3}} #4" for op in ("min", "max")},
}
_SETS = {"real": ("R", r"\mathbb{R}"), "int": ("Z", r"\mathbb{Z}")}
_SETS["vector"] = ("R^d", r"\mathbb{R}^d")

# A place in a label that has a bracket, a comma or a relation on each side, or a bar on each.
_SIGN = r"[,=<>]|\\(?:[lg]eq?|in|mid|approx)\b"
_ENCLOSED = re.compile(
    rf"(?:^|[(\[{{]|\\langle|(?<!\\)(?:{_SIGN}))\s*#\d"
    rf"(?=\s*(?:$|[)\]}}]|\\}}|\\right|\\rangle|{_SIGN}))"
    r"|\|\s*#\d(?=\s*(?:\\right)?\\?\|)"
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|‖[^‖]*‖|\|[^|]*\||⟨[^⟨⟩]*⟩")
_DIGIT_FIRST = re.compile(r"(\{|\\frac\{)*\d")
_DECIMAL = re.compile(r"(\d+(?:\.\d+)?)(?:e(-?\d+))?")  # a label such as 2.5e-9
PLACE = re.compile(r"#(\d|\{\d+\})")  # #1 to #9, and then #{10}


def place(written: str) -> int:
    """The index of the part for which a `PLACE` stands."""
    return int(written.strip("#{}")) - 1


@dataclass(frozen=True, eq=False)
class Spelling:
    """The template of an operator or of a label, and the spellings that go in its places."""

    template: str
    parts: tuple[Spelling, ...] = ()
    written: str = field(init=False)  # the template, filled in

    def __post_init__(self) -> None:
        def part(found: re.Match[str]) -> str:
            return self.parts[place(found[0])].written

        filled = PLACE.sub(part, self.template) if self.parts else self.template
        object.__setattr__(self, "written", filled)


def _spelt(template: str, *parts: Spelling) -> Spelling:
    return Spelling(template, parts)


def _chain(parts: Sequence[Spelling], between: Iterable[str]) -> Spelling:
    """The parts in a row, with the next of `between` in each gap."""
    rest = (f"{sign}#{{{k}}}" for k, sign in zip(range(2, len(parts) + 1), between))
    return parts[0] if len(parts) == 1 else _spelt("#1" + "".join(rest), *parts)


def strength_of(shown: str) -> int:
    """How tightly a formula in plain text holds together."""
    outside, changed = shown.strip(), 1
    while changed:
        outside, changed = _BRACKETED.subn("", outside)
    signs = {SUM: "[-+]", SERIES: "[∑∏]", PRODUCT: r"[ /·⋅]|^\d+\w", POWER: r"\^"}
    return next((s for s, sign in signs.items() if re.search(sign, outside)), ATOM)


@cache
def _reading(label: str) -> tuple[int, frozenset[int]]:
    """A label's strength, and which of its places have no brackets round them."""
    exposed = frozenset(map(int, re.findall(r"#(\d)", _ENCLOSED.sub("", label))))
    return strength_of(labels.unicode(label)), exposed


def _is_indicator(t: Term) -> bool:
    return t.op == "if" and [arg.data for arg in t.args[1:]] == [1, 0]


@dataclass(frozen=True)
class Style:
    """Prints a term as it is built."""

    tex: bool
    name: Callable[[str], str]
    label: Callable[[str], str]

    def show(self, t: Term, least: int = STATEMENT) -> str:
        return self.spell(t, least).written

    def spell(self, t: Term, least: int = STATEMENT) -> Spelling:
        """`t`, in brackets if it holds together less tightly than `least`."""
        strength, spelling = self._form(t)
        return spelling if strength >= least else self._group(spelling)

    def _either(self, text: str, latex: str, *parts: Spelling) -> Spelling:
        return Spelling(latex if self.tex else text, parts)

    def _group(self, inside: Spelling) -> Spelling:
        return self._either("(#1)", r"\left(#1\right)", inside)

    def _list(self, args: Sequence[Term]) -> Spelling:
        return _chain(list(map(self.spell, args)), repeat(", "))

    def _call(self, function: Spelling, args: Sequence[Term]) -> tuple[int, Spelling]:
        return ATOM, self._either("#1(#2)", r"#1\left(#2\right)", function, self._list(args))

    def _raised(self, base: Spelling, exponent: Term) -> tuple[int, Spelling]:
        above = self.spell(exponent, STATEMENT if self.tex else ATOM)
        return POWER, self._either("#1^#2", "{#1}^{#2}", base, above)

    def _number(self, value: Fraction) -> tuple[int, Spelling]:
        if value < 0:
            return SUM, _spelt("-#1", self._number(-value)[1])
        top, bottom = (f"{Decimal(n):f}" for n in value.as_integer_ratio())
        if bottom == "1":
            return ATOM, _spelt(top)
        if self.tex and re.fullmatch("10{6,}", bottom) and len(top) < 4:
            return PRODUCT, _spelt(rf"{top} \cdot " * (top != "1") + f"10^{{{1 - len(bottom)}}}")
        return PRODUCT, self._either("#1/#2", r"\frac{#1}{#2}", _spelt(top), _spelt(bottom))

    def _sum(self, t: Term) -> Spelling:
        first, *rest = t.args
        sizes = [self.spell(negated(arg) if is_negative(arg) else arg, SERIES) for arg in rest]
        signs = [" - " if is_negative(arg) else " + " for arg in rest]
        return _chain([self.spell(first, SUM), *sizes], signs)

    def _product(self, t: Term) -> tuple[int, Spelling]:
        series = self.tex and t.args[-1].op == "sum"
        least = PRODUCT if self.tex else POWER
        parts = [self.spell(t.args[0], PRODUCT), *(self.spell(a, least) for a in t.args[1:-1])]
        parts.append(self.spell(t.args[-1], SERIES if series else least))
        if self.tex:
            signs = [r" \cdot " if _DIGIT_FIRST.match(p.written) else r"\," for p in parts[1:]]
        else:
            signs = [" * " if p.written.endswith("∗") else "*" for p in parts[:-1]]
        return SERIES if series else PRODUCT, _chain(parts, signs)

    def _ranging(self, op: str, x: Term, domain: Term, body: Term) -> tuple[int, Spelling]:
        """A sum, a product, an integral, or a least or largest value."""
        low, high = ends(domain)
        infinite = self._either("inf", r"\infty ")
        first = _spelt("-#1", infinite) if low is None else self.spell(low, SERIES * (not self.tex))
        last = infinite if high is None else self.spell(high)
        parts = self.spell(x), first, last, self.spell(body, SERIES * self.tex)
        spelling = self._either(f"{op}(#4, #1=#2..#3)", _RANGING[op], *parts)
        return SERIES if self.tex else ATOM, spelling

    def _past(self, time: Term, *sources: Term) -> Spelling:
        def spelt(source: Term) -> Spelling:
            if len(unnamed(source).args) != 3:
                return self.spell(source)
            parts = self.spell(source, ATOM), self.spell(time)
            return self._either("#1(< #2)", "{#1}_{< #2}", *parts)

        if len(sources) == 1:
            return spelt(sources[0])
        return self._group(_chain([*map(spelt, sources)] or [_spelt("")], repeat(", ")))

    def _named(self, t: Term) -> tuple[int, Spelling]:
        if extremum := extremum_in(t):
            return self._ranging(*extremum)
        if not self.tex and t.data in TYPED:
            factors = t.data in (PROX, RESOLVENT)  # whose step stands first in a product
            leasts = [PRODUCT * (factors and k == 0) for k in range(len(t.args) - 1)]
            return ATOM, _spelt(TYPED[t.data], *map(self.spell, t.args[1:], leasts))
        if t.data == "#1":
            return ATOM, self.spell(t.args[1], ATOM)
        if decimal := _DECIMAL.fullmatch(t.data):
            digits, exponent = decimal.groups()
            if not (self.tex and exponent):
                return ATOM, _spelt(t.data)
            return PRODUCT, _spelt(rf"{digits} \cdot " * (digits != "1") + f"10^{{{exponent}}}")
        strength, exposed = _reading(t.data)
        parts = [self.spell(arg, ATOM * (k in exposed)) for k, arg in enumerate(t.args[1:], 1)]
        if not self.tex:
            return strength, _spelt(labels.bare_scripts(_spelt(self.label(t.data), *parts).written))
        parts = [_spelt("{#1}", part) if k in exposed else part for k, part in enumerate(parts, 1)]
        return strength, _spelt(self.label(t.data), *parts)

    def _holds(self, t: Term) -> Spelling:
        words = labels.prose if self.tex else str
        parts = [
            self.spell(t.args[int(piece) - 1]) if k % 2 else _spelt(words(piece))
            for k, piece in enumerate(re.split(r"#(\d)", t.data))
        ]
        return _chain(parts, repeat(""))

    def _forall(self, t: Term) -> Spelling:
        quantifiers: list[Spelling] = []
        while t.op == "forall":
            members: list[Term] = []
            domain = t.args[1]
            while t.op == "forall" and t.args[1] is domain and domain.free.isdisjoint(members):
                members.append(t.args[0])
                t = t.args[2]
            parts = self._list(members), self.spell(domain)
            quantifiers.append(
                self._either("for all #1 in #2:", r"\forall #1 \in #2\colon", *parts)
            )
        return _chain([*quantifiers, self.spell(t)], repeat(r"\; " if self.tex else " "))

    def _sample(self, laws: Term, size: Term) -> tuple[int, Spelling]:
        j = laws.args[0] if laws.op == "lam" else fresh(variable("j", "int"), laws, size)
        law = laws(j)
        if j not in law.free:
            return self._raised(self.spell(law, ATOM), size)
        parts = self.spell(j), self.spell(size), self.spell(law, POWER)
        return SERIES, self._either("⊗_{#1 ≤ #2} #3", r"\otimes_{#1 \le #2} #3", *parts)

    def _form(self, t: Term) -> tuple[int, Spelling]:
        spell, either, args, tex = self.spell, self._either, t.args, self.tex
        match t.op:
            case "num":
                return self._number(t.data)
            case "var":
                return ATOM, _spelt(self.name(t.name))
            case "add":
                return SUM, self._sum(t)
            case "mul":
                return self._product(t)
            case "div" if tex:
                return PRODUCT, _spelt(r"\frac{#1}{#2}", *map(spell, args))
            case "div":
                return PRODUCT, _spelt("#1/#2", spell(args[0], PRODUCT), spell(args[1], POWER))
            case "pow":
                return self._raised(spell(args[0], ATOM), args[1])
            case "space":
                return self._raised(either(*_SETS["real"]), args[0])
            case "signs":
                return self._raised(spell(Term("sign")), args[0])
            case "named_law":
                name = either(t.data, rf"\operatorname{{{t.data}}}")
                return self._call(name, args) if args else (ATOM, name)
            case "draws":
                return ATOM, either("independent draws", r"\text{independent draws}")
            case "sample":
                return self._sample(*args)
            case "transpose" if tex:
                return POWER, _spelt(r"{#1}^{\top}", spell(args[0], ATOM))
            case "factorial" if tex:
                return POWER, _spelt("#1!", spell(args[0], ATOM))
            case "every":
                return ATOM, either(*_SETS.get(t.data, ("anything", r"\text{anything}")))
            case "named":
                return self._named(t)
            case "holds":
                return STATEMENT, self._holds(t)
            case "forall":
                return STATEMENT, self._forall(t)
            case "apply":
                return self._call(spell(args[0]), args[1:])
            case "lam":
                bound = self._list(args[:-1])
                bound = self._group(bound) if args[2:] else bound
                return STATEMENT, either("#1 -> #2", r"#1 \mapsto #2", bound, spell(args[-1]))
            case "and" | "or":
                word = rf"\text{{ {t.op} }}" if tex else f" {t.op} "
                return STATEMENT, _chain([spell(arg, RELATION) for arg in args], repeat(word))
            case "vec" | "rows":
                return ATOM, self._group(self._list(args))
            case "finite":
                return ATOM, either("{#1}", r"\left\{#1\right\}", self._list(args))
            case "region" if args[0].op == "lam":  # its other arguments are only points to test at
                inside = self._list(args[0].args[:-1]), spell(args[0].args[-1] >= 0)
                return ATOM, either("{#1 : #2}", r"\left\{#1 : #2\right\}", *inside)
            case "law":
                outcomes = self._list(args[1:]), spell(args[0])
                words = r"\left\{#1\right\}\text{ with weights }#2"
                return RELATION, either("{#1} with weights #2", words, *outcomes)
            case "pick":
                choices = self._group(self._list(args[1:]))
                return ATOM, either("#1[#2]", "{#1}_{#2}", choices, spell(args[0]))
            case "E" if _is_indicator(args[2]):
                parts = [spell(args[0]), spell(args[1]), spell(args[2].args[0])]
                chance = r"\mathbb{P}_{#1 \sim #2}\left[#3\right]"
                return ATOM, either("P_{#1 ~ #2}[#3]", chance, *parts)
            case "if" if _is_indicator(t):
                return ATOM, either("1{#1}", r"\mathbf{1}\left\{#1\right\}", spell(args[0]))
            case "sum" | "series" | "prod" | "integral":
                return self._ranging("sum" if t.op == "series" else t.op, *args)
            case "tabulated" if args[0].op == "lam":
                parts = [*map(spell, args[0].args), spell(args[1])]
                return ATOM, either("[#2 for #1 = 1..#3]", r"\left(#2\right)_{#1=1}^{#3}", *parts)
            case "provided":
                return self._form(tidy(args[1]))
            case "past":
                return ATOM, self._past(*args)
            case "inv" if tex:
                return POWER, _spelt("{#1}^{-1}", spell(args[0], ATOM))
            case "outer" if tex:
                return PRODUCT, _spelt(r"#1\,{#2}^{\top}", *(spell(arg, ATOM) for arg in args))
            case op if op in _FORMS:
                strength, least, *templates = _FORMS[op]
                parts = [spell(arg, least[min(i, len(least) - 1)]) for i, arg in enumerate(args)]
                return strength, _spelt(templates[tex], *parts)
        printed = FUNCTIONS[t.op].latex if t.op in FUNCTIONS else _CALLS.get(t.op)
        if tex and printed and PLACE.search(printed):
            return ATOM, _spelt(printed, *map(spell, args))
        return self._call(either(t.op, printed or rf"\operatorname{{{t.op}}}"), args)


class _Tidy(Style):
    """Prints a term as a person would write it."""

    def spell(self, t: Term, least: int = STATEMENT) -> Spelling:
        return _spell_once(self, tidy(t), least)


_spell_once = lru_cache(maxsize=20_000)(Style.spell)  # the lines of a proof share most terms
_TEXT, _PRINT = _Tidy(False, str, labels.unicode), _Tidy(True, labels.letters, labels.stretchy)


def text(t: Term) -> str:
    """`t` as it would be typed."""
    return _TEXT.show(t)


def latex(t: Term) -> str:
    return _PRINT.show(t)


def in_print(t: Term, least: int = STATEMENT) -> Spelling:
    """`t` as it is to be typeset. The templates are fragments of LaTeX, as labels are."""
    return _PRINT.spell(t, least)
