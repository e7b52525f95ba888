import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

import whymove
from benchmarks.planted import DEVELOPMENT, Planted, plain
from checkers.bitboard import row_and_column
from mining.behaviour import Sample
from whymove.games import game_named
from whymove.games.checkers.outlook import CLEARLY
from whymove.games.watcher import Watcher
from whymove_base.state import replay

SAMPLE = Path(__file__).parents[3] / "logs" / "sample"
FROZEN = Planted("frozen", "3v3", "random", DEVELOPMENT[0].allows, both_sides=False)


def played(agent, count=60, seed=0):
    """Its games, with no move to judge, since the referee is slow."""
    moves, own = agent.games(count, seed)
    return whymove.PlayerGames(game_named(agent.rules), moves, own, agent.name, blunder=np.zeros(len(own)))


def positions_of(games, start):
    return [
        position for _, rows in games.moves.groupby("game") for position in replay(start, rows["move"])[:-1]
    ]


@pytest.fixture(scope="module")
def frozen():
    return played(FROZEN)


def test_a_planted_habit_is_stated_with_its_true_count_and_examples(frozen):
    found = whymove.habits(frozen).to_dict()
    (habit,) = found["habits"]
    assert habit["text"] == "In the first 10 plies, it never plays a move that uses piece 2."
    early = [
        at
        for at in positions_of(frozen, whymove.Position.start())
        if at.side == "red" and len(at.moves_played) < 10
    ]
    shares = [np.mean([move.piece == 2 for move in at.legal_moves()]) for at in early]
    mixed = [share for share in shares if 0 < share < 1]
    assert (habit["occasions"], habit["played"], habit["expected"]) == (
        len(mixed),
        0,
        pytest.approx(sum(mixed), abs=0.1),
    )
    assert found["modes"] == [] and len(habit["examples"]) == 3
    for example in habit["examples"]:
        row = frozen.moves.set_index(["game", "ply"]).loc[example["game"], example["ply"]]
        assert (row["fen"], row["move"]) == (example["position"], example["move"])


def test_a_mode_changes_the_probabilities_of_a_position():
    games = played(next(agent for agent in DEVELOPMENT if agent.name.startswith("right from")), 40)
    found = whymove.habits(games)
    assert found.modes == ["from when it loses a piece until it captures"]
    position = replay(whymove.Position.start("12v12"), ["11-15", "22-18", "15x22", "25x18"])[-1]
    chances = found.model.probabilities(position)
    assert found.model.modes(position) == found.modes
    assert sum(chances.values()) == pytest.approx(1)
    assert sum(chances[str(move)] for move in position.legal_moves() if move.direction == "up-right") > 0.95
    assert len(set(found.model.probabilities(whymove.Position.from_fen(position.fen())).values())) == 1


def test_diff_names_the_planted_habit_and_random_has_none(frozen):
    one, other = (played(plain("random", "3v3"), seed=seed) for seed in (1, 2))
    assert whymove.diff(one, frozen, side="red").differences[0].text == (
        "In the first 10 plies, frozen never plays a move that uses piece 2, unlike random-3v3."
    )
    assert not whymove.diff(one, other).differences
    assert "cannot be told from random" in str(whymove.habits(one))


def test_the_sounder_of_two_players_is_told_by_its_trouble_and_its_blunders():
    def keeps_its_pieces(position, move):
        return not any(reply.captured for reply in position.play(move).legal_moves())

    games = played(Planted("careful", "6v6", "random", keeps_its_pieces, both_sides=False), 40)
    blunder = ~games.own & (games.moves["ply"] % 4 == 0).to_numpy()
    games = replace(games, blunder=blunder)
    found = {one.text: one for one in whymove.diff(games).differences}
    bad = games.moves.assign(bad=games.record.of_played("outlook") <= -CLEARLY).groupby(["side", "game"])[
        "bad"
    ]
    lasting = bad.agg(lambda turns: "111" in "".join(str(int(turn)) for turn in turns)).groupby("side").sum()
    counts = found["careful gets into trouble less often than the average opponent."].figures["counts"]
    assert [(one["played"], one["occasions"]) for one in counts] == [
        (lasting["red"], 40),
        (lasting["white"], 40),
    ]
    blunders = found["careful blunders less often than the average opponent."]
    assert blunders.figures["counts"][1]["played"] == blunder[games.record.options.counts > 1].sum()
    assert all(example.ply % 4 == 0 for example in blunders.examples)


@pytest.mark.parametrize(
    ("rules", "start"),
    [("english", "6v6"), ("paper", "3v3"), ("tic_tac_toe", "x(1,1)"), ("connect_four", "4")],
)
def test_one_position_shows_what_the_whole_table_does(rules, start):
    game = game_named(rules)
    moves, own = plain("random", start, rules).games(2)
    games, first = whymove.PlayerGames(game, moves, own, start=game.start(start)), game.start(start)
    language, choices = games.watcher.language(games.record), game.choices(moves, first)
    whole = Sample(games.record, np.arange(len(moves)))
    terms = [*language.moves, *(habit.move[0] for habit in language.good_play)]
    values, holds = (
        np.array([term.values(whole) for term in terms]),
        np.array([term.holds(whole) for term in language.situations]),
    )
    for row, position in list(enumerate(positions_of(games, first)))[::13]:
        one = Watcher(game).position(position, len(first.moves_played))
        options = [choices.index(row, move) for move in position.legal_moves()]
        assert np.array_equal([term.values(one) for term in terms], values[:, options])
        assert [term.holds(one)[0] for term in language.situations] == holds[:, row].tolist()


def test_a_sound_player_that_passes_up_wins_is_said_to():
    def ends(position):
        return [move for move in position.legal_moves() if position.play(move).outcome()]

    def is_safe(position, move):
        return not ends(position.play(move))

    games = played(Planted("careful", "", "random", is_safe, rules="connect_four"))
    [habit] = [one for one in whymove.habits(games).habits if one.text.endswith("a move that wins at once.")]
    assert habit.figures["played"] < habit.figures["expected"] / 2
    sharp = Planted(
        "sharp",
        "",
        "random",
        lambda at, move: move in ends(at) if ends(at) else is_safe(at, move),
        rules="connect_four",
    )
    assert not any("wins at once" in one.text for one in whymove.habits(played(sharp)).habits)


def test_the_quiet_plies_are_those_of_the_draw_rule():
    games = played(plain("random", "3v3"), 5)
    clocks = [position.clock for position in positions_of(games, whymove.Position.start())]
    assert Sample(games.record, np.arange(len(clocks))).of_positions("quiet_plies").tolist() == clocks
    assert max(clocks) > 10


def test_the_steps_to_a_last_capture_are_those_on_the_board():
    games, counted = played(plain("random", "6v6"), 3), 0
    for position in list(positions_of(games, whymove.Position.start("6v6")))[::5]:
        sample = games.watcher.position(position)
        for whose, back in ("enemy", 1), ("own", 2):
            taken = [move.captured for move in position.moves_played[-back::-2] if move.captured]
            if taken and len(taken[0]) == 1:
                ends = np.array([row_and_column(move.path[-1]) for move in position.legal_moves()])
                steps = abs(ends - row_and_column(taken[0][0])).max(axis=1)
                assert sample.of_moves(f"to_{whose}_capture").tolist() == steps.tolist()
                counted += 1
    assert counted > 10


def test_checkers_attributes_are_those_of_the_moves():
    games = played(plain("random", "6v6"), 3)
    for position in positions_of(games, whymove.Position.start("6v6")):
        seen = games.watcher.observer.attributes_of([position])
        for place, move in enumerate(position.legal_moves()):
            after = position.play(move)
            captures = [reply for reply in after.legal_moves() if reply.captured]
            backward = "down" if after.side == "red" else "up"
            expected = {
                "to": move.path[-1],
                "column": row_and_column(move.path[-1])[1] + 1,
                "sideways": move.direction.endswith("left"),
                "enemy_moves": len(after.legal_moves()),
                "offers_backward": any(reply.direction.startswith(backward) for reply in captures),
                "exposes_mover": any(move.path[-1] in reply.captured for reply in captures),
                "victim": (min if position.side == "red" else max)(move.captured, default=0),
                "offers_to_king": any(after.pieces()[reply.path[0]].king for reply in captures),
            }
            for whose, is_own in ("own", True), ("enemy", False):
                apart = [
                    abs(np.subtract(row_and_column(square), row_and_column(move.path[-1])))
                    for square, piece in after.pieces().items()
                    if (piece.side == position.side) == is_own and square != move.path[-1]
                ]
                expected[f"{whose}_in_row"] = sum(up == 0 for up, _ in apart)
                expected[f"{whose}_in_column"] = sum(across == 0 for _, across in apart)
                expected[f"{whose}_in_diagonal"] = sum(up == across for up, across in apart)
            assert {name: seen[name][place] for name in expected} == expected


@pytest.mark.parametrize(("rules", "start"), [("english", "6v6"), ("connect_four", ""), ("tic_tac_toe", "")])
def test_no_term_has_a_negation_that_avoids_would_double(rules, start):
    games = played(plain("random", start, rules), 2)
    language = games.watcher.language(games.record)
    words = [text for term in (*language.moves, *language.situations) for text in (term.words, term.opposite)]
    assert not [text for text in words if re.search(r"\b(no|not|never|nothing|unless|except)\b", text)]


def test_what_a_player_has_used_is_counted_within_its_own_game():
    games = played(plain("random", "6v6"), 2)
    sample, rows = Sample(games.record, np.arange(len(games.moves))), []
    for position in positions_of(games, whymove.Position.start("6v6")):
        earlier = [move.path[-1] for move in position.moves_played[::-1][1::2]]
        theirs = [move.path[-1] for move in position.moves_played[::-2]]
        ends = [move.path[-1] for move in position.legal_moves()]
        rows.append(
            sorted(
                (
                    end,
                    earlier.count(end),
                    earlier.index(end) + 1 if end in earlier else 127,
                    theirs.count(end),
                )
                for end in ends
            )
        )
    seen = np.column_stack(
        [sample.of_moves(fact) for fact in ("to", "to:used", "to:rested", "to:enemy_used")]
    )
    assert [
        sorted(map(tuple, part.tolist())) for part in np.split(seen, sample.decisions.offsets[1:-1])
    ] == rows


def test_connect_four_attributes_agree_with_playing_on():
    game, rng = game_named("connect_four"), Random(0)
    for _ in range(12):
        position = game.initial_state()
        while not position.outcome():
            seen = game.observer().attributes_of([position])
            for place, move in enumerate(position.legal_moves()):
                after = position.play(move)
                endings = (
                    [] if after.outcome() else [after.play(reply).outcome() for reply in after.legal_moves()]
                )
                assert (seen["allows_straight"] | seen["allows_diagonal"])[place] == any(
                    end and end.winner for end in endings
                )
                assert (seen["own_line"][place] >= 4) == bool(after.outcome() and after.outcome().winner)
            position = position.play(rng.choice(position.legal_moves()))


def test_a_users_fact_and_event_become_a_habit_and_a_mode():
    Path("mine.py").write_text(
        "import whymove\n"
        '@whymove.fact("ends on a prime")\n'
        "def prime(position, move): return move.path[-1] in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31)\n"
        '@whymove.event("hit a five")\n'
        "def five(position, move): return move.path[-1] % 5 == 0\n"
    )

    def allows(position, move):
        lately = any(earlier.path[-1] % 5 == 0 for earlier in position.moves_played[::-1][:4:2])
        return not lately or move.path[-1] in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31)

    found = whymove.habits(played(Planted("primes", "3v3", "random", allows), 40), facts="mine.py")
    assert (
        found.habits[0].text == 'In the 2 moves after the enemy\'s event "hit a five" occurs, '
        "it always plays a move that ends on a prime."
    )


def test_a_rules_file_is_a_model_that_plays_what_the_rules_leave(frozen):
    file = SAMPLE / "i20-s30-m3" / "rules.json"
    model, rulebook = whymove.BehaviourModel.read(file), whymove.Rulebook.read(file)
    for position in positions_of(frozen, whymove.Position.start())[:200]:
        best = whymove.judge(rulebook, position).best
        assert model.probabilities(position) == {
            str(move): (move in best) / len(best) for move in position.legal_moves()
        }


def test_a_saved_model_answers_as_the_study_does_without_pandas(cli):
    assert set(json.loads(cli("habits", SAMPLE, "--json").stdout)) >= {"habits", "weak_spots"}
    folder = Path("figures/habits/sample")
    assert {path.name for path in folder.glob("[!.]*")} == {
        "report.html",
        "behaviour.json",
        "behaviour.pnml",
        "behaviour.svg",
    }
    code = (
        "import sys, whymove\n"
        f"model = whymove.BehaviourModel.read({str(folder / 'behaviour.json')!r})\n"
        "print(model.probabilities(whymove.Position.start()))\n"
        "assert 'pandas' not in sys.modules"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == str(
        whymove.open_study(SAMPLE).setting().behaviour().probabilities(whymove.Position.start())
    )


@pytest.fixture
def pdn(frozen):
    start = whymove.Position.start()
    texts = [
        frozen.game.format_game(
            start,
            rows["move"].tolist(),
            "*",
            {"red": ("A Frost", "AB Frost")[number % 2], "white": ("Mary Rand", "Mark Rand")[number % 2]},
        )
        for number, rows in frozen.moves.groupby("game")
    ]
    Path("games.pdn").write_text("\n".join(texts))
    return "games.pdn"


def test_a_player_of_a_pdn_file_is_compared_with_its_opponents(cli, pdn):
    assert "never plays a move that uses piece 2" in cli("habits", pdn, "--player", "frost").stdout
    found = json.loads(cli("diff", pdn, "--player", "Frost", "--json").stdout)
    assert found["players"] == ["Frost", "the average opponent"] and found["games"] == [60, 60]
    assert "Frost never plays a move that uses piece 2" in found["differences"][0]["text"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["habits", "games.pdn"], "with --player"),
        (["habits", "games.pdn", "--player", "Rand"], "several players"),
        (["habits", "games.pdn", "--player", "Nobody"], "no player is called"),
        (["habits", "games.pdn", "--player", "Frost", "--side", "white"], "has no moves"),
        (["habits", SAMPLE, "--side", "green"], "the sides are red and white"),
        (["habits", SAMPLE, "--player", "Frost"], "--player names"),
        (["habits", "absent.pdn"], "absent.pdn"),
        (["diff", SAMPLE], "played both sides"),
    ],
)
def test_bad_input_is_one_line(cli, pdn, arguments, cause):
    result = cli(*arguments)
    assert result.returncode == 2 and cause in result.stderr and result.stderr.count("\n") == 1


def test_a_deterministic_player_is_read_from_its_one_game():
    def first_listed(position, move):
        return move == position.legal_moves()[0]

    found = whymove.habits(played(Planted("first", "12v12", "random", first_listed), 20))
    assert found.habits[0].text == "It always plays a move that comes first in the list of legal moves."
    assert "only 1 distinct game" in str(found)
