"""The public name for sealing a finding that was added to. docs/questions.md describes it."""

from verify.results.digest import sealed

__all__ = ["sealed"]
