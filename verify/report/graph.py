"""Which result rests on which, and on what lemmas: drawn in columns, foundations on the left."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from statistics import fmean
from textwrap import wrap

from verify.report.overview import Overview
from verify.results.reasons import result_name

LETTER, PADDING, GUTTER = 5.5, 14, 32  # widths
LETTERS, LINES = 24, 4  # at most, of a node's title
LINE, SPACE = 13, 7  # heights
SWEEPS = 6


@dataclass(eq=False)
class Node:
    """A result or a lemma. One with no name only carries an edge across a column."""

    name: str = ""
    lemma: bool = False
    heading: str = ""  # such as Theorem 4.4
    title: str = ""
    needs: list[Node] = field(default_factory=list)
    users: list[Node] = field(default_factory=list)
    column: int = 0
    x: float = 0
    y: float = 0
    width: float = 0

    @cached_property
    def lines(self) -> list[tuple[str, bool]]:
        """Each with whether it is of the heading."""
        heading = wrap(self.heading, LETTERS - 2, max_lines=2, placeholder="…")
        title = wrap(self.title, LETTERS, max_lines=LINES, placeholder="…")
        return [(line, True) for line in heading] + [(line, False) for line in title]

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + 7 if self.name else 0


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    edges: list[tuple[str, str, str]]  # what is used, what uses it, and the path between them
    width: float
    height: float


def _join(need: Node, user: Node) -> None:
    user.needs.append(need)
    need.users.append(user)


def _connected(nodes: list[Node]) -> list[list[Node]]:
    seen: set[Node] = set()
    groups = []
    for start in nodes:
        if start not in seen:
            seen.add(start)
            group = [start]
            for node in group:
                fresh = [n for n in (*node.needs, *node.users) if n not in seen]
                seen.update(fresh)
                group += fresh
            groups.append(group)
    return groups


def _settle(column: list[Node], wanted: dict[Node, float]) -> None:
    """Each node as near to where it is wanted as the others let it be: isotonic regression."""
    column.sort(key=wanted.__getitem__)
    pools: list[tuple[float, int]] = []
    offsets, top = [], 0.0
    for node in column:
        offsets.append(top + node.height / 2)
        top += node.height + SPACE
        total, count = wanted[node] - offsets[-1], 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            total, count = total + pools[-1][0], count + pools.pop()[1]
        pools.append((total, count))
    shifts = (total / count for total, count in pools for _ in range(count))
    for node, offset, shift in zip(column, offsets, shifts):
        node.y = offset + shift


def _draw(nodes: list[Node]) -> Drawing:
    order = list(TopologicalSorter({n: n.needs for n in nodes}).static_order())
    for node in order:
        node.column = max((n.column + 1 for n in node.needs), default=0)
    for node in reversed(order):  # as close to its users as it can come
        node.column = min((n.column - 1 for n in node.users), default=node.column)

    routes, carriers = [], {}
    pairs = [(need, user) for user in nodes for need in user.needs]
    for node in nodes:
        node.needs, node.users = [], []
    for need, user in pairs:
        route = [need]
        for k in range(need.column + 1, user.column):
            if (need, k) not in carriers:
                carriers[need, k] = Node(column=k)
                _join(route[-1], carriers[need, k])
            route.append(carriers[need, k])
        _join(route[-1], user)
        routes.append([*route, user])

    everything, by_column = [*nodes, *carriers.values()], defaultdict(list)
    for node in everything:
        by_column[node.column].append(node)
    columns = [by_column[k] for k in sorted(by_column)]
    for column in columns:
        _settle(column, dict.fromkeys(column, 0.0))
    for sweep in range(2 * SWEEPS + 1):
        for column in columns[:: -1 if sweep % 2 else 1]:
            near = {n: (n.users if sweep % 2 else n.needs) or n.users or n.needs for n in column}
            _settle(column, {n: fmean(other.y for other in near[n]) for n in column})

    left, top = 1.0, min(n.y - n.height / 2 for n in everything) - 2
    for column in columns:
        width = round(
            PADDING + LETTER * max((len(t) for n in column for t, _ in n.lines), default=0)
        )
        for node in column:
            node.x, node.y, node.width = left, round(node.y - top), width
        left += width + GUTTER
    edges = [(route[0].name, route[-1].name, _path(route)) for route in routes]
    return Drawing(nodes, edges, left - GUTTER + 1, max(n.y + n.height / 2 for n in everything) + 2)


def _path(route: list[Node]) -> str:
    half = GUTTER // 2
    bends = (
        f"H{a.x + a.width:g}c{half} 0 {half} {b.y - a.y:g} {GUTTER} {b.y - a.y:g}"
        for a, b in zip(route, route[1:])
    )
    return f"M{route[0].x + route[0].width:g} {route[0].y:g}" + "".join(bends)


def drawings(view: Overview) -> list[Drawing]:
    """One for each connected part, the largest first. A result that cites nothing and that nothing
    cites is left out."""
    lemmas = {
        t["name"]: t
        for f in view.findings
        for t in f.data.get("trusted") or ()
        if t["kind"] == "lemma"
    }
    absent = {name: c for f in view.findings for name, c in (f.data.get("citations") or {}).items()}
    nodes: dict[tuple[str, bool], Node] = {}

    def node(name: str, lemma: bool) -> Node:
        if lemma:
            heading, title = "", (lemmas[name]["words"] if name in lemmas else "") or name
        else:
            said = view.by_id[name].data if name in view.by_id else absent.get(name)
            heading = result_name(name, said.get("result") if said else None)
            title = said.get("title", "") if said else ""
        return nodes.setdefault((name, lemma), Node(name, lemma, heading, title))

    for f in view.findings:
        cited = [(n, False) for n in f.rests_on or ()] + [
            (n, True) for n in f.data.get("lemmas") or ()
        ]
        for key in dict.fromkeys(cited):
            user = node(f.id, False)
            _join(node(*key), user)
    return [_draw(part) for part in sorted(_connected(list(nodes.values())), key=lambda g: -len(g))]
