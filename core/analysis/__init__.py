"""Standard measures and spreads: the analysis that needs no model."""
