"""Proves claims about matrices, by reading them as claims about numbers.

`algebra.py` multiplies products out, and knows what inverses, roots and extreme eigenvalues are.
`forms.py` then adds up quadratic forms that are known to be nonnegative. `spectrum.py` writes the
claim in the eigenbasis of one matrix, which leaves sums for `prove/pointwise/`. `potential.py`
follows a sequence of updates of rank one.
"""
