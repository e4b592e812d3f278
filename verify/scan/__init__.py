"""The scan of a manuscript, in the order of the work:

source, macros             the files, as one stream of tokens
document                   its formulas and theorems
chains, relation, steps    a display cut into steps
prose                      what the words around a step say of it
views, linearity, shifts   the ways to take a step
reading, trial             one of them as terms, put to the engine
status, doubt              the decision
condition                  what a conditional step needs
repair, edits, likeness    what mends a doubtful one
draft, manuscript          the draft claims, and the whole scan
"""
