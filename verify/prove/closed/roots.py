"""Closed forms that may be the zeros of a term."""

from collections.abc import Iterator
from contextlib import suppress

from verify.kernel.closed.region import Region
from verify.kernel.closed.ring import coefficients, summands
from verify.kernel.rejection import Rejected
from verify.terms.build import ZERO, exp, log
from verify.terms.solving import preimages, quadratic_root
from verify.terms.term import Term


def _values(atom: Term, row: dict[int, Term]) -> list[Term]:
    """The roots of a linear, quadratic or two-term polynomial in `atom`."""
    n = max(row)
    if set(row) <= {0, n}:
        return preimages(atom**n, 0, -row.get(0, ZERO) / row[n])
    if n == 2:
        return [quadratic_root(row[2], row[1], row.get(0, ZERO), branch) for branch in (1, -1)]
    return []


def _roots(region: Region, t: Term, x: Term, depth: int) -> Iterator[Term]:
    with suppress(Rejected):
        for f, n in region.form(t).factors if depth else ():
            if n < 0 or x not in f.free:
                continue
            for atom, row in coefficients(f).items():
                if x not in atom.free or any(x in c.free for c in row.values()):
                    continue
                for y in _values(atom, row):
                    if atom is x:
                        yield y
                    elif all(x not in arg.free for arg in atom.args[1:]):
                        for u in preimages(atom, 0, y):
                            yield from _roots(region, atom.args[0] - u, x, depth - 1)
            moving = {a: row for a, row in coefficients(f).items() if x in a.free}
            if len(moving) > 1 and all(a.op == "log" and max(moving[a]) == 1 for a in moving):
                unit = next(iter(moving.values()))[1]
                yield from _roots(region, exp(f / unit) - 1, x, min(depth - 1, 1))
            parts = summands(f)
            if len(parts) == 2 and len(moving) > 1:
                (p, a), (q, b) = parts
                yield from _roots(region, log(abs(p) * a) - log(abs(q) * b), x, depth - 1)


def roots(region: Region, t: Term, x: Term) -> list[Term]:
    """Values of `x`, some of which may be undefined, at which `t` may vanish."""
    found = []
    for root in _roots(region, t, x, 4):
        with suppress(Rejected):
            found.append((region.normal(root), root))
    # A normal form means something only where the root is defined, which the caller tests.
    return list(dict(found).values())
