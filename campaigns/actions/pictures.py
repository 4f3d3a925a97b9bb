"""The journal's pictures. Like other uploads, they have no record: the entry that uses one does."""

from rules.engine.refusal import Refusal

from .. import access
from ..models import Campaign, Person, Picture
from ..models.counters import Counter
from ..models.journal import MAX_PICTURES
from ..queries.pictures import is_known_to_players
from .one_use import repeat_gives_first_result
from .writing import in_campaign


@repeat_gives_first_result
def add_picture(
    person: Person, campaign: Campaign, jpeg: bytes, width: int, height: int
) -> Picture:
    with in_campaign(person, campaign) as (_, viewer):
        if campaign.pictures.count() >= MAX_PICTURES:
            raise Refusal(
                f"A campaign can have at most {MAX_PICTURES} pictures. "
                "Delete one under Pictures, in the journal, to make room.",
                "picture",
            )
        uploader = viewer.seats[0]
        return campaign.pictures.create(uploader=uploader, jpeg=jpeg, width=width, height=height)


def delete_picture(person: Person, picture: Picture) -> None:
    """Delete a picture for good. Entries that used it show its caption."""
    with in_campaign(person, picture.campaign) as (writer, viewer):
        picture = access.picture(person, picture.uid).row
        access.require(viewer.acts_for(picture.uploader_id))
        is_secret = not is_known_to_players(picture)
        picture.delete()
        writer.announce([Counter.PAGE, Counter.SCREEN], secret=is_secret)
