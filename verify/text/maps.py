"""Reads what is said of functions, convex sets and operators."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from lark import Tree

from verify.terms import build, maps
from verify.terms.build import ONE, ZERO
from verify.terms.chance import is_random
from verify.terms.claim import Hypothesis, defining
from verify.terms.objects import ConvexSet, Function, Operator
from verify.terms.printing import POWER
from verify.terms.term import Term, fresh, variable
from verify.text.declarations import FUNCTIONS, OPERATORS, SET, Word
from verify.text.grammar import Node, arguments, first, nodes, rule, ungrouped
from verify.text.names import spelt
from verify.text.reader import check_factor
from verify.text.relations import Said, echo
from verify.text.scope import Scope
from verify.text.tokens import Piece

# For each kind: its qualities as they are echoed, and the methods that state them.
_OF_FUNCTION = {
    **{word: word for word in ("convex", "concave", "differentiable", "quadratic")},
    **{"-strongly convex": "strongly_convex", "-strongly concave": "strongly_concave"},
    **{"-weakly convex": "weakly_convex", "-smooth": "smooth", "-Lipschitz": "lipschitz"},
}
_QUALITIES = {
    **dict.fromkeys(FUNCTIONS, _OF_FUNCTION),
    "operator": {
        **{"monotone": "monotone", "-strongly monotone": "strongly_monotone"},
        **{"nonexpansive": "nonexpansive", "-Lipschitz": "lipschitz", "-cocoercive": "cocoercive"},
    },
    "maximal monotone": {"-strongly monotone": "strongly_monotone"},
    SET: {},
}
_OF_KIND = {  # the words that only say what kind of thing it is
    **dict.fromkeys(FUNCTIONS, ("function", "real", "closed")),
    "operator": ("operator", "function"),
    "maximal monotone": ("operator", "maximal", "monotone"),
    SET: ("set", "convex", "closed", "nonempty"),
}
_SIGNS = {"-smooth": ">", "-Lipschitz": ">="}
CALLS = ("prox", "moreau", "proj", "resolvent", "grad", "nabla")


class Quality(NamedTuple):
    words: str  # with a hyphen first, if it has a constant
    constant: Term | None


def _thing(scope: Scope, name: Piece) -> Function | Operator | ConvexSet:
    key = scope.use(name)
    kind, typed = scope.kind(key).values, scope.typed[key]
    if kind in FUNCTIONS:
        return Function(typed, "real" if kind == "real function" else "vector")
    return ConvexSet(typed) if kind == SET else Operator(typed, kind == "maximal monotone")


def symbol(scope: Scope, key: str) -> Term:
    """The variable for a name of any kind."""
    return (
        scope.symbol(key) if scope.kind(key).is_value else _thing(scope, scope.pieces[key]).symbol
    )


def is_named(scope: Scope, node: Node, *kinds: str) -> bool:
    return rule(node) == "NAME" and scope.kind(spelt(node)).values in kinds


def _function(scope: Scope, name: Node) -> Function:
    if not is_named(scope, name, *FUNCTIONS):
        first(name).refuse("a function is needed here: declare one, as in `f convex, L-smooth`")
    found = _thing(scope, name)
    assert isinstance(found, Function)
    return found


def convex_set(scope: Scope, name: Node) -> ConvexSet:
    if not is_named(scope, name, SET):
        first(name).refuse("a set is needed here: declare one, as in `C convex set`")
    return ConvexSet(scope.typed[scope.use(name)])


def _qualities(scope: Scope, key: str) -> Iterator[Quality]:
    kind, said = scope.kind(key).values, list(scope.declared.words[key])[::-1]
    bound, scope.bound = scope.bound, {}  # a declaration stands outside every sum
    try:
        with scope.reading_integers(False):
            constants = {id(w): scope.number(w.constant) for w in said if w.constant is not None}
    finally:
        scope.bound = bound
    while said:
        word = said.pop()
        words = "-" * (word.constant is not None) + word.word
        if word.word in ("strongly", "weakly") and said:
            words += f" {said.pop().word}"
        elif word.word == "Lipschitz" and said and said[-1].word == "continuous":
            said.pop()
        if words in _QUALITIES[kind]:
            yield Quality(words, constants.get(id(word)))
        elif words not in _OF_KIND[kind]:
            _refuse_quality(word, words, kind)


def _refuse_quality(word: Word, words: str, kind: str) -> None:
    if f"-{words}" in _QUALITIES[kind]:
        letter = {"strongly": "mu", "weakly": "rho", "cocoercive": "beta"}.get(word.word, "L")
        word.word.refuse(f"`{words}` needs its constant: write `{letter}-{words}`, with a hyphen")
    known = ", ".join("c" * q.startswith("-") + q for q in _QUALITIES[kind])
    advice = f"write one of {known}" if known else "state it as a condition"
    word.word.refuse(f"`{words.lstrip('-')}` is unsupported for the kind `{kind}`: {advice}")


def described(scope: Scope, name: Piece) -> tuple[str, dict[str, Hypothesis]]:
    """The echo of a function, a set or an operator, and the hypotheses on it."""
    thing, kind = _thing(scope, name), scope.kind(spelt(name)).values
    qualities = list(dict.fromkeys(_qualities(scope, spelt(name))))
    said = [] if kind == "function" and qualities else [kind]
    given: dict[str, Hypothesis] = {}
    if isinstance(thing, ConvexSet):
        given[f"{thing.name}_convex"] = thing.convex()
    elif isinstance(thing, Operator) and thing.set_valued:
        given[f"{thing.name}_maximal_monotone"] = thing.maximal_monotone()
    for words, constant in qualities:
        method, constants = _QUALITIES[kind][words], [] if constant is None else [constant]
        label = f"{thing.name}_{method}"
        label += "_again" * sum(other.startswith(label) for other in given)
        given[label] = getattr(thing, method)(*constants)
        for c in constants:
            if is_random(c):
                name.refuse("the constant of a class cannot be random: write a number")
            words = (echo(c) if c.op == "var" or echo(c).isdigit() else f"({echo(c)})") + words
            if sign := _SIGNS.get(words[words.rindex("-") :]):
                scope.imply(c, sign, ZERO)  # which is a condition of its own
                parts = tuple(p for p in given[label].parts if p is not (c >= 0))
                given[label] = replace(given[label], parts=parts)
        said.append(words)
    if isinstance(thing, Function):
        given = _with_gradient_apart(thing, given)
    return f"{thing.name} {', '.join(said)}", given


def _with_gradient_apart(f: Function, given: dict[str, Hypothesis]) -> dict[str, Hypothesis]:
    """What `grad f` means is a definition, so that it stays when smoothness is dropped."""
    (meaning,) = f.differentiable().parts
    if not any(meaning in h.parts for h in given.values()):
        return given
    rest = {name: tuple(p for p in h.parts if p is not meaning) for name, h in given.items()}
    kept = {name: replace(given[name], parts=parts) for name, parts in rest.items() if parts}
    return {f.grad_symbol.name: defining(f"{f.name} is differentiable.", meaning), **kept}


def combination(
    scope: Scope, node: Node, is_part: Callable[[Node], bool]
) -> list[tuple[Term, Node]]:
    """A sum of multiples, such as `f + t*h`, as pairs of a number and a tree. A summand in which
    nothing `is_part` is left whole."""
    node = ungrouped(node)
    if is_part(node) or not any(map(is_part, nodes(node))):
        return [(ONE, node)]
    found: list[tuple[Term, Node]] = []
    if rule(node) in ("sum", "signed"):
        negative = False
        for part in node.children:
            if rule(part) != "SIGN":
                found += [(-c if negative else c, p) for c, p in combination(scope, part, is_part)]
            negative = rule(part) == "SIGN" and negative ^ (part == "-")
        return found
    parts = [Piece.of("TIMES", "*", "", 0), *node.children] if rule(node) == "product" else []
    inner = [k for k in range(1, len(parts), 2) if any(map(is_part, nodes(parts[k])))]
    if len(inner) != 1 or parts[inner[0] - 1] == "/":
        first(node).refuse("only sums and multiples are read here: write one such as `f + t*h`")
    (k,) = inner
    if k > 1:
        check_factor(node.children, k - 2)
    rest = parts[: k - 1] + parts[k + 1 :]
    one = Piece.of("NUMBER", "1", first(node).source, first(node).at)
    rest = [one, *rest] if rest[0] == "/" else rest[1:]
    factor = scope.number(Tree("product", rest))
    return [
        (factor if c is ONE else factor * c, p) for c, p in combination(scope, parts[k], is_part)
    ]


def argument(scope: Scope, f: Function, node: Node) -> Term:
    with scope.reading_integers(False):
        return scope.number(node) if f.takes == "real" else scope.vector(node)


def _only(name: Piece, args: list[Node], example: str) -> list[Node]:
    if len(args) != example.count(",") + 1:
        name.refuse(f"`{name}` takes other arguments: write {name}({example})")
    return args


def applied(scope: Scope, name: Piece, args: list[Node]) -> Term:
    """The value of a declared function or operator."""
    thing, (x,) = _thing(scope, name), _only(name, args, "x")
    if isinstance(thing, Function):
        return thing(argument(scope, thing, x))
    if isinstance(thing, ConvexSet) or thing.set_valued:
        how = f"x in {name}" if isinstance(thing, ConvexSet) else f"u in {name}(x)"
        name.refuse(f"this is a set, and no value: write `{how}` as a condition")
    return thing(scope.vector(x))


def _own(scope: Scope, place: Piece, symbol: Term) -> None:
    if scope.kind(spelt(symbol.name)).values != "real" or spelt(symbol.name) in scope.used:
        place.refuse(f"the name `{symbol.name}` is needed for this: rename that variable")


def gradient(scope: Scope, name: Piece, args: list[Node]) -> Term:
    f = _function(scope, name)
    words = {quality.words for quality in _qualities(scope, spelt(name))}
    if not words & {"differentiable", "quadratic", "-smooth"}:
        name.refuse(
            f"`{name}` need not have a gradient: declare `{name} differentiable`, "
            f"or take `g in subgrad {name}(x)`"
        )
    _own(scope, name, f.grad_symbol)
    return f.grad(argument(scope, f, *_only(name, args, "x")))


def _weak_convexity(scope: Scope, name: Piece) -> Term:
    """The ρ for which the declarations make a function ρ-weakly convex."""
    constants = dict(_qualities(scope, spelt(name)))
    if "convex" in constants:
        return ZERO
    known = (("-strongly convex", -1), ("-weakly convex", 1), ("-smooth", 1))
    found = [(c, sign) for words, sign in known if (c := constants.get(words)) is not None]
    if not found:
        name.refuse(f"`{name}` need not have a proximal point: declare it convex, or weakly so")
    return found[0][0] if found[0][1] > 0 else -found[0][0]


def _multiple(scope: Scope, call: Piece, node: Node, *kinds: str) -> tuple[Term, Piece]:
    (t, name), *rest = combination(scope, node, lambda part: is_named(scope, part, *kinds))
    if rest:
        call.refuse(
            f"`{call}` of a sum is unsupported: declare the sum as one function or operator"
        )
    if not is_named(scope, name, *kinds):
        example = "h convex" if kinds == FUNCTIONS else "A maximal monotone"
        call.refuse(f"write {call}(t*{example[0]}, x), and declare `{example}`")
    return t, name


def _proximal(scope: Scope, call: Piece, args: list[Node]) -> Term:
    if call == "prox":
        t, name = _multiple(scope, call, _only(call, args, "t*h, x")[0], *FUNCTIONS)
    else:
        name, t = _only(call, args, "h, t, x")[0], scope.number(args[1])
    h = _function(scope, name)
    if h.takes == "real":
        call.refuse(f"`{call}` of a real function is unsupported: declare `x in R^1`")
    rho, x = _weak_convexity(scope, name), scope.vector(args[-1])
    _own(scope, call, h.prox_symbol)
    scope.definitions[h.prox_symbol.name] = h.has_prox(rho)
    return h.prox(t, x, rho) if call == "prox" else h.moreau(t, x, rho)


def _resolvent(scope: Scope, call: Piece, args: list[Node]) -> Term:
    t, name = _multiple(scope, call, _only(call, args, "t*A, x")[0], *OPERATORS)
    A = _thing(scope, name)
    assert isinstance(A, Operator)
    words = {quality.words for quality in _qualities(scope, spelt(name))}
    monotone, lipschitz = {"monotone", "-strongly monotone"}, {"-Lipschitz", "nonexpansive"}
    if not (A.set_valued or "-cocoercive" in words or (words & monotone and words & lipschitz)):
        name.refuse(f"`{name}` need not have a resolvent: declare it monotone and L-Lipschitz")
    _own(scope, call, A.resolvent_symbol)
    scope.definitions[A.resolvent_symbol.name] = A.has_resolvent()
    return A.resolvent(t, scope.vector(args[1]))


def called(scope: Scope, call: Piece, args: list[Node]) -> Term:
    """One of `CALLS`."""
    if call in ("grad", "nabla"):
        name, x = _only(call, args, "f, x")
        return gradient(scope, first(name), [x])
    if call == "proj":
        name, x = _only(call, args, "C, x")
        C = convex_set(scope, name)
        _own(scope, call, C.proj_symbol)
        scope.definitions[C.proj_symbol.name] = C.has_projection()
        return C.proj(scope.vector(x))
    return (_resolvent if call == "resolvent" else _proximal)(scope, call, args)


class Choice(NamedTuple):
    """A set from which a point is chosen, as `subgrad f(x)` is."""

    sort: str
    sources: tuple[Term, ...]  # what the set depends on
    has: Callable[[Term], Said]


def minimisers(scope: Scope, objective: Node, over: Node = None) -> Choice:
    """Of a sum of multiples of functions."""
    parts = combination(scope, objective, lambda part: is_named(scope, part, *FUNCTIONS))
    pairs = [(c, _function(scope, name)) for c, name in parts]
    sort = pairs[0][1].takes
    if any(f.takes != sort for _, f in pairs) or (over is not None and sort == "real"):
        first(objective).refuse("functions of a number and of a vector are mixed: declare one kind")
    C = None if over is None else convex_set(scope, over)
    y = fresh(variable("y", sort), *(c for c, _ in pairs), *(f.symbol for _, f in pairs))
    body = build.total(f(y) if c is ONE else c * f(y) for c, f in pairs)
    words = " + ".join(f.name if c is ONE else f"{echo(c, POWER)}*{f.name}" for c, f in pairs)
    words += "" if C is None else f" over {C.name}"

    def has(x: Term) -> Said:
        meaning = maps.minimises(x, build.lam(y, body), None if C is None else C.symbol)
        return Said(meaning, f"{echo(x)} minimizes {words}")

    return Choice(sort, (body,), has)


def _argmin(scope: Scope, call: Piece, args: list[Node]) -> Choice:
    if len(args) == 1 or (len(args) == 2 and is_named(scope, args[1], SET)):
        return minimisers(scope, *args)
    objective, name = _only(call, args, "f(y) + norm(y - x)^2, y in C")
    C = convex_set(scope, name.children[-1]) if rule(name) == "membership" else None
    name = name if C is None else name.children[0]
    if rule(name) != "NAME":
        call.refuse("write argmin(f + h), argmin(EXPR, y) or argmin(EXPR, y in C)")
    with scope.binding(name, "vector") as y:
        body = scope.number(objective)
    words = f"argmin({echo(body)}, {y.name}{'' if C is None else ' in ' + C.name})"

    def has(x: Term) -> Said:
        meaning = maps.minimises(x, build.lam(y, body), None if C is None else C.symbol)
        return Said(meaning, f"{echo(x)} in {words}")

    return Choice("vector", (body,), has)


def is_choice(scope: Scope, node: Node) -> bool:
    if rule(node) == "prefixed":
        return bool(first(node) == "subgrad")
    if rule(node) != "call":
        return is_named(scope, node, SET)
    name = first(node)
    special = name in ("lmo", "argmin", "subgrad") and spelt(name) not in scope.declared.kinds
    return special or is_named(scope, name, "maximal monotone")


def choice(scope: Scope, node: Node) -> Choice:
    """The set, if `is_choice`."""
    name = first(node)
    if rule(node) == "NAME":
        C = convex_set(scope, node)
        return Choice("vector", (), lambda x: Said(C.contains(x), f"{echo(x)} in {C.name}"))
    args = arguments(node)
    if is_named(scope, name, "maximal monotone"):
        A, x = _thing(scope, name).symbol, scope.vector(*_only(name, args, "x"))
        return Choice("vector", (x,), lambda u: Said(p := build.within(u, A(x)), echo(p)))
    if name == "argmin":
        return _argmin(scope, name, args)
    if name == "lmo":
        C, g = convex_set(scope, _only(name, args, "C, g")[0]), scope.vector(args[1])
        words = f"in lmo({C.name}, {echo(g)})"
        return Choice("vector", (g,), lambda s: Said(C.lmo(g, s), f"{echo(s)} {words}"))
    args = [node.children[1], *args] if rule(node) == "prefixed" else args
    f = _function(scope, _only(name, args, "f, x")[0])
    x = argument(scope, f, args[1])
    words = f"in subgrad {f.name}({echo(x)})"
    return Choice(f.takes, (x,), lambda g: Said(f.has_subgradient(x, g), f"{echo(g)} {words}"))
