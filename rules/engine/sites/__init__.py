"""Colossi to explore. The book gives the setting and no procedure, so all of this is a ruling."""
