"""The sections of `verify show`."""

from collections.abc import Iterator

from verify.cli.parts import words
from verify.results.finding import Finding, Ledger, Needed
from verify.results.formulas import untabled
from verify.results.notation import notation
from verify.results.reasons import Reasons, losses


def sections(finding: Finding) -> dict[str, list[str]]:
    worst, counterexample = finding["worst"], finding["counterexample"]
    paragraph = (counterexample.get("paragraph") or "") if counterexample else ""
    units, reasons = finding.get("units"), Reasons(finding)
    return {
        "Statement": [*words.echo(finding), *(p["text"] for p in finding["statement"]["parts"])],
        "Hypotheses": list(_hypotheses(finding, reasons)),
        "Notation": list(_notation(finding, reasons)),
        "Verdict": list(_verdict(finding)),
        "Derivation": list(_derivation(finding, reasons)),
        "Rests on": [f"{name}, {reasons.of(name).words}" for name in finding["rests_on"]],
        "Trusts": [
            f"{t['name']} ({t['kind']}): {t['words']}" + f" [{t['source']}]" * bool(t["source"])
            for t in finding["trusted"]
        ],
        "Worst instance": list(words.instance(worst)) if worst and worst != counterexample else [],
        "Where the slack is": list(_ledger(finding.get("ledger"), reasons)),
        "Which hypotheses are needed": list(_needed(finding.get("needed") or [])),
        "Units": [f"{units['status']}: {reasons.in_symbols(units['words'])}"] if units else [],
        "Not answered": [f"{key}: {why}" for key, why in finding.get("unanswered", {}).items()],
        "For the referee's report": paragraph.splitlines(),
        "Notes": [f"{note['kind']}: {note['text']}" for note in finding["notes"]],
        "Reproduce": [finding["command"]],
    }


def _hypotheses(finding: Finding, reasons: Reasons) -> Iterator[str]:
    for h in finding["statement"]["given"]:
        kind = "" if h["kind"] == "stated" else f" ({h['kind']})"
        yield f"{reasons.marks[h['name']]} {h['name']}{kind}: {h['words']}"
        yield from (f"    {part['text']}" for part in h["says"])


def _notation(finding: Finding, reasons: Reasons) -> Iterator[str]:
    found = notation(untabled(finding))
    for row in found.symbols:
        see = f"; see {', '.join(reasons.marks[name] for name in row.given)}" * bool(row.given)
        yield f"{', '.join(x['text'] for x in row.formulas)}: {row.kind}{see}"
    yield from (equation["text"] for equation in found.abbreviations)


def _verdict(finding: Finding) -> Iterator[str]:
    yield words.headline(finding)
    yield f"printed: {finding['printed']}"
    if finding["derived"]:
        yield f"derived: {finding['derived']}"
    if bracket := words.bracket(finding):
        yield f"left / bound: {bracket}"
    if limit := finding.get("limit"):
        yield f"the lower end {'is' if limit['exact'] else 'looks like'} {limit['text']}"
    yield from words.remarks(finding)


def _derivation(finding: Finding, reasons: Reasons) -> Iterator[str]:
    for step in finding["derivation"]:
        uses = [
            f"({use['line']})" + (f" times {use['times']['text']}" if use["times"] else "")
            for use in step["from"]
        ]
        yield f"({step['line']}) {step['text']}"
        yield f"      {reasons.of(step['why']).words}" + f", from {', '.join(uses)}" * bool(uses)
        if step["under"]:
            yield f"      supposing {', '.join(p['text'] for p in step['under'])}"
    yield from (f"      {line}" for line in finding.get("outline", ()))


def _ledger(ledger: Ledger | None, reasons: Reasons) -> Iterator[str]:
    if ledger is None:
        return
    yield f"On the worst instance, bound - left = {ledger['total']}. {losses(ledger)}"
    table = [("share", "gives away", "factor lost", "step")] if ledger["rows"] else []
    for row in ledger["rows"]:
        share = "" if row["share"] is None else f"{row['share']:.1%}"
        step = f"({row['line']}) " * bool(row["line"]) + reasons.of_slack(row).words
        table.append((share, row["amount"], row["factor"] or "", step))
    widths = [max(map(len, column)) for column in zip(*table)]
    for *figures, step in table:
        yield "  ".join([*map(str.rjust, figures, widths), step])


def _needed(needed: list[Needed]) -> Iterator[str]:
    for row in needed:
        yield f"{row['name']}: {row['status']}. {row['reason']}"
        if row["counterexample"]:
            yield from (f"    {line}" for line in words.instance(row["counterexample"]))
