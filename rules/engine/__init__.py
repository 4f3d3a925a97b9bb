"""Pure functions on frozen values: no Django, no clock, and dice are passed in."""
