def pages(page, roster):
    """Visit each kind of page in the sample campaign, and yield its name."""
    yield from ()
