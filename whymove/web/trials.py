"""The paper's human study: a person plays the study's agent, and sees nothing but the behaviour model's advice.

Each game is one JSON file, saved after every move. The event log and the table of games are made from those.
"""

import json
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from mining.files.writers import csv_text
from mining.log import ACTIVITY, CASE, TIMESTAMP
from whymove.analysis.explain.questions import why
from whymove.analysis.explanation import Explanation
from whymove.analysis.locating import Location
from whymove.common.files import write_text
from whymove.common.intervals import wilson
from whymove.folders import LOCK
from whymove.records.study import Setting, StudyError
from whymove.report import command_line
from whymove.runs.play import seed_of_ply
from whymove.web.answers import shown
from whymove.web.boards import frame_of
from whymove.web.bodies import NewTrial, TrialStep
from whymove.web.site import Site, inside
from whymove_base.state import Move, State, replay

FORMAT = 2
SOURCE = "model"  # of the advice in new games
FOLDER, LOG, GAMES = "human", "log.csv", "games.csv"

_EVENT_COLUMNS = "ply", "fen", "advice", "move", "seconds"


@dataclass
class Trial:
    id: str
    participant: str
    side: str  # the person's
    opponent: str
    seed: int
    started: str
    changed: str
    moves: list[str] = field(default_factory=list)
    choices: list[dict[str, Any]] = field(default_factory=list)  # one for each of the person's moves
    result: str = "unfinished"  # or win, draw or loss, for the person
    ending: str = ""
    source: str = "paper"  # of the advice; the games of format 1 had the paper's

    @property
    def stances(self) -> Counter[str]:
        return Counter(choice["stance"] for choice in self.choices)

    @property
    def advised(self) -> int:
        """The moves at which there was both advice and a choice."""
        return self.stances["followed"] + self.stances["ignored"]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _path(setting: Setting, name: str) -> Path:
    return inside(setting.folder / FOLDER / name, setting.study.folder)


def _saving(setting: Setting) -> FileLock:
    """The lock that keeps out other requests, and other servers on the same study."""
    return FileLock(_path(setting, LOCK))


def _read(path: Path) -> Trial:
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise StudyError(f"{path} needs a newer whymove")
        return Trial(**stored)
    except FileNotFoundError:
        raise StudyError(f"this study has no human game {path.stem}") from None
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError):
        raise StudyError(f"{path} is damaged; move it away") from None


def _trials(setting: Setting) -> list[Trial]:
    names = sorted(path.name for path in _path(setting, "games").glob("[!.]*.json"))
    trials = (_read(_path(setting, f"games/{name}")) for name in names)
    return [trial for trial in trials if trial.choices]  # the others were never played


def _save(setting: Setting, trial: Trial) -> None:
    text = json.dumps({"format": FORMAT, **asdict(trial)}, indent=1) + "\n"
    write_text(_path(setting, f"games/{trial.id}.json"), text)


def start(site: Site, asked: NewTrial) -> dict[str, Any]:
    setting = site.setting(asked.study)
    if not asked.participant.strip():
        raise ValueError("give the participant a name or a code")
    if asked.side not in (game := setting.study.game).sides:
        raise ValueError(f"the sides are {' and '.join(game.sides)}, not {asked.side!r}")
    opponent, now = site.player_of(setting, game.other(asked.side)), _now()
    name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    players = asked.participant.strip(), asked.side, opponent.spec
    trial = Trial(name, *players, secrets.randbits(48), now, now, source=SOURCE)
    _advice(setting, trial, [setting.study.start])  # a study that cannot advise gets no game
    _save(setting, trial)
    return _state(setting, trial)


def step(site: Site, asked: TrialStep) -> dict[str, Any]:
    """Play the person's move or the agent's reply, or resign. A step that comes too late changes nothing."""
    setting = site.setting(asked.study)
    path = _path(setting, f"games/{asked.id}.json")
    trial, before = _read(path), _read(path)
    if asked.action == "look":
        return _state(setting, trial)
    if is_move := asked.action != "resign" and not trial.ending and asked.ply == len(trial.moves):
        _play(site, setting, trial, asked)

    with _saving(setting):
        stored = _read(path)
        if asked.action == "resign" and not stored.ending:  # whatever was played meanwhile
            trial = replace(stored, result="loss" if stored.choices else "unfinished", ending="resigned")
        elif not is_move or stored != before:
            return _state(setting, stored) | {"late": True}
        trial.changed = _now()
        _save(setting, trial)
        if trial.ending:
            with suppress(StudyError):  # another game's file is at fault, which `results` will say
                _write_tables(setting, _trials(setting))
    return _state(setting, trial)


def _play(site: Site, setting: Setting, trial: Trial, asked: TrialStep) -> None:
    positions = replay(setting.study.start, trial.moves)
    move = _next_move(site, setting, trial, positions, asked)
    trial.moves.append(str(move))
    if outcome := positions[-1].play(move).outcome():
        trial.result = {trial.side: "win", None: "draw"}.get(outcome.winner, "loss")
        trial.ending = outcome.reason


def _next_move(site: Site, setting: Setting, trial: Trial, positions: list[State], asked: TrialStep) -> Move:
    game, position = setting.study.game, positions[-1]
    if (asked.action == "move") != (position.side == trial.side):
        raise ValueError(f"{position.side} is to move")
    if asked.action == "reply":
        agent = site.player_of(setting, position.side)
        return agent.decide(position, seed_of_ply(agent, trial.seed, len(positions), position.side)).move

    move, advice, now = position.parse_move(asked.move), _advice(setting, trial, positions).move, _now()
    stance = "unadvised" if advice is None else "followed" if str(move) == advice else "ignored"
    trial.choices.append(
        {
            "ply": len(positions),
            "fen": game.describe(position),
            "advice": advice or "",
            "move": str(move),
            "stance": stance if position.legal_moves()[1:] else "forced",
            "intent": game.intents[
                game.facts([position]).facts["intent"][position.legal_moves().index(move)]
            ],
            "time": now,
            "seconds": (datetime.fromisoformat(now) - datetime.fromisoformat(trial.changed)).total_seconds(),
        }
    )
    return move


def _advice(setting: Setting, trial: Trial, positions: list[State]) -> Explanation:
    return why(Location(positions[-1], tuple(positions), setting, named=True), source=trial.source)


def _state(setting: Setting, trial: Trial) -> dict[str, Any]:
    positions = replay(setting.study.start, trial.moves)
    is_turn = not trial.ending and positions[-1].side == trial.side
    return {
        **{
            name: getattr(trial, name)
            for name in ("id", "participant", "side", "result", "ending", "advised", "source")
        },
        "ply": len(trial.moves),
        "followed": trial.stances["followed"],
        "frame": frame_of(positions[-1]),
        "advice": shown(_advice(setting, trial, positions)) if is_turn else None,
    }


def _events(trial: Trial) -> Iterator[dict[str, Any]]:
    case = {CASE: trial.id, "case:participant": trial.participant, "case:result": trial.result}
    for choice in trial.choices:
        event = {ACTIVITY: f"{choice['stance']}: {choice['intent']}", TIMESTAMP: choice["time"]}
        yield case | event | {column: str(choice[column]) for column in _EVENT_COLUMNS}
    yield case | {ACTIVITY: trial.result, TIMESTAMP: trial.changed} | dict.fromkeys(_EVENT_COLUMNS, "")


def _game_row(trial: Trial) -> dict[str, Any]:
    stated = "participant", "side", "opponent", "seed", "started", "result", "ending", "advised"
    return {
        "game": trial.id,
        **{name: getattr(trial, name) for name in stated},
        "followed": trial.stances["followed"],
        "plies": len(trial.moves),
        "source": trial.source,
    }


def _write_tables(setting: Setting, trials: list[Trial]) -> None:
    tables = {
        LOG: [event for trial in trials for event in _events(trial)],
        GAMES: list(map(_game_row, trials)),
    }
    for name, rows in tables.items() if trials else ():
        path, text = _path(setting, name), csv_text(pd.DataFrame(rows))
        if not path.is_file() or path.read_bytes() != text.encode():
            write_text(path, text)


def results(setting: Setting) -> dict[str, Any]:
    """All games so far. The rates are of the finished ones, and leave out those that had other advice."""
    stored = _trials(setting)
    trials = [trial for trial in stored if trial.source == SOURCE]
    finished = [trial for trial in trials if trial.ending]
    if any(trial.ending for trial in stored):
        with _saving(setting):  # games may have been copied in or moved away
            _write_tables(setting, _trials(setting))
    counts = Counter(trial.result for trial in trials)
    return {
        **{result: counts[result] for result in ("win", "draw", "loss", "unfinished")},
        "rates": {name: wilson(counts[name], len(finished))._asdict() for name in ("win", "loss")}
        if finished
        else None,
        "advised": sum(trial.advised for trial in finished),
        "followed": sum(trial.stances["followed"] for trial in finished),
        "left_out": len(stored) - len(trials),
        "command": command_line("mine", str(_path(setting, LOG))),
    }
