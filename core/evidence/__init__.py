"""Passages, their ranking, and the ledger of what a run has seen."""
