"""A TOML file of claims, each a `[[claim]]` table."""

import re
import tomllib
from pathlib import Path
from typing import Any

from theorem_audit.recognise import LIST_KEYS, STRING_KEYS
from verify.errors import BadInput
from verify.terms.claim import Claim, Verdict, suggestion
from verify.text.claims import claim_from_text

LARGEST = 20_000_000  # bytes
_ID = re.compile(r"[^\s:][^\x00-\x1f]{0,99}")


def _claim(table: dict[str, Any], default_id: str) -> Claim:
    for key, value in table.items():
        if key not in (*STRING_KEYS, *LIST_KEYS):
            hint = suggestion(key.lower(), STRING_KEYS + LIST_KEYS)
            raise BadInput(
                f"unknown key {key!r:.60}{hint or '; use ' + ', '.join(STRING_KEYS + LIST_KEYS)}"
            )
        items = value if key in LIST_KEYS and isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            wanted = "a list of strings" if key in LIST_KEYS else "a string"
            raise BadInput(f"`{key}` must be {wanted}, in quotes")
        if marked := next((item for item in items if item.startswith("?")), None):
            raise BadInput(f"this draft is not confirmed yet: settle or delete {marked!r:.60}")
    if "claim" not in table:
        raise BadInput('the key `claim` is missing: write claim = "a <= b"')
    if table.get("expect", "holds") not in (*Verdict, "holds"):
        raise BadInput(f"`expect` is one of {', '.join(Verdict)} or holds")
    if not _ID.fullmatch(table.get("id", default_id)):
        raise BadInput("`id` must be one line of 1 to 100 characters")
    return claim_from_text(**{"id": default_id, **table})


def read_claims(path: str | Path) -> list[Claim]:
    """The claims of a file, in its order. One without an `id` is named after its place."""
    path = Path(path)
    try:
        if path.stat().st_size > LARGEST:
            raise BadInput(f"the file is too large: the limit is {LARGEST} bytes")
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeError:
        raise BadInput(f"{path.name} is not in UTF-8, as TOML must be: save it so") from None
    except (OSError, RecursionError, ValueError) as error:
        raise BadInput(f"{path.name}: {error}") from None
    if others := sorted(document.keys() - {"claim"}):
        raise BadInput(
            f"{path.name}: unknown key {others[0]!r:.60}: start each claim with [[claim]]"
        )
    tables = document.get("claim")
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise BadInput(
            f"{path.name} lists no claims: start each with [[claim]], in double brackets"
        )
    claims: dict[str, Claim] = {}
    for number, table in enumerate(tables, 1):
        place = f"{path.name}, claim {number}" + f" ({table.get('id')!r:.60})" * ("id" in table)
        try:
            claim = _claim(table, f"{path.stem[:80]}_{number}")
        except BadInput as error:
            raise BadInput(f"{place}: {error}") from None
        if claims.setdefault(claim.id, claim) is not claim:
            raise BadInput(f"{place}: an earlier claim has this id")
    return list(claims.values())
