"""Proves claims that rest on independence, on martingales or on named laws.

`tails.py` is Chernoff's method. It bounds one step by an envelope (`envelopes.py`), and takes the
steps together by induction (`walks.py`). `moments.py` works means out, and `steps.py` has the small
tactics that all of them use.
"""
