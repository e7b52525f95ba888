"""Mine the behaviour model that the agent `rules` plays by: `python -m fitting.rules`."""

from tempfile import TemporaryDirectory

import whymove
from whymove.agents.rules import SHIPPED_RULES

# So weak a search errs often enough to show how games are won and lost.
STUDY = {"agent": "hybrid", "iterations": 5, "games": 100, "seed": 0}


def mined() -> str:
    with TemporaryDirectory() as folder:
        found = whymove.run_study(out=folder, workers=0, **STUDY)
        return (found.study.setting().folder / "rules.json").read_text("utf-8")


if __name__ == "__main__":
    SHIPPED_RULES.write_text(mined(), "utf-8")
