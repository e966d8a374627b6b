"""Rows, and the tally and curve that every statistic reads."""
