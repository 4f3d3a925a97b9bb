import base64
import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from .. import access
from ..models import Entry
from ..queries.entry_marks import picture_tags
from ..queries.journal import entries, text_for
from ..queries.link_targets import Catalogue
from ..queries.links import backlinks, links_shown_to
from ..queries.pictures import tags_seen_by
from .base import Page, Paging, PathId, answers, caller, page

router = Router()


class LinkOut(BaseModel):
    typed: str = Field(description="The name between the brackets, in lower case")
    kind: str = Field(description="`entry`, `character`, `session`, `site` or `monster`")
    id: str = Field(description="For one of the book's monsters, its slug")
    name: str = Field(description="What it is called now")


class PictureInEntry(BaseModel):
    id: str
    tag: str = Field(description="What follows `picture:` in the text")
    width: int
    height: int


class PictureOut(PictureInEntry):
    jpeg: str = Field(description="In base64")


class EntryOut(BaseModel):
    id: str
    kind: str
    title: str
    body: str = Field(description="Markdown. Only a referee's holds the secret passages")
    secret: bool
    author: str
    session: str | None = Field(description="The id of the session that it is about")
    created: datetime.datetime
    links: list[LinkOut] = Field(description="Those that you can follow")
    pictures: list[PictureInEntry]


class WholeEntry(EntryOut):
    backlinks: list[str] = Field(description="The ids of the entries that link to this one")


def _entry(entry: Entry, catalogue: Catalogue) -> dict[str, Any]:
    viewer = catalogue.viewer
    body = text_for(viewer, entry)
    links = links_shown_to(viewer).filter(entry=entry).order_by("name") if "[[" in body else ()
    targets = {link.name: catalogue.target_of(link) for link in links}
    pictures = viewer.campaign.pictures.filter(tag__in=picture_tags(body)).defer("jpeg")
    return vars(entry) | {
        "id": entry.uid,
        "body": body,
        "author": entry.author.name,
        "session": entry.session and entry.session.uid,
        "links": [
            {"typed": typed, "kind": target.kind, "id": target.uid, "name": target.name}
            for typed, target in targets.items()
            if target
        ],
        "pictures": [vars(each) | {"id": each.uid} for each in pictures.order_by("id")],
    }


@router.get("/campaigns/{campaign}/journal", response=answers(Page[EntryOut]))
def list_entries(request: HttpRequest, campaign: PathId, paging: Query[Paging]) -> Any:
    """List the journal entries that you may read, the newest first."""
    viewer = access.campaign(caller(request), campaign)
    catalogue = Catalogue(viewer)
    return page(request, paging, entries(viewer), lambda entry: _entry(entry, catalogue))


@router.get("/entries/{entry}", response=answers(WholeEntry))
def get_entry(request: HttpRequest, entry: PathId) -> Any:
    viewer, found = access.entry(caller(request), entry)
    linking = backlinks(viewer, found).values_list("uid", flat=True)
    return _entry(found, Catalogue(viewer)) | {"backlinks": list(linking)}


@router.get("/pictures/{picture}", response=answers(PictureOut))
def get_picture(request: HttpRequest, picture: PathId) -> Any:
    viewer, found = access.picture(caller(request), picture)
    access.require(tags_seen_by(viewer, found.tag))
    jpeg = base64.b64encode(found.jpeg).decode()
    return vars(found) | {"id": found.uid, "jpeg": jpeg}
