"""A pasted statement, with the shapes that its names may have."""

from collections.abc import Iterator, Sequence

from verify.text.declarations import Kind
from verify.text.grammar import Node, arguments, first, nodes, rule
from verify.text.limits import VARIABLES
from verify.text.outline import outline
from verify.text.settled.shapes import NUMBER, Shaping, key_of
from verify.text.settled.uses import Use, relations

DIVERGENCES = ("KL", "kl", "TV", "tv")


def has_order(norm: Node) -> bool:
    return arguments(norm)[1:] not in ([], ["2"])


class Notation:
    """`texts` are in our own notation, and `typed` as they were pasted."""

    def __init__(self, texts: Sequence[str], typed: Sequence[str]) -> None:
        self.texts, self.typed = texts, typed
        self.form = form = outline(texts, rough=True)
        self.relations = [*relations(form)]
        self.uses = [use for relation in self.relations for use in relation.uses]
        self.nodes = [node for relation in self.relations for node in nodes(relation.tree)]
        few = len({use.key for use in self.uses}) <= VARIABLES  # or else it is refused anyway
        self.shaping = Shaping(form, self.relations if few else [])

    def kind(self, key: str) -> Kind:
        return self.form.declared.kinds.get(key, Kind())

    def calls(self, *names: str) -> Iterator[Node]:
        return (node for node in self.nodes if rule(node) == "call" and first(node) in names)

    def shape(self, key: str) -> frozenset[str]:
        return self.shaping.possible.get(key, NUMBER)

    def shape_of(self, use: Use) -> frozenset[str]:
        return self.shape(key_of(use.name, use.index is not None))

    def alone(self, key: str) -> list[Use]:
        """Its uses with no index. `x in R^d` of a declared sequence is about its terms."""
        listed = (r for r in self.relations if self.kind(key).sequence and r.condition)
        of_terms = {id(r.tree.children[0]) for r in listed if rule(r.tree) in ("membership", "law")}
        alone = (use for use in self.uses if use.key == key and use.index is None)
        return [use for use in alone if id(use.name) not in of_terms]
