"""The passes over large arrays that decide how fast youden is."""
