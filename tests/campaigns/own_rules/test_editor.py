"""Making and changing rules through the forms alone."""

import json
from dataclasses import replace
from itertools import product

import pytest

from campaigns.actions import fights
from campaigns.exchange import pack_file
from campaigns.forms.own_rules.entry import EntryForm
from campaigns.presenters.own_rules import KINDS
from rules.engine.attempts import Situation, attempts
from rules.engine.combat.override import Override
from rules.engine.combat.state import Condition
from rules.engine.packs.editing import Workshop
from rules.engine.rulebook import BOOK

from ...factories import MAGE
from ...helpers import AWKWARD_NAME, form_data, fresh, text_of
from ...packs import RIM, compiled, install, pack

FAR_PORTS, VETERANS = (json.loads(content) for content in pack_file.shipped().values())
LIST_A = "list_41"


@pytest.fixture
def no_trials(monkeypatch):
    """Fight just one duel in a trial, since duels take most of a form's time."""
    monkeypatch.setattr("rules.engine.balance.DUELS", 1)


pytestmark = pytest.mark.usefixtures("no_trials")


@pytest.mark.sweep
def test_saving_an_entry_untouched_changes_nothing():
    rulebook = compiled(FAR_PORTS, VETERANS)
    for section in KINDS:
        for slug in rulebook.section(section):
            workshop = Workshop.open(rulebook.packs, "own", "Own")
            shown = EntryForm(None, workshop, rulebook, section, slug=slug)
            sent = {field.name: field.value() for field in shown}
            form = EntryForm(sent, workshop, rulebook, section, slug=slug)
            assert form.is_valid(), (slug, form.errors)
            form.apply(workshop)
            assert workshop.packs() == rulebook.packs, slug


@pytest.mark.parametrize("section", [name for name, kind in KINDS.items() if kind.can_add])
def test_an_empty_one_needs_only_a_name_and_can_be_deleted(editor, section):
    entry = editor.save(section, name=AWKWARD_NAME)
    assert (entry.name, entry.source) == (AWKWARD_NAME, "Rules of The Ninth Colossus")
    for page in (editor.url("own_rules") + f"?section={section}", editor.url("rulebook")):
        assert "Zoë’s &lt;b&gt;" in editor.client.get(page).text
    assert "Deleted" in text_of(editor.press("take_back", section, entry.slug))
    assert editor.rulebook == BOOK


@pytest.mark.parametrize(
    ("section", "slug"),
    [
        ("classes", "mind-mage"),
        ("powers", "panic"),
        ("weapons", "knife"),
        ("armors", "laser-armor"),
    ],
)
def test_a_copy_has_its_originals_numbers(editor, section, slug):
    copy, original = editor.save(section, copy=slug), BOOK.section(section)[slug]
    assert copy.name == f"{original.name} (variant)"
    own = {
        name: getattr(copy, name)
        for name in ("slug", "name", "source", "use", "archetypes")
        if hasattr(copy, name)
    }
    assert copy == replace(original, **own)


def test_a_copied_power_has_an_effect_of_its_own_and_words_that_follow_its_numbers(editor):
    wall = editor.save("powers", copy="screen", name="Wall", **{"to_defense-ranged": "-6"})
    effects = editor.rulebook.effects
    assert effects[wall.switches_on].modifiers == {"defense-melee": -2, "defense-ranged": -6}
    assert (effects[wall.switches_on].name, effects["screen"]) == ("Wall", BOOK.effects["screen"])
    assert "−6" in wall.effect
    assert "−4" not in wall.effect


def test_a_copied_alien_keeps_both_strengths_of_its_ability(editor):
    alien = editor.save(
        "archetypes", copy="militant", name="Ursoi", own_name="Fury", own_to_melee=3
    )
    ability, effects = alien.ability, editor.rulebook.effects
    told = [effects[slug] for slug in (ability.switches_on, ability.critical_switches_on)]
    assert [(each.name, each.modifiers) for each in told] == [
        ("Fury", {"melee": 3}),
        ("Fury, critical", {"melee": 4}),
    ]
    assert editor.rulebook.archetypes["militant"] == BOOK.archetypes["militant"]
    editor.press("take_back", "archetypes", alien.slug)
    assert editor.rulebook == BOOK


def test_a_class_with_a_new_list_of_powers(table, editor):
    editor.save(
        "powers",
        name="Snare",
        list="Traps",
        outcome="damage",
        dice="1d8",
        inflicts="stuck",
        rounds="2",
    )
    traps = f"list_{b'Traps'.hex()}"
    class_ = editor.save(
        "classes", name="Trapper", hit_points="5 10 15 20", bab="6", **{traps: "0, 1"}
    )
    assert (class_.bab, class_.powers) == ((6, 6, 6, 6), {"Traps": (0, 1, 1, 1)})
    [snare] = editor.rulebook.powers_in("Traps")
    assert (
        editor.rulebook.powers[snare].summary == "1d8 damage; target: stuck in a web for 2 rounds"
    )


def test_modifiers_can_move_from_user_to_target_and_go(editor):
    slug = editor.save("abilities", name="Hex", to_bab="-2").slug
    effect = editor.rulebook.abilities[slug].switches_on
    hex_ = editor.save("abilities", slug, on_target="target", rounds="1d4")
    assert (hex_.switches_on, hex_.inflicts, hex_.dice) == ("", effect, "1d4")
    hex_ = editor.save("abilities", slug, to_bab="", rounds="")
    assert (hex_.inflicts, hex_.dice, effect in editor.rulebook.effects) == ("", "", False)


def test_a_pairing_is_the_same_from_either_side(editor):
    editor.save("classes", "crusader", partners=["militant"])
    assert "crusader" not in editor.rulebook.classes_for("human")
    assert editor.open("archetypes", "militant")[1]["partners"] == ["warrior", "crusader"]
    editor.save("archetypes", "militant", partners=["warrior"])
    assert "Crusader has no archetype" in text_of(editor.client.get(editor.url("own_rules")))


def test_renaming_reaches_the_sheet_and_can_be_taken_back(table, editor):
    ilsa = table.add("Mara", "Ilsa", MAGE)
    names = {("classes", "mind-mage"): "Psion", ("powers", "screen"): "Ward"}
    names |= {("characteristics", "judgement"): "Will", ("weapons", "laser-pistol"): "Zapper"}
    for (section, slug), name in names.items():
        assert editor.send(section, slug, name=name).status_code == 302  # no number moves
    assert editor.rulebook.effects["screen"].name == "Ward"
    sheet = text_of(table.client.get(ilsa.get_absolute_url()))
    assert [name for name in names.values() if name not in sheet] == []
    for section, slug in names:
        editor.press("take_back", section, slug)
    assert editor.rulebook == BOOK


def test_a_renamed_monster_keeps_its_numbers_and_a_hidden_one_is_not_offered(table, editor):
    rook = table.add("Mara", "Rook")
    editor.save("monsters", "demon", name="Voidling")
    editor.press("hide", "monsters", "mooniac")
    sheet = table.client.get(rook.get_absolute_url()).text
    assert ("Voidling" in sheet, "Demon" in sheet, "Mooniac" in sheet) == (True, False, False)
    term = attempts(fresh(rook).kit, Situation("demon"))[0].bonus.terms[-1]
    assert (term.label, term.value) == ("Voidling's Def", -1)
    table.campaign.refresh_from_db()
    assert table.fight(rook, foes=["demon"]).combatants.last().name == "Voidling"


def test_a_monsters_row_counts_the_effects_that_it_is_under(table):
    hexed = {"slug": "x.hex", "name": "Hexed", "modifiers": {"defense": 3, "bab": -2}}
    install(table, pack(effects=[hexed]))
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"])
    fights.override(table.referee, fight.combatants.last(), Override(add=Condition("x.hex")))
    page = table.client.get(fight.get_absolute_url(), follow=True)
    assert "Def +4 · BAB +5" in text_of(page)  # The book gives a Mooniac +1 and +7.


@pytest.mark.parametrize(
    ("section", "typed", "field", "words"),
    [
        ("classes", {"name": ""}, "name", "Type a name"),
        ("classes", {"name": "warrior"}, "name", "There is one called “warrior” already"),
        ("classes", {"hit_points": "6, lots"}, "hit_points", "“lots” won't do"),
        ("classes", {"bab": "1 2 3 4"}, "bab", "Its hit points go to level 3"),
        ("classes", {LIST_A: "6"}, LIST_A, "It has only 5 to pick from"),
        ("classes", {"weapons_1": ["sword"]}, "weapons_1", "Sword can be in only one"),
        (
            "classes",
            {"own_outcome": "damage", "own_dice": "1d6"},
            "own_name",
            "Give the power a name",
        ),
        ("powers", {"outcome": "damage"}, "dice", "Give the dice"),
        ("powers", {"dice": "1d6"}, "outcome", "Say what the dice are for"),
        ("powers", {"outcome": "healing", "dice": "1d6", "aim": "area"}, "outcome", "one ally"),
        ("powers", {"inflicts": "paralyzed", "rounds": "-1"}, "rounds", "at least 1 round"),
        ("weapons", {"damage": "100d1000"}, "damage", "at most 9,999"),
        ("armors", {"defense": "2"}, "defense", "from −99 to 0"),
    ],
)
def test_a_mistake_is_shown_beside_its_field_and_nothing_is_lost(
    editor, section, typed, field, words
):
    page = editor.send(section, **{"name": "Mine", "fiction": "Keep me."} | typed)
    assert words in page.context["form"].errors[field][0]
    assert form_data(page, "name")["fiction"] == ["Keep me."]
    assert editor.rulebook == BOOK


def test_a_trial_saves_nothing_and_warns_without_forbidding(editor, monkeypatch):
    monkeypatch.undo()
    url, sent = editor.open("classes")
    typed = sent | {"hit_points": "90, 180, 270", "sample_level": 2}
    trial = text_of(
        editor.client.post(url, typed, headers={"HX-Request": "true", "HX-Target": "trial"})
    )
    assert "It beats every one of the book's classes in most duels" in trial
    assert "Human · Unnamed 2" in trial
    assert editor.rulebook == BOOK
    assert editor.save("classes", name="Titan", hit_points="90, 180, 270").hit_points[0] == 90


def test_two_referees_who_change_different_fields_both_count(editor):
    url, first = editor.open("weapons", "knife")
    editor.save("weapons", "knife", damage="1d4", name="Shiv")
    clash = editor.client.post(url, first | {"save": "", "damage": "1d8"})
    assert "someone else made this “1d4”" in text_of(clash)
    editor.client.post(url, first | {"save": "", "type": "sonic"})
    knife = editor.rulebook.weapons["knife"]
    assert (knife.name, knife.damage, knife.type) == ("Shiv", "1d4", "sonic")


def test_adding_levels_takes_each_class_on_at_its_own_pace(editor):
    url = editor.url("own_rules_levels")
    refused = editor.client.post(url, {"needed": "9, 7", "fit_classes": "on", "save": ""})
    assert "Level 5 can't come sooner than level 4" in text_of(refused)
    editor.client.post(url, {"needed": "9, 14", "fit_classes": "on", "save": ""})
    classes = editor.rulebook.classes
    assert editor.rulebook.level_at == {4: 9, 5: 14}
    assert (classes["warrior"].hit_points[3:], classes["warrior"].bab[3:]) == ((28, 35), (10, 11))
    assert (classes["crusader"].bab[3:], classes["mind-mage"].powers["A"][3:]) == ((7, 8), (3, 3))
    editor.client.post(url, {"needed": "", "fit_classes": "on", "save": ""})
    assert editor.rulebook == BOOK


def test_the_referees_changes_stay_on_top_of_a_later_pack(table, editor):
    editor.save("classes", "warrior", name="Trooper")
    editor.save("classes", "crusader", bab="9")
    install(table, VETERANS)
    warrior, crusader = (editor.rulebook.classes[slug] for slug in ("warrior", "crusader"))
    assert (warrior.name, len(warrior.levels)) == ("Trooper", 6)
    assert crusader.bab == (9, 9, 9, 10, 10, 11)  # The pack's goes on from 7 to 8, 8 and 9.
    assert (crusader.hit_points[-1], crusader.powers) == (31, {"Vigil": (0, 0, 0, 0, 1, 2)})


def test_an_imported_entry_can_be_changed_and_hidden_and_the_pack_still_removed(table, editor):
    install(table, RIM | {"hide": ["merchant"]})
    editor.save("weapons", "rim.needler", damage="1d8")
    editor.press("hide", "classes", "rim.scoundrel")
    editor.press("show", "archetypes", "merchant")
    assert editor.rulebook.hidden == {"rim.scoundrel"}
    editor.save("classes", name="Pyro", weapons_0=["sword", "rim.needler"])
    question = editor.remove_pack("rim")
    assert "Your changes to Needler will go with it. Pyro will lose what came from it." in question
    assert "rim.needler" not in editor.rulebook.weapons


def test_a_powers_effect_is_not_hidden_or_deleted_by_itself(editor):
    ward = editor.save("abilities", name="Ward", to_defense="-2")
    before = editor.rulebook
    for button, slug in product(("hide", "take_back"), (ward.switches_on, "screen")):
        editor.press(button, "effects", slug)
    assert editor.rulebook == before


def test_an_entry_deleted_in_another_tab_can_be_saved_as_a_new_one(editor):
    slug = editor.save("kit", name="Lamp").slug
    url, sent = editor.open("kit", slug)
    editor.press("take_back", "kit", slug)
    page = editor.client.post(url, sent | {"save": "", "note": "Bright"})
    assert "This has been deleted meanwhile" in text_of(page)
    editor.client.post(page.context["action"], form_data(page, "name") | {"save": ""})
    assert [item.note for item in editor.rulebook.kit.values()] == ["Bright"]
