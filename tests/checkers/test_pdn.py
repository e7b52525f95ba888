import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkers.pdn import Game, InvalidPdnError, format_game, parse_pdn, read_pdn, reader, with_variations
from checkers.position import Position

OPENING = ("11-15", "22-18", "15x22", "25x18")
CLEAN = '[Event "Café"]\n[Result "1-0"]\n\n1. 11-15 22-18 2. 15x22 25x18 1-0\n'


def only_game(text):
    games, problems = parse_pdn(text)
    assert not problems
    (game,) = games
    return game


def test_the_papers_episode_is_written_as_it_was_read(data):
    (game,) = read_pdn(data / "episode.pdn").games
    assert game.start == Position.start("3v3", "paper")
    assert format_game(game).split() == (data / "episode.pdn").read_text().split()


def test_the_papers_episode_is_illegal_under_english_rules(data):
    with pytest.raises(InvalidPdnError, match="a capture is forced"):
        parse_pdn((data / "episode.pdn").read_text().replace('[Rules "paper"]', ""))


words = st.lists(st.text('aé[]"\\(;%1-0.*', min_size=1), min_size=1, max_size=40).map(" ".join)


@given(
    st.sampled_from(["3v3", "12v12", "W:WK18,K19,30:BK3,K4,10"]),
    st.sampled_from(["english", "paper"]),
    st.integers(),
    words,
    st.sampled_from(["1-0", "0-1", "1/2-1/2", "*"]),
)
def test_any_game_reads_back(start, rules, seed, text, result):
    position = first = Position.start(start, rules)
    chance, moves = random.Random(seed), []
    while len(moves) < 60 and position.legal_moves():
        moves.append(chance.choice(position.legal_moves()))
        position = position.play(moves[-1])
    comments = {0: text, 2: text, len(moves): text}
    game = Game(first, tuple(map(str, moves)), result, {"Event": text}, comments, {1: "?!"})
    assert parse_pdn("\n".join([format_game(game)] * 2)) == ([game, game], [])
    assert game.positions()[-1] == position


@given(st.sampled_from(["12v12", "W:WK18,K19,30:BK3,K4,10"]), st.randoms(use_true_random=False))
def test_any_tree_of_variations_reads_back(start, chance):
    first, lines = Position.start(start), [()]
    for _ in range(6):
        line = chance.choice(lines)[: chance.randrange(8)]
        for _ in range(chance.randint(1, 4)):
            line += tuple(map(str, Game(first, line).positions()[-1].legal_moves()))[chance.randrange(2) :][
                :1
            ]
        lines.append(line)
    game = Game(first, lines[1], "1-0", comments={1: "(a note) (1. 1-2)"}, variations=tuple(lines[2:]))
    read = with_variations(only_game(format_game(game)))

    def tree(game):
        return {line[:plies] for line in (game.moves, *game.variations) for plies in range(len(line) + 1)}

    assert replace(read, variations=game.variations) == game
    assert tree(read) == tree(game) or not game.moves


def test_a_comment_cannot_close_itself_and_add_moves():
    game = Game(Position.start("12v12"), OPENING[:1], comments={1: '} 22-18 {\n[FEN "x"]'})
    assert only_game(format_game(game)).moves == OPENING[:1]


def test_a_game_that_white_opens_is_numbered_from_the_reply():
    game = Game(Position.from_fen("W:W30:B10"), ("30-26", "10-14", "26-23"))
    assert format_game(game).endswith("1... 30-26 2. 10-14 26-23 *\n")


@pytest.mark.parametrize(
    "moves",
    [
        "1.11-15 22-18 2.15x22 25x18 1-0",
        "11-15, 22-18, 15-22, 25-18",
        "1. 11-15; 22-18; 2. 15x22!;25x18; 1-0",
        "1. 11-15 22-18; 24-20 is duller\n2. 15x22 25x18",
        "1. 11x15 1... 22 - 18 2. 15X22! $14 25:18 2 - 0",
        "1. 11\u201315 22\u201318 2. 15\xd722 25\xd718 1\u20130",
        "1. 11-15 (1. 9-13 (1. 9-14 {or )}) 22-18 0-1) 22-18 ; 24-20 is duller\n2. 15x22* 25x18 *",
        "1. 11-15 {1. 9-13\n\n 0-1} 22-18 2. 15x22 25x18Whiteresigned. 1-0",
    ],
)
def test_moves_are_read_however_they_are_typed(moves):
    game = only_game(f'My games, 2024-01-05 (draft\n\n[result "1-0"]\n{moves}')
    assert (game.moves, game.result) == (OPENING, "1-0")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_make_no_difference(tmp_path, encoding, newline):
    (tmp_path / "a.pdn").write_text(CLEAN, encoding, newline=newline)
    assert read_pdn("a.pdn").games == [Game(Position.start("12v12"), OPENING, "1-0", {"Event": "Café"})]


@pytest.mark.parametrize(
    ("written", "result"),
    [
        *((written, "1/2-1/2") for written in ("\xbd \u2013 \xbd", "Draw", "DRAWN.", "0,5:0,5", "=")),
        *((written, "1-0") for written in ("1:0", "Red wins", "black won", "BW")),
        *((written, "0-1") for written in ("0\u20131", "White Wins", "WW")),
        *((written, "*") for written in ("", "?", "unknown")),
    ],
)
def test_a_result_tag_is_spelt_as_freely_as_a_closing_result(written, result):
    assert only_game(f'[Result "{written}"] 1. 11-15').result == result


def test_a_closing_result_stands_if_the_tag_is_no_result():
    assert only_game('[Result "Tinsley"] 1. 11-15 1-0').result == "1-0"


@pytest.mark.parametrize("dash", ["\u2011", "\u2014", "\u2212", "-\u200b"])
def test_pasted_dashes_and_invisible_marks_make_no_difference(dash):
    assert only_game(f"1. 11{dash}15 1{dash}0") == only_game("1. 11-15 1-0")
    start = Position.from_fen(f"\ufeff\u201cB:W21{dash}32:B1{dash}12\u201d")
    assert start.play(f"11{dash}15").fen() == Position.start("12v12").play("11-15").fen()


def test_variations_and_glyphs_are_kept():
    game = only_game("1. 11-15 $2 (1. 9-13 22-18) {old} 22-18(!) *")
    assert (game.comments, game.marks) == ({1: "(1. 9-13 22-18) old"}, {1: "?", 2: "!"})


def test_games_need_no_closing_result():
    text = '[Event "a"]\n[FEN "B:W30:B10"]\n\n[Event "b"]\n1. 11-15\n[Event "c"]\n1. 9-13 *\n1. 9-14'
    assert [game.moves for game in parse_pdn(text).games] == [(), ("11-15",), ("9-13",), ("9-14",)]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("1. 11-15 22-18 2. 11-15 *", "at red's move 2, 11-15 is illegal"),
        ('[FEN "B:W14,15,22,23:B10"]\n1. 10x26 *', "10x17x26 or 10x19x26"),
        ("1. 11-15 22-81 *", "at white's move 1, '22-81' is not a move"),
        ("1. 11-15 2218 *", "after 11-15, '2218' is not a move"),
        ("1. 11-15 {no end 22-18 *", "a comment is never closed"),
        ("1. 11-15 (9-13 22-18 *", "a variation is never closed"),
        ('[FEN "B:W30:B10]\n1. 10-14 *', "is not a tag"),
        ('11-15 /FEN "B:W30:B10"/ 10-14 *', "after red's move 1, /FEN/ sets up another position"),
        ('[FEN "?:W30:B10"] *', "no move shows which"),
        ('/FEN "B:W30:B10" 10-14 *', "a setup is incomplete"),
        ("11-15 23-19* 9-14 22-81 *", "'22-81' is not a move"),
        ('[Rules "giveaway"]\n1. 11-15 *', "unknown rules"),
        ('[Result "1-0"]\n1. 11-15 0-1', "says 1-0, but its moves end in 0-1"),
        ('[Result "Tinsley"]\n1. 11-15', "Result tag says 'Tinsley'"),
        ('[FEN "B:W30:B10"]\n[fen "B:W31:B10"]\n*', "two different fen tags"),
        ('[GameType "25,W,8,8,A0,0"]\n1. c3-d4 *', "Russian draughts"),
        ("1. c3-d4 f6-g5 *", "Russian or Brazilian"),
        ("1. 32-28 19-23 *", "international draughts"),
        ('[Variant "Frisian"]\n1. 32-28 *', "Frisian"),
        ('[FEN "B:WK32:BK1"]\n' + "1-5 32-28 5-1 28-32 " * 1251 + "*", "longer than 5,000 plies"),
    ],
    ids=lambda text: text[-25:],
)
def test_a_bad_game_is_named_and_the_rest_go_on(bad, cause):
    games, (problem,) = parse_pdn(f'{CLEAN}\n[Event "Bad"]\n{bad}\n\n{CLEAN}')
    assert [(game.number, game.moves) for game in games] == [(1, OPENING), (3, OPENING)]
    assert str(problem).startswith("game 2 'Bad': ")
    assert cause in problem.cause


def moves_of(text):
    games, problems = parse_pdn(text)
    assert not problems
    assert [game.number for game in games] == list(range(1, len(games) + 1))
    return [" ".join(game.moves) for game in games]


def test_a_mail_header_is_no_game(data):
    (game,), problems = read_pdn(data / "mail_header.pdn")
    assert (game.number, len(game.moves), game.result, problems) == (1, 6, "0-1", [])


@pytest.mark.parametrize(
    "prose",
    [
        "From ann@club Tue Mar 12 10:15:22 1996\nSubject: [club] 1. 11-15 22-18 {or\n 9-13 22-18\nX-Id: 10-14",
        "12-03-1996",
        "10:15 Round 2, boards 1-4",
        "Played on 12-03-96 10:15 [see below]",
        "Ann beat Bob 4-2 with the 11-15 opening :(",
        "1. Tinsley 12-8\n2. Long 8-12",
        "-- \nTel. 01-23-45-67, id a1b2c3d4e5",
    ],
)
@pytest.mark.parametrize("game", [CLEAN, "1. 11-15 22-18 2. 15x22 25x18 *", "11-15 22-18 15x22 25x18*"])
def test_prose_before_between_and_after_games_is_passed_over(prose, game):
    assert moves_of("\n\n".join([prose, game, prose, game, prose])) == [" ".join(OPENING)] * 2


@pytest.mark.parametrize("text", ["Game 1: 11-15 22-18", "Moves: 1. 11-15 {best} 22-18", "11-15 best\n22-18"])
def test_a_game_without_tags_may_share_its_first_line_with_words(text):
    assert moves_of(text) == ["11-15 22-18"]


@pytest.mark.parametrize("bad", ["1. 11-51", "11-51 22-18", "15x22 25x18", "1.a3b4"])
def test_a_bad_game_without_tags_is_not_taken_for_prose(bad):
    assert [problem.number for problem in parse_pdn(f"{CLEAN}\n{bad} *").problems] == [2]


def test_a_short_capture_is_the_path_that_the_next_moves_can_follow(data):
    assert read_pdn(data / "ambiguous_jump.pdn").games[0].moves == ("10x17x26", "31x22", "1-6")
    start = '[FEN "B:W14,15,22,23,32:B1,10"] 10x26 32-28 1-6'
    assert only_game(f"{start} 22-17").moves[0] == "10x19x26"
    assert only_game(f"{start} 23-19").moves[0] == "10x17x26"
    with pytest.raises(InvalidPdnError, match="move 1, 10x26 is ambiguous"):
        parse_pdn(f"{start} 28-24")
    with pytest.raises(InvalidPdnError, match="move 3, 1-5 is illegal"):
        parse_pdn(f"{start} 23-19 1-5")


def test_a_ring_of_jumps_is_read_whichever_way_it_went():
    assert only_game('[FEN "B:W14,15,22,23,32:BK10"] 10x10').positions()[-1].fen() == "W:W32:BK10"


@given(st.integers())
def test_games_with_short_captures_and_glued_stars_read_back(seed):
    chance, games = random.Random(seed), []
    for _ in range(3):
        position, moves = Position.start("12v12"), []
        while len(moves) < 30 and (legal := position.legal_moves()):
            move = chance.choice(legal)
            twins = [
                other
                for other in legal
                if other.path[:: len(other.path) - 1] == (move.path[0], move.path[-1])
            ]
            moves.append((str(move), str(move) if twins[1:] else f"{move.path[0]}-{move.path[-1]}"))
            position = position.play(move)
        games.append(moves)
    text = chance.choice([" ", "\n", "\n\n"]).join(
        " ".join(short for _, short in game) + "*" for game in games
    )
    assert moves_of(text) == [" ".join(full for full, _ in game) for game in games]


@pytest.mark.parametrize("second", [" 1. 9-14 22-17*", "\n\n9-14 22-17", "\n\nGame 2\n1. 9-14 22-17 *"])
def test_a_star_glued_to_the_last_move_ends_the_game(second):
    text = f"1. 11-15 23-19*{second}"
    assert moves_of(text) == ["11-15 23-19", "9-14 22-17"]
    assert [game.marks for game in parse_pdn(text).games] == [{}, {}]


def test_games_that_only_stars_part_may_be_longer_together_than_one_game_may():
    assert moves_of("11-15 22-18 15x22 25x18*\n" * 1300) == [" ".join(OPENING)] * 1300


@pytest.mark.parametrize("rest", ["* 2. 9-14", "* 9-14", " $7 9-14", "*\n\nIt is forced.\n\n2. 9-14"])
def test_a_forced_move_is_marked_and_written_as_the_standard_asks(rest):
    game = only_game(f"1. 11-15 23-19!{rest}")
    assert (game.moves, game.marks) == (("11-15", "23-19", "9-14"), {2: "!*"})
    assert "23-19! $7" in format_game(game)
    assert only_game(format_game(game)) == game


@pytest.mark.parametrize(
    "text",
    [
        '/FEN "W:W30:B10"/ 1... 30-26 10-14',
        '/FEN "B:W21-32:B1-12"/\n/FEN "W:W30:B10"/ 01. ... 30-26 10-14',
        '[FEN "W:W30:B10"] 30-26 /FEN "B:W26:B10"/ 10-14 /W:W26:B14/',
        '[FEN "W:W30:B10"] 30-26 (/FEN "B:W31:B9"/ 9-13) 10-14(!?!)',
        '[\nFEN\n"W:W30\n:B10"\n] 30-26 {[%clk 1:55:21]} 10-14',
        '[GameType "21,B,8,8,N1,0"] [FEN "?:W30:B10."] % 31-27\n30-26 10-14 0-0',
    ],
)
def test_the_standards_ways_to_set_up_a_position(text):
    game = only_game(text)
    assert (game.start.fen(), game.moves) == ("W:W30:B10", ("30-26", "10-14"))


def test_a_tag_may_run_over_several_lines():
    assert only_game('[Event "The\n  \\"Open\\"\nof 1-4 May"]\n11-15').tags == {
        "Event": 'The "Open" of 1-4 May'
    }


def test_a_last_game_cut_short_in_a_variation_is_named():
    assert "never closed" in parse_pdn(f"{CLEAN}\n1. 11-15 (9-13").problems[0].cause


@pytest.mark.parametrize(
    "piece", ["{", "(", '[a "', "1", "1-", "\\", " ", ".", "[a\n", "{\n", '[a "\n', "/FEN", "1-4 ", "To:\n "]
)
def test_long_nonsense_is_refused_in_linear_time(piece):
    with pytest.raises(InvalidPdnError):
        parse_pdn(piece * 100_000)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_BYTES", 10)
    (tmp_path / "a.pdn").write_text(CLEAN, "utf-8")
    with pytest.raises(InvalidPdnError, match="larger than"):
        read_pdn("a.pdn")


@pytest.mark.parametrize(
    ("name", "total", "plies", "bad"),
    [
        ("tinsley", 724, None, [541]),
        ("sample_gametype21", 1, 48, []),
        ("inferno", 68, 3306, []),
        ("beginner", 58, 0, [10]),
        ("bridges", 267, 0, [14]),
    ],
)
def test_public_files_are_read_and_written_back(public, name, total, plies, bad):
    games, problems = read_pdn(public / "pdn" / f"{name}.pdn")
    assert (len(games) + len(problems), [problem.number for problem in problems]) == (total, bad)
    assert plies in (None, sum(len(game.moves) for game in games))
    assert parse_pdn("\n".join(map(format_game, games))) == (games, [])


@pytest.mark.parametrize(
    ("name", "variant"), [("italian_8x8", "Italian"), ("international_gametype20", "international")]
)
def test_public_files_of_other_games_are_refused_by_name(public, name, variant):
    with pytest.raises(InvalidPdnError, match=f"this is {variant} draughts"):
        read_pdn(public / "pdn" / f"{name}.pdn")
