"""The pipeline, its reflexion loop, and durable runs."""
