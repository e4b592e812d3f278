"""Proves claims about sums, products and recursions, by reducing them to closed forms.

`steps` shows one relation from the conditions at the indices that it reads. `carry` takes a
statement from each index to the next. `lemmas` proposes statements that carry themselves, with
antiderivatives from `suggestions`, and `prover` tries them in turn.
"""
