"""Finds the argument for a claim, by trying each prover that takes it."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from verify.kernel import certificate
from verify.kernel.argument import Argument
from verify.kernel.axioms import AXIOMS
from verify.kernel.checker import Fact, Sequent
from verify.kernel.rejection import Rejected
from verify.options import GC_THRESHOLDS
from verify.prove import writing
from verify.prove.context import Stuck, Unsuited
from verify.prove.proof import Proof
from verify.prove.prover import Prover
from verify.prove.written import Written
from verify.terms import chance
from verify.terms.abstraction import is_closed_form
from verify.terms.claim import Claim
from verify.terms.declared import is_about_vectors
from verify.terms.linear import dimension_of
from verify.terms.term import post_order

_IN_PROGRESS: list[Claim] = []  # each of whose proofs waits for that of the next


def _provers(claim: Claim) -> Iterator[Prover]:
    """In the order in which they are tried. Each is loaded only when those before it have failed.

    A written proof is itself under audit, so no automatic prover stands in for one that fails.
    """
    yield Written()
    if claim.proof is None:
        from verify.prove.closed_forms import ClosedForms

        yield ClosedForms()
        if is_about_vectors(claim.conclusion, *claim.also):
            from verify.prove.gram.fixed import FixedHorizon

            yield FixedHorizon()
            from verify.prove.parametric.prover import Parametric

            yield Parametric()
            from verify.prove.potentials.prover import EveryHorizon

            yield EveryHorizon()
        if any(x.sort.endswith("matrix") for x in claim.symbols):
            from verify.prove.matrices.prover import Matrices

            yield Matrices()
        if chance.Omega in claim.conclusion.free:
            from verify.prove.chance.chernoff import Chernoff
            from verify.prove.chance.moments import Moments

            yield from (Chernoff(), Moments())
        if not all(map(is_closed_form, certificate.claim_goals(claim).values())):
            from verify.prove.induction.prover import Induction
            from verify.prove.pointwise.prover import Pointwise

            plain = all(x.sort in ("int", "real", "vector") for x in claim.symbols)
            about_entries = plain and dimension_of(claim.assumptions) is not None
            yield from (Pointwise(), Induction()) if about_entries else (Induction(), Pointwise())


@contextmanager
def seldom_collecting_garbage() -> Iterator[None]:
    """A proof makes millions of small objects that stay in caches. At its usual pace, Python's
    cycle collector would spend a sixth of the time walking through them."""
    before = gc.get_threshold()
    gc.set_threshold(*GC_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*before)


@lru_cache(maxsize=256)
@seldom_collecting_garbage()
def derive(claim: Claim) -> Argument:
    """The first argument that proves the claim; failing that, the first that gets part of the way,
    or the obstacle of the first prover that suits it. It is found and checked once, however many
    claims cite it."""
    failures = []
    for prover in _provers(claim):
        if prover.takes(claim):
            argument, suited = _attempt(prover, claim)
            if argument.derivation and argument.derivation.complete:
                return argument
            failures.append((argument, suited and prover.explains(claim)))
    ranked = sorted(failures, key=lambda pair: (pair[0].certificate is None, not pair[1]))
    return ranked[0][0] if ranked else Argument(claim, None, {}, "no proof is given")


def _require_distinct_names(claim: Claim, cited: Iterable[Argument]) -> None:
    """A finding stores all that its proof rests on, directly or not, by name."""
    said: dict[str, Sequent | None] = {claim.id: None}
    for argument in post_order([*cited], lambda argument: [*argument.cited.values()]):
        if said.setdefault(argument.claim.id, argument.sequent) != argument.sequent:
            raise Stuck(f"two different claims are named {argument.claim.id}")


def _attempt(prover: Prover, claim: Claim) -> tuple[Argument, bool]:
    """With whether the prover's method got any hold on the claim."""
    cited: dict[str, Argument] = {}

    def resolve(other: Claim) -> Sequent:
        if other.id in (*certificate.trusted_sequents(), *AXIOMS, claim.id):
            raise Stuck(f"the name {other.id} is taken")
        if other in _IN_PROGRESS:
            raise Stuck(f"the proofs of {claim.id} and {other.id} rest on each other")
        if other.id not in cited:
            argument = derive(other)
            _require_distinct_names(claim, [*cited.values(), argument])
            cited[other.id] = argument
        return cited[other.id].sequent

    p = Proof(claim.hypotheses, certificate.granted(claim), resolve)
    goals: dict[str, Fact] = {}
    _IN_PROGRESS.append(claim)
    p.work_left = prover.most_work
    obstacle, suited = "", True
    try:
        goals.update(prover.goals(claim, p))  # those before an error stay
    except (Rejected, ArithmeticError) as error:
        obstacle, suited = str(error) or "the algebra is too large", type(error) is not Unsuited
        obstacle += f"; {p.lacking}" if p.lacking not in obstacle else ""
    finally:
        _IN_PROGRESS.remove(claim)
    if not goals:
        return Argument(claim, None, {}, obstacle), suited
    written = writing.certificate(goals, p.lines)
    cited = {name: cited[name] for name in certificate.cited_by(written) if name in cited}
    return Argument(claim, written, cited, obstacle), suited
