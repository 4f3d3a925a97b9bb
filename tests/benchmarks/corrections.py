"""`make bench`: correcting session 1 of 500, against an uncached roster. It only reports."""

import random
import re
import statistics
import time
from dataclasses import asdict

from django.template import Template
from django.urls import reverse

from campaigns.actions.roster import refold
from campaigns.models import Adventure, Attendance, Check, Session
from campaigns.presenters import board
from campaigns.views import parts

from ..helpers import form_data

ROUNDS = 21


def seed(table, sessions=500, players=6, each=10):
    dice, campaign = random.Random(1), table.campaign
    stables = [
        [table.add(f"Player {p}", f"Hero {p}.{n}") for n in range(each)] for p in range(players)
    ]
    adventures = Adventure.objects.bulk_create(
        Adventure(campaign=campaign) for _ in range(sessions)
    )
    common = {
        "campaign": campaign,
        "state": "closed",
        "outcome": "success",
        "house_rules": asdict(campaign.rules),
    }
    log = Session.objects.bulk_create(
        Session(adventure=a, position=n, **common) for n, a in enumerate(adventures)
    )
    played, checks = [], []
    for stable in stables:
        turn = streak = 0
        for session in log:
            character, face, streak = stable[turn % each], dice.randint(1, 20), streak + 1
            broke = face + 1 + streak >= 20
            played.append(
                Attendance(session=session, character=character, player=character.player, level=1)
            )
            rolled = {"face": face, "level": 1, "streak": streak, "threshold": 20, "broke": broke}
            rest = dice.randint(1, 4)
            checks.append(
                Check(
                    session=session,
                    character=character,
                    state="rolled",
                    rest=rest if broke else 0,
                    **rolled,
                )
            )
            if broke:
                turn, streak = turn + 1, 0
    Attendance.objects.bulk_create(played)
    Check.objects.bulk_create(checks)
    refold(campaign)
    return log[0]


def timed(request, *arguments):
    start = time.perf_counter()
    response = request(*arguments)
    return response, time.perf_counter() - start


def test_correcting_the_first_of_500_sessions(transactional_db, table, monkeypatch):
    # Under test, Django copies each template's context, which would flatter the ratio.
    monkeypatch.setattr(Template, "_render", lambda self, context: self.nodelist.render(context))
    url, client = reverse("session_correct", args=[seed(table).uid]), table.client
    times = {"roster": [], "preview": [], "save": []}
    for turn in range(ROUNDS):
        board._board.cache_clear()
        parts._drawn.clear()
        times["roster"].append(timed(client.get, table.campaign.get_absolute_url())[1])
        sent = form_data(client.get(url), "notes") | {"outcome": ["failure", "success"][turn % 2]}
        preview, seconds = timed(client.post, url, sent)
        times["preview"].append(seconds)
        saved, seconds = timed(
            client.post,
            url,
            sent | {"accept": re.search(r'name="accept"\s+value="(\w+)"', preview.text)[1]},
        )
        times["save"].append(seconds)
        assert saved.status_code == 302
    roster = statistics.median(times["roster"])
    for name, seconds in times.items():
        median = statistics.median(seconds)
        print(
            f"\n{name:8} {median * 1000:4.0f} ms {median / roster:.1f} times the uncached roster",
            end="",
        )
