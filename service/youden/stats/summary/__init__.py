"""Bounded, mergeable stand-ins for rows."""
