"""Tells one version of the code from another, for saved work and for a cluster's workers."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from theorem_audit.recognise import BUILT_IN
from verify.run.origins import digest


@cache
def engine() -> str:
    """A digest of the engine and the built-in theorems."""
    folders = Path(__file__).parents[1], BUILT_IN
    files = (path for folder in folders for path in sorted(folder.rglob("*.py")))
    return sha256(" ".join(map(digest, files)).encode()).hexdigest()
