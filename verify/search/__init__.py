"""Looks for counterexamples and worst cases. It only suggests them: the kernel certifies.

The words that are used throughout:

- An *instance* says what each symbol of a claim is, in terms of a few free numbers, its *knobs*.
  A *family* builds one instance for each *shape*, such as a dimension or a sample size.
- A *point* gives each knob an exact rational value. It is *admissible* if it meets the claim's
  hypotheses, and it *breaks* a part of the claim if that part is false there.
- A point's *score* is the logarithm of left side / right side, estimated in floats. Its *excess*
  is (left - right) / |right|, bounded from below in exact arithmetic. Both are positive at a
  counterexample, and the search maximises them (`objective`).

`attack` is the way in. It runs a `Strategy`, which shares the work among the shapes: `BestFirst`
for a claim's own families, `ShapeByShape` for the instances that `spaces` reads off a statement.
Those call the optimisers: `population` (differential evolution), `climb`, `descent` and
`lattice` in floats, then `polish` and `newton` in exact arithmetic. `shrink` makes what they find
short to write.

`constant` and `threshold` search for a best constant, and `domain` for an undefined point.
"""
