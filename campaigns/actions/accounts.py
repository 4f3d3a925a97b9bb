"""API tokens, and erasing a person."""

import datetime

from django.db import transaction
from django.utils import timezone

from rules.engine.refusal import Refusal

from ..access import Viewer
from ..models import ApiToken, Campaign, Change, Character, Person, Player
from ..models.base import new_token
from ..models.kinds import Kind
from ..models.tokens import MAX_TOKENS
from ..queries.accounts import fate_of, heir_of
from ..queries.uploads import awaiting_agreement
from .arrivals import clear_arrivals
from .imports import KEPT_FOR
from .jobs import clear_old_jobs
from .members import vacate
from .pack_versions import clear_unused_packs
from .roster import refold
from .writing import Writer, as_person, lock_campaign, tidy_name

GUESTS_KEPT_FOR = datetime.timedelta(days=366)
# The changes that may hold a character's words. Undoing an edit of them holds them too.
ABOUT_A_CHARACTER = [Kind.UNDO, *(kind for kind in Kind if kind.name.startswith("CHARACTER_"))]


def make_token(person: Person, name: str, *, read_only: bool) -> str:
    """Make an API token, and return its secret, which can't be recovered afterwards."""
    with as_person(person):
        if person.api_tokens.count() >= MAX_TOKENS:
            raise Refusal(f"An account can have at most {MAX_TOKENS} tokens. Revoke one first.")
        name, secret = tidy_name(name), f"slt_{new_token()}"
        if person.api_tokens.filter(name=name).exists():
            raise Refusal("You have a token of that name. Revoke it, or choose another.", "name")
        person.api_tokens.create(name=name, read_only=read_only, digest=ApiToken.digest_of(secret))
        return secret


def revoke_token(person: Person, uid: str) -> None:
    with as_person(person):
        person.api_tokens.filter(uid=uid).delete()


def note_use(token: ApiToken) -> None:
    if token.last_used != (today := timezone.localdate()):
        ApiToken.objects.filter(pk=token.pk).update(last_used=today)


@transaction.atomic
def erase(person: Person) -> None:
    """Erase a person, their characters, and any campaign of theirs that nobody else is in.

    Other campaigns keep their history, with names in place of the characters.
    """
    for campaign in Campaign.objects.filter(players__holders=person).distinct().order_by("id"):
        campaign = lock_campaign(campaign, archived=True)
        if fate_of(campaign, person) == "erased":
            _erase_campaign(campaign)
        else:
            _leave(person, campaign)
    own = Character.objects.filter(owner=person)
    Change.objects.filter(character__in=own, kind__in=ABOUT_A_CHARACTER).delete()
    own.delete()
    person.changes.filter(campaign=None).delete()
    person.rolls.filter(campaign=None).delete()
    user = person.user
    person.delete()
    if user:
        user.delete()
    clear_unused_packs()


def clear_away() -> int:
    """Erase waiting files, old jobs, unused packs and long-gone guests. Return how many guests."""
    awaiting_agreement().filter(created__lt=timezone.now() - KEPT_FOR).delete()
    clear_old_jobs()
    clear_arrivals()
    cutoff = timezone.localdate() - GUESTS_KEPT_FOR
    gone = list(Person.objects.filter(user=None, was_told=True, last_seen__lt=cutoff))
    for guest in gone:
        erase(guest)
    clear_unused_packs()
    return len(gone)


def _leave(person: Person, campaign: Campaign) -> None:
    for seat in campaign.players.filter(holders=person, account=person):
        was_owner = seat.role == Player.Role.OWNER
        heir = heir_of(campaign, person)
        vacate(seat, person)
        if was_owner and heir:
            Player.objects.filter(pk=heir.pk).update(role=Player.Role.OWNER)
        elif was_owner:  # the seat stays, so that the campaign's file still has an owner
            Player.objects.filter(pk=seat.pk).update(role=Player.Role.OWNER, left=None)
            closed = {"state": Campaign.State.ARCHIVED} if campaign.is_active else {}
            Campaign.objects.filter(pk=campaign.pk).update(invite_token=None, **closed)
        refold(campaign)
        Writer(person, Viewer(campaign, (seat,))).record(
            Kind.PLAYER_REMOVE, "Deleted their account"
        )


def _erase_campaign(campaign: Campaign) -> None:
    """Delete a campaign's rows, in the order that the links which guard history allow."""
    for rows in (campaign.adjustments, campaign.entries, campaign.fights, campaign.sessions):
        rows.all().delete()
    characters = Character.objects.filter(player__campaign=campaign)
    Change.objects.filter(character__in=characters, campaign=None).delete()
    characters.delete()
    campaign.delete()
