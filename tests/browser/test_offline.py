"""A phone that loses its network, with the service worker at work."""

import json
import re
import secrets
import shutil
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from ..faults.game import UNLIMITED
from ..server import MANAGE, Browser, Server
from .axe import violations
from .steps import press, sign_up, unfold, until, until_kept

ROOK = {
    "format": "starlite-character",
    "version": 1,
    "name": "Rook",
    "level": 1,
    "archetype": "human",
    "bonus": "acuity",
    "class": "warrior",
    "specialization": "space",
    "weapons": ["sword", "laser-rifle"],
}
MENTIONS_ROOK = """async () => {
  const cache = await caches.open("starlite");
  const pages = (await cache.keys()).filter(({ url }) => url.endsWith("/"));
  const texts = await Promise.all(pages.map(async (key) => (await cache.match(key))?.text()));
  return [...texts, ...Object.values(localStorage)].some((text) => /Rook|Cellar/.test(text));
}"""
IS_UPGRADED = """async () => (await caches.has("next")) && typeof offlineSync !== "undefined" &&
  (await navigator.locks.request("starlite sync", () => true))"""


def sit_down(server, page):
    """Seat this page as Mara, at the sheet of a Warrior with 7 hit points."""
    referee = Browser(server).sign_up(f"referee{secrets.token_hex(4)}").use_api()
    campaign = f"/campaigns/{referee.api('POST', '/campaigns', {'name': 'Cellar'}).json()['id']}"
    seat = referee.api("POST", f"{campaign}/players", {"name": "Mara"}).json()["id"]
    link = re.search(r"/seat/\w+/", referee.get(f"/players/{seat}/").text)[0]
    uid = referee.api("POST", f"/characters?player={seat}", ROOK).json()["id"]
    page.goto(server.url + link)
    page.locator("main button[type=submit]").click()
    page.wait_for_url(f"**{campaign}/")
    sheet = f"/characters/{uid}/"
    page.goto(server.url + sheet)
    until_kept(page, sheet)
    return SimpleNamespace(
        referee=referee,
        campaign=campaign,
        seat=seat,
        link=link,
        sheet=sheet,
        hp=lambda: referee.api("GET", sheet[:-1]).json()["sheet"]["hp"],
        rolls=lambda: referee.api("GET", f"{campaign}/rolls").json()["items"],
    )


@pytest.fixture
def phone(visitor):
    return visitor(phone=True, keeps_pages=True)


@pytest.fixture
def game(server, phone):
    return sit_down(server, phone)


def go_offline(page):
    page.context.set_offline(True)
    page.reload()
    expect(page.locator("#offline-banner")).to_contain_text("Offline as of")


def take_damage(page, amount):
    unfold(page, "Several at once")
    page.locator("#hp-more").get_by_label("Amount").fill(str(amount))
    press(page, "Damage")


def waiting(page):
    return page.locator("summary", has_text="waiting to be sent")


def test_an_offline_roll_and_wound_count_once_beside_the_referees(phone, game):
    go_offline(phone)
    phone.get_by_role("button", name="for Laser rifle").click()
    shown = phone.locator(".result .rolled-face").inner_text()
    take_damage(phone, 3)
    game.referee.post(f"{game.sheet}hp/", amount=2, direction=-1)
    phone.reload()
    expect(phone.locator("#hp")).to_contain_text("4 / 7")
    expect(waiting(phone)).to_have_text("2 changes waiting to be sent")
    expect(phone.locator(".result")).to_have_count(0)

    # At the first reconnection the server saves both, and its answer is lost.
    def lose_the_answer(route):
        if route.request.method != "POST":
            return route.continue_()
        route.fetch()
        phone.context.set_offline(True)
        return route.abort()

    phone.route("**/app/changes/", lose_the_answer)
    with phone.expect_event("requestfailed", lambda request: request.method == "POST"):
        phone.context.set_offline(False)
    assert game.hp() == 2
    expect(waiting(phone)).to_have_text("2 changes waiting to be sent")
    phone.unroute("**/app/changes/")
    phone.context.set_offline(False)
    expect(waiting(phone)).to_have_count(0)
    expect(phone.locator("#hp")).to_contain_text("2 / 7")
    [roll] = game.rolls()
    assert (game.hp(), roll["lines"][0]["faces"][0], roll["typed"]) == (2, int(shown), False)
    expect(phone.locator("#offline-banner")).to_have_count(0)  # It goes live by itself.
    expect(phone.locator("#feed")).to_contain_text("made offline at")


def test_the_roster_the_rules_and_the_bestiary_open_with_no_network(phone, game):
    phone.context.set_offline(True)
    for address, words in {
        game.sheet: "Laser rifle",
        f"{game.campaign}/": "Mara",
        "/rules/": "Sanity",
        "/rules/monsters/": "Mooniac",
    }.items():
        phone.goto(address)
        expect(phone.locator("main")).to_contain_text(words)
        expect(phone.locator("#current-at")).to_contain_text("as of")
        assert phone.evaluate("document.documentElement.scrollWidth") == 360
        assert violations(phone) == []
    phone.goto(f"{game.campaign}/journal/")
    expect(phone.get_by_text("That page needs the network.")).to_be_visible()
    phone.goto("/app/start/")
    phone.get_by_role("link", name="Rook").click()
    expect(phone.locator("#hp")).to_contain_text("7 / 7")


def test_a_live_sheet_hands_over_and_a_tap_whose_answer_was_lost_counts_once(phone, game):
    game.referee.post(f"{game.sheet}hp/", amount=2, direction=-1)
    expect(phone.locator("#hp")).to_contain_text("5 / 7")

    def lose_the_answer(route):
        route.fetch()
        phone.context.set_offline(True)
        route.abort()

    phone.route("**/hp/", lose_the_answer)
    phone.get_by_label("Lose 1 hit point").click()
    expect(waiting(phone)).to_have_text("1 change waiting to be sent")
    expect(phone.locator("#offline-banner")).to_be_visible()
    phone.get_by_label("Lose 1 hit point").click()
    phone.context.set_offline(False)
    expect(waiting(phone)).to_have_count(0)
    assert game.hp() == 3


@pytest.mark.parametrize("way_out", ["failure", "reload"])
def test_every_tap_behind_one_that_hangs_counts(phone, game, way_out):
    held = []
    phone.route("**/hp/", lambda route: held.append(route))
    for _ in range(3):
        phone.get_by_label("Lose 1 hit point").click()
    held[0].fetch()  # The server saves the first, and its answer never comes.
    phone.context.set_offline(True)
    if way_out == "failure":
        held[0].abort()
    else:
        phone.reload()
    expect(waiting(phone)).to_have_text("3 changes waiting to be sent")
    phone.context.set_offline(False)
    expect(waiting(phone)).to_have_count(0)
    assert game.hp() == 4


def test_taps_that_were_answered_leave_nothing_waiting(phone, game):
    phone.get_by_label("Lose 1 hit point").click(click_count=3)
    expect(phone.locator("#hp")).to_contain_text("4 / 7")
    go_offline(phone)
    expect(phone.locator("#hp")).to_contain_text("4 / 7")
    expect(waiting(phone)).to_have_count(0)


def test_a_roll_with_no_network_leaves_no_old_result_standing(phone, game):
    phone.get_by_role("button", name="for Laser rifle").click()
    expect(phone.locator(".result .rolled-face")).to_be_visible()
    phone.context.set_offline(True)
    phone.get_by_role("button", name="for Laser rifle").click()
    expect(phone.locator(".result")).to_have_text(re.compile("^There is no connection"))


def test_nothing_hangs_on_a_signal_that_never_answers(phone, game):
    phone.context.route(re.compile(r"/(roll|characters/\w+|app/kept)/(\?.*)?$"), lambda _: None)
    phone.get_by_role("button", name="for Laser rifle").click()
    press(phone, "Play offline")
    expect(phone.locator(".result")).to_contain_text("Your last tap got no answer.")
    phone.reload()
    expect(phone.locator("#offline-banner")).to_be_visible()


def test_a_copy_goes_live_again_though_the_server_is_slow_to_come_back(phone, game):
    go_offline(phone)

    def answer_late(route):
        phone.wait_for_timeout(1_600)
        route.continue_()

    phone.route(re.compile("/app/kept/"), answer_late, times=1)
    phone.context.set_offline(False)
    expect(phone.get_by_role("button", name="Go live")).to_be_visible()
    expect(phone.locator("#offline-banner")).to_have_count(0, timeout=60_000)


def test_a_refused_change_is_shown_until_it_is_dismissed(phone, game):
    game.referee.post(f"{game.sheet}credits/", amount=50, direction=1)
    expect(phone.locator("#credits")).to_contain_text("50")
    go_offline(phone)
    press(phone, "Gear")
    unfold(phone, "Gain or spend credits")
    phone.locator("#gear").get_by_label("Amount").fill("30")
    press(phone, "Spend")
    phone.reload()
    expect(phone.locator("#credits")).to_contain_text("20")
    expect(phone.locator("#credits")).to_be_visible()
    game.referee.post(f"{game.sheet}credits/", amount=45, direction=-1)
    phone.context.set_offline(False)
    refusal = "Not saved. Rook: spent 30 credits. Rook has only 5 credits."
    expect(phone.locator("#waiting")).to_contain_text(refusal)
    phone.goto("/rules/")
    expect(phone.locator("#waiting")).to_contain_text(refusal)
    press(phone, "Dismiss")
    expect(phone.locator("#waiting")).to_have_count(0)


def test_at_most_a_thousand_changes_wait_and_all_of_them_arrive(phone, game):
    go_offline(phone)
    phone.evaluate(
        """(character) => { for (let order = 1; order < 1000; order++) localStorage.setItem(
          `starlite change k${order}`, JSON.stringify({ key: `k${order}`, order, character,
            kind: "credits", change: 1, made: new Date().toISOString(), name: "Rook", told: "" }));
        }""",
        game.sheet.split("/")[2],
    )
    for _ in range(2):
        phone.get_by_label("Lose 1 hit point").click()
    expect(phone.locator(".result")).to_contain_text("At most 1,000 changes can wait.")
    phone.context.set_offline(False)
    expect(waiting(phone)).to_have_count(0, timeout=120_000)
    sheet = game.referee.api("GET", game.sheet[:-1]).json()["sheet"]
    assert (sheet["hp"], sheet["credits"]) == (6, 999)


def test_losing_a_seat_clears_what_the_phone_kept(phone, game):
    assert phone.evaluate(MENTIONS_ROOK)
    game.referee.post(f"/players/{game.seat}/reissue/")
    expect(phone.locator("#sheet")).to_have_count(0)
    until(phone, MENTIONS_ROOK, gives=False)


def test_signing_out_warns_of_what_waits_and_clears_what_the_phone_kept(server, phone):
    phone.goto("/accounts/signup/")
    sign_up(phone)
    game = sit_down(server, phone)
    go_offline(phone)
    take_damage(phone, 3)
    phone.route(re.compile("/app/(changes|kept)/"), lambda route: route.abort())
    phone.context.set_offline(False)
    phone.goto("/accounts/logout/")
    sign_out = phone.locator("main").get_by_role("button", name="Sign out")
    expect(waiting(phone)).to_be_visible()
    sign_out.click()  # The question is dismissed.
    expect(waiting(phone)).to_be_visible()
    phone.once("dialog", lambda question: question.accept())
    sign_out.click()
    expect(phone.get_by_role("link", name="Sign in").first).to_be_visible()
    assert (phone.evaluate(MENTIONS_ROOK), game.hp()) == (False, 7)


def test_an_app_with_no_cookies_takes_its_seat_by_personal_link(server, visitor, game):
    app = visitor(phone=True, keeps_pages=True)
    app.goto(app.request.get("/manifest.webmanifest").json()["start_url"])
    app.get_by_label("Your personal link").fill(f"Here you go: {server.url}{game.link}")
    press(app, "Open the link")
    app.locator("main button[type=submit]").click()
    app.wait_for_url(f"**{game.campaign}/")
    until_kept(app, game.sheet)
    report = app.context.new_cdp_session(app).send("Page.getAppManifest")
    assert (report["errors"], json.loads(report["data"])["display"]) == ([], "standalone")


def test_without_https_the_page_says_why(visitor):
    page = visitor()
    page.add_init_script(
        "delete Navigator.prototype.serviceWorker;"
        "Object.defineProperty(window, 'isSecureContext', { value: false });"
    )
    page.goto("/app/")
    expect(page.get_by_text("begins with http and not https")).to_be_visible()
    expect(page.get_by_text("Put it on your home screen")).to_be_hidden()


def test_an_upgrade_reaches_an_installed_app_and_keeps_its_queue(chromium, tmp_path):
    with Server(tmp_path, **UNLIMITED) as old, chromium.new_context() as context:
        page = context.new_page()
        game = sit_down(old, page)
        old.__exit__()
        page.reload()
        take_damage(page, 3)
        page.get_by_role("button", name="for Laser rifle").click()
        expect(waiting(page)).to_have_text("2 changes waiting to be sent")
        page.goto("about:blank")  # The app is closed while the host upgrades.

        release = tmp_path / "next-release"
        for folder in ("starlite", "campaigns", "rules", "templates", "static"):
            shutil.copytree(MANAGE.parent / folder, release / folder)
        shutil.copy(MANAGE, release)
        for name, addition in {
            "kept-page.js": "document.body.dataset.release = 'next';",
            "service-worker.js": "addEventListener('activate', () => caches.open('next'));",
        }.items():
            with (release / "static/js/offline" / name).open("a") as script:
                script.write(addition)
        old.command[:2] = [sys.executable, release / "manage.py"]
        old.__enter__()

        page.goto(old.url + game.sheet)
        expect(page.locator("#hp")).to_contain_text("4 / 7")
        assert (game.hp(), len(game.rolls())) == (4, 1)
        until(page, IS_UPGRADED)
        context.set_offline(True)
        page.reload()
        expect(page.locator("body")).to_have_attribute("data-release", "next")


def test_the_downloaded_sheet_rolls_and_keeps_hit_points_by_itself(chromium, game, tmp_path):
    file = tmp_path / "Rook.html"
    file.write_bytes(game.referee.get(f"{game.sheet}file?format=html").content)
    with chromium.new_context(offline=True, viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        page.goto(file.as_uri())
        page.get_by_label("Modifier").fill("40")
        page.get_by_role("button", name="for Laser rifle").click()
        expect(page.locator(".result")).to_contain_text("Laser rifle hits")
        page.get_by_label("Lose 1 hit point").dblclick()
        page.reload()
        expect(page.locator(".meter")).to_contain_text("5 / 7")
        assert (page.evaluate("document.documentElement.scrollWidth"), violations(page)) == (
            360,
            [],
        )
        press(page, "Start again as downloaded")
        expect(page.locator(".meter")).to_contain_text("7 / 7")
        page.emulate_media(media="print")
        expect(page.get_by_role("button")).to_have_count(0)
