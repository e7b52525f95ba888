"""The futures after two moves, as two event logs and as one net."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from whymove.analysis.features import Features, Moves
from whymove.games import Game
from whymove_base.state import State


class Comparison(NamedTuple):
    """Lines that the agent scored when it decided at the end of `root`, under some of `seeds`."""

    root: Moves
    agent: str
    seeds: tuple[int, ...]
    scores: Mapping[Moves, float]


class Futures(NamedTuple):
    """What an agent expects after its move and after the rival, or after one line."""

    game: Game  # whose events the logs are told in
    logs: Mapping[str, Sequence[Moves]]  # by the move or the line that they follow
    seeds: Sequence[int]  # of the decisions that they come from
    event: str = ""  # that parts the logs, if a motive was found
    has_event: Sequence[Sequence[bool]] = ()  # for each future of each log
    comparisons: Sequence[Comparison] = ()  # that tested the motive

    def to_dict(self) -> dict[str, Any]:
        """What it takes to count the experiments' figures again. A line is its moves with spaces between."""
        return {
            "seeds": list(self.seeds),
            "futures": {
                move: dict(Counter(map(" ".join, log)).most_common()) for move, log in self.logs.items()
            },
            "comparisons": [
                {
                    "root": " ".join(root),
                    "agent": agent,
                    "seeds": list(seeds),
                    "scores": {" ".join(line): score for line, score in scores.items()},
                }
                for root, agent, seeds, scores in self.comparisons
            ],
        }

    def net(self, position: State) -> str:
        """Both logs as one net in SVG. It ends in the event that parts them, or else in the game's result."""
        from mining.pictures.contrast import draw_contrast

        features = Features(self.game, position)

        def ending(line: Moves, has_event: bool | None) -> str:
            if has_event is not None:
                return self.event if has_event else "otherwise"
            outcome = features.at(line).outcome()
            return "play goes on" if not outcome else f"{outcome.winner} wins" if outcome.winner else "a draw"

        first, second = (
            [
                [
                    *(" ".join(event) for event in trace),
                    ending(line, self.has_event[place][index] if self.event else None),
                ]
                for index, (line, trace) in enumerate(zip(log, features.traces(log), strict=True))
            ]
            for place, log in enumerate(list(self.logs.values())[:2])
        )
        move, rival = map(self.game.tactics().phrasing.name, list(self.logs)[:2])
        return draw_contrast(
            (first, second), (move, rival), f"The agent's futures after {move} and after {rival}"
        )
