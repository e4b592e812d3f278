"""When a sum or a mean may be taken over counts, and so reach large samples."""

from collections.abc import Mapping
from functools import lru_cache

from verify.terms.build import ONE, unnamed
from verify.terms.sorts import BINDERS
from verify.terms.term import Term


def _parts(t: Term) -> tuple[Term, ...]:
    return t.args[:1] if t.op == "named" else t.args[1:] if t.op in BINDERS else t.args


def ignored_indices(definitions: Mapping[Term, Term]) -> frozenset[tuple[Term, int]]:
    """The integer arguments, as (function, position), on which an instance does not depend."""
    functions = ((f, meaning.args) for f, meaning in definitions.items() if meaning.op == "lam")
    return frozenset(
        (f, k)
        for f, (*names, body) in functions
        for k, x in enumerate(names, 1)
        if x.sort == "int" and x not in body.free
    )


@lru_cache(maxsize=50_000)
def without_indices(t: Term, ignored: frozenset[tuple[Term, int]]) -> Term:
    """`t` with 1 for each ignored argument, so that a sum of like terms is seen to be one."""
    if t.free.isdisjoint(f for f, _ in ignored) or t.op == "var":
        return t
    if t.op == "named":
        return without_indices(t.args[0], ignored)
    args = [without_indices(arg, ignored) for arg in t.args]
    if t.op == "apply":
        args = [ONE if (args[0], k) in ignored else arg for k, arg in enumerate(args)]
    return Term(t.op, tuple(args), t.data)


@lru_cache(maxsize=10_000)
def coordinate_read(whole: Term) -> Term | None:
    """`sample[j]`, if the body of this sum over j holds j in no other way."""
    j, _, body = whole.args
    found: set[Term] = set()
    seen: set[Term] = set()
    stack = [body]
    while stack:
        t = stack.pop()
        if j not in t.free or t in seen:
            continue
        seen.add(t)
        if t.op == "at" and t.args[1] is j and j not in t.args[0].free:
            found.add(t)
        elif t is j or (t.op in (*BINDERS, "lam") and t.args[0] in whole.free):
            return None
        else:
            stack += _parts(t)
    read = found.pop() if len(found) == 1 else None
    return read if read is not None and read.args[0].free <= whole.free else None


def exchangeable(t: Term, S: Term, size: Term, definitions: Mapping[Term, Term]) -> bool:
    """Whether `t` reads the sample S only by sums over all of it, and so ignores its order."""
    return _exchangeable(t, S, size, tuple(definitions.items()))


@lru_cache(maxsize=1000)  # a search asks again for each batch
def _exchangeable(t: Term, S: Term, size: Term, meanings: tuple[tuple[Term, Term], ...]) -> bool:
    definitions = dict(meanings)
    done: dict[tuple[Term, Term, Term | None], bool] = {}

    def check(t: Term, S: Term, allowed: Term | None = None) -> bool:
        if S not in t.free or t is allowed:
            return True
        if (t, S, allowed) not in done:
            done[t, S, allowed] = t is not S and within(t, S, allowed)
        return done[t, S, allowed]

    def within(t: Term, S: Term, allowed: Term | None) -> bool:
        if t.op in BINDERS and t.args[0] is size:  # inside, 1..size is another range
            return False
        if t.op in BINDERS and allowed is not None and t.args[0] in allowed.free:
            return check(t, S)  # inside, `allowed` is another coordinate
        if t.op == "sum" and t.args[1].args == (ONE, size):
            read = coordinate_read(t)
            if read is not None and read.args[0] is S and allowed is None:
                return check(t.args[2], S, read)
        if t.op == "apply" and (f := definitions.get(t.args[0])) is not None and f.op == "lam":
            pairs = zip(t.args[1:], f.args)
            return all(
                size not in f.args[:-1] and check(f.args[-1], v) if a is S else check(a, S, allowed)
                for a, v in pairs
            )
        return all(check(part, S, allowed) for part in _parts(t))

    return size.op in ("num", "var") and check(unnamed(t), S)
