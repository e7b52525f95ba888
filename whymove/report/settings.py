"""A study's settings in words, in place of their folders' names."""

import re
from collections.abc import Mapping

from whymove.common.wording import counted, listed

_NAME = re.compile(r"\bi(\d{1,9})(?:-s(\d{1,9}))?(?:-m(\d{1,9}))?\b")


def parameters_in_words(parameters: Mapping[str, int]) -> str:
    """Such as `100 iterations and minimax depth 3`."""
    words = [
        counted(value, "iteration") if name == "iterations" else f"{name.replace('_', ' ')} {value:,}"
        for name, value in parameters.items()
    ]
    return listed(words) if words else ""


def setting_in(name: str) -> str:
    """What the setting in a name such as `default/i5-s30-m3` stands for. Empty if there is none."""
    if not (found := _NAME.search(name)) or not (found[2] or name.endswith(f"/{found[0]}")):
        return ""
    values = zip(("iterations", "simulation_depth", "minimax_depth"), found.groups(), strict=True)
    return parameters_in_words({parameter: int(value) for parameter, value in values if value})
