"""Agents with one known habit each: those that the miner was developed on, and those written after it."""

from benchmarks.planted.agent import Planted, plain
from benchmarks.planted.connect_four import CONNECT_FOUR
from benchmarks.planted.endings import ENDINGS
from benchmarks.planted.full_board import FULL_BOARD
from benchmarks.planted.unseen import UNSEEN

DEVELOPMENT = [*ENDINGS, *FULL_BOARD, *CONNECT_FOUR]

__all__ = ["DEVELOPMENT", "UNSEEN", "Planted", "plain"]
