"""What would change the agent's mind: the least edit that makes it play the rival, and the pieces that it needs.

Short searches rank the edits, and only the agent's own decisions confirm one. Those are made under seeds with which
it plays its move in the position as it is, so the seed is never what differs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter

from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.changes import Change, Counterfactual, Saliency
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.experiments import Experimenter
from whymove.analysis.explain.nearby import NewTactics, edits_keeping, without_history
from whymove.games import Game
from whymove.games.edits import Edit
from whymove_base.state import Move, State, replay

SEEDS, SALIENCY_SEEDS = 4, 3  # under which a change of mind must show
MOST_SHADED = 2

_RANKED = 20  # the edits that may become a counterfactual, of the quiet ones and of the others
_SHORT = 1 / 40  # of the agent's iterations, for each move of an edit that is ranked
# The most calls of the agent, for each step.
_CONTROL_CALLS, _QUIET_CALLS, _TACTICAL_CALLS, _SALIENCY_CALLS = SEEDS + 1, 8, 6, 8


def changes(evidence: Evidence, move: Move, rival: Move) -> list[Claim]:
    """The claims `counterfactual` and `saliency`, as far as they are confirmed. A loose choice gets neither.

    Saliency and trivial changes are details, so only an answer with details pays for them.
    """
    game, position, experimenter = evidence.game, evidence.position, evidence.experimenter
    if not (trials := _control(experimenter, without_history(game, position), str(move))):
        return []
    edits = list(edits_keeping(game, position, move, rival))
    choice = _Choice(game, position, str(move), str(rival), experimenter, trials)
    claims = (
        choice.counterfactual(edits, evidence.details),
        choice.saliency(edits) if evidence.details else None,
    )
    return [claim for claim in claims if claim]


def _control(experimenter: Experimenter, position: State, move: str) -> list[int]:
    """`SEEDS` trials in which the agent plays the move in the unedited position, or none if two others do not."""
    trials: list[int] = []
    with experimenter.budget(_CONTROL_CALLS, share=0.3):
        for trial in range(1, _CONTROL_CALLS + 1):
            if str(experimenter.ask(position, trial).move) == move:
                trials.append(trial)
            if len(trials) == SEEDS:
                return trials
    return []


@dataclass(frozen=True)
class _Choice:
    game: Game
    position: State
    move: str
    rival: str
    experimenter: Experimenter
    trials: Sequence[int]

    def counterfactual(self, edits: Sequence[Edit], or_trivial: bool) -> Counterfactual | None:
        """An edit that makes a new tactic is taken only if no quiet one is found."""
        tactics = NewTactics(self.game, self.position, self.move, self.rival)
        quiet = [edit for edit in edits if not tactics.made_by(edit)]
        tactical = [edit for edit in edits if or_trivial and edit not in quiet]
        edit = self._least(quiet, _QUIET_CALLS) or self._least(tactical, _TACTICAL_CALLS)
        if not edit:
            return None
        tactic = tactics.made_by(edit)
        return Counterfactual(
            move=self.move,
            rival=self.rival,
            change=Change.of(self.game, edit),
            seeds=tuple(map(self.experimenter.seed_of, self.trials)),
            tactic=tactic,
            ends_game=replay(edit.position, tactic)[-1].outcome() is not None,
        )

    def saliency(self, edits: Sequence[Edit]) -> Saliency | None:
        removals = [edit for edit in edits if edit.removes]
        trials, needed = self.trials[:SALIENCY_SEEDS], list[Edit]()
        with self.experimenter.budget(_SALIENCY_CALLS):
            for edit in sorted(removals, key=self._lead):
                if len(needed) < MOST_SHADED and all(
                    self._plays(edit, trial) != self.move for trial in trials
                ):
                    needed.append(edit)
        if not needed:
            return None
        return Saliency(
            move=self.move,
            changes=tuple(Change.of(self.game, edit) for edit in needed),
            pieces=tuple(edit.removes for edit in needed),
            seeds=tuple(map(self.experimenter.seed_of, trials)),
        )

    def _least(self, edits: Sequence[Edit], calls: int) -> Edit | None:
        """The first edit that makes the agent play the rival in every trial. Small, promising ones go first."""
        with self.experimenter.budget(calls, share=0.6):
            for edit in islice(self._promising(sorted(edits[:_RANKED], key=attrgetter("size"))), calls):
                # Many edits favour a third move above both, and a quick search shows most of them.
                if self.experimenter.glance(edit.position) not in (None, self.move, self.rival):
                    continue
                if all(self._plays(edit, trial) == self.rival for trial in self.trials):
                    return edit
        return None

    def _promising(self, edits: Sequence[Edit]) -> Iterator[Edit]:
        """First those in which short searches favour the rival, as they are found, and then the closest of the rest."""
        leads: dict[Edit, float] = {}
        for edit in edits:
            if (lead := self._lead(edit)) < 0:
                yield edit
            else:
                leads[edit] = lead
        yield from sorted(leads, key=leads.__getitem__)

    def _lead(self, edit: Edit) -> float:
        """How far short searches put the move above the rival. It is 0 for an agent that cannot make them."""
        own, other = (self.experimenter.rate(edit.position, move, _SHORT) for move in (self.move, self.rival))
        return own - other

    def _plays(self, edit: Edit, trial: int) -> str:
        return str(self.experimenter.ask(edit.position, trial).move)
