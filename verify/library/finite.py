"""The plainest objects: vectors, and laws on a few outcomes."""

from verify.numeric.instance import Instance
from verify.terms.build import Law
from verify.terms.term import Term


def free_vectors(instance: Instance, d: int, *symbols: Term) -> None:
    """Each symbol is any vector of R^d."""
    for symbol in symbols:
        instance.define(symbol, instance.vector(symbol.name, d))


def finite_law(instance: Instance, size: int, name: str = "weight") -> Term:
    """A law on 1..size. The first outcome has weight 1, and the others any positive weight."""
    weights = [instance.positive(f"{name}{k}") for k in range(2, size + 1)]
    return Law([1, *weights], range(1, size + 1))
