"""Reading users' formulas into terms. Text is parsed, never executed."""

from verify.terms.chance import Omega, outcome
from verify.text.expression import read_expression
from verify.text.recursions import Recursion
from verify.text.statement import Statement, read_statement

__all__ = ["Omega", "Recursion", "Statement", "outcome", "read_expression", "read_statement"]
