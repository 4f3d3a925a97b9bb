import re
from html import unescape

from django.urls import reverse

from campaigns.actions import journal, monsters, undo
from campaigns.actions.renaming import rename_character
from campaigns.models import Campaign, Entry, Room, Site
from campaigns.queries.entry_marks import picture_mark

from ...factories import PersonFactory
from ...helpers import AWKWARD_NAME, client_for, form_data, fresh, import_file, text_of
from .test_secrets import api_client, edit_url


def links_in(client, entry):
    """Return the words and the address of each link in the entry's text."""
    page = client.get(entry.get_absolute_url()).text
    text = "".join(re.findall(r'(?s)<div class="markdown">(.*?)</div>', page))
    found = re.findall(r'<a [^>]*?href="([^"]+)"[^>]*>([^<]+)</a>', text)
    return [(unescape(words), address) for address, words in found]


def suggested(desk, client, typed, entry=""):
    answer = client.get(desk.url("entry_suggestions"), {"q": typed, "entry": entry})
    return [each["mark"] for each in answer.json()["suggestions"]]


def test_links_lead_to_every_kind_of_thing_and_survive_renames(desk):
    session, port = desk.table.play(desk.rook, title="Rats"), desk.write("The Port")
    site, grue = desk.site("Wreck", seen=True), desk.table.own_monster("Grue")
    body = "[[rook]] [[Rook|the welder]] [[the port]] [[Session 1]] [[Wreck]] [[Grue]] [[Demon]]"
    entry = desk.write("Notes", body)
    rename_character(desk.mara, desk.rook, AWKWARD_NAME)
    desk.edit(port, title="The Docks")
    Site.objects.update(name="Warden")
    monsters.save_monster(desk.referee, desk.campaign, grue.stats | {"name": "Gloom"}, own=grue)
    desk.table.house_rules(earlier_sessions=4)
    desk.table.add("Theo", "Rook")
    desk.edit(entry, body=f"{body}.")
    expected = [
        (AWKWARD_NAME, desk.rook.get_absolute_url()),
        ("the welder", desk.rook.get_absolute_url()),
        ("The Docks", port.get_absolute_url()),
        ("Session 5", session.get_absolute_url()),
        ("Warden", site.get_absolute_url()),
        ("Gloom", grue.get_absolute_url()),
        ("Demon", f"{reverse('bestiary')}#demon"),
    ]
    assert links_in(desk.referees, entry) == expected
    assert links_in(desk.maras, entry) == [link for link in expected if link[0] != "Gloom"]
    for target in (desk.rook, port, session, grue):
        page = text_of(desk.referees.get(target.get_absolute_url()))
        assert "Mentioned in the journal Notes" in page


def test_a_link_may_be_written_before_its_target(desk):
    entry = desk.write("Notes", "[[Vex]] knows.", by=desk.mara)
    assert "Vex knows." in text_of(desk.maras.get(entry.get_absolute_url()))
    [(_, offer)] = links_in(desk.referees, entry)
    assert 'value="Vex"' in desk.referees.get(unescape(offer)).text
    vex = desk.table.add("Theo", "Vex")
    assert links_in(desk.maras, entry) == [("Vex", vex.get_absolute_url())]
    assert "Mentioned in the journal Notes" in text_of(desk.maras.get(vex.get_absolute_url()))
    rename_character(desk.referee, vex, "Vesper")
    assert links_in(desk.maras, entry) == [("Vesper", vex.get_absolute_url())]


def test_a_site_becomes_a_link_once_a_room_is_seen(desk):
    site = desk.site("Wreck", seen=False)
    entry = desk.write("Notes", "[[Wreck]]")
    assert (links_in(desk.maras, entry), suggested(desk, desk.maras, "wre")) == ([], [])
    Room.objects.update(seen=True)
    assert links_in(desk.maras, entry) == [("Wreck", site.get_absolute_url())]
    assert suggested(desk, desk.maras, "wre") == ["[[Wreck]]"]


def test_undo_brings_a_link_back_as_it_was_tied(desk):
    port = desk.write("Port")
    first = desk.latest_change()
    entry = desk.write("Notes", "[[Rook]] at [[Port]]")
    rename_character(desk.mara, desk.rook, "Raven")
    desk.edit(entry, body="[[Port]]")
    assert "Mentioned in" not in desk.maras.get(desk.rook.get_absolute_url()).text
    undo.undo(desk.referee, desk.latest_change())
    assert [words for words, _ in links_in(desk.maras, entry)] == ["Raven", "Port"]
    undo.undo(desk.referee, first)
    assert not Entry.objects.filter(pk=port.pk)
    assert [words for words, _ in links_in(desk.maras, entry)] == ["Raven"]


def test_suggestions_tell_namesakes_apart(desk):
    twin, place = desk.table.add("Theo", "Rook"), desk.write("Rook")
    desk.write("A brook")
    marks = suggested(desk, desk.maras, "róo")
    assert marks == ["[[Rook]]", "[[character:Rook #2]]", "[[entry:Rook]]", "[[A brook]]"]
    entry = desk.write("Notes", " ".join(marks[:3]), by=desk.mara)
    targets = (desk.rook, twin, place)
    assert links_in(desk.maras, entry) == [("Rook", each.get_absolute_url()) for each in targets]
    rename_character(desk.mara, desk.rook, "Raven")
    assert suggested(desk, desk.maras, "rook", entry.uid)[0] == "[[Rook]]"


def test_old_entries_and_code_keep_their_brackets(desk):
    author = desk.table.seat("Mara")
    old = desk.campaign.entries.create(author=author, kind="place", title="Old", body="[[Rook]]")
    quoted = desk.write("New", "`[[Rook]]` \\[[Rook]] [[<b>]]")
    assert "[[Rook]]" in text_of(desk.maras.get(old.get_absolute_url()))
    assert "[[Rook]] [[Rook]] <b>" in text_of(desk.maras.get(quoted.get_absolute_url()))


def test_links_and_pictures_come_through_a_campaign_file(desk):
    picture, hidden = desk.upload(), desk.upload("blue")
    desk.site("Wreck", seen=True)
    passage = f":::secret\n[[Wreck]] {picture_mark(hidden.tag)}\n:::"
    desk.write("Notes", f"[[Rook]] {picture_mark(picture.tag)}\n{passage}")
    rename_character(desk.mara, desk.rook, "Raven")
    Site.objects.update(name="Warden")
    heir = client_for(PersonFactory())
    import_file(heir, desk.referees.get(desk.url("campaign_export")).content, name="c.json")

    copy = Campaign.objects.latest("id")
    entry, raven = copy.entries.get(), copy.players.get(name="Mara").characters.get()
    assert copy != desk.campaign
    assert links_in(heir, entry) == [
        ("Raven", raven.get_absolute_url()),
        ("Warden", copy.sites.get().get_absolute_url()),
    ]
    addresses = re.findall(r'<img src="([^"]+)"', heir.get(entry.get_absolute_url()).text)
    assert [heir.get(address).content for address in addresses] == [picture.jpeg, hidden.jpeg]


def test_the_api_reads_the_journal(desk):
    picture, port = desk.upload(), desk.write("Port")
    entry = desk.write("Notes", f"[[Port]] {picture_mark(picture.tag)}")
    journal.delete_entry(desk.referee, desk.write("Gone"))
    script = api_client(desk.mara)
    listed = script.get(f"/api/v1/campaigns/{desk.campaign.uid}/journal").json()["items"]
    assert [each["title"] for each in listed] == ["Notes", "Port"]
    assert listed[0]["body"] == entry.body
    assert listed[0]["links"] == [
        {"typed": "port", "kind": "entry", "id": port.uid, "name": "Port"}
    ]
    assert listed[0]["pictures"] == [
        {"id": picture.uid, "tag": picture.tag, "width": 60, "height": 90}
    ]
    assert script.get(f"/api/v1/entries/{port.uid}").json()["backlinks"] == [entry.uid]
    stranger = api_client(PersonFactory())
    for path in (f"entries/{port.uid}", f"pictures/{picture.uid}"):
        assert stranger.get(f"/api/v1/{path}").status_code == 404


def test_the_editor_has_current_names_and_an_old_name_can_be_used_again(desk):
    first = desk.write("Port")
    entry = desk.write("Notes", "[[Port]] [[port|there]]", by=desk.mara)
    early = form_data(desk.maras.get(edit_url(entry)), "body")
    desk.edit(first, title="Docks")
    second = desk.write("Port")
    old, new = first.get_absolute_url(), second.get_absolute_url()

    desk.maras.post(edit_url(entry), early | {"body": "[[Port]] [[port|there]]!"})
    assert links_in(desk.maras, entry) == [("Docks", old), ("there", old)]
    form = form_data(desk.maras.get(edit_url(entry)), "body")
    assert form["body"][0].strip() == "[[Docks]] [[Docks|there]]!"
    desk.maras.post(edit_url(entry), form | {"body": f"{form['body'][0]} [[Port]]"})
    assert links_in(desk.maras, entry) == [("Docks", old), ("there", old), ("Port", new)]


def test_a_secrets_new_name_is_put_only_into_secret_passages(desk):
    plot = desk.write("Plot", secret=True)
    entry = desk.write("Notes", "[[Plot]]\n:::secret\n[[Plot]]\n:::")
    desk.edit(plot, title="Treason")
    form = form_data(desk.referees.get(edit_url(entry)), "body")
    saved = desk.referees.post(
        edit_url(entry), form | {"body": f"A {form['body'][0].strip()}"}, follow=True
    )
    assert fresh(entry).body == "A [[Plot]]\n:::secret\n[[Treason]]\n:::"
    assert links_in(desk.referees, entry) == [("Treason", plot.get_absolute_url())] * 2
    assert "they do read its words: “Plot”." in text_of(saved)


def test_only_a_referee_is_told_that_public_text_names_a_secret(desk):
    desk.site("Wreck", seen=False), desk.site("Hulk", seen=True), desk.table.own_monster("Grue")
    sent = {"kind": "place", "title": "A", "body": "[[Wreck]] [[Hulk]] [[Grue|it]] [[Rook]]"}

    def answer(client, **more):
        return text_of(client.post(desk.url("entry_new"), sent | more, follow=True))

    assert "they do read its words: “Wreck” and “it”." in answer(desk.referees)
    assert "do read" not in answer(desk.referees, secret="on") + answer(desk.maras)
