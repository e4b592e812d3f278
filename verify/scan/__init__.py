"""The scan of a manuscript, in the order of the work:

source, macros       the files, as one stream of tokens
document             its formulas and theorems
chains, steps        a display cut into steps, each with what the text around it says
views, linearity     the ways to take a step
reading, trial       one of them as terms, put to the engine
status               the decision; `condition` and `repair` add their suggestions
draft, manuscript    the draft claims, and the whole scan
"""
