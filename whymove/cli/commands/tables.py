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
    """Show the true result of a position and of each move, from the endgame tables and the draw rules."""
    from checkers.movegen import DRAW_PLIES
    from checkers.position import Position
    from checkers.referee import judge
    from checkers.tables.probe import NotCoveredError, best_line, why_not_covered
    from whymove_base.state import replay
    from whymove_base.verdict import Verdict

    position = Position.start(fen)
    if cause := why_not_covered(position):
        raise NotCoveredError(cause)
    moves = sorted(judge(position).items(), key=lambda entry: entry[1].merit, reverse=True)
    verdict = moves[0][1] if moves else Verdict("loss", 0)
    line = best_line(position)
    if len(line) != verdict.plies or any(at.outcome() for at in replay(position, line)[:-1]):
        line = ()  # the 40-move rule cuts the tables' line short

    def described(one: Verdict) -> dict[str, object]:
        return {"result": one.result, "plies": one.plies, "may_be_drawn": not one.proven}

    if as_json:
        rows = [{"move": str(move), **described(one)} for move, one in moves]
        facts = {"fen": position.fen(), "side": position.side, **described(verdict)}
        print_json(facts | {"moves": rows, "line": line})
        return
    if not moves:
        print(f"{position.side.capitalize()} has no move, and has lost.")
        return
    print(f"{position.side.capitalize()} to move: {verdict}")
    width = max(len(str(move)) for move, _ in moves)
    for move, one in moves:
        print(f"  {move!s:{width}}  {one}")
    if line:
        print("Best play:", *line[:_PLIES_SHOWN], *(["..."] if len(line) > _PLIES_SHOWN else []))
    if any(one.proven and (one.plies or 0) > DRAW_PLIES for _, one in moves):
        print("In the long wins, captures or men's moves restart the count of the 40-move rule in time.")
