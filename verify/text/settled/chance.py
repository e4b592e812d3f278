"""Which names are random.

A mean, a variance or a chance is of something random. So if all but one of the names in it are
fixed, that one is random. A name is fixed if it stands beside a mean, as t does in `P[X > t] < t`.
"""

from collections.abc import Iterable, Sequence

from verify.text.declarations import Kind
from verify.text.grammar import rule
from verify.text.outline import Outline
from verify.text.settled.uses import Relation, Use, defined, index_letters, is_declared_in_words


class Chance:
    """`random` are the names that are declared or found to be so, and not computed from others.
    `unsettled` are those in a mean that are neither surely random nor surely fixed."""

    def __init__(self, form: Outline, relations: Sequence[Relation]) -> None:
        self.form, self.relations = form, relations
        self._rules: dict[str, list[Use]] = {}  # what each defined name is computed from
        for relation in relations:
            if head := defined(relation):
                sources = (use for use in relation.uses[1:] if use.mean is None)
                self._rules.setdefault(head.key, []).extend(sources)
        self.random = {key for key, kind in form.declared.kinds.items() if kind.random}
        self.random |= {r.uses[0].key for r in relations if rule(r.tree) == "law" and r.uses}
        self._counters = index_letters([use for r in relations for use in r.uses])
        self._counters |= {k for k, kind in form.declared.kinds.items() if kind == Kind("integer")}
        self._beside = {
            use.key
            for _, _, uses in relations
            if any(use.mean is not None for use in uses)
            for use in uses
            if use.mean is None
        }
        self._ranged = {key for condition in form.conditions for key in condition.bound}
        self.unsettled = self._settle()

    def _sources(self, uses: Iterable[Use]) -> dict[str, Use]:
        """The names that they rest on, with each definition put in."""
        found: dict[str, Use] = {}
        waiting = list(uses)[::-1]
        while waiting:
            if (use := waiting.pop()).key not in found:
                found[use.key] = use
                waiting += self._rules.get(use.key, [])
        free = found.keys() - (self._rules.keys() - self.random) - self._counters
        return {key: use for key, use in found.items() if key in free}

    def depends_on_chance(self, use: Use) -> bool:
        return not self.random.isdisjoint(self._sources([use]))

    def _is_fixed(self, use: Use) -> bool:
        """Print declares a random variable too by `X ∈ ℝ`, so that says nothing of a capital."""
        in_words = is_declared_in_words(use.name, self.form)
        declared = use.key in self.form.declared.kinds and (in_words or use.name[0].islower())
        return declared or use.key in self._beside or use.key in self._ranged

    def _settle(self) -> list[Use]:
        inside: dict[int, list[Use]] = {}
        for use in (use for r in self.relations for use in r.uses if use.mean is not None):
            inside.setdefault(id(use.mean), []).append(use)
        means = sorted(map(self._sources, inside.values()), key=len)
        if not any(mean and self.random.isdisjoint(mean) for mean in means):
            return []  # the declarations are enough
        for mean in (mean for mean in means if self.random.isdisjoint(mean)):
            candidates = [use for use in mean.values() if len(mean) == 1 or not self._is_fixed(use)]
            if len(candidates) == 1:
                if (use := candidates[0]).key in self._beside:
                    use.name.refuse(
                        f"`{use.name}` stands both inside and outside a mean: "
                        f"declare `{use.name} random` if it is so"
                    )
                self.random.add(use.key)
        return [
            use
            for mean in means
            for use in mean.values()
            if use.key not in self.random and not self._is_fixed(use)
        ]
