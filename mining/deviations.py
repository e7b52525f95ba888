"""Where the cases of a log depart from a given net."""

from typing import Literal, NamedTuple

from mining.alignment import Aligner
from mining.errors import LimitError
from mining.log import Log
from mining.net import Net
from mining.replay import Replayer

Kind = Literal["unknown", "unexpected", "skipped", "unfinished"]


class Deviation(NamedTuple):
    case: str
    position: int  # the event concerned, from 1; one past the last if the case stops too soon
    kind: Kind
    activity: str  # empty for "unfinished"

    def __str__(self) -> str:
        what = {
            "unknown": f"the net has no activity {self.activity!r}",
            "unexpected": f"the net does not allow {self.activity!r} here",
            "skipped": f"{self.activity!r} should have come first",
            "unfinished": "the case stops before the net is finished",
        }
        return f"case {self.case}, event {self.position}: {what[self.kind]}"


def deviations(net: Net, log: Log) -> list[Deviation]:
    """List the fewest events to drop and add so that each case fits. A case that conforms has none.

    Where no alignment can be found, a case's first departure is given, and the activities that the net lacks.
    """
    variants, variant_of_case = log.variants
    replayer, known = Replayer(net), set(net.activities)
    try:
        aligner: Aligner | None = Aligner(net)
    except LimitError:
        aligner = None
    found: list[list[tuple[int, Kind, str]]] = []
    for trace, fits in zip(variants.traces(), replayer.replay(variants, precision=False).fits, strict=True):
        faults: list[tuple[int, Kind, str]] = []
        if aligner and not fits:
            try:
                moves = [move for move in aligner.moves(trace) if move.kind != "both"]
                faults = [
                    (at, "skipped" if kind == "model" else "unexpected", name) for kind, name, at in moves
                ]
            except LimitError:
                aligner = None  # the cap is slow to reach, and the other cases would mostly reach it too
        if not aligner and not fits:
            first = replayer.after(trace).fitted
            faults = [
                (at, "unexpected", name) for at, name in enumerate(trace) if at == first or name not in known
            ]
            faults = faults or [(first, "unfinished", "")]
        found.append(
            [
                (at + 1, "unknown" if kind == "unexpected" and name not in known else kind, name)
                for at, kind, name in faults
            ]
        )
    return [
        Deviation(case, *fault)
        for case, variant in zip(log.cases, variant_of_case.tolist(), strict=True)
        for fault in found[variant]
    ]
