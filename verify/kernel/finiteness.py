"""When a mean or a supremum is finite, and when a set has a member.

The checker takes no term to be finite of itself. A mean that does not exist stands for some number
that is linear in its body, and a supremum that is infinite for its body's value at some member.
Algebra holds of these too. What does not is order, the exchange of two means, and anything about an
empty set: there the checker asks for one of the properties below. Those of the means and suprema
that a claim mentions are granted, and a proof must show the rest.
"""

from collections.abc import Sequence
from functools import lru_cache

from verify.terms.build import Every, Range, forall, implies, member_of, node, unnamed
from verify.terms.defined import negation
from verify.terms.properties import FINITE, SUBGRADIENT, finite, finite_support, nonempty
from verify.terms.sorts import BINDERS, RELATIONS
from verify.terms.term import Term, fresh, replace, skeleton, substitute, subterms, variable

_LISTED = ("sign", "signs", "range", "finite", "law")
Binders = Sequence[tuple[str, Term, Term]]  # "E" or "sup", a variable, a domain; outermost first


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


@lru_cache(maxsize=100_000)
def needed_by_algebra(t: Term) -> tuple[Term, ...]:
    """The normal form takes terms out of a supremum, so its set must have a member."""
    if t.op not in BINDERS:
        needs = [p for part in _meaning(t) for p in needed_by_algebra(part)]
        for x in t.args[:-1] if t.op == "lam" else ():
            needs = _each(x, Every(x.sort), needs)
        return tuple(dict.fromkeys(needs))
    x, domain, body = t.args
    own = [nonempty(domain)] if t.op == "sup" and _may_be_empty(domain) else []
    own += _each(x, domain, needed_by_algebra(body))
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


def at_each_level(binders: Binders, body: Term) -> list[Term]:
    """That `body` is finite under all these binders, and under the inner ones everywhere."""
    needs: list[Term] = []
    for op, x, domain in reversed(binders):
        body = node(op, x, domain, body)
        needs = [finite(body), *_each(x, domain, needs)]
    return needs


def _felt(binders: Binders, t: Term) -> Binders:
    """The binders on whose variables `t` depends, itself or through the domain of another."""
    felt, free = list[tuple[str, Term, Term]](), t.free
    for binder in reversed(binders):
        if binder[1] in free:
            felt, free = [binder, *felt], free | binder[2].free
    return felt


def absolutely(binders: Binders, t: Term) -> list[Term]:
    """What makes |t| finite under the binders, so that by Fubini their means may change places.
    A sample of which `t` reads only one coordinate counts as one draw."""
    binders = _felt(binders, t)
    bound, domains = [x for _, x, _ in binders], [d for *_, d in binders]
    for k, (op, S, law) in enumerate(binders):
        j = next((s.args[1] for s in subterms(t) if s.op == "at" and s.args[0] is S), None)
        if j is not None and law.op == "sample" and (j.free | law.free).isdisjoint(bound):
            z = fresh(member_of(law.args[0](j), "z"), t, *bound, *domains)
            draw = replace(t, {S[j]: z})
            alone = all(S not in s.free for s in (draw, *domains))
            if alone and skeleton(substitute(draw, {z: S[j]})) == skeleton(t):
                others = (*binders[:k], (op, z, law.args[0](j)), *binders[k + 1 :])
                return [j >= 1, j <= law.args[1], *absolutely(others, draw)]
    return at_each_level(binders, t if [op for op, *_ in binders] == ["E"] else abs(t))


def termwise(t: Term, known: Sequence[Term] = ()) -> list[Term]:
    """What makes the mean or supremum `t` finite, by the way in which its body is built: that each
    part is `absolutely` finite under the binders around it.

    It stops at a part that `known` says is finite, and leaves an inner mean, supremum or product to
    a later step. Products and powers of bounded terms are bounded.
    """
    stops = set(map(skeleton, known))

    def needs(part: Term, around: Binders, is_body: bool = False) -> list[Term]:
        around, op = _felt(around, part), part.op
        ops, bound = [op for op, *_ in around], [x for _, x, _ in around]
        if not around:
            return []
        whole = absolutely(around, part)
        later = op in ("E", "sup", "mul", "dot") and part.args[0].op != "num" and not is_body
        if later or part.sort not in ("int", "real") or stops >= set(map(skeleton, whole)):
            return whole
        if op in ("sum", "E", "sup"):
            taken = (s for binder in around for s in binder[1:])
            y, domain = fresh(part.args[0], t, part, *taken), part.args[1]
            body = substitute(part.args[2], {part.args[0]: y})
            if finitely_many(domain) == () and domain.free.isdisjoint(bound):
                return _each(y, domain, needs(body, around))
            inside = [*around, (op, y, domain)]
            return whole if op == "sum" else needs(body, inside, True)
        args = part.args[1:] if op == "if" else _meaning(part)
        felt = [b for arg in args if not is_step(unnamed(arg), bound) for b in _felt(around, arg)]
        linear = op in ("named", "add", "neg", "abs", "sqrt", "min", "max", "if")
        product = (op == "mul" or (op, *ops) == ("dot", "E")) and len(felt) == len(set(felt))
        scaled = op == "div" and args[1].free.isdisjoint(bound)
        power = op == "pow" and args[1].op == "num" and args[1].data >= 0
        if linear or product or scaled or ("E" not in ops and (power or op in ("mul", "exp"))):
            return [p for arg in args for p in needs(arg, around, is_body and len(args) == 1)]
        return whole

    def is_step(part: Term, bound: list[Term]) -> bool:
        return part.op == "if" and all(arm.free.isdisjoint(bound) for arm in part.args[1:])

    return needs(t.args[2], [(t.op, t.args[0], t.args[1])], True)
