import pickle
from random import Random
from xml.etree import ElementTree

import pytest

pytest.importorskip("pyspiel")

from whymove.games import Arrow, connect_four, game_named
from whymove.games.referee import Referee
from whymove.records.movetable import move_table
from whymove_base.state import AmbiguousMoveError, IllegalMoveError

GAME = game_named("connect_four")


def careful_game(game, seed):
    """Random moves that mostly avoid ending the game, so that threats pile up."""
    rng, positions = Random(seed), [game.start()]
    while not positions[-1].outcome():
        reached = [positions[-1].play(move) for move in positions[-1].legal_moves()]
        quiet = [after for after in reached if not after.outcome() and not winning(after.state)]
        positions.append(rng.choice(quiet if quiet and rng.random() < 0.95 else reached))
    return positions


def winning(state):
    return [action for action in state.legal_actions() if any(state.child(action).returns())]


def grid(state):
    return {(c, r): mark for r, row in enumerate(str(state).split()[::-1]) for c, mark in enumerate(row)}


def lines_through(cells, place, length):
    lines = {
        frozenset((place[0] + right * step, place[1] + up * step) for step in range(first, first + length))
        for right, up in [(1, 0), (0, 1), (1, 1), (1, -1)]
        for first in range(1 - length, 1)
    }
    return [[cells[other] for other in line if other != place] for line in lines if line <= cells.keys()]


def threats(state, mark, length):
    cells = grid(state)
    empty = [place for place in cells if cells[place] == "."]
    return {place for place in empty if [mark] * (length - 1) in lines_through(cells, place, length)}


def naive_facts(state, column, game):
    own, enemy = "xo" if state.current_player() == 0 else "ox"
    after, row, length = state.child(column), state.history().count(column), game.length
    mine, theirs, made = (
        threats(state, own, length),
        threats(state, enemy, length),
        threats(after, own, length),
    )
    wins, loses = column in winning(state), bool(winning(after))
    goes_on = not after.is_terminal() and not loses
    beaten = [bool(winning(after.child(reply))) for reply in after.legal_actions()]
    forces = goes_on and any(after.history().count(c) == r for c, r in made)
    waiting = {r % 2 for c, r in made - mine if goes_on and after.history().count(c) < r}
    return {
        "wins": wins,
        "loses": loses,
        "blocks": (column, row) in theirs,
        "under_threat": column in winning(after),
        "forces": forces,
        "double_threat": forces and all(beaten),
        "odd_threat": 0 in waiting,
        "even_threat": 1 in waiting,
        "wastes_threat": goes_on and (column, row + 1) in mine and not all(beaten),
        "open_lines": sum(enemy not in line for line in lines_through(grid(state), (column, row), length)),
        "column": column + 1,
        "row": row + 1,
        "off_centre": min(abs(column - game.width // 2), abs(column - (game.width - 1) // 2)),
        "in_danger": any(state.history().count(c) == r for c, r in theirs),
        "can_win": bool(winning(state)),
        "own_threats": len(mine),
        "enemy_threats": len(theirs),
        "options": len(state.legal_actions()),
    }


@pytest.mark.parametrize("size", ["", "(columns=4,rows=5,x_in_row=3)", "(columns=10,rows=3)"])
def test_facts_agree_with_a_naive_twin(size):
    game = game_named(f"connect_four{size}")
    positions = [position for seed in range(1 if size else 3) for position in careful_game(game, seed)[:-1]]
    expected = [naive_facts(p.state, move.number, game) for p in positions for move in p.legal_moves()]
    for name, values in game.facts(positions).facts.items():
        if name != "intent":
            assert values.tolist() == [row[name] for row in expected], name
            assert size or len(set(values)) > 1, name


def test_intents_and_events():
    table = GAME.add_facts(move_table(GAME, GAME.rows(1, GAME.read_moves(GAME.start(), "4455367"))))
    assert table["intent"].tolist() == [
        "centre",
        "centre",
        "other",
        "other",
        "double threat",
        "block",
        "miss a win",
    ]
    events = GAME.events(table.assign(own=table["side"] == "red")).sort_index(kind="stable")
    assert events.tolist() == ["double threat", "enemy: block", "miss a win"]


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("4", ["plays in the centre"]),
        ("44553", ["makes a double threat, in column 2 (row 1) and in column 6 (row 1)"]),
        ("12121", ["threatens to win in column 1 (row 4), so yellow must block"]),
        ("121211", ["blocks red's win in column 1 (row 4)"]),
        ("121213", ["does not block red's win in column 1 (row 4)"]),
        ("1212121", ["connects four in column 1 (row 4)"]),
        (
            "1212127",
            ["misses the win in column 1 (row 4)", "does not block yellow's win in column 2 (row 4)"],
        ),
        ("112273", []),
        ("11227373", ["makes an even-row threat for later, in column 4 (row 2)"]),
        ("112273734", ["plays under yellow's threat, which opens column 4 (row 2)"]),
        ("1122737364", ["wastes your threat in column 4 (row 2), which red can now block"]),
    ],
)
def test_remarks(moves, expected):
    position = GAME.start(moves[:-1])
    assert [remark.text for remark in GAME.remarks(position, position.parse_move(moves[-1]))] == expected


def test_every_spelling_means_the_same_column():
    position = GAME.start("4 4 5 3")
    assert position.state.history() == [3, 3, 4, 2]
    assert {GAME.start(text) for text in ["4453", "44 53", "4,4,5,3", "x3 o3 x4 o2", "#3 4 x4 3"]} == {
        position
    }
    assert (position.side, pickle.loads(pickle.dumps(position))) == ("red", position)
    assert game_named("connect_four(columns=12)").start("12 1").state.history() == [11, 0]
    for text, reason in [
        ("3302", "counting columns from 1"),
        ("8", "are 1 2"),
        ("4444444", "column 4 is full"),
    ]:
        with pytest.raises(IllegalMoveError, match=reason):
            GAME.start(text)
    with pytest.raises(AmbiguousMoveError):
        position.play(4)


def test_pictures():
    position = GAME.start("443")
    assert GAME.text(position).splitlines()[4:] == [
        " 2 | .  .  .  Y  .  .  . |",
        " 1 | .  .  R  R  .  .  . |",
        "   +---------------------+",
        "     1  2  3  4  5  6  7",
        "Yellow to move",
    ]
    arrows = [Arrow("2"), Arrow("3", "doubted", "1"), Arrow("3", "reply", "2")]
    picture = ElementTree.fromstring(GAME.svg(position, arrows, ["<b> & so on"]))
    discs = {(float(c.get("cx")), float(c.get("cy"))): c for c in picture.findall("{*}circle")}
    third = [discs[place] for place in sorted(discs, key=lambda place: (place[0], -place[1]))][12:16]
    red, yellow = connect_four.picture._FILLS["red"], connect_four.picture._FILLS["yellow"]
    assert [disc.get("stroke", disc.get("fill")) for disc in third] == [red, yellow, red, "#ffffff"]
    assert len(picture.findall("{*}path")) == 1
    assert "<b> & so on" in picture.itertext()


def test_the_solver_agrees_with_exhaustive_search():
    pytest.importorskip("bitbully")
    known = {}

    def score(state):
        """For the side that has just moved: 100 less the ply of its win, the negative for a loss, or 0."""
        if state.is_terminal():
            return 100 - state.move_number() if any(state.returns()) else 0
        if (board := str(state)) not in known:
            known[board] = -max(score(state.child(a)) for a in winning(state) or state.legal_actions())
        return known[board]

    results = set()
    for position in [position for seed in range(25) for position in careful_game(GAME, seed)[30:-1]]:
        for move, verdict in GAME.referee.judge(position).items():
            value = score(position.state.child(move.number))
            assert verdict.at_least == verdict.at_most == (value > 0) - (value < 0)
            assert verdict.plies == (100 - abs(value) - position.ply if value else None)
            results.add((verdict.result, position.side))
    assert len(results) == 6


def test_the_first_move_has_its_known_values():
    pytest.importorskip("bitbully")
    verdicts = [str(verdict) for verdict in GAME.referee.judge(GAME.start()).values()]
    assert (
        verdicts[:4] == ["loss in 40 plies", "loss in 42 plies", "draw", "win in 41 plies"] == verdicts[:2:-1]
    )


def test_a_table_is_judged_as_its_positions_are():
    pytest.importorskip("bitbully")
    games = [careful_game(GAME, seed) for seed in range(3)]
    moves = move_table(GAME, [row for number, game in enumerate(games) for row in GAME.rows(number, game)])
    found, expected = (
        kind.judge_table(GAME.referee, moves, GAME.start()) for kind in (connect_four.Solver, Referee)
    )
    columns = ["game", "ply", "before", "after", "critical", "blunder"]
    assert found[columns].equals(expected[columns])
    assert 0 < found["blunder"].sum() < found["critical"].sum() < len(moves)


def test_without_the_solver_a_line_says_why(monkeypatch):
    small = game_named("connect_four(columns=5)")
    assert (small.referee.judge(small.start()), "7 columns" in small.referee.why_silent(small.start())) == (
        {},
        True,
    )
    monkeypatch.setattr(connect_four.solver, "_installed", lambda: False)
    assert "pip install bitbully" in GAME.referee.why_not_covered(GAME.start())
    assert GAME.referee.judge(GAME.start()) == {}
    moves = move_table(GAME, GAME.rows(1, careful_game(GAME, 0)))
    assert GAME.referee.judge_table(moves, GAME.start()).empty
