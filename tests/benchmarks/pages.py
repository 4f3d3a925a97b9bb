"""The commonest pages and taps over HTTP: against the floor, and against any git ref."""

import json
import random
import re
from contextlib import ExitStack
from itertools import cycle

import pytest

from campaigns.exchange import pack_file
from rules.engine import book, generator
from rules.engine.amend import revise
from rules.engine.build import choices

from ..browser.conftest import chromium, playwright  # noqa: F401
from ..browser.steps import until_kept
from ..packs import RIM
from ..server import Browser
from .figures import Times, report
from .phone import Phone
from .sites import REF, Group, cpu_seconds, serving

ROUNDS = 61
FLOOR = "/accounts/inactive/"  # the frame, a heading and one sentence
# With the most that each may take of the ref's time.
MEASURES = {
    "The floor": None,
    "Sheet, after a change": 0.4,
    "Sheet, again": None,
    "A roll": 0.4,
    "A guest's roll": 0.4,
    "A builder step": 0.6,
    "Roster of 60, after a change": 0.6,
    "Roster of 60, again": None,
}


class Site:
    def __init__(self, server):
        self.server, self.browser = server, Browser(server).sign_up().use_api()
        self.groups = {
            "usual": Group.seeded(self.browser),
            "playing": Group.seeded(self.browser, seed=1),
        }
        self.phone, self.steps = Phone(self.browser), builder_steps()
        self.guest = self.groups["usual"].guest_for(self.groups["usual"].heroes[0])

    def each_measure(self, turn):
        """Yield the seconds for each of `MEASURES`, in any order, with its name."""
        phone, group = self.phone, self.groups["usual"]
        hero = group.heroes[0]
        yield "The floor", phone.open(FLOOR)
        phone.page = "/build/"
        yield "A builder step", phone.tap("/build/", next(self.steps))
        for name, roller in (("A roll", phone), ("A guest's roll", self.guest)):
            roller.open(hero.sheet)
            yield name, hero.roll(roller)
            roller.submit("/rolls/dismiss/", {})
        group.change(turn)
        for state in ("after a change", "again"):
            yield f"Roster of 60, {state}", phone.open(f"{group.path}/")
            yield f"Sheet, {state}", phone.open(hero.sheet)


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """Yield a served site for the working tree, under the empty name, and one for any git ref."""
    with ExitStack() as stack:
        yield {
            ref: Site(stack.enter_context(serving(tmp_path_factory.mktemp("bench"), ref)))
            for ref in dict.fromkeys(["", REF])
        }


@pytest.fixture
def site(sites):
    return sites[""]


def builder_steps():
    """Yield builds as people make them: one pick changes each time, and every sixth is new."""
    chance = random.Random(1)
    for slug in cycle(book.READY_MADE):
        yield (build := generator.ready_made(slug)).as_dict()
        for _ in range(5):
            choice = chance.choice([c for c in choices(build) if len(c.options) > c.count])
            pick = chance.choice([s for s in choice.options if s not in choice.picked(build)])
            picks = (pick, *build.picks(choice.field))
            yield (build := revise(build, build.with_picks(choice.field, picks)).build).as_dict()


def test_pages(sites):
    times = Times()
    for turn in range(ROUNDS):  # interleaved, so that a slow moment falls on all alike
        for found in zip(*(site.each_measure(turn) for site in sites.values()), strict=True):
            for ref, (measure, seconds) in zip(sites, found, strict=True):
                times[ref, measure].append(seconds)
    for measure in MEASURES:
        times.compare(f"{measure}, against the floor", ("", measure), ("", "The floor"))
    for measure, most in MEASURES.items() if REF else ():
        times.compare(f"{measure}, against {REF}", ("", measure), (REF, measure), most)


def test_a_roll_that_five_pages_follow(sites):
    tables, spent = {}, dict.fromkeys(sites, 0)
    for ref, site in sites.items():
        site.groups["playing"].start_session()
        tables[ref] = site.groups["playing"].sit_down(players=5)
    for turn in range(-1, 12):  # The first warms the servers up.
        for ref, site in sites.items():
            start = cpu_seconds(site.server)
            for roller, hero in zip(
                tables[ref][:5] * 2, site.groups["playing"].heroes[:5] * 2, strict=True
            ):
                hero.roll(roller)
                for phone in tables[ref]:
                    if phone is not roller:
                        phone.refresh()
            if turn >= 0:
                spent[ref] += (cpu_seconds(site.server) - start) / 120
    report("CPU for a roll on Tonight that five pages follow", 1000 * spent[""], unit="ms")
    if REF:
        note = f"which took {1000 * spent[REF]:.1f} ms"
        report(f"The same, against {REF}", spent[""] / spent[REF], 0.3, note=note)


def test_large_pages(site):
    phone, usual, times = site.phone, site.groups["usual"], Times()
    crowded = Group.seeded(site.browser, characters=600)
    for turn in range(ROUNDS):
        for group in (usual, crowded):
            group.change(-turn - 1)
            times[group].append(phone.open(f"{group.path}/"))
        times["floor"].append(phone.open(FLOOR))
        times["tonight"].append(phone.open(site.groups["playing"].tonight))
        times["search"].append(phone.open(f"{usual.path}/search/?q=hero"))
    times.compare("Roster of 600, against 60, after a change", crowded, usual, 10)
    times.compare("The referee's Tonight, whole, against the floor", "tonight", "floor")
    times.compare("A search, against the floor", "search", "floor")


def test_a_sheet_under_a_pack(site):
    """Two new campaigns. In one, all that a Warrior has comes from packs."""
    browser, times = site.browser, Times()
    plain, packed = (Group.seeded(browser, sessions) for sessions in (1, 2))
    for content in (*pack_file.shipped().values(), json.dumps(RIM).encode()):
        preview = browser.upload(content, f"{packed.path}/own-rules/packs/")
        digest = re.search(r'name="accept"\s+value="(\w*)"', preview.text)[1]
        assert "Imported" in browser.post(preview.url, {"accept": digest}).text
    own = {"archetype": "rim.android", "bonus": "", "specialization": "rim.gunnery"}
    own |= {"weapons": ["sword", "rifle"], "armor": "rim.void-plate"}
    packed.api("PATCH", packed.heroes[0].sheet.rstrip("/"), own)
    for turn in range(ROUNDS):
        for group in (plain, packed):
            group.change(turn)
            times[group].append(site.phone.open(group.heroes[0].sheet))
    times.compare("A sheet under three packs, against none", packed, plain, 1.2)


STORED = """async () => {
  const answers = await (await caches.open("starlite")).matchAll();
  return Promise.all(answers.map(async (answer) => (await answer.blob()).size));
}"""


def signed_in_page(site, browser, **options):
    context = browser.new_context(**options)
    cookies = site.browser.cookies.items()
    context.add_cookies([{"name": k, "value": v, "url": site.server.url} for k, v in cookies])
    return context.new_page()


def test_cold_loads(site, chromium):  # noqa: F811
    usual = site.groups["usual"]
    for name, path in {
        "roster": f"{usual.path}/",
        "builder": "/build/",
        "sheet": usual.heroes[0].sheet,
    }.items():
        page, asked, finished = signed_in_page(site, chromium, service_workers="block"), [], []
        page.on("request", lambda request, asked=asked: asked.append(request))
        page.on("requestfinished", lambda request, finished=finished: finished.append(request))
        page.goto(site.server.url + path)
        page.wait_for_timeout(1000)
        sizes = [request.sizes() for request in finished]
        weight = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
        report(f"Cold load of the {name}", weight / 1000, 120, "KB")
        report("", len(asked) + 1, 10, "requests", "the icon included")


def test_what_is_kept_for_offline_use(site, chromium):  # noqa: F811
    page, sheet = signed_in_page(site, chromium), site.groups["usual"].heroes[0].sheet
    page.goto(site.server.url + sheet)
    until_kept(page, sheet)
    sizes = page.evaluate(STORED)
    report("Kept for offline use, unpacked", sum(sizes) / 1000, None, "KB", f"{len(sizes)} files")
