"""Event logs as files: CSV, XES and the paper's own layouts."""
