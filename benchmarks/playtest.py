"""How long a playtest takes through the command, and what it finds."""

import json
import subprocess
import sys
import tempfile
import time

from benchmarks.measure import report


def playtest(options: str) -> tuple[dict, str]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "whymove", "playtest", *options.split(), "--json", "--out", out]
        began = time.perf_counter()
        found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        return found, f"{time.perf_counter() - began:.1f} s, {found['games']:,} games"


def main() -> None:
    playtest("--games 2 --workers 0")  # compiles
    for options, exploits in (
        ("--start 3v3", "0"),
        ("--start 12v12", "0"),
        ("--rules paper --target 70%", "2"),
    ):
        found, taken = playtest(options)
        report(f"whymove playtest {options}", taken, "at most 60 s")
        report("  exploits, at most one for each side", str(len(found["exploits"])), exploits)
        report(
            "  a king in men, at the top level",
            "{value:.2f} ({low:.2f} to {high:.2f})".format(**found["levels"][-1]["king_in_men"]),
        )
        if found["target"]:
            score = found["target"]["starts"][0]["red_score"]
            report(
                "  red's score in fresh games", "{value:.1%} ({low:.1%} to {high:.1%})".format(**score), "70%"
            )


if __name__ == "__main__":
    main()
