"""The pages of a campaign's own rules."""
