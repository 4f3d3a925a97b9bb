"""Importing a log of 5,000 sessions, against one of 500, over HTTP."""

import statistics
import time
from itertools import pairwise

from ..server import Browser, Server
from .seed import log_of

ROUNDS = 3


def imported(browser, content):
    """Seconds from the upload to the end, and the longest wait for a sign of progress."""
    start = time.perf_counter()
    page = browser.upload(content)
    arrivals = [time.perf_counter()]
    sent = {"import": "", "csrfmiddlewaretoken": browser.csrf_token()}
    text = b""
    for part in browser.request("POST", page.url, data=sent, stream=True).iter_content(None):
        arrivals.append(time.perf_counter())
        text += part
    assert b"It is all in." in text
    return arrivals[-1] - start, max(b - a for a, b in pairwise(arrivals))


def test_importing(tmp_path):
    with Server(tmp_path) as server:
        browser, times = Browser(server).sign_up(), {500: [], 5_000: []}
        for turn in range(ROUNDS):
            for sessions, found in times.items():
                found.append(imported(browser, log_of(sessions, 60, seed=turn)))
    small, large = (statistics.median(took for took, _ in found) for found in times.values())
    silence = max(wait for _, wait in times[5_000])
    print(f"\nImporting 500 sessions {small:.1f} s; 5,000 {large:.1f} s, {large / small:.1f} times")
    print(f"Longest wait between signs of progress: {silence / large:.0%} of the whole")
