"""One file a role, and the runner that they share."""
