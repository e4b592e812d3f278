"""What each symbol of a statement and of its derivation stands for, read off their terms."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verify.results.finding import Finding, Formula, given_in
from verify.results.formulas import formula
from verify.terms.build import holds, norm
from verify.terms.printing import text
from verify.terms.sorts import element
from verify.terms.term import Term, skeleton, subterms, variable

_NOUNS = {
    "int": ("an integer", "integers"),
    "real": ("a number", "numbers"),
    "vector": ("a vector", "vectors"),
    "matrix": ("a matrix", "matrices"),
    "point": ("a point", "points"),
    "fun": ("a function", "functions"),
    "fun real": ("a real function", "real functions"),
    "fun vector": ("a vector-valued function", "vector-valued functions"),
    "set": ("a set", "sets"),
    "law": ("a probability law", "probability laws"),
    "sample": ("a sample", "samples"),
}


class Symbols(NamedTuple):
    """Variables of one kind, and the hypotheses and definitions that speak of them."""

    formulas: list[Formula]
    kind: str
    given: list[str]


class Notation(NamedTuple):
    abbreviations: list[Formula]  # equations
    symbols: list[Symbols]


def _terms(formulas: Iterable[Formula | None]) -> list[Term]:
    return [t for f in formulas if f and isinstance(t := f.get("term"), Term)]


def _shown(finding: Finding) -> list[Term]:
    statement = finding.get("statement")
    formulas: list[Formula | None] = [*statement.get("parts", ())] if statement else []
    formulas += [part for h in given_in(finding) for part in h["says"]]
    for step in finding.get("derivation") or ():
        formulas += [step, *step["under"], *(use["times"] for use in step["from"])]
    return _terms(formulas)


def variable_behind(t: Term) -> Term | None:
    """The variable for which a label is only a spelling, as ‖x‖ is of `norm(x)`."""
    meaning = t.args[0]
    if meaning.op == "apply" and set(meaning.args[1:]) <= set(t.args[1:]):
        return meaning.args[0]
    return meaning if meaning.op == "var" else None


def _plainest(uses: list[Term]) -> Term:
    """The use of a label that best shows its form: at distinct variables, if there is one. A use is
    never generalised, so that the equation that is shown is true."""

    def cost(t: Term) -> tuple[int, ...]:
        shown = t.args[1:]
        variables = {arg for arg in shown if arg.op == "var"}
        return len(shown) - len(variables), -len(t.free), len(text(t))

    best = min(uses, key=cost)
    euclidean = [arg.sort for arg in best.args[1:]] == ["vector"] and best is norm(best.args[1])
    return norm(variable("v", "vector")) if euclidean else best


def _labels(roots: list[Term]) -> list[Term]:
    """One use of each label, each after those that its meaning holds."""
    uses: dict[tuple[object, ...], list[Term]] = {}
    for t in subterms(*roots):
        if t.op == "named" and t.data != "#1":
            form = variable_behind(t), t.args[0].op
            # A label with no places may stand for different things in the results that are cited.
            uses.setdefault((t.data, *form, t.args[1:] == () and skeleton(t)), []).append(t)
    return list(map(_plainest, uses.values()))


def _kind(sort: str, plural: bool) -> str:
    if sort in _NOUNS:
        return _NOUNS[sort][plural]
    head, inner = sort.partition(" ")[0], element(sort)
    if inner == "point":
        return _NOUNS[head][plural]
    preposition = {"fun": "whose values are", "law": "on"}.get(head, "of")
    return f"{_NOUNS[head][plural]} {preposition} {_kind(inner, plural=True)}"


def _symbols(spelt: dict[Term, Term], given: dict[str, list[Term]]) -> Iterator[Symbols]:
    """Numbers, vectors and the like are gathered by kind. Each function, set and law has a row."""
    groups: dict[tuple[str, tuple[str, ...]], list[Formula]] = {}
    for x in sorted(spelt, key=lambda x: (" " in x.sort, x.sort, x.name.lower(), x.name)):
        names = [name for name, parts in given.items() if any(x in p.free for p in parts)]
        group = groups.setdefault((x.sort, tuple(names) * (" " in x.sort)), [])
        if all(shown["text"] != text(spelt[x]) for shown in group):  # placeholders share names
            group.append(formula(spelt[x]))
    for (sort, spoken_of), formulas in groups.items():
        yield Symbols(formulas, _kind(sort, len(formulas) > 1), list(spoken_of))


def notation(finding: Finding) -> Notation:
    """Of a finding whose formulas hold their terms. A claim that was typed as a formula has only
    its author's own symbols, and so has none."""
    roots = [] if finding.get("echo") else _shown(finding)
    spelt = {x: x for root in roots for x in root.free}
    equations = []
    for t in _labels(roots):
        if (x := variable_behind(t)) is not None and x in spelt:
            spelt[x] = t
        elif text(t) != text(t.args[0]):
            equations.append(formula(holds("#1 = #2", t, t.args[0])))
    given = given_in(finding)
    return Notation(equations, list(_symbols(spelt, {h["name"]: _terms(h["says"]) for h in given})))
