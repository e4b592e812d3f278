"""A formula of a finding has its text, its LaTeX and its term, from which the report typesets it.

In results.json the term is the number of a row in the finding's `terms`. The lines of a proof
share most of their subterms, so that one table is small.
"""

from collections.abc import Callable
from typing import Any

from verify.results.finding import Finding, Formula
from verify.results.stored import read_terms
from verify.terms import store
from verify.terms.printing import latex, text
from verify.terms.term import Term


def formula(t: Term) -> Formula:
    return {"text": text(t), "latex": latex(t), "term": t}


def _with_terms(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of `value`, in which the term of each formula is changed."""
    if isinstance(value, list):
        return [_with_terms(item, change) for item in value]
    if not isinstance(value, dict):
        return value
    copy = {k: v if k == "evidence" else _with_terms(v, change) for k, v in value.items()}
    is_formula = "latex" in value and isinstance(value.get("term"), Term | int)
    return copy | {"term": change(value["term"])} if is_formula else copy


def tabled(finding: Finding) -> Finding:
    """The finding as plain data."""
    table = store.Table()
    plain: Finding = _with_terms(finding, table.add)
    plain["terms"] = table.rows
    return plain


def untabled(finding: Finding) -> Finding:
    """A stored finding, with terms in its formulas again. One of release 0.1 has none."""
    read: Finding = _with_terms(finding, read_terms(finding.get("terms", [])).__getitem__)
    return read
