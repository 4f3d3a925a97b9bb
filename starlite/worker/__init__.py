"""The background worker: `serve` keeps one running, which starts a process for each job."""
