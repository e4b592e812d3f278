"""Terms as Python expressions, over the functions of preamble.txt.

`Q` is the type of the numbers: `Fraction` where the script is exact, and else mpmath's `mpf`.
"""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Collection, Mapping
from decimal import Decimal
from fractions import Fraction

from verify.errors import Unanswered
from verify.numeric.symmetry import coordinate_read, exchangeable
from verify.results.numbers import exactly
from verify.terms.build import ONE, ends, lam, unnamed
from verify.terms.linear import widest
from verify.terms.operators import FUNCTIONS, Span, computable
from verify.terms.sorts import RELATIONS, element, fits
from verify.terms.term import Term, fresh, term, variable

TEST, SUM, PRODUCT, POWER, ATOM = range(5)  # how tightly an expression holds together
SIGNS = {"le": "<=", "lt": "<", "eq": "==", "ne": "!="}
_CALLS: tuple[str, ...] = (
    "abs",
    "min",
    "max",
    "dot",
    "vec",
    "transpose",
    "trace",
    "det",
    "law",
    "signs",
)
_CALLS += ("identity", "inv")
_CALLS_OF_SAMPLES = ("at", "cut", "put", "repeat")
Code = tuple[int, str]


def _integer(n: int) -> str:
    digits = f"{Decimal(n):f}"
    if zeros := re.fullmatch(r"(\d+?)(0{7,})", digits):
        return f"({zeros[1]} * 10**{len(zeros[2])})"
    return digits if len(digits) < 4000 else hex(n)  # Python refuses a longer decimal literal


class Python:
    """`definitions` are those of the instance. No variable gets a name in `reserved`."""

    def __init__(
        self, exact: bool, definitions: Mapping[Term, Term], reserved: Collection[str]
    ) -> None:
        self.exact, self.definitions = exact, definitions
        self._taken = {*reserved, *keyword.kwlist}
        self._taken |= {name for name in vars(builtins) if len(name) > 2}
        self._names: dict[Term, str] = {}
        self.parts: dict[Term, str] = {}  # those that are computed by a function of this name
        self._read: dict[Term, Term] = {}  # coordinates of a sample, while it is summed by runs

    def name(self, x: Term) -> str:
        if x not in self._names:
            plain = unicodedata.normalize("NFKC", x.name).replace("'", "_prime")
            name = "".join(c if f"x{c}".isidentifier() else "_" for c in plain)
            name = name if name.isidentifier() and name[0] != "_" else f"x{name}"
            while name in self._taken:
                name += "_"
            self._taken.add(name)
            self._names[x] = name
        return self._names[x]

    def __call__(self, t: Term, least: int = TEST) -> str:
        if t in self.parts:
            return f"{self.parts[t]}()"
        strength, code = self._code(self._read.get(t, t))
        return code if strength >= least else f"({code})"

    def number(self, t: Term) -> str:
        """`t` as a `Q`, even if it is whole, so that dividing it makes no float."""
        code = self(t, PRODUCT)
        by_mpmath = t.op in FUNCTIONS and FUNCTIONS[t.op].sort == "real"
        return code if by_mpmath or t.op == "div" or code.startswith("Q(") else f"Q({self(t)})"

    def _call(self, f: str, *args: Term) -> Code:
        return ATOM, f"{f}({', '.join(map(self, args))})"

    def _mpmath(self, f: str) -> str:
        return f"exactly({f})" if self.exact else f

    def _literal(self, x: Fraction) -> Code:
        if x < 0:
            return SUM, "-" + self._literal(-x)[1]
        if x.denominator == 1:
            return ATOM, _integer(x.numerator)
        if len(written := exactly(x)) < 4000:
            return ATOM, f'Q("{written}")'
        return PRODUCT, f"Q({_integer(x.numerator)}) / {_integer(x.denominator)}"

    def _sum(self, t: Term) -> str:
        code = self(t.args[0], SUM)
        for arg in t.args[1:]:
            minus = arg.op == "neg" or (arg.op == "num" and arg.data < 0)
            size = (arg.args[0] if arg.args else -arg) if minus else arg
            code += f" {'-' if minus else '+'} {self(size, PRODUCT)}"
        return code

    def _relation(self, op: str, a: Term, b: Term) -> str:
        if a.sort == "matrix":
            entries = f"for row in {self(a - b, SUM)} for entry in row"
            return f"all({self._compared('eq', 'entry', '0')} {entries})"
        if a.sort == "vector":
            return f"all({self._compared('eq', 'entry', '0')} for entry in {self(a - b, SUM)})"
        if {a.sort, b.sort} == {"int"}:
            return f"{self(a, SUM)} {SIGNS[op]} {self(b, SUM)}"
        return self._compared(op, self(a, SUM), self(b, SUM))

    def _compared(self, op: str, a: str, b: str) -> str:
        return f"{a} {SIGNS[op]} {b}" if self.exact else f"compare({a}, {b}) {SIGNS[op]} 0"

    def _domain(self, binder: Term) -> str:
        x, domain, body = binder.args
        if (home := unnamed(domain)).op == "sample":
            laws, size = home.args
            j = fresh(variable("j", "int"), laws)
            if j not in laws(j).free and exchangeable(body, x, size, self.definitions):
                return f"by_counts({self(laws(j))}, {self(size)})"
        return self(domain, SUM)

    def _binder(self, t: Term) -> Code:
        x, domain, body = t.args
        if t.op == "sum" and (read := coordinate_read(t)) is not None:
            outcome = fresh(
                variable("outcome", element(read.args[0].sort)), body, *self._read.values()
            )
            runs, outer = self._call("runs", read.args[0], *domain.args)[1], self._read
            self._read = outer | {read: outcome}
            code = f"sum({self(body, PRODUCT)} * count for count, {self(outcome)} in {runs})"
            self._read = outer
            return ATOM, code
        if t.op == "sup" and unnamed(domain).op == "every":  # only Cramér's transform is certified
            return self._call("concave_maximum", lam(x, body))
        if t.op == "E":
            each = f"for weight, {self(x)} in {self._domain(t)}"
            return ATOM, f"sum({self(body, PRODUCT)} * weight {each})"
        member = f"_, {self(x)}" if domain.sort.startswith("law ") else self(x)
        fold = {"sum": "sum", "prod": "prod", "sup": "max", "forall": "all"}[t.op]
        return ATOM, f"{fold}({self(body)} for {member} in {self._domain(t)})"

    def _code(self, t: Term) -> Code:
        t = computable(t)
        op, args = t.op, t.args
        match op:
            case "num":
                return self._literal(t.data)
            case "var":
                return ATOM, self.name(t)
            case "tabulated":
                return ATOM, f"Array(map({self(args[0])}, range(1, {self(args[1] + ONE)})))"
            case "diagonal":
                return self._call(op, *args)
            case "provided":
                return self._call("provided", *args)
            case "named":
                return self._code(self._read.get(args[0], args[0]))
            case "pi":
                return ATOM, f"{self._mpmath('mp.acos')}(-1)" if self.exact else "mp.pi"
            case "add":
                return SUM, self._sum(t)
            case "neg":
                return SUM, "-" + self(args[0], PRODUCT)
            case "mul" if args[0].sort == "matrix" and not fits(args[1].sort, "real"):
                return self._call("times", *args)
            case "mul":
                return PRODUCT, " * ".join(self(arg, PRODUCT) for arg in args)
            case "div":
                top = self.number(args[0]) if t.sort == "real" else self(args[0], PRODUCT)
                return PRODUCT, f"{top} / {self(args[1], POWER)}"
            case "pow" if t.sort == "matrix":
                return self._call("matrix_power", *args)
            case "pow" if args[1].op == "num" and args[1].sort == "int" and args[1].data >= 0:
                return POWER, f"{self(args[0], ATOM)} ** {self(args[1], ATOM)}"
            case "pow":
                return self._call("whole_power" if self.exact else "power", *args)
            case "sqrt" if not self.exact:
                return self._call("root", *args)
            case "floor":
                return self._call("floor" if self.exact else "round_down", *args)
            case "binomial":
                return self._call(self._mpmath("choose"), *args)
            case "gamma_tail":
                return self._call(self._mpmath(op), *args)
            case "eigmin" | "eigmax":
                f, end = self._mpmath("eigenvalue"), -(op == "eigmax")
                return (
                    ATOM,
                    f"{f}({end}, *(entry for row in {self(args[0], SUM)} for entry in row))",
                )
            case "rows":
                return self._call("vec", *args)
            case "apply":
                return self._call(self(args[0]), *args[1:])
            case "lam":
                return TEST, f"lambda {', '.join(map(self, args[:-1]))}: {self(args[-1])}"
            case "entry" | "pick":
                index = args[op == "entry"]
                among = self(args[0], ATOM) if op == "entry" else self(Term("finite", args[1:]))
                place = int(index.data) - 1 if index.op == "num" else self(index - ONE)
                return ATOM, f"{among}[{place}]"
            case "finite":
                return ATOM, f"[{', '.join(map(self, args))}]"
            case "range":
                return ATOM, f"range({self(args[0])}, {self(args[1] + ONE)})"
            case "sign":
                return ATOM, "law([1, 1], 1, -1)"
            case "sample":
                return self._call("samples", *args)
            case "if":
                return ATOM, f"({self(args[1], SUM)} if {self(args[0])} else {self(args[2], SUM)})"
            case "and":
                return ATOM, f"({' and '.join(map(self, args))})"
            case "or":
                return ATOM, f"either({', '.join(f'lambda: {self(arg)}' for arg in args)})"
            case "outer":
                size = max([1, *map(widest, (t, *self.definitions.values()))])
                return self._call("outer", *args, term(size))
            case "matrix_sqrt":
                return ATOM, f"matrix_root({self(args[0])}, {self._mpmath('root_entry')})"
            case "implies":
                return ATOM, f"(not {self(args[0], ATOM)} or {self(args[1])})"
            case "in" if unnamed(args[1]).op in ("range", "interval"):
                low, high = unnamed(args[1]).args
                return self._code(Term("and", (low <= args[0], args[0] <= high)))
            case "prod" if args[1].op == "range":
                return self._binder(t)
            case "series" | "prod" if t.sort == "real":
                return self._call(
                    "series" if op == "series" else "endless_product",
                    lam(args[0], args[2]),
                    args[1].args[0],
                )
            case "integral":
                start, stop = (
                    f"{s}mp.inf" if end is None else self(end)
                    for s, end in zip(("-", ""), ends(args[1]))
                )
                return ATOM, f"integral({self(lam(args[0], args[2]))}, {start}, {stop})"
            case "sum" | "E" | "sup" | "forall":
                return self._binder(t)
        if op in RELATIONS:
            return TEST, self._relation(op, *args)
        if op in (*_CALLS, *_CALLS_OF_SAMPLES):
            return self._call(op, *args)
        if op in FUNCTIONS:
            partial = FUNCTIONS[op].domain != Span() and not self.exact
            return self._call(f"real(mp.{op})" if partial else self._mpmath(f"mp.{op}"), *args)
        raise Unanswered(f"a script cannot work out `{op}`")
