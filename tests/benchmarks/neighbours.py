"""One group's taps, while another imports, exports and prints at the limits."""

import json
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from campaigns.exchange import archives, campaign_file
from campaigns.exchange.downloads import Download

from ..server import Browser
from .figures import p95, report
from .seed import log_of
from .sites import WARRIOR, Group, import_file, megabytes, serving

TAPS_A_SECOND = 10
USUAL_SECONDS = 4  # before each piece of work


def tap_during(work, tap, server):
    """Return the work's result, how late each tap's answer was, and the workers' most memory."""
    taps, most, due = [], 0, time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not working.done():
            due += 1 / TAPS_A_SECOND
            time.sleep(max(due - time.perf_counter(), 0))
            tap()
            taps.append(time.perf_counter() - due)
            with suppress(psutil.Error):
                most = max(most, megabytes(server)[1])
    return working.result(), taps, most


def with_a_long_journal(browser, path):
    """Return the campaign's file with 30 MB of entries added, as the site would have zipped it."""
    records = campaign_file.read(browser.api("GET", f"{path}/file").json())
    chance = random.Random(1)
    words = [chance.randbytes(3).hex() for _ in range(500)]
    blank = campaign_file.blank_row("entries") | {"author": records["players"][0]["id"]}
    records["entries"] = [
        blank
        | {
            "id": n,
            "kind": "place",
            "title": "Deck",
            "body": " ".join(chance.choices(words, k=7000)),
        }
        for n in range(1, 620)
    ]
    lines = campaign_file.lines(campaign_file.Export(records, None))
    return Download(archives.pack({"campaign.json": lines}), "zip").read()


def heavy_work(browser):
    """Yield the name of each piece of work, and a function. Each is sent the last one's result."""
    log = log_of(4_990, 60)
    path = yield "Importing 4,990 sessions", lambda: import_file(browser, log)
    small = Group.seeded(browser, sessions=1, characters=120)
    url, longer = f"{small.path}/import/", log_of(4_990, 60, seed=121)
    yield "Adding them to a campaign", lambda: import_file(browser, longer, url)
    undo = re.search(r"/jobs/\w+/", browser.get(url).text)[0]
    undo = re.search(r"/import/\w+/undo/", browser.get(undo).text)[0]
    assert "is undone" in (yield "Undoing that", lambda: browser.post(undo).text)

    assert (yield "The log as XLSX", lambda: browser.get(f"{path}/export/log.xlsx")).ok
    packed = with_a_long_journal(browser, path)
    path = yield "Importing a campaign of 50 MB", lambda: import_file(browser, packed)
    export = yield "Exporting it", lambda: browser.get(f"{path}/export/campaign")
    assert export.headers["Content-Disposition"].endswith('.zip"')

    for row in small.api("GET", f"{small.path}/roster")["characters"][:100]:
        small.api("PATCH", f"/characters/{row['id']}", WARRIOR | {"notes": "A life. " * 800})
    sheets = f"{small.path}/print/file?format=pdf&resting=on&last=100"
    assert (yield "Printing 100 sheets", lambda: browser.get(sheets).content).startswith(b"%PDF")
    weapons = [
        {"slug": f"big.w{n}", "name": f"Gun {n}", "type": "sonic", "damage": "1d6"}
        for n in range(500)
    ]
    pack = {"format": "starlite-pack", "version": 1, "id": "big", "name": "Big", "weapons": weapons}
    preview = browser.upload(json.dumps(pack).encode(), f"{small.path}/own-rules/packs/")
    browser.post(preview.url, accept=re.search(r'name="accept"\s+value="(\w*)"', preview.text)[1])
    screen = f"{small.path}/screen.pdf"
    pdf = yield "Printing a screen with 500 entries", lambda: browser.get(screen).content
    assert pdf.startswith(b"%PDF")


def test_taps_beside_heavy_work(tmp_path):
    with serving(tmp_path) as server:
        group = Group.seeded(Browser(server).sign_up("players").use_api())
        group.start_session()
        [phone, _] = group.sit_down(players=1)
        works, result = heavy_work(Browser(server).sign_up("neighbour").use_api()), None
        usual, during = [], {}

        def tap():
            group.heroes[0].roll(phone)

        with suppress(StopIteration):
            while True:
                name, work = works.send(result)
                _, taps, idle = tap_during(lambda: time.sleep(USUAL_SECONDS), tap, server)
                usual += taps
                result, taps, most = tap_during(work, tap, server)
                during[name] = taps, most - idle
        afterwards = sum(megabytes(server))
    for name, (taps, memory) in during.items():
        note = f"longest {max(taps):.2f} s; {len(taps) / TAPS_A_SECOND:.0f} s and {memory:.0f} MB"
        report(f"Taps at p95: {name}", p95(taps) / p95(usual), 2, note=note)
    every = [seconds for taps, _ in during.values() for seconds in taps]
    report(
        "Taps at p95, over all of it",
        p95(every) / p95(usual),
        2,
        note=f"usual {1000 * p95(usual):.0f} ms",
    )
    report("The longest tap", max(every), 2, "s")
    report("Memory afterwards, in all", afterwards, unit="MB")
