"""Which of the journal's pictures a viewer may see: those that they could meet in their reading."""

from ..access import Viewer
from ..models import Picture
from .entry_marks import picture_tags
from .journal import entries, text_for
from .secret_passages import public_text


def tags_seen_by(viewer: Viewer, tag: str = "") -> set[str]:
    """Return the tags of the pictures that the viewer may see. Naming one spares the others."""
    campaign = viewer.campaign
    pictures = campaign.pictures.filter(tag=tag) if tag else campaign.pictures.all()
    stored = set(pictures.values_list("tag", flat=True))
    if viewer.is_referee:
        return stored
    seen = set(tags_in_entries(viewer, tag))
    if viewer.seats:
        seen |= set(pictures.filter(showings__isnull=False).values_list("tag", flat=True))
        # An upload is its sender's to see while they are still writing its entry.
        own = set(pictures.filter(uploader__in=viewer.seats).values_list("tag", flat=True)) - seen
        every = campaign.entries.filter(deleted=None, body__contains=f"(picture:{tag}")
        if own:
            for body in every.values_list("body", flat=True).iterator():
                own -= picture_tags(body)
        seen |= own
    return seen & stored


def tags_in_entries(viewer: Viewer, tag: str = "") -> dict[str, list[tuple[str, str]]]:
    """Return the address and title of each entry in which the viewer meets each tag."""
    found: dict[str, list[tuple[str, str]]] = {}
    illustrated = entries(viewer).select_related(None).filter(body__contains=f"(picture:{tag}")
    for entry in illustrated.iterator():
        for each in picture_tags(text_for(viewer, entry)):
            found.setdefault(each, []).append((entry.get_absolute_url(), entry.title))
    return found


def pictures_seen_by(viewer: Viewer) -> list[Picture]:
    """Return the pictures that this viewer may see, without their pixels, the newest first."""
    found = viewer.campaign.pictures.filter(tag__in=tags_seen_by(viewer))
    return list(found.defer("jpeg").order_by("-id"))


def is_known_to_players(picture: Picture) -> bool:
    """Return whether a picture is in an entry's public part, or has been shown to the table."""
    public = picture.campaign.entries.filter(secret=False, deleted=None, body__contains=picture.tag)
    return picture.showings.exists() or any(
        picture.tag in picture_tags(public_text(entry.body)) for entry in public
    )
