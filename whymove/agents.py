"""Agents by name: `hybrid`, or `hybrid:iterations=1000,minimax_depth=2`."""

from dataclasses import fields
from importlib import import_module
from typing import Any

from search.agent import Agent, InvalidAgentError

# Loaded on first use, so that naming one agent does not import what the others need.
AGENTS = {
    "hybrid": "search.montecarlo:HybridAgent",
    "uct": "search.montecarlo:UctAgent",
    "flat": "search.montecarlo:FlatAgent",
    "alphabeta": "search.alphabeta:AlphaBetaAgent",
    "perfect": "search.perfect:PerfectAgent",
    "rules": "whymove.rule_agent:RuleAgent",
    "greedy": "search.simple:GreedyAgent",
    "random": "search.simple:RandomAgent",
}

_SWITCHES = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_KINDS = {int: "a whole number", float: "a number", bool: "true or false"}


def agent(spec: str | Agent = "hybrid", **options: Any) -> Agent:
    """The agent that `spec` names. Keyword options take precedence over those in `spec`."""
    if isinstance(spec, Agent):
        return agent(spec.spec, **options) if options else spec
    name, _, listed = str(spec).partition(":")
    name = name.strip().lower()
    if name not in AGENTS:
        raise InvalidAgentError(f"unknown agent {name!r}; choose from {', '.join(AGENTS)}")
    module, _, class_name = AGENTS[name].partition(":")
    kind = getattr(import_module(module), class_name)

    types = {option.name: option.type for option in fields(kind)}
    values = {}
    for option, value in (_listed_options(listed) | options).items():
        if option not in types:
            known = f"its options are {', '.join(types)}" if types else "it takes none"
            raise InvalidAgentError(f"agent {name} has no option {option!r}; {known}")
        values[option] = _converted(option, str(value).strip(), types[option])
    return kind(**values)


def _listed_options(listed: str) -> dict[str, str]:
    options = {}
    for entry in filter(str.strip, listed.split(",")):
        option, equals, value = entry.partition("=")
        option = option.strip().lower().replace("-", "_")
        if not equals:
            raise InvalidAgentError(f"write an agent's option as name=value, not {entry.strip()!r}")
        if option in options:
            raise InvalidAgentError(f"option {option} is given twice")
        options[option] = value
    return options


def _converted(option: str, text: str, kind: Any) -> Any:
    try:
        return _SWITCHES[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise InvalidAgentError(f"{option} must be {_KINDS[kind]}, not {text!r}") from None
