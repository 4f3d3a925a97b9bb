"""Ways to play a campaign in a test."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags
from PIL import Image

from campaigns.actions import (
    campaigns,
    characters,
    checks,
    encounters,
    fights,
    members,
    monsters,
    players,
    sessions,
    ship_combats,
    ships,
    tables,
)
from campaigns.actions.attendance import Part

from .factories import WARRIOR, PersonFactory

CASES = Path(__file__).parent / "cases"
AWKWARD_NAME = "Ka D'Rel & Zoë’s <b>🚀"


def scripted(*faces):
    """Return dice that show these faces, and fail if asked for more."""
    left = list(faces)

    def dice(sides):
        face = left.pop(0)
        assert 1 <= face <= sides
        return face

    return dice


def picture(size=(60, 90), format="PNG", mode="RGB", color="red", **options):
    Image.new(mode, size, color).save(file := io.BytesIO(), format, **options)
    file.seek(0)
    file.name = f"picture.{format.lower()}"
    return file


def client_for(person):
    client = Client()
    client.force_login(person.user)
    return client


def text_of(response):
    return " ".join(unescape(strip_tags(response.content.decode())).split())


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def at_once(*jobs):
    """Run each job on its own thread and connection, and return each result or exception."""
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        try:
            return job()
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.name, self.in_textarea = [], None, False

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.forms.append((attributes.get("action", ""), {}))
        elif tag == "input" and "name" in attributes:
            tick = attributes.get("type") in ("checkbox", "radio")
            if not tick or "checked" in attributes:
                value = attributes.get("value", "on" if tick else "")
                self.forms[-1][1].setdefault(attributes["name"], []).append(value)
        elif tag in ("select", "textarea"):
            self.name, self.in_textarea = attributes["name"], tag == "textarea"
        elif tag == "option" and ("selected" in attributes or self.name not in self.forms[-1][1]):
            self.forms[-1][1][self.name] = [attributes["value"]]

    def handle_data(self, data):
        if self.in_textarea:
            self.forms[-1][1][self.name] = [data.removeprefix("\n")]
            self.in_textarea = False


def every_form(response):
    """Return what a browser would send from each form on this page."""
    parser = _Fields()
    parser.feed(response.content.decode())
    return [values for _, values in parser.forms]


def form_data(response, field):
    """Return what a browser would send from the form on this page that has `field`."""
    return next(values for values in every_form(response) if field in values)


class Table:
    """A campaign, run through the app's own actions."""

    def __init__(self, **options):
        self.referee = PersonFactory()
        self.campaign = campaigns.create_campaign(self.referee, "The Ninth Colossus", **options)

    @property
    def client(self):
        return client_for(self.referee)

    def seat(self, name):
        found = self.campaign.players.filter(name=name).first()
        return found or players.add_player(self.referee, self.campaign, name)

    def holder(self, name, role="player"):
        """Return a new account that has used this seat's personal link."""
        person = PersonFactory()
        players.take_seat(person, self.seat(name).token)
        members.set_role(self.referee, self.seat(name), role)
        return person

    def add(self, player, name, build=WARRIOR):
        build = replace(build, name=name)
        return characters.create_character(self.referee, build, player=self.seat(player))

    def entry(self, *cast, outcome="success", **details):
        parts = [c if isinstance(c, Part) else Part(c.player, c) for c in cast]
        return sessions.SessionEntry(parts, outcome, **details)

    def play(self, *cast, session=None, **details):
        entry = self.entry(*cast, **details)
        return sessions.save_session(self.referee, self.campaign, entry, session=session)

    def roll(self, session, character, face, rest=None):
        check = session.checks.get(character=character)
        return checks.enter_check(self.referee, check, face, rest)

    def fight(self, *cast, foes, begin=True, hit_points=6):
        """Return a fight against these foes, begun with no surprise and the party first."""
        fight = encounters.prepare(self.referee, self.campaign, "Ambush")
        fight.combatants.all().delete()
        encounters.add_characters(self.referee, fight, [character.uid for character in cast])
        for kind in foes:
            encounters.add_monsters(self.referee, fight, kind, hit_points=[hit_points])
        if begin:
            fights.begin(self.referee, fight, surprise="neither", first="party")
        return fresh(fight)

    def own_monster(self, name, **stats):
        plain = {"defense": 1, "hit_points": "1d6", "damage": "1d6", "attack": "bite"}
        facts = plain | {"name": name, "bab": 7, "move": 12, "notes": ""} | stats
        monsters.save_monster(self.referee, self.campaign, facts)
        return self.campaign.monsters.latest("id")

    def own_table(self, name, *lines, secret=False):
        facts = {"name": name, "lines": list(lines), "secret": secret}
        tables.save_table(self.referee, self.campaign, facts)
        return self.campaign.tables.latest("id")

    def ship_combat(self, pilot, *crew, **options):
        ships.save_ship(self.referee, self.campaign, {"name": "Kestrel", "pilot_id": pilot.pk})
        return ship_combats.start(self.referee, self.campaign, "Raider", crew, **options)

    def house_rules(self, **changes):
        campaigns.change_settings(self.referee, self.campaign, changes)
        self.campaign.refresh_from_db()


class OpenForm:
    """The session form, open in one tab."""

    def __init__(self, table, url=None):
        self.client = table.client
        self.show(
            self.client.get(url or reverse("session_new", args=[table.campaign.uid]), follow=True)
        )

    def show(self, page):
        self.page, self.text = page, text_of(page)
        if page.context and "calendar" in page.context:
            self.url, self.data = page.request["PATH_INFO"], form_data(page, "notes")

    def send(self, *more, **changes):
        self.show(self.client.post(self.url, self.data | dict(*more) | changes, follow=True))

    def agree(self):
        """Press Save on a preview."""
        sent = form_data(self.page, "notes") | {"accept": self.page.context["digest"]}
        self.show(self.client.post(self.url, sent, follow=True))


def preview(client, content, url="/import/", name="log.csv", **options):
    """Upload a file, and return its preview."""
    sent = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
    address = client.post(url, {"file": sent})["Location"]
    return client.post(address, options)


def import_file(client, content, url="/import/", **options):
    """Import a file, and return the upload and the text of the page that told how it went."""
    upload = preview(client, content, url, **options).context["upload"]
    page = client.post(upload.get_absolute_url(), options | {"import": ""})
    return fresh(upload), text_of(page)


def confirm(client, url, **sent):
    """Send a change, agree to its preview if there is one, and return what the preview said."""
    page = client.post(url, sent)
    if page.status_code == 302:
        return []
    assert client.post(url, sent | {"accept": page.context["digest"]}).status_code == 302
    return page.context["lines"]
