"""People, jobs and the like, for a referee who is caught short. They are ours, not the book's."""
