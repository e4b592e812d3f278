"""The folder of a report. No file in it is replaced or deleted unless this program wrote it.

Such a file is known by its own text, so there is no list to lose when it is copied or committed.
"""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from verify.errors import BadInput

SCRIPTS = "counterexamples"
DRAFT = "draft-claims.toml"
HEAD = 4096  # characters, within which a file shows that it is ours

_JSON = r'\A\{\s*"format":\s*\d+,\s*"seed":\s*\d+,\s*"effort":\s*"\w+",\s*'
_MARKS = {
    "results.json": _JSON + '"sources":',
    "rates.json": _JSON + '"method":',
    "scan.json": r'\A\{\s*"format":\s*\d+,\s*"manuscript":',
    "scan.html": r'<meta name="generator" content="theorem-audit">',
    "FINDINGS.md": r"\A# Findings\n\n.* Written by `verify`; its report has the evidence\.",
    "index.html": r'<meta name="generator" content="theorem-audit">'
    r"""|script-src 'sha256-\S+'">\n<title>Theorem audit""",  # a page of version 0.1
}
# Python puts a script's folder first on its path, so a script of such a name would be imported by
# itself and by its neighbours. mpmath tries gmpy and sage, and `copy` tries org.
_MODULES = {*map(str.lower, sys.stdlib_module_names), "mpmath", "gmpy", "gmpy2", "sage", "org"}
_DEVICES = re.compile(r"\A(con|prn|aux|nul|com\d|lpt\d)(?=\.|\Z)", re.IGNORECASE)  # of Windows


def script_names(ids: Iterable[str]) -> dict[str, str]:
    """The file of each claim's script: ID.py, or a tagged name where that one would not do."""
    tagged = {claim: _tagged(claim) for claim in ids}
    uses = Counter(name.lower() for pair in tagged.items() for name in pair)  # as some disks count

    def stem(claim: str) -> str:
        free = uses[claim.lower()] == 1 and claim.lower() not in _MODULES
        return claim if free and claim == _harmless(claim) else tagged[claim]

    return {claim: f"{SCRIPTS}/{stem(claim)}.py" for claim in tagged}


def _harmless(claim: str) -> str:
    """A user's id may hold anything, and must not lead out of the folder."""
    return _DEVICES.sub(r"\1_", re.sub(r"[^\w.-]|^\.", "_", claim, flags=re.ASCII))[:100]


def _tagged(claim: str) -> str:
    return f"{_harmless(claim)}-{sha256(ascii(claim).encode()).hexdigest()[:8]}"


def signed(draft: str) -> str:
    """A draft is there to be edited, so its first line tells whether it has been."""
    digest = sha256(draft.encode(errors="backslashreplace")).hexdigest()[:16]
    return f"# Written by `verify scan`, which will not replace it once edited. {digest}\n{draft}"


def _is_ours(path: Path) -> bool:
    """A link, and a script that was edited or given another name, are the user's work."""
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open(encoding="utf-8", errors="replace") as file:
        if path.name in _MARKS:
            return bool(re.search(_MARKS[path.name], file.read(HEAD)))
        if path.name == DRAFT:
            text = file.read()
            return text == signed(text.partition("\n")[2])
        from verify.explain.script import subject_of  # which a run without files never loads

        claim = subject_of(file.read())
    return claim is not None and path.stem.lower() in (claim.lower(), _tagged(claim).lower())


def _require_free(path: Path) -> None:
    if os.path.lexists(path) and not _is_ours(path):
        raise BadInput(
            f"{path} is not as verify wrote it, so it will not be replaced: "
            "move it, or choose another folder with --out"
        )


def prepare(out: Path, names: Iterable[str]) -> None:
    """Find out now, and not after the work, that these files cannot be written."""
    paths = [out / name for name in names]
    for path in paths:
        _require_free(path)
    for folder in [out, *{path.parent for path in paths if os.path.lexists(path.parent)} - {out}]:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise BadInput(f"cannot write to {folder}: {cause}") from None


def write(path: Path, pieces: Iterable[str]) -> None:
    """A reader sees the old file or the new one, never a part."""
    draft = path.with_name(f".draft-{uuid4().hex}")
    try:
        with draft.open("x", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(pieces)
        _require_free(path)  # the user may have put a file there during the audit
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove(path: Path) -> None:
    if _is_ours(path):
        path.unlink(missing_ok=True)


def write_scripts(out: Path, scripts: Mapping[str, str]) -> None:
    """`scripts` has the text for each name. Those of earlier runs go."""
    for path in list((out / SCRIPTS).glob("*.py")):
        if f"{SCRIPTS}/{path.name}" not in scripts:
            remove(path)
    for name, script in scripts.items():
        (out / SCRIPTS).mkdir(exist_ok=True)
        write(out / name, [script])
