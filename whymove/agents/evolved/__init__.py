"""Checkers agents whose rules are known: state machines and softmax policies."""
