"""Evolve the examples that the agents `fsm` and `utility` play by: `python -m fitting.evolved`."""

from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory

import whymove
from whymove.agents.evolved.agents import EXAMPLES

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        whymove.evolve_fsm(count=1, seed=0, name="fsm", out=folder)
        whymove.evolve_utility(seed=0, name="utility", out=folder)
        for kind in "fsm", "utility":
            (saved,) = Path(folder, "logs", kind).glob(
                "controller*.json" if kind == "fsm" else "utility.json"
            )
            copyfile(saved, EXAMPLES / f"{kind}.json")
