"""Every URL, as every kind of visitor. A route with no rule here fails."""

import re

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from .routes import SUBJECTS
from .routes.terms import ACCOUNTS, ANYONE, HOLDER, MEMBERS, OWNER, REFEREE, SEAT, WRITERS

# Route: who may use it, and the things in its address.
RULES = {
    **{route: rule for subject in SUBJECTS for route, rule in subject.RULES.items()},
    **dict.fromkeys(["home", "landing", "build", "roll_character", "characters"], (ANYONE, "")),
    **dict.fromkeys(["campaigns", "campaign_sample", "rules", "bestiary"], (ANYONE, "")),
    **dict.fromkeys(["theme", "health", "account_signup", "account_login"], (ANYONE, "")),
    **dict.fromkeys(["account_logout", "account_inactive"], (ANYONE, "")),
    "account_change_password": (ACCOUNTS, ""),
    "campaign_new": (ACCOUNTS, ""),
    "join": (ANYONE, "invite_token"),
    "personal_link": (ANYONE, "seat_token"),
    "shared_roster": (ANYONE, "roster_token"),
    "live": (ANYONE, "campaign"),  # tells only the revision number
    "sheet": (MEMBERS, "character"),
    "character_copy": (MEMBERS, "character"),
    "character_edit": (SEAT, "character"),
    "character_hp": (SEAT, "character"),
    "character_delete": (SEAT, "character"),
    "character_restore": (SEAT, "character"),
    "character_level": (SEAT, "character level"),
    "character_fate": (SEAT, "character"),
    "character_adjust": (REFEREE, "character"),
    "character_bring": (HOLDER, "free_character seat"),
    "character_roll": (SEAT, "character"),
    "character_dice": (SEAT, "character"),
    "character_effect": (SEAT, "character"),
    "character_modifier": (SEAT, "character"),
    "character_credits": (SEAT, "character"),
    "character_items": (SEAT, "character"),
    "character_item_new": (SEAT, "character"),
    "character_notes": (SEAT, "character"),
    "character_portrait": (SEAT, "character"),
    "character_link": (SEAT, "character"),
    "portrait": (MEMBERS, "character"),
    "character_story": (MEMBERS, "character"),
    "character_share": (MEMBERS, "character"),
    "sheet_file": (MEMBERS, "character"),
    "shared_sheet": (ANYONE, "sheet_token"),
    "shared_sheet_file": (ANYONE, "sheet_token"),
    "shared_portrait": (ANYONE, "sheet_token"),
    "blank_sheet": (ANYONE, ""),
    "roll_dismiss": (ANYONE, ""),
    "roll_heal": (HOLDER, "roll"),
    "item": (SEAT, "item"),
    "item_quantity": (SEAT, "item"),
    "item_equip": (SEAT, "item"),
    "item_mend": (SEAT, "item"),
    "item_remove": (SEAT, "item"),
    "rolls": (MEMBERS, "campaign"),
    "stash": (MEMBERS, "campaign"),
    "stash_item_new": (WRITERS, "campaign"),
    "party": (MEMBERS, "campaign"),
    "party_file": (MEMBERS, "campaign"),
    "roster": (MEMBERS, "campaign"),
    "tonight": (MEMBERS, "campaign"),
    "manage": (MEMBERS, "campaign"),
    "search": (ANYONE, ""),
    "campaign_search": (MEMBERS, "campaign"),
    "character_emblem": (SEAT, "character"),
    "session_play": (REFEREE, "campaign"),
    "gallery": (set(), ""),  # outside development
    "how_to_play": (ANYONE, ""),
    "sessions": (MEMBERS, "campaign"),
    "settings": (REFEREE, "campaign"),
    "invite": (REFEREE, "campaign"),
    "campaign_link": (REFEREE, "campaign link"),
    "players": (REFEREE, "campaign"),
    "player": (SEAT, "seat"),
    "player_build": (SEAT, "seat"),
    "player_roll": (SEAT, "seat"),
    "player_reissue": (SEAT, "seat"),
    "player_remove": (SEAT, "seat"),
    "session_new": (REFEREE, "campaign"),
    "session": (MEMBERS, "session"),
    "session_edit": (REFEREE, "session"),
    "session_reopen": (REFEREE, "session"),
    "session_cancel": (REFEREE, "session"),
    "session_checks": (WRITERS, "session"),  # each rolls only their own
    "activity": (MEMBERS, "campaign"),
    "timeline": (MEMBERS, "campaign"),
    "table": (MEMBERS, "campaign"),
    "forecast": (MEMBERS, "campaign"),
    "hall": (MEMBERS, "campaign"),
    "house_rules": (MEMBERS, "campaign"),
    "schedule": (MEMBERS, "campaign"),
    "journal": (MEMBERS, "campaign"),
    "session_forgotten": (REFEREE, "campaign"),
    "house_rules_edit": (REFEREE, "campaign"),
    "plan_new": (REFEREE, "campaign"),
    "entry_new": (WRITERS, "campaign"),
    "campaign_state": (OWNER, "campaign"),
    "session_correct": (REFEREE, "session"),
    "session_restore": (REFEREE, "session"),
    "undo": (REFEREE, "change"),
    "character_epitaph": (SEAT, "character"),
    "character_downtime": (SEAT, "character"),
    "character_move": (REFEREE, "character"),
    "shared_timeline": (ANYONE, "roster_token"),
    "shared_picture": (ANYONE, "roster_token"),
    "shared_recaps": (ANYONE, "roster_token"),
    "calendar": (ANYONE, "calendar_token"),
    "plan": (MEMBERS, "plan"),
    "plan_edit": (REFEREE, "plan"),
    "scene_new": (REFEREE, "plan"),
    "plan_answer": (SEAT, "plan seat"),
    "scene": (REFEREE, "scene"),
    "calendar_renew": (HOLDER, "seat"),
    "player_role": (REFEREE, "seat"),
    "player_restore": (REFEREE, "former_seat"),
    "entry": (MEMBERS, "entry"),
    "entry_edit": (SEAT, "entry"),
    "check_roll": (SEAT, "check"),
    "check_enter": (SEAT, "check"),
    "check_waive": (REFEREE, "check"),
    "check_rejudge": (REFEREE, "check"),
    **dict.fromkeys(["tools", "screen"], (ANYONE, "")),
    **dict.fromkeys(["fights", "ship", "campaign_tools", "campaign_screen"], (MEMBERS, "campaign")),
    **dict.fromkeys(["monsters", "monster_new", "own_table_new"], (REFEREE, "campaign")),
    **dict.fromkeys(["fight_edit", "fight_monsters", "fight_characters"], (REFEREE, "fight")),
    **dict.fromkeys(["fight_deadliness", "fight_begin", "fight_turn"], (REFEREE, "fight")),
    "fight": (MEMBERS, "fight"),
    "fight_act": (WRITERS, "fight"),  # each acts only for their own
    "combatant": (REFEREE, "combatant"),
    "step_undo": (REFEREE, "step"),
    "monster": (REFEREE, "monster"),
    "own_table": (REFEREE, "own_table"),
    **dict.fromkeys(["ship_save", "ship_repair"], (WRITERS, "campaign")),
    "ship_combat_new": (REFEREE, "campaign"),
    "ship_combat": (MEMBERS, "ship_combat"),
    "ship_combat_fly": (SEAT, "ship_combat side"),
    "ship_combat_roll": (SEAT, "ship_combat"),
    "ship_combat_repair": (WRITERS, "ship_combat"),
    "ship_combat_override": (REFEREE, "ship_combat"),
    "tonight_earlier": (MEMBERS, "campaign"),
    **dict.fromkeys(["tonight_secret", "tonight_scratchpad", "entry_pin"], (REFEREE, "campaign")),
    **dict.fromkeys(["tonight_pay", "tonight_give", "tonight_split"], (REFEREE, "campaign")),
    **dict.fromkeys(["tonight_arrival", "tonight_party", "tonight_clock"], (REFEREE, "session")),
    **dict.fromkeys(["session_end", "session_recap"], (REFEREE, "session")),
    **dict.fromkeys(["fight_these", "fight_reaction"], (REFEREE, "campaign")),
    **dict.fromkeys(["fight_name_only", "fight_morale"], (REFEREE, "fight")),
    **dict.fromkeys(["fight_spoils", "fight_loot"], (REFEREE, "fight")),
    **dict.fromkeys(["character_typed_hp", "character_quick_modifier"], (SEAT, "character")),
    **dict.fromkeys(["check_seen", "check_next"], (SEAT, "check")),
    "player_build_next": (SEAT, "seat"),
    **dict.fromkeys(["import", "data"], (ANYONE, "")),
    **dict.fromkeys(["api_tokens", "account_delete", "account_claim"], (ACCOUNTS, "")),
    **dict.fromkeys(["campaign_exports", "campaign_export"], (MEMBERS, "campaign")),
    **dict.fromkeys(
        ["account_reset_password_done", "account_reset_password_from_key_done"], (ANYONE, "")
    ),
    **dict.fromkeys(["account_address", "account_reset_password"], (set(), "")),  # with no mail
    "account_reset_password_from_key": (ANYONE, "level link"),  # which says that it is no good
    "export_everything": (ANYONE - {"visitor"}, ""),
    "upload": (HOLDER, "upload"),
    "campaign_import": (REFEREE, "campaign"),
    "campaign_spreadsheet": (MEMBERS, "campaign table format"),
    "character_export": (MEMBERS, "character"),
    "rulebook": (MEMBERS, "campaign"),
    "pack_schema": (ANYONE, ""),
    **dict.fromkeys(["own_rules", "own_rules_levels", "own_rules_packs"], (REFEREE, "campaign")),
    **dict.fromkeys(["own_rules_remove", "own_rules_export"], (REFEREE, "campaign")),
    "own_rules_new": (REFEREE, "campaign section"),
    **dict.fromkeys(["own_rules_entry", "own_rules_change"], (REFEREE, "campaign section rule")),
    "own_rules_import": (OWNER, "pack_upload"),  # who uploaded it
    "character_grants": (REFEREE, "character"),
    "character_admit": (REFEREE, "campaign newcomer"),
    "character_withdraw": (HOLDER, "newcomer"),
}


def routes(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            if not str(pattern.pattern).startswith(("api/", "admin/")):  # tested apart
                yield from routes(pattern.url_patterns)
        else:
            yield pattern.name


def everything():
    models = apps.get_app_config("campaigns").get_models(include_auto_created=True)
    return [list(model.objects.order_by("pk").values()) for model in models]


def test_no_rule_outlives_its_route():
    assert set(RULES) <= set(routes(get_resolver().url_patterns))


@pytest.mark.parametrize("share", range(4))  # in shares, since the world takes a while to make
@pytest.mark.sweep
def test_each_route_keeps_its_rule(world, share):
    for route in list(routes(get_resolver().url_patterns))[share::4]:
        assert route in RULES, "state who may use this route"
        check_route(world, route)


def noting_writes(written):
    def note(execute, sql, *more):
        if re.match(r'(INSERT( OR IGNORE)? INTO|UPDATE|DELETE FROM) "campaigns_', sql):
            written.append(sql)
        return execute(sql, *more)

    return note


def check_route(world, route):
    allowed, arguments = RULES[route]
    url = reverse(route, args=[world.things[name] for name in arguments.split()])
    for role, client in world.clients.items():
        answers = []
        for send in (client.get, client.post):
            written = []
            with transaction.atomic(), connection.execute_wrapper(noting_writes(written)):
                response = send(url)
                if role not in allowed or send == client.get:
                    assert not written, f"{role} changed something at {route}"
                transaction.set_rollback(True)
            if response.status_code != 405:
                answers.append(response)
        assert answers
        for response in answers:
            sent_to_sign_in = response.get("Location", "").startswith("/accounts/")
            refused = response.status_code == 404 or (allowed == ACCOUNTS and sent_to_sign_in)
            assert refused == (role not in allowed), f"{role} got {response.status_code} at {route}"
            assert refused or response.status_code in (200, 302)


def test_a_character_outside_a_campaign_is_private(world):
    url = reverse("sheet", args=[world.things["free_character"]])
    found = {role for role, client in world.clients.items() if client.get(url).status_code == 200}
    assert found == HOLDER


@pytest.mark.sweep
def test_links_show_only_to_those_who_may_use_them(world):
    secrets = [
        world.things[name]
        for name in ("invite_token", "roster_token", "seat_token", "sheet_token", "calendar_token")
    ]
    for route, (allowed, arguments) in RULES.items():
        if "token" not in arguments and "teammate" in allowed:
            url = reverse(route, args=[world.things[name] for name in arguments.split()])
            page = world.clients["teammate"].get(url).content.decode(errors="ignore")
            assert not [secret for secret in secrets if secret in page]


def test_a_write_without_its_csrf_token_is_refused(table):
    client = Client(enforce_csrf_checks=True)
    client.force_login(table.referee.user)
    stored = everything()
    assert client.post(reverse("roll_character")).status_code == 403
    assert everything() == stored


def test_an_expired_login_redirects_the_whole_page(world):
    url = reverse("sheet", args=[world.things["character"]])
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{url}"}
    response = Client().post(f"{url}hp/", headers=headers)
    assert response["HX-Redirect"].startswith("/accounts/login/?next=%2Fcharacters")
    assert "HX-Request" in response["Vary"]
