"""Answers a plain question about a statement line or a standard ratio by code, for models too small to."""
