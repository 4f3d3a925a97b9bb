"""The forms with which a referee makes and changes rules."""
