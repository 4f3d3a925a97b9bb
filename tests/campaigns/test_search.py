import re
import unicodedata

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaigns import access
from campaigns.actions import characters, journal, plans, profile, session_states
from campaigns.models import Session
from campaigns.presenters.excerpts import excerpt
from campaigns.queries import journal as journal_queries
from campaigns.queries.matching import read_query
from rules.engine import book
from rules.passages import passages

from ..factories import MAGE, PersonFactory
from ..helpers import AWKWARD_NAME, Table, client_for, text_of


def search(table, query, person=None, **more):
    url = reverse("campaign_search", args=[table.campaign.uid])
    return client_for(person or table.referee).get(url, {"q": query, **more})


def results(page):
    return [result for _, found in page.context.get("sections", []) for result in found]


def joined(pieces):
    return "".join(piece.text for piece in pieces)


def titles(page):
    return [joined(result.title) for result in results(page)]


def write(table, title, body="", **facts):
    facts = {"kind": "place", "title": title, "body": body} | facts
    journal.write_entry(table.referee, table.campaign, facts)


def plan(table, **facts):
    facts = {"starts": timezone.now(), "title": "", "notes": ""} | facts
    return plans.plan_session(table.referee, table.campaign, facts)


def shown(text, query):
    pieces = excerpt(text, read_query(query).words)
    return "".join(f"⟦{piece.text}⟧" if piece.is_match else piece.text for piece in pieces)


def test_one_word_finds_every_kind_of_thing_and_each_link_opens(table):
    table.play(table.add("Demona", "Demon Jack"), title="The demon's hold")
    plan(table, title="Demon hunt")
    write(table, "The shrine", "A demon sleeps here.")
    person = table.holder("Theo")
    page = search(table, "demon", person)
    groups = {group.name for group, _ in page.context["sections"]}
    assert groups == {"Characters", "Players", "Sessions", "Journal", "Rules", "Monsters"}
    assert titles(page)[0] == "Demon"
    assert {"Demon Jack", "Demona", "The demon's hold", "Demon hunt"} <= set(titles(page))
    for result in results(page):
        assert client_for(person).get(result.listing.url, follow=True).status_code == 200


def test_a_title_beats_a_mention_and_the_start_of_a_word_beats_its_inside(table):
    write(table, "Quorl", "")
    write(table, "Old Quorl", "")
    write(table, "The gate", "Quorl waits.")
    write(table, "The moat", "An antiquorl.")
    assert titles(search(table, "quorl")) == ["Quorl", "Old Quorl", "The gate", "The moat"]


def test_a_session_is_found_by_its_number_until_it_is_deleted(table):
    rook = table.add("Mara", "Rook")
    table.play(rook, outcome="failure", title="Landfall")
    second = table.play(rook, outcome="failure", title="The vault")
    assert titles(search(table, "session 2", kind="sessions")) == ["The vault"]
    session_states.cancel_session(table.referee, second)
    assert titles(search(table, "session 2", kind="sessions"))[:1] != ["The vault"]
    [deleted] = results(search(table, "the vault", kind="sessions"))
    assert joined(deleted.detail).startswith("A deleted session")


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("Zoë's Émile", "ZOE’S emile"),
        ("Zoe", "zoë"),
        (unicodedata.normalize("NFD", "Nguyễn"), "NGUYỄN"),
        ("Søren Łuk", "soren luk"),
        ("Straße", "STRASSE"),
        ("Ёлка", "елка"),
        ("Οδυσσεύς", "ΟΔΥΣΣΕΥΣ"),
        ("星の巨人", "巨人"),
    ],
)
def test_case_and_accents_do_not_matter(table, stored, typed):
    write(table, stored)
    [result] = results(search(table, typed))
    assert joined(result.title) == stored
    assert any(piece.is_match for piece in result.title)


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("Two quorls", "quorl"),
        ("A quorl", "quorls"),
        ("A sentry", "sentries"),
        ("Two sentries", "sentry"),
        ("Wolves", "wolf"),
        ("A watchman", "watchmen"),
        ("We ran, stunned", "stunning"),
        ("Vesna", "Vesna’s"),
        ("The twins", "twins'"),
        ("A star map", "star-map"),
        ("A star-map", "star map"),
        ("The harbor", "harbours"),
        ("The centre", "center"),
        ("Outmaneuvered", "outmanoeuvre"),
        ("Lost 3 hit points", "HP"),
        ("Lost 3 hp", "hit-points"),
        ("The Colossi", "colossus"),
        ("Quorl", "Who is the quorl?"),
        ("The Who", "the who"),
        ("Deals 1d6−1", "1d6-1"),
    ],
)
def test_another_form_of_a_word_is_found_and_marked(table, stored, typed):
    write(table, "Notes", stored)
    [result] = results(search(table, typed, kind="journal"))
    assert joined(result.title) == "Notes"
    assert any(piece.is_match for piece in result.excerpt)


@pytest.mark.parametrize(
    ("stored", "typed"), [("Mara", "mars"), ("We are here", "ares"), ("For now", "four")]
)
def test_a_word_that_only_looks_related_is_not_found(table, stored, typed):
    write(table, "Notes", stored)
    assert "Notes" not in titles(search(table, typed, kind="journal"))


def test_what_was_typed_beats_another_form_of_it(table):
    for title in ("Quorl A", "Quorls", "Quorl", "Quorl B"):
        write(table, title)
    assert titles(search(table, "quorls"))[:2] == ["Quorls", "Quorl"]
    assert titles(search(table, "quorl a"))[0] == "Quorl A"


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("crusaders", "Crusader"),
        ("mind-mage", "Mind Mage"),
        ("mindmages", "Mind Mage"),
        ("knives", "Knife"),
        ("crater men", "Crater Man"),
        ("defence", "Gear and Defense"),
        ("how do I heal", "Cure Wounds"),
        ("level up", "Levels and wounds"),
        ("how to play", "How to play"),
        ("How does ship combat work?", "Ship combat"),
    ],
)
def test_a_newcomers_words_lead_to_the_rule(client, db, typed, first):
    assert titles(client.get(reverse("search"), {"q": typed}))[0] == first


def test_a_whole_word_is_marked_once():
    assert shown("Healing restores hit points.", "heal hp") == "⟦Healing⟧ restores ⟦hit points⟧."


def test_secrets_are_marked_for_the_referee_and_absent_for_everyone_else(table):
    rook = table.add("Mara", "Rook")
    profile.edit_profile(table.referee, rook, {"private_notes": "Owes the Quorl money."})
    write(table, "The traitor", "It is the Quorl.", secret=True)
    plans.save_scene(table.referee, plan(table), {"title": "Ambush", "wins": "The Quorl flees."})
    table.own_monster("Quorl")

    def found_by(person):
        return {joined(r.title): r.listing.secrecy for r in results(search(table, "quorl", person))}

    hidden = dict.fromkeys(["Quorl", "The traitor", "Ambush"], "referees only")
    assert found_by(table.referee) == hidden | {"Rook": "private"}
    assert found_by(table.holder("Mara")) == {"Rook": "private"}
    for person in (table.holder("Theo"), table.holder("Gus", "spectator")):
        assert found_by(person) == {}
        assert search(table, "rook quorl", person).context["total"] == 0


def test_private_notes_are_not_quoted_when_the_name_was_enough(table):
    rook = table.add("Mara", "Rook")
    profile.edit_profile(table.referee, rook, {"private_notes": "Rook is the traitor."})
    assert "traitor" not in text_of(search(table, "rook"))


def test_another_campaign_and_a_deleted_character_are_not_found(table):
    write(Table(), "Quorl")
    characters.set_deleted(table.referee, table.add("Mara", "Quorl"), deleted=True)
    assert "Nothing was found" in text_of(search(table, "quorl"))


def test_outside_a_campaign_it_finds_ones_own_characters_and_the_book(table):
    table.add("Mara", "Ilsa Mara")
    table.add("Theo", "Ilsa Theo")
    table.own_monster("Ilsa's bane")
    mara = table.holder("Mara")
    characters.create_character(mara, MAGE)
    characters.create_character(PersonFactory(), MAGE)
    url = reverse("search")
    assert titles(client_for(mara).get(url, {"q": "ilsa"})) == ["Ilsa Mara", "Ilsa Varn"]
    assert titles(Client().get(url, {"q": "ilsa"})) == []
    assert titles(Client().get(url, {"q": "space dragon"}))[0] == "Space Dragon"


@pytest.mark.parametrize(
    "query", ["%", "_", "\\", "(", "a\0b", "\u0301", '"', "x" * 5000, "a " * 999]
)
def test_odd_input_is_only_text(table, query):
    write(table, "Hull", "Plain words.")
    page = search(table, query, kind="\0", page="x")
    assert page.status_code == 200
    assert "Hull" not in titles(page)


def test_an_empty_query_says_what_can_be_found_and_one_letter_looks_at_titles(table):
    write(table, "Zephyr")
    write(table, "Hull", "A zone.")
    assert "What you can find" in text_of(search(table, " \0 "))
    assert titles(search(table, "z", kind="journal")) == ["Zephyr"]


def test_names_and_excerpts_stay_text(table):
    write(table, AWKWARD_NAME, "<script>zoe</script>")
    html = search(table, "zoe").content.decode()
    assert "<mark>Zoë</mark>’s &lt;b&gt;" in html
    assert "&lt;script&gt;<mark>zoe</mark>" in html


def test_a_long_list_shows_a_few_and_pages_through_the_rest(table, django_assert_max_num_queries):
    first = table.play(table.add("Mara", "Rook"), notes="Quorl again.")
    Session.objects.bulk_create(
        Session(
            campaign=table.campaign,
            adventure=first.adventure,
            position=number,
            number=number,
            state="closed",
            outcome="failure",
            notes="Quorl again.",
        )
        for number in range(2, 46)
    )
    client, url = table.client, reverse("campaign_search", args=[table.campaign.uid])
    with django_assert_max_num_queries(17):
        page = client.get(url, {"q": "quorl"})
    assert titles(page) == [f"Session {number}" for number in (45, 44, 43, 42)]
    assert "Show all 45" in text_of(page)
    last = search(table, "quorl", kind="sessions", page=3)
    assert titles(last) == [f"Session {number}" for number in (5, 4, 3, 2, 1)]


def test_the_journals_address_and_function_still_search(table):
    write(table, "Émile", "A *fence*.")
    page = table.client.get(reverse("journal", args=[table.campaign.uid]), {"q": "emile"})
    assert titles(page) == ["Émile"]
    [hit] = journal_queries.search(access.member(table.referee, table.campaign), ["EMILE", "fen"])
    assert (hit.kind, hit.row.title, hit.text) == ("entry", "Émile", "A *fence*.")


def test_an_excerpt_has_no_markdown():
    text = "## The vault\n\n- a **brass** [key](https://example.org/a)\n- [x] `rope`\n\n> Run!"
    assert shown(text, "key") == "The vault · a brass ⟦key⟧ · rope · Run!"
    assert shown("| Who | Owes |\n|---|---|\n| Rook | 40 |", "rook") == "Who · Owes · ⟦Rook⟧ · 40"


@pytest.mark.parametrize("padding", [30, 3000])
def test_an_excerpt_is_whole_words_round_the_match(padding):
    found = shown("corridor " * padding + "the *Émile* affair " + "bulkhead " * padding, "emile")
    assert re.fullmatch(r"… (corridor )+the ⟦Émile⟧ affair (bulkhead )+…", found)
    assert len(found) < 200


def test_an_excerpt_goes_where_the_words_are_together():
    text = "Water drips. " + "Nothing stirs. " * 30 + "The holy water is gone."
    assert shown(text, "holy water").endswith("The ⟦holy⟧ ⟦water⟧ is gone.")


def test_every_passage_of_the_rules_leads_to_an_anchor_on_their_page(client, db):
    html = client.get(reverse("rules")).content.decode()
    anchors = {p.url.partition("#")[2] for p in passages() if p.url.startswith("/rules/#")}
    assert {"sanity", "ships"} <= anchors <= set(re.findall(r'\bid="([^"]+)"', html))


def test_each_class_power_and_weapon_is_the_first_result_for_its_name(client, db):
    for entry in (*book.CLASSES.values(), *book.POWERS.values(), *book.WEAPONS.values()):
        first = results(client.get(reverse("search"), {"q": entry.name}))[0]
        assert (first.listing.url, first.listing.glyph) == (f"/rules/#{entry.slug}", entry.icon)


def test_the_journals_own_search_function_still_keeps_secrets(table):
    for title, secret in (("Zoë's map", False), ("Zoë's twin", True)):
        journal.write_entry(
            table.referee, table.campaign, {"kind": "recap", "title": title, "secret": secret}
        )

    def found(person):
        hits = journal_queries.search(access.member(person, table.campaign), ["zoe"])
        return {hit.row.title for hit in hits}

    assert found(table.holder("Mara")) == {"Zoë's map"}
    assert found(table.referee) == {"Zoë's map", "Zoë's twin"}


@pytest.mark.parametrize(
    ("words", "route", "is_for_players"),
    [
        ("quick roll", "tonight", False),
        ("rumor", "tonight", False),
        ("Colossus", "sites", False),
        ("market", "market", True),
    ],
)
def test_a_search_leads_to_the_tools_that_one_can_use(table, words, route, is_for_players):
    def leads_there(client):
        page = client.get(reverse("campaign_search", args=[table.campaign.uid]), {"q": words})
        found = [each.listing.url for _, results in page.context["sections"] for each in results]
        return reverse(route, args=[table.campaign.uid]) in [url.split("?")[0] for url in found]

    assert leads_there(table.client)
    assert leads_there(client_for(table.holder("Mara"))) == is_for_players
