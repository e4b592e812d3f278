"""Proves a claim about sums or means from an inequality that holds at each index or outcome.

A *total* is a sum or a mean, and its *summand* is what is summed or averaged. A *combination* gives
a coefficient to some totals over one domain; the coefficients may hold the totals themselves. If
the combination of the summands is nonnegative at each point, so is that of the totals.

`totals.py` takes the kernel's steps, `combinations.py` suggests combinations and tests them on
the samples of `prove/sampling.py`, and `prover.py` ties them together.
"""
