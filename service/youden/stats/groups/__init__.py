"""One measure in many groups: its mean, its extremes, and whether all are equal."""
