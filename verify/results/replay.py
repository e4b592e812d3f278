"""Checks the findings of a results file again from their evidence. It searches for nothing, and
runs no code from the file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from verify.errors import BadInput, Fault, NotRechecked
from verify.kernel.argument import Argument
from verify.kernel.certificate import cited_by
from verify.kernel.constant import Bracket
from verify.kernel.rejection import Rejected
from verify.kernel.witness import Witness, admission
from verify.numeric import balls
from verify.results import horizons, needed, stored, views
from verify.results.constant import read_bracket, shown_constant
from verify.results.digest import altered
from verify.results.earlier import as_released, worded_as
from verify.results.finding import Conclusions, Data, Finding, Given, Needed, Proved
from verify.results.formulas import untabled
from verify.results.instances import same_values
from verify.results.judging import judge
from verify.results.numbers import UNKNOWN
from verify.results.record import foundations, record
from verify.results.withdrawn import (
    differ_in_definitions,
    had_axioms,
    trusted_definitions,
    withdrawn,
)
from verify.terms.claim import Claim
from verify.terms.tidy import simplified
from verify.text.claims import claim_from_text
from verify.text.expression import with_bound

# Beside the conclusions, what a reader sees that follows from the evidence and the claim's words.
_SHOWN = ("statement", "derivation", "trusted", "worst", "counterexample")
_EXACT = ("family", "shape", "knobs", "left", "bound")  # of an instance
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Complaint:
    """Why a finding is not confirmed. One that is not `wrong` could only not be rechecked."""

    id: str
    words: str
    wrong: bool = True


def replay(results: Mapping[str, Any], current: Mapping[str, Claim]) -> list[tuple[str, str]]:
    """Each (claim, complaint) of `recheck`. There is none just if every finding stands."""
    return [(complaint.id, complaint.words) for complaint in recheck(results, current)]


@balls.precision(53)  # as in an audit
def recheck(results: Mapping[str, Any], current: Mapping[str, Claim]) -> list[Complaint]:
    """`results` may be any JSON. `current` holds the claims as they are stated today."""
    if not isinstance(results, dict) or results.get("format") != 1:
        raise BadInput('this is no results file of a known format: it lacks "format": 1')
    findings = results.get("claims")
    if not isinstance(findings, list) or not all(
        isinstance(finding, dict) and isinstance(finding.get("id"), str) for finding in findings
    ):
        raise BadInput('this is no results file: "claims" must list findings, each with an "id"')
    return [complaint for f in findings for complaint in _guarded(f, current)]


def _guarded(finding: Finding, current: Mapping[str, Claim]) -> Iterator[Complaint]:
    name, found = finding["id"], list[str]()
    try:
        if changed := altered(finding):
            yield Complaint(name, f"it was altered after the audit, in {', '.join(changed)}")
            return
        found += _complaints(finding, current)
    except NotRechecked as error:
        yield Complaint(name, f"it could not be rechecked: {error!s:.400}", wrong=False)
        return
    except Rejected as error:
        found.append(f"a certificate is rejected: {error!s:.300}")
    except (BadInput, Fault) as error:
        found.append(f"{error!s:.300}")
    except _MALFORMED as error:
        found.append(f"the finding is malformed ({error!r:.200})")
    yield from (Complaint(name, words) for words in found)


def _complaints(finding: Finding, current: Mapping[str, Claim]) -> Iterator[str]:
    finding, evidence = untabled(finding), finding["evidence"]
    claim = stored.read_claim(finding["id"], evidence["claim"])
    witnesses = stored.read_witnesses(evidence["witnesses"])
    best = read_bracket(claim.id, evidence["constant"]) if "constant" in finding else None
    today = _today(finding, claim if best is None else best.general, current)
    if best is not None:
        best = _bracket_today(best, today)
        today = best.claim
    if today is not None and _is_tidied(today, claim):  # the evidence must then stand alone
        today, current = None, {name: c for name, c in current.items() if name != claim.id}
    if had_axioms(finding):
        yield from _of_first_release(finding, claim, today, witnesses, current)
        return
    if today is not None:
        if _statement(today) != _statement(claim):
            yield "the statement has changed since the audit"
            return
        claim = worded_as(today, finding)
    if not _shows_hypotheses(finding, claim, in_words=claim.id in current):
        yield "the hypotheses that its statement shows are not those of its evidence"
        return
    argument = _argument(claim, evidence, evidence["cited"], current, {})
    judgement = judge(argument, witnesses)
    # 0.1.0, which wrote no path, gave the verdict on the trial value of a sharpened constant.
    if best is not None and ("path" in evidence["constant"] or best.general.sharpen is None):
        judgement = best.judged(judgement)
    whole = record(argument, judgement)
    again = _fields(whole, Conclusions.__annotations__)
    if best is not None:
        shown = shown_constant(best, judgement.verdict, finding["constant"].get("conjecture"))
        if "conjecture" not in finding["constant"]:
            del shown["conjecture"]
        again["constant"] = shown
    if "horizons" in finding:
        again["horizons"] = horizons.table(claim, horizons.read_cases(evidence["horizons"]))
    if all(a.claim.id in current for a in (argument, *foundations(argument))):
        again |= _fields(whole, _SHOWN)
    else:  # the words of its hypotheses are not at hand
        rows = zip(finding["statement"]["given"], whole["statement"]["given"])
        marked = [shown | {"used": found["used"]} for shown, found in rows]
        again["statement"] = whole["statement"] | {"given": marked}
    vouched = any(row.get("guarantees") for row in evidence["witnesses"]["instances"])
    if vouched and judgement.counterexample:  # release 0.1.0 named the constructors that it trusted
        again = {key: value for key, value in again.items() if key not in ("trusts", "trusted")}
    yield from _differences(finding, whole, again, claim, witnesses)
    if rows_needed := finding.get("needed"):
        yield from _needs(rows_needed, evidence["needed"], argument)


def _of_first_release(
    finding: Finding,
    then: Claim,
    today: Claim | None,
    witnesses: Sequence[Witness],
    current: Mapping[str, Claim],
) -> Iterator[str]:
    """Its definitions were axioms, so its evidence is held to today's claim, where they are
    hypotheses. Where its proof needs what was withdrawn, its instances are checked all the same."""
    evidence, names = finding["evidence"], ", ".join(withdrawn(finding, then, today))
    claim = today if today is not None and differ_in_definitions(then, today) else then
    changed = today is not None and claim is not today
    if not _shows_hypotheses(finding, then, in_words=False):
        raise BadInput("the hypotheses that its statement shows are not those of its evidence")
    if changed and not names:
        raise BadInput("the statement has changed since the audit")
    argument, excuses = Argument(claim, None, {}), []
    try:
        if changed or (today is None and trusted_definitions(finding)):
            raise Rejected("its definitions are not known to be hypotheses")
        proved = _argument(claim, evidence, evidence["cited"], current, {})
        argument = proved if proved.derivation else argument
    except (BadInput, Rejected):
        if not names:
            raise
        excuses = [f"its proof rests on what release 0.1 assumed and this one does not: {names}"]
    whole, rows = record(argument, judge(argument, witnesses)), finding.get("needed") or []
    again = _fields(whole, ["worst", "counterexample", "witness", "printed"])
    if excuses:
        again["ratio"] = finding["ratio"] | {"low": whole["ratio"]["low"]}
        rows = [row for row in rows if row["status"] == "needed"]
    else:
        again |= _fields(whole, ["verdict", "derived", "ratio", "sharp", "lemmas", "derivation"])
        again["statement"] = whole["statement"] | {"given": finding["statement"]["given"]}
    try:
        found = list(_differences(finding, whole, again, claim, witnesses))
        found += _rows_needed(rows, evidence["needed"], argument) if rows else ()
    except NotRechecked as error:
        raise NotRechecked("; ".join([*excuses, str(error)])) from None
    yield from found
    if excuses and not found:
        raise NotRechecked(f"{excuses[0]}; its instances stand")


def _differences(
    finding: Finding,
    whole: Finding,
    again: dict[str, object],
    claim: Claim,
    witnesses: Sequence[Witness],
) -> Iterator[str]:
    """Where the finding does not say what the evidence gives `again`."""
    said = _fields(finding, again)
    if (
        finding["witness"]
        and whole["witness"]
        and same_values(finding["witness"], whole["witness"])
    ):
        del again["witness"]
    for key, value in again.items():
        if not _agrees(said[key], value):
            _require_shown(claim, witnesses)
            given = f", which gives {value}" * (len(str(value)) < 120)
            yield f"its {key} does not follow from the evidence{given}"


def _fields(whole: Mapping[str, object], keys: Iterable[str]) -> dict[str, object]:
    return {key: whole[key] for key in keys}


def _shows_hypotheses(finding: Finding, claim: Claim, in_words: bool) -> bool:
    """The evidence has each hypothesis as a formula. Its words, and whether it is tacit, are known
    only from the claim's module."""

    def known(row: Given) -> list[object]:
        described = [row["kind"], row["words"]] if in_words else row["kind"] == "definition"
        return [row["name"], row["says"], described]

    shown, found = finding["statement"]["given"], views.hypotheses(claim, None)
    without = finding["changes"]["without"] == list(claim.dropped)
    return without and _agrees(list(map(known, shown)), list(map(known, found)))


def _agrees(said: Any, found: Any) -> bool:
    """An instance is held to its numbers: its picture and its words come from its family, and its
    script is extra. A formula is held to its term only if it has one."""
    if isinstance(found, list | tuple):
        return isinstance(said, list) and len(said) == len(found) and all(map(_agrees, said, found))
    if isinstance(said, str) and said.startswith("0e+"):  # how 0.1 wrote a ball with no sure digit
        return isinstance(found, str) and (found == UNKNOWN or "10^(" in found)
    if not (isinstance(found, dict) and isinstance(said, dict)):
        return bool(said == found)
    if "picture" in found:
        worded = ("description", "definitions") * ("description" in said)  # release 0.1 has none
        alike = all(_agrees(said[k], found[k]) for k in (*_EXACT, *worded))
        return alike and same_values(said["values"], found["values"])
    keys = found.keys() - ({"term"} - said.keys() if "latex" in found else set())
    return said.keys() == keys and all(_agrees(said[k], found[k]) for k in keys)


def _today(finding: Finding, then: Claim, current: Mapping[str, Claim]) -> Claim | None:
    """The claim of this finding, from its module or its formula, and changed as it was then."""
    claim, echo = current.get(then.id), finding.get("echo")
    if claim is not None and claim.echo and not _has_hypotheses_of(claim, then):
        claim = as_released(claim, then)
    if claim is not None and echo not in (None, claim.echo):
        raise BadInput("its formula is not that of the claim")
    if claim is None and echo is not None:
        claim = _read(echo, then)
    if claim is not None:
        changes = finding["changes"]
        claim = claim if changes["bound"] is None else with_bound(claim, changes["bound"])
        for name in changes["without"]:
            claim = claim.without(name)
    return claim


def _has_hypotheses_of(claim: Claim, then: Claim) -> bool:
    stored = {h.parts for h in (*then.hypotheses.values(), *then.dropped.values())}
    return stored == {h.parts for h in claim.hypotheses.values()}


def _read(echo: str, then: Claim) -> Claim:
    """What a formula reads as. Its conditions may come in another order, so each takes the name
    that it had."""
    claim = claim_from_text(echo, id=then.id)
    if not _has_hypotheses_of(claim, then):
        claim = as_released(claim, then)
    if not _has_hypotheses_of(claim, then):
        raise BadInput("its formula reads as another statement")
    read = {h.parts: h for h in claim.hypotheses.values()}
    named = {**then.hypotheses, **then.dropped}
    return replace(claim, given={name: read[h.parts] for name, h in named.items()})


def _statement(claim: Claim) -> tuple[object, ...]:
    defining = {name for name, h in claim.hypotheses.items() if h.definition}
    return claim.fingerprint, claim.trivial, defining, list(claim.dropped)


def _is_tidied(today: Claim, then: Claim) -> bool:
    """Whether the left side has only been simplified since, as from `0*s` to `0`."""
    tidied = replace(then, left=simplified(then.left))
    return _statement(then) != _statement(today) == _statement(tidied)


def _require_shown(claim: Claim, witnesses: Iterable[Witness]) -> None:
    """A hypothesis that is only not shown may yet hold: z3 differs from version to version, and
    release 0.1.0 took the word of its constructors."""
    for witness in witnesses:
        if not (found := admission(claim, witness)) and not found.broken:
            raise NotRechecked(f"a witness is not shown to meet the hypothesis {found.unmet}")


def _bracket_today(best: Bracket, today: Claim | None) -> Bracket:
    if today is None:  # its module is not at hand, so the evidence stands alone
        return best
    if _statement(today) != _statement(best.general):
        raise BadInput("the statement has changed since the audit")
    return replace(best, general=replace(today, sharpen=best.general.sharpen))


def _argument(
    claim: Claim,
    evidence: Proved,
    library: Mapping[str, Proved],
    current: Mapping[str, Claim],
    done: dict[str, Argument | None],
) -> Argument:
    certificate, cited = evidence["certificate"], {}
    done[claim.id] = None
    for name in (
        name for name in (cited_by(certificate) if certificate else []) if name in library
    ):
        if name not in done:
            other = stored.read_claim(name, library[name]["claim"])
            if name in current and _statement(current[name]) != _statement(other):
                raise BadInput(f"the statement of {name}, on which it rests, has changed")
            done[name] = _argument(current.get(name, other), library[name], library, current, done)
        if (argument := done[name]) is None:
            raise BadInput(f"the proof of {name} cites itself")
        cited[name] = argument
    if certificate:
        stored.read_terms(certificate["terms"])
    return Argument(claim, certificate, cited)


def _needs(rows: list[Needed], evidence: Data, argument: Argument) -> Iterator[str]:
    if [row["name"] for row in rows] != argument.claim.droppable:
        yield "its table of needed hypotheses does not list its hypotheses"
    else:
        yield from _rows_needed(rows, evidence, argument)


def _rows_needed(rows: list[Needed], evidence: Data, argument: Argument) -> Iterator[str]:
    claim = argument.claim
    witnesses = dict(zip(evidence["without"], stored.read_witnesses(evidence), strict=True))
    for row in rows:
        name, status = row["name"], row["status"]
        if status == "unused" and not needed.is_unused(argument, name):
            yield f"no proof does without {name}"
        if status == "needed":
            without, witness = claim.without(name), witnesses[name]
            _require_shown(without, [witness])
            shown = needed.shown(without, witness) if needed.refutes(without, witness) else None
            if not (shown and _agrees(row["counterexample"], shown)):
                yield f"its counterexample does not show that {name} is needed"
