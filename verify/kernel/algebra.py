"""The normal form by which the checker tells that two terms are equal.

`normal(t)` equals `t` wherever `defined.conditions(t)` hold. It knows the field axioms, that inner
products are bilinear and entries linear, that `Sum` and `E` are linear, sqrt(x)^2 = x, and that
exp turns sums into products. Everything else is an atom. Two normal forms that differ may yet be
equal.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from flint import fmpq, fmpz

from verify.kernel.finiteness import finitely_many
from verify.kernel.ring import ARITHMETIC, Monomial, Polynomial, Ratio, arithmetic, rational
from verify.kernel.samples import Scope, coordinate, splice
from verify.terms.build import ONE, ZERO, dot, exp, log, node, sqrt, unnamed
from verify.terms.properties import FINITE
from verify.terms.sorts import BINDERS, RELATIONS, fits
from verify.terms.term import Term, fresh, substitute, variable

MOST_POWER = 64  # a higher power is an atom
# Terms that do not vary leave a supremum over one of these. Any other supremum is an atom.
BOUNDED = ("var", "apply", "range", "finite", "sign", "signs", "sample", "law")
_LETTER = {"int": "j", "real": "s", "vector": "v", "point": "z"}


@lru_cache(maxsize=100_000)
def normal(t: Term) -> Term:
    """Each pass is sound. Several are needed, as factors leave binders and free their names."""
    for _ in range(8):
        t, before = _normal(t, ()), t
        if t is before:
            break
    return t


@lru_cache(maxsize=100_000)
def ratio(t: Term) -> Ratio:
    """The normal form of a number or a vector, as a rational function of its atoms."""
    return _ratio(normal(t), ())


def _normal(t: Term, scope: Scope) -> Term:
    if fits(t.sort, "real") or t.sort == "vector":
        return _ratio(t, scope).term(t.sort)
    if t.op in RELATIONS and t.args[0].sort != "matrix":
        gap = _ratio(t.args[1] - t.args[0], scope)
        gap = gap.scaled(1 / (abs(gap.lead) if t.op in ("le", "lt") else gap.lead))
        return node(t.op, Ratio.number(0).term(t.args[0].sort), gap.term(t.args[0].sort))
    if t.op == "holds" and t.data == FINITE:  # a mean that does not exist may yet cancel to 0
        return t
    if t.op in ("cut", "put"):
        return splice(_inside(t, scope), scope, _gap, lambda index: _normal(index, scope))
    if t.op == "at":
        return coordinate(_inside(t, scope), scope, _gap)
    return _normal(t.args[0], scope) if t.op == "named" else _inside(t, scope)


def _gap(a: Term, b: Term) -> Fraction | None:
    return _ratio(b - a, ()).constant


def _inside(t: Term, scope: Scope) -> Term:
    """`t` with its arguments in normal form."""
    if t.op in BINDERS:
        bound, domain, body, inner = _open(t, scope)
        return Term(t.op, (bound, domain, _normal(body, inner)))
    if t.op == "lam":
        names: list[Term] = []
        for v in t.args[:-1]:
            names.append(fresh(variable("a", v.sort), t, *names))
        return Term("lam", (*names, _normal(t(*names), _hide(scope, *names))))
    return Term(t.op, tuple(_normal(arg, scope) for arg in t.args), t.data)


def _hide(scope: Scope, *names: Term) -> Scope:
    """What `scope` still says once these names mean something else."""
    return tuple((v, d) for v, d in scope if v not in names and d.free.isdisjoint(names))


def _open(t: Term, scope: Scope) -> tuple[Term, Term, Term, Scope]:
    """A binder's variable under its canonical name, its domain, its body and the scope inside."""
    old, domain, body = t.args
    bound = fresh(variable(_LETTER.get(old.sort, "S"), old.sort), t)
    domain = _normal(domain, scope)
    return bound, domain, substitute(body, {old: bound}), (*_hide(scope, bound), (bound, domain))


def _ratio(t: Term, scope: Scope) -> Ratio:
    return _reduced(t, scope and tuple(entry for entry in scope if entry[0] in t.free))


@lru_cache(maxsize=100_000)
def _reduced(t: Term, scope: Scope) -> Ratio:
    r = _expand(t, scope)
    if not any(_is_square(pair) for p in (r.top, r.bottom) for m in p for pair in m):
        return r
    return _square_roots(r.top) / _square_roots(r.bottom)


def _is_square(pair: tuple[Term, int]) -> bool:
    return pair[0].op == "sqrt" and pair[1] != 1


def _square_roots(p: Polynomial) -> Ratio:
    """`p` with sqrt(x)^(2k + r) written as x^k sqrt(x)^r."""
    parts = []
    for m, c in p.items():
        part = Ratio.of({frozenset(pair for pair in m if not _is_square(pair)): c})
        for root, e in filter(_is_square, m):
            part = part * _ratio(root.args[0], ()) ** (e // 2) * Ratio.atom(root) ** (e % 2)
        parts.append(part)
    return Ratio.sum(parts)


def _expand(t: Term, scope: Scope) -> Ratio:
    if any(arg.sort == "matrix" for arg in t.args):  # products of these do not commute
        return _ratio(t.args[0], scope) if t.op == "named" else Ratio.atom(t)
    if t.op in ("sum", "E", "sup"):
        return _binder(t, scope)
    if t.op in ARITHMETIC:
        return arithmetic(t, lambda arg: _ratio(arg, scope))
    match t.op:
        case "named":
            return _ratio(t.args[0], scope)
        case "provided":
            return _ratio(t.args[1], scope)
        case "pow":
            e = _ratio(t.args[1], scope).constant
            if e == 2 and (root := unnamed(t.args[0])).op == "sqrt":
                return _ratio(root.args[0], scope)
            if e is not None and e.denominator <= 2 and abs(e) <= MOST_POWER:
                base = t.args[0] if e.denominator == 1 else sqrt(t.args[0])
                return _ratio(base, scope) ** e.numerator
        case "dot":
            return _dot(_ratio(t.args[0], scope), _ratio(t.args[1], scope), scope)
        case "entry":
            k, parts = _normal(t.args[1], scope), _directions(_ratio(t.args[0], scope))
            return Ratio.sum(c * Ratio.atom(v[k]) for v, c in parts)
        case "sqrt":
            return _sqrt(_ratio(t.args[0], scope))
        case "exp":
            return _exp(_ratio(t.args[0], scope))
        case "log":
            return _log(_ratio(t.args[0], scope))
        case "abs":
            r = _ratio(t.args[0], scope)
            if r.constant is not None:
                return Ratio.number(abs(r.constant))
            return Ratio.atom(abs(r.scaled(1 / r.lead).term())).scaled(abs(r.lead))
    return _atom(_inside(t, scope), scope)


def _atom(t: Term, scope: Scope) -> Ratio:
    """An operator on normal arguments: an atom, unless they settle its value."""
    if t.op == "at" and (found := coordinate(t, scope, _gap)) is not t:
        return _ratio(found, scope)
    if t.op == "if" and t.args[0].op in RELATIONS and fits(t.args[0].args[1].sort, "real"):
        c = _ratio(t.args[0].args[1], scope).constant
        if c is not None:
            true = {"le": c >= 0, "lt": c > 0, "eq": c == 0, "ne": c != 0}[t.args[0].op]
            return _ratio(t.args[1 if true else 2], scope)
    if t.op in ("min", "max", "floor", "ceil") and all(arg.op == "num" for arg in t.args):
        values = [arg.data for arg in t.args]
        whole = {"floor": floor, "ceil": ceil}.get(t.op)
        return Ratio.number(whole(*values) if whole else (min if t.op == "min" else max)(values))
    if t.op in ("min", "max"):
        t = Term(t.op, tuple(sorted(t.args, key=lambda arg: arg.key)))
    return Ratio.number(0) if t.op == "vec" and set(t.args) == {ZERO} else Ratio.atom(t)


def _sqrt(r: Ratio) -> Ratio:
    if not r.top:
        return r
    c = abs(r.lead)
    rest = r.scaled(1 / c)
    out = Ratio.number(1) if rest.constant == 1 else Ratio.atom(sqrt(rest.term()))
    for prime, e in fmpz(c.numerator * c.denominator).factor(trial_limit=200):
        whole, left = fmpz(prime).sqrtrem()
        root = Ratio.atom(sqrt(int(prime))) if left else Ratio.number(int(whole))
        out = (out * root if e % 2 else out).scaled(int(prime) ** (int(e) // 2))
    return out.scaled(Fraction(1, c.denominator))


def _exp(r: Ratio) -> Ratio:
    out = Ratio.number(1)
    for m in r.top:
        c, part = rational(r.top[m]), Ratio({m: fmpq(1)}, r.bottom).term()
        if part.op == "log" and c.denominator == 1 and abs(c) <= MOST_POWER:
            out = out * _ratio(part.args[0], ()) ** int(c)
        else:
            out = out * Ratio.atom(exp(part), c)
    return out


def _log(r: Ratio) -> Ratio:
    parts = []
    if len(r.top) == 1:  # an exponential is positive, so what it multiplies is positive too
        ((m, c),) = r.top.items()
        parts = [_ratio(a.args[0], ()).scaled(e) for a, e in m if a.op == "exp"]
        r = Ratio({frozenset(pair for pair in m if pair[0].op != "exp"): c}, r.bottom)
    return Ratio.sum(parts if r.constant == 1 else [*parts, Ratio.atom(log(r.term()))])


def _directions(r: Ratio) -> Iterator[tuple[Term, Ratio]]:
    for m, c in r.top.items():
        (pair,) = (pair for pair in m if pair[0].sort == "vector")
        yield pair[0], Ratio({m - {pair}: c}, r.bottom)


def _dot(a: Ratio, b: Ratio, scope: Scope) -> Ratio:
    def product(u: Term, v: Term) -> Ratio:
        for mean, other in ((u, v), (v, u)):
            if mean.op in ("sum", "E"):
                old, domain, body = mean.args
                new = fresh(old, u, v)
                inner = dot(substitute(body, {old: new}), other)
                return _ratio(node(mean.op, new, domain, inner), scope)
        return Ratio.atom(dot(*sorted((u, v), key=lambda w: w.key)))

    return Ratio.sum(c * d * product(u, v) for u, c in _directions(a) for v, d in _directions(b))


def _binder(t: Term, scope: Scope) -> Ratio:
    bound, domain, body, inner = _open(t, scope)

    def at(value: Term) -> Ratio:
        return _ratio(substitute(body, {bound: value}), scope)

    if t.op == "E" and domain.op == "sign":
        return (at(ONE) + at(-ONE)).scaled(Fraction(1, 2))
    if t.op == "sum" and (span := _gap(*domain.args)) is not None and span < 8:
        return Ratio.sum(at(domain.args[0] + k) for k in range(int(span) + 1))
    r = _ratio(body, inner)
    if t.op == "sup" and domain.op not in BOUNDED:
        return Ratio.atom(node("sup", bound, domain, r.term()))
    outer, varying = Ratio.number(1), Ratio.number(1)  # the two parts of the denominator
    if any(bound in atom.free for m in r.bottom for atom, _ in m):
        varying = Ratio.of(r.bottom)
    else:
        outer = Ratio.of(r.bottom)
    if t.op == "sup":
        return _supremum(bound, domain, r, varying.constant is None)
    parts = []
    for m, c in r.top.items():
        inside = frozenset(pair for pair in m if bound in pair[0].free)
        if inside or varying.constant is None:
            part = _integral(t.op, bound, domain, inside, varying, scope)
        else:
            part = _ratio(domain.args[1] - domain.args[0] + 1 if t.op == "sum" else ONE, scope)
        parts.append(Ratio.of({m - inside: c}) * part)
    return Ratio.sum(parts) / outer


def _supremum(bound: Term, domain: Term, r: Ratio, whole: bool) -> Ratio:
    """What does not vary leaves the supremum, and so does a positive number."""
    moving = {m: c for m, c in r.top.items() if whole or any(bound in a.free for a, _ in m)}
    inside = Ratio.of(moving, r.bottom)
    if not moving:
        return r
    c = abs(inside.lead)
    return (
        r - inside + Ratio.atom(node("sup", bound, domain, inside.scaled(1 / c).term())).scaled(c)
    )


def _rank(op: str, domain: Term) -> tuple[int, bytes]:
    if op == "E" and finitely_many(domain):  # by `exchange` alone do two such means change places
        return 3, b""
    return (0, b"") if op == "sum" else (1 if domain.op == "sample" else 2, domain.key)


def _integral(op: str, bound: Term, domain: Term, m: Monomial, below: Ratio, scope: Scope) -> Ratio:
    """The sum or mean of m/below. Sums go outermost, then the means that are finite sums."""
    early = [
        atom
        for atom, e in m
        if atom.op in ("sum", "E")
        and e == 1
        and _rank(atom.op, atom.args[1]) < _rank(op, domain)
        and bound not in atom.args[1].free
    ]
    if len(early) != 1:
        body = Ratio({m: fmpq(1)}, below.top).term()
        return Ratio.atom(node(op, bound, domain, body))
    old, other, body = early[0].args
    rest = Ratio({m - {(early[0], 1)}: fmpq(1)}, below.top).term()
    new = fresh(old, Ratio.of({m: fmpq(1)}).term(), rest, domain, bound)
    inner = node(op, bound, domain, rest * substitute(body, {old: new}))
    return _ratio(node(early[0].op, new, other, inner), scope)


def is_zero(t: Term) -> bool:
    return not ratio(t).top
