"""Answers to "why this move, why not that one, what next?", made of claims that can each be checked.

`questions` takes each through three steps: `evidence` gathers, `selection` chooses the claims, and
`whymove.analysis.claims` words them.
"""
