import io

import pytest
from django.test import Client
from django.urls import reverse
from PIL import Image

from campaigns.actions import adjustments, characters, hit_points, inventory, profile
from campaigns.exchange.portraits import shrink
from rules.engine.refusal import Refusal

from ..helpers import client_for, form_data, fresh, picture, text_of


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


def test_saving_a_note_in_one_tab_keeps_what_changed_in_the_other(table, rook):
    url = reverse("character_notes", args=[rook.uid])
    tab = form_data(table.client.get(url), "goals")
    inventory.change_credits(table.referee, rook, 50)
    adjustments.adjust(table.referee, rook, {"level": 2}, "")
    profile.edit_profile(table.referee, rook, {"goals": "Get rich"})
    table.client.post(url, tab | {"notes": "Owes Pim", "own_quirks": "whistles\r\n\r\n"})
    saved = fresh(rook)
    assert (saved.credits, saved.level, saved.goals) == (50, 2, "Get rich")
    assert (saved.notes, saved.all_quirks) == ("Owes Pim", ["whistles"])
    clash = table.client.post(url, tab | {"goals": "Get home"})
    assert "someone else made this “Get rich”" in text_of(clash)
    assert form_data(clash, "goals")["goals"] == ["Get home"]


def test_markdown_is_shown_but_html_scripts_and_images_are_not(table, rook):
    text = "**Bold** <script>x</script> [a](javascript:alert(1)) ![b](https://example.com/b.png)"
    profile.edit_profile(table.referee, rook, {"history": text})
    page = table.client.get(rook.get_absolute_url()).content.decode()
    assert "<strong>Bold</strong> &lt;script&gt;" in page
    assert 'href="javascript' not in page
    assert "<img" not in page
    assert ">History<" in page
    assert ">Goals<" not in page


def test_private_notes_reach_only_the_player_and_the_referee(table, rook):
    profile.edit_profile(table.referee, rook, {"private_notes": "MARKER"})
    profile.set_link(table.referee, rook, on=True)
    theo, token = table.holder("Theo"), fresh(rook).share_token
    routes = dict.fromkeys(["sheet", "character_story", "character_share", "sheet_file"], rook.uid)
    routes |= {"shared_sheet": token, "shared_sheet_file": token, "party_file": table.campaign.uid}
    for route, argument in routes.items():
        page = client_for(theo).get(
            reverse(route, args=[argument]), {"format": "html", "private": "on", "all": ""}
        )
        assert page.status_code == 200
        assert b"MARKER" not in page.content
    assert characters.copy_character(theo, rook).private_notes == ""
    mara, file = client_for(table.holder("Mara")), reverse("sheet_file", args=[rook.uid])
    assert b"MARKER" in mara.get(rook.get_absolute_url()).content
    assert b"MARKER" in mara.get(file, {"format": "html", "private": "on"}).content
    assert b"MARKER" not in mara.get(file, {"format": "html"}).content


def test_a_sheets_link_is_read_only_and_revocable(table, rook):
    profile.set_link(table.referee, rook, on=True)
    url = reverse("shared_sheet", args=[fresh(rook).share_token])
    page = Client().get(url).content.decode()
    assert "Laser rifle" in page
    assert "hx-post" not in page
    assert table.campaign.name not in page
    table.client.post(reverse("character_link", args=[rook.uid]), {"off": ""})
    assert Client().get(url).status_code == 404


def test_changing_a_copy_leaves_the_original_and_its_link(table, rook):
    profile.set_link(table.referee, rook, on=True)
    profile.set_portrait(table.referee, rook, shrink(picture()))
    profile.edit_profile(table.referee, rook, {"notes": "Original"})
    inventory.add_item(table.referee, rook, {"name": "Flare"}, 3)
    url = reverse("shared_sheet", args=[fresh(rook).share_token])
    before = text_of(Client().get(url))
    twin = characters.copy_character(table.referee, rook)
    assert (twin.notes, twin.share_token, twin.items.count()) == ("Original", None, 5)
    inventory.change_quantity(table.referee, twin.items.get(name="Flare"), -2)
    profile.edit_profile(table.referee, twin, {"notes": "Changed"})
    profile.set_portrait(table.referee, twin, None)
    assert text_of(Client().get(url)) == before
    assert Client().get(f"{url}portrait.jpg").status_code == 200


def test_the_list_of_changes_tells_sessions_checks_and_changes_with_their_authors(table, rook):
    mara = table.holder("Mara")
    table.roll(table.play(rook, title="Hull"), rook, 18, 2)
    table.play(table.add("Theo", "Quill"), title="Elsewhere")
    adjustments.adjust(table.referee, rook, {"rest": 0}, "Good doctor")
    inventory.change_credits(mara, rook, 20)
    hit_points.change_hit_points(mara, rook, -1)
    url = reverse("character_story", args=[rook.uid])
    events = table.client.get(f"{url}?changes").context["events"]
    assert [event.summary for event in events] == [
        "Took Rook from 0 to 20 credits",
        "Adjusted Rook: Good doctor",
        "Typed in Rook's sanity check for session 1",
        "Ended session 1: Hull",
        "Made Rook",
    ]
    assert [event.author for event in events[:2]] == ["Mara", table.referee.name]
    assert events[1].detail == "rest: 1 → 0"
    assert events[2].detail.startswith("Saw too much, and sits out 2 sessions. d20 (18, typed)")
    assert "from 7 to 6 hit points" in text_of(table.client.get(f"{url}?all"))


def test_a_portrait_is_stored_small_and_without_its_metadata(table, rook):
    exif = Image.Exif()
    exif[0x010F] = "Secret camera"
    upload = picture((3000, 2000), "JPEG", exif=exif)
    page = table.client.post(
        reverse("character_portrait", args=[rook.uid]), {"picture": upload}, follow=True
    )
    assert b"portrait.jpg" in page.content
    stored = table.client.get(reverse("portrait", args=[rook.uid])).content
    assert Image.open(io.BytesIO(stored)).size == (400, 400)
    assert b"Secret camera" not in stored


@pytest.mark.parametrize(
    ("options", "shade"),
    [
        ({"mode": "RGBA", "color": (0, 0, 0, 0)}, 255),
        ({"mode": "I;16", "color": 32768}, 128),
        ({"mode": "CMYK", "color": (0, 0, 0, 255), "format": "JPEG"}, 0),
        ({"mode": "L", "color": 64, "format": "GIF"}, 64),
    ],
)
def test_pictures_keep_their_shade(options, shade):
    stored = Image.open(io.BytesIO(shrink(picture(**options))))
    assert stored.getpixel((5, 5))[0] == pytest.approx(shade, abs=3)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: io.BytesIO(b"<svg/>"), "isn't a JPEG"),
        (lambda: io.BytesIO(picture((900, 900)).read()[:200]), "damaged"),
        (lambda: io.BytesIO(bytes(10 * 1024**2 + 1)), "at most 10 MB"),
        (lambda: picture((4001, 4000), mode="1", color=0), "16 otherwise"),
    ],
)
def test_bad_pictures_are_refused_with_the_cause(make, cause):
    with pytest.raises(Refusal, match=cause):
        shrink(make())


def test_a_photo_is_turned_upright():
    photo, exif = Image.new("RGB", (40, 40), "white"), Image.Exif()
    photo.paste("black", (0, 0, 20, 40))
    exif[0x0112] = 6  # to be turned clockwise, which brings the left half to the top
    photo.save(file := io.BytesIO(), "JPEG", exif=exif)
    stored = Image.open(io.BytesIO(shrink(io.BytesIO(file.getvalue())))).convert("L")
    assert stored.getpixel((350, 50)) < 30 < 220 < stored.getpixel((50, 350))


@pytest.mark.parametrize("fault", ["lost access", "expired form"])
def test_a_form_that_fails_outright_hands_back_what_was_typed(table, fault):
    rook, mara = table.add("Mara", "Rook"), table.holder("Mara")
    client, url = Client(enforce_csrf_checks=True), reverse("character_notes", args=[rook.uid])
    client.force_login(mara.user)
    sent = form_data(client.get(url), "notes") | {"history": "Was a <b>welder</b>."}
    if fault == "lost access":
        rook.player.holders.clear()
    else:
        sent["csrfmiddlewaretoken"] = "0" * 64
    page = client.post(url, sent)
    assert page.status_code == (404 if fault == "lost access" else 403)
    assert "readonly>Was a &lt;b&gt;welder&lt;/b&gt;.</textarea>" in page.text
    assert fresh(rook).history == ""
    from_elsewhere = client.post(url, sent, headers={"Sec-Fetch-Site": "cross-site"})
    assert "welder" not in from_elsewhere.text
