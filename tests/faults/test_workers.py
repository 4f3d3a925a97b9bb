"""Real workers, killed at every level, and sharing a queue."""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from ..benchmarks.seed import log_of
from ..server import MANAGE, Browser, Server

SESSIONS = 1_200


def until(found):
    deadline = time.monotonic() + 120
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def start_import(browser, sessions=SESSIONS):
    """Return the address of the job's page."""
    browser.get("/import/")
    token = {"csrfmiddlewaretoken": browser.csrf_token()}
    sent = {"data": token, "files": {"file": log_of(sessions, 60)}, "allow_redirects": False}
    upload = browser.request("POST", "/import/", **sent).headers["Location"]
    return browser.post(upload, {"import": "", "progress": ""}).url


def is_saving(browser, job):
    return re.search(r'<progress[^>]*value="[1-7]', browser.get(job).text)


def sessions_by_campaign(browser):
    campaigns = browser.api("GET", "/campaigns").json()["items"]
    return [browser.api("GET", f"/campaigns/{c['id']}/sessions").json()["count"] for c in campaigns]


def rows_stored(server):
    code = "from campaigns.models import Session; print(Session.objects.count())"
    return int(server.run("shell", "-v0", "-c", code).stdout)


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_an_import_outlives_a_kill_of_its_process_and_a_stop_and_a_kill_of_the_server(tmp_path):
    with Server(tmp_path) as server:
        browser = Browser(server).sign_up().use_api()
        job = start_import(browser)

        def stop_and_start(_):
            server.__exit__()
            server.__enter__()

        for mishap in (psutil.Process.kill, stop_and_start, lambda _: server.restart()):
            until(lambda: is_saving(browser, job))
            [running] = psutil.Process(server.process.pid).children()
            mishap(running)
            until(partial(has_ended, running))
            assert sessions_by_campaign(browser) == []
            until(lambda: not is_saving(browser, job))
        until(lambda: "It is all in." in browser.get(job).text)
        assert (sessions_by_campaign(browser), rows_stored(server)) == ([SESSIONS], SESSIONS)


def test_cancel_stops_an_import_and_leaves_no_row(tmp_path):
    with Server(tmp_path) as server:
        browser = Browser(server).sign_up().use_api()
        job = start_import(browser, 3_000)
        until(lambda: is_saving(browser, job))
        assert "Cancelled. Nothing was saved." in browser.post(f"{job}cancel/").text
        until(lambda: "Job clear-arrivals" in server.log.read_text())
        assert (sessions_by_campaign(browser), rows_stored(server)) == ([], 0)


@pytest.fixture
def two_workers(tmp_path):
    with Server(tmp_path, "--no-worker") as server, server.log.open("a") as log:
        command = [sys.executable, MANAGE, "worker"]
        workers = [
            subprocess.Popen(command, env=server.environment, stdout=log, stderr=log) for _ in "ab"
        ]
        yield server
        for worker in workers:
            worker.terminate()
        assert [worker.wait(30) for worker in workers] == [0, 0]


def test_workers_of_their_own_share_the_queue_and_scripts_wait_for_them(two_workers):
    def import_as(name):
        browser = Browser(two_workers).sign_up(name).use_api()
        done = browser.post(browser.upload(log_of(200, 60)).url, {"import": ""})
        path = re.search(r'href="(/campaigns/\w+)/"[^<]*Open the roster', done.text)[1]
        return len(browser.api("GET", f"{path}/file").json()["sessions"])

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(import_as, ["ada", "ben", "cal"])) == [200] * 3
    assert two_workers.log.read_text().count("Job import ") == 3


def test_a_script_that_is_waiting_is_told_when_the_server_stops(tmp_path):
    with ThreadPoolExecutor(1) as pool, Server(tmp_path, "--no-worker") as server:
        waiting = pool.submit(Browser(server).sign_up().upload, log_of(200, 60))
        until(lambda: " 202 " in server.log.read_text())
    assert (waiting.result().status_code, "stopping" in waiting.result().text) == (503, True)
