"""A setting's games in other tools' formats. Each is written in pieces, so any size fits in memory."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from mining.files import paper
from mining.files.writers import write_csv, write_xes
from mining.log import ACTIVITY, CASE, TIMESTAMP
from mining.views import events_of
from whymove.common.files import replacing, write_text
from whymove.experiments.study.jobs import Job, Made
from whymove.games import Game
from whymove.records import counts
from whymove.records.study import Setting

_FIRST_PLY = pd.Timestamp("2000-01-01", tz="UTC")


def export_jobs(setting: Setting, paper_layout: bool) -> Iterator[Job]:
    yield Job(setting.folder, "pdn", partial(_write_games, setting))
    yield Job(setting.folder, "counts", partial(_write_counts, setting))
    for side in setting.study.game.sides:
        yield Job(setting.folder, f"log-{side}", partial(_write_logs, setting, side))
        if paper_layout:
            yield Job(setting.folder, f"paper-layout-{side}", partial(_write_paper_layout, setting, side))


def side_log(game: Game, moves: pd.DataFrame, side: str) -> pd.DataFrame:
    """An event for each move of one side, labelled as the paper does, a second apart for each ply."""
    labels = events_of(moves, game.views()["paper"], side, game.sides)
    assert isinstance(labels, pd.Series)
    own = moves.iloc[labels.index]
    times = _FIRST_PLY + pd.to_timedelta(own["ply"], unit="s")
    events = pd.DataFrame(
        {CASE: own["game"], ACTIVITY: labels, TIMESTAMP: times, "case:result": own["result"]}
    )
    return events.join(own[list(game.log_columns)])


def _game_texts(setting: Setting) -> Iterator[str]:
    game, start = setting.study.game, setting.study.start
    for moves in setting.move_tables():
        played, results = moves["move"].to_numpy(), moves["result"].to_numpy()
        for number, rows in moves.groupby("game").indices.items():
            tags = {"Event": f"whymove study, {setting.name}", "Round": str(number), **setting.agents}
            yield game.format_game(start, tuple(played[rows]), results[rows[0]], tags)


def _write_games(setting: Setting) -> Made:
    path = setting.folder / setting.study.game.games_file
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{text}\n" for text in _game_texts(setting))
    return Made([path])


def _write_counts(setting: Setting) -> Made:
    write_text(setting.folder / counts.FILE, counts.counts_text(setting))
    return Made([setting.folder / counts.FILE])


def _write_logs(setting: Setting, side: str) -> Made:
    writers = {setting.folder / f"{side}.csv": write_csv, setting.folder / f"{side}.xes": write_xes}
    for path, write in writers.items():
        with replacing(path) as draft:
            write((side_log(setting.study.game, moves, side) for moves in setting.move_tables()), draft)
    return Made(list(writers))


def _write_paper_layout(setting: Setting, side: str) -> Made:
    episodes = setting.folder / "paper-layout" / side
    episodes.mkdir(parents=True, exist_ok=True)
    for moves in setting.move_tables():
        for game, episode in paper.episodes(moves, side):
            write_text(episodes / f"{side}_episode_{game}.csv", episode)
    log = episodes.with_name(f"{side}_event_log.csv")
    with replacing(log) as draft:
        write_csv((paper.event_log(moves, side) for moves in setting.move_tables()), draft)
    return Made([episodes, log])
