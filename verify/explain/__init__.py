"""What a reviewer asks once there is a verdict. docs/questions.md describes the answers."""

from verify.explain.calculator import calculate

__all__ = ["calculate"]
