"""The declarations that a pasted statement lacks."""

import re
from collections.abc import Iterator, Sequence

from verify.text.clauses import free_names
from verify.text.declarations import FUNCTIONS, Kind
from verify.text.grammar import arguments, first, rule
from verify.text.names import spelt
from verify.text.outline import Outline, outline
from verify.text.settled.chance import Chance
from verify.text.settled.notation import DIVERGENCES, Notation, has_order
from verify.text.settled.sequences import check_ranges
from verify.text.settled.shapes import MATRIX, NUMBER, VECTOR, key_of
from verify.text.settled.uses import Use, defined, index_letters

# Letters with a customary meaning that a free vector or matrix would lose.
_CUSTOMARY = {
    r"I_?\w|Id": "may be the identity: write `I`",
    r"e_?\w?": "may be a vector of the basis: write x[i] for an entry",
}


class Settled(Notation):
    def declared(self) -> Outline:
        """The statement with the declarations that it lacks."""
        if any(rule(node) == "GIVEN" for node in self.nodes) or not self.shaping.possible:
            return outline(self.texts)  # beside a conditional mean, anything may be random
        for use in self.uses:
            if not self.shape_of(use):
                use.name.refuse(
                    f"`{use.name}` stands both for a number and for a vector: "
                    r"write `\langle x, y \rangle` for an inner product, and `\|x\|` for a length"
                )
        if apart := self._terms_apart():
            return Settled(apart, self.typed).declared()
        chance = Chance(self.form, self.relations)
        firsts = {use.key: use for use in self.uses[::-1]}
        found = {key: self._found(firsts[key], chance) for key in sorted(firsts)}
        for use in sorted(chance.unsettled, key=lambda use: use.name[0].isupper()):
            fixed = found[use.key]
            use.name.refuse(
                f"`{use.name}` may be random or fixed: "
                f"declare `{use.name} {fixed._replace(random=True)}` or `{use.name} {fixed}`"
            )
        new = {key: kind for key, kind in found.items() if kind != self.kind(key)}
        said = [self._declaration(firsts[key], kind) for key, kind in new.items()]
        form = outline([*map(self._for_all_entries, self.texts), *said, *self._differentiable()])
        sequences = [key for key in new if new[key].sequence and not self.kind(key).sequence]
        self._check_described({key: new[key] for key in sequences})
        check_ranges(form, sequences)
        return form

    def _terms_apart(self) -> list[str] | None:
        """Where `x` and `x_k` are two things, as in `x = x_1 + x_2`, the sequence becomes `x_`."""
        for key, name in {use.key: use.name for use in self.uses if use.index is not None}.items():
            if not (alone := self.alone(key)):
                continue
            own, terms = self.shape(key), self.shape(f"{key}[]")
            if own == VECTOR and terms & NUMBER and not self.kind(key).sequence:
                continue  # its entries
            heads = [(defined(r), {use.key for use in r.uses[1:]}) for r in self.relations]
            computed = any(head in alone and key in rest for head, rest in heads)
            compared = own == terms == VECTOR and any(u in alone for u in self.relations[0].uses)
            if not (computed or compared) or f"{key}_" in self.form.names:
                alone[0].name.refuse(
                    f"`{name}` stands alone and with an index: "
                    f"declare `{name} vector` if those are its entries, or else rename one"
                )
            return [_renamed(text, name, alone, self.kind(key).sequence) for text in self.texts]
        return None

    def _for_all_entries(self, text: str) -> str:
        """`x_i > 0` is about each entry of a vector, unless `i` stands in the claim."""
        own = [r for r in self.relations if r.uses and r.uses[0].name.source == text]
        if len(own) != 1 or own[0].condition is None or own[0].condition.quantifiers:
            return text
        entries = [use for use in own[0].uses if self.alone(use.key)]
        letters = (index_letters(entries) & {*"ijk"}) - free_names(self.form.claim).keys()
        return f"{text} for all {', '.join(sorted(letters))}" if letters else text

    def _found(self, use: Use, chance: Chance) -> Kind:
        name, key, old = use.name, use.key, self.kind(use.key)
        sequence = old.sequence or not self.alone(key)
        kind = old._replace(random=key in chance.random, sequence=sequence)
        shape = self.shape(key_of(name, sequence))
        if old == Kind("matrix") and key in self.shaping.ordered():
            return kind._replace(values="symmetric")
        if old.has_entries or shape & NUMBER or name == "I" or not self.shaping.consistent:
            return kind
        for letters, meaning in _CUSTOMARY.items():
            if re.fullmatch(letters, name):
                name.refuse(f"`{name}` {meaning}, or declare `{name} {min(shape)}`")
        if name in ("f", "h") and any(map(has_order, self.calls("norm"))):
            name.refuse(
                f"the norm of a function is unsupported: declare `{name} vector` if it is one"
            )
        if shape == MATRIX and key not in self.shaping.ordered():
            if any(head and head.key == key for head in map(defined, self.relations)):
                return kind
            name.refuse(
                f"`{name}` is a matrix: declare `{name} symmetric`, `{name} psd`, "
                f"or `{name} matrix` for any square one"
            )
        if not (sequence or kind.random) and chance.depends_on_chance(use):
            return kind  # its definition gives it its kind
        return kind._replace(values="symmetric" if shape == MATRIX else "vector")

    def _declaration(self, use: Use, kind: Kind) -> str:
        compared = [arg for call in self.calls(*DIVERGENCES) for arg in arguments(call)]
        if kind.values == "vector" and use.key in free_names(*compared):
            if use.name not in (first(arg) for arg in compared if rule(arg) in ("NAME", "call")):
                use.name.refuse(
                    f"`{use.name}` may be a distribution: "
                    f"declare `{use.name} in simplex`, or `{use.name} vector` for any vector"
                )
            return f"{use.name} {kind}; {use.name} in simplex"
        return f"{use.name} {kind}" + " symmetric" * (kind.sequence and kind.values == "symmetric")

    def _differentiable(self) -> Iterator[str]:
        gradients = (n for n in self.nodes if rule(n) == "prefixed" and first(n) == "grad")
        for f in dict.fromkeys(node.children[1] for node in gradients):
            said = {w.word for w in self.form.declared.words.get(spelt(f), ())}
            has_one = said & {"smooth", "differentiable", "quadratic"}
            if self.kind(spelt(f)).values in FUNCTIONS and not has_one:
                yield f"{f} differentiable"

    def _check_described(self, sequences: dict[str, Kind]) -> None:
        """Refuse what is probably defined in the prose, as a harmonic number or an average is."""
        described = {use.key for relation in self.relations[1:] for use in relation.uses}
        described |= self.form.declared.words.keys()
        summed = {use.key for use in self.uses if use.bound and use.name[0].islower()}
        for use in (use for use in self.uses if use.key not in described):
            if sequences.get(use.key) == Kind(sequence=True) and use.key not in summed:
                use.name.refuse(
                    f"nothing is said of the terms of `{use.name}`: "
                    f"give their conditions, or declare `{use.name} sequence` if they are free"
                )
            if re.sub(r"(bar|hat|_star)(_\w+)?$", "", use.key) in sequences.keys() - {use.key}:
                shape = self.shape_of(use)
                use.name.refuse(
                    f"nothing is said of `{use.name}`: give its definition, or declare "
                    f"`{use.name} {'real' if shape & NUMBER else min(shape)}` if it is free"
                )


def _renamed(text: str, name: str, kept: Sequence[Use], declared: bool) -> str:
    """With `name_` for the sequence, which a declaration of it names without an index."""
    places = {use.name.at for use in kept if use.name.source == text}
    pattern = rf"\b{re.escape(name)}" + (r"(?![\w'])" if declared else r"(?=\[)")
    return re.sub(pattern, lambda found: found[0] + "_" * (found.start() not in places), text)
