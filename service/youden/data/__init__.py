"""Checked data, whole and in groups, and what a call may spend on it."""
