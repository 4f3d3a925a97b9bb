from playwright.sync_api import expect

from . import steps
from .steps import press, unfold


def test_a_referee_makes_a_class_that_a_player_builds_and_fights_with(visitor):
    referee, player = visitor(), visitor(phone=True)
    roster = steps.start_campaign(referee)
    steps.join(player, steps.invitation(referee), "Mara")

    press(referee, "Manage")
    press(referee, "Your own rules")
    press(referee, "New class")
    referee.get_by_label("Name", exact=True).fill("Pyro")
    unfold(referee, "A power that all of this class have")
    referee.get_by_label("The power's name").fill("Flame Jet")
    referee.get_by_label("It rolls").select_option("Damage")
    referee.get_by_label("Dice", exact=True).fill("3d6")
    trial = referee.locator("#trial")
    expect(trial).to_contain_text("3d6 damage")
    expect(trial).to_contain_text("half as much damage again")
    expect(referee.get_by_label("Dice", exact=True)).to_be_focused()
    press(referee, "Save")
    expect(referee.get_by_text("Made the class “Pyro”.")).to_be_visible()

    player.goto(roster)
    press(player, "Build", exact=False)
    player.get_by_label("Human", exact=True).check()
    player.get_by_role("radio", name="Toughness", exact=True).check()
    player.get_by_label("Pyro", exact=True).check()
    expect(player.locator("#preview")).to_contain_text("Flame Jet")
    player.get_by_label("Name", exact=True).fill("Ash")
    press(player, "Roll the rest")
    expect(player.get_by_text("Still to choose")).to_be_hidden()
    press(player, "Save")
    press(player, "Ash")

    referee.goto(f"{roster}fights/")
    press(referee, "Prepare a fight", exact=False)
    steps.add_monsters(referee, "Mooniac", 1, "20")
    steps.begin_fight(referee, "The party")
    expect(player.get_by_role("heading", name="Your turn")).to_be_visible()
    player.get_by_label("Real d20").fill("14")
    player.get_by_label("Other real dice").fill("6 5 4")
    press(player, "for Flame Jet", exact=False)
    expect(player.locator(".result")).to_contain_text("15 damage")
    expect(referee.locator("#fighters")).to_contain_text("5 / 20")

    referee.goto(f"{roster}own-rules/")
    press(referee, "Change Pyro")
    referee.get_by_label("Hit points").fill("9, 12, 18")
    referee.get_by_label("Dice", exact=True).fill("2d6")
    press(referee, "Save")
    question = referee.locator("#to-agree")
    expect(question).to_be_in_viewport()
    expect(question).to_contain_text(
        "Ash: hit points 7 → 10; Flame Jet (3d6 damage, rolled) → (2d6"
    )
    expect(player.locator("#hp")).to_have_text("7 / 7 hit points")
    press(referee, "Save, and move them")
    expect(player.locator("#hp")).to_have_text("10 / 10 hit points")
    expect(player.locator(".actions li", has_text="Flame Jet")).to_contain_text("2d6 damage")
