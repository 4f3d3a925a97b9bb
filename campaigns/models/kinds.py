"""Every kind of change, and all that the feed, stories, exports and undo need to know of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from .counters import Counter
from .topics import Topic


class SeenBy(Enum):
    MEMBERS = auto()  # unless the change itself is marked as secret
    REFEREES = auto()
    # As for members, but a secret one is its author's to see too, and players export none.
    MEMBERS_OR_AUTHOR = auto()


class UndoneBy(Enum):
    # Rolls always stand. The other such kinds have an opposite action, with checks of its own.
    NOBODY = auto()
    REFEREES = auto()
    REFEREES_OR_AUTHOR = auto()


@dataclass(frozen=True)
class Traits:
    undone_by: UndoneBy
    seen_by: SeenBy = SeenBy.MEMBERS
    is_small: bool = False  # it happens many times in an evening, so lists hide it at first
    is_everyday: bool = False  # it alters nobody's life story, standing, build or face
    shows_values: bool = False  # anyone who sees it may read the values before and after
    is_in_feed: bool = False  # it is something that happens at the table
    touches: tuple[Counter, ...] = (Counter.SCREEN,)  # the panels that may now look different
    announces: tuple[Topic, ...] = ()  # the Discord messages that it may call for, or alter

    @property
    def counters(self) -> tuple[Counter, ...]:
        feed = (Counter.FEED,) if self.is_in_feed else ()
        return (Counter.PAGE, *feed, *self.touches)

    @property
    def topics(self) -> tuple[Topic, ...]:
        return self.announces if self.is_everyday else (*self.announces, Topic.ROSTER)


_FINAL, _REFEREES, _AUTHOR = UndoneBy.NOBODY, UndoneBy.REFEREES, UndoneBy.REFEREES_OR_AUTHOR
_WOUNDS = (Counter.VITALS, Counter.PARTY, Counter.FIGHT, Counter.SHIP)
_SHEETS = (Counter.SHEET, *_WOUNDS)
_FIGHTS = (Counter.FIGHT, Counter.SHIP)  # a boarding can lead to any prepared fight
_GEAR = (*_SHEETS, Counter.PURSE)
_TRADE = (*_GEAR, Counter.MARKET)
_RECAP = (Topic.RECAPS,)
_SANITY = (Topic.CHECKS, Topic.RECAPS)
_REMINDER = (Topic.REMINDERS,)


def _in_play(undone_by: UndoneBy, *touches: Counter, is_small: bool = False) -> Traits:
    """Return the traits of an everyday happening, which the feed tells."""
    return Traits(undone_by, is_small=is_small, is_everyday=True, is_in_feed=True, touches=touches)


class Kind(StrEnum):
    """The kinds of change. The values are stored and exported, so they never change."""

    traits: Traits

    def __new__(cls, value: str, traits: Traits) -> "Kind":
        kind = str.__new__(cls, value)
        kind._value_, kind.traits = value, traits
        return kind

    CAMPAIGN_CREATE = "campaign.create", Traits(_FINAL)
    CAMPAIGN_LINK = "campaign.link", Traits(_FINAL)
    CAMPAIGN_SETTINGS = "campaign.settings", Traits(_REFEREES, shows_values=True)
    CAMPAIGN_STATE = "campaign.state", Traits(_FINAL)

    CHARACTER_ASK = "character.ask", Traits(_FINAL)
    CHARACTER_CREATE = "character.create", Traits(_FINAL)
    CHARACTER_CREDITS = "character.credits", _in_play(_AUTHOR, Counter.SHEET)
    CHARACTER_DELETE = "character.delete", Traits(_REFEREES)
    CHARACTER_EDIT = "character.edit", Traits(_REFEREES, shows_values=True)
    CHARACTER_EFFECT = "character.effect", _in_play(_AUTHOR, *_SHEETS, is_small=True)
    CHARACTER_GRANT = "character.grant", Traits(_REFEREES)
    CHARACTER_HP = "character.hp", _in_play(_AUTHOR, *_WOUNDS, is_small=True)
    CHARACTER_JOIN = "character.join", Traits(_FINAL)
    CHARACTER_LEVEL = "character.level", Traits(_REFEREES, shows_values=True, is_in_feed=True)
    CHARACTER_LINK = "character.link", Traits(_FINAL)
    CHARACTER_PORTRAIT = "character.portrait", Traits(_FINAL)
    CHARACTER_PROFILE = "character.profile", Traits(_AUTHOR, SeenBy.MEMBERS_OR_AUTHOR)
    CHARACTER_RESTORE = "character.restore", Traits(_REFEREES)

    CHECK_CHANGE = "check.change", Traits(_REFEREES, is_in_feed=True, announces=_SANITY)
    CHECK_ROLL = "check.roll", Traits(_FINAL, is_in_feed=True, announces=_SANITY)

    DISCORD_TOPICS = "discord.topics", Traits(_REFEREES, SeenBy.REFEREES)
    DISCORD_WEBHOOK = "discord.webhook", Traits(_FINAL, SeenBy.REFEREES)

    FIGHT_EDIT = "fight.edit", Traits(_REFEREES, SeenBy.REFEREES, touches=_FIGHTS)
    FIGHT_LOOT = "fight.loot", _in_play(_REFEREES, *_GEAR)
    FIGHT_PREPARE = "fight.prepare", Traits(_REFEREES, SeenBy.REFEREES, touches=_FIGHTS)
    FIGHT_STEP = (
        "fight.step",
        replace(_in_play(_REFEREES, *_SHEETS, is_small=True), announces=(Topic.ROLLS,)),
    )

    ITEM_EDIT = "item.edit", Traits(_AUTHOR, is_everyday=True, touches=_GEAR)
    ITEM_EQUIP = "item.equip", Traits(_AUTHOR, is_small=True, is_everyday=True, touches=_SHEETS)
    ITEM_MEND = "item.mend", Traits(_AUTHOR, is_small=True, is_everyday=True, touches=_SHEETS)
    ITEM_QUANTITY = "item.quantity", _in_play(_AUTHOR, *_GEAR)

    JOURNAL_DOWNTIME = "journal.downtime", Traits(_FINAL)
    JOURNAL_ENTRY = "journal.entry", Traits(_AUTHOR, touches=(Counter.PREP, Counter.SHEET))
    JOURNAL_PIN = "journal.pin", Traits(_REFEREES, SeenBy.REFEREES, touches=(Counter.PREP,))
    JOURNAL_SHOW = "journal.show", _in_play(_REFEREES, Counter.SHOWN, Counter.PREP)

    LOG_ADJUST = "log.adjust", Traits(_REFEREES, shows_values=True)
    LOG_FATE = "log.fate", Traits(_REFEREES, is_in_feed=True)
    LOG_IMPORT = "log.import", Traits(_FINAL)
    LOG_MOVE = "log.move", Traits(_FINAL)

    MARKET_EDIT = "market.edit", Traits(_REFEREES, is_everyday=True, touches=_TRADE)
    MARKET_TRADE = "market.trade", _in_play(_AUTHOR, *_TRADE)

    MONSTER_EDIT = (
        "monster.edit",
        Traits(_REFEREES, SeenBy.REFEREES, touches=(Counter.FIGHT, Counter.EXPLORE)),
    )

    PARTY_CHANGE = "party.change", Traits(_REFEREES, is_in_feed=True)
    PARTY_PURSE = "party.purse", _in_play(_REFEREES, Counter.PURSE, Counter.SHEET)

    PLAN_ANSWER = "plan.answer", Traits(_AUTHOR, announces=_REMINDER)
    PLAN_CREATE = "plan.create", Traits(_REFEREES)
    PLAN_EDIT = "plan.edit", Traits(_REFEREES, announces=_REMINDER)
    PLAN_SCENE = "plan.scene", Traits(_REFEREES, SeenBy.REFEREES, touches=(Counter.PREP,))

    PLAYER_ADD = "player.add", Traits(_REFEREES)
    PLAYER_CALENDAR = "player.calendar", Traits(_FINAL, SeenBy.REFEREES)
    PLAYER_JOIN = "player.join", Traits(_FINAL)
    PLAYER_LINK = "player.link", Traits(_FINAL)
    PLAYER_NEXT = "player.next", Traits(_AUTHOR, is_everyday=True, touches=(Counter.CHECKS,))
    PLAYER_REISSUE = "player.reissue", Traits(_FINAL)
    PLAYER_REMOVE = "player.remove", Traits(_FINAL)
    PLAYER_RENAME = "player.rename", Traits(_FINAL)
    PLAYER_RESTORE = "player.restore", Traits(_FINAL)
    PLAYER_ROLE = "player.role", Traits(_FINAL)

    RULES_EDIT = "rules.edit", Traits(_REFEREES)

    SESSION_CLOCK = "session.clock", _in_play(_REFEREES, Counter.CLOCK, *_SHEETS, is_small=True)
    SESSION_CLOSE = "session.close", Traits(_REFEREES, is_in_feed=True, announces=_RECAP)
    SESSION_CORRECT = "session.correct", Traits(_REFEREES, announces=_RECAP)
    SESSION_NOTE = "session.note", _in_play(_AUTHOR, is_small=True)
    SESSION_RECAP = (
        "session.recap",
        Traits(_REFEREES, is_everyday=True, touches=(), announces=_RECAP),
    )
    SESSION_SAVE = "session.save", Traits(_REFEREES, is_in_feed=True)
    SESSION_STATE = "session.state", Traits(_REFEREES, is_in_feed=True, announces=_REMINDER)

    SHIP_COMBAT = "ship.combat", Traits(_REFEREES, is_in_feed=True)
    SHIP_EDIT = "ship.edit", Traits(_REFEREES)

    SITE_EDIT = "site.edit", Traits(_REFEREES, SeenBy.REFEREES, touches=(Counter.EXPLORE,))
    SITE_EXPLORE = "site.explore", _in_play(_REFEREES, Counter.EXPLORE, Counter.CLOCK, *_SHEETS)
    SITE_PICTURE = "site.picture", Traits(_FINAL, SeenBy.REFEREES, touches=(Counter.EXPLORE,))
    SITE_SALVAGE = "site.salvage", _in_play(_REFEREES, Counter.EXPLORE, *_GEAR)

    TABLE_EDIT = "table.edit", Traits(_REFEREES, SeenBy.REFEREES, touches=(Counter.TABLES,))

    UNDO = "undo", Traits(_REFEREES, is_in_feed=True, announces=(*_SANITY, *_REMINDER))


_TRAITS: dict[str, Traits] = {kind: kind.traits for kind in Kind}


def traits_of(kind: str) -> Traits:
    """Return a kind's traits. An imported file or a script may name a kind that we don't know."""
    return _TRAITS.get(kind, Traits(UndoneBy.REFEREES))


def kinds_where(test: Callable[[Traits], bool]) -> tuple[Kind, ...]:
    return tuple(kind for kind in Kind if test(kind.traits))
