from playwright.sync_api import expect

from . import steps
from .steps import press, unfold


def at_the_table(visitor):
    """Return a referee of the sample, and Korrin Tusk's player on a phone."""
    referee, player = visitor(), visitor(phone=True)
    roster = steps.open_sample(referee)
    referee.goto(f"{roster}players/")
    press(referee, "Manage Amara")
    player.goto(referee.get_by_label("Personal link").input_value())
    press(player, "Continue as Amara")
    return referee, player, roster


def act_as(page, name):
    actor = page.get_by_label("Who acts")
    key = actor.locator("option", has_text=name).get_attribute("value")
    actor.select_option(key)
    expect(page.locator("#fight-act [name=actor]")).to_have_value(key)


def strike(page, move, d20, damage):
    form = page.locator("#fight-act")
    if not form.get_by_label("Real d20").is_visible():
        unfold(form, "Range, modifier")
    form.get_by_label("Real d20").fill(str(d20))
    form.get_by_label("Other real dice").fill(str(damage))
    press(form, f"Roll {move}", exact=False)


def bring_korrin(referee):
    unfold(referee.locator("#fight-head"), "More")
    press(referee.locator("#fight-menu"), "Characters")
    referee.locator("#add-characters").get_by_label("Korrin Tusk").check()
    press(referee, "Add characters")
    expect(referee.locator("#fighters")).to_contain_text("Korrin Tusk")


def fighter(page, name):
    return page.locator(".fighter", has=page.locator(".fighter-name", has_text=name))


def test_a_referee_and_a_player_finish_a_fight_across_a_server_restart(visitor, server):
    referee, player, roster = at_the_table(visitor)
    referee.goto(f"{roster}fights/")
    press(referee, "Prepare a fight")
    steps.add_monsters(referee, "Mooniac", 2, "5 6")
    bring_korrin(referee)
    steps.begin_fight(referee, "The monsters")
    press(player, "Go to the fight")
    expect(fighter(player, "Mooniac 1")).to_contain_text("unhurt")

    press(referee, "Aim at Korrin Tusk")
    expect(referee.locator("#fight-target option:checked")).to_have_text("Korrin Tusk")
    strike(referee, "Weapon at range", 20, 4)
    expect(fighter(player, "Korrin Tusk")).to_contain_text("12 / 16")
    press(referee, "Next turn")
    expect(player.locator("#fight-headline")).to_contain_text("the party's turn")
    act_as(player, "Korrin Tusk")
    expect(player.locator("#fight-turn")).to_contain_text("2 of 2 attacks left")
    strike(player, "Sonic sword", 15, 5)
    expect(fighter(player, "Mooniac 1")).to_contain_text("down")

    server.restart()
    player.reload()
    expect(player.locator("#fight-turn")).to_contain_text("1 of 2 attacks left")
    strike(player, "Sonic sword", 15, 6)
    expect(referee.locator("#fight-headline")).to_contain_text("The monsters can fight no more")
    press(referee.locator("#feed .feed-entry", has_text="Mooniac 2 is down"), "Undo", exact=False)
    expect(fighter(player, "Mooniac 2")).to_contain_text("unhurt")
    strike(player, "Sonic sword", 16, 6)
    expect(referee.locator("#end")).to_have_class("primary")
    press(referee, "End the fight")
    expect(player.locator("#feed")).to_contain_text("The party has won.")


def test_a_ship_combat_ends_in_boarding(visitor):
    referee, player, roster = at_the_table(visitor)
    steps.start_ship_combat(referee, roster, "Korrin Tusk")
    press(player, "Go to the ships")
    for ours, theirs in (("1", "20 4"), ("20 5", "1")):
        press(player, "Engage")
        expect(referee.locator("#ship-side-0")).to_contain_text("Has chosen, in secret.")
        press(referee.locator("#ship-side-1"), "Engage")
        steps.roll_exchange(referee, ours, theirs)
        expect(player.locator("#ship-side-0")).to_contain_text("Shields down")
    press(player, "Board them")
    press(referee.locator("#ship"), "Go to the fight")
    steps.add_monsters(referee, "Crater Man", 1)
    steps.begin_fight(referee, "The party")
    press(player, "Go to the fight")
    expect(fighter(player, "Crater Man")).to_be_visible()


def test_a_quick_tap_goes_to_the_picked_target_on_a_slow_network(visitor):
    page, held = visitor(), []
    page.goto(f"{steps.open_sample(page)}fights/")
    press(page, "Prepare a fight")
    steps.add_monsters(page, "Demon", 2)
    steps.begin_fight(page, "The party")
    page.route("**/act/", lambda route: held.append(route), times=1)
    page.locator("#fight-target").select_option("Demon 2")
    page.locator("#fight-act .actions button").first.click()
    held[0].continue_()
    expect(page.locator("#feed")).to_contain_text("Demon 2")


def test_a_player_is_led_out_of_a_fight_whose_start_is_undone(visitor):
    referee, player, roster = at_the_table(visitor)
    referee.goto(f"{roster}fights/")
    press(referee, "Prepare a fight")
    steps.add_monsters(referee, "Mooniac", 1)
    steps.begin_fight(referee, "The party")
    press(player, "Go to the fight")
    expect(fighter(player, "Mooniac")).to_be_visible()
    press(referee.locator("#undo"), "Undo")
    expect(player.locator("#fight")).to_contain_text("The pump room")  # an earlier fight
    expect(player.locator("#fight")).not_to_contain_text("Mooniac")
