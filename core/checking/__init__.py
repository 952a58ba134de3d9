"""Checks of claims against the passages they cite."""
