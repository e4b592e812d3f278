"""When a random term is determined by a past. The kernel asks for these conditions as it does for
those of `defined.py`."""

from verify.terms import chance
from verify.terms.build import forall, unnamed
from verify.terms.chance import is_random, outcome, sources
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, fresh, skeleton, substitute


def known_if(t: Term, known: Term) -> list[Term]:
    """Conditions that make `t` a function of what is known. ValueError if its form gives none."""
    time, sequences, others = sources(known)
    if not is_random(t := unnamed(t)) or skeleton(t) in map(skeleton, others):
        return []
    if t.op == "apply" and t.args[-1] is outcome and not any(map(is_random, t.args[:-1])):
        if t.args[0] in sequences and len(t.args) == 3:
            return [t.args[1] >= 0, t.args[1] < time]
        return [chance.is_determined(t, known)]
    if t.op == "given" and t.args[3] is outcome and not is_random(t.args[1]):
        earlier, *rest = sources(t.args[2])
        if rest != [sequences, others]:
            raise ValueError(f"`{t}` is given something else")
        return [earlier <= time] if sequences else []
    if t.op in BINDERS and t.args[1].op == "range" and not is_random(t.args[1]):
        k = fresh(t.args[0], t, known)
        inside = known_if(substitute(t.args[2], {t.args[0]: k}), known)
        return [forall(k, t.args[1], p) for p in inside]
    if t.op in (*BINDERS, "lam", "given", "var"):
        raise ValueError(f"`{t}` may not be known")
    return [p for arg in t.args for p in known_if(arg, known)]
