"""A net together with the log that it describes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from mining.cnet import CNet
from mining.log import Log
from mining.net import Net
from mining.process_map import ProcessMap

if TYPE_CHECKING:
    from mining.replay import Replay


@dataclass(frozen=True, eq=False)
class Model:
    """A net and its log. `discover` makes one, and `Model(net, log)` pairs any net with a log."""

    net: Net
    log: Log
    miner: str = "given"
    engine: str = "whymove"
    left_out: tuple[str, ...] = ()  # the steps of the miner that its limits left out
    cnet: CNet | None = None  # from the heuristics miner
    map: ProcessMap | None = None  # from the directly-follows miner: the paths that the net allows

    @cached_property
    def replay(self) -> Replay:
        from mining.replay import Replayer

        return Replayer(self.net).replay(self.log)

    def svg(
        self, title: str = "", notes: Mapping[str, Sequence[str]] | None = None, whole: bool = False
    ) -> str:
        """Draw the map if there is one, and otherwise the Petri net. `notes` are by activity.

        The picture is reduced until a phone can show it legibly. With `whole`, only a very large one is reduced.
        """
        from mining.pictures.maps import draw_readable_map

        return (
            draw_readable_map(self.map, title, notes, whole)
            if self.map
            else self.net_svg(title, notes, whole)
        )

    def net_svg(
        self,
        title: str = "",
        notes: Mapping[str, Sequence[str]] | None = None,
        whole: bool = False,
        downward: bool | None = None,
    ) -> str:
        from mining.pictures.petri import draw_net

        return draw_net(
            self.net,
            self.replay,
            title,
            notes,
            whole,
            has_blocks=self.miner == "inductive",
            downward=downward,
        )

    def cnet_svg(
        self,
        title: str = "",
        notes: Mapping[str, Sequence[str]] | None = None,
        whole: bool = False,
        downward: bool | None = None,
    ) -> str:
        from mining.pictures.maps import draw_cnet

        if self.cnet is None:
            raise ValueError(f"only the heuristics miner makes a C-net, and this model is {self.miner}")
        return draw_cnet(self.cnet, ProcessMap.of(self.log), title, notes, whole, downward)

    def __repr__(self) -> str:
        return f"<Model: {self.miner}, {self.net.places} places, {len(self.net.transitions)} transitions>"

    def _repr_svg_(self) -> str:
        return self.svg(f"{self.miner.capitalize()} net")
