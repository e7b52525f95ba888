"""Whether the verdicts and the study's figures in explanations are true: `python -m benchmarks.explanations`.

`benchmarks.reasons` measures the experiments on the agent, which are left out here.
It needs the endgame tables (`whymove solve`), and ../shared/public for the positions from real games.
`--sample N` takes only N positions of each kind. `--drawn` replaces the critical positions, which are a test set,
with fresh ones of the same kind: use it to set thresholds.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from benchmarks.checker.audit import Audit
from benchmarks.checker.board import Board, moves
from benchmarks.checker.logs import Recount
from benchmarks.measure import report, rows_of, seconds
from benchmarks.subjects import decided
from checkers.pdn import read_pdn
from checkers.position import Position
from checkers.tables.probe import covers, probe_moves
from mining.behaviour import Sample
from whymove.agents.registry import agent
from whymove.analysis.explain.questions import what_next, why, why_not
from whymove.analysis.locating import locate
from whymove.experiments.study.run import run_study
from whymove.games import game_named
from whymove.games.watcher import Watcher
from whymove.records.study import Setting, open_setting
from whymove.runs.play import play_game
from whymove_base.state import replay

ROOT = Path(__file__).parent.parent
REAL_GAMES = ROOT.parent / "shared" / "public" / "pdn" / "tinsley.pdn"
SOURCES = {"with tables": "search,tables", "without tables": "search"}

# The checker's nodes for one claim, and for a claim about one position in so many.
NODES, DEEP_NODES, DEEP_EVERY = 500, 100_000, 250

NETS: dict[str, Any] = {"views": ["paper", "milestones"], "miners": ["inductive", "directly-follows"]}

Truth = dict[str, tuple[str, int | None]]


@dataclass
class Score:
    """For each measure, how often it held and how often it was tried."""

    held: Counter[str] = field(default_factory=Counter)
    tried: Counter[str] = field(default_factory=Counter)
    false: list[str] = field(default_factory=list)

    def count(self, name: str, holds: object) -> None:
        self.held[name] += bool(holds)
        self.tried[name] += 1

    def add(self, other: "Score") -> None:
        self.held += other.held
        self.tried += other.tried
        self.false += other.false

    def close(self, audit: Audit) -> "Score":
        name = "claims checked in full" + (" (deep sample)" if audit.nodes == DEEP_NODES else "")
        self.held[name] += audit.true.total()
        self.tried[name] += audit.true.total() + audit.too_deep.total() + len(audit.false)
        self.false += audit.false
        return self


def from_tables(fen: str) -> Truth | None:
    position = Position.from_fen(fen)
    return (
        {str(move): tuple(verdict) for move, verdict in probe_moves(position).items()}
        if covers(position)
        else None
    )


def facts_along(fen: str, rules: str, line: list[str], names: set[str]) -> list[dict[str, dict[str, int]]]:
    positions = [at for at in replay(Position.from_fen(fen, rules), line) if at.legal_moves()]
    record = Watcher(game_named(rules)).position(positions[-1]).record
    sample = Sample(record, np.arange(len(record)))
    columns = {name: iter(sample.of_moves(name).tolist()) for name in names}
    return [
        {str(move): {name: next(columns[name]) for name in names} for move in at.legal_moves()}
        for at in positions
    ]


def critical_positions() -> dict[str, Truth]:
    """The independent solver's verdicts. It writes a capture from its first square to its last."""
    positions = {}
    for row in rows_of("critical_positions.csv"):
        written = defaultdict(set)
        for start, end, result, plies in re.findall(r"(\d+)[-x](\d+)=([a-z]+)(\d*)", row["moves"]):
            written[int(start), int(end)].add((result, int(plies) if plies else None))
        verdicts = {
            move: written[step.path[0], step.path[-1]] for move, step in moves(Board.read(row["fen"])).items()
        }
        positions[row["fen"]] = {
            move: min(found) if len(found) == 1 else from_tables(row["fen"])[move]
            for move, found in verdicts.items()
        }
    return positions


def drawn_positions(random: Random) -> Iterator[tuple[str, Truth]]:
    """Random 3v3 starts, then mostly perfect play, until a move can throw the result away."""
    while True:
        white, red = (",".join(map(str, random.sample(range(first, first + 12), 3))) for first in (21, 1))
        position = Position.from_fen(f"B:W{white}:B{red}")
        for _ in range(random.randint(2, 60)):
            if truth := from_tables(position.fen()):
                position = position.play(
                    random.choice(list(truth) if random.random() < 0.1 else keeping(truth))
                )
        if (truth := from_tables(position.fen())) and len(keeping(truth)) < len(truth):
            yield position.fen(), truth


def real_positions(count: int) -> list[str]:
    games, random = read_pdn(REAL_GAMES)[0], Random(0)
    return [random.choice(replay(game.start, game.moves)[:-1]).fen() for game in random.sample(games, count)]


def keeping(truth: Truth) -> list[str]:
    best = max((result for result, _ in truth.values()), key=("loss", "draw", "win").index)
    return [move for move, (result, _) in truth.items() if result == best]


def verdict_of(answer: dict[str, Any]) -> str:
    """The fields of the first claim on what is so about the move, in an answer without experiments."""
    claim = next(claim for claim in answer["claims"] if claim["kind"] not in ("unknown", "prior", "sampled"))
    return str(claim | {"text": ""})


def score_position(number: int, fen: str, truth: Truth | None) -> Score:
    """Ask all three questions, and why not about every move (about one, where the truth is not known)."""
    score, position = Score(), Position.from_fen(fen)
    audit = Audit(
        lambda asked: truth if truth and asked == fen else from_tables(asked),
        NODES if number % DEEP_EVERY else DEEP_NODES,
    )
    first, second = (agent().decide(position, seed) for seed in (0, 1))
    other = str(Random(number).choice(position.legal_moves()))
    for name, source in SOURCES.items() if truth else [("12v12", "search,tables")]:
        options: dict[str, Any] = {"source": source, "study": None, "decision": first, "budget": 0}
        answers = {move: why_not(position, move, **options).to_dict() for move in truth or [other]}
        chosen = why(position, **options).to_dict()
        for answer in chosen, what_next(position, **options).to_dict(), *answers.values():
            audit.check(answer, decided=decided(first))
        for move in truth or ():
            score_refutation(score, name, answers[move], truth)
        if first.move == second.move:
            options |= {"decision": second, "seed": 1}
            for before, again in (
                (chosen, why(position, **options)),
                (answers[other], why_not(position, other, **options)),
            ):
                score.count(f"{name}: same verdict", verdict_of(before) == verdict_of(again.to_dict()))
    return score.close(audit)


def score_refutation(score: Score, name: str, answer: dict[str, Any], truth: Any) -> None:
    move = answer["move"]
    result, plies = truth[move]
    about = [claim for claim in answer["claims"] if claim.get("line", [None])[0] == move]
    if move in keeping(truth):
        score.count(f"{name}: result-keeping moves called mistakes", answer["verdict"] == "mistake")
        score.count(f"{name}: ... or doubtful", answer["verdict"] in ("mistake", "doubtful"))
    elif name == "with tables":
        score.count(
            f"{name}: lost results named", answer["verdict"] == "mistake" and about[0].get("result") == result
        )
    else:
        score.count(f"{name}: lost results flagged", answer["verdict"] in ("mistake", "doubtful"))
        if result == "loss" and plies <= 20:
            shown = any(claim.get("result") == "loss" or claim.get("material", 0) < 0 for claim in about)
            score.count(f"{name}: losses within 20 plies refuted", shown)


def score_model(setting: Setting, decisions: int) -> Score:
    """Ask the model about decisions from games that the study did not see."""
    score, random, start = Score(), Random(0), setting.study.start
    audit = Audit(from_tables, NODES, Recount(setting.folder, facts_along))
    players = [agent(setting.agents[side]) for side in ("red", "white")]
    for seed in range(10**6, 10**6 + decisions // 5):
        played = [str(position.last_move) for position in play_game(start, *players, seed).positions[1:]]
        for ply in random.sample(range(len(played)), 5):
            location = locate(moves=played[:ply], study=setting)
            legal = moves(Board.read(location.position.fen(), start.rules.name))
            asked = [why, partial(why_not, move=random.choice(list(legal))), what_next]
            audit.check(why(location, budget=0).to_dict(), start.fen(), played[:ply])
            for source in "model", "paper":
                answers = [question(location, source=source).to_dict() for question in asked]
                for answer in answers:
                    audit.check(answer, start.fen(), played[:ply])
                claims = [claim for answer in answers for claim in answer["claims"]]
                kinds = {claim["kind"] for claim in claims if claim.get("cause") != "forces"}
                score.count(f"{source}: all three questions answered", "no-evidence" not in kinds)
                score.count(
                    f"{source}: illegal advice", answers[0]["move"] and answers[0]["move"] not in legal
                )
                score.count(f"{source}: advice is the agent's move", answers[0]["move"] == played[ply])
            score.count("paper: backed off", "backoff" in kinds)
    return score.close(audit)


TARGETS = {
    "with tables: lost results named": "100%",
    "with tables: result-keeping moves called mistakes": "0%",
    "without tables: losses within 20 plies refuted": "at least 95%",
    "without tables: result-keeping moves called mistakes": "at most 2%",
    **{f"{name}: same verdict": "at least 95%" for name in (*SOURCES, "12v12")},
    **{f"{source}: all three questions answered": "at least 95%" for source in ("model", "paper")},
    **{f"{source}: illegal advice": "0%" for source in ("model", "paper")},
}


def time_commands(folder: str) -> None:
    """With the default agent, citing the newest study in the folder."""
    run = partial(
        subprocess.run,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        check=True,
        capture_output=True,
    )
    for arguments in "why --fen B:W9,22,23:B7,15,16", "why --game 1 --ply 9", "what-next --moves 11-16":
        times = [
            seconds(partial(run, [sys.executable, "-m", "whymove", *arguments.split()])) for _ in range(5)
        ]
        report(f"whymove {arguments}", f"median {statistics.median(times):.2f} s", "at most 1 s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=2000)
    parser.add_argument("--drawn", action="store_true")
    options = parser.parse_args()
    if not covers(Position.start()):
        sys.exit("Build the endgame tables first: whymove solve")
    source = drawn_positions(Random(1)) if options.drawn else critical_positions().items()
    critical = dict(islice(source, options.sample))
    real = real_positions(min(options.sample, 500)) if REAL_GAMES.is_file() else []
    print(f"{len(critical):,} critical positions, and {len(real):,} from real games")

    score = Score()
    with tempfile.TemporaryDirectory() as folder:
        for rules, spec in ("paper", "hybrid:textbook=true,objective=points"), ("english", "hybrid"):
            run_study(out=folder, name=rules, rules=rules, agent=spec, iterations=[300], games=100, **NETS)
        time_commands(folder)
        with get_context("spawn").Pool() as pool:
            studies = [
                (open_setting(name, folder), min(options.sample, 250)) for name in ("english", "paper")
            ]
            jobs = [
                (number, *job)
                for number, job in enumerate([*critical.items(), *((fen, None) for fen in real)], 1)
            ]
            for part in (
                *pool.starmap(score_model, studies),
                *pool.starmap(score_position, jobs, chunksize=10),
            ):
                score.add(part)

    for name in sorted(score.tried):
        held, tried = score.held[name], score.tried[name]
        report(name, f"{held:,} of {tried:,}, {held / tried:.1%}", TARGETS.get(name, ""))
    report("false claims", str(len(score.false)), "0")
    print(*score.false[:20], sep="\n")


if __name__ == "__main__":
    main()
