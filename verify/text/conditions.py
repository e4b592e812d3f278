"""The meaning of one condition or event: a chain, a membership, or several joined by `or`."""

from collections.abc import Iterator, Sequence

from verify.terms import build, chance, linear, properties
from verify.terms.build import ONE, ZERO
from verify.terms.term import Term
from verify.text import maps
from verify.text.declarations import DEFINITE, Kind, Word, space_in
from verify.text.grammar import Node, arguments, first, rule, ungrouped
from verify.text.names import spelt
from verify.text.randomness import declared_random, is_choice_of, is_first_value
from verify.text.reader import at, infinity
from verify.text.relations import FALLING, RISING, Link, Said, echo, noun, related
from verify.text.scope import Rule, Scope
from verify.text.words import HOW_TO_DECLARE, SIGNS

BRACKET_OR = "`and` beside `or` can be grouped in two ways: write brackets, or `;` for `and`"
_LAWS = {name.lower(): name for name in properties.LAWS}
_LAWS |= {"n": "Normal", "gaussian": "Normal", "ber": "Bernoulli", "bern": "Bernoulli"}
_LAWS |= {"bin": "Binomial", "poi": "Poisson", "u": "Uniform", "unif": "Uniform"}
_LAWS |= {"exp": "Exponential", "chi2": "ChiSquared", "chisquare": "ChiSquared"}


def _note(scope: Scope, place: Node, sign: str, head: Term, *sources: Term) -> None:
    if scope.defining:
        scope.rules.append(Rule(first(place), sign, head, sources, scope.firsts))


def _linked(scope: Scope, sides: Sequence[Node], signs: Sequence[str]) -> list[Link]:
    rising, falling = ([s for s in signs if s in way] for way in (RISING, FALLING))
    if (rising and falling) or ("!=" in signs and signs[1:]):
        first(signs[-1]).refuse("a chain must run one way, without !=: write its links apart")
    if infinity(sides[0]) == (1 if falling else -1) and signs[0] in rising + falling:
        sides, signs = sides[1:], signs[1:]
    if signs and infinity(sides[-1]) == (-1 if falling else 1) and signs[-1] in rising + falling:
        sides, signs = sides[:-1], signs[:-1]
    values = [scope.value(side) for side in sides]
    found = []
    for k, sign in enumerate(signs):
        left, right = values[k : k + 2]
        if "matrix" in (left.sort, right.sort):
            scope.wants_matrix(left if right.sort == "matrix" else right)
        if sign == "==" and scope.defining:
            scope.adopt(sides[k], right.sort, right)
            if noun(left) != noun(right):
                scope.adopt(sides[k + 1], left.sort, left)
            if chance.is_random(left) and is_first_value(scope, right):
                why = f"`{echo(right)}` is a first value, so it is not random"
                first(sides[k + 1]).refuse(f"{why}: to make it so, put it on the left of the =")
        _note(scope, sides[k], sign, left, right)
        found.append(at(sides[k], related, left, str(sign), right, scope))
    return found


def links(scope: Scope, chain: Node, subject: Node = None) -> list[Link]:
    """Those of a chain, with `subject` in place of what stands first."""
    parts = [chain.children[0] if subject is None else subject, *chain.children[1:]]
    return _linked(scope, parts[::2], parts[1::2])


def _is_call(scope: Scope, node: Node, name: str) -> bool:
    return rule(node) == "call" and first(node) == name and name not in scope.declared.kinds


def _chain(scope: Scope, subject: Node, tree: Node) -> Sequence[Said]:
    if len(tree.children) > 3:
        return links(scope, tree, subject)
    sign, right = tree.children[1:]
    if sign == "==" and any(_is_call(scope, right, name) for name in ("argmin", "lmo")):
        return [_chosen(scope, subject, maps.choice(scope, right))]
    small, large = (right, subject) if sign == ">=" else (subject, right)
    if _is_call(scope, small, "diam") and sign in ("<=", ">=") and "diam" not in scope.recursive:
        C, D = maps.convex_set(scope, arguments(small)[0]), scope.number(large)
        return [Said(C.diameter_at_most(D), f"diam({C.name}) <= {echo(D)}")]
    return links(scope, tree, subject)


def _point(scope: Scope, subject: Node, sort: str, *sources: Term) -> Term:
    if scope.defining:
        scope.adopt(subject, sort, *sources)
    return scope.vector(subject) if sort == "vector" else scope.number(subject)


def _member(scope: Scope, place: Node, x: Term, choice: maps.Choice) -> Said:
    _note(scope, place, "in", x, *choice.sources)
    return choice.has(x)


def _chosen(scope: Scope, subject: Node, choice: maps.Choice) -> Said:
    return _member(scope, subject, _point(scope, subject, choice.sort, *choice.sources), choice)


def _some_member(scope: Scope, place: Node, choice: maps.Choice) -> Term:
    """A new variable, for "some member of this set"."""
    indices = list(scope.bound.values())
    if not scope.defining or [k.sort for k in indices] not in ([], ["int"]):
        first(place).refuse("a sum of sets is unsupported here: name a member of each set")
    random = any(map(chance.is_random, choice.sources)) and not indices
    name = scope.new(place, Kind(choice.sort, random, bool(indices)), "u", "v", "w")
    return scope.term(name, *indices) if indices else scope.value(name)


def _in_sum_of_sets(scope: Scope, subject: Node, summands: Node) -> Iterator[Said]:
    """Each set but one gets a new variable. What is left of the subject must lie in that one."""
    parts = maps.combination(scope, summands, lambda part: maps.is_choice(scope, part))
    sets = [(c, maps.choice(scope, p)) for c, p in parts if maps.is_choice(scope, p)]
    if not sets:
        first(summands).refuse(
            "this set is not read: write an interval, `x in R^d`, `C convex set`, "
            "or `n integer` and `n >= 0`"
        )
    sort = sets[0][1].sort
    if any(choice.sort != sort for _, choice in sets):
        first(summands).refuse("sets of numbers and of vectors are mixed: declare one kind")
    read = scope.vector if sort == "vector" else scope.number
    rest = [(c, read(p)) for c, p in parts if not maps.is_choice(scope, p)]
    sources = [t for _, choice in sets for t in choice.sources] + [t for _, t in rest]
    x = _point(scope, subject, sort, *sources)
    kept = next((pair for pair in sets[::-1] if pair[0] is ONE), None)
    is_chosen = is_choice_of(scope, x, [t for _, t in rest])
    if is_chosen and x.op == "apply" and declared_random(scope, *(t for _, t in rest)):
        kept = None  # or its member could depend on the noise beside it
    may_follow = not scope.bound or chance.conditional_mean_in(x) is not None  # if it is random
    for pair in sets:
        if pair is not kept:
            if not (is_chosen or (may_follow and any(map(chance.is_random, pair[1].sources)))):
                first(summands).refuse(
                    "the members of these sets may be random or not: name one of each, and "
                    "declare those that are"
                )
            rest.append((pair[0], _some_member(scope, summands, pair[1])))
            yield _member(scope, subject, rest[-1][1], pair[1])
    terms = [t if c is ONE else -t if c is -ONE else c * t for c, t in rest]
    if kept is None:
        _note(scope, subject, "==", x, *terms)
        yield related(x, "==", _flat(terms), scope)
    else:
        left = [x] * (not terms or x not in (ZERO, linear.ORIGIN)) + [-t for t in terms]
        yield _member(scope, subject, _flat(left), kept[1])


def _flat(terms: list[Term]) -> Term:
    """Their sum, as it is read from its echo."""
    head = terms[0].args if terms[0].op == "add" else terms[:1]
    return build.total([*head, *terms[1:]])


def _membership(scope: Scope, subject: Node, domain: Node) -> Sequence[Said]:
    domain = ungrouped(domain)
    if rule(domain) == "group" and domain.children[1].children[1::2] == [","]:
        opener, inside, closer = domain.children
        signs = ["<=" if opener == "[" else "<", "<=" if closer == "]" else "<"]
        return _linked(scope, [inside.children[0], subject, inside.children[2]], signs)
    if maps.is_choice(scope, domain) or not (space := space_in(domain)):
        return list(_in_sum_of_sets(scope, subject, domain))
    if first(domain) == "simplex":
        p = scope.vector(subject)
        return [Said(linear.in_simplex(p, scope.dimension()), f"{echo(p)} in simplex")]
    if rule(subject) == "NAME" or subject == "0":  # `0 in R^d` only names the dimension
        return []
    if noun(scope.value(subject)) != space[0].replace("real", "number"):
        first(subject).refuse(f"this is not {space[0]}: check the declarations")
    return []


def _law(scope: Scope, subject: Node, law: Node) -> Said:
    name = first(law)
    if rule(law) not in ("NAME", "call") or spelt(name).lower() not in _LAWS:
        name.refuse(f"this law is unsupported: write one of {', '.join(properties.LAWS)}")
    known, args = _LAWS[spelt(name).lower()], arguments(law) if rule(law) == "call" else []
    if len(args) != properties.LAWS[known].arity:
        count = properties.LAWS[known].arity
        name.refuse(f"{known} takes {count} parameters: see docs/formulas.md")
    X = scope.value(subject)
    if noun(X) != "number":
        name.refuse(f"a named law of a {noun(X)} is unsupported: give the laws of its entries")
    if not chance.is_random(X):
        first(subject).refuse("this is not random: declare `X random` or `X random sequence`")
    values = [
        (scope.whole if known == "Binomial" and k == 0 else scope.number)(arg)
        for k, arg in enumerate(args)
    ]
    if any(map(chance.is_random, values)):
        name.refuse("a random parameter is unsupported: state the claim for a fixed one")
    listed = f"({', '.join(map(echo, values))})" if values else ""
    return Said(chance.has_law(X, known, *values), f"{echo(X)} ~ {known}{listed}")


def qualified(scope: Scope, x: Term, words: Sequence[Word], is_kind: bool) -> list[Said]:
    """What words such as `positive` say of a value, beyond its kind if that `is_kind` already."""
    said = [str(w.word) for w in words]
    signs = [SIGNS[word] for word in said if word in SIGNS]
    definite = set(said).intersection(DEFINITE)
    if definite or "symmetric" in said or (signs and noun(x) == "matrix"):
        if signs and (signs != [">"] or not definite):
            words[0].word.refuse("this sign is not read for a matrix: write `A psd`, or `A <= 0`")
        if noun(x) != "matrix":
            words[0].word.refuse("this is said of a matrix: declare one, as in `A symmetric`")
        signs = [">"] if definite - {"psd"} else [">="] * bool(definite and not is_kind)
        if not (definite or is_kind):
            return [related(x, "==", build.transpose(x), scope)]
    return [at(words[0].word, related, x, sign, ZERO, scope) for sign in signs]


def _joined(said: Sequence[Said], word: str) -> Said:
    if len(said) == 1:
        return said[0]
    meaning = build.node(word, *(part.meaning for part in said))
    return _Compound(meaning, f" {word} ".join(map(bracketed, said)))


def bracketed(said: Said) -> str:
    return f"({said.words})" if isinstance(said, _Compound) else said.words


class _Compound(Said):
    """It needs brackets within another."""


def _conjuncts(scope: Scope, clauses: Sequence[Node], joints: Sequence[str]) -> list[Said]:
    for clause in clauses:
        if rule(clause) == "either" and "and" in joints:
            clause.children[1].refuse(BRACKET_OR)
    if "|" in joints:
        first(clauses[0]).refuse("a bar is out of place: write P[A | past]")
    return [part for clause in clauses for part in read(scope, clause)]


def conjunction(scope: Scope, clauses: Sequence[Node], joints: Sequence[str]) -> Said:
    """The clauses in a bracket, as one proposition."""
    if not (said := _conjuncts(scope, clauses, joints)):
        first(clauses[0]).refuse("this always holds: leave it out")
    return _joined(said, "and")


def read(scope: Scope, tree: Node, subject: Node = None) -> Sequence[Said]:
    """Propositions that together say `tree`, with `subject` in place of what stands first."""
    if rule(tree) == "group" and tree.children[::2] == ["(", ")"]:
        inside = tree.children[1].children
        return _conjuncts(scope, inside[::2], inside[1::2])
    if rule(tree) == "either":
        return [_joined([conjunction(scope, [part], []) for part in tree.children[::2]], "or")]
    if rule(tree) not in ("chain", "span", "membership", "law", "minimiser"):
        first(tree).refuse(f"this is no condition: write a relation, or {HOW_TO_DECLARE}")
    subject, rest = tree.children[0] if subject is None else subject, tree.children[2:]
    match rule(tree):
        case "chain":
            return _chain(scope, subject, tree)
        case "span":
            if tree.children[1] not in ("==", "in"):
                tree.children[1].refuse("a range is written `k = 1..n`: write it so")
            for part in (subject, *(end for end in rest[::2] if not infinity(end))):
                scope.whole(part)
            return _linked(scope, [rest[0], subject, rest[2]], ["<=", "<="])
        case "membership":
            return _membership(scope, subject, rest[-1])
        case "law":
            return [_law(scope, subject, rest[0])]
    return [_chosen(scope, subject, maps.minimisers(scope, *rest[::2]))]
