"""Agents whose rules are known: evolved state machines, and softmax policies over named utilities."""
