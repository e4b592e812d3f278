"""Writes a polynomial as a sum of squares, each times a product of conditions.

problem  the polynomial and its conditions, made homogeneous, with their symmetries
faces    the polynomials that may be squared, given where the polynomial vanishes
program  their Gram matrices, by the semidefinite solver, rounded to fractions
step     from a goal to a problem, and from its squares to a term whose sign is evident
"""
