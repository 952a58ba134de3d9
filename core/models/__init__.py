"""Choosing, calling and pacing models, hosted and local."""
