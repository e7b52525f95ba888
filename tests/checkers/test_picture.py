from xml.etree import ElementTree

from checkers.picture import board_svg, board_text
from checkers.position import Position
from whymove_base.arrow import Arrow

SVG = "{http://www.w3.org/2000/svg}"


def test_text_board_has_red_at_the_bottom_and_each_piece_beside_its_number():
    lines = str(Position.from_fen("W:W32,K17:B1,K22")).splitlines()
    drawn = {}
    for line in lines[1:9]:
        _, pieces, numbers = line.split("|")
        drawn |= dict(zip(map(int, numbers.split()), pieces.split(), strict=True))
    assert list(drawn) == list(range(32, 0, -1))
    assert {square: piece for square, piece in drawn.items() if piece != "."} == {
        32: "w",
        17: "W",
        1: "r",
        22: "R",
    }
    assert lines[-1] == "White to move"


def test_text_board_is_coloured_only_on_request():
    position = Position.start()
    assert "\x1b" not in board_text(position)
    assert "\x1b" in board_text(position, color=True)


def test_a_finished_game_says_who_won():
    assert str(Position.from_fen("B:W17:B")).endswith("White has won")


def test_arrow_of_a_double_jump_turns_on_the_middle_square():
    picture = ElementTree.fromstring(board_svg(Position.from_fen("B:W14,22:B10"), [Arrow("10-17-26")]))
    (shaft,) = picture.iter(f"{SVG}polyline")
    assert shaft.get("points").split()[1] == "377.0,203.0"  # column 6, fourth row from the top


def test_captions_and_labels_stay_text():
    picture = ElementTree.fromstring(board_svg(Position.start(), [Arrow("11-15", label="<")], ['<b> & "x"']))
    assert {"<", '<b> & "x"'} <= {text.text for text in picture.iter(f"{SVG}text")}
