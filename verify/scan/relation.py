"""One relation of a manuscript, with its place."""

from dataclasses import dataclass
from functools import cached_property

from verify.text.latex.tree import Node, is_name, letters, shown, walk


@dataclass(frozen=True)
class Relation:
    left: Node
    sign: str  # as LaTeX has it
    right: Node
    file: str
    line: int  # of the sign

    def __str__(self) -> str:
        return shown(Node("relation", (self.left, self.right), self.sign))

    @property
    def cited(self) -> str:
        return f"{self} ({self.file}:{self.line})"

    @property
    def is_definition(self) -> bool:
        named = is_name(self.left) or self.left.op == "call"
        return named and self.sign in ("=", ":=") and self.left not in walk(self.right)

    @property
    def nodes(self) -> list[Node]:
        return [*walk(self.left), *walk(self.right)]

    @cached_property
    def letters(self) -> set[str]:
        return letters(self.left) | letters(self.right)
