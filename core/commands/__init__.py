"""What the commands in `core.cli` do, and how they print it."""
