"""Large jobs are shared among processes. A small one is done before they would have started."""

import os
from contextlib import AbstractContextManager

from whymove.executor import Executor, local_executor

WORTH_WORKERS = 100_000  # events or plies
MAX_WORKERS = 4  # one per miner; each holds its own copy of the log


def executor_for(events: int) -> AbstractContextManager[Executor]:
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    return local_executor(workers if events >= WORTH_WORKERS and workers > 1 else 0)
