"""How well probabilities match outcomes, and whether acting on them helps."""
