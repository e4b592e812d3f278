"""What print leaves unsaid of a sequence: for which indices its conditions hold."""

from collections.abc import Collection, Sequence

from verify.text.clauses import free_names
from verify.text.grammar import nodes
from verify.text.outline import Outline
from verify.text.settled.uses import Relation, Use, index_letters, relations
from verify.text.tokens import Piece


def _term(use: Use) -> tuple[str, ...]:
    return use.key, *(str(piece) for piece in nodes(use.index) if isinstance(piece, Piece))


def _is_one_step(letter: str, here: Relation, every: Sequence[Relation]) -> bool:
    """Whether it makes no difference that `here` holds at each index or at this one alone: the
    statement reads no other terms, and either one of each sequence or at any index alike."""
    own = [use for use in here.uses if use.index is not None]
    keys, uses = {use.key for use in own}, [use for relation in every for use in relation.uses]
    terms = {_term(use) for use in uses if use.key in keys and use.index is not None}
    indices = [use.index for use in uses if use.index is not None]
    in_indices = {id(node) for index in indices for node in nodes(index)}
    only_counts = all(id(use.name) in in_indices for use in uses if use.key == letter)
    return terms == set(map(_term, own)) and (len(terms) == len(keys) or only_counts)


def check_ranges(form: Outline, found: Collection[str]) -> None:
    """Refuse a condition on one of the `found` sequences whose range is unclear."""
    every = [*relations(form)]
    named = {_term(use) for relation in every for use in relation.uses if use.index is not None}
    for relation in every:
        if (condition := relation.condition) is None:
            continue
        terms = [use for use in relation.uses if use.key in found and use.index is not None]
        for use in terms:
            for k in sorted(index_letters([use]) - condition.bound):
                if not _is_one_step(k, relation, every):
                    use.name.refuse(
                        f"this may hold for every `{k}`, or for the `{k}` of the claim alone: add "
                        rf"a range such as `\forall {k} \ge 1`, "
                        f"or declare `{use.name} sequence` for the second"
                    )
            unranged = {name for q in condition.quantifiers if not q.ranges for name in q.names}
            recurs = len({_term(other) for other in terms if other.key == use.key}) > 1
            from_one = (use.key, "1") in named and (use.key, "0") not in named
            for k in free_names(use.index).keys() & unranged if recurs and from_one else ():
                use.name.refuse(
                    f"this rule may start at `{use.name}_0` or at `{use.name}_1`: "
                    rf"give its range, as in `\forall {k} \ge 1`"
                )
