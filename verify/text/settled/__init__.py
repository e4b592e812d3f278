"""The declarations that the notation of a pasted statement settles, since print has none.

A kind is taken only where every other reading is ill-formed or unnatural. Any other is asked for.

uses       where each name occurs
shapes     numbers, vectors and matrices
chance     what is random
sequences  subscripts that are indices
kinds      the three together, as declarations
"""
