"""The receipts that say what a study has derived from its record, and hold its small results."""

import json
from pathlib import Path
from typing import Any

RECEIPTS = "derived"


def figures_of(folder: Path, pattern: str) -> list[Any]:
    """The figures of the finished jobs whose names match."""
    receipts = map(read_receipt, sorted((folder / RECEIPTS).glob(f"{pattern}.json")))
    return [receipt["figures"] for receipt in receipts if receipt]


def read_receipt(receipt: Path) -> dict[str, Any]:
    try:
        return json.loads(receipt.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
