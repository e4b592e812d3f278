"""Proofs about vectors, functions, sets and operators, by a semidefinite program (docs/methods.md).

    given     the hypotheses at a fixed horizon, each proved only when a proof comes to use it
    shapes    a relation as a quadratic form in vectors, plus a linear form in values
    span      the vectors, and the equations between them
    model     the inequalities between the points that occur; `classes` knows those of each class
    noise     random methods, at one outcome, with the equations that hold only in the mean
    sampled   the model in numbers, as a program for `prove/semidefinite/`
    worst     its solution, and the worst case that this describes
    rounding  exact multipliers
    conclude  from these to a fact of the kernel
    fixed     the prover

All but `sampled`, `worst` and `rounding` take symbolic parameters and indices.
"""
