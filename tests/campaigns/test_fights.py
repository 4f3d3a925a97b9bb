import re

import pytest
from django.http import Http404
from django.urls import reverse

from campaigns.actions import encounters, fights, hit_points, members, steps, undo
from campaigns.actions.emblems import set_emblem
from campaigns.presenters.emblem import Emblem, monster_emblem
from campaigns.queries.fights import load
from rules.engine import book
from rules.engine.combat.acting import Order
from rules.engine.combat.moves import ways_to_attack
from rules.engine.combat.override import Override
from rules.engine.combat.state import Condition
from rules.engine.refusal import Refusal

from ..factories import CRUSADER, MAGE, WARRIOR, PersonFactory
from ..helpers import at_once, client_for, form_data, fresh, scripted, text_of


def keys(fight):
    return [row.uid for row in fight.combatants.all()]


def stage(client, fight, **picks):
    """Return the Fight panel by itself, as this client sees it."""
    address = reverse("tonight", args=[fight.campaign.uid])
    return client.get(address, {"stage": "fight", "panel": "fight", "fight": fight.uid} | picks)


def attack(person, fight, *faces, actor=0, target=-1, move=None, **options):
    state = load(fight).state
    actor, target = state.fighters[actor], state.fighters[target]
    move = move or f"attack-{actor.kit.gear[0].key}"
    order = Order(actor.key, move, (target.key,), **options)
    return fights.act(person, fight, order, dice=scripted(*faces))


def test_a_new_fight_has_tonights_party_and_rolls_each_monsters_hit_points(table):
    rook, _ = table.add("Mara", "Rook"), table.add("Mara", "Spare")
    table.play(rook, outcome="")
    fight = encounters.prepare(table.referee, table.campaign)
    encounters.add_monsters(table.referee, fight, "sand-rat", 3, dice=scripted(1, 4, 6))
    found = [(f.name, f.hp) for f in load(fight).state.fighters]
    assert found == [("Rook", 7), ("Sand Rat 1", 1), ("Sand Rat 2", 3), ("Sand Rat 3", 5)]
    with pytest.raises(Refusal, match="at most 200"):
        encounters.add_monsters(table.referee, fight, "sand-rat", 197)


def test_hit_points_are_the_sheets_own_in_and_out_of_a_fight(table):
    rook = table.add("Mara", "Rook")
    fight = table.fight(rook, foes=["mooniac"])
    attack(table.referee, fight, 20, 3, actor=1, target=0, move="shoot", anyway=True)
    hit_points.change_hit_points(table.referee, rook, -1)
    encounters.take_out(table.referee, fight.combatants.first())
    encounters.add_characters(table.referee, fight, [rook.uid])
    assert fresh(rook).hp == load(fight).state.side("party")[0].hp == 3
    assert "3/7" in text_of(table.client.get(reverse("table", args=[table.campaign.uid])))


def test_every_step_can_be_undone_and_its_dice_stay_on_record(table):
    rook = table.add("Mara", "Rook")
    fight = table.fight(rook, foes=["crater-man"], begin=False)
    referee, history = table.referee, []
    for step in (
        lambda: fights.begin(referee, fight, dice=scripted(6, 6, 6, 1)),
        lambda: attack(referee, fight, 20, 2),
        lambda: fights.next_turn(referee, fight, "1-party"),
        lambda: attack(referee, fight, 20, 1, actor=1, target=0, move="stink-gas"),
        lambda: fights.override(referee, fight.combatants.first(), Override(-4)),
        lambda: encounters.add_monsters(referee, fight, "demon"),
        lambda: fights.next_turn(referee, fight, "1-foes"),
        lambda: encounters.take_out(referee, fight.combatants.last()),
        lambda: fights.end(referee, fight),
    ):
        history.append((load(fresh(fight)).state, fresh(fight).state))
        step()
    assert (fresh(rook).hp, len(fresh(rook).effects)) == (3, 1)
    logged = fight.steps.count()
    for before in reversed(history):
        steps.undo_step(referee, fight.steps.filter(undone=False).last())
        assert (load(fresh(fight)).state, fresh(fight).state) == before
    assert (fresh(rook).hp, fresh(rook).effects, fight.steps.count()) == (7, [], logged)


def test_steps_of_one_turn_undo_in_any_order_but_turns_go_back_one_by_one(table):
    fight = table.fight(table.add("Mara", "Rook"), table.add("Theo", "Quill"), foes=["mooniac"] * 2)
    first = attack(table.referee, fight, 20, 2, target=2)
    second = attack(table.referee, fight, 20, 3, actor=1, target=3)
    steps.undo_step(table.referee, first)
    assert [f.hp for f in load(fight).state.side("foes")] == [6, 3]
    fights.next_turn(table.referee, fight, "1-party")
    with pytest.raises(Refusal, match="Now the monsters"):
        steps.undo_step(table.referee, second)


def test_a_player_acts_only_for_their_own_in_turn_and_without_overrides(table):
    fight = table.fight(table.add("Mara", "Rook"), table.add("Theo", "Quill"), foes=["mooniac"])
    mara = table.holder("Mara")
    for forbidden in (
        {"actor": 1},
        {"actor": 2, "move": "shoot"},
        {"verdict": "success"},
        {"amount": 9},
        {"anyway": True},
    ):
        with pytest.raises(Http404):
            attack(mara, fight, **forbidden)
    attack(mara, fight, 20, 2)
    with pytest.raises(Refusal, match="no action left"):
        attack(mara, fight, 20, 2)


def test_players_find_no_monsters_number_and_no_prepared_fight(table):
    rook, priest = table.add("Mara", "Rook"), table.add("Mara", "Anselm", CRUSADER)
    numbers = {"defense": 71, "banish_defense": 73, "bab": 75, "damage": "1d2-77"}
    grue = table.own_monster("Grue", notes="xyzzy", specials=["regeneration"], **numbers)
    fight = table.fight(rook, priest, foes=[grue.uid], begin=False, hit_points=6500)
    player, uid = client_for(table.holder("Mara")), table.campaign.uid
    tonight = reverse("tonight", args=[uid])
    lists = [reverse(name, args=[uid]) + "?all" for name in ("roster", "activity")]
    lists.append(f"{tonight}?stage=fight&fight=all")
    assert player.get(fight.get_absolute_url()).status_code == 404
    for url in [*lists, f"{tonight}?stage=fight&fight={fight.uid}"]:
        assert not {"Ambush", "Grue"} & set(text_of(player.get(url)).split()), url

    fights.begin(table.referee, fight, surprise="neither", first="party")
    attack(table.referee, fight, 1, 1)
    attack(table.referee, fight, 1, 1, actor=2, target=0, move="bite", anyway=True)
    fights.override(table.referee, fight.combatants.last(), Override(-10))
    for moment in ("1-party", "1-foes"):
        fights.next_turn(table.referee, fight, moment, first="party")
    markers = ["xyzzy", "71", "73", "75", "77", "6500"]
    referees = text_of(stage(table.client, fight, opened=keys(fight)[-1]))
    assert [marker for marker in markers if marker not in referees] == []
    pages = [player.get(url) for url in lists[1:]]
    pages.append(stage(player, fight, opened="log"))
    pages += [stage(player, fight, actor=key, opened=key) for key in keys(fight)]
    for page in pages:
        text = re.sub(r"user\d+", "", text_of(page))
        assert [marker for marker in markers if marker in text] == []
        assert 'max="6500"' not in page.text
    assert "Roll Sword +7" in text
    assert "%" not in text
    assert "Grue wounded" in text


@pytest.mark.django_db(transaction=True)
def test_two_people_at_once_make_one_attack_and_end_one_turn(table):
    fight, mara = table.fight(table.add("Mara", "Rook"), foes=["mooniac"]), table.holder("Mara")
    at_once(*(lambda who=who: attack(who, fight, 20, 2) for who in (mara, table.referee)))
    at_once(*[lambda: fights.next_turn(table.referee, fight, "1-party")] * 2)
    assert (fight.combatants.last().hp, fresh(fight).moment) == (4, "1-foes")


def test_a_bad_die_is_refused_by_name_and_nothing_happens(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["sand-rat"])
    rook, rat = keys(fight)
    sent = {
        "actor": rat,
        "target": rook,
        "move": "bite one anyway",
        "d20s": "20",
        "other_faces": "7",
    }
    page = table.client.post(reverse("fight_act", args=[fight.uid]), sent)
    assert "A d6 shows 1 to 6, not 7." in text_of(page)
    assert form_data(page, "d20s")["d20s"] == ["20"]
    assert load(fight).state.fighters[0].hp == 7


def test_a_player_who_leaves_takes_their_character_out_of_the_fight(table):
    rook = table.add("Mara", "Rook")
    fight, combat = table.fight(rook, foes=["mooniac"]), table.ship_combat(rook)
    members.remove_player(table.holder("Mara"), table.seat("Mara"))
    assert load(fight).state.side("party") == []
    assert "no pilot" in text_of(table.client.get(combat.get_absolute_url(), follow=True))


def test_own_monsters_from_a_copy_or_a_stat_line_fight_by_their_numbers(table):
    client, url = table.client, reverse("monster_new", args=[table.campaign.uid])
    client.post(url, form_data(client.get(f"{url}?copy=demon"), "bab") | {"defense": "−3"})
    converted = client.post(url, {"line": "Ghoul: HD 2; AC 6[13]; Atk 2 claws (1d3)"})
    client.post(url, form_data(converted, "bab"))
    kinds = [own.uid for own in table.campaign.monsters.order_by("id")]
    demon, ghoul = load(table.fight(table.add("Mara", "Rook"), foes=kinds)).state.side("foes")
    assert (demon.monster.defense, demon.regenerates, demon.is_evil) == (-3, 3, True)
    assert (ghoul.name, ghoul.attacks, ghoul.monster.bab, ghoul.monster.defense) == (
        "Ghoul",
        2,
        8,
        1,
    )
    assert "There is no HD" in text_of(client.post(url, {"line": "a ghoul"}))


def test_blows_to_one_character_are_undone_in_order(table):
    rook = table.add("Mara", "Rook")
    fight = table.fight(rook, foes=["sand-rat"] * 2)
    first, second = (
        attack(table.referee, fight, 20, 6, actor=rat, target=0, move="bite", anyway=True)
        for rat in (1, 2)
    )
    with pytest.raises(Refusal, match="Undo that first"):
        steps.undo_step(table.referee, first)
    steps.undo_step(table.referee, second)
    assert fresh(rook).hp == 1
    steps.undo_step(table.referee, first)
    assert fresh(rook).hp == 7


def test_a_step_is_redone_only_while_nothing_else_has_happened(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"])
    step = attack(table.referee, fight, 20, 2)
    steps.undo_step(table.referee, step)
    undo.undo(table.referee, table.campaign.changes.last())
    assert fight.combatants.last().hp == 4
    steps.undo_step(table.referee, step)
    undoing = table.campaign.changes.last()
    steps.undo_step(table.referee, fight.steps.filter(undone=False).last())
    with pytest.raises(Refusal, match="Do it again"):
        undo.undo(table.referee, undoing)


def test_a_second_blow_at_a_fallen_monster_costs_no_action(table):
    fight = table.fight(table.add("Mara", "Rook"), table.add("Theo", "Quill"), foes=["mooniac"])
    attack(table.referee, fight, 20, 6)
    for target, reason in ((2, "down already"), (0, "same side")):
        with pytest.raises(Refusal, match=reason):
            attack(table.referee, fight, actor=1, target=target)


def test_time_left_on_an_effect_counts_on_in_the_next_fight(table):
    rook = table.add("Mara", "Rook")
    fight = table.fight(rook, foes=["crater-man"])
    attack(table.referee, fight, 20, 1, actor=1, target=0, move="stink-gas", anyway=True)
    fights.next_turn(table.referee, fight, "1-party")
    fights.end(table.referee, fight)
    assert load(table.fight(rook, foes=["mooniac"])).state.fighters[0].conditions == (
        ("stink-gas", 9),
    )


def charmed_fight(table):
    """Return a fight, and the keys of charmed Rook, of Quill and of a Mooniac."""
    fight = table.fight(table.add("Mara", "Rook"), table.add("Theo", "Quill"), foes=["mooniac"])
    fights.override(table.referee, fight.combatants.first(), Override(add=Condition("charmed")))
    return fight, *keys(fight)


def ticked_target(page):
    return form_data(page, "d20s")["target"][0] or None


def test_a_charmed_characters_target_never_jumps_to_an_ally(table):
    fight, rook, quill, mooniac = charmed_fight(table)
    player = client_for(table.holder("Mara"))
    sent = form_data(stage(player, fight), "d20s")
    assert sent["target"] == [mooniac]
    move = f"attack-{load(fight).state.find(rook).kit.gear[0].key} one"
    sent |= {"move": move, "d20s": "20", "other_faces": "6"}
    page = player.post(reverse("fight_act", args=[fight.uid]), sent, follow=True)
    assert "The monsters can fight no more" in text_of(page)
    assert ticked_target(page) is None
    assert ticked_target(stage(player, fight, actor=rook, target=quill)) == quill


def test_an_ally_who_falls_stays_picked_like_any_other_target(table):
    fight, rook, quill, _ = charmed_fight(table)
    fights.override(table.referee, fight.combatants.get(uid=quill), Override(-7))
    page = stage(table.client, fight, actor=rook, target=quill)
    assert ticked_target(page) == quill
    assert "Quill is down already" in text_of(page)


def test_a_monsters_target_is_not_handed_on_to_a_charmed_character(table):
    fight, rook, quill, mooniac = charmed_fight(table)
    sent = form_data(stage(table.client, fight, actor=mooniac, target=quill), "picked_for")
    assert sent["target"] == [quill]
    url = reverse("fight_act", args=[fight.uid])
    page = table.client.post(url, sent | {"actor": rook}, follow=True)
    assert ticked_target(page) == mooniac
    assert ticked_target(stage(table.client, fight, target=quill)) == mooniac


def test_a_charmed_mages_allure_catches_no_ally_unless_ticked(table):
    fight = table.fight(
        table.add("Mara", "Ilsa", MAGE), table.add("Theo", "Quill"), foes=["mooniac"]
    )
    fights.override(table.referee, fight.combatants.first(), Override(add=Condition("charmed")))
    page = stage(table.client, fight)
    assert form_data(page, "d20s")["caught-allure"] == keys(fight)[-1:]


def test_no_page_declares_a_win_while_a_demon_will_rise(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["demon"])
    attack(table.referee, fight, 20, 6)
    player = client_for(table.holder("Mara"))
    assert "without holy water, Demon will rise again" in text_of(stage(table.client, fight))
    for client in (table.client, player):
        assert "can fight no more" not in text_of(stage(client, fight))
    assert "will rise" not in text_of(stage(player, fight))
    fights.end(table.referee, fight)
    assert "The fight is over." in text_of(stage(player, fight))
    assert "has won" not in text_of(stage(player, fight))


def copy_from_the_book(table, slug):
    url = reverse("monster_new", args=[table.campaign.uid])
    table.client.post(url, form_data(table.client.get(url, {"copy": slug}), "bab"))
    return table.campaign.monsters.latest("id")


def test_a_copied_possessed_is_freed_by_a_critical_banish(table):
    own = copy_from_the_book(table, "possessed")
    fight = table.fight(table.add("Mara", "Anselm", CRUSADER), foes=[own.uid])
    step = attack(table.referee, fight, 20, move="banish", modifier=3)
    assert step.public[0]["consequence"] == "The host is freed, unharmed."
    assert fight.combatants.last().conditions == [["freed", 0]]


def test_a_copy_keeps_every_number_and_special_of_the_books_monster(table):
    for slug, original in book.MONSTERS.items():
        copy = copy_from_the_book(table, slug).monster
        same = "defense bab move flying banish_defense mental_defense outer_darkness surprise_on"
        for field in same.split():
            assert getattr(copy, field) == getattr(original, field), (slug, field)
        assert set(copy.specials) == set(original.specials)
        assert ways_to_attack(copy) == ways_to_attack(original)


def test_undoing_begin_sends_players_to_the_roster_and_says_why(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"])
    player, url = client_for(table.holder("Mara")), fight.get_absolute_url()
    stale_form = form_data(stage(player, fight), "d20s") | {"move": "pass nobody"}
    steps.undo_step(table.referee, fight.steps.last())
    encounters.rename(table.referee, fight, "Xyzzy")
    for page in (
        player.get(url, follow=True),
        player.post(reverse("fight_act", args=[fight.uid]), stale_form, follow=True),
    ):
        assert page.redirect_chain == [(table.campaign.get_absolute_url(), 302)]
        assert "The referee took back the start of that fight." in text_of(page)
        assert "Xyzzy" not in page.text
    assert "Xyzzy" in text_of(table.client.get(url, follow=True))
    assert client_for(PersonFactory()).get(url).status_code == 404


def test_a_deleted_fight_is_explained_only_to_those_who_knew_of_it(table):
    rook, player = table.add("Mara", "Rook"), client_for(table.holder("Mara"))
    fought, secret = (table.fight(rook, foes=["mooniac"], begin=begin) for begin in (True, False))
    fights.end(table.referee, fought)
    for fight in (fought, secret):
        encounters.delete(table.referee, fight)
    assert "has been deleted" in text_of(player.get(fought.get_absolute_url(), follow=True))
    assert "has been deleted" in text_of(table.client.get(secret.get_absolute_url(), follow=True))
    assert player.get(secret.get_absolute_url()).status_code == 404


@pytest.mark.parametrize(
    ("build", "fields"),
    [(WARRIOR, set()), (CRUSADER, {"banish_defense"}), (MAGE, {"mental_defense"})],
)
def test_a_sheet_asks_only_for_the_defenses_that_its_talents_meet(table, build, fields):
    page = table.client.get(table.add("Mara", "Rook", build).get_absolute_url())
    assert set(form_data(page, "d20s")) & {"banish_defense", "mental_defense"} == fields
    assert "No weapon is equipped" not in page.text


def test_each_fighter_wears_its_own_emblem_or_its_kinds_icon(table):
    rook = table.add("Mara", "Rook")
    set_emblem(table.referee, rook, Emblem("anchor", "gold"))
    own = [table.own_monster(name).uid for name in ("Elder Demon", "Demonstrator")]
    fight = table.fight(rook, foes=["demon", *own])
    page = stage(client_for(table.holder("Mara")), fight)
    demon = book.MONSTERS["demon"].icon
    assert [page.text.count(f"icons/{icon}.svg") for icon in (demon, "monster-grasp")] == [2, 1]
    assert "icons/anchor.svg#icon" in page.content.decode()


def test_a_copy_of_a_books_monster_keeps_its_icon_without_storing_it(table):
    url = reverse("monster_new", args=[table.campaign.uid]) + "?copy=demon"
    table.client.post(url, form_data(table.client.get(url), "bab"))
    own = table.campaign.monsters.get()
    assert monster_emblem(own.monster).icon == book.MONSTERS["demon"].icon
    assert not {"icon", "fiction", "slug"} & set(own.stats)
