"""Stored runs: taking them in, the queue, workers, recovery, the journal and telemetry."""
