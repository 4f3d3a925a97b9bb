"""Stored things as plain values, the same for every kind of output."""
