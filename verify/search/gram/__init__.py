"""Worst cases of claims on functions, sets and operators, from their Gram models (docs/methods.md).

parameters      horizons and values of the parameters at which to look
polish          a worst case in few dimensions, in floats
configurations  exact vectors and values near it
table           these as a witness
trees           a random claim, on finitely many outcomes
attack          the search, and the bracket on a constant
"""
