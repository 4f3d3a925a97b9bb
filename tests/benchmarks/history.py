"""An evening's pages and writes in a campaign of 1,000 sessions, against one of 100."""

import re
import time

from ..helpers import every_form
from ..server import Browser
from .figures import Times
from .phone import Phone
from .sites import Group, serving

ROUNDS = 21
PAGES = {
    "Roster": "",
    "Tonight": "tonight/",
    "The log": "sessions/",
    "The form for a session": "sessions/new/",
    "The form for a forgotten session": "sessions/forgotten/",
    "The journal": "journal/",
    "The form for a journal entry": "journal/new/",
    "Activity": "activity/",
    "Next game": "schedule/",
    "Players": "players/",
    "Fights": "fights/",
    "A search": "search/?q=warrior",
}


def an_evening(group, phone, turn):
    """Yield the name and the seconds of each thing done. The log grows by a session each time."""
    path, hero = group.path, group.heroes[0]

    def timed(*request):
        start = time.perf_counter()
        group.api(*request)
        return time.perf_counter() - start

    group.change(turn)
    for name, page in PAGES.items():
        yield name, phone.open(f"{path}/{page}")
    yield "Sheet", phone.open(hero.sheet)
    start = time.perf_counter()
    session = f"/sessions/{group.start_session()['id']}"
    yield "Starting a session", time.perf_counter() - start
    yield "Tonight, in a session", phone.open(group.tonight)
    phone.open(hero.sheet)
    yield "A roll", hero.roll(phone)
    yield "Losing a hit point", hero.change_hit_points(phone, -1)
    undo = re.search(r'action="(/changes/\w+/undo/)"', phone.text)[1]
    yield "Undoing that", phone.tap(undo, {"stay": "yes"}, "feed")
    yield "Ending a session", timed("PATCH", session, {"outcome": "success"})
    yield "A session's page", phone.open(f"{session}/")
    for check in group.api("GET", session)["checks"]:
        yield "Rolling a sanity check", phone.submit(f"/checks/{check['id']}/roll/", {})
    yield "The form for a correction", phone.open(f"{session}/correct/")
    form = next(values for values in every_form(phone) if "notes" in values)
    correction = form | {"outcome": "failure"}
    yield "Previewing a correction", phone.submit(f"{session}/correct/", correction)
    entry = {"kind": "place", "title": f"Deck {turn}", "body": "Seen by [[Hero 1.1]]."}
    yield "Saving a journal entry", phone.submit(f"{path}/journal/new/", entry)
    assert not phone.content, "the entry was refused"


def test_ten_times_the_sessions(tmp_path):
    with serving(tmp_path) as server:
        browser, times = Browser(server).sign_up().use_api(), Times()
        groups = {sessions: Group.seeded(browser, sessions) for sessions in (100, 1_000)}
        for turn in range(ROUNDS):
            evenings = [an_evening(group, Phone(browser), turn) for group in groups.values()]
            for found in zip(*evenings, strict=True):
                for sessions, (measure, seconds) in zip(groups, found, strict=True):
                    times[measure, sessions].append(seconds)
    for measure in dict.fromkeys(measure for measure, _ in times):
        times.compare(f"Ten times the sessions: {measure}", (measure, 1_000), (measure, 100), 1.3)
