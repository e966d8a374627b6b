"""Timestamps, and the windows that they fall in."""
