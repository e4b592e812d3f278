"""Tactics and automatic provers. They only suggest proofs, which the kernel then checks."""
