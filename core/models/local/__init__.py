"""A small language model that runs inside this process, for when there is no key."""
