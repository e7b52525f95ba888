"""Decision rules: what decides between the options that a net leaves open. Importing this needs numpy alone."""

from mining.rules.book import Decisions, Rule, Rulebook, Term

__all__ = ["Decisions", "Rule", "Rulebook", "Term"]
