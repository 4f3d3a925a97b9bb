"""The database as a whole: its version, and its backups."""
