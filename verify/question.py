"""The public name of the calculator. docs/questions.md describes it."""

from verify.explain.calculator import calculate

__all__ = ["calculate"]
