"""Heavy work, which a worker does so that no web thread has to.

Each kind of job is a function from a person and an order to an outcome. It checks that person's
rights itself, since they may have changed while it waited, and it must be safe to run again.
"""
