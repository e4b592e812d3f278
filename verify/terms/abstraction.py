"""Closed forms, and the closed form that is left when each opaque part is read as a variable."""

from verify.terms.operators import SCALAR
from verify.terms.sorts import RELATIONS, fits
from verify.terms.term import Term, fresh, skeleton, subterms, variable

_CLOSED = SCALAR | RELATIONS | {"if", "and", "named"}


def _plain(t: Term) -> bool:
    parts = t.args[:1] if t.op == "named" else t.args
    return t.op in _CLOSED and all(u.sort in ("int", "real", "prop") for u in (t, *parts))


def is_closed_form(t: Term) -> bool:
    """Whether `t` is made of numbers, number variables and the scalar functions alone."""
    return all(map(_plain, subterms(t)))


def abstracted(*relations: Term) -> list[Term]:
    """What holds of these for all values of the new variables holds of the originals too."""
    names: dict[bytes, Term] = {}
    done: dict[Term, Term] = {}

    def walk(t: Term) -> Term:
        if t not in done:
            if t.op == "named":
                done[t] = walk(t.args[0])
            elif _plain(t) or not fits(t.sort, "real"):
                done[t] = Term(t.op, tuple(map(walk, t.args)), t.data) if _plain(t) else t
            else:
                new = fresh(variable(f"q{len(names)}", t.sort), *relations)
                done[t] = names.setdefault(skeleton(t), new)
        return done[t]

    return [walk(relation) for relation in relations]
