"""Proofs of closed-form claims about real numbers and integers. Only `check` is trusted."""

from verify.kernel.closed.certificate import check
from verify.kernel.rejection import Rejected
from verify.prove.closed import DEFAULT, prove
from verify.prove.closed.description import describe

__all__ = ["DEFAULT", "Rejected", "check", "describe", "prove"]
