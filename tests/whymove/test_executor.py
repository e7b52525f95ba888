import os
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count, islice

import pytest

from whymove.executor import local_executor
from whymove.executor.worker import WorkerLostError


@pytest.fixture(scope="module")
def pool():
    with local_executor(2) as executor:
        yield executor


def test_every_task_runs_once_outside_this_process(pool):
    results = list(pool.run(lambda number=number: (number, os.getpid()) for number in range(50)))
    assert sorted(number for number, _ in results) == list(range(50))
    assert os.getpid() not in {process for _, process in results}


def test_tasks_are_drawn_only_a_little_ahead(pool):
    numbers = count()
    list(islice(pool.run(partial(abs, number) for number in numbers), 5))
    assert next(numbers) < 20


def test_what_a_task_prints_does_not_disturb_its_result(pool):
    assert list(pool.run([lambda: print("noise", flush=True) or 7])) == [7]


def test_a_tasks_error_reaches_the_client_as_it_was(pool):
    with pytest.raises(ValueError, match="invalid literal"):
        list(pool.run([partial(int, "seven")]))


def test_a_task_whose_worker_dies_runs_again(pool, tmp_path):
    def die_once(mark=tmp_path / "died"):
        if not mark.exists():
            mark.touch()
            os._exit(1)
        return "done"

    assert list(pool.run([die_once])) == ["done"]


def test_a_task_that_always_kills_its_worker_is_reported(pool):
    with pytest.raises(WorkerLostError, match=r"died 3 times.*status 5"):
        list(pool.run([partial(os._exit, 5)]))


def test_leaving_stops_a_running_task():
    with local_executor(2) as executor:
        next(executor.run([partial(time.sleep, 600), int]))
    # Had the pool waited for the task, this test would have hung.
    assert [worker.alive for worker in executor.pool.workers.values()] == [False, False]


def test_a_worker_in_mid_task_does_not_outlive_a_killed_client(tmp_path):
    # The script has no `if __name__ == "__main__"`, which users' scripts need not have either.
    script = tmp_path / "client.py"
    script.write_text(
        "import time\n"
        "from whymove.executor import local_executor\n"
        "with local_executor(1) as pool:\n"
        "    list(pool.run([lambda: print('busy', flush=True) or time.sleep(60)]))\n"
    )
    with subprocess.Popen([sys.executable, script], stderr=subprocess.PIPE, text=True) as client:
        assert client.stderr.readline() == "busy\n"
        client.send_signal(signal.SIGKILL)
        # The worker holds the same pipe, so it ends only when the worker does.
        assert client.communicate(timeout=20)[1] == ""


def test_an_absurd_number_of_workers_is_refused():
    with pytest.raises(ValueError, match="workers must be from 0 to 256"), local_executor(10**6):
        pass
