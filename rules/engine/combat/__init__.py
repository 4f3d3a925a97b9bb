"""Fights. Each step takes a `Fight` and dice, and gives the next `Fight` and what to tell."""
