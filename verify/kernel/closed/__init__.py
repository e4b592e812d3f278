"""The checker for closed forms: claims about numbers, with no sums, vectors or unknown functions.

A *goal* says that a term has certain signs on a *region* (`region.py`). It is *evident* if
intervals or the factors of its normal form (`normal.py`) show that. Any other goal
needs a step, which replaces it with new goals (`rules.py`). A certificate lists the steps.
"""
