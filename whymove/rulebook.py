"""Mining an agent's decision rules from its games, and testing them on games that were held out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from checkers.facts import words
from checkers.position import Position
from checkers.rules import ENGLISH, Rules, rules_named
from checkers.tables.bulk import probe_board_moves
from mining.log import held_out_mask
from mining.rules import Rulebook, Term
from mining.rules.learning import Vocabulary, mine_rules
from mining.views import RESULTS, Labeller, View, events_of, outcomes_of, view_named
from search.agent import Agent
from whymove.agents import agent
from whymove.features import Choices, add_features
from whymove.games import child_seed
from whymove.movetable import replay

MAX_GAMES = 1000
_ENDING = f"({'|'.join(RESULTS)})( by |$)"  # such an activity is no move, so no rule explains it
_NOTED_RULES = 2  # for each activity
_NOTED_SHARE = 0.15


def _term_and_opposite(phrase: words.Phrase) -> tuple[Term, Term]:
    test, value = ("<=", phrase.value - 1) if phrase.test == ">=" else (">=", phrase.value + 1)
    return Term(phrase.words, phrase.fact, phrase.test, phrase.value), Term(
        phrase.opposite, phrase.fact, test, value
    )


def _vocabulary() -> Vocabulary:
    return Vocabulary(
        tests=[_term_and_opposite(phrase) for phrase in words.OF_MOVES],
        rankings=[
            Term(getattr(measure, end), measure.fact, end)
            for measure in words.MEASURES
            for end in ("most", "least")
        ],
        situations=[term for phrase in words.OF_POSITIONS for term in _term_and_opposite(phrase)],
    )


@dataclass(frozen=True, eq=False, repr=False)
class RuleReport:
    rulebook: Rulebook  # mined from the games that are not held out
    moves: pd.DataFrame
    choices: Choices
    agents: Mapping[str, str | Agent | None]
    held_out: np.ndarray  # for each row of `moves`
    replays: int

    def __repr__(self) -> str:
        return str(self.rulebook)

    @cached_property
    def _studied(self) -> np.ndarray:
        return self.moves["side"].isin(list(self.agents)).to_numpy()

    @cached_property
    def _ruling(self) -> tuple[np.ndarray, np.ndarray]:
        return self.rulebook.deciding(self.choices.decisions)

    @cached_property
    def comparison(self) -> list[dict[str, Any]]:
        """For each player, on the held-out decisions with a choice: how often it picks the agent's move, and
        how often it throws the result away in the `critical` ones, where a move can. None where unknown."""
        decisions = self.choices.decisions
        tested = self.held_out & self._studied & (decisions.counts > 1)
        positions = dict(self._positions(tested))
        again, replayed = self._second_choices(positions)
        throws = _throws_result_away(self.choices, tested)
        critical = decisions.total(throws) > 0

        def row(player: str, merit: np.ndarray, among: np.ndarray) -> dict[str, Any]:
            chances = decisions.chances(merit)
            return {
                "player": player,
                "decisions": int(among.sum()),
                "agreement": _mean(chances[self.choices.played][among]),
                "critical": int((among & critical).sum()),
                "thrown_away": _mean(decisions.total(chances * throws)[among & critical]),
            }

        return [
            row("rules", self._ruling[0], tested),
            row("random move", np.zeros(len(throws)), tested),
            row("paper's rule", self._logged_rewards(positions), tested),
            row("agent, another seed", again, replayed),
        ]

    def _positions(self, wanted: np.ndarray) -> Iterator[tuple[int, Position]]:
        """The wanted rows' positions, with their piece ids and history."""
        fens, played = self.moves["fen"].to_numpy(), self.moves["move"].to_numpy()
        for rows in self.moves.groupby("game", sort=False).indices.values():
            if wanted[rows].any():
                positions = replay(
                    Position.from_fen(fens[rows[0]], self.choices.boards.rules), played[rows[:-1]]
                )
                yield from (
                    (int(row), position) for row, position in zip(rows, positions, strict=True) if wanted[row]
                )

    def _option(self, row: int, code: int) -> int:
        first, end = self.choices.decisions.offsets[row : row + 2]
        return first + self.choices.codes[first:end].tolist().index(code)

    def _second_choices(self, positions: dict[int, Position]) -> tuple[np.ndarray, np.ndarray]:
        """The moves that the agent picks under another seed, and the sample of rows in which it was asked."""
        players = {side: agent(spec) for side, spec in self.agents.items() if spec}
        rows = [
            row for row, position in positions.items() if position.side in players and not position.outcome()
        ]
        again, asked = np.zeros(len(self.choices.codes), bool), np.zeros(len(self.moves), bool)
        for row in sorted(np.random.default_rng(0).permutation(rows)[: self.replays].tolist()):
            move = players[positions[row].side].decide(positions[row], child_seed(row, "again")).move
            again[self._option(row, move.code)] = asked[row] = True
        return again, asked

    def _logged_rewards(self, positions: dict[int, Position]) -> np.ndarray:
        """Each move's best reward as a logged reply to the enemy's last move. Frequency breaks ties."""
        reply = ["side", "enemy_piece", "enemy_direction", "piece", "direction"]
        logged = self.moves[~self.held_out].groupby(reply)["reward"].agg(["max", "size"])
        merits = (logged["max"] * len(self.moves) + logged["size"]).to_dict()
        merit = np.zeros(len(self.choices.codes), np.int64)
        for row, position in positions.items():
            last = position.last_move
            cue = (position.side, last.piece, last.direction) if last else (position.side, 0, "")
            for move in position.legal_moves():
                merit[self._option(row, move.code)] = merits.get((*cue, move.piece, move.direction), 0)
        return merit

    @cached_property
    def _features(self) -> pd.DataFrame:
        return add_features(self.moves, self.choices.boards.rules)

    def notes(self, view: str | View | Labeller, side: str = "red") -> dict[str, list[str]]:
        """For each activity of a view, the rules that most often single out its moves, and how often."""
        labels = events_of(self._features if view_named(view).needs_facts else self.moves, view, side)
        if not isinstance(labels, pd.Series):
            raise ValueError("rules can be attached only to a view that gives an activity for each row")
        left, deciding = (values[self.choices.played] for values in self._ruling)
        reasons = np.array(
            [*(f"Rule {number}. {rule}" for number, rule in enumerate(self.rulebook.rules, 1)), ""]
        )
        reason = np.where(
            self.choices.decisions.counts == 1, "The move is forced.", reasons[np.where(left, deciding, -1)]
        )
        labels = labels[self._studied[labels.index] & ~labels.astype(str).str.match(_ENDING)]
        notes = {}
        for activity, rows in labels.index.groupby(pd.Index(labels)).items():
            shares = pd.Series(reason[rows]).value_counts(normalize=True).drop("", errors="ignore")
            if lines := [f"{share:.0%}: {text}" for text, share in shares.items() if share >= _NOTED_SHARE]:
                notes[str(activity)] = lines[:_NOTED_RULES]
        return notes


def study_rules(
    moves: pd.DataFrame,
    rules: str | Rules = ENGLISH,
    agents: Mapping[str, str | Agent | None] | None = None,
    replays: int = 300,
) -> RuleReport:
    """Mine decision rules from four fifths of a move table's games, of which the first 1,000 are used.

    `agents` names the sides to learn from and who played them, or None if that is not known. By default both
    sides are learnt from. To find the ceiling, the agent makes up to `replays` held-out decisions again.
    """
    agents = dict.fromkeys(("red", "white")) if agents is None else agents
    if not agents or set(agents) - {"red", "white"}:
        raise ValueError(f"the sides are red and white, not {list(agents)}")
    choices = Choices.of(moves := _first_games(moves), rules_named(rules))
    game, names = pd.factorize(moves["game"])
    held_out = held_out_mask([str(name) for name in names])[game]
    is_white = moves["side"].eq("white").to_numpy()
    outcomes = np.where(is_white, outcomes_of(moves, "white"), outcomes_of(moves, "red"))
    learnt = ~held_out & moves["side"].isin(list(agents)).to_numpy()
    decisions, options = choices.decisions.select(learnt)
    rulebook = mine_rules(
        decisions,
        np.isin(np.flatnonzero(options), choices.played),
        _vocabulary(),
        (2 * game + is_white)[learnt],
        outcomes[learnt],
    )
    return RuleReport(rulebook, moves, choices, agents, held_out, replays)


def _first_games(moves: pd.DataFrame) -> pd.DataFrame:
    return (
        moves[pd.factorize(moves["game"])[0] < MAX_GAMES].reset_index(drop=True) if "game" in moves else moves
    )


def _throws_result_away(choices: Choices, rows: np.ndarray) -> np.ndarray:
    """Whether each move of these rows is worse than the best, by the tables. False where they say nothing."""
    results = np.zeros(len(choices.codes), np.int8)
    if choices.boards.rules == ENGLISH:
        verdicts = probe_board_moves(*choices.boards.boards[rows].T)
        # The tables list a board's moves in the order of the move generator, as `choices` does.
        results[np.isin(choices.decisions.owner, np.flatnonzero(rows)[verdicts.boards])] = verdicts.results
    return results < choices.decisions.highest(results)


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None
