"""When a mean or a supremum is finite, and when a set has a member.

The checker takes no term to be finite of itself. A mean that does not exist stands for some number
that is linear in its body, and a supremum that is infinite for its body's value at some member.
Algebra holds of these too. What does not is order, the exchange of two means, and anything about an
empty set: there the checker asks for one of the properties below. Those of the means and suprema
that a claim mentions are granted, and a proof must show the rest.
"""

from collections.abc import Sequence
from functools import lru_cache

from verify.terms.build import Every, Range, forall, implies, node, unnamed
from verify.terms.defined import negation
from verify.terms.properties import FINITE, SUBGRADIENT, finite, finite_support, nonempty
from verify.terms.sorts import BINDERS, RELATIONS
from verify.terms.term import Term, fresh, skeleton, substitute, subterms, variable

_LISTED = ("sign", "signs", "range", "finite", "law")


def is_law(domain: Term) -> bool:
    return domain.sort.startswith("law ")


def _each(x: Term, domain: Term, needs: Sequence[Term]) -> list[Term]:
    return [forall(x, domain, p) if x in p.free else p for p in needs]


@lru_cache(maxsize=10_000)
def finitely_many(domain: Term) -> tuple[Term, ...] | None:
    """What makes it so that the domain has finitely many members. None if nothing does."""
    home = unnamed(domain)
    if home.op == "sample":
        laws, size = home.args
        j = fresh(variable("j", "int"), home)
        return tuple(_each(j, Range(1, size), finitely_many(laws(j)) or ()))
    return () if home.op in _LISTED else (finite_support(home),) if is_law(home) else None


def _may_be_infinite(t: Term) -> bool:
    return t.op in ("E", "sup") and finitely_many(t.args[1]) != ()


def _may_be_empty(domain: Term) -> bool:
    """The ends of a range or an interval are among the conditions for a supremum to be defined."""
    known = ("range", "interval", "finite", "every", "space")
    return not is_law(domain) and unnamed(domain).op not in known


def _meaning(t: Term) -> tuple[Term, ...]:
    return t.args[:1] if t.op == "named" else t.args


def _exchanged(t: Term, x: Term, outer: Term | None) -> list[Term]:
    """That each mean in `t` is a finite sum, if algebra might take it outside the mean over x. It
    leaves one whose law is the `outer` one, or is conditional on x."""
    if x not in t.free or t.op == "apply":
        return []
    if t.op not in BINDERS:
        parts = t.args[1:] if t.op == "if" else _meaning(t)
        return [p for part in parts for p in _exchanged(part, x, outer)]
    y, domain, body = t.args
    law = unnamed(domain)
    alike = outer is not None and skeleton(law) == skeleton(outer)
    stays = t.op != "E" or y not in body.free or alike or (law.op == "apply" and x in law.args)
    inside = _exchanged(body, x, None if outer is None or y in outer.free else outer)
    return [*(() if stays else finitely_many(law) or ()), *_each(y, domain, inside)]


@lru_cache(maxsize=100_000)
def needed_by_algebra(t: Term) -> tuple[Term, ...]:
    """The normal form takes terms out of a supremum, so its set must have a member. It also sorts
    means under different laws, so the inner of two must be a finite sum."""
    if t.op not in BINDERS:
        needs = [p for part in _meaning(t) for p in needed_by_algebra(part)]
        for x in t.args[:-1] if t.op == "lam" else ():
            needs = _each(x, Every(x.sort), needs)
        return tuple(dict.fromkeys(needs))
    x, domain, body = t.args
    inside = _exchanged(body, x, domain) if t.op == "E" and _may_be_infinite(t) else []
    own = [nonempty(domain)] if t.op == "sup" and _may_be_empty(domain) else []
    own += _each(x, domain, [*needed_by_algebra(body), *inside])
    return tuple(dict.fromkeys([*needed_by_algebra(domain), *own]))


@lru_cache(maxsize=10_000)
def mentioned(t: Term) -> tuple[Term, ...]:
    """That each mean and supremum in `t` is finite, wherever `t` takes its value. A supremum over a
    set such as the reals is often meant to be infinite, so nothing is granted of it."""
    if t.op in BINDERS:
        x, domain, body = t.args
        granted = _may_be_infinite(t) and (is_law(domain) or unnamed(domain).op in ("var", "apply"))
        own = [finite(t), *[nonempty(domain)] * _may_be_empty(domain)] if granted else []
        if granted or is_law(domain) or unnamed(domain).op == "every":  # it has a member
            return (*own, *_each(x, domain, mentioned(body)))
        return tuple(forall(x, domain, p) for p in mentioned(body))
    if t.op in ("if", "implies"):
        test = t.args[0]
        of_numbers = test.op in RELATIONS and test.args[0].sort != "vector"
        tests = [test, negation(test)] if of_numbers else [test]
        guarded = (implies(case, p) for case, arm in zip(tests, t.args[1:]) for p in mentioned(arm))
        return (*mentioned(test), *guarded)
    if t.op == "given" and (quantity := unnamed(t.args[1])).op == "lam":
        return mentioned(node("E", quantity.args[0], t.args[0], quantity.args[-1]))
    if t.op in ("lam", "pick") or (t.op == "holds" and t.data not in (FINITE, SUBGRADIENT)):
        return ()
    return tuple(dict.fromkeys(p for part in _meaning(t) for p in mentioned(part)))


def taken_for_granted(*statement: Term) -> frozenset[str]:
    """The names under which a finding says that the statement's means and suprema are finite."""
    names = {"E": "finite_means", "sup": "finite_suprema"}
    return frozenset(names[t.op] for t in subterms(*statement) if _may_be_infinite(t))


def termwise(t: Term, known: Sequence[Term] = ()) -> list[Term]:
    """What makes the mean or supremum `t` finite, by the way in which its body is built.

    The parts of a mean are integrable, and those of a supremum are bounded on both sides. A part
    that is not built of others needs to be so, as does one that `known` says is.
    """
    x, domain, body = t.args
    stops = set(map(skeleton, known))

    def is_step(part: Term) -> bool:
        return part.op == "if" and all(x not in arm.free for arm in part.args[1:])

    def needs(part: Term) -> list[Term]:
        if x not in part.free:
            return []
        whole = finite(node(t.op, x, domain, part if t.op == "E" else abs(part)))
        if skeleton(whole) in stops or part.sort not in ("int", "real"):
            return [whole]
        op, args = part.op, part.args[1:] if part.op == "if" else _meaning(part)
        varying = [arg for arg in args if x in arg.free and not is_step(unnamed(arg))]
        if op in ("sum", "E") and x not in args[1].free:
            y, listed = fresh(args[0], t, x, part), finitely_many(args[1]) or ()
            return [*listed, *_each(y, args[1], needs(substitute(args[2], {args[0]: y})))]
        linear = op in ("named", "add", "neg", "abs", "min", "max", "if")
        product = op == "mul" or (op, t.op) == ("dot", "E")
        scaled = (product and len(varying) < 2) or (op == "div" and x not in args[1].free)
        power = op == "pow" and args[1].op == "num" and args[1].data >= 0
        if linear or scaled or (t.op == "sup" and (power or op in ("mul", "exp", "sqrt"))):
            return [p for arg in args for p in needs(arg)]
        return [whole]

    return needs(body)
