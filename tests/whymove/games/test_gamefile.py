from pathlib import Path
from random import Random

import pandas as pd
import pytest

from tests.tiny import Stones
from whymove.games import game_named
from whymove.records.games import read_games_file
from whymove.records.movetable import move_table


def random_games(game, count):
    """Each has its own start, of up to two moves."""
    chance = Random(0)
    for number in range(count):
        positions = [game.initial_state()]
        while not positions[-1].outcome():
            positions.append(positions[-1].play(chance.choice(positions[-1].legal_moves())))
        yield positions[number % 3 :]


def written(game, played):
    tags = dict(zip(game.sides, ['Ann "the Rock"', "Bo\\"], strict=True))
    return "\n".join(
        game.format_game(one[0], [str(at.last_move) for at in one[1:]], game.result(one[-1].outcome()), tags)
        for one in played
    )


@pytest.mark.parametrize("rules", [Stones(), "mancala", "english", "paper"], ids=str)
def test_written_games_are_read_back(rules):
    game = game_named(rules)
    played = list(random_games(game, 4))
    Path(game.games_file).write_text(written(game, played))
    found = read_games_file(game.games_file)
    assert (found.game.name, found.skipped) == (game.name, [])
    assert [found.games[0].tags[side] for side in game.sides] == ['Ann "the Rock"', "Bo\\"]
    starts = [game.start(game.describe(one[0])) for one in played]
    lines = [
        game.read_moves(start, [str(at.last_move) for at in one[1:]])
        for start, one in zip(starts, played, strict=True)
    ]
    tables = [move_table(game, game.rows(number, line)) for number, line in enumerate(lines, start=1)]
    pd.testing.assert_frame_equal(found.move_table(), pd.concat(tables, ignore_index=True))
    facts = pd.concat(map(game.add_facts, tables, starts), ignore_index=True)
    pd.testing.assert_frame_equal(found.with_facts(), facts)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_way_a_file_was_saved_makes_no_difference(encoding):
    text = written(game_named(Stones()), random_games(Stones(), 3))
    Path("clean.txt").write_text(text)
    Path("saved.txt").write_text(text.replace("\n\n", "\n").replace(" ", "  "), encoding, newline="\r\n")
    assert read_games_file("saved.txt").move_table().equals(read_games_file("clean.txt").move_table())


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("three four *", "four is illegal"),
        ('[Result "1-0"] three three', "cut short"),
        ("three three three three two 0-1", "result is unclear"),
        ('[Rules "hex"] one *', "a game of 'hex'"),
    ],
)
def test_a_bad_game_is_skipped_with_its_cause(bad, cause):
    Path("games.txt").write_text(f'[Rules "stones"]\none two 0-1\n{bad}')
    found = read_games_file("games.txt", Stones())
    assert [(game.moves, game.result) for game in found.games] == [(("one", "two"), "0-1")]
    assert len(found.skipped) == 1 and cause in found.skipped[0]


def test_a_file_cannot_make_code_run():
    Path("rules.py").write_text("open('ran', 'w')")
    Path("games.txt").write_text('[Rules "rules.py"]\none *')
    with pytest.raises(ValueError, match="runs only if you give its file"):
        read_games_file("games.txt")
    assert not Path("ran").exists()
