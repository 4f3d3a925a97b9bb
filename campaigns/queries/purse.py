"""The party's credits, and the loot that it has yet to be given."""

from django.db.models import QuerySet
from django.utils import timezone

from ..models import Campaign, Change, Fight, Session, Step
from .evening import AN_EVENING, Evening
from .fights import live_fight

OFFER_CLOSED = "closes_offer"  # a change's fact: the uid of the fight whose loot it settled


def purse_holder(campaign: Campaign, session: Session | None) -> Campaign | Session:
    """Return the row that holds this table's credits. One beside another has its own."""
    return session if session and session.is_live and session.purse is not None else campaign


def credits_of(evening: Evening) -> int:
    return purse_holder(evening.campaign, evening.session).purse or 0


def with_own_purse(campaign: Campaign) -> QuerySet[Session]:
    return campaign.sessions.filter(state=Session.State.LIVE).exclude(purse=None)


def fight_with_loot(evening: Evening) -> Fight | None:
    """Return the ended fight whose loot is on offer, unless another is under way at the table.

    One that has just ended is offered even with nothing listed, so that its loot can be typed.
    Whatever is listed waits until it is given or dismissed.
    """
    if live_fight(evening.campaign, evening.table):
        return None
    ended = evening.campaign.fights.filter(state=Fight.State.ENDED, table=evening.table)
    steps = Step.objects.filter(fight__in=ended, undone=False).select_related("fight")
    ending = steps.filter(moves_on=True).order_by("id").last()
    if ending and ending.fight and (has_loot(ending.fight) or _is_fresh(ending, evening)):
        return ending.fight
    return ended.exclude(loot=[], loot_credits=0).order_by("id").last()


def has_loot(fight: Fight) -> bool:
    return bool(fight.loot or fight.loot_credits)


def _is_fresh(ending: Step, evening: Evening) -> bool:
    """Return whether a fight ended in the play that is going on, and nobody has settled it."""
    record = ending.changes.filter(created__gt=timezone.now() - AN_EVENING).order_by("id").first()
    if record is None:
        return False
    if session := evening.session:
        began_or_ended = session.created if session.is_live else session.ended
        if began_or_ended and began_or_ended > record.created:
            return False
    since = Change.objects.filter(campaign=evening.campaign, pk__gt=record.pk, undone=False)
    return not since.filter(**{f"after__{OFFER_CLOSED}": ending.owner.uid}).exists()
