"""Agents by name: `hybrid:iterations=1000`, a saved `agent.json`, or your own `file.py:Class`."""

import json
import re
from contextvars import ContextVar
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any

from search.agent import Agent, InvalidAgentError
from whymove.games import Game, game_named
from whymove_base import PACKAGES
from whymove_base.text import decode

# Loaded on first use, so that naming one agent does not import what the others need.
_ANY_GAME = {
    "rules": "whymove.agents.rules:RuleAgent",
    "portfolio": "whymove.agents.portfolio.agent:PortfolioAgent",
    "random": "search.simple:RandomAgent",
}
_CHECKERS = {
    "hybrid": "search.montecarlo:HybridAgent",
    "uct": "search.montecarlo:UctAgent",
    "flat": "search.montecarlo:FlatAgent",
    "alphabeta": "search.alphabeta:AlphaBetaAgent",
    "perfect": "search.perfect:PerfectAgent",
    "fsm": "whymove.agents.evolved.agents:FsmAgent",
    "utility": "whymove.agents.evolved.agents:UtilityAgent",
    "greedy": "search.simple:GreedyAgent",
}
_OTHER_GAMES = {
    "hybrid": "whymove.agents.openspiel.montecarlo:HybridAgent",
    "uct": "whymove.agents.openspiel.montecarlo:UctAgent",
    "flat": "whymove.agents.openspiel.simple:FlatAgent",
    "alphabeta": "whymove.agents.openspiel.alphabeta:AlphaBetaAgent",
    "greedy": "whymove.agents.openspiel.simple:GreedyAgent",
}
AGENTS = frozenset({*_ANY_GAME, *_CHECKERS, *_OTHER_GAMES})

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
_OWN = re.compile(r"(?P<where>.+?\.(?i:py)|[\w.]+) *: *(?P<name>[^\W\d]\w*) *(?:[:,](?P<options>.*))?")
_SAVED = re.compile(r"(?P<file>[^=]+?\.json) *(?:[:,](?P<options>.*))?", re.IGNORECASE)
MAX_SAVED_SIZE = 1_000_000
# In the context, so that it also binds the agents that an agent names.
_allowed = ContextVar[tuple[str, ...]]("allowed", default=("code", "files"))


def agent(spec: Any = "hybrid", **options: Any) -> Agent:
    """Make an agent.

    Parameters
    ----------
    spec : str, Path, class, instance or function
        A name with options, such as `hybrid:iterations=300`, a saved `FILE.json`, or your own `FILE.py:NAME`.
        Or your own class with a method `decide`, or an instance of it. Or an OpenSpiel bot, its class, or a
        function that makes one.
    **options
        These take precedence over the options in `spec`. For a built-in agent, `rules` names the game that it is
        to play, which by default is checkers.

    Returns
    -------
    Agent

    Raises
    ------
    ValueError
        If there is no such agent or option, or the agent cannot be loaded.
    """
    is_named = isinstance(spec, str) and (is_built_in(spec.strip().lower()) or _SAVED.fullmatch(spec.strip()))
    if _is_ours(spec) and is_built_in(spec.spec):  # It keeps the game that it was made for.
        given = _listed_options(spec.spec.partition(":")[2]) | options
        return _made(getattr(spec, "game", None), type(spec), given) if options else spec
    return agent_for(game_named(options.pop("rules", None) if is_named else None), spec, **options)


def agent_for(game: Game, spec: Any, /, **options: Any) -> Agent:
    """Do what `agent` does, for a given game."""
    if isinstance(spec, str | Path):
        return _named(game, str(spec).strip(), options)
    if _is_ours(spec) and is_built_in(spec.spec):
        _check_plays(game, spec)
        return agent(spec, **options)
    if _is_ours(spec) and not options:
        return spec
    from whymove.agents.own.agent import OwnAgent

    if isinstance(spec, OwnAgent):
        return spec.with_options(options)
    return OwnAgent.of(spec).with_options(options)


def _is_ours(thing: Any) -> bool:
    """Whether it is a built-in agent. A user's subclass of one is not, and must not pass under its name."""
    return isinstance(thing, Agent) and type(thing).__module__.partition(".")[0] in PACKAGES


def _check_plays(game: Game, player: Agent) -> None:
    known, kind = built_in_agents(game), type(player)
    if player.name not in known:
        raise InvalidAgentError(f"agent {player.name} plays only checkers, not {game}")
    families = {getattr(player, "game", game).family, game.family}  # a portfolio's members play one family
    if known[player.name] != f"{kind.__module__}:{kind.__name__}" or len(families) > 1:
        raise InvalidAgentError(
            f"this {player.name} agent was made for another game; "
            f"make it with whymove.agent({player.name!r}, rules={game.name!r}), or give its name"
        )


def untrusted_agent(spec: str, files: bool = False, game: Game | None = None) -> Agent:
    """The agent that a request or a stored file names. No code is run for it, and no file read unless allowed."""
    token = _allowed.set(("files",) if files else ())
    try:
        return agent_for(game or game_named(), str(spec))
    finally:
        _allowed.reset(token)


def _check_allowed(source: str) -> None:
    if source not in _allowed.get():
        raise InvalidAgentError("an agent from a file or a module must be given on the command line")


def is_built_in(spec: str) -> bool:
    """Whether a full spec names an agent of ours."""
    return spec.partition(":")[0] in AGENTS and not _own(spec)


def options_of(player: Agent) -> dict[str, Any]:
    """Every option of one of our agents. Of someone's own, those that were given."""
    given = getattr(player, "options", None)
    return (
        {option.name: getattr(player, option.name) for option in fields(player)} if given is None else given
    )


def short_spec(player: Agent) -> str:
    """The spec of an agent without the options that have their defaults."""
    if not is_built_in(player.spec):
        return player.spec
    usual = {option.name for option in fields(player) if getattr(player, option.name) == option.default}
    name, _, listed = player.spec.partition(":")
    changed = ",".join(entry for entry in listed.split(",") if entry.partition("=")[0] not in usual)
    return f"{name}:{changed}" if changed else name


def _own(spec: str) -> re.Match[str] | None:
    match = _OWN.fullmatch(spec)
    # `hybrid:textbook` is an option that lacks its value.
    return None if match and match["where"].lower() in AGENTS and match["name"].islower() else match


def _named(game: Game, spec: str, options: dict[str, Any]) -> Agent:
    saved = _SAVED.fullmatch(spec)
    own = None if saved else _own(spec)
    name, _, listed = spec.partition(":")
    if own:
        _check_allowed("code")
        from whymove.agents.own.agent import OwnAgent

        given = _listed_options(own["options"] or "", lower=False) | options
        return OwnAgent.named(own["where"], own["name"]).with_options(given)
    if saved:
        _check_allowed("files")
        given = _listed_options(saved["options"] or "") | options
        return _built(game, _saved_kind(saved["file"]), given | {"file": saved["file"]})
    if spec.lower().endswith(".py"):
        raise InvalidAgentError(f"name the class too, as in {spec}:MyAgent")
    return _built(game, name.strip().lower(), _listed_options(listed) | options)


def _saved_kind(file: str) -> str:
    with Path(file).open("rb") as opened:
        content = opened.read(MAX_SAVED_SIZE + 1)
    try:
        stored = json.loads(decode(content))
        return (
            str(stored["kind"]).strip().lower()
            if "kind" in stored or {"rules", "places"}.isdisjoint(stored)
            else "rules"
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InvalidAgentError(
            f"{file} is not a saved agent: JSON of up to {MAX_SAVED_SIZE:,} bytes that gives its kind"
        ) from None


def built_in_agents(game: Game) -> dict[str, str]:
    """The class of each agent that can play this game, by the agent's name."""
    return (_CHECKERS if game.family == "checkers" else _OTHER_GAMES) | _ANY_GAME


def _built(game: Game, name: str, options: dict[str, Any]) -> Agent:
    known = built_in_agents(game)
    if name in AGENTS and name not in known:
        raise InvalidAgentError(
            f"agent {name} plays only checkers; for {game}, choose from {', '.join(known)}"
        )
    if name not in known:
        raise InvalidAgentError(
            f"unknown agent {name[:40]!r}; choose from {', '.join(known)}, or give FILE.json or FILE.py:CLASS"
        )
    module, _, class_name = known[name].partition(":")
    return _made(game, getattr(import_module(module), class_name), options)


def _made(game: Game | None, kind: Any, options: dict[str, Any]) -> Agent:
    types = {option.name: option.type for option in fields(kind)}
    values = {}
    for option, value in options.items():
        if option not in types:
            advice = f"its options are {', '.join(types)}" if types else "it takes none"
            raise InvalidAgentError(f"agent {kind.name} has no option {option!r}; {advice}")
        values[option] = _converted(option, str(value).strip(), types[option])
    if values.get("file"):
        _check_allowed("files")
    player = kind(**values, game=game) if kind.name == "portfolio" else kind(**values)
    _ = player.fingerprint  # It is cached now, so that a later edit to the file cannot change it.
    return player


def _listed_options(listed: str, lower: bool = True) -> dict[str, str]:
    options = {}
    for entry in filter(str.strip, listed.split(",")):
        option, equals, value = entry.partition("=")
        option = (option.lower() if lower else option).strip().replace("-", "_")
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
