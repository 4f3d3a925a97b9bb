import io

import pytest
from django.urls import reverse
from PIL import ExifTags, Image

from campaigns.exchange import pictures, shortening
from campaigns.exchange.campaign_file import Export, Omission
from campaigns.exchange.shelf import Shelf
from campaigns.models import Entry, Picture
from campaigns.queries.entry_marks import picture_mark
from campaigns.queries.records import SECTIONS
from rules.engine.refusal import Refusal

from ...helpers import CASES, client_for, form_data, picture, text_of

NEW = {"kind": "place", "title": "Map", "body": "Look."}


@pytest.mark.parametrize(
    ("size", "stored"), [((3200, 800), (1600, 400)), ((60, 90), (60, 90)), ((1, 4000), (1, 1600))]
)
@pytest.mark.parametrize("format", ["JPEG", "PNG"])
def test_a_picture_is_kept_whole_within_1600_pixels(size, stored, format):
    fitted = pictures.fit(picture(size, format))
    assert (fitted.width, fitted.height) == stored == Image.open(io.BytesIO(fitted.jpeg)).size


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "Mara"})
    photo = picture((60, 90), "JPEG", exif=exif, comment="Mara")
    for jpeg in (pictures.stored_form(photo.getvalue()), pictures.fit(photo).jpeg):
        assert pictures.size_of(jpeg) == (90, 60)
        assert b"Mara" not in jpeg
    assert pictures.fit(io.BytesIO((CASES / "photo.heic").read_bytes())).width


def test_a_file_cannot_hold_a_larger_picture():
    with pytest.raises(Refusal, match="1,600 pixels"):
        pictures.stored_form(picture((1601, 10), "JPEG").getvalue())


def test_a_large_download_shrinks_pictures_and_maps_before_portraits():
    large, face = (picture(size, "JPEG").getvalue() for size in ((1600, 800), (400, 400)))
    records = {name: [] for name in SECTIONS} | {
        "portraits": [{"jpeg": face}],
        "pictures": [{"jpeg": large}],
        "site_pictures": [{"jpeg": large, "width": 1600, "height": 800}],
    }
    steps = shortening.shortened([export := Export(records, None)], Shelf(io.BytesIO()))
    next(steps), next(steps)
    assert export.omitted == {Omission.PICTURES}
    assert list(records["portraits"]) == [{"jpeg": face}]
    for section in ("pictures", "site_pictures"):
        assert pictures.side_of(records[section][0]["jpeg"]) < 1600
    assert records["site_pictures"][0]["width"] == 1600


def test_without_scripts_a_picture_comes_with_the_form(desk):
    sent = NEW | {"picture": picture(), "keep_writing": "", "key": "first"}
    form = form_data(desk.maras.post(desk.url("entry_new"), sent), "body")
    first = Picture.objects.get()
    assert form["body"] == [f"Look.\n\n{picture_mark(first.tag)}"]
    theo = client_for(desk.table.holder("Theo"))
    assert desk.maras.get(first.get_absolute_url()).status_code == 200
    assert theo.get(first.get_absolute_url()).status_code == 404

    for _ in range(2):
        desk.maras.post(desk.url("entry_new"), form | {"picture": picture()})
    assert Picture.objects.count() == 2
    assert theo.get(Entry.objects.get().get_absolute_url()).text.count('<img src="/pictures/') == 2
    assert theo.get(first.get_absolute_url()).content == first.jpeg


def test_a_refused_picture_loses_no_words(desk):
    damaged = io.BytesIO(b"not a picture")
    damaged.name = "map.png"
    page = desk.maras.post(desk.url("entry_new"), NEW | {"picture": damaged})
    assert "That file is damaged" in text_of(page)
    assert form_data(page, "body")["body"] == ["Look."]


def test_a_campaign_holds_200_pictures_and_deleting_one_makes_room(desk):
    first = desk.upload()
    entry = desk.write("Map", picture_mark(first.tag, "The deck"))
    Picture.objects.bulk_create(
        Picture(campaign=desk.campaign, jpeg=first.jpeg, width=60, height=90) for _ in range(199)
    )

    def upload():
        headers = {"Accept": "application/json"}
        sent = {"picture": picture()}
        return desk.maras.post(desk.url("entry_picture_new"), sent, headers=headers).json()

    assert "at most 200 pictures" in upload()["error"]
    desk.referees.post(reverse("entry_picture_delete", args=[first.uid]))
    assert upload() == {"mark": picture_mark(Picture.objects.latest("id").tag)}
    page = text_of(desk.maras.get(entry.get_absolute_url()))
    assert "(The deck: a picture that is gone)" in page
