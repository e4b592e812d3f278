"""The declarations that the notation of a pasted statement settles, since print has none.

A kind is taken only where every other reading is ill-formed or unnatural. Any other is asked for.

uses       where each name occurs
shapes     numbers, vectors and matrices
notation   these two, for one statement
numbers    the names that must not be taken for numbers
chance     what is random
sequences  subscripts that are indices
kinds      the declarations
customs    what else the names may mean, once the statement is read
"""
