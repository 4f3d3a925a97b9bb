from playwright.sync_api import expect

from . import steps
from .steps import press, unfold


def at_the_table(visitor):
    """A referee of the sample, and Korrin Tusk's player on a phone."""
    referee, player = visitor(), visitor(phone=True)
    roster = steps.open_sample(referee)
    referee.goto(f"{roster}players/")
    press(referee, "Manage Amara")
    player.goto(referee.get_by_label("Personal link").input_value())
    press(player, "Continue as Amara")
    return referee, player, roster


def strike(page, move, d20, damage):
    if not page.get_by_label("Real d20").is_visible():
        unfold(page, "Range, modifier")
    page.get_by_label("Real d20").fill(str(d20))
    page.get_by_label("Other real dice").fill(str(damage))
    press(page, f"Roll {move}", exact=False)


def bring_korrin(referee):
    if (absent := referee.locator("#add").get_by_label("Korrin Tusk")).count():
        absent.check()
        press(referee, "Add characters")
    expect(referee.locator("#party")).to_contain_text("Korrin Tusk")


def test_a_referee_and_a_player_finish_a_fight_across_a_server_restart(visitor, server):
    referee, player, roster = at_the_table(visitor)
    referee.goto(f"{roster}fights/")
    press(referee, "Prepare a fight")
    steps.add_monsters(referee, "Mooniac", 2, "5 6")
    bring_korrin(referee)
    steps.begin_fight(referee, "The monsters")
    press(player, "Go to the fight")
    expect(player.locator("#foes")).to_contain_text("unhurt")

    referee.locator("#targets").get_by_label("Korrin Tusk").check()
    strike(referee, "Weapon at range", 20, 4)
    expect(player.locator("#party")).to_contain_text("12 / 16 hp")
    press(referee, "Next: the party's turn")
    expect(player.locator("#headline")).to_contain_text("the party's turn")
    player.locator("#actors").get_by_label("Korrin Tusk").check()
    expect(player.locator("#act")).to_contain_text("2 of 2 attacks left")
    strike(player, "Sonic sword", 15, 5)
    expect(player.locator(".result")).to_be_in_viewport(ratio=1)
    expect(player.locator(".result")).to_contain_text("Mooniac 1 is down")

    server.restart()
    player.reload()
    expect(player.locator("#act")).to_contain_text("12 / 16 hp · 1 of 2 attacks left")
    strike(player, "Sonic sword", 15, 6)
    expect(referee.locator("#headline")).to_contain_text("The monsters can fight no more.")
    press(referee, "Undo last step")
    expect(player.locator("#targets")).to_contain_text("Mooniac 2 unhurt")
    strike(player, "Sonic sword", 16, 6)
    expect(referee.locator("#end")).to_have_class("primary")
    press(referee, "End the fight")
    expect(player.locator("#log")).to_contain_text("The party has won.")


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
    press(referee, "Go to the fight")
    steps.add_monsters(referee, "Crater Man", 1)
    steps.begin_fight(referee, "The party")
    press(player, "Go to the fight")
    expect(player.locator("#targets")).to_contain_text("Crater Man")


def test_a_quick_tap_goes_to_the_ticked_target_on_a_slow_network(visitor):
    page, held = visitor(), []
    page.goto(f"{steps.open_sample(page)}fights/")
    press(page, "Prepare a fight")
    steps.add_monsters(page, "Demon", 2)
    steps.begin_fight(page, "The party")
    page.route("**/act/", lambda route: held.append(route), times=1)
    page.locator("#targets").get_by_label("Demon 2").check()
    page.locator("#act .actions button").first.click()
    held[0].continue_()
    expect(page.locator(".result")).to_contain_text("→ Demon 2")


def test_a_player_is_led_out_of_a_fight_whose_start_is_undone(visitor):
    referee, player, roster = at_the_table(visitor)
    referee.goto(f"{roster}fights/")
    press(referee, "Prepare a fight")
    steps.add_monsters(referee, "Mooniac", 1)
    steps.begin_fight(referee, "The party")
    press(player, "Go to the fight")
    expect(player.locator("#foes")).to_contain_text("Mooniac")
    press(referee, "Undo last step")
    expect(player.get_by_text("The referee took back the start of that fight.")).to_be_visible()
    expect(player).to_have_url(roster)
