"""`whymove solve` and `whymove probe`."""

from typing import Annotated

import typer

from whymove.cli.output import JsonFlag, print_json, progress_bar

app = typer.Typer()

_PLIES_SHOWN = 12


@app.command()
def solve(
    pieces: Annotated[int, typer.Option(min=2, max=6, help="Stop at so many pieces in all.")] = 6,
    as_json: JsonFlag = False,
) -> None:
    """Build the endgame tables: the true result of every position with up to three pieces a side.

    They take 1 GB in your cache folder, which WHYMOVE_CACHE moves. Run it again to resume, or to check the
    tables and rebuild what is damaged.
    """
    from checkers.tables.solve import solve

    with progress_bar() as report:
        solved = solve(pieces, report)
    if as_json:
        print_json(solved._asdict() | {"folder": str(solved.folder)})
        return
    print(f"{solved.positions:,} positions with up to {pieces} pieces are solved.")
    print(f"{solved.built:,} were built now, and {solved.positions - solved.built:,} were checked and kept.")
    print(f"The tables take {solved.size / 1e6:,.1f} MB in {solved.folder}")


@app.command()
def probe(
    fen: Annotated[str, typer.Argument(metavar="FEN", help="A position, such as B:W17,19:B6,11, or 3v3.")],
    as_json: JsonFlag = False,
) -> None:
    """Show the true result of a position and of each move, from the endgame tables."""
    from checkers.position import Position
    from checkers.tables.probe import best_line, probe, probe_moves
    from search.tactics import holds_despite_history

    position = Position.start(fen)
    verdict, line = probe(position), best_line(position)
    moves = sorted(probe_moves(position).items(), key=lambda entry: -entry[1].merit)
    rows = [
        {
            "move": str(move),
            **value._asdict(),
            "may_be_drawn": not holds_despite_history(position, value.plies or 0),
        }
        for move, value in moves
    ]
    may_be_drawn = any(row["may_be_drawn"] for row in rows[:1])
    if as_json:
        facts = {"fen": position.fen(), "side": position.side, **verdict._asdict()}
        print_json(facts | {"may_be_drawn": may_be_drawn, "moves": rows, "line": line})
        return
    if not moves:
        print(f"{position.side.capitalize()} has no move, and has lost.")
        return
    print(f"{position.side.capitalize()} to move: {verdict}{' *' * may_be_drawn}")
    width = max(len(str(move)) for move, _ in moves)
    for (move, value), row in zip(moves, rows, strict=True):
        print(f"  {move!s:{width}}  {value}{' *' if row['may_be_drawn'] else ''}")
    if line:
        print("Best play:", *line[:_PLIES_SHOWN], *["..."] * (len(line) > _PLIES_SHOWN))
    if any(row["may_be_drawn"] for row in rows):
        print("* The tables ignore the 40-move rule, which could draw a game this long.")
