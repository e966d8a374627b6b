"""Weights that let the rows whose class is known stand in for those whose class is not."""
