"""FINDINGS.md. It holds nothing that depends on the seed: no witness, no lower end, no timing."""

import re
from collections.abc import Iterable, Iterator

from verify.report.overview import ClaimView, Overview, listed
from verify.results import severity
from verify.results.finding import Given, Prose, Results
from verify.results.severity import SEVERITIES


def _escaped(text: str) -> str:
    """Text on one line, in which Markdown finds no markup."""
    markup = r"[\\`*\[\]<&|$~]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(markup, r"\\\g<0>", re.sub(r"\s+", " ", text))


def _plain(text: object) -> str:
    return _escaped(str(text).strip())


def _code(text: object) -> str:
    line = " ".join(str(text).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _ids(findings: Iterable[ClaimView]) -> str:
    return ", ".join(_code(f.id) for f in findings)


def _qualified(findings: Iterable[ClaimView]) -> str:
    words = ((f.id, f.qualifier) for f in sorted(findings, key=lambda f: severity.rank(f.data)))
    return ", ".join(_code(name) + f" ({_plain(more)})" * bool(more) for name, more in words)


def _name(f: ClaimView) -> str:
    return f"**{_plain(f.result)}** ({_code(f.id)})" if f.result else _code(f.id)


def _prose(prose: Prose) -> str:
    """A formula that was written for the reader is text, and one that is printed from a term is
    code."""
    code = (p if isinstance(p, str) or "term" in p else p["text"] for p in prose)
    return "".join(_escaped(p) if isinstance(p, str) else _code(p["text"]) for p in code)


def _erratum(view: Overview, claims: list[ClaimView]) -> str:
    f = claims[0]
    told, mended = f.data.get("erratum"), view.form(f, "corrected")
    if told:
        heading = f"**{_plain(told['name'])}** ({_ids(claims)})"
        lines = [
            f"*As it reads.* {_prose(told['printed'])}",
            f"*Why it fails.* {_prose(told['why'])}",
        ]
        parts = (claim.data["erratum"] for claim in claims)
        examples = (
            _prose([*(p["shows"] if p["part"] else []), " ", *p["example"]]).strip() for p in parts
        )
        lines += [f"*Counterexample.* {example}" for example in examples]
    else:
        heading = _name(f) + f": {_plain(f.title)}" * bool(f.title)
        lines = [f"*As it reads.* {', '.join(_code(p['text']) for p in f.wording.parts)}"]
        lines += [f"*Why it fails.* {_plain(text)}" for text in f.remarks("slip")]
    if told or mended:
        changes = "".join(f"\n    - {_prose(change)}" for change in view.changes(f, mended))
        verdict = f"{_code(mended.id)}, {mended.verdict}" if mended else "not audited in this run"
        lines.append(f"*Correction* ({verdict}).{changes}")
    effects = [_prose(told["effect"])] if told else list(map(_plain, f.remarks("effect")))
    for words, base in (("it", f), ("the correction", mended)):
        if users := view.dependants(base):
            effects.append(f"Resting on {words}: {_ids(users)}.")
    lines += [f"*Affects.* {' '.join(effects).strip()}"] * any(effects)
    return "\n  - ".join([heading, *lines])


def _loose(f: ClaimView, better: ClaimView | None) -> str:
    parts = [f"{_name(f)}."]
    if f.factor:
        parts.append(f"The bound holds when multiplied by {f.factor}.")
    if better:
        title = f" {_plain(better.title).rstrip('.')}." if better.title else ""
        parts.append(f"Stronger form, proved: {_code(better.id)}.{title}")
    return " ".join(parts)


def _tacit(h: Given, claims: list[ClaimView]) -> str:
    says = ", ".join(_code(part["text"]) for part in h["says"])
    sentences = [f"{says}." * (len(says) < 60 or not h["words"]), _plain(h["words"])]
    return f"{_ids(claims)}: {' '.join(filter(None, sentences))}"


def _sections(view: Overview) -> Iterator[tuple[str, list[str]]]:
    yield (
        "Changed for this run, and so not the source's statements",
        [f"{_code(f.id)}, {_plain(f.change)}: {f.verdict}." for f in view.changed],
    )
    for gravity, errata in view.by_severity.items():
        words = SEVERITIES[gravity]
        yield f"{words.noun.capitalize()}s\n\n{words.meaning}", [_erratum(view, e) for e in errata]
    main = [f for source in view.sources for f in view.main(source)]
    yield "Main conclusions", [f"{_name(f)}: {view.fate(f)}." for f in main]
    yield "Tacit hypotheses", [_tacit(*row) for row in view.tacit]
    for kind, title in (("slip", "Slips in proofs"), ("artefact", "Likely artefacts elsewhere")):
        yield title, [f"{_ids(fs)}: {_plain(text)}" for text, fs in view.notes(kind).items()]
    yield "Loose constants", [_loose(f, view.stronger(f)) for f in view.bounds("loose")]
    yield (
        "Verdicts",
        [
            f"**{verdict.capitalize()}**: {_qualified(view.kinds[verdict])}."
            for verdict in sorted(view.counts, key=lambda verdict: (verdict != "refuted", verdict))
        ],
    )


def findings(results: Results) -> str:
    view = Overview(results)
    sources = [_plain(s.get("reference") or s["name"]) for s in view.sources]
    blocks = ["# Findings", f"{view.tally}. Written by `verify`; its report has the evidence."]
    if counts := severity.counts(f.data for f in view.errata):
        blocks.append(f"The refuted claims make {listed(counts)}.")
    for title, items in [("Sources", sources), *_sections(view)]:
        if items:
            blocks += [f"## {title}", "\n".join(f"- {item}" for item in items)]
    return "\n\n".join(blocks) + "\n"
