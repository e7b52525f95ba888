"""What one server offers: its games, studies and agents. A request picks from these, and never names a file."""

import shlex
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from mining.discovery import MINERS
from search.agent import Agent, InvalidAgentError
from whymove.agents.registry import agent_for, built_in_agents, short_spec, untrusted_agent
from whymove.analysis.locating import is_same_game
from whymove.games import Game, game_named, game_of
from whymove.games.registry import CHECKERS
from whymove.records.study import Setting, Study, StudyError, open_setting, read_study, study_folders
from whymove.web.boards import board_of, pieces_of

LIMITS = {"iterations": 300_000, "simulation_depth": 100, "minimax_depth": 6, "nodes": 10**8, "budget": 10**8}
OTHER_GAMES_ITERATIONS = 30_000  # OpenSpiel's compiled search cannot be cancelled
MOST_DEPTH = 15  # of alpha-beta without a limit on its nodes
_BRANCHING = 3  # about what one more ply multiplies a rollout's work by
MOST_ROLLOUT_WORK = LIMITS["iterations"] * 30 * _BRANCHING**3


class Site:
    def __init__(
        self,
        root: Path,
        study: str | Path | None = None,
        agents: Iterable[str | Agent] = (),
        rules: Any = None,
    ) -> None:
        named = None if rules is None else game_named(rules)  # a study of a game from a file then finds it
        self._root = root
        self._first = None if study is None else open_setting(study, root)
        if named and self._first and not is_same_game(named.name, self._first.study.plan.rules):
            played = self._first.study
            raise StudyError(f"study {played.name} is of {played.game}, not of {named}; leave out --rules")
        # The page opens on this game.
        self.game = named or next((setting.study.game for setting in self.settings()), game_named())
        # Whoever starts the server vouches for these, so they may be code, read files and search for long.
        self._given = {
            spec if isinstance(spec, str) else spec.spec: agent_for(self.game, spec) for spec in agents
        }

    def _folders(self) -> dict[str, Path]:
        """Look the studies up each time, so that a study that is run meanwhile appears."""
        first = {self._first.study.name: self._first.study.folder} if self._first else {}
        return first | {folder.name: folder for folder in study_folders(self._root)} | first

    def settings(self) -> list[Setting]:
        """List the settings that can be shown, the default first."""
        found = [self._first] if self._first else []
        for folder in self._folders().values():
            with suppress(ValueError, OSError):  # a study that cannot be shown hides no other
                study = _read(folder)
                with suppress(ValueError):
                    found.append(study.setting())
                for setting in study.settings:
                    with suppress(ValueError):
                        found.append(study.setting(setting.name))
        return list({name_of(setting): setting for setting in found}.values())

    def setting(self, name: str) -> Setting:
        """Return the setting called STUDY or STUDY/SETTING."""
        study_name, _, setting_name = name.partition("/")
        if not (folder := self._folders().get(study_name)):
            raise StudyError(f"this server has no study {study_name!r}")
        study = _read(folder)
        setting = study.setting(setting_name or None)
        # A study may come from someone else, with links that lead out of it.
        for part, whole in (setting.folder, study.folder), (setting.figures, study.figures):
            inside(part, whole)
            for link in filter(Path.is_symlink, chain(part.glob("*"), part.glob("derived/*"))):
                inside(link, whole)
        return setting

    def setting_for(self, name: str, position: Any) -> Setting:
        """Return a setting that can speak of this position."""
        setting, game = self.setting(name), game_of(position)
        if not is_same_game(game.name, setting.study.game.name):
            raise StudyError(f"study {setting.study.name} is of {setting.study.game}, not of {game}")
        return setting

    def _given_for(self, game: Game) -> dict[str, Agent]:
        return self._given if is_same_game(game.name, self.game.name) else {}

    def agent(self, spec: str, game: Game) -> Agent:
        """Return an agent that was given at the start, or a built-in one within the limits."""
        return self._given_for(game).get(spec) or _within_limits(untrusted_agent(spec, game=game), game)

    def player_of(self, setting: Setting, side: str) -> Agent:
        """Return the agent that played this side in the study, at the study's own budget."""
        spec, game = setting.agents[side], setting.study.game
        given = (player for player in self._given_for(game).values() if player.spec == spec)
        try:
            player = next(given, None) or untrusted_agent(spec, game=game)
        except InvalidAgentError:
            raise InvalidAgentError(
                f"{side} was played by {spec}; to load it, start the server with --agent and that text"
            ) from None
        if cause := setting.difference(side, player):
            raise InvalidAgentError(f"{side} was played by {spec}, but {cause}; run the study again")
        return player

    def to_dict(self) -> dict[str, Any]:
        games, studies = [self.game, *map(game_named, CHECKERS)], []
        with suppress(ValueError):  # it needs OpenSpiel
            games.append(game_named("connect_four"))
        for setting in self.settings():
            with suppress(ValueError, LookupError):
                studies.append(self._described_setting(setting))
                games.append(setting.study.game)
        return {
            "games": [self._described_game(game) for game in {game.name: game for game in games}.values()],
            "studies": studies,
            "miners": MINERS,
        }

    def _described_game(self, game: Game) -> dict[str, Any]:
        """The first agent and the first view are the usual ones."""
        is_checkers = game.family == "checkers"
        agents = {name: {"options": "", "given": True} for name in self._given_for(game)}
        for name in ["hybrid" if is_checkers else "uct", *built_in_agents(game)]:
            with suppress(ValueError):  # some agents exist only with a file
                if name not in agents:
                    agents[name] = {"options": self.agent(name, game).spec.partition(":")[2], "given": False}
        return {
            "name": game.name,
            "family": "checkers" if is_checkers else game.name,
            "sides": game.sides,
            "board": board_of(game),
            "agents": [{"name": name, **about} for name, about in agents.items()],
            "views": [
                {"name": view.name, "about": view.about.replace("`", "")} for view in game.views().values()
            ],
        }

    def _described_setting(self, setting: Setting) -> dict[str, Any]:
        plan, game = setting.study.plan, setting.study.game
        return {
            "name": name_of(setting),
            "title": title_of(setting),
            **{name: getattr(plan, name) for name in ("games", "start", "rules", "sides")},
            "pieces": pieces_of(setting.study.start),
            "agent": next(iter(self._given_for(game)), None)
            or self._briefly(setting.agents[plan.sides[0]], game),
            "absent": self._absent(setting),
        }

    def _absent(self, setting: Setting) -> str | None:
        """The option that would load the studied agent, if it is code or a file that the server was not given."""
        spec, game = setting.agents[setting.study.plan.sides[0]], setting.study.game
        with suppress(InvalidAgentError):
            untrusted_agent(spec, game=game)
            return None
        is_given = any(player.spec == spec for player in self._given_for(game).values())
        return None if is_given else shlex.join(["--agent", spec])

    def _briefly(self, spec: str, game: Game) -> str | None:
        """Shorten a spec by its default options. Returns None if a request may not name it."""
        try:
            return short_spec(self.agent(spec, game))
        except ValueError:
            return None


def _read(folder: Path) -> Study:
    return read_study(inside(folder / "study.json", folder).parent)


def name_of(setting: Setting) -> str:
    return f"{setting.study.name}/{setting.name}"


def title_of(setting: Setting) -> str:
    """The study's name, with the parameters that tell this setting from its others."""
    settings = setting.study.settings
    swept = [
        name
        for name, value in setting.parameters.items()
        if any(other.parameters[name] != value for other in settings)
    ]
    if not swept:
        return name_of(setting) if settings[1:] else setting.study.name
    return f"{setting.study.name} ({', '.join(f'{name}={setting.parameters[name]}' for name in swept)})"


def inside(path: Path, folder: Path) -> Path:
    if not path.resolve().is_relative_to(folder.resolve()):
        raise StudyError(f"{path} leads out of the study's folder, so it is not read")
    return path


def _within_limits(player: Agent, game: Game) -> Agent:
    def refuse(cause: str) -> InvalidAgentError:
        return InvalidAgentError(f"on the page {cause}; for more, start the server with --agent")

    budget = {option: getattr(player, option, 0) for option in (*LIMITS, "depth")}
    limits = LIMITS if game.family == "checkers" else LIMITS | {"iterations": OTHER_GAMES_ITERATIONS}
    for option, limit in limits.items():
        if budget[option] > limit:
            raise refuse(f"{option} may be {limit:,} at most")
    if budget["depth"] > MOST_DEPTH and not (budget["nodes"] or budget["budget"]):
        raise refuse(f"a depth above {MOST_DEPTH} needs a limit on nodes")
    work = budget["iterations"] * budget["simulation_depth"] * _BRANCHING ** budget["minimax_depth"]
    if work > MOST_ROLLOUT_WORK:
        raise refuse(f"iterations * simulation_depth * 3^minimax_depth may be {MOST_ROLLOUT_WORK:,} at most")
    return player
