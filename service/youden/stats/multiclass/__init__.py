"""Measures of more than two classes, whose intervals allow for the classes sharing rows."""
