from playwright.sync_api import expect

from . import steps
from .steps import press, unfold


def swipe(page, across):
    finger = page.context.new_cdp_session(page)
    for event, places in (("touchStart", [180]), ("touchMove", [180 + across]), ("touchEnd", [])):
        points = [{"x": x, "y": 100} for x in places]
        finger.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": points})


def test_a_round_on_a_phone_with_the_table_watching(visitor):
    referee, player = visitor(), visitor(phone=True)
    roster = steps.open_sample(referee)
    referee.goto(f"{roster}players/")
    press(referee, "Manage Amara")
    player.goto(referee.get_by_label("Personal link").input_value())
    referee.goto(f"{roster}rolls/")
    press(player, "Continue as Amara")
    press(player, "Korrin Tusk")

    sword = player.locator(".actions li", has_text="Sonic sword")
    expect(sword).to_contain_text("55% each")
    player.locator("#effect-battle-rage").click()
    expect(sword).to_contain_text("Battle Rage +2")
    player.get_by_label("Target", exact=True).select_option("Demon")
    expect(sword).to_contain_text("60% each")
    player.get_by_label("Real d20").fill("9 8")
    player.get_by_label("Other real dice").fill("5")
    sword.get_by_role("button").click()

    result = player.locator(".result")
    expect(result).to_be_in_viewport(ratio=1)
    expect(result).to_contain_text("Sonic sword hits the Demon")
    expect(result).to_contain_text("1 hit, 5 damage in all")
    expect(result.locator(".badge")).to_have_text(["9 hit", "8 miss"])
    expect(sword.get_by_role("button")).to_be_focused()
    expect(player.get_by_label("Real d20")).to_have_value("")
    log = referee.locator(".feed-entry")
    expect(log.first).to_contain_text("Sonic sword hits the Demon")
    expect(result).to_contain_text(
        "d20 (9 typed) + BAB 8 + Toughness 1 + Hand to Hand 1 + Battle Rage 2 − Demon's Def 1"
    )

    unfold(player, "Several at once")
    player.locator("#hp-amount").get_by_label("Amount").fill("6")
    press(player, "Damage")
    expect(player.locator("#hp")).to_have_text("10 / 16 hit points")
    press(player, "Heal 1 hit point")
    expect(player.locator("#hp")).to_have_text("11 / 16 hit points")

    player.get_by_role("button", name="Military Roll").dblclick(delay=150)
    expect(log.first).to_contain_text("Military")
    referee.locator("#box-secret").check()
    referee.locator("#box-d20").click()
    expect(log.first).to_contain_text("only you see this")
    expect(log.filter(has_text="Military")).to_have_count(1)
    player.reload()
    expect(player.locator(".feed-entry").first).to_contain_text("Military")

    swipe(player, -120)
    expect(player.locator("#tab-play")).not_to_have_attribute("aria-current", "true")
    swipe(player, 120)
    expect(sword).to_be_visible()


def test_a_crusader_heals_with_javascript_off(visitor):
    page = visitor(java_script_enabled=False)
    steps.open_sample(page)
    press(page, "Deacon Ferro")
    press(page, "Level up")
    page.get_by_label("Cure Wounds").check()
    press(page, "Take level 2")
    unfold(page, "Several at once")
    page.locator("#hp-amount").get_by_label("Amount").fill("9")
    press(page, "Damage")
    page.get_by_label("Real d20").fill("14")
    page.get_by_label("Other real dice").fill("3")
    press(page, "Roll +6 for Cure Wounds")
    press(page, "Heal Deacon Ferro")
    expect(page.locator("#hp")).to_have_text("9 / 14 hit points")
