"""Terms: frozen, sorted trees that are never rewritten behind their author's back.

Equal trees are one object, so `==` and `is` compare structure. `<`, `<=`, `>` and `>=` build
propositions; `eq` builds an equation. `sorts.py` and `operators.py` list the operators.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from operator import attrgetter
from typing import Any, NoReturn, TypeVar
from weakref import WeakValueDictionary

from verify.errors import BadInput
from verify.terms.sorts import BINDERS, element, fits, sort_of

Node = TypeVar("Node")
_ALL: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_LATEST: deque[Term] = deque(maxlen=50_000)  # kept alive, as most are soon built again


class Term:
    """An operator on arguments. `data` is a number's value, a variable's (name, sort) or a label.

    The arguments of a binder are (variable, domain, body); those of `lam` are (*variables, body).
    `key` is a digest of the tree, the same in every process.
    """

    __slots__ = ("op", "args", "data", "sort", "free", "key", "__weakref__")
    op: str
    args: tuple[Term, ...]
    data: Any
    sort: str
    free: frozenset[Term]
    key: bytes

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
        self = _ALL.get((op, args, data))
        if self is not None:
            return self
        self, sort = object.__new__(cls), sort_of(op, args, data)
        if op == "var":
            free = frozenset([self])
        elif op in BINDERS:
            free = args[1].free | (args[2].free - {args[0]})
        elif op == "lam":
            free = args[-1].free.difference(args[:-1])
        else:
            free = args[0].free if args else frozenset()
            for arg in args[1:]:  # a set that gains nothing is shared
                free = free if arg.free <= free else free | arg.free
        text = f"{op} {data.numerator:x}/{data.denominator:x}" if op == "num" else f"{op} {data!r}"
        key = blake2b(b"".join([text.encode(), *[a.key for a in args]]), digest_size=16).digest()
        for put, value in zip(_SLOTS, (op, args, data, sort, free, key)):
            put(self, value)
        _ALL[op, args, data] = self
        _LATEST.append(self)
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are frozen")

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __bool__(self) -> NoReturn:
        raise BadInput(f"`{self}` has no truth value in Python: write a chain as two conditions")

    def __repr__(self) -> str:
        from verify.terms.printing import text

        return text(self)

    @property
    def name(self) -> str:
        """The name of a variable."""
        return str(self.data[0])

    def __add__(self, other: Like) -> Term:
        return Term("add", (self, term(other)))

    def __radd__(self, other: Like) -> Term:
        return term(other) + self

    def __sub__(self, other: Like) -> Term:
        return self + -term(other)

    def __rsub__(self, other: Like) -> Term:
        return term(other) - self

    def __neg__(self) -> Term:
        return term(-self.data) if self.op == "num" else Term("neg", (self,))

    def __mul__(self, other: Like) -> Term:
        return Term("mul", (self, term(other)))

    def __rmul__(self, other: Like) -> Term:
        return term(other) * self

    def __truediv__(self, other: Like) -> Term:
        return Term("div", (self, term(other)))

    def __rtruediv__(self, other: Like) -> Term:
        return term(other) / self

    def __pow__(self, other: Like) -> Term:
        return Term("pow", (self, term(other)))

    def __rpow__(self, other: Like) -> Term:
        if isinstance(other, float):  # into which Python turns a Fraction, before a power
            raise BadInput(f"the base {other} is not exact: write term(Fraction(…)) ** {self}")
        return term(other) ** self

    def __abs__(self) -> Term:
        return Term("abs", (self,))

    def __le__(self, other: Like) -> Term:
        return Term("le", (self, term(other)))

    def __lt__(self, other: Like) -> Term:
        return Term("lt", (self, term(other)))

    def __ge__(self, other: Like) -> Term:
        return term(other) <= self

    def __gt__(self, other: Like) -> Term:
        return term(other) < self

    def __getitem__(self, index: Like) -> Term:
        """A coordinate of a sample or of a vector, counted from 1."""
        return Term("entry" if self.sort == "vector" else "at", (self, term(index)))

    __iter__ = None  # or Python would iterate by `__getitem__` for ever

    def __call__(self, *arguments: Like) -> Term:
        values = tuple(map(term, arguments))
        if self.op != "lam":
            return Term("apply", (self, *values))
        if len(values) != len(self.args) - 1:
            raise BadInput(f"`{self}` takes {len(self.args) - 1} arguments, not {len(values)}")
        return substitute(self.args[-1], dict(zip(self.args, values)))


_SLOTS = [getattr(Term, slot).__set__ for slot in Term.__slots__[:-1]]
Like = Term | int | Fraction


def term(value: Like) -> Term:
    """A term for an exact number. A float is refused: 0.1 is not a tenth."""
    if isinstance(value, Term):
        return value
    if type(value) is int:
        return _number(value, 1)
    if isinstance(value, bool) or not isinstance(value, int | Fraction):
        raise BadInput(f"{value!r} is no term: use an int, a Fraction, or eq(a, b) for an equation")
    return _number(value.numerator, value.denominator)


@lru_cache(maxsize=4096)  # a Fraction is slow to make and to hash
def _number(numerator: int, denominator: int) -> Term:
    return Term("num", (), Fraction(numerator, denominator))


def variable(name: str, sort: str = "real") -> Term:
    return Term("var", (), (name, sort))


def is_placeholder(t: Term) -> bool:
    return t.op == "var" and len(t.data) > 2


def fresh(like: Term, *avoid: Term, sort: str | None = None) -> Term:
    """A variable named after `like`, whose name is free in none of `avoid`."""
    taken, name = {v.data[0] for t in avoid for v in t.free}, like.name
    while name in taken:
        name += "'"
    return Term("var", (), (name, sort or like.sort, *like.data[2:]))


@lru_cache(maxsize=200_000)
def skeleton(t: Term, bound: tuple[Term, ...] = ()) -> bytes:
    """A digest of `t` that ignores labels and the names of bound variables."""
    if t.op == "named":
        return skeleton(t.args[0], bound)
    if t in bound:
        return f"{bound[::-1].index(t)} {t.sort}".encode()
    if not t.args:
        return t.key
    if t.op in BINDERS or t.op == "lam":
        binds = t.args[:-1] if t.op == "lam" else t.args[:1]
        parts = [skeleton(d, bound) for d in t.args[len(binds) : -1]]
        parts += [skeleton(a, bound + binds) for a in (*binds, t.args[-1])]
    else:
        parts = [skeleton(a, () if a.free.isdisjoint(bound) else bound) for a in t.args]
    return blake2b(repr((t.op, t.data, parts)).encode(), digest_size=16).digest()


def post_order(roots: Sequence[Node], children: Callable[[Node], Sequence[Node]]) -> Iterator[Node]:
    """Each node of an acyclic graph once, after its children. It does not recurse."""
    seen: set[Node] = set()
    path, unvisited = list[Node](), [iter(roots)]  # the roots, then the children along the path
    while unvisited:
        for node in unvisited[-1]:
            if node not in seen:
                seen.add(node)
                path.append(node)
                unvisited.append(iter(children(node)))
                break
        else:
            unvisited.pop()
            if path:
                yield path.pop()


def subterms(*roots: Term) -> Iterator[Term]:
    """Every distinct subterm, arguments before the terms that hold them."""
    return post_order(roots, attrgetter("args"))


def replace(t: Term, values: Mapping[Term, Term]) -> Term:
    """Replace subterms, whatever their sorts. Unlike `substitute`, it takes no heed of binders."""
    done = dict(values)
    for s in subterms(t):
        if s not in done:
            args = tuple(done[arg] for arg in s.args)
            done[s] = s if args == s.args else Term(s.op, args, s.data)
    return done[t]


def substitute(t: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables all at once. Bound variables are renamed so that none captures."""
    for old, new in values.items():
        if old.op != "var" or not fits(new.sort, old.sort):
            raise BadInput(f"`{new}` ({new.sort}) cannot stand for `{old}` ({old.sort})")
    return _substitute(t, values, {})


def _substitute(t: Term, values: Mapping[Term, Term], done: dict[Term, Term]) -> Term:
    if t.free.isdisjoint(values):
        return t
    if t.op == "var":
        return values[t]
    if t not in done:
        if t.op in BINDERS:
            domain = _substitute(t.args[1], values, done)
            sort = t.args[0].sort if domain.sort == t.args[1].sort else element(domain.sort)
            bound, body = _enter(t, [sort], values)
            done[t] = Term(t.op, (*bound, domain, body))
        elif t.op == "lam":
            bound, body = _enter(t, [v.sort for v in t.args[:-1]], values)
            done[t] = Term("lam", (*bound, body))
        else:
            args = tuple([_substitute(arg, values, done) for arg in t.args])
            done[t] = args[0](*args[1:]) if t.op == "apply" else Term(t.op, args, t.data)
    return done[t]


def _enter(t: Term, sorts: list[str], values: Mapping[Term, Term]) -> tuple[list[Term], Term]:
    """The variables that `t` binds, of these sorts and clear of `values`, and its new body."""
    inner = {v: values.get(v, v) for v in t.args[-1].free.difference(t.args[: len(sorts)])}
    bound: list[Term] = []
    for old, sort in zip(t.args, sorts):
        bound.append(fresh(old, *inner.values(), *bound, sort=sort))
    inner.update(zip(t.args, bound))
    return bound, _substitute(t.args[-1], {v: new for v, new in inner.items() if v is not new}, {})
