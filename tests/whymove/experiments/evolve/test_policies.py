import json
import pickle
from collections import Counter
from itertools import product
from math import exp
from pathlib import Path
from random import Random

import numpy as np
import pytest

import whymove
from checkers.facts import INTENTS, facts_of
from checkers.position import Position
from whymove.agents.evolved.agents import EXAMPLES
from whymove.agents.evolved.policy import AIMS, Policy, list_aims, workspace
from whymove.common.seeds import child_seed
from whymove.experiments.evolve.batch import Match
from whymove.runs.play import play_game
from whymove_base.state import replay

RANDOM = whymove.agent("random")


def aims_of(position):
    work = workspace()
    count = list_aims(position.board, position.rules.must_capture, work)
    by_code = dict(zip(work.moves[:count], work.aims[:count], strict=True))
    return {move: AIMS[by_code[move.code]] for move in position.legal_moves()}


def is_bait(position, move):
    facts, after = facts_of(position)[move], position.play(move)
    answers = [after.play(reply).legal_moves() for reply in after.legal_moves() if reply.captured]
    recaptures = answers and all(moves and moves[0].captured for moves in answers)
    return bool(not move.captured and recaptures and (facts.wins or (facts.gain > 0 and not facts.loses)))


def scrambled_controller(seed):
    """Every row matters, as it seldom does in an evolved one."""
    random, saved = Random(seed), json.loads((EXAMPLES / "fsm.json").read_text())
    for row in saved["table"]:
        row |= {
            "intent": random.choice(["wait", "approach", "threaten"]),
            "next": random.choice(saved["states"]),
        }
    Path("scrambled.json").write_text(json.dumps(saved))
    return whymove.agent("scrambled.json")


def test_a_two_for_one_shot_is_bait_and_an_even_trade_is_not():
    for fen, aim in ("B:W20,32:B2,4,7,8,11,12", "trade"), ("B:W19,20,32:B2,4,7,8,11,12", "bait"):
        position = Position.from_fen(fen)
        assert aims_of(position)[position.parse_move("11-16")] == aim


def test_aims_agree_with_the_tactical_facts():
    seen = Counter()
    for seed in range(12):
        game = play_game(
            Position.start("6v6" if seed % 3 == 0 else "3v3"), whymove.agent("fsm"), RANDOM, seed
        )
        for position in game.positions[:-1]:
            for move, aim in aims_of(position).items():
                facts, after = facts_of(position)[move], position.play(move)
                expected = "bait" if is_bait(position, move) else INTENTS[facts.intent]
                if not (facts.offers or facts.captures or facts.crowns):
                    futures = map(after.play, after.legal_moves())
                    expected = "lure" if any("bait" in aims_of(one).values() for one in futures) else expected
                assert aim == expected, (position, move)
                seen[aim] += 1
    assert set(seen) == set(AIMS)


@pytest.mark.parametrize("seed", range(3))
def test_a_controller_does_what_its_file_says(seed):
    player = scrambled_controller(seed)
    saved, beliefs = player.saved, set()
    rows = {(row.state, row.enemy, row.belief): row for row in saved.table}
    for side, start in product((0, 1), ("3v3", "6v6")):
        positions = play_game(Position.start(start), *(player, RANDOM)[:: 1 - 2 * side], seed).positions
        state, belief, signs = saved.states[0], saved.belief, []
        for ply in range(side, len(positions) - 1, 2):
            position, enemy = positions[ply], "wait"
            if ply:
                enemy = INTENTS[facts_of(positions[ply - 1])[position.last_move].intent]
                signs.append("retreat" if enemy in ("crown", "escape", "wait") else "attack")
                belief = signs[-1] if signs[-2:] == [signs[-1]] * 2 else belief
            row, aims = rows[state, enemy, belief], aims_of(position)
            expected = next(aim for aim in (row.intent, *saved.fallback) if aim in aims.values())
            assert aims[positions[ply + 1].last_move] == expected
            state = row.next
            beliefs.add(belief)
    assert beliefs == {"attack", "retreat"}


@pytest.mark.parametrize(
    ("start", "rules"), [("3v3", "english"), ("6v6", "paper"), ("W:WK29,K30:BK3,K4", "english")]
)
def test_compiled_games_are_those_of_the_game_runner(start, rules):
    start, controller = Position.start(start, rules), scrambled_controller(0)
    utility = whymove.agent("utility:temperature=3")
    for seed, (one, other) in enumerate(
        [(controller, utility), (utility, controller), (controller, controller)] * 2
    ):
        seeds, number = np.array([child_seed(seed, ply) for ply in range(1, 1000)]), seed // 3
        match = Match(one.policy, other.policy, start, seeds - number)
        red, white = (one, other) if match.side(number) == "red" else (other, one)
        game = play_game(start, red, white, seed)
        assert match.moves(number) == tuple(str(turn.decision.move) for turn in game.turns)
        score = {match.side(number): 1, None: 0.5}.get(game.outcome.winner, 0)
        assert match.tallies(2)["score"][number] == score


def test_compiled_random_play_is_uniform_and_ends_where_the_rules_say():
    start = Position.start("W:WK29,K30:BK3,K4")
    match = Match.of(Policy(), Policy(), start, 0)
    openings = Counter(match.moves(game)[0] for game in range(900))
    assert len(openings) == 3 and all(250 < times < 350 for times in openings.values())
    games = [replay(start, match.moves(game)) for game in range(60)]
    assert not any(position.outcome() for positions in games for position in positions[:-1])
    assert {positions[-1].outcome().reason for positions in games} >= {"no pieces", "repetition", "40 moves"}


@pytest.mark.parametrize("temperature", [0, 1, 4])
def test_moves_are_picked_by_the_softmax_of_their_utilities(temperature):
    Path("u.json").write_text('{"kind": "utility", "weights": {"on_edge": 2}}')
    player, position = whymove.agent(f"u.json:temperature={temperature}"), Position.start("12v12")
    on_edge = [move for move, facts in facts_of(position).items() if facts.centre == 0]
    odds = len(on_edge) * exp(2 / max(temperature, 0.01))
    share = np.mean([player.decide(position, seed).move in on_edge for seed in range(1500)])
    assert share == pytest.approx(odds / (odds + 7 - len(on_edge)), abs=0.035)


def test_an_agent_and_a_position_travel_without_the_file():
    player = scrambled_controller(1)
    game = play_game(Position.start(), player, RANDOM, 3)
    Path("scrambled.json").unlink()
    copy, positions = pickle.loads(pickle.dumps((player, game.positions)))
    for position, turn in zip(positions[:-1:2], game.turns[::2], strict=True):
        assert copy.decide(position, turn.seed) == turn.decision
