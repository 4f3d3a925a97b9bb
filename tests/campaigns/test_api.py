import re

import pytest
from django.db import transaction
from django.test import Client

from campaigns.actions import accounts
from campaigns.api.site import api
from campaigns.exchange import character_file
from campaigns.models import ApiToken, Character, Roll
from rules.engine import book

from ..factories import PersonFactory
from ..helpers import client_for, fresh, text_of
from ..lived_in import SECRET, live_in
from .routes import sites
from .test_access import everything


class Api:
    def __init__(self, person, *, read_only=False):
        self.secret = accounts.make_token(person, f"test {read_only}", read_only=read_only)

    def __call__(self, method, path, body=None, **headers):
        headers["Authorization"] = f"Bearer {self.secret}"
        send = getattr(Client(), method.lower())
        if method == "GET":
            return send(f"/api/v1{path}", headers=headers)
        return send(f"/api/v1{path}", body or {}, content_type="application/json", headers=headers)


REFEREE = {"referee"}
SEAT = REFEREE | {"player"}
WRITERS = SEAT | {"teammate"}
MEMBERS = WRITERS | {"spectator"}
ANYONE = MEMBERS | {"stranger"}
# Each operation: who may use it, as on the pages, and a body that is fit for it.
RULES = {
    "GET /rules": (ANYONE, None),
    "GET /rules/monsters": (ANYONE, None),
    "GET /characters": (ANYONE, None),
    "POST /characters": (ANYONE, "file"),
    "GET /characters/{character}": (MEMBERS, None),
    "PATCH /characters/{character}": (SEAT, {"name": "Pike", "goals": "Home"}),
    "DELETE /characters/{character}": (SEAT, None),
    "POST /characters/{character}/amounts": (SEAT, {"hit_points": -1}),
    "PATCH /characters/{character}/standing": (REFEREE, {"rest": 2, "reason": "Ill"}),
    "POST /characters/{character}/rolls": (SEAT, {"action": "military"}),
    "GET /campaigns": (ANYONE, None),
    "POST /campaigns": (ANYONE, {"name": "Another"}),
    "GET /campaigns/{campaign}": (MEMBERS, None),
    "PATCH /campaigns/{campaign}": (REFEREE, {"house_rules": {"rest_die": 6}}),
    "GET /campaigns/{campaign}/file": (MEMBERS, None),
    "GET /campaigns/{campaign}/rules": (MEMBERS, None),
    "GET /campaigns/{campaign}/roster": (MEMBERS, None),
    "GET /campaigns/{campaign}/players": (MEMBERS, None),
    "POST /campaigns/{campaign}/players": (REFEREE, {"name": "Cy"}),
    "GET /campaigns/{campaign}/sessions": (MEMBERS, None),
    "POST /campaigns/{campaign}/sessions": (REFEREE, "session"),
    "GET /sessions/{session}": (MEMBERS, None),
    "PATCH /sessions/{session}": (REFEREE, {"title": "Hull"}),
    "DELETE /sessions/{session}": (REFEREE, None),
    "GET /campaigns/{campaign}/checks": (MEMBERS, None),
    "POST /checks/{check}/roll": (SEAT, None),
    "POST /checks/{check}/waive": (REFEREE, None),
    "GET /campaigns/{campaign}/rolls": (MEMBERS, None),
    "POST /campaigns/{campaign}/rolls": (WRITERS, {"dice": "2d6"}),
    "GET /campaigns/{campaign}/journal": (MEMBERS, None),
    "GET /entries/{entry}": (MEMBERS, None),
    "GET /pictures/{picture}": (MEMBERS, None),
    "GET /campaigns/{campaign}/sites": (MEMBERS, None),
    "GET /sites/{site}": (MEMBERS, None),
}


@pytest.mark.sweep
def test_every_operation_keeps_the_pages_access_rule(table):
    paths = api.get_openapi_schema()["paths"]
    assert set(RULES) == {
        f"{m.upper()} {p.removeprefix('/api/v1')}" for p in paths for m in paths[p]
    }
    rook = table.add("Mara", "Rook")
    session = table.play(rook)
    ids = {"character": rook.uid, "campaign": table.campaign.uid, "session": session.uid}
    ids["check"] = session.checks.get().uid
    shown = table.campaign.pictures.create(jpeg=b"", width=1, height=1)
    body = f"![](picture:{shown.tag})"
    entry = table.campaign.entries.create(author=rook.player, kind="place", title="Map", body=body)
    ids |= {"entry": entry.uid, "picture": shown.uid, "site": sites.things(table)["site"]}
    bodies = {"file": character_file.write(rook), "session": {"played": [{"character": rook.uid}]}}
    people = {
        "referee": table.referee,
        "player": table.holder("Mara"),
        "teammate": table.holder("Theo"),
    }
    people |= {"spectator": table.holder("Gran", "spectator"), "stranger": PersonFactory()}
    callers = {role: Api(person) for role, person in people.items()}
    reader = Api(table.referee, read_only=True)
    for caller in (*callers.values(), reader):
        caller("GET", "/characters")  # which notes the day's first use
    stored = everything()
    for operation, (allowed, body) in RULES.items():
        method, path = operation.format(**ids).split()
        body = bodies[body] if isinstance(body, str) else body
        for role, call in callers.items():
            with transaction.atomic():
                status = call(method, path, body).status_code
                assert status in ((200, 201, 204) if role in allowed else (404,)), (operation, role)
                if method != "GET" and role in allowed | {"stranger"}:
                    assert (everything() != stored) == (role in allowed), (operation, role)
                transaction.set_rollback(True)
        assert reader(method, path, body).status_code == (200 if method == "GET" else 403)
        signed_in = getattr(table.client, method.lower())(f"/api/v1{path}")
        assert signed_in.status_code == (200 if path.startswith("/rules") else 401)


@pytest.mark.sweep
def test_no_reply_to_a_player_holds_a_secret(table):
    player, referee, campaign = Api(live_in(table)), Api(table.referee), table.campaign
    ids = {"campaign": campaign.uid, "character": Character.objects.get(name="=1+1").uid}
    ids["entry"] = campaign.entries.get(title="The hold").uid
    ids["picture"] = campaign.pictures.earliest("id").uid
    ids["site"] = campaign.sites.get().uid
    urls = [
        op[4:].format(**ids, session=s.uid)
        for op in RULES
        for s in campaign.sessions.all()
        if op[0] == "G"
    ]
    assert len({url for url in set(urls) if SECRET in referee("GET", url).text}) == 6
    assert [url for url in set(urls) if SECRET in player("GET", url).text] == []


def test_a_night_is_logged_rolled_and_corrected(table):
    call, rook = Api(table.referee), table.add("Mara", "Rook")
    base, night = (
        f"/campaigns/{table.campaign.uid}",
        {"played": [{"character": rook.uid}], "title": "Hull"},
    )
    for _ in range(2):
        session = call("POST", f"{base}/sessions", night, **{"Idempotency-Key": "k"}).json()
    assert (session["state"], table.campaign.sessions.count()) == ("live", 1)
    [check] = call("PATCH", f"/sessions/{session['id']}", {"outcome": "success"}).json()["checks"]
    refused = call("POST", f"/checks/{check['id']}/roll", {"face": 18})
    assert (refused.status_code, list(refused.json()["error"]["fields"])) == (422, ["rest"])
    assert call("POST", f"/checks/{check['id']}/roll", {"face": 18, "rest": 2}).json()["broke"]
    roster = call("GET", f"{base}/roster").json()
    assert (roster["sitting_out"], roster["characters"][0]["back_for"]) == (["Rook"], 4)
    corrected = call("PATCH", f"/sessions/{session['id']}", {"outcome": "failure"}).json()
    assert (corrected["title"], corrected["checks"][0]["counts"], fresh(rook).rest) == (
        "Hull",
        False,
        0,
    )


def test_a_change_to_a_character_is_whole_or_nothing(table):
    call, rook = Api(table.referee), table.add("Mara", "Rook")
    url = f"/characters/{rook.uid}"
    refused = call("PATCH", url, {"goals": "Home", "powers": ["screen"]})
    assert "Screen" in refused.json()["error"]["message"]
    assert fresh(rook).goals == ""
    for _ in range(2):
        call("POST", f"{url}/amounts", {"hit_points": -2, "credits": 5}, **{"Idempotency-Key": "k"})
    sheet = call("PATCH", url, {"specialization": "Hand to Hand"}).json()["sheet"]
    assert (sheet["hp"], sheet["credits"], sheet["melee"]) == (5, 5, 8)


def test_lists_are_paged(table):
    call, url = Api(table.referee), f"/campaigns/{table.campaign.uid}/rolls"
    for number in range(5):
        call("POST", url, {"dice": str(number)})
    totals, url = [], f"/api/v1{url}?limit=2"
    while url:
        page = call("GET", url.removeprefix("/api/v1")).json()
        totals, url = totals + [roll["lines"][0]["total"] for roll in page["items"]], page["next"]
    assert (totals, page["count"]) == ([4, 3, 2, 1, 0], Roll.objects.count())


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("GET", "/nope", None, 404, "not_found"),
        ("POST", "/characters/abc/nope", None, 404, "not_found"),
        ("PUT", "/campaigns", None, 405, "method_not_allowed"),
        ("POST", "/campaigns", "{", 400, "bad_request"),
        ("POST", "/campaigns", "[" * 99, 400, "bad_request"),
        ("POST", "/campaigns", {"name": 3}, 422, "invalid"),
        ("POST", "/campaigns", {"name": " "}, 422, "refused"),
    ],
)
def test_every_error_has_one_shape(db, method, path, body, status, code):
    reply = Api(PersonFactory())(method, path, body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)
    assert set(reply.json()["error"]) == {"code", "message", "fields"}


def test_a_token_is_shown_once_stored_hashed_and_revocable(db):
    person = PersonFactory()
    client, call = client_for(person), Api(PersonFactory())
    call.secret = re.search(r"slt_\w+", client.post("/data/tokens/", {"name": "Bot"}).text)[0]
    assert call.secret not in client.get("/data/tokens/").text + str(
        list(ApiToken.objects.values())
    )
    assert call("GET", "/campaigns").status_code == 200
    page = client.post("/data/tokens/", {"revoke": person.api_tokens.get().uid}, follow=True)
    assert "no longer works" in text_of(page)
    assert call("GET", "/campaigns").json()["error"]["code"] == "unauthorized"


def test_rates_are_limited_for_tokens_and_for_guesses(db, settings, monkeypatch):
    monkeypatch.setattr("campaigns.actions.limits.time", type("Clock", (), {"time": lambda: 615}))
    settings.API_RATE, call = 8, Api(PersonFactory())
    replies = [call("GET", "/campaigns") for _ in range(9)]
    assert [reply.status_code for reply in replies] == [200] * 8 + [429]
    assert replies[-1]["Retry-After"] == "45"
    call.secret = "wrong"
    guesses = [call("GET", "/campaigns", **{"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(3)]
    assert [reply.status_code for reply in guesses] == [401, 401, 429]


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from objects_in(inner)


def test_no_object_has_a_default_beside_a_reference(client, db):
    """Client generators drop the operations that have one."""
    schema = client.get("/api/v1/openapi.json").json()
    references = [node for node in objects_in(schema) if node.keys() & {"$ref", "allOf"}]
    assert references
    assert [node for node in references if isinstance(node.get("default"), dict)] == []


def test_a_campaigns_house_rules_are_all_in_the_reference(client, db):
    schemas = client.get("/api/v1/openapi.json").json()["components"]["schemas"]
    assert schemas["Rules"]["properties"].keys() == book.SETTINGS.keys()
