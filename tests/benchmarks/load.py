"""Many tables at play. Every page listens to its stream, and fetches what it lacks."""

import asyncio
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from campaigns.exchange import files

from .figures import p95
from .phone import Phone
from .sites import Group, Hero, import_file

PLAYERS = 4  # and a referee
SECONDS_BETWEEN_TAPS = 10  # at one table, on average
SHARE_OF_ROLLS = 0.75  # The other taps change hit points.


@dataclass
class Page:
    phone: Phone
    hero: Hero | None
    turn: asyncio.Lock | None = None  # A page sends one request at a time.
    shown: list = field(default_factory=list)  # when its feed reached each revision
    is_hurt: bool = False

    def note_shown(self):
        self.shown.append((time.perf_counter(), int(self.phone.held["feed"])))


class Hall:
    """Tables that are copies of one campaign of 100 sessions, each with a session under way."""

    def __init__(self, browser, servers):
        self.browser, self.servers, self.tables = browser, servers, {}
        self.model = Group.seeded(browser)
        self.model.start_session()
        self.file = browser.get(f"{self.model.path}/export/campaign").content

    def grow_to(self, count):
        copies = {f"{number}.json": self.file for number in range(len(self.tables), count)}
        import_file(self.browser, files.write_zip(copies))
        pages = (
            self.model.api("GET", f"/campaigns?limit=200&offset={n}")
            for n in range(0, count + 1, 200)
        )
        for campaign in [each for page in pages for each in page["items"]]:
            path = f"/campaigns/{campaign['id']}"
            if path not in (self.model.path, *self.tables):
                self.tables[path] = self._seat(path)

    def _seat(self, path):
        roster = self.model.api("GET", f"{path}/roster")["characters"]
        [session] = self.model.api("GET", f"{path}/sessions?limit=1")["items"]
        players = {row["id"]: row["player_id"] for row in roster}
        heroes = [Hero(row["character"], players[row["character"]]) for row in session["played"]]
        for hero in heroes[:PLAYERS]:
            hero.attack = self.model.api("GET", hero.sheet.rstrip("/"))["actions"][0]["key"]
        group = Group(self.browser, path, heroes)
        group.servers = self.servers
        phones = group.sit_down(PLAYERS)
        return [Page(*pair) for pair in zip(phones, [*heroes[:PLAYERS], None], strict=True)]

    def play(self, seconds):
        """Return the p95 of the time from a tap until each other page at its table shows it."""
        with ThreadPoolExecutor(1) as apart:  # Playwright may have a loop on this thread.
            taps = apart.submit(asyncio.run, self._play(seconds)).result()
        delays = [
            next((at for at, shown in page.shown if shown >= revision), float("inf")) - start
            for start, revision, others in taps
            for page in others
        ]
        return p95(delays)

    async def _play(self, seconds):
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32))
        chance, tables = random.Random(1), list(self.tables.values())
        following = []
        for path, pages in self.tables.items():
            for page in pages:
                page.turn = asyncio.Lock()
                stream = await asyncio.open_connection("127.0.0.1", page.phone.server.port)
                following.append(asyncio.create_task(_follow(page, path, *stream)))
        await asyncio.sleep(1)
        tapping, due = [], time.perf_counter()
        end = due + seconds
        while (due := due + chance.expovariate(len(tables) / SECONDS_BETWEEN_TAPS)) < end:
            await asyncio.sleep(due - time.perf_counter())
            pages, is_a_roll = chance.choice(tables), chance.random() < SHARE_OF_ROLLS
            tap = _tap(pages[chance.randrange(PLAYERS)], pages, due, is_a_roll)
            tapping.append(asyncio.create_task(tap))
        taps = await asyncio.gather(*tapping)
        await asyncio.sleep(2)
        for pages in tables:
            for page in pages:
                await page.turn.acquire()
        for task in following:
            assert task.cancel(), task.result()
        return taps


async def _tap(page, pages, start, is_a_roll):
    async with page.turn:
        if is_a_roll:
            await asyncio.to_thread(page.hero.roll, page.phone)
        else:
            page.is_hurt = not page.is_hurt
            await asyncio.to_thread(
                page.hero.change_hit_points, page.phone, -1 if page.is_hurt else 1
            )
        page.note_shown()
        return start, page.shown[-1][1], [other for other in pages if other is not page]


async def _follow(page, path, reader, writer):
    writer.write(
        f"GET /live/{path.rpartition('/')[2]}?counters HTTP/1.1\r\nHost: a\r\n\r\n".encode()
    )
    try:
        while line := await reader.readline():
            if line.startswith(b"data: {"):
                async with page.turn:
                    if page.phone.is_behind(json.loads(line[6:])):
                        await asyncio.to_thread(page.phone.refresh)
                        page.note_shown()
    finally:
        writer.close()
