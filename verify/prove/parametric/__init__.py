"""Proofs about vectors that hold for all values of their parameters (docs/methods.md).

A Gram model is solved at a few values of the parameters. That only guides exact algebra, which
finds the multipliers as formulas.

    instances    the conditions on sequences, at the indices that a statement reads
    parameters   what stands in coefficients, and random values for it that meet the conditions
    formulas     rational functions of the parameters
    program      small semidefinite programs, in floats
    guesses      simple formulas that lie in given intervals at the samples
    multipliers  which inequalities are needed, and their weights as formulas
    conclude     from these to a fact of the kernel
    prover       case splits, and the prover for claims with no free horizon
"""
