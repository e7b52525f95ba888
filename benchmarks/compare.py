"""Eight agents at 20 games for each pair, from the command line: `python -m benchmarks.compare`."""

import json
from tempfile import TemporaryDirectory

from benchmarks.measure import report, run_whymove

FIELDS = {
    "eight kinds of agent": [
        "hybrid",
        "hybrid:textbook=true",
        "uct",
        "flat",
        "alphabeta",
        "rules",
        "greedy",
        "random",
    ],
    "eight hybrids, the slowest kind": [f"hybrid:exploration={step / 4}" for step in range(1, 9)],
}


def compare(*arguments: str) -> tuple[float, dict]:
    with TemporaryDirectory() as out:
        done = run_whymove(out, "compare", *arguments, "--workers", 2, "--json")
    return done.seconds, json.loads(done.output)


def main() -> None:
    compare(*FIELDS["eight kinds of agent"], "--games", "1")  # compiles the kernels, if need be
    for name, agents in FIELDS.items():
        taken, found = compare(*agents, "--games", "20")
        report(f"{name}, {found['settings']['budget']:,} calls, 2 workers", f"{taken:.1f} s", "60 s")
        report("  shadows' decisions", f"{len(agents) * found['positions']:,}")


if __name__ == "__main__":
    main()
