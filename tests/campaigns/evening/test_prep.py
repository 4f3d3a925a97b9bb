import datetime

from django.urls import reverse
from django.utils import timezone

from campaigns.actions import journal, plans, sessions, undo
from campaigns.models import Scene

from ...helpers import client_for, form_data, fresh, text_of


def tab(table, picks=""):
    return f"{reverse('tonight', args=[table.campaign.uid])}?stage=prep{picks}"


def panel(table, picks=""):
    return table.client.get(tab(table, f"&panel=prep{picks}"))


def from_the_panel(table, picks=""):
    here = f"http://testserver{tab(table, picks)}"
    seen = fresh(table.campaign).counters["referee.screen"]
    return {
        "HX-Request": "true",
        "HX-Current-URL": here,
        "X-Panels": f"live={seen}&prep=0&from=prep",
    }


def start(table, *cast, session=None, **details):
    return sessions.start_session(
        table.referee, table.campaign, table.entry(*cast, outcome="", **details), session=session
    )


def entry(table, title, body=""):
    facts = {"kind": "place", "title": title, "body": body}
    journal.write_entry(table.referee, table.campaign, facts)
    return table.campaign.entries.latest("id")


def test_a_plans_prep_shows_before_it_during_it_and_while_its_adventure_continues(table):
    rook = table.add("Mara", "Rook")
    assert "Nothing is prepared yet" in text_of(panel(table))
    facts = {"starts": timezone.now() + datetime.timedelta(days=3), "notes": "Bring the map"}
    plan = plans.plan_session(table.referee, table.campaign, facts)
    plans.save_scene(table.referee, plan, {"title": "Ambush", "runs": "The lock jams"})
    expected = ("Bring the map", "Ambush", "If they run The lock jams")
    assert all(words in text_of(panel(table)) for words in expected)
    first = start(table, rook, session=plan)
    assert all(words in text_of(panel(table)) for words in expected)

    table.play(rook, session=first, outcome="continues")
    assert "Ambush" in text_of(panel(table))
    second = start(table, rook, adventure=fresh(first).adventure.uid)
    assert "Scenes from session 1 Ambush" in text_of(panel(table))
    table.play(rook, session=second, adventure=fresh(first).adventure.uid)
    start(table, table.add("Theo", "Quill"))
    assert "Ambush" not in text_of(panel(table))


def test_a_scene_is_added_and_changed_in_place_in_a_session_with_no_plan(table):
    session = start(table, table.add("Mara", "Rook"))
    address, headers = reverse("scene_new", args=[session.uid]), from_the_panel(table, "&scene=new")
    form = form_data(panel(table, "&scene=new"), "wins") | {"wins": "The door opens"}
    refused = table.client.post(address, form, headers=headers)
    assert "Give the scene a title." in text_of(refused)
    assert form_data(refused, "wins")["wins"] == ["The door opens"]
    saved = table.client.post(address, form | {"title": "Chapel"}, headers=headers)
    assert saved["X-Address"] == tab(table)
    assert "If they win The door opens" in text_of(saved)

    scene = Scene.objects.get()
    address, pick = reverse("scene", args=[scene.uid]), f"&scene={scene.uid}"
    form = form_data(panel(table, pick), "wins") | {"wins": "It stays shut"}
    plans.save_scene(table.referee, session, {"title": "Chapel", "wins": "It melts"}, scene=scene)
    clash = table.client.post(address, form, headers=from_the_panel(table, pick))
    assert "someone else made this “It melts”" in text_of(clash)
    table.client.post(address, form_data(clash, "wins"), headers=from_the_panel(table, pick))
    assert fresh(scene).wins == "It stays shut"


def test_a_pin_shows_the_entry_in_full_and_can_be_undone(table, monkeypatch):
    chapel, vats = entry(table, "Chapel", "The **hymn** number"), entry(table, "Vats")
    address, page = reverse("entry_pin", args=[table.campaign.uid]), chapel.get_absolute_url()
    assert table.client.post(address, {"pin": chapel.uid}, headers={"Referer": page}).url == page
    assert "The <strong>hymn</strong> number" in panel(table).text
    monkeypatch.setattr(journal, "MOST_PINNED", 1)
    for sent, refusal in ((vats.uid, "Unpin one first"), ("", "Choose an entry")):
        assert refusal in text_of(
            table.client.post(address, {"pin": sent}, headers=from_the_panel(table))
        )
    table.client.post(address, {"unpin": chapel.uid})
    assert "hymn" not in panel(table).text
    undo.undo(table.referee, table.campaign.changes.latest("id"))
    assert "hymn" in panel(table).text


def test_scenes_and_pins_neither_reach_a_player_nor_move_their_counters(table):
    session = start(table, table.add("Mara", "Rook"))
    player, chapel = client_for(table.holder("Mara")), entry(table, "Chapel")

    def players_counters():
        counters = fresh(table.campaign).counters
        return {name: value for name, value in counters.items() if not name.startswith("referee.")}

    before = players_counters()
    plans.save_scene(table.referee, session, {"title": "MARKER"})
    journal.pin_entry(table.referee, chapel)
    for _ in range(2):
        undo.undo(table.referee, table.campaign.changes.latest("id"))
    assert fresh(chapel).pinned
    assert players_counters() == before
    for address in (tab(table), tab(table, "&panel=prep&scene=new"), chapel.get_absolute_url()):
        page = text_of(player.get(address))
        assert not [word for word in ("MARKER", "Pinned", "Unpin", "prep") if word in page]
