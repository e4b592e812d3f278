"""Tells a file of claims from any other by reading it. Nothing is imported.

docs/commands.md states the rules.
"""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

INSTALLED_IN = Path(__file__).resolve().parents[1]
BUILT_IN = INSTALLED_IN / "theorems"
# The keys of a [[claim]] table, by the type of their values.
STRING_KEYS = ("id", "claim", "sharpen", "potential", "expect", "cites")
LIST_KEYS = ("where", "sequences", "method")

_TESTS = ("test_*.py", "*_test.py", "conftest.py", "__init__.py", "__main__.py")
_MAKERS = rb"\b(Claim|claim_from_text|read_claims)\b"
_IMPORTS_CLAIM = re.compile(
    rb"^from verify import (\*|(\([^)]*|[^\n]*)%b)|^\w+ = verify\.Claim\(" % _MAKERS, re.MULTILINE
)
_CLAIM_TABLE = re.compile(r"^[ \t]*\[\[ *claim *\]\]", re.MULTILINE)
_RELATION = re.compile(r"[<>=≤⩽≦≥⩾≧≠]")
_FORMULA_LINE = re.compile(rf"^[ \t]*claim *=.*{_RELATION.pattern}", re.MULTILINE)


def is_built_in(path: Path) -> bool:
    return path.suffix == ".py" and path.resolve().is_relative_to(BUILT_IN)


def holds_claims(path: Path, asked: bool = True) -> bool:
    """If the user has `asked` for claims, a doubtful file counts, so that a typo is reported.
    Otherwise it is taken for somebody else's data."""
    is_toml = path.suffix.lower() == ".toml"
    if not ((is_toml or path.suffix == ".py") and path.is_file() and os.access(path, os.R_OK)):
        return False
    if is_toml:
        return _lists_claims(path, asked)
    if any(fnmatch(path.name, pattern) for pattern in _TESTS):
        return False
    code = path.read_bytes()
    return bool(b"verify" in code and _IMPORTS_CLAIM.search(code)) or is_built_in(path)


def _lists_claims(path: Path, asked: bool) -> bool:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    named = f".{path.name.lower()}".endswith(".claims.toml")
    if not (named or ("claim" in text and _CLAIM_TABLE.search(text))):
        return False
    if not (asked or _FORMULA_LINE.search(text) or named):
        return False
    import tomllib  # only here, since every command and every run of pytest loads this module

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError):
        return asked or bool(_CLAIM_TABLE.search(text) and _FORMULA_LINE.search(text))
    if asked:
        fields = list(_fields(document))
        has_formula = any(_is_formula(value) for _, value in fields)
        return has_formula or _are_keys_of_claims({key for key, _ in fields})
    tables = document.get("claim")
    return isinstance(tables, list) and any(
        isinstance(table, dict)
        and _is_formula(table.get("claim"))
        and _are_keys_of_claims({*table})
        for table in tables
    )


def _fields(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each value that is no table or array, with the key nearest to it."""
    if isinstance(value, dict):
        for inner, item in value.items():
            yield from _fields(item, inner)
    elif isinstance(value, list):
        for item in value:
            yield from _fields(item, key)
    else:
        yield key, value


def _is_formula(value: Any) -> bool:
    return isinstance(value, str) and bool(_RELATION.search(value))


def _are_keys_of_claims(keys: set[str]) -> bool:
    """Allows for a slip of one letter."""
    return all(get_close_matches(key.lower(), STRING_KEYS + LIST_KEYS, cutoff=0.8) for key in keys)
