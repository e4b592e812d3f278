"""Findings of release 0.1 that rest on what is no longer assumed.

That release took the library's definitions as axioms, some of which were theorems. It also took
every mean and supremum of a proof to be finite, and not only those of the statement.
"""

from collections.abc import Iterator, Sized
from contextlib import contextmanager

from verify.errors import BadInput, NotRechecked
from verify.kernel.rejection import Rejected
from verify.results import views
from verify.results.finding import Finding

_ALL_FINITE = (
    "Every expectation in the proof exists and is finite.",
    "Every supremum is finite, and its set is not empty.",
)


def withdrawn(finding: Finding) -> list[str]:
    """The names of those assumptions, in the claim and in the claims that it cites."""
    evidence = finding["evidence"]
    claims = [evidence["claim"], *(cited["claim"] for cited in evidence["cited"].values())]
    names = {name for c in claims for name, row in c["given"].items() if "needs" in row}
    return sorted(
        names | {row["name"] for row in finding["trusted"] if row["words"] in _ALL_FINITE}
    )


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


def as_trusted_today(finding: Finding) -> Finding:
    """For a claim that is unchanged: its definitions are now hypotheses, and less is taken to be
    finite. Its proof must do without the rest."""
    gone = {row["name"] for row in finding["trusted"] if row["kind"] == "definition"}
    return finding | {
        "trusts": [name for name in finding["trusts"] if name not in gone],
        "trusted": [
            views.trusted(row["name"]) if row["words"] in _ALL_FINITE else row
            for row in finding["trusted"]
            if row["name"] not in gone
        ],
    }
