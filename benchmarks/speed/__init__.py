"""The parts of benchmarks/peer.py. docs/benchmarks.md describes the method."""
