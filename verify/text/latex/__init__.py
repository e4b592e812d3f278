"""LaTeX, which is read and never run.

`lexer` cuts it into tokens, `layout` keeps of them what a reader sees, and `parser` makes a `tree`.
`pasted` writes a tree as a formula of our own. The scan of a manuscript uses the same trees.
"""
