"""Findings of release 0.1 that rest on what is no longer assumed.

That release took the library's definitions as axioms, some of which were theorems.
"""

from collections.abc import Iterator, Sized
from contextlib import contextmanager

from verify.errors import BadInput, NotRechecked
from verify.kernel.rejection import Rejected
from verify.results.finding import Finding


def withdrawn(finding: Finding) -> list[str]:
    """The names of those assumptions, in the claim and in the claims that it cites."""
    evidence = finding["evidence"]
    claims = [evidence["claim"], *(cited["claim"] for cited in evidence["cited"].values())]
    return sorted({name for c in claims for name, row in c["given"].items() if "needs" in row})


@contextmanager
def excused(finding: Finding, complaints: Sized) -> Iterator[None]:
    """If such a finding fails today's checks, that shows no fault in it."""
    names = ", ".join(withdrawn(finding))
    excuse = NotRechecked(f"it rests on what release 0.1 assumed and this one does not: {names}")
    try:
        yield
    except (BadInput, Rejected):
        if names:
            raise excuse from None
        raise
    if names and complaints:
        raise excuse


def without_definitions(finding: Finding) -> Finding:
    """Definitions that a claim still has today are its hypotheses, and are no longer trusted."""
    gone = {row["name"] for row in finding["trusted"] if row["kind"] == "definition"}
    return finding | {
        "trusts": [name for name in finding["trusts"] if name not in gone],
        "trusted": [row for row in finding["trusted"] if row["name"] not in gone],
    }
