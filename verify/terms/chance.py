"""Random quantities: functions on one probability space, shown without their argument.

A random variable `X` stands in a term as `X(outcome)`, and a random sequence as `X(k, outcome)`.
So a term is random just if `outcome` is free in it. `properties.py` has independence and laws.
"""

from collections.abc import Sequence
from functools import cache

from verify.errors import BadInput
from verify.terms import build, properties, spellings
from verify.terms.build import named, node, unnamed
from verify.terms.forms import apart, meant
from verify.terms.term import Like, Term, skeleton, substitute, term, variable

# Neither letter can stand in a user's name.
Omega = variable("ℙ", "law point")
outcome = variable("𝜔", "point")


def is_random(t: Term) -> bool:
    return outcome in t.free


def mean(body: Term) -> Term:
    return named(r"\mathbb{E}\left[#1\right]", build.E(outcome, Omega, body), shown(body))


def averaged(t: Term) -> Term | None:
    """The body, if `t` is a `mean`."""
    t = unnamed(t)
    is_mean = t.op == "E" and t.args[1] is Omega and not is_random(t)
    return substitute(t.args[2], {t.args[0]: outcome}) if is_mean else None


def variance(body: Term) -> Term:
    spread = build.E(outcome, Omega, (body - mean(body)) ** 2)
    return named(r"\operatorname{Var}\left[#1\right]", spread, shown(body))


def probability(event: Term) -> Term:
    return named(r"\mathbb{P}\left[#1\right]", build.Pr(outcome, Omega, event), shown(event))


def surely(relation: Term) -> Term:
    return build.forall(outcome, Omega, relation) if is_random(relation) else relation


def shown(body: Term) -> Term:
    """A term that prints as `body` was typed and is free of the outcome. Only for display."""

    @cache
    def hide(t: Term) -> Term:
        if not is_random(t):
            return t
        if t.op == "apply" and t.args[-1] is outcome:
            f, *index = map(hide, t.args[:-1])
            return named("#1", build.E(outcome, Omega, t), f(*index) if index else f)
        if t.op == "given":
            return build.E(outcome, Omega, t)
        return Term(t.op, tuple(map(hide, t.args)), t.data)

    return hide(body)


def fixed_value(body: Term) -> Term:
    """The value of a quantity of which a hypothesis says `is_fixed`. It is not random."""
    return shown(body)


def is_fixed(body: Term) -> Term:
    """A term of a random sequence, such as a free first value, is the same at every outcome."""
    return surely(build.eq(body, mean(body)))


def quantity(body: Term) -> Term:
    """A random term as a function of the outcome, which is how properties speak of it."""
    return named("#1", build.lam(outcome, body), shown(body))


def body_of(function: Term) -> Term:
    """The inverse of `quantity`."""
    return unnamed(function)(outcome)


def past(time: Like, sequences: Sequence[Term], others: Sequence[Term] = ()) -> Term:
    """All that is known from the terms of the random `sequences`, which are variables, at the
    indices 0 <= j < time, and from the random terms `others`."""
    (j,) = apart("j", "int", *sequences)
    terms = (named("#1", build.lam(j, outcome, X(j, outcome)), X) for X in sequences)
    return node("past", time, *terms, *map(quantity, others))


def parts_of_past(t: Term) -> tuple[Term, list[Term], list[Term]]:
    """The arguments from which `past` made `t`."""
    time, *sources = unnamed(t).args
    functions = [unnamed(source) for source in sources]
    sequences = [f.args[-1].args[0] for f in functions if len(f.args) == 3]
    return time, sequences, [body_of(f) for f in functions if len(f.args) == 2]


def sources(known: Term) -> tuple[Term, list[Term], list[Term]]:
    """The parts of a `past`, or of a `quantity` read as one. ValueError if it is neither."""
    is_past = unnamed(known).op == "past"
    parts = parts_of_past(known) if is_past else (build.ZERO, [], [body_of(known)])
    if is_random(known) or (is_past and skeleton(past(*parts)) != skeleton(known)):
        raise ValueError(f"`{known}` is not what is known at some time")
    return parts


def is_structured(*said: Term) -> bool:
    """Whether these speak of more than some variables with any joint law."""
    curved = (properties.CURVES_AT_LEAST, properties.CURVES_AT_MOST)
    if any(p.data in curved for p in said) and any(Omega in p.free for p in said):
        return True
    return any(
        (t.op == "apply" and t.args[2:3] == (outcome,))
        or (t.op in ("holds", "given") and Omega in t.args)
        or (t.op == "eq" and is_random(t) and any(side.op == "floor" for side in t.args))
        for t in meant(*(p for p in said if Omega in p.free))
    )


def whole_past(time: Like, sequences: Sequence[Term], others: Sequence[Term] = ()) -> Term:
    """`past` of all that a claim has, which is shown as `past(time)`."""
    return named(spellings.PAST, past(time, sequences, others), time)


def _as_known(known: Term) -> Term:
    """A random term may stand for its `quantity`."""
    return known if known.sort.startswith("fun ") else quantity(known)


def _given(label: str, body: Term, typed: Term, known: Term) -> Term:
    known = _as_known(known)
    meaning = node("given", Omega, quantity(body), known, outcome)
    return named(label, meaning, shown(typed), known)


def mean_given(body: Term, known: Term) -> Term:
    """The conditional mean, which is itself random. `known` is a `past` or a random term."""
    return _given(spellings.MEAN_GIVEN, body, body, known)


def variance_given(body: Term, known: Term) -> Term:
    return _given(spellings.VARIANCE_GIVEN, (body - mean_given(body, known)) ** 2, body, known)


def probability_given(event: Term, known: Term) -> Term:
    return _given(spellings.CHANCE_GIVEN, build.indicator(event), event, known)


def conditional_mean_in(t: Term) -> tuple[Term, Term] | None:
    """`(body, known)`, if `t` is a conditional mean, variance or probability."""
    t = unnamed(t)
    return (body_of(t.args[1]), t.args[2]) if t.op == "given" else None


def is_independent(body: Term, known: Term) -> Term:
    """Several quantities are independent just if each is so of the `past` of those before it."""
    return properties.is_independent(quantity(body), _as_known(known), Omega)


def is_determined(body: Term, known: Term) -> Term:
    return properties.is_determined(quantity(body), _as_known(known), Omega)


def have_one_law(a: Term, b: Term) -> Term:
    return properties.have_one_law(quantity(a), quantity(b), Omega)


def has_law(body: Term, name: str, *parameters: Like) -> Term:
    """`name` is a key of `properties.LAWS`."""
    if name not in properties.LAWS:
        raise BadInput(f"{name!r} is no known law: write one of {', '.join(properties.LAWS)}")
    if len(parameters) != (wanted := properties.LAWS[name].arity):
        raise BadInput(f"the law {name} takes {wanted} parameters, not {len(parameters)}")
    return build.holds(properties.LAWS[name].words, quantity(body), Omega, *map(term, parameters))


def law_in(p: Term) -> tuple[Term, str, tuple[Term, ...]] | None:
    """The arguments from which `has_law` made `p`."""
    for name, law in properties.LAWS.items():
        if p.op == "holds" and p.data == law.words:
            return body_of(p.args[0]), name, p.args[2:]
    return None
