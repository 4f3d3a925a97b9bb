"""What people store: characters, campaigns and their logs."""
