"""The declarations that a pasted statement lacks."""

import re
from collections.abc import Iterator, Sequence

from verify.text.clauses import free_names
from verify.text.declarations import FUNCTIONS, Kind
from verify.text.functions import OF_MATRICES
from verify.text.grammar import Node, arguments, first, nodes, rule
from verify.text.limits import VARIABLES
from verify.text.names import spelt
from verify.text.outline import Outline, outline
from verify.text.settled.chance import Chance
from verify.text.settled.sequences import check_ranges
from verify.text.settled.shapes import MATRIX, NUMBER, VECTOR, Shaping, key_of
from verify.text.settled.uses import Use, defined, index_letters, is_transpose, relations
from verify.text.tokens import Piece

_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|bf|vec)\b[\s{\\]*([A-Za-z]+)")
_DIVERGENCES = ("KL", "kl", "TV", "tv")
_DIMENSIONS = "dnmNpkK"  # the letters that papers give to a dimension
# Letters with a customary meaning that a free vector or matrix would lose.
_CUSTOMARY = {
    r"I_?\w|Id": "may be the identity: write `I`",
    r"e_?\w?": "may be a vector of the basis: write x[i] for an entry",
}


class Settled:
    """`texts` are in our own notation, and `typed` as they were pasted."""

    def __init__(self, texts: Sequence[str], typed: Sequence[str]) -> None:
        self.texts, self.typed = texts, typed
        self.form = form = outline(texts, rough=True)
        self.relations = [*relations(form)]
        self.uses = [use for relation in self.relations for use in relation.uses]
        self.nodes = [node for relation in self.relations for node in nodes(relation.tree)]
        few = len({use.key for use in self.uses}) <= VARIABLES  # or else it is refused anyway
        self.shaping = Shaping(form, self.relations if few else [])

    def _kind(self, key: str) -> Kind:
        return self.form.declared.kinds.get(key, Kind())

    def _calls(self, *names: str) -> Iterator[Node]:
        return (node for node in self.nodes if rule(node) == "call" and first(node) in names)

    def check_numbers(self) -> None:
        """An undeclared name is a number. Refuse one that may as well be a vector or a matrix."""
        possible = self.shaping.possible if self.shaping.consistent else {}
        bold = {spelt(name) for text in self.typed for name in _BOLD.findall(text)}
        doubtful = [use for use in self.uses if use.key in bold]
        if not any(use.key == "T" for use in self.uses) and "T" not in self.form.declared.kinds:
            products = (node for node in self.nodes if rule(node) == "product")
            bases = [first(f) for p in products for f in p.children[:-1] if is_transpose(f)]
            doubtful += [use for use in self.uses if use.name in bases]
        pairs = [(use.name, key_of(use.name, use.index is not None)) for use in doubtful]
        for name, key in [*self.shaping.among_vectors(), *pairs] if possible else ():
            if len(shapes := possible[key]) > 1 and name != "I":
                kinds = [s for s in ("number", "vector", "matrix") if s in shapes]
                words = [f"`{name} {s.replace('number', 'real')}`" for s in kinds]
                name.refuse(
                    f"`{name}` may be a {' or a '.join(kinds)}: declare {' or '.join(words)}"
                )

    def declared(self) -> Outline:
        """The statement with the declarations that it lacks."""
        if any(rule(node) == "GIVEN" for node in self.nodes) or not self.shaping.possible:
            return outline(self.texts)  # beside a conditional mean, anything may be random
        for use in self.uses:
            if not self._shape(key_of(use.name, use.index is not None)):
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
        new = {key: kind for key, kind in found.items() if kind != self._kind(key)}
        self._check_dimension(
            [firsts[key].name for key in new if self._is_new_space(key, new[key])]
        )
        said = [self._declaration(firsts[key], kind) for key, kind in new.items()]
        form = outline([*map(self._for_all_entries, self.texts), *said, *self._differentiable()])
        sequences = [key for key in new if new[key].sequence and not self._kind(key).sequence]
        self._check_described({key: new[key] for key in sequences})
        check_ranges(form, sequences)
        return form

    def _shape(self, key: str) -> frozenset[str]:
        return self.shaping.possible.get(key, NUMBER)

    def _alone(self, key: str) -> list[Use]:
        """Its uses with no index. `x in R^d` of a declared sequence is about its terms."""
        listed = (r for r in self.relations if self._kind(key).sequence and r.condition)
        of_terms = {id(r.tree.children[0]) for r in listed if rule(r.tree) in ("membership", "law")}
        alone = (use for use in self.uses if use.key == key and use.index is None)
        return [use for use in alone if id(use.name) not in of_terms]

    def _terms_apart(self) -> list[str] | None:
        """Where `x` and `x_k` are two things, as in `x = x_1 + x_2`, the sequence becomes `x_`."""
        for key, name in {use.key: use.name for use in self.uses if use.index is not None}.items():
            if not (alone := self._alone(key)):
                continue
            own, terms = self._shape(key), self._shape(f"{key}[]")
            if own == VECTOR and terms & NUMBER and not self._kind(key).sequence:
                continue  # its entries
            heads = [(defined(r), {use.key for use in r.uses[1:]}) for r in self.relations]
            computed = any(head in alone and key in rest for head, rest in heads)
            compared = own == terms == VECTOR and any(u in alone for u in self.relations[0].uses)
            if not (computed or compared) or f"{key}_" in self.form.names:
                alone[0].name.refuse(
                    f"`{name}` stands alone and with an index: "
                    f"declare `{name} vector` if those are its entries, or else rename one"
                )
            return [_renamed(text, name, alone, self._kind(key).sequence) for text in self.texts]
        return None

    def _for_all_entries(self, text: str) -> str:
        """`x_i > 0` is about each entry of a vector, unless `i` stands in the claim."""
        own = [r for r in self.relations if r.uses and r.uses[0].name.source == text]
        if len(own) != 1 or own[0].condition is None or own[0].condition.quantifiers:
            return text
        entries = [use for use in own[0].uses if self._alone(use.key)]
        letters = (index_letters(entries) & {*"ijk"}) - free_names(self.form.claim).keys()
        return f"{text} for all {', '.join(sorted(letters))}" if letters else text

    def _found(self, use: Use, chance: Chance) -> Kind:
        name, key, old = use.name, use.key, self._kind(use.key)
        sequence = old.sequence or not self._alone(key)
        kind = old._replace(random=key in chance.random, sequence=sequence)
        shape = self._shape(key_of(name, sequence))
        if old == Kind("matrix") and key in self.shaping.ordered():
            return kind._replace(values="symmetric")
        if old.has_entries or shape & NUMBER or name == "I" or not self.shaping.consistent:
            return kind
        for letters, meaning in _CUSTOMARY.items():
            if re.fullmatch(letters, name):
                name.refuse(f"`{name}` {meaning}, or declare `{name} {min(shape)}`")
        if name in ("f", "h") and any(map(self._has_order, self._calls("norm"))):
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
        compared = (arg for call in self._calls(*_DIVERGENCES) for arg in arguments(call))
        if kind == Kind("vector") and use.name in compared:
            return f"{use.name} in simplex"
        return f"{use.name} {kind}" + " symmetric" * (kind.sequence and kind.values == "symmetric")

    def _differentiable(self) -> Iterator[str]:
        gradients = (n for n in self.nodes if rule(n) == "prefixed" and first(n) == "grad")
        for f in dict.fromkeys(node.children[1] for node in gradients):
            said = {w.word for w in self.form.declared.words.get(spelt(f), ())}
            has_one = said & {"smooth", "differentiable", "quadratic"}
            if self._kind(spelt(f)).values in FUNCTIONS and not has_one:
                yield f"{f} differentiable"

    def _is_new_space(self, key: str, kind: Kind) -> bool:
        return kind.has_entries and not self._kind(key).has_entries

    @staticmethod
    def _has_order(norm: Node) -> bool:
        return arguments(norm)[1:] not in ([], ["2"])

    def _check_dimension(self, new: Sequence[Piece]) -> None:
        """Refuse a number that may be the dimension, as in `norm(x, 1) <= sqrt(d)*norm(x)`."""
        if self.form.declared.dimension is not None or not new:
            return
        counting = [*self._calls(*OF_MATRICES - {"transpose"}, *_DIVERGENCES, "entropy")]
        counting += filter(self._has_order, self._calls("norm"))
        entries = any(use.index is not None and self._alone(use.key) for use in self.uses)
        spans = (node for node in self.nodes if rule(node) == "span")
        known = [span.children[-1] for span in spans]  # the number of terms of a sum
        known += [arguments(norm)[-1] for norm in self._calls("norm") if self._has_order(norm)]
        known += [head.name for head in map(defined, self.relations) if head]
        for use in self.uses:
            letters = _DIMENSIONS if counting or entries else _DIMENSIONS[0]
            is_number = use.index is None and self._shape(use.key) & NUMBER
            if use.key in [*letters] and is_number and use.name not in known:
                x, d = new[0], use.name
                is_vector = MATRIX not in (self._shape(spelt(x)), self._shape(key_of(x, True)))
                space, kind = (d, "vector") if is_vector else (f"({d}*{d})", "symmetric")
                d.refuse(
                    f"`{d}` may be the dimension: declare `{x} in R^{space}` if it is, "
                    f"and else `{x} {kind}`"
                )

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
                shape = self._shape(key_of(use.name, use.index is not None))
                use.name.refuse(
                    f"nothing is said of `{use.name}`: give its definition, or declare "
                    f"`{use.name} {'real' if shape & NUMBER else min(shape)}` if it is free"
                )


def _renamed(text: str, name: str, kept: Sequence[Use], declared: bool) -> str:
    """With `name_` for the sequence, which a declaration of it names without an index."""
    places = {use.name.at for use in kept if use.name.source == text}
    pattern = rf"\b{re.escape(name)}" + (r"(?![\w'])" if declared else r"(?=\[)")
    return re.sub(pattern, lambda found: found[0] + "_" * (found.start() not in places), text)
