"""What one server offers: its studies and its agents. A request picks from these, and never names a file."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from checkers.rules import Side
from mining.discovery import MINERS
from search.agent import Agent, InvalidAgentError
from whymove.agents.registry import agent, built_in_agents, untrusted_agent
from whymove.games import game_named
from whymove.games.checkers.views import VIEWS
from whymove.games.registry import CHECKERS
from whymove.records.study import Setting, Study, StudyError, open_setting, read_study, study_folders
from whymove.web.games import pieces_of

LIMITS = {"iterations": 300_000, "simulation_depth": 100, "minimax_depth": 6, "nodes": 10**8, "budget": 10**8}
MOST_DEPTH = 15  # of alpha-beta without a limit on its nodes
_BRANCHING = 3  # about what one more ply multiplies a rollout's work by
MOST_ROLLOUT_WORK = LIMITS["iterations"] * 30 * _BRANCHING**3


class Site:
    def __init__(
        self, root: Path, study: str | Path | None = None, agents: Iterable[str | Agent] = ()
    ) -> None:
        self._root = root
        self._first = None if study is None else open_setting(study, root)
        if self._first:
            _check_game(self._first.study)
        # Whoever starts the server vouches for these, so they may be code, read files and search for long.
        self._given = {spec if isinstance(spec, str) else spec.spec: agent(spec) for spec in agents}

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

    def agent(self, spec: str) -> Agent:
        """Return an agent that was given at the start, or a built-in one within the limits."""
        return self._given.get(spec) or _within_limits(untrusted_agent(spec))

    def player_of(self, setting: Setting, side: Side) -> Agent:
        """Return the agent that played this side in the study, at the study's own budget."""
        spec = setting.agents[side]
        given = (player for player in self._given.values() if player.spec == spec)
        try:
            player = next(given, None) or untrusted_agent(spec)
        except InvalidAgentError:
            raise InvalidAgentError(
                f"{side} was played by {spec}; to load it, start the server with --agent and that text"
            ) from None
        if cause := setting.difference(side, player):
            raise InvalidAgentError(f"{side} was played by {spec}, but {cause}; run the study again")
        return player

    def to_dict(self) -> dict[str, Any]:
        agents = {name: {"options": "", "given": True} for name in self._given}
        for name in built_in_agents(game_named()).keys() - agents.keys():
            with suppress(ValueError):  # some agents exist only with a file
                agents[name] = {"options": self.agent(name).spec.partition(":")[2], "given": False}
        order = dict.fromkeys([*self._given, *built_in_agents(game_named())])
        studies = []
        for setting in self.settings():
            with suppress(ValueError, LookupError):
                studies.append(self._described(setting))
        return {
            "studies": studies,
            "agents": [{"name": name, **agents[name]} for name in order if name in agents],
            "views": [{"name": view.name, "about": view.about.replace("`", "")} for view in VIEWS.values()],
            "miners": MINERS,
        }

    def _described(self, setting: Setting) -> dict[str, Any]:
        plan = setting.study.plan
        return {
            "name": name_of(setting),
            **{name: getattr(plan, name) for name in ("games", "start", "rules", "sides")},
            "pieces": pieces_of(setting.study.start),
            "agent": next(iter(self._given), None) or self._briefly(setting.agents[plan.sides[0]]),
        }

    def _briefly(self, spec: str) -> str | None:
        """Shorten a spec by its default options. Returns None if a request may not name it."""
        name, _, options = spec.partition(":")
        try:
            self.agent(spec)
            usual = self.agent(name).spec.partition(":")[2].split(",")
        except ValueError:
            return None
        return f"{name}:{','.join(option for option in options.split(',') if option not in usual)}".rstrip(
            ":"
        )


def _read(folder: Path) -> Study:
    study = read_study(inside(folder / "study.json", folder).parent)
    _check_game(study)
    return study


def _check_game(study: Study) -> None:
    if study.plan.rules not in CHECKERS:
        raise StudyError(
            f"the page shows only checkers, and study {study.name} is of {study.plan.rules[:80]}"
        )


def name_of(setting: Setting) -> str:
    return f"{setting.study.name}/{setting.name}"


def inside(path: Path, folder: Path) -> Path:
    if not path.resolve().is_relative_to(folder.resolve()):
        raise StudyError(f"{path} leads out of the study's folder, so it is not read")
    return path


def _within_limits(player: Agent) -> Agent:
    def refuse(cause: str) -> InvalidAgentError:
        return InvalidAgentError(f"on the page {cause}; for more, start the server with --agent")

    budget = {option: getattr(player, option, 0) for option in (*LIMITS, "depth")}
    for option, limit in LIMITS.items():
        if budget[option] > limit:
            raise refuse(f"{option} may be {limit:,} at most")
    if budget["depth"] > MOST_DEPTH and not (budget["nodes"] or budget["budget"]):
        raise refuse(f"a depth above {MOST_DEPTH} needs a limit on nodes")
    work = budget["iterations"] * budget["simulation_depth"] * _BRANCHING ** budget["minimax_depth"]
    if work > MOST_ROLLOUT_WORK:
        raise refuse(f"iterations * simulation_depth * 3^minimax_depth may be {MOST_ROLLOUT_WORK:,} at most")
    return player
