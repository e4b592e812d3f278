"""A paper whose results are audited, and how a claim's `cites` points into it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_NUMBER = r"(?:[A-Z]\.)?\d+(?:\.\d+)*"
_EQUATION = re.compile(rf"\({_NUMBER}\)")
_NAMED = re.compile(
    r"(§|section|theorem|lemma|corollary|proposition|example|claim|definition|item)s? ?"
    rf"({_NUMBER}(?:(?:, and |, | and ){_NUMBER})*)",
    re.IGNORECASE,
)


def labels(cites: str) -> list[str]:
    """The labels of `Claims 2 and 3, (5.10)` are `claim 2`, `claim 3` and `(5.10)`."""
    named = [
        f"{kind.lower().replace('§', 'section')} {number}"
        for kind, numbers in _NAMED.findall(cites)
        for number in re.findall(_NUMBER, numbers.upper())
    ]
    return named + _EQUATION.findall(cites)


@dataclass(frozen=True)
class Result:
    """One result of a source. `reason` says why no claim audits it."""

    label: str
    words: str
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Source:
    """`results` are in the source's own order. `main` has the ids of its main claims."""

    name: str
    reference: str
    main: Sequence[str]
    results: Sequence[Result]

    def places(self, cites: str) -> list[int]:
        """The positions of the results that `cites` names, in the order in which it names them."""
        own = [labels(result.label)[0] for result in self.results]
        return [own.index(label) for label in labels(cites) if label in own]
