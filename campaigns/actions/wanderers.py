"""Checking for wanderers as the clock moves, while a party is inside a site."""

from dataclasses import asdict

from rules.engine.dice import Dice
from rules.engine.sites import wandering

from ..models import Expedition, Session
from ..models.counters import Counter
from ..queries.site_fights import monsters_named_in
from ..queries.sites import expedition_at
from .roll_log import log_roll
from .writing import Writer


def start_watch(expedition: Expedition, session: Session | None) -> None:
    """Count the time from now, as the party goes aboard."""
    _note(expedition, session=session, checked_at=session.minutes if session else 0)


def check_for_wanderers(writer: Writer, dice: Dice) -> None:
    """Make any checks that are due, in secret, inside a referee's action that records a change.

    Time that passed in a fight, or while a player prepared a power, is checked for here too.
    """
    session, campaign = writer.session, writer.campaign
    expedition = campaign and session and session.is_live and expedition_at(campaign, session.table)
    if not (campaign and session and expedition and expedition.room):
        return
    since = (
        min(expedition.checked_at, session.minutes) if expedition.session_id == session.pk else 0
    )
    checks, minutes = wandering.checks_due(session.minutes - since, campaign.rules)
    _note(expedition, session=session, checked_at=since + minutes)
    table = expedition.room.site.wanderers
    if checks and table and campaign.rules.wander_on:
        check, *comes = wandering.check(table, checks, campaign.rules, dice)
        what = comes[0].consequence if comes else ""
        monsters = [asdict(met) for met in monsters_named_in(campaign, what)]
        log_roll(writer, None, [check, *comes], secret=True, monsters=monsters)
        if what:
            _note(expedition, wanderers=what)
            writer.announce([Counter.EXPLORE], secret=True)


def _note(expedition: Expedition, **values: object) -> None:
    """Store values that no undo takes back, because the dice that they track stay rolled."""
    Expedition.objects.filter(pk=expedition.pk).update(**values)
