"""A study's behaviour model with its habits, what it makes of a position, and how two settings differ."""

from typing import Any, NamedTuple

from whymove.agents.behaviour import BehaviourModel
from whymove.analysis.habits.sources import diff, habits, mined_games
from whymove.experiments.study.behaviour import habits_of
from whymove.experiments.study.models import MinedGames
from whymove.records.receipts import figures_of
from whymove.records.study import Setting
from whymove.web.boards import example_of, move_of
from whymove.web.bodies import GameSoFar
from whymove.web.sharing import shared
from whymove.web.site import name_of, title_of

TELLING = 0.1  # the log-odds from which a habit bears on a choice, as in an answer


class _Found(NamedTuple):
    model: BehaviourModel
    findings: dict[str, Any]  # as `whymove habits --json` prints them, with their `summary`


def _found(setting: Setting) -> _Found:
    """What the study stored. One of an older version, or with facts that are not at hand, is mined now."""
    model = setting.stored_behaviour()
    if model and "fingerprint" in model.net.about and figures_of(setting.folder, "habits"):
        return _Found(model, habits_of(setting))
    return _mined(MinedGames.of(setting))


@shared(8)
def _mined(games: MinedGames) -> _Found:
    found = habits(games.setting)
    return _Found(found.model, found.to_dict() | {"summary": found.report().findings})


def _finding(setting: Setting, finding: dict[str, Any]) -> dict[str, Any]:
    """A habit is known by its weight, which is the same in the findings and in the net."""
    examples = [
        example_of(
            setting.study.game.start(one["position"]), one["game"], one["ply"], one["move"], one["instead_of"]
        )
        for one in finding["examples"]
    ]
    stated = {name: finding.get(name) for name in ("text", "evidence", "weight")}
    return stated | {"study": name_of(setting), "examples": examples}


def behaviour(setting: Setting) -> dict[str, Any]:
    """The model's modes and findings. A mode has its habits' own words, and the events that lead out of it."""
    model, findings = _found(setting)
    places = [
        {
            "name": place.name,
            "habits": [{"weight": habit.weight, "text": habit.text} for habit in place.habits],
            "exits": [
                {"when": step.label, "to": step.target}
                for step in model.net.transitions
                if step.source == index
            ],
        }
        for index, place in enumerate(model.net.places)
    ]
    lists = {
        name: [_finding(setting, finding) for finding in findings[name]]
        for name in ("habits", "weak_spots", "good_play")
    }
    return {"summary": findings["summary"], "places": places, **lists}


def prediction(setting: Setting, line: GameSoFar) -> dict[str, Any]:
    """The marked places, each move's chance, and the habits that bear on the likeliest move."""
    model, position = _found(setting).model, line.positions()[-1]
    chances = model.probabilities(position)
    ranked = sorted(position.legal_moves(), key=lambda move: -round(chances[str(move)], 9))
    return {
        "marked": model.net.marking(model.sample(position))[0].tolist(),
        "chances": [move_of(move) | {"chance": chances[str(move)]} for move in ranked],
        "reasons": [
            {"weight": reason.habit.weight, "favours": reason.log_odds > 0}
            for reason in model.reasons(position, ranked[0])
            if abs(reason.log_odds) >= TELLING
        ],
    }


def differences(first: Setting, second: Setting) -> dict[str, Any]:
    return _differences(MinedGames.of(first), MinedGames.of(second))


@shared(16)
def _differences(first: MinedGames, second: MinedGames) -> dict[str, Any]:
    settings = {title_of(games.setting): games.setting for games in (first, second)}
    players = [mined_games(setting, name) for name, setting in settings.items()]
    if len(players) < 2 or None in players:
        raise ValueError("a comparison takes two settings in which the agent has moved")
    found = diff(*players)
    stated = found.to_dict()
    return {
        "summary": found.report().findings,
        "differences": [_finding(settings[one["examples_of"]], one) for one in stated["differences"]],
    }
