"""The worker: a loop that watches the queue, and a process for each job."""
