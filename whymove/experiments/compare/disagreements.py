"""The positions on which two agents disagree most sharply, each explained, with the referee's verdict."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from search.agent import Agent, BudgetedAgent
from search.decision import Candidate, Decision
from whymove.analysis.explain.questions import why
from whymove.analysis.explanation import Explanation
from whymove.common.wording import estimated_percent, sentence
from whymove.experiments.compare.plan import Entrant, Plan
from whymove.experiments.compare.record import Row, Shadowed
from whymove.games import game_of
from whymove.games.estimates import Estimate
from whymove_base.state import State, replay
from whymove_base.verdict import Verdict

SHOWN = 5
MAX_SHOWN = 100


class AgentMove(NamedTuple):
    agent: str
    move: str
    truth: Verdict | None  # what the move leads to, if the referee knows
    explanation: Explanation
    estimate: Estimate | None = None  # where it does not


@dataclass(frozen=True)
class Disagreement:
    game: int
    moves: tuple[str, ...]  # from the start to here
    position: State
    sharpness: float
    main: AgentMove
    shadow: AgentMove
    best: Verdict | None  # what the best move leads to

    @property
    def ply(self) -> int:
        return len(self.moves) + 1

    @property
    def right(self) -> list[str] | None:
        """The agents whose move is no blunder, or None where the referee does not know."""
        if self.main.estimate:
            return [
                one.agent
                for one in (self.main, self.shadow)
                if one.estimate and one.estimate.fault != "mistake"
            ]
        if self.best is None:
            return None
        return [
            one.agent
            for one in (self.main, self.shadow)
            if one.truth and not one.truth.is_blunder([self.best])
        ]

    @property
    def heading(self) -> str:
        main, shadow = self.main, self.shadow
        return f"{main.agent} plays {main.move}, {shadow.agent} would play {shadow.move}"

    @property
    def ruling(self) -> str:
        """Who was right, in a sentence. It is empty in a game without a referee."""
        if not (referee := game_of(self.position).referee):
            return ""
        if (right := self.right) is None:
            return sentence(
                f"{referee.title} cannot say who was right: {referee.why_not_covered(self.position)}"
            )
        choices = self.main, self.shadow
        if estimates := [one.estimate.played for one in choices if one.estimate]:
            who = ("both made a mistake", f"{''.join(right)} was right", "neither made a mistake")[len(right)]
            figures = " and ".join(f"{estimated_percent(one.chances)} after {one.move}" for one in estimates)
            if not right and self.main.estimate:
                figures += f", against {estimated_percent(self.main.estimate.best.chances)} at best"
            return f"By the referee's estimate, {who}: winning chances are {figures}."
        who = (
            f"{right[0]} was right"
            if len(right) == 1
            else "both were right"
            if right
            else "neither was right"
        )
        if len(right) == 2 and not all(
            one and one.proven for one in (self.main.truth, self.shadow.truth, self.best)
        ):
            who = "neither is proven wrong"
        elif self.best and self.best.at_most < 0:
            who = "the game was lost either way"
        truths = " and ".join(f"{one.move} is a {one.truth}" for one in choices)
        return f"By {referee.title}, {who}: {truths}" + (
            "." if right else f", where the best move is a {self.best}."
        )

    def to_dict(self) -> dict[str, Any]:
        game = game_of(self.position)

        def described(choice: AgentMove) -> dict[str, Any]:
            truth = choice.truth and choice.truth._asdict()
            return {
                "agent": choice.agent,
                "move": choice.move,
                game.referee.source if game.referee else "referee": truth,
                "chances": choice.estimate and round(choice.estimate.played.chances, 4),
                "explanation": choice.explanation.to_dict(),
            }

        return {
            "game": self.game,
            "ply": self.ply,
            game.position_column: game.describe(self.position),
            "sharpness": self.sharpness,
            "main": described(self.main),
            "shadow": described(self.shadow),
            "right": self.right,
            "ruling": self.ruling,
        }


def sharpest(
    plan: Plan, games: list[Row], positions: Iterable[Shadowed], measures: pd.DataFrame, count: int
) -> list[Disagreement]:
    """Pick the sharpest disagreements. Each pair has one before any has a second, and no board comes twice."""
    differing = measures.dropna(subset="sharpness")
    if len(plan.entrants) > 1:
        differing = differing[differing["main"] != differing["shadow"]]
    ranked = differing.sort_values("sharpness", ascending=False, kind="stable")
    pair = np.sort(ranked[["main", "shadow"]].to_numpy(), axis=1)
    ranked = ranked.iloc[np.argsort(ranked.groupby(list(pair.T)).cumcount().to_numpy(), kind="stable")]

    picked: dict[str, tuple[Any, list[str], State]] = {}
    for row in ranked.itertuples():
        if len(picked) == count:
            break
        moves = games[row.main * plan.games + row.game - 1]["moves"].split()[: row.ply - 1]
        *_, position = replay(plan.start, moves)
        picked.setdefault(plan.game.key(position), (row, moves, position))

    wanted = {(row.main, row.game, row.ply) for row, _, _ in picked.values()}
    logged = {at[:3]: at for at in positions if at[:3] in wanted}
    found, referee = [], plan.game.referee
    for row, moves, position in picked.values():
        at = logged[row.main, row.game, row.ply]
        verdicts = referee.judge(position) if referee and referee.covers(position) else {}
        truths = {str(move): verdict for move, verdict in verdicts.items()}
        main = _choice(plan.entrants[row.main], position, at.played, truths)
        shadow = _choice(plan.entrants[row.shadow], position, at.shadows[row.shadow], truths)
        best = max(truths.values(), key=lambda truth: truth.merit, default=None)
        found.append(
            Disagreement(row.game, tuple(moves), position, round(row.sharpness, 6), main, shadow, best)
        )
    return found


def _choice(entrant: Entrant, position: Any, row: Row, truths: dict[str, Verdict]) -> AgentMove:
    decision = _decision(entrant.agent, position, row)
    explanation = why(
        position, agent=entrant.agent, seed=int(row["seed"]), decision=decision, study=None, budget=0
    )
    referee = game_of(position).referee
    estimate = None
    if referee and not truths and not referee.why_silent(position):
        estimate = referee.estimate(position, decision.move)
    return AgentMove(entrant.name, row["move"], truths.get(row["move"]), explanation, estimate)


def _decision(player: Agent, position: State, row: Row) -> Decision:
    """Run a built-in search again, for its lines and proofs. Any other agent might not answer the same twice."""
    if isinstance(player, BudgetedAgent):
        return player.decide(position, int(row["seed"]))
    figures = zip(position.legal_moves(), json.loads(row["visits"]), json.loads(row["values"]), strict=True)
    candidates = tuple(Candidate(move, visits, value, (str(move),)) for move, visits, value in figures)
    return Decision(position.parse_move(row["move"]), candidates)
