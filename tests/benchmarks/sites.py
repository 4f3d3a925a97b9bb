"""The servers and campaigns that are measured, set up through routes that every release has."""

import io
import os
import re
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import psutil

from ..server import Browser, Server
from .phone import Phone
from .seed import log_of, roster_of

ROOT = Path(__file__).parent.parent.parent
REF = os.environ.get("BENCH_REF", "")
WARRIOR = {
    **{"archetype": "human", "bonus": "acuity", "class": "warrior", "specialization": "space"},
    **{"weapons": ["sword", "laser-rifle"], "armor": "laser-armor", "shield": "laser-shield"},
}
MEGABYTE = 1024**2


def serving(folder, ref="", *arguments, **settings):
    """Return a server for the working tree or, installed with its own libraries, for a git ref."""
    program = None
    if ref:
        commit = _git("rev-parse", "--verify", f"{ref}^{{commit}}").decode().strip()
        copy = ROOT / ".bench" / commit
        if not copy.exists():
            with tarfile.open(fileobj=io.BytesIO(_git("archive", commit))) as files:
                files.extractall(copy)
        subprocess.run(
            ["make", "-s", ".venv/.run", f"PYTHON={sys.executable}"], cwd=copy, check=True
        )
        program = [copy / ".venv/bin/python", copy / "manage.py"]
    settings |= {"STARLITE_API_RATE": "1000000"}
    return Server(folder, *arguments, program=program, from_nothing=bool(ref), **settings)


def _git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, capture_output=True).stdout


def cpu_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


def megabytes(server):
    """Return the resident memory of the web process, and of all the processes beneath it."""
    web = psutil.Process(server.process.pid)
    beneath = sum(process.memory_info().rss for process in web.children(recursive=True))
    return web.memory_info().rss / MEGABYTE, beneath / MEGABYTE


def import_file(browser, content, url="/import/"):
    done = browser.post(browser.upload(content, url).url, {"import": ""})
    assert "It is all in." in done.text
    return re.search(r'href="(/campaigns/\w+)/"[^<]*Open the roster', done.text)[1]


@dataclass
class Hero:
    id: str
    player: str
    attack: str = ""

    @property
    def sheet(self):
        return f"/characters/{self.id}/"

    def roll(self, phone):
        seconds = phone.tap(f"{self.sheet}roll/", {"attempt": self.attack, "fight": ""}, "play")
        assert b"/rolls/dismiss/" in phone.content, "the roll was refused"
        return seconds

    def change_hit_points(self, phone, by):
        return phone.tap(f"{self.sheet}hp/", {"amount": 1, "direction": by}, "vitals")


class Group:
    """A campaign of six players, as its referee's browser sees it."""

    def __init__(self, browser, path, heroes):
        self.browser, self.path, self.heroes = browser, path, heroes
        self.servers = [browser.server]  # among which its phones are spread
        self.tonight = f"{path}/tonight/"

    @classmethod
    def seeded(cls, browser, sessions=100, characters=60, seed=0):
        """Return an imported campaign in which each player has one built, ready Warrior."""
        path = import_file(browser, log_of(sessions, 60, seed=sessions + characters + seed))
        if characters > 60:
            import_file(browser, roster_of(characters - 60), f"{path}/import/")
        roster = browser.api("GET", f"{path}/roster").json()["characters"]
        ready = {row["player_id"]: row["id"] for row in roster if row["status"] == "ready"}
        heroes = [Hero(id, player) for player, id in ready.items()]
        for hero in heroes:
            built = browser.api("PATCH", hero.sheet.rstrip("/"), WARRIOR)
            hero.attack = built.json()["actions"][0]["key"]
        return cls(browser, path, heroes)

    def api(self, method, path, body=None):
        reply = self.browser.api(method, path, body)
        assert reply.ok, reply.text
        return reply.json()

    def start_session(self):
        played = [{"character": hero.id, "override": True} for hero in self.heroes]
        return self.api("POST", f"{self.path}/sessions", {"played": played})

    def guest_for(self, hero):
        """Return the phone of a guest who has taken this hero's seat."""
        link = re.search(r"/seat/\w+/", self.browser.get(f"/players/{hero.player}/").text)[0]
        with Browser(self.servers[self.heroes.index(hero) % len(self.servers)]) as guest:
            guest.post(link, follow=False)
            return Phone(guest)

    def sit_down(self, players):
        """Return the players' phones and then the referee's, each with its screen open.

        A release without Tonight has the players on their sheets and the referee on the roster.
        """
        phones = [*map(self.guest_for, self.heroes[:players]), Phone(self.browser)]
        pages = [*(hero.sheet for hero in self.heroes[:players]), f"{self.path}/"]
        has_tonight = self.browser.get(self.tonight).ok
        for phone, page in zip(phones, pages, strict=True):
            phone.open(self.tonight if has_tonight else page)
        return phones

    def change(self, turn):
        """Bring the first hero to a state that no page has shown before."""
        hero = self.heroes[0]
        self.api("PATCH", hero.sheet.rstrip("/"), {"name": f"Hero {turn}"})
        self.browser.post(f"{hero.sheet}credits/", amount=1, direction=1, follow=False)
