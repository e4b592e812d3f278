"""FINDINGS.md. It holds nothing that depends on the seed: no witness, no lower end, no timing."""

import re
from collections.abc import Iterable, Iterator

from verify.report.overview import ClaimView, Overview
from verify.results.finding import Given, Results


def _plain(text: object) -> str:
    """Text on one line, in which Markdown finds no markup."""
    markup = r"[\\`*\[\]<&|$~]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(markup, r"\\\g<0>", " ".join(str(text).split()))


def _code(text: object) -> str:
    line = " ".join(str(text).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _ids(findings: Iterable[ClaimView]) -> str:
    return ", ".join(_code(f.id) for f in findings)


def _name(f: ClaimView) -> str:
    return f"**{_plain(f.result)}** ({_code(f.id)})" if f.result else _code(f.id)


def _erratum(view: Overview, f: ClaimView) -> str:
    parts = [_name(f) + (f": {_plain(f.title).rstrip('.')}." if f.title else ".")]
    if mended := view.form(f, "corrected"):
        title = f": {_plain(mended.title).rstrip('.')}" * (mended.title not in (f.title, "", None))
        bound = f", with the bound {_code(mended.data.get('printed'))}" * (
            mended.data.get("printed") != f.data.get("printed")
        )
        parts.append(f"Correction ({mended.verdict}){title}{bound}.")
    if users := view.dependants(f):
        parts.append(f"Resting on it: {_ids(users)}.")
    if users := view.dependants(mended):
        parts.append(f"Resting on the correction: {_ids(users)}.")
    return " ".join([*parts, *map(_plain, f.remarks("slip", "effect"))])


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
    yield "False as they read in the audited text", [_erratum(view, f) for f in view.errata]
    main = [f for source in view.sources for f in view.main(source)]
    yield "Main conclusions", [f"{_name(f)}: {view.fate(f)}." for f in main]
    yield "Tacit hypotheses", [_tacit(*row) for row in view.tacit]
    for kind, title in (("slip", "Slips in proofs"), ("artefact", "Likely conversion artefacts")):
        yield title, [f"{_ids(fs)}: {_plain(text)}" for text, fs in view.notes(kind).items()]
    yield "Loose constants", [_loose(f, view.stronger(f)) for f in view.bounds("loose")]
    yield (
        "Verdicts",
        [
            f"**{verdict.capitalize()}**: {_ids(f for f in view.findings if f.verdict == verdict)}."
            for verdict in sorted(view.counts)
        ],
    )


def findings(results: Results) -> str:
    view = Overview(results)
    sources = [_plain(s.get("reference") or s["name"]) for s in view.sources]
    blocks = ["# Findings", f"{view.tally}. Written by `verify`; its report has the evidence."]
    for title, items in [("Sources", sources), *_sections(view)]:
        if items:
            blocks += [f"## {title}", "\n".join(f"- {item}" for item in items)]
    return "\n\n".join(blocks) + "\n"
