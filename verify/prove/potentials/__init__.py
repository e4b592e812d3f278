"""Proofs of a method's rate for every horizon N, by induction (docs/methods.md).

Each step of such a proof is one inequality with the index as a parameter, for `prove/parametric/`.

    horizon     carries a statement, or a potential, from the first index to the last
    invariants  what holds at every index: bounds on sequences of numbers, and membership of a set
    sums        the values and signs of sums of parameters
    averages    a minimum over iterates, or a function of their average, as a sum
    candidates  what a potential may be made of
    search      finds a potential
    prover      the order in which these are tried
"""
