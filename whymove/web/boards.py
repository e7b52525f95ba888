"""Positions and moves as the page draws them. Checkers and Connect Four have a board, and any other game its text."""

from typing import Any

from checkers.move import Move as CheckersMove
from checkers.move import parse_squares
from whymove.games import Arrow, Game, game_of
from whymove.games.notation import status
from whymove_base.state import Move


def board_of(game: Any) -> dict[str, Any]:
    """The `kind` of board, which names the script that draws it."""
    if game.family == "checkers":
        return {"kind": "checkers"}
    if getattr(game, "short_name", "") == "connect_four":
        return {"kind": "columns", "width": game.width, "height": game.height}
    return {"kind": "text"}


def pieces_of(position: Any) -> list[dict[str, Any]] | str:
    game: Any = game_of(position)
    match board_of(game)["kind"]:
        case "checkers":
            return [{"square": square, **piece._asdict()} for square, piece in position.pieces().items()]
        case "columns":
            from whymove.games.connect_four.board import discs_of  # it needs OpenSpiel

            discs = discs_of(game, position.moves_played)
            return [
                {"column": column + 1, "row": row + 1, "side": discs[column, row]} for column, row in discs
            ]
        case _:
            return game.text(position).removesuffix(status(position)).rstrip()


def move_of(move: Move) -> dict[str, Any]:
    squares = {"path": move.path, "captured": move.captured} if isinstance(move, CheckersMove) else {}
    return {"text": str(move), **squares}


def arrow_of(game: Game, arrow: Arrow) -> dict[str, Any]:
    squares = {"path": parse_squares(arrow.move)} if game.family == "checkers" else {}
    return {"text": arrow.move, **squares, "style": arrow.style, "label": arrow.label}


def frame_of(position: Any) -> dict[str, Any]:
    """All that the page needs to draw a position and to let a move be made in it."""
    game, outcome = game_of(position), position.outcome()
    return {
        "fen": game.describe(position),
        "side": position.side,
        "status": status(position),
        "result": outcome and game.result(outcome),
        "pieces": pieces_of(position),
        "last": None if position.last_move is None else move_of(position.last_move),
        "legal": [] if outcome else list(map(move_of, position.legal_moves())),
    }


def example_of(
    position: Any, game: int, ply: int, move: str, instead_of: str | None = None
) -> dict[str, Any]:
    """A move of a logged game, on a small board."""
    arrows = [Arrow(move), *([Arrow(instead_of, "doubted")] if instead_of else [])]
    return {
        "game": game,
        "ply": ply,
        "side": position.side,
        "pieces": pieces_of(position),
        "arrows": [arrow_of(game_of(position), arrow) for arrow in arrows],
    }
