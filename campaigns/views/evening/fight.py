"""The stage's Fight tab: the fight that is picked or under way, or else the list of them."""

from django.core.paginator import Paginator
from django.db.models import Case, When

from rules.engine.combat.morale import may_flee
from rules.engine.combat.state import inflictable

from ...forms.fights import (
    AboardForm,
    ActionForm,
    BeginForm,
    FightNameForm,
    MonstersForm,
    NameOnlyForm,
    OverrideForm,
    PlannedLootForm,
    ReactionForm,
    TurnForm,
)
from ...models import Character, Fight
from ...models.counters import Counter
from ...presenters.fight_rows import present_list, present_rows
from ...presenters.fights import FightView, Picks, addable_monsters, present_fight
from ...queries import fights as queries
from ...queries.evening import Evening
from ...queries.party import members
from ..fight_answers import ALL, PICKS
from ..panels import Context, Panel, Screen
from .steps import log_page

FIGHTS_ON_A_PAGE = 30
# The sections that can be opened, each with the name of its form if it has one.
SECTIONS = {
    "monsters": "monsters_form",
    "characters": "name_only_form",
    "reaction": "reaction_form",
    "loot": "fight_loot_form",
    "name": "fight_name_form",
    "ship": "aboard_form",
    "log": "",
}


def present(screen: Screen) -> Context:
    evening = screen.evening
    assert evening
    live = queries.live_fight(evening.campaign, evening.table)
    fight = _picked(screen, evening, live)
    context: Context = {"fight": fight, "live_fight": live, "can_run": evening.viewer.can_run}
    if fight is None:
        return context | _list(screen, evening)
    opened = _opened(screen)
    if fight.state == Fight.State.ENDED or opened == "log":
        context["fight_log"] = log_page(screen, fight)
    if fight.state == Fight.State.ENDED:
        return context | {"opened": opened, "fight_name_form": FightNameForm(None, fight)}
    return context | _fight(screen, evening, queries.load(fight), live, opened)


def _picked(screen: Screen, evening: Evening, live: Fight | None) -> Fight | None:
    """Return the fight to show. One that has been taken away gives way to the one under way."""
    in_hand = screen.shown.get("fight_in_hand")
    uid = in_hand.uid if in_hand else screen.query.get("fight", "")
    if uid == ALL or "new_fight_form" in screen.shown:
        return None
    found = queries.fights(evening.viewer).filter(uid=uid).first() if uid.isalnum() else None
    return found or live


def _opened(screen: Screen) -> str:
    """Return the open section, or the key of the open combatant. A refused form opens its own."""
    refused = next((name for name, form in SECTIONS.items() if form in screen.shown), "")
    change = screen.shown.get("change_form")
    editing = change.key if change and "hp" not in change.data else ""
    return refused or editing or screen.query.get("opened", "")


def _list(screen: Screen, evening: Evening) -> Context:
    states = (Fight.State.LIVE, Fight.State.PREPARED, Fight.State.ENDED)
    rank = Case(*(When(state=state, then=place) for place, state in enumerate(states)))
    every = queries.fights(evening.viewer).order_by(rank, "-id")
    page = Paginator(every, FIGHTS_ON_A_PAGE).get_page(screen.query.get("page"))
    listed = present_list(list(page), evening.viewer)
    return {"page": page, "listed": listed, "new_fight_form": FightNameForm()}


def _fight(
    screen: Screen, evening: Evening, loaded: queries.Loaded, live: Fight | None, opened: str
) -> Context:
    viewer, fight = evening.viewer, loaded.fight
    actor = screen.query.get("actor", "")
    shown = present_fight(loaded, viewer, Picks(actor, screen.query.get("target", ""), actor))
    in_the_column = [member.character for member in members(evening) if member.is_here]
    tonight = in_the_column if evening.live else []
    in_hand = (opened, getattr(screen.shown.get("change_form"), "key", ""))
    edited = [loaded.rows[key].character for key in in_hand if key in loaded.rows]
    # The party's column shows the numbers of those who are only names once the fight has begun.
    elsewhere = [
        character
        for character in in_the_column
        if character not in edited and (character.character_class or fight == live)
    ]
    context = {
        "shown": shown,
        "rows": present_rows(loaded, viewer, shown, elsewhere),
        "opened": opened,
        "action_form": ActionForm(),
    }
    if viewer.can_run:
        busy_tables = {session.table for session in evening.every_live}
        context["is_stranded"] = fight.is_live and fight.table not in {evening.table, *busy_tables}
        context |= _for_the_referee(loaded, shown, tonight, opened)
    return context


def _for_the_referee(
    loaded: queries.Loaded, shown: FightView, tonight: list[Character], opened: str
) -> Context:
    fight = loaded.fight
    if fight.is_prepared and not opened and not (shown.foes and shown.party):
        opened = "characters" if shown.foes else "monsters"
    missing = [character for character in tonight if character not in loaded.characters]
    strangers = [character for character in loaded.characters if character not in tonight]
    context: Context = {
        "opened": opened,
        "missing": missing,
        "has_another_party": bool(fight.is_prepared and tonight and strangers),
        "may_flee": fight.is_live and bool(may_flee(loaded.state)),
        "fight_turn_form": BeginForm() if fight.is_prepared else TurnForm(),
        "aboard_form": AboardForm(None, fight),
    }
    return context | _section(loaded, tonight, opened)


def _section(loaded: queries.Loaded, tonight: list[Character], opened: str) -> Context:
    """Return what the open section needs. The others aren't drawn, so they cost nothing."""
    fight, campaign = loaded.fight, loaded.fight.campaign
    if fighter := loaded.state.find(opened):
        return {"editor": OverrideForm(None, fighter), "inflictable": inflictable(fighter.rulebook)}
    match opened:
        case "monsters":
            form = MonstersForm(None, campaign)
            return {"monsters_form": form, "addable": addable_monsters(campaign)}
        case "characters":
            names = queries.name_only_outside(loaded, tonight)
            return {
                "absent": queries.could_join(fight),
                "name_only_form": NameOnlyForm(None, names, campaign.rules.base_defense),
            }
        case "reaction":
            return {"reaction_form": ReactionForm(secret=fight.is_prepared)}
        case "loot":
            return {"fight_loot_form": PlannedLootForm(None, fight)}
        case "name":
            return {"fight_name_form": FightNameForm(None, fight)}
    return {}


FIGHT = Panel("fight", "fights/stage.html", present, follows=Counter.FIGHT, reads=PICKS)
PANELS = (FIGHT,)
