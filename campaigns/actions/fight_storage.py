"""Writing the engine's next state of a fight to its rows, to the sheets and to the clock."""

from dataclasses import replace

from rules.engine import book
from rules.engine.combat import state
from rules.engine.combat.state import Fighter
from rules.engine.combat.targets import with_targets
from rules.engine.kit import Effect

from ..models import Character, Combatant
from ..queries.evening import session_at
from ..queries.fights import Loaded
from ..queries.versions import Facts
from .clock import pass_time
from .edits import update
from .effects import change_effects
from .hit_points import set_hit_points
from .inventory import set_weapon_state
from .writing import Writer


def store(writer: Writer, loaded: Loaded, new: state.Fight) -> None:
    """Store what differs, inside an action that then logs its step."""
    fight = loaded.fight
    if fight.is_live:
        new = with_targets(new)
    names = ("round", "first", "turn", "morale_checks")
    update(fight, {name: getattr(new, name) for name in names})
    for was, now in zip(loaded.state.fighters, new.fighters, strict=True):
        row = loaded.rows[now.key]
        _store_on_row(row, was, now, loaded.rows.get(now.target))
        if row.character and now.kit:
            _store_on_sheet(writer, row.character, was, now)
    minutes = (new.round - loaded.state.round) * book.COMBAT.minutes_per_round
    if minutes and (session := session_at(fight.campaign, fight.table)):
        pass_time(writer, session, minutes, sparing=loaded.characters)


def _store_on_row(row: Combatant, was: Fighter, now: Fighter, target: Combatant | None) -> None:
    values: Facts = {}
    if was != now:
        names = ["spent", "extra_spent"]
        if now.monster:
            names += ["hp", "max_hp", "weapon_type"]
        elif now.is_name_only:
            names += ["hp", "max_hp", "defense", "bab"]
        values = {name: getattr(now, name) for name in names}
        values["conditions"] = [list(condition) for condition in now.conditions]
    if target and target.pk != row.target_id:
        values["target"] = target
    if values:
        update(row, values)


def _store_on_sheet(writer: Writer, character: Character, was: Fighter, now: Fighter) -> None:
    assert was.kit
    assert now.kit
    set_hit_points(writer, character, now.hp)
    change_effects(writer, character, tuple(_timed(effect, now) for effect in now.kit.effects))
    for before, after in zip(was.kit.gear, now.kit.gear, strict=True):
        if before.state != after.state:
            set_weapon_state(character.items.get(uid=after.key), after.state)


def _timed(effect: Effect, fighter: Fighter) -> Effect:
    """Return the effect with the time that is left on the fighter's timer for it, if it has one."""
    timer = next((each for each in fighter.conditions if each.slug == effect.key), None)
    if timer is None:
        return effect
    return replace(effect, minutes=timer.rounds * book.COMBAT.minutes_per_round)
