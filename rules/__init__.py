"""The game of Star Lite. It knows nothing of campaigns or users."""
