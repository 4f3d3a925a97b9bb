from ..models import ApiToken, Campaign, Person, Player


def token_for(secret: str) -> ApiToken | None:
    tokens = ApiToken.objects.filter(
        digest=ApiToken.digest_of(secret), person__user__is_active=True
    )
    return tokens.select_related("person__user").first()


def heir_of(campaign: Campaign, person: Person) -> Player | None:
    """The co-referee of longest standing."""
    referees = campaign.players.filter(role=Player.Role.REFEREE, left=None, account__isnull=False)
    return referees.exclude(account=person).order_by("id").first()


def fate_of(campaign: Campaign, person: Person) -> str:
    """What erasing this person does to a campaign of theirs."""
    others = Person.objects.filter(seats__campaign=campaign).exclude(pk=person.pk)
    if not others.exists():
        return "erased"
    if not campaign.players.filter(role=Player.Role.OWNER, account=person).exists():
        return "left"
    return "handed over" if heir_of(campaign, person) else "archived"
