"""Judging the moves of a setting, and writing values.csv."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from mining.files.writers import write_csv
from whymove.common.files import replacing
from whymove.experiments.study.jobs import Job, Made
from whymove.games.referee import Referee
from whymove.games.sampling import estimate_table
from whymove.records.study import MINED_GAMES, Setting
from whymove.records.values import VALUES, referee_of, stored_reach


def value_jobs(setting: Setting) -> Iterator[Job]:
    # A referee knows less than before when its cache was emptied, or the study moved. The stored verdicts then stay.
    if (referee := referee_of(setting.study)) and referee.reach() >= (stored_reach(setting) or 0):
        basis = {"pieces": referee.reach(), "referee": referee.version}
        yield Job(setting.folder, "values", partial(_write_values, setting, referee, basis), basis)


def _write_values(setting: Setting, referee: Referee, basis: dict[str, int]) -> Made:
    with replacing(setting.folder / VALUES) as draft:
        write_csv(_verdicts(setting, referee), draft)
    return Made([setting.folder / VALUES], basis)


def _verdicts(setting: Setting, referee: Referee) -> Iterator[pd.DataFrame]:
    """The proofs of all games, and among them the estimates of a sample, in the order of play."""
    start, estimates = setting.study.start, None
    if referee.must_estimate(start):
        mined = setting.move_table(last=MINED_GAMES)
        own = mined["side"].isin(setting.study.plan.sides).to_numpy()
        estimates = estimate_table(referee, mined, own, start)
    for moves in setting.move_tables():
        values = referee.judge_table(moves, start)
        if estimates is not None:
            here = estimates[estimates["game"].isin(moves["game"])].astype(values.dtypes)
            values = pd.concat([values, here]).sort_values(["game", "ply"])
        yield values
