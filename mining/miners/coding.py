"""pm4py sees codes in place of activities, because commas in a label would corrupt its figures."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mining.log import Log
from mining.net import Net


def codes(log: Log) -> list[str]:
    """Give each activity a plain name. The names sort as the activities do."""
    return [f"a{index:07}" for index in range(len(log.activities))]


def relabelled(net: Net, names: Mapping[str, str]) -> Net:
    steps = (
        step if step.label is None else step._replace(label=names[step.label]) for step in net.transitions
    )
    return replace(net, transitions=tuple(steps))


def decoded(log: Log, *found: Any) -> Net:
    """Restore the activities' names in a net that pm4py mined from their codes."""
    return relabelled(Net.from_pm4py(*found), dict(zip(codes(log), log.activities, strict=True)))
