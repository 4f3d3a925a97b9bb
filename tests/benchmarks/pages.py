"""Pages over HTTP, against a signed-in page with no content on the same server."""

import asyncio
import json
import random
import re
import statistics
import time
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode

import pytest

from campaigns.exchange import pack_file
from rules.engine import book, generator
from rules.engine.amend import revise
from rules.engine.build import choices

from ..browser.conftest import chromium, playwright  # noqa: F401
from ..packs import RIM
from ..server import Browser, Server
from .seed import log_of, roster_of

ROUNDS, STREAMS = 61, 500
FLOOR = "/accounts/inactive/"  # the frame, a heading and one sentence
SIZES = {"usual": (100, 60), "long": (1_000, 60), "crowded": (100, 600)}


class Site:
    def __init__(self, server):
        self.server, self.browser = server, Browser(server).sign_up().use_api()
        self.campaigns = {name: self.seed(*size) for name, size in SIZES.items()}
        self.connection = HTTPConnection("127.0.0.1", server.port)
        self.cookies = self.browser.cookies.get_dict()

    def seed(self, sessions, characters):
        browser = self.browser
        done = browser.post(
            browser.upload(log_of(sessions, 60, seed=characters)).url, {"import": ""}
        )
        path = re.search(r'href="(/campaigns/\w+)/"', done.text)[1]
        if characters > 60:
            browser.post(
                browser.upload(roster_of(characters - 60), f"{path}/import/").url, {"import": ""}
            )
        hero = browser.api("GET", f"{path}/roster").json()["characters"][0]["id"]
        build = {
            "archetype": "human",
            "bonus": "acuity",
            "class": "warrior",
            "specialization": "space",
        }
        build |= {
            "weapons": ["sword", "laser-rifle"],
            "armor": "laser-armor",
            "shield": "laser-shield",
        }
        attack = browser.api("PATCH", f"/characters/{hero}", build).json()["actions"][0]["key"]
        return {"path": path, "sheet": f"/characters/{hero}/", "attack": attack}

    def ask(self, path, form=None, page="", panels=""):
        """As htmx would, if it names its page. A redirect is followed, and counts."""
        headers = {
            "Cookie": "; ".join(map("=".join, self.cookies.items())),
            "Accept-Encoding": "gzip",
        }
        headers |= {"HX-Request": "true", "HX-Current-URL": self.server.url + page} if page else {}
        headers |= {"X-Panels": panels} if panels else {}
        headers |= {"HX-Trigger": "live"} if panels and not form else {}
        headers |= {
            "X-CSRFToken": self.browser.csrf_token(),
            "Content-Type": "application/x-www-form-urlencoded",
        }
        self.connection.request(
            "POST" if form else "GET", path, form and urlencode(form, True), headers
        )
        reply = self.connection.getresponse()
        reply.read()
        if reply.status == 302:
            return self.ask(reply.getheader("Location"), page=page)
        assert reply.status == 200, path
        return None

    def panels_of(self, path, sender=""):
        """Open a screen, and return what `panels.js` would say that it holds."""
        held = {"from": sender}
        for tag in re.findall(
            r"<[^>]*\b(?:data-panel|id=\"live\")[^>]*>", self.browser.get(path).text
        ):
            attributes = dict(re.findall(r'([\w-]+)="([^"]*)"', tag))
            held[attributes["id"]] = attributes.get("data-seen", "")
            if "data-cursor" in attributes:
                held[f"{attributes['id']}.cursor"] = attributes["data-cursor"]
        return urlencode(held)

    def timed(self, *request):
        start = time.perf_counter()
        self.ask(*request)
        return time.perf_counter() - start


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("bench"), STARLITE_API_RATE="1000000") as server:
        yield Site(server)


def report(measure, value, most, unit="times", note=""):
    verdict = "" if most is None else f"target {most}: {'met' if value <= most else 'MISSED'}"
    print(f"\n{measure:52} {value:7.2f} {unit:9} {verdict:20} {note}", end="")


def builder_steps():
    """As people build: one pick changes each time, and every sixth step begins a new character."""
    chance = random.Random(1)
    for slug in cycle(book.READY_MADE):
        yield (build := generator.ready_made(slug)).as_dict()
        for _ in range(5):
            choice = chance.choice([c for c in choices(build) if len(c.options) > c.count])
            pick = chance.choice([s for s in choice.options if s not in choice.picked(build)])
            picks = (pick, *build.picks(choice.field))
            yield (build := revise(build, build.with_picks(choice.field, picks)).build).as_dict()


def test_pages(site):
    times, steps = {}, builder_steps()
    for turn in range(ROUNDS):  # interleaved, so that a slow moment falls on all alike
        found = {"floor": site.timed(FLOOR)}
        found["builder"] = site.timed("/build/", next(steps), "/build/")
        for size, campaign in site.campaigns.items():
            path, sheet = campaign["path"], campaign["sheet"]
            tonight, attempt = f"{path}/tonight/", {"attempt": campaign["attack"], "key": turn + 1}
            watching, rolling = site.panels_of(tonight), site.panels_of(sheet, sender="play")
            found[size, "roll"] = site.timed(f"{sheet}roll/", attempt, sheet, rolling)
            found[size, "news"] = site.timed(tonight, None, tonight, watching)
            found[size, "tonight"] = site.timed(tonight)
            # A state that neither page has shown before.
            assert site.browser.api("PATCH", sheet.rstrip("/"), {"name": f"Hero {turn}"}).ok
            site.ask(f"{sheet}credits/", {"amount": 1, "direction": 1}, FLOOR)
            for state in ("changed", "again"):
                found[size, "roster", state] = site.timed(f"{path}/")
                found[size, "sheet", state] = site.timed(sheet)
            found[size, "log", "again"] = site.timed(f"{path}/sessions/")
            found[size, "search"] = site.timed(f"{path}/search/?q=hero")
        for name, seconds in found.items():
            times.setdefault(name, []).append(seconds)
    median = {name: statistics.median(found) for name, found in times.items()}

    def compare(measure, key, base, most):
        report(measure, median[key] / median[base], most, note=f"{1000 * median[key]:.1f} ms")

    compare("The floor", "floor", "floor", None)
    compare("Sheet", ("usual", "sheet", "again"), "floor", 2)
    compare("Sheet, first view after a change", ("usual", "sheet", "changed"), "floor", 2)
    compare("A builder step", "builder", "floor", 2)
    compare("A roll, with the panels that answer it", ("usual", "roll"), "floor", 2)
    compare("Tonight, whole", ("usual", "tonight"), "floor", None)
    compare("Tonight, fetching that roll's line", ("usual", "news"), "floor", None)
    compare("Roster of 60", ("usual", "roster", "again"), "floor", 3)
    compare("Roster of 60, first view after a change", ("usual", "roster", "changed"), "floor", 6)
    compare("A search", ("usual", "search"), "floor", None)
    compare("A search, with ten times the sessions", ("long", "search"), ("usual", "search"), None)
    for state in ("again", "changed"):
        after = ", after a change" * (state == "changed")
        compare(
            f"Roster of 600, against 60{after}",
            ("crowded", "roster", state),
            ("usual", "roster", state),
            10,
        )
    for page, state in (("roster", "changed"), ("sheet", "changed"), ("log", "again")):
        compare(
            f"Ten times the sessions: {page}", ("long", page, state), ("usual", page, state), 1.2
        )


def test_a_sheet_under_a_pack(site):
    """Two new campaigns, each with one Warrior. In one, all that it has comes from packs."""
    browser, sheets, times = site.browser, {}, {}
    own = {"archetype": "rim.android", "bonus": "", "specialization": "rim.gunnery"}
    own |= {"weapons": ["sword", "rifle"], "armor": "rim.void-plate"}
    for name in ("book", "packs"):
        campaign = site.seed(1, 60 - (name == "book"))
        sheets[name] = campaign["sheet"]
    for content in (*pack_file.shipped().values(), json.dumps(RIM).encode()):
        url = f"{campaign['path']}/own-rules/packs/"
        preview = browser.upload(content, url)
        digest = re.search(r'name="accept"\s+value="(\w*)"', preview.text)[1]
        assert "Imported" in browser.post(preview.url, {"accept": digest}).text
    assert browser.api("PATCH", sheets["packs"].rstrip("/"), own).ok
    for turn in range(ROUNDS):
        for name, sheet in sheets.items():
            assert browser.api("PATCH", sheet.rstrip("/"), {"name": f"Hero {turn}"}).ok
            site.ask(f"{sheet}credits/", {"amount": 1, "direction": 1}, FLOOR)
            for state in ("changed", "again"):
                times.setdefault((name, state), []).append(site.timed(sheet))
    median = {key: statistics.median(found) for key, found in times.items()}
    for state, when in (("again", ""), ("changed", ", after a change")):
        ratio = median["packs", state] / median["book", state]
        report(f"A sheet under three packs, against none{when}", ratio, 1.2)


def status_of(site, field):
    status = Path(f"/proc/{site.server.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", status)[1])


def test_streams(site):
    path, delays, threads = site.campaigns["usual"]["path"], [], []
    request = f"GET /live/{path.rpartition('/')[2]} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode()

    async def hear(reader):
        await reader.readuntil(b"data: ")
        return time.perf_counter()

    async def run():
        threads.append(status_of(site, "Threads"))
        streams = [
            await asyncio.open_connection("127.0.0.1", site.server.port) for _ in range(STREAMS)
        ]
        for _, writer in streams:
            writer.write(request)
        await asyncio.gather(*(hear(reader) for reader, _ in streams))
        for turn in range(20):
            await asyncio.sleep(turn / 100)  # so as to fall at every point between two polls
            start, hearing = time.perf_counter(), asyncio.gather(*(hear(r) for r, _ in streams))
            await asyncio.to_thread(site.browser.api, "POST", f"{path}/rolls", {"dice": "d6"})
            delays.extend(heard - start for heard in await hearing)
        threads.append(status_of(site, "Threads"))
        for _, writer in streams:
            writer.close()

    asyncio.run(run())
    p95 = statistics.quantiles(delays, n=20)[-1]
    note = f"threads: {threads[0]} before, {threads[1]} with them"
    report(f"A change reaching {STREAMS} streams, p95", 1000 * p95, 500, "ms", note)


def test_cold_loads(site, chromium):  # noqa: F811
    usual = site.campaigns["usual"]
    for name, path in {
        "roster": f"{usual['path']}/",
        "builder": "/build/",
        "sheet": usual["sheet"],
    }.items():
        context, asked, finished = chromium.new_context(), [], []
        context.add_cookies(
            [{"name": k, "value": v, "url": site.server.url} for k, v in site.cookies.items()]
        )
        page = context.new_page()
        page.on("request", lambda request, asked=asked: asked.append(request))
        page.on("requestfinished", lambda request, finished=finished: finished.append(request))
        page.goto(site.server.url + path)
        page.wait_for_timeout(1000)
        sizes = [request.sizes() for request in finished]
        weight = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
        report(f"Cold load of the {name}", weight / 1000, 120, "KB")
        report("", len(asked) + 1, 10, "requests", "the icon included")
        context.close()


def test_memory(site):
    report("Resident memory after the run", status_of(site, "VmRSS") / 1024, 150, "MB")
