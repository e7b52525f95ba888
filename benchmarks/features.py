"""What `python -m benchmarks` times. Each function takes the size: 0 to warm up, 1 for the usual, and 10."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import whymove
from checkers.pdn import Game, format_game
from mining.files.writers import write_csv, write_xes
from mining.log import Log
from mining.process_map import ProcessMap
from whymove.games.checkers.starts import varied_starts
from whymove.runs.play import play_game

EXAMPLE_AGENT = f"{Path(__file__).parent.parent / 'examples' / 'cautious.py'}:Cautious"
FIELD = ["hybrid:iterations=100", "uct:iterations=100", "alphabeta:depth=3", "greedy"]


class Feature(NamedTuple):
    name: str
    amount: int
    unit: str
    python: Callable[[int], object] | None
    command: Callable[[int], list] | None = None
    page: Callable[[int], tuple[str, dict] | None] | None = None  # the route and the request
    peer_name: str = ""
    peer: Callable[[int], object] | None = None
    sizes: tuple[str, str] | None = None  # where they are not the amount and ten times that
    cache: str | None = None  # in place of the user's endgame tables


def features(folder: Path, seed: int) -> list[Feature]:
    """Makes the inputs in `folder`, and returns the features that use them."""
    starts = varied_starts(whymove.Position.start("3v3"), 3, seed)
    fens = dict(zip((0, 1, 10), (start.fen() for start in starts), strict=True))
    return [
        *_questions(fens, seed),
        *_tables(seed),
        *_games(folder, seed),
        *_behaviour(folder, seed),
        *_logs(folder, seed),
        *_runs(fens[1], seed),
    ]


def _questions(fens: dict[int, str], seed: int) -> list[Feature]:
    def hybrid(size: int) -> str:
        return f"hybrid:iterations={3000 * size or 100}"

    def question(name: str, function: str, about_a_move: bool = False) -> Feature:
        def move(size: int) -> list[str]:
            return [str(whymove.Position.from_fen(fens[size]).legal_moves()[0])] if about_a_move else []

        return Feature(
            name,
            3000,
            "iterations",
            lambda size: str(
                getattr(whymove, function)(fens[size], *move(size), agent=hybrid(size), study=None)
            ),
            lambda size: [name, *move(size), "--fen", fens[size], "--agent", hybrid(size)],
            lambda size: (
                "ask",
                {
                    "seed": len(name),  # or the page would reuse the search of the question before
                    "question": name,
                    "move": "".join(move(size)),
                    "fen": fens[size],
                    "agent": hybrid(size),
                },
            ),
        )

    def uct(size: int) -> str:
        return f"uct:iterations={3000 * size or 100}"

    def openspiel(size: int) -> None:
        from benchmarks.openspiel import GAME, bot

        bot(3000 * size or 100, seed).step(GAME.new_initial_state())

    return [
        Feature(
            "uct's move, 12v12",
            3000,
            "iterations",
            lambda size: whymove.agent(uct(size)).decide(whymove.Position.start("12v12"), seed),
            lambda size: ["why", "--fen", "12v12", "--agent", uct(size)],
            lambda size: ("move", {"fen": "12v12", "agent": uct(size), "seed": seed}),
            "OpenSpiel",
            openspiel,
        ),
        question("why", "why"),
        question("why-not", "why_not", about_a_move=True),
        question("what-next", "what_next"),
        Feature(
            "inside, with its log",
            3000,
            "iterations",
            lambda size: whymove.look_inside(fens[size], agent=hybrid(size)).write_log(Path("log.csv")),
            lambda size: ["inside", "--fen", fens[size], "--agent", hybrid(size), "--log", "log.csv"],
        ),
    ]


def _tables(seed: int) -> list[Feature]:
    pieces, player, start = {0: 2, 1: 4, 10: 5}, whymove.agent("random"), whymove.Position.start()
    games = (play_game(start, player, player, seed + number) for number in range(400))
    fens = [position.fen() for game in games for position in game.positions[:-1]]
    return [
        Feature(
            "solve",
            0,
            "",
            lambda size: whymove.solve(pieces[size]),
            lambda size: ["solve", "--pieces", pieces[size]],
            sizes=("4 pieces", "5 pieces"),
            cache="tables",
        ),
        Feature(
            "probe",
            1000,
            "positions",
            lambda size: [whymove.probe(fen) for fen in fens[: 1000 * size or 1]],
        ),
    ]


def _games(folder: Path, seed: int) -> list[Feature]:
    player, start = whymove.agent("hybrid:iterations=30"), whymove.Position.start("12v12")
    played = [play_game(start, player, player, seed + number) for number in range(40)]
    records = [
        [str(turn.decision.move) for turn in game.turns][:60] for game in played if len(game.turns) >= 60
    ]
    for size, some in (0, [records[11][:4]]), (1, records[:1]), (10, records[1:11]):
        (folder / f"{size}.pdn").write_text("\n".join(format_game(Game(start, tuple(one))) for one in some))
    lean = {"views": "direction", "miners": "directly-follows", "out": folder, "seed": seed}
    studies = {
        size: whymove.run_study(iterations=20, games=100 * size or 5, name=str(size), **lean)
        for size in (0, 1, 10)
    }
    games = {size: found.study.setting().folder for size, found in studies.items()}

    def pm4py_map(size: int) -> None:
        import pandas as pd
        import pm4py
        import pygraphviz
        from pm4py.algo.filtering.dfg.dfg_filtering import filter_dfg_on_activities_percentage
        from pm4py.visualization.dfg import visualizer

        log = pm4py.format_dataframe(pd.read_csv(games[size] / "red.csv", dtype={"case:concept:name": str}))
        counts = pm4py.get_event_attribute_values(log, "concept:name")
        paths, *_ = filter_dfg_on_activities_percentage(
            *pm4py.discover_dfg(log), counts, min(18 / len(counts), 1)
        )
        dot = visualizer.apply(
            paths, activities_count=counts, parameters={"maxNoOfEdgesInDiagram": 40}
        ).source
        pygraphviz.AGraph(dot).draw(format="svg", prog="dot")  # pm4py itself would need Graphviz on PATH

    return [
        Feature(
            "review",
            60,
            "plies",
            lambda size: whymove.review_games(folder / f"{size}.pdn").save(Path()),
            lambda size: ["review", folder / f"{size}.pdn"],
            lambda size: ("review", {"fen": "12v12", "moves": records[0]}) if size == 1 else None,
        ),
        Feature(
            "process map, from the log",
            100,
            "games",
            lambda size: ProcessMap.of(whymove.read_log(games[size] / "red.csv")).reduced(18, 40).svg(),
            None,
            lambda size: ("model", {"study": str(size), "view": "paper", "activities": 18, "paths": 40}),
            "pm4py",
            pm4py_map,
        ),
        Feature(
            "mine, PDN, four miners",
            100,
            "games",
            lambda size: whymove.mine(games[size] / "games.pdn").save(Path()),
            lambda size: ["mine", games[size] / "games.pdn"],
        ),
    ]


def _behaviour(folder: Path, seed: int) -> list[Feature]:
    def setting(size: int, iterations: int) -> Path:
        options = {"games": 100 * size or 20, "name": f"{size}-{iterations}", "out": folder}
        return whymove.run_study(iterations=iterations, seed=seed, **options).study.folder

    pairs = {size: [setting(size, iterations) for iterations in (10, 50)] for size in (0, 1, 10)}
    return [
        Feature(
            "habits",
            100,
            "games",
            lambda size: whymove.habits(pairs[size][0]).save(Path()),
            lambda size: ["habits", pairs[size][0]],
            lambda size: ("behaviour", {"study": pairs[size][0].name}),
        ),
        Feature(
            "diff",
            100,
            "games each",
            lambda size: whymove.diff(*pairs[size]).save(Path()),
            lambda size: ["diff", *pairs[size]],
            lambda size: ("differences", {"study": pairs[size][0].name, "other": pairs[size][1].name}),
        ),
    ]


def _logs(folder: Path, seed: int) -> list[Feature]:
    """Logs of a business process that pm4py makes up, with choices, loops and concurrency."""
    import numpy as np
    import pm4py

    random.seed(seed)
    np.random.seed(seed)
    tree = pm4py.generate_process_tree(parameters={"min": 18, "mode": 20, "max": 22})
    for size in 0, 1, 10:
        cases = pm4py.play_out(tree, parameters={"num_traces": 2000 * size or 20})
        frame = Log.from_traces([[event["concept:name"] for event in case] for case in cases]).to_frame()
        write_csv(frame, folder / f"{size}.csv")
        write_xes(frame, folder / f"{size}.xes")

    def pandas_log(size: int) -> object:
        import pandas as pd

        return pm4py.format_dataframe(pd.read_csv(folder / f"{size}.csv", dtype={"case:concept:name": str}))

    def stock(size: int) -> None:
        net = pm4py.discover_petri_net_inductive(log := pandas_log(size))
        pm4py.fitness_token_based_replay(log, *net)
        pm4py.precision_token_based_replay(log, *net)

    def r4pm(size: int) -> None:
        import r4pm

        r4pm.import_item("EventLog", str(folder / f"{size}.xes"))

    def read(suffix: str) -> Callable[[int], object]:
        return lambda size: whymove.read_log(folder / f"{size}.{suffix}")

    return [
        Feature("read CSV", 2000, "cases", read("csv"), peer_name="pandas and pm4py", peer=pandas_log),
        Feature("read XES", 2000, "cases", read("xes"), peer_name="r4pm", peer=r4pm),
        Feature(
            "mine, CSV, inductive",
            2000,
            "cases",
            lambda size: whymove.mine(folder / f"{size}.csv", ["inductive"]).save(Path()),
            lambda size: ["mine", folder / f"{size}.csv", "--miner", "inductive"],
            peer_name="pm4py, without alignments",
            peer=stock,
        ),
    ]


def _runs(fen: str, seed: int) -> list[Feature]:
    def run(
        name: str, function: str, words: list[str], option: str, amount: int, unit: str, **options: object
    ) -> Feature:
        """`words` are the command's own, and any after the first are agents."""
        agents = [words[1:]] if words[1:] and words[0] != "evolve" else []
        options |= {"seed": seed}
        flags = [text for key, value in options.items() for text in (f"--{key}", value)]
        return Feature(
            name,
            amount,
            unit,
            lambda size: getattr(whymove, function)(*agents, **options, **{option: amount * size or 2}),
            lambda size: [*words, *flags, f"--{option}", amount * size],
        )

    return [
        run(
            "study, with its report", "run_study", ["study"], "games", 100, "games", iterations=100, start=fen
        ),
        run(
            "study of an own agent",
            "run_study",
            ["study"],
            "games",
            100,
            "games",
            agent=EXAMPLE_AGENT,
            start=fen,
        ),
        run(
            "study of Connect Four",
            "run_study",
            ["study"],
            "games",
            20,
            "games",
            rules="connect_four",
            iterations=50,
        ),
        run("compare, four agents", "compare", ["compare", *FIELD], "games", 10, "games a pair", start=fen),
        run("tournament, four agents", "run_tournament", ["tournament", *FIELD], "games", 40, "games a pair"),
        run("evolve fsm", "evolve_fsm", ["evolve", "fsm"], "count", 5, "controllers"),
        run("evolve utility", "evolve_utility", ["evolve", "utility"], "generations", 10, "generations"),
        run("playtest", "run_playtest", ["playtest"], "games", 20, "games a level", start=fen),
    ]
