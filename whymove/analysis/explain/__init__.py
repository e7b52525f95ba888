"""Answers to "why this move, why not that one, what next?", made of claims that can each be checked."""
