import pickle
import subprocess
import sys
from pathlib import Path
from random import Random

import cloudpickle
import pytest

pyspiel = pytest.importorskip("pyspiel")

from mining.views import view_log  # noqa: E402
from whymove.agents.openspiel.alphabeta import AlphaBetaAgent  # noqa: E402
from whymove.agents.openspiel.montecarlo import HybridAgent, UctAgent  # noqa: E402
from whymove.agents.openspiel.rollouts import Rollouts  # noqa: E402
from whymove.agents.openspiel.simple import FlatAgent, GreedyAgent  # noqa: E402
from whymove.games import facts, game_named, registry  # noqa: E402
from whymove.games.lookahead import prove_moves  # noqa: E402
from whymove.games.openspiel import OpenSpielGame  # noqa: E402
from whymove.games.openspiel.loading import games_in_scope  # noqa: E402
from whymove.records.movetable import move_table  # noqa: E402
from whymove_base.state import AmbiguousMoveError  # noqa: E402

TAKE_AWAY = Path(__file__).parents[3] / "examples" / "take_away.py"
AGENTS = UctAgent(3), HybridAgent(3, 1, 2), AlphaBetaAgent(2, 500), FlatAgent(2), GreedyAgent()
SMALL = "tic_tac_toe", "nim", "dots_and_boxes", "mancala", "clobber", "connect_four"
COUNTING = """
from dataclasses import dataclass
from whymove.games import Game
from whymove_base.state import Outcome

@dataclass(frozen=True)
class Count:
    moves_played: tuple = ()
    rules = property(lambda self: Counting())
    side = property(lambda self: Counting.sides[len(self.moves_played) % 2])
    last_move = property(lambda self: self.moves_played[-1] if self.moves_played else None)
    def legal_moves(self): return [1, 2]
    def parse_move(self, move): return int(move)
    def play(self, move): return Count((*self.moves_played, int(move)))
    def outcome(self):
        return Outcome(Counting().other(self.side), "seven") if sum(self.moves_played) >= 7 else None

class Counting(Game):
    name, sides = "nim", ("odd", "even")
    def initial_state(self): return Count()
"""


@pytest.fixture(autouse=True)
def no_game_is_remembered(monkeypatch):
    monkeypatch.setattr(registry, "_given", {})


def random_game(game, seed=0, plies=10_000):
    rng, positions = Random(seed), [game.initial_state()]
    while not positions[-1].outcome() and len(positions) <= plies:
        positions.append(positions[-1].play(rng.choice(positions[-1].legal_moves())))
    return positions


def winner(position, depth):
    """Who wins by force within `depth` plies, by plain minimax."""
    if outcome := position.outcome():
        return outcome.winner
    winners = {winner(position.play(move), depth - 1) for move in position.legal_moves()} if depth else {None}
    return position.side if position.side in winners else None if None in winners else winners.pop()


def in_another_process(thing, code, folder):
    script = f"import pickle, sys\nthing = pickle.load(sys.stdin.buffer)\n{code}"
    path = f"import sys; sys.path.insert(0, {str(TAKE_AWAY.parents[1])!r})\n"
    command = [sys.executable, "-c", path + script]
    done = subprocess.run(command, input=cloudpickle.dumps(thing), capture_output=True, cwd=folder)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().strip()


def test_31_games_are_in_scope():
    assert len(games_in_scope()) == 31


@pytest.mark.parametrize("name", games_in_scope())
def test_every_game_for_a_few_plies(name, capfd):
    game = game_named(name)
    positions = random_game(game, plies=4)
    last, state = positions[-1], game.spiel.new_initial_state()
    assert (game.name, game.fingerprint, positions[0].side) == (name, "", game.sides[0])
    spelt = []
    for position, move in zip(positions, last.moves_played, strict=False):
        assert [option.number for option in position.legal_moves()] == state.legal_actions()
        assert len(set(position.legal_moves())) == len(state.legal_actions())
        spelt.append(state.action_to_string(move.number))
        assert len(move.split()) == 1
        assert position.parse_move(f"#{move.number}") == position.parse_move(spelt[-1]) == move
        state.apply_action(move.number)
    for text in game.describe(last), " ".join(spelt), ", ".join(spelt):
        assert game.start(text) == last
    assert {pickle.loads(pickle.dumps(last))} == {last} != {positions[-2]}
    assert "\x1b" not in game.text(last) + game.svg(last)

    table = game.add_facts(move_table(game, game.rows(1, positions[:3])))
    actions = table["column"] - 1 if name == "connect_four" else table["action"]
    assert actions.tolist() == state.history()[:2]
    assert {phrase.fact for phrases in game.vocabulary() for phrase in phrases} <= set(table)
    for agent in AGENTS:
        decision = agent.decide(positions[2], 1)
        assert [option.move for option in decision.candidates] == positions[2].legal_moves()
        assert game.read_moves(positions[2], decision.chosen.line)[1].last_move == decision.move
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", games_in_scope())
def test_a_whole_game_reads_back_and_has_openspiels_winner(name):
    game = game_named(name)
    last = random_game(game, plies=300)[-1]
    assert game.start(game.describe(last)) == last
    score = last.state.returns()[game.spiel.new_initial_state().current_player()]
    assert game.result(last.outcome()) == (
        {1: "1-0", 0: "1/2-1/2", -1: "0-1"}[score] if last.outcome() else "*"
    )


def test_names_are_canonical():
    assert game_named(" Hex( swap = False, board_size=5 )").name == "hex(board_size=5)"
    assert game_named("hex(board_size=11)") == game_named("hex")
    assert game_named("hex(board_size=5,num_cols=11)").name == "hex(board_size=5,num_cols=11)"
    assert game_named("checkers").family == "openspiel" != game_named("english").family


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("conect_four", "such as connect_four"),
        ("kuhn_poker", "hidden information"),
        ("backgammon", "has chance"),
        ("matrix_rps", "not played in turns"),
        ("efg_game(filename=x)", "another game or a file"),
        ("chinese_checkers(players=3)", "not for two players"),
        ("chess(chess960=true)", "has chance"),
        ("hex(size=5)", "its parameters are board_size"),
        ("hex(board_size=x)", "a whole number"),
        ("hex(board_size=5", "write parameters as in"),
        ("hex(board_size=-1)", "from 0 to 100"),
        ("hex(board_size=0)", "cannot be played"),
        ("connect_four(rows=0)", "cannot be played"),
        ("go(board_size=40)", "up to 19"),
        ("missing.py", "No such file"),
    ],
)
def test_a_refusal_is_one_line(name, reason, capfd):
    with pytest.raises(ValueError, match=reason) as raised:
        game_named(name)
    assert "\n" not in str(raised.value)
    assert capfd.readouterr().err == ""


def test_without_openspiel_checkers_works_and_other_games_name_the_extra(tmp_path):
    code = """
sys.modules["pyspiel"] = None
from whymove.games import game_named
game_named("english").start()
try: game_named("hex")
except ValueError as error: print(error)"""
    assert ".[games]" in in_another_process(None, code, tmp_path)


def test_letter_case_and_numbers_are_read_only_where_they_are_clear():
    position = game_named("chess").start(
        "b4 c5 Bb2 c4 a3 c3 a4 a5 Ra3 h6 d3 b5 e3 h5 Be2 h4 Bf3 h3 Bd5 Nc6 d4 Ba6 axb5 g6"
    )
    assert position.parse_move("bxc6") == "bxc6" != position.parse_move("Bxc6")
    assert position.parse_move("NF3") == "Nf3"
    with pytest.raises(AmbiguousMoveError):
        position.parse_move("BXC6")


def test_a_long_game_keeps_few_states():
    game = game_named("cursor_go(max_cursor_moves=10000)")
    positions = [game.initial_state()]
    for _ in range(5000):
        positions.append(positions[-1].play("Down" if len(positions) % 2 else "Up"))
    assert sum(position._state is not None for position in positions) < 1400
    numbers = [move.number for move in positions[-1].moves_played]
    assert positions[1001].state.history() == numbers[:1001]
    assert len(pickle.dumps(positions)) < 100 * len(positions)
    assert pickle.loads(pickle.dumps(positions[-1])) == positions[-1]


def test_a_python_game_travels_with_its_code(tmp_path):
    file = tmp_path / "mine.py"
    file.write_bytes(TAKE_AWAY.read_text().replace("\n", "\r\n").encode("utf-16"))
    game = game_named(f"{file}(stones=6)")
    assert (game.name, game.fingerprint) == ("mine.py(stones=6)", game_named(TAKE_AWAY).fingerprint)
    file.unlink()
    assert game_named(game.name, trusted=False) is game
    code = (
        "print(*(agent.decide(thing[0]).move for agent in thing[1:]), thing[0].rules.facts(thing[:1]).counts)"
    )
    asked = game.start(), UctAgent(), HybridAgent(), AlphaBetaAgent()
    assert in_another_process(asked, code, tmp_path) == "take_2 take_2 take_2 [3]"


def test_a_subclass_of_game_is_played_by_openspiels_searches(tmp_path):
    (file := tmp_path / "seven.py").write_text(COUNTING)
    game = game_named(file)
    assert (game.name, len(game.fingerprint)) == ("seven.py", 16)
    file.unlink()
    code = "print(*(agent.decide(thing[0]).move for agent in thing[1:]), thing[0].rules)"
    asked = game.start("2"), UctAgent(), HybridAgent(), AlphaBetaAgent()
    assert in_another_process(asked, code, tmp_path) == "2 2 2 seven.py"


def test_an_untrusted_name_runs_no_file(tmp_path):
    (file := tmp_path / "game.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with pytest.raises(ValueError, match="runs only if you give its file"):
        game_named(str(file), trusted=False)
    assert not (tmp_path / "ran").exists()
    with pytest.raises(ValueError, match="must define one subclass"):
        game_named(str(file))
    assert (tmp_path / "ran").exists()


def test_a_broken_game_names_its_line(tmp_path):
    (file := tmp_path / "broken.py").write_text(TAKE_AWAY.read_text().replace("- action - 1", "- actoin"))
    with pytest.raises(ValueError, match=r"broken.py, line \d+: a random game failed: NameError"):
        game_named(file)


@pytest.mark.parametrize("name", SMALL)
def test_facts_agree_with_plain_minimax(name):
    game = OpenSpielGame(name)
    positions = [position for seed in range(4) for position in random_game(game, seed)[:-1]]
    found = game.facts(positions).facts
    plain = facts.LookaheadFacts().of(positions).facts
    assert all((found[fact] == plain[fact]).all() for fact in plain)
    moves = [(position, position.play(move)) for position in positions for move in position.legal_moves()]
    for index, (before, after) in enumerate(moves):
        player = before.state.current_player()
        seen = zip(
            before.state.observation_tensor(player), after.state.observation_tensor(player), strict=True
        )
        expected = {
            "wins": winner(after, 1) == before.side,
            "loses": winner(after, 1) == game.other(before.side),
            "mobility": len(after.state.legal_actions()),
            "moves_again": after.state.current_player() == player,
            "changes": sum(old != new for old, new in seen),
        }
        assert {fact: found[fact][index] for fact in expected} == expected
    assert found["wins"].any() or found["loses"].any()


def test_a_block_is_found_on_a_large_board():
    game = game_named("gomoku")
    position = game.start("7,3 7,2 7,4 0,0 7,5 0,5 7,6")
    found = game.facts([position]).facts
    assert [position.legal_moves()[index] for index in found["blocks"].nonzero()[0]] == ["7,7"]
    assert found["loses"].sum() == len(position.legal_moves()) - 1


def test_events_and_views():
    game = OpenSpielGame("connect_four")
    positions = game.read_moves(game.start(), "0 1 0 1 0 0 6 1 6 5 5 1")
    table = game.add_facts(move_table(game, game.rows(1, positions)))
    assert table["ply"][table["blunder"]].tolist() == [9, 11]
    events = game.events(table.assign(own=table["side"] == "first")).sort_index(kind="stable")
    assert events.tolist() == ["enemy: block", "allow a win", "enemy: miss a win", "allow a win"]
    assert all(view_log(table, view, "first", game.sides).lengths.sum() for view in game.views().values())
    assert game.choices(table) is game.choices(table.copy())
    with pytest.raises(ValueError, match="game 1, ply 3: the ply before it is missing"):
        game.add_facts(table.drop(index=1))


@pytest.mark.parametrize("name", SMALL)
def test_proofs_are_sound(name):
    game, proofs = game_named(name), 0
    for seed in range(3):
        for position in random_game(game, seed)[-5:-1]:
            for move, proof in prove_moves(position, 10**6, 3)[0].items():
                expected = {"win": position.side, "loss": game.other(position.side), "draw": None}[
                    proof.result
                ]
                assert winner(position.play(move), 2) == expected
            for agent in UctAgent(60), HybridAgent(40), AlphaBetaAgent(4), GreedyAgent():
                decision = agent.decide(position, seed)
                assert decision == agent.decide(position, seed)
                for option in decision.candidates:
                    end = game.read_moves(position, option.line)[-1]
                    if option.proof in ("win", "loss"):
                        side = position.side if option.proof == "win" else game.other(position.side)
                        assert end.outcome().winner == side
                        assert option.value == (1 if option.proof == "win" else -1)
                        assert (
                            option.plies > 5 or winner(position.play(option.move), option.plies - 1) == side
                        )
                        proofs += 1
                    elif option.proof:
                        assert winner(position.play(option.move), 9) is None
    assert proofs


@pytest.mark.parametrize("agent", [UctAgent(), HybridAgent(), AlphaBetaAgent(3), FlatAgent()])
def test_agents_mate_in_a_game_that_player_1_begins(agent):
    decision = agent.decide(game_named("chess").start("f3 e5 g4"))
    assert (decision.move, decision.chosen.value) == ("Qh4#", 1)


@pytest.mark.parametrize("name", ["connect_four", "tic_tac_toe"])
@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_a_rollout_plays_a_move_that_minimax_would(name, depth):
    game = game_named(name)
    for position in [position for seed in range(3) for position in random_game(game, seed)[-5:-1]]:
        worth = {position.side: 1, None: 0, game.other(position.side): -1}
        scores = {
            move.number: worth[winner(position.play(move), depth - 1)] for move in position.legal_moves()
        }
        state = position.state
        reached, _ = Rollouts(game.spiel, Random(0), depth=depth).step(state, state.current_player())
        assert scores[reached.history()[-1]] == max(scores.values())


@pytest.mark.parametrize("kind", [UctAgent, HybridAgent, AlphaBetaAgent, FlatAgent])
@pytest.mark.parametrize("budget", [1, 20, 200])
def test_calls_are_counted_exactly(kind, budget, monkeypatch):
    game, calls = game_named(f"{TAKE_AWAY}(stones=60)"), []
    heap = game.script.module().Heap
    apply = heap._apply_action
    monkeypatch.setattr(
        heap, "_apply_action", lambda state, action: (calls.append(action), apply(state, action))
    )
    monkeypatch.setattr("whymove.agents.openspiel.tree.line_of", lambda *_: ())  # naming a line is no search
    decision = kind(budget=budget).decide(game.start())
    assert budget - 5 <= len(calls) == decision.calls <= budget


@pytest.mark.parametrize("agent", [UctAgent(50), HybridAgent(50)])
def test_the_tree_is_the_one_behind_the_decision(agent):
    position = game_named("connect_four").start("3")
    decision, root = agent.decide(position, 7), agent.decide_with_tree(position, 7).tree
    figures = {str(option.move): (option.visits, option.value) for option in decision.candidates}
    assert figures == {node.move: (node.visits, node.value) for node in root.children}
    assert root.visits == decision.iterations == 50
    again, allowed = agent.search_again(position, "1", 7, 30)
    assert (str(again.move), again.visits, allowed) == ("1", 30, 30)
