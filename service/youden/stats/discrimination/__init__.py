"""How well scores put the classes in order."""
