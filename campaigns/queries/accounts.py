from django.db.models import Q, QuerySet

from ..models import ApiToken, Campaign, Character, Person, Player
from ..models.compiled import compiled


def token_for(secret: str) -> ApiToken | None:
    tokens = ApiToken.objects.filter(
        digest=ApiToken.digest_of(secret), person__user__is_active=True
    )
    return tokens.select_related("person__user").first()


def heir_of(campaign: Campaign, person: Person) -> Player | None:
    """Return the co-referee of longest standing who has an account, other than this person."""
    referees = campaign.players.filter(role=Player.Role.REFEREE, left=None, account__isnull=False)
    return referees.exclude(account=person).order_by("id").first()


def fate_of(campaign: Campaign, person: Person) -> str:
    """Return what erasing this person does to a campaign of theirs."""
    # Whoever holds a seat of this person's own loses it with them, be it only their other phone.
    seats = campaign.players.exclude(account=person)
    others = Person.objects.filter(seats__in=seats).exclude(pk=person.pk)
    if not others.exists():
        return "erased"
    if not campaign.players.filter(role=Player.Role.OWNER, account=person).exists():
        return "left"
    return "handed over" if heir_of(campaign, person) else "archived"


def characters_erased_with(person: Person) -> QuerySet[Character]:
    """Return their own characters, and those of the seats that their account is attached to."""
    theirs = Q(owner=person) | Q(player__account=person)
    return Character.objects.filter(theirs).order_by("name")


def guest_with(token: str) -> Person | None:
    return _guests_with.first(token)


@compiled
def _guests_with(token: str) -> QuerySet[Person]:
    return Person.objects.filter(token=token, user=None)
