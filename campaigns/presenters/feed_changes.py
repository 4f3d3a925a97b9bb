"""Changes as the feed tells them, from the values that each kind records.

An imported change may hold other values, and is then told by its headline.
"""

from collections.abc import Callable
from dataclasses import replace

from rules.engine import book
from rules.engine.durations import tell_minutes
from rules.engine.rulebook import BOOK, Rulebook
from rules.engine.words import counted, listed, several, tell_credits, with_the

from ..models import Change, Check, Session
from ..models.kinds import Kind
from ..models.log import Fate
from ..queries.headlines import headline
from .feed_lines import Die, FeedLine, Tone

_ICONS: dict[str, str] = {
    Kind.CHARACTER_CREDITS: "coins",
    Kind.CHARACTER_EFFECT: "sparkles",
    Kind.CHARACTER_HP: "heart",
    Kind.CHARACTER_LEVEL: "chevrons-up",
    Kind.CHECK_CHANGE: "brain",
    Kind.CHECK_ROLL: "brain",
    Kind.FIGHT_LOOT: "gem",
    Kind.FIGHT_STEP: "swords",
    Kind.ITEM_QUANTITY: "package",
    Kind.JOURNAL_SHOW: "presentation",
    Kind.LOG_FATE: "users",
    Kind.MARKET_TRADE: "coins",
    Kind.PARTY_CHANGE: "users",
    Kind.PARTY_PURSE: "coins",
    Kind.SESSION_CLOCK: "clock",
    Kind.SESSION_NOTE: "pencil",
    Kind.SHIP_COMBAT: "rocket",
    Kind.SITE_EXPLORE: "map-pin",
    Kind.SITE_SALVAGE: "gem",
    Kind.UNDO: "undo-2",
}
# Each change of party, by its event or its fate, has an icon, the words after the name, and a tone.
_COMINGS_AND_GOINGS = {
    "arrived": ("user-plus", "arrives", Tone.PLAIN),
    "left": ("log-out", "leaves", Tone.PLAIN),
    "came_back": ("user-plus", "is back", Tone.PLAIN),
    "never_here": ("user-minus", "wasn't here after all", Tone.PLAIN),
    "recovered": ("user-plus", "is back in play", Tone.GOOD),
    "died": ("skull", "dies", Tone.BAD),
    "retired": ("sunset", "retires", Tone.PLAIN),
}
# Each step of exploring has an icon and its words.
_STEPS = {
    "boarded": ("log-in", "Into {site}, by {room}"),
    "entered": ("map-pin", "Into {room}"),
    "returned": ("map-pin", "Back to {room}"),
    "searched": ("search", "The party searches {room}"),
    "unlocked": ("lock-open", "A door in {room} is unlocked"),
    "found": ("door-open", "A hidden door is found in {room}"),
    "left": ("log-out", "The party leaves {site}"),
}
_EVENT_OF_FATE = {Fate.DEAD.value: "died", Fate.RETIRED.value: "retired", "": "recovered"}


def change_lines(change: Change) -> list[FeedLine]:
    plain = FeedLine(_ICONS.get(change.kind, "flag"))
    tell = _TELLERS.get(change.kind)
    line = (tell and tell(change, plain)) or replace(plain, text=headline(change))
    return [line, *_fates_at_the_end(change)]


def _hit_points(change: Change, line: FeedLine) -> FeedLine | None:
    match change.character, change.before, change.after:
        case character, {"hp": int(was)}, {"hp": int(now)} if character:
            line = replace(line, who=character.name, result=str(abs(now - was)))
            if now > was:
                return replace(line, text="heals", tone=Tone.GOOD, detail=f"Now at {now}")
            left = f"{now} left" if now else "Down"
            return replace(line, icon="heart-crack", text="loses", tone=Tone.BAD, detail=left)
    return None


def _credits(change: Change, line: FeedLine) -> FeedLine | None:
    match change.character, change.before, change.after:
        case character, {"credits": int(was)}, {"credits": int(now)} if character:
            verb, amount = "gains" if now > was else "spends", tell_credits(abs(now - was))
            detail = _joined(change.after.get("reason"), f"Has {now:,}")
            return replace(line, who=character.name, text=verb, result=amount, detail=detail)
    return None


def _purse(change: Change, line: FeedLine) -> FeedLine | None:
    match change.after:
        case {"purse": int(purse), "amount": int(amount)}:
            detail = _joined(change.after.get("reason"), f"{purse:,} in the purse")
            line = replace(line, who=tell_credits(abs(amount)), detail=detail)
        case _:
            return None
    match change.after:
        case {"share": int(share), "to": [*names]}:
            whom = f"{'each ' if len(names) > 1 else ''}to {listed(map(str, names))}"
            return replace(line, who=tell_credits(share), text=whom)
    return replace(line, text="to the purse" if amount > 0 else "from the purse")


def _gift(change: Change, line: FeedLine) -> FeedLine | None:
    match change.after:
        case {"gift": {"name": str(name), "quantity": int(quantity), "to": str(to)}}:
            who = to or "The party"
            return replace(line, icon="gift", who=who, text="gets", result=several(name, quantity))
    return None


def _loot(change: Change, line: FeedLine) -> FeedLine | None:
    match change.after:
        case {"items": [*items], "credits": int(credits), "to": str(to)}:
            things = [tell_credits(credits)] if credits else []
            for item in items:
                match item:
                    case {"name": str(name), "quantity": int(quantity)}:
                        things.append(several(name, quantity))
            return replace(
                line, who=to or "The party", text="takes the loot", detail=listed(things)
            )
    return None


def _clock(change: Change, line: FeedLine) -> FeedLine | None:
    match change.before, change.after:
        case {"minutes": int(was)}, {"minutes": int(now), "ended": [*ended]} if now > was:
            line, passed = replace(line, detail=_time_passing(now, ended)), tell_minutes(now - was)
            if change.character and (power := change.after.get("preparing")):
                return replace(line, who=change.character.name, text=f"takes {passed} for {power}")
            return replace(line, who=passed, text="later")
    return None


def _time_passing(now: int, ended: list[object]) -> str:
    news = [f"{tell_minutes(now)} in all"]
    for each in ended:
        match each:
            case {"character": str(name), "effect": str(effect)}:
                news.append(f"{name}'s {effect} ends")
    return _joined(*news)


def _exploring(change: Change, line: FeedLine) -> FeedLine | None:
    """Return the feed's line for a step in a site.

    Return None if its room is a secret again, as after an undo, so that the change's own summary is
    shown instead.
    """
    room, event = change.room, str(change.after.get("event"))
    if not (room and room.seen and event in _STEPS):
        return None
    icon, words = _STEPS[event]
    line = replace(line, icon=icon, who=words.format(site=room.site.name, room=with_the(room.name)))
    match change.after:
        case {"minutes": int(now), "ended": [*ended]}:
            return replace(line, detail=_time_passing(now, ended))
    return line


def _effects(change: Change, line: FeedLine) -> FeedLine | None:
    rulebook = change.campaign.rulebook if change.campaign else BOOK
    was, now = (_effects_on(f.get("effects"), rulebook) for f in (change.before, change.after))
    news = [f"{name} on" for key, name in now.items() if key not in was]
    news += [f"{name} off" for key, name in was.items() if key not in now]
    if not (news and change.character):
        return None
    return replace(line, who=change.character.name, text=f"· {', '.join(news)}")


def _effects_on(stored: object, rulebook: Rulebook) -> dict[str, str]:
    """Return the name of each effect that is switched on, by its key."""
    names = {}
    for each in stored if isinstance(stored, list) else ():
        match each:
            case {"key": str(key), "label": str(label), "on": True} if (
                label or key in rulebook.effects
            ):
                names[key] = label or rulebook.effects[key].name
    return names


def _level(change: Change, line: FeedLine) -> FeedLine | None:
    match change.character, change.before, change.after:
        case character, {"level": int(was)}, {"level": int(now)} if character:
            verb, tone = ("reaches", Tone.GOOD) if now > was else ("goes back to", Tone.PLAIN)
            return replace(line, who=character.name, text=verb, result=f"level {now}", tone=tone)
    return None


def _check(change: Change, line: FeedLine) -> FeedLine | None:
    facts = change.after
    if change.character is None or facts.get("state") != Check.State.ROLLED:
        return None
    match facts:
        case {"face": int(face), "level": int(level), "streak": int(streak)} if face:
            verb = "· sanity check" if change.kind == Kind.CHECK_ROLL else "· corrected check"
            line = replace(line, who=change.character.name, text=verb)
            line = replace(line, dice=(Die(face, book.SANITY_DIE),))
            arithmetic = f"{face} + {level} + {streak} = {face + level + streak}"
        case _:
            return None
    match facts:
        case {"broke": True, "rest": int(rest)}:
            detail = _joined(arithmetic, f"sits out {counted(rest, 'session')}", facts.get("quirk"))
            return replace(line, result="breaks", tone=Tone.BROKEN, detail=detail)
    return replace(line, result="holds", tone=Tone.GOOD, detail=arithmetic)


def _party(change: Change, line: FeedLine) -> FeedLine | None:
    match change.after:
        case {"event": str(event), "character": str(name), "player": str(player)}:
            told = _coming_or_going(change.character.name if change.character else name, event)
            return told and replace(told, detail=player)
    return None


def _fate(change: Change, line: FeedLine) -> FeedLine | None:
    match change.character, change.after:
        case character, {"fate": str(fate)} if character:
            return _coming_or_going(character.name, _EVENT_OF_FATE.get(fate, ""))
    return None


def _fates_at_the_end(change: Change) -> list[FeedLine]:
    """Return the deaths and retirements that were entered on a session's form."""
    fates, lines = change.after.get("fates"), []
    for each in fates if isinstance(fates, list) else ():
        match each:
            case [str(name), _, str(fate)]:
                lines.append(_coming_or_going(name, _EVENT_OF_FATE.get(fate, "")))
    return [line for line in lines if line]


def _coming_or_going(name: str, event: str) -> FeedLine | None:
    if event not in _COMINGS_AND_GOINGS:
        return None
    icon, words, tone = _COMINGS_AND_GOINGS[event]
    if tone is Tone.PLAIN:
        return FeedLine(icon, name, text=words)
    return FeedLine(icon, name, result=words, tone=tone)


def _session_end(change: Change, line: FeedLine) -> FeedLine | None:
    outcome = change.after.get("outcome")
    if outcome not in Session.Outcome.values:
        return None
    tones = {Session.Outcome.SUCCESS: Tone.GOOD, Session.Outcome.FAILURE: Tone.BAD}
    ending = Session.Outcome(outcome)
    text, result = f"{headline(change)}:", str(ending.label).lower()
    return replace(line, text=text, result=result, tone=tones.get(ending, Tone.PLAIN))


def _note(change: Change, line: FeedLine) -> FeedLine | None:
    note = change.note
    return replace(line, who=note.author, outcome=note.text) if note else None


def _joined(*pieces: object) -> str:
    return " · ".join(str(piece) for piece in pieces if piece)


_TELLERS: dict[str, Callable[[Change, FeedLine], FeedLine | None]] = {
    Kind.CHARACTER_CREDITS: _credits,
    Kind.CHARACTER_EFFECT: _effects,
    Kind.CHARACTER_HP: _hit_points,
    Kind.CHARACTER_LEVEL: _level,
    Kind.CHECK_CHANGE: _check,
    Kind.CHECK_ROLL: _check,
    Kind.FIGHT_LOOT: _loot,
    Kind.ITEM_QUANTITY: _gift,
    Kind.LOG_FATE: _fate,
    Kind.PARTY_CHANGE: _party,
    Kind.PARTY_PURSE: _purse,
    Kind.SESSION_CLOCK: _clock,
    Kind.SESSION_CLOSE: _session_end,
    Kind.SESSION_NOTE: _note,
    Kind.SITE_EXPLORE: _exploring,
    Kind.SITE_SALVAGE: _loot,
}
