"""The parts of benchmarks/peer.py. docs/speed.md describes the method."""
