"""Sums and means are opaque, but linear: `Σ (2·a_i + b_i)` is `2·Σ a_i + Σ b_i`."""

import re
from collections import Counter
from functools import lru_cache

from verify.text.latex.symbols import commands
from verify.text.latex.tree import (
    NAMES,
    NOTHING,
    ONE,
    Node,
    bound_by,
    mentions,
    product,
    stem,
    ungrouped,
    walk,
)

# The letters that papers keep for constants, and so may be taken out of a mean.
_CONSTANTS = {*"LnTKN"} | commands("alpha beta gamma eta lambda mu rho")
_MATRIX = re.compile(r"[ABFHIJOPQSUVWXYZ]|\\(Sigma|Lambda|Gamma|Phi|Pi)|\\math(bf|cal)\{.*")


def is_number(node: Node) -> bool:
    """Whether, as a factor, it looks like a number, and not like a matrix."""
    if node.op in ("norm", "abs", "dot", "function", "number"):
        return True
    if node.op in ("transpose", "nabla", "unread"):
        return False
    if node.op == "symbol":
        return not _MATRIX.fullmatch(node.text)
    if node.op == "pow" and node.args[1] == Node("symbol", text="T"):
        return False
    return all(map(is_number, node.args if node.op in ("add", "mul") else node.args[:1]))


def _is_linear(node: Node) -> bool:
    if node.op == "moment":
        return node.text == "E" and node.args[1].op not in ("relation", "list", "unread")
    return node.op == "big" and node.text == "sum" and bool(bound_by(node.args[0]))


def _is_constant(factor: Node, operator: Node) -> bool:
    if _operator(factor) == _operator(operator):
        return False
    if operator.op == "big":
        return is_number(factor) and not mentions(factor, bound_by(operator.args[0]))
    if mentions(factor, {n.text for n in walk(operator.args[0]) if n.op == "symbol"}):
        return False
    if factor.op in NAMES:
        return stem(factor) in _CONSTANTS
    opaque = factor.op in ("unread", "call")
    return not opaque and all(_is_constant(arg, operator) for arg in factor.args)


def factors(node: Node) -> tuple[list[Node], list[Node]]:
    """Those above the line, and those below."""
    node = ungrouped(node)
    if node.op == "div":
        (a, b), (c, d) = map(factors, node.args)
        return a + d, b + c
    if node.op == "mul":
        parts = [factors(arg) for arg in node.args]
        return [f for ups, _ in parts for f in ups], [f for _, downs in parts for f in downs]
    return [node] * (node != ONE), []


def _quotient(ups: list[Node], downs: list[Node]) -> Node:
    return Node("div", (product(ups), product(downs))) if downs else product(ups)


@lru_cache(maxsize=4096)
def _split(operator: Node, term: Node) -> tuple[Node, Node]:
    """A term as a constant times the rest."""
    ups, downs = factors(term)
    constant, rest = (
        _quotient(*([f for f in fs if _is_constant(f, operator) == kept] for fs in (ups, downs)))
        for kept in (True, False)
    )
    return constant, rest


def _applied(operator: Node, body: Node) -> Node:
    body = ungrouped(body)
    if body.op in ("add", "neg"):
        return body._replace(args=tuple(_applied(operator, arg) for arg in body.args))
    constant, rest = _split(operator, body)
    if rest.op in ("add", "neg"):
        inner = _applied(operator, rest)
    elif rest == ONE and operator.op == "moment":
        return constant
    elif rest == ONE and (count := _count(*operator.args[:2])):
        inner = count
    else:
        inner = operator._replace(args=(*operator.args[:-1], rest))
    return inner if constant == ONE else Node("mul", (constant, inner))


def _count(below: Node, above: Node) -> Node | None:
    """Of the terms of a sum from 0 or 1. Any other may run backwards."""
    if below.text != "=" or below.args[1].text not in ("0", "1") or above == NOTHING:
        return None
    return Node("add", (above, Node("neg", below.args[1:]), ONE))


@lru_cache(maxsize=4096)
def linearised(node: Node) -> Node:
    node = node._replace(args=tuple(map(linearised, node.args)))
    return _applied(node, node.args[-1]) if _is_linear(node) else node


def _terms(node: Node) -> list[Node]:
    node = ungrouped(node)
    return [t for arg in node.args for t in _terms(arg)] if node.op == "add" else [node]


def _operator(node: Node) -> Node:
    return node._replace(args=(*node.args[:-1], NOTHING))


@lru_cache(maxsize=4096)
def _inside(node: Node, operator: Node) -> Node | None:
    """The x for which the node is `operator` applied to x."""
    node = ungrouped(node)
    if _is_linear(node) and _operator(node) == operator:
        return node.args[-1]
    if node.op in ("add", "neg"):
        parts = [_inside(arg, operator) for arg in node.args]
        return node._replace(args=(*filter(None, parts),)) if all(parts) else None
    constant, rest = _split(operator, node)
    if rest == ONE and not any(map(_is_linear, walk(node))):
        count = ONE if operator.op == "moment" else _count(*operator.args[:2])
        return count and (node if count == ONE else Node("div", (node, count)))
    inner = _inside(rest, operator) if rest not in (node, ONE) else None
    return inner and Node("mul", (constant, inner))


def term_by_term(left: Node, right: Node) -> tuple[Node, Node] | None:
    """Two sides without the sum, mean or extreme that is around both. If these are in order
    everywhere, so are the first. Terms that the sides have in common are left out."""
    ours, theirs = Counter(_terms(left)), Counter(_terms(right))
    rests = [*(ours - theirs).elements()], [*(theirs - ours).elements()]
    if not all(rests):
        return None
    left, right = (Node("add", (*terms,)) if terms[1:] else terms[0] for terms in rests)
    extreme = left.op == "big" and left.text in ("max", "min", "sup", "inf")
    if extreme and _operator(left) == _operator(right):
        sides = left.args[-1], right.args[-1]
    elif operator := next(
        (_operator(n) for s in (left, right) for n in walk(s) if _is_linear(n)), None
    ):
        a, b = _inside(left, operator), _inside(right, operator)
        if not (a and b):
            return None
        sides = a, b
    else:
        return None
    return term_by_term(*sides) or sides
