"""Watching a measure over time, and scores that have no labels yet."""
