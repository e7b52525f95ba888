"""The defaults of `Game` on a tiny game, and the same interface on checkers."""

from random import Random

import pytest

import whymove
from tests.tiny import MOVES, Heap, Stones, move_wins
from whymove.games import game_named, game_of
from whymove.games.lookahead import prove_moves
from whymove.records.movetable import move_table

GAMES = [Stones(), "english", "paper"]


def random_game(start, seed):
    rng, positions = Random(seed), [start]
    while not positions[-1].outcome():
        positions.append(positions[-1].play(rng.choice(positions[-1].legal_moves())))
    return positions


@pytest.mark.parametrize("rules", GAMES)
def test_a_position_knows_its_game_its_moves_and_its_name(rules):
    game = game_named(rules)
    positions = random_game(game.start(), 1)
    for ply, position in enumerate(positions):
        assert game_of(position) == game
        assert position.moves_played == tuple(after.last_move for after in positions[1 : ply + 1])
        assert game.key(game.start(game.describe(position))) == game.key(position)
    assert game.read_moves(positions[0], ", ".join(map(str, positions[-1].moves_played))) == positions


def test_the_moves_played_from_a_fen_with_white_to_move_keep_their_pieces():
    positions = random_game(whymove.Position.from_fen("W:W21,22,K30:B5,K9,12"), 3)
    assert positions[-1].moves_played == tuple(after.last_move for after in positions[1:])


@pytest.mark.parametrize("rules", GAMES)
def test_the_facts_of_a_move_table_are_those_of_its_positions(rules):
    game = game_named(rules)
    games = [random_game(game.start(), seed) for seed in range(3)]
    moves = move_table(game, (row for number, one in enumerate(games, 1) for row in game.rows(number, one)))
    choices, positions = game.choices(moves), [position for one in games for position in one[:-1]]
    order = [choices.index(row, move) for row, at in enumerate(positions) for move in at.legal_moves()]
    for name, values in game.facts(positions).facts.items():
        assert choices.decisions.facts[name][order].tolist() == values.tolist(), name
    featured = whymove.add_features(moves, game)
    for view in game.views():
        assert len(whymove.log_of(featured, view, rules=game)) <= len(games)
    endings = [trace[-1] for trace in whymove.log_of(featured, "milestones", rules=game).traces()]
    results = {game.sides[0]: "win", game.sides[1]: "loss", None: "draw"}
    assert endings == [results[one[-1].outcome().winner] for one in games]


@pytest.mark.parametrize("stones", range(1, 12))
def test_the_lookahead_proves_the_true_result_with_a_line_that_ends_the_game(stones):
    position = Heap(Stones(), stones, "south")
    proofs, _ = prove_moves(position, 100_000)
    assert list(proofs.keys() ^ set(position.legal_moves())) == []
    for move, (result, line) in proofs.items():
        assert result == ("win" if move_wins(stones, MOVES[move]) else "loss")
        winner = position.rules.read_moves(position, line)[-1].outcome().winner
        assert (winner == "south") == (result == "win")
