"""Play the tournament that the agent `portfolio` picks by: `python -m fitting.portfolio`.

One member plays by the shipped rules, so `fitting.rules` comes first.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import whymove
from whymove.agents.portfolio.agent import SHIPPED_PAYOFFS

MEMBERS = "hybrid:iterations=30", "alphabeta:depth=3", "uct:iterations=300", "flat:iterations=300", "rules"


def payoffs() -> bytes:
    with TemporaryDirectory() as folder:
        whymove.run_tournament(MEMBERS, games=100, seed=0, name="portfolio", out=folder)
        return Path(folder, "logs/portfolio/payoffs.csv").read_bytes()


if __name__ == "__main__":
    SHIPPED_PAYOFFS.write_bytes(payoffs())
