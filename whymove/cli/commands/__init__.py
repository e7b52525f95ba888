"""One module per group of commands, each with a typer `app`.

Every module here is imported for `--help`, so each imports what it needs inside its commands.
"""
