"""The errors that callers of this package tell apart."""


class LimitError(ValueError):
    """A miner or a search passed its stated limit. Other miners and figures are still good."""
