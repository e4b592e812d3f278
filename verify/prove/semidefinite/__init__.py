"""Semidefinite programs, for the proofs about methods and for sums of squares."""
