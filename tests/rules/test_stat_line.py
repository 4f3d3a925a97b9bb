import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine.dice import parse
from rules.engine.refusal import Refusal
from rules.engine.stat_line import convert, read

from ..helpers import CASES


@pytest.mark.parametrize(
    "case", json.loads((CASES / "stat_lines.json").read_text()), ids=lambda case: case["kind"]
)
def test_lines_as_bestiaries_print_them(case):
    expected = dict(case["expected"])
    if cause := expected.pop("refusal_or_notice_matching", None):
        with pytest.raises(Refusal, match=cause):
            convert(case["line"])
        return
    expected.pop("or_notice_matching", None)
    fields, _ = convert(case["line"])
    for name, value in expected.items():
        assert fields[name] in (value if isinstance(value, list) else [value])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "HD 2; AC 6[13]; Atk 1 claw (1d6); Move 9",
            {"defense": 1, "hit_points": "2d6", "bab": 8, "attack": "claw", "move": 9},
        ),
        (
            "Ghoul: HD 2; AC 6 [13]; Atk 2 claws (1d3), 1 bite (1d4); Move 9; Save 16; "
            "CL/XP 3/60; Special: touch attack, paralysis.",
            {"name": "Ghoul", "attacks": 3, "damage": "1d3"},
        ),
        (
            "Wyrm\nHit Dice: 8+2\nArmor Class: −1 [20]\nAttacks: Bite (2d8)\nMove: 6 (Fly 24)",
            {"name": "Wyrm", "defense": -6, "hit_points": "8d6+2", "bab": 14, "flying": 24},
        ),
        (
            "hd 1-1, ac 7, atk weapon (1d6) or sling",
            {"defense": 2, "hit_points": "1d6-1", "attacks": 1},
        ),
        ("HD 1; AC 9; Atk spear (1); Move 6/15", {"attack": "weapon", "damage": "1", "flying": 15}),
        ("HD 1/2; AC 12", {"defense": 2, "hit_points": "1d3", "bab": 6}),
        ("HD 1d4 hp; AC 5[14]", {"defense": 0, "hit_points": "1d4", "bab": 6}),
        (
            "HD 3 (14 hp); AAC 14; Atk 2d6 slam",
            {"defense": 0, "bab": 9, "attacks": 1, "damage": "2d6"},
        ),
    ],
)
def test_converting_a_stat_line(line, expected):
    fields, _ = convert(line)
    assert {name: fields[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "no HD"),
        ("HD 2", "no AC"),
        ("HD many; AC 5", "HD many"),
        ("HD 6-8; AC 5", "range"),
        ("HD 6, 7, or 8; AC 5", "range"),
        ("HD 5 or 6; AC 5", "range"),
    ],
)
def test_a_stat_line_that_cannot_be_read_names_the_cause(line, cause):
    with pytest.raises(Refusal, match=cause):
        convert(line)


@pytest.mark.parametrize(
    ("attacks", "count", "damage"),
    [
        ("bite (2-16)", 1, "2d8"),
        ("bite (2-7)", 1, "1d6+1"),
        ("bite 3–12", 1, "3d4"),
        ("bite (4-14)", 1, "2d6+2"),
        ("claw x2 (1d4)", 2, "1d4"),
        ("claw (1d4) ×2", 2, "1d4"),
        ("2x claw 1d4", 2, "1d4"),
        ("claws (2) 1d4", 2, "1d4"),
        ("two fists (1d6+1 each) and poison", 2, "1d6+1"),
        ("two-handed sword (1d10)", 1, "1d10"),
        ("+1 sword (1d8+1)", 1, "1d8+1"),
        ("1 bite, 1d6+2", 1, "1d6+2"),
        ("2 claws and bite (1d6)", 3, "1d6"),
        ("claw (1d4) + bite (1d6)", 2, "1d4"),
        ("[2 × claw (1d4), 1 × bite (2d8)] or breath", 3, "1d4"),
        ("3; Dmg 1-3/1-3/2-12", 3, "1d3"),
        ("sting (1d4 + 1 level)", 1, "1d4"),
        ("sting (1d6 + 1d4 Con)", 1, "1d6"),
        ("sting (1d6 + 1d4 per round)", 1, "1d6"),
        ("sting (1d6 + 2 fire)", 1, "1d6+2"),
        ("sting (1d6 cold and 1d4 acid)", 1, "1d6+1d4"),
        ("nip (1 point)", 1, "1"),
    ],
)
def test_the_number_of_attacks_and_their_damage(attacks, count, damage):
    fields, _ = convert(f"HD 2; AC 6[13]; Atk {attacks}; Move 9")
    assert (fields["attacks"], fields["damage"]) == (count, damage)


@given(st.integers(1, 40), st.integers(1, 60))
def test_a_range_of_damage_becomes_dice_with_the_same_ends(low, spread):
    fields, _ = convert(f"HD 2; AC 6[13]; Atk bite ({low}-{low + spread})")
    dice = parse(fields["damage"])
    assert (dice.total(lambda _: 1), dice.total(lambda sides: sides)) == (low, low + spread)


@pytest.mark.parametrize(
    "attacks",
    ["2 claws (1d3), bite (1d8)", "claw/claw/bite (1d3/1d3/1d8)", "fist (1d3) or rock (1d8)"],
)
def test_a_second_attacks_damage_is_kept_in_the_notes(attacks):
    fields, notices = convert(f"HD 2; AC 6[13]; Atk {attacks}; Move 9; Special: hugs")
    assert (fields["damage"], fields["notes"]) == ("1d3", f"hugs\nAtk {attacks}")
    assert any("one damage roll" in notice for notice in notices)


@pytest.mark.parametrize("between", [": ", " ", "\n", " - "])
@pytest.mark.parametrize(
    "name",
    ["Special Agent", "Attack Drone", "Shark Attack", "Speed Demon", "Hydra (5 HD)", "Special"],
)
def test_a_name_may_hold_a_labels_word(name, between):
    fields, _ = convert(f"{name}{between}HD 2 AC 6[13] Atk 2 claws (1d4) Move 9")
    assert (fields["name"], fields["attacks"], fields["move"], fields["notes"]) == (name, 2, 9, "")


@pytest.mark.parametrize(
    "special",
    [
        "attacks twice, move 6 in mud",
        "poison, save 14 or die",
        "disease; save at +2 negates",
        "regenerates 3 hp a round, AC 2 when curled up",
    ],
)
def test_special_is_whole_whatever_words_it_has(special):
    fields, _ = convert(f"HD 2; AC 6[13]; Atk bite (1d4); Move 9; Special: {special}; Save 6; AL C")
    assert (fields["notes"], fields["move"], fields["defense"]) == (special, 9, 1)


@pytest.mark.parametrize(
    ("armor", "defense"),
    [("15 [4]", -1), ("7 (12)", 2), ("5 (7)", 0), ("10 [9]", 5), ("[16]", -2), ("4/15", -1)],
)
def test_either_way_of_counting_armor(armor, defense):
    assert convert(f"HD 2; AC {armor}")[0]["defense"] == defense


@pytest.mark.parametrize(
    ("move", "walking", "flying"),
    [
        ("MV 90’ (30’) / 240’ (80’) flying", 9, 24),
        ("MV 120 (40)", 12, None),
        ("MV 60'", 6, None),
        ("Speed 30 ft.", 9, None),
        ('Move 6"/18"', 6, 18),
        ("Movement: 6, Fl 36 (C)", 6, 36),
        ("Move 9/12 (swimming)", 9, None),
    ],
)
def test_move_in_any_unit(move, walking, flying):
    fields, _ = convert(f"HD 2; AC 6[13]; {move}")
    assert (fields["move"], fields["flying"]) == (walking, flying)


@pytest.mark.parametrize(
    "text",
    [
        'Gloom Bat\nFREQUENCY: Rare\nARMOR CLASS: 5\nMOVE: 6"\nHIT DICE: 4 + 1\n% IN LAIR: 20%\n'
        "NO. OF ATTACKS: 2\nDAMAGE/ATTACK: 1-4/1-4\nSPECIAL ATTACKS: Shriek\nSPECIAL DEFENSES: Nil",
        "**Gloom Bat** **AC** 5, **HD** 4+1, **#AT** 2, **D** 1-4, **MV** 60' (20'), **SA** Shriek",
        "## Gloom Bat\n- **Hit Dice:** 4+1\n- **Armor Class:** 5 [14]\n- **Attacks:** 2 claws\n"
        "(1d4)\n- **Move:** 6\n- **Special:** Shriek",
        "Gloom Bat\r\nHD\t4+1\r\nAC\t5[14]\r\nAtk\t2 claws (1d4)\r\nMove\t6\r\nSpecial\tShriek",
        "Gloom Bat | HD 4+1 | AC 5[14] | Atk 2 claws (1d4) | Move 6 | Special: Shriek",
        "Gloom Bat (HD 4+1; AC 5[14]; Atk 2 claws (1d4); Move 6). Special: Shriek",
    ],
    ids=["AD&D", "a module", "Markdown", "tabs", "bars", "brackets"],
)
def test_one_creature_in_many_layouts(text):
    expected = {"name": "Gloom Bat", "defense": 0, "hit_points": "4d6+1", "bab": 10}
    expected |= {"attacks": 2, "damage": "1d4", "move": 6, "notes": "Shriek"}
    fields, _ = convert(text)
    assert {name: fields[name] for name in expected} == expected


def test_each_value_has_its_words_and_the_rest_are_listed():
    conversion = read("Imp: HD 2; AC 6[13]; Atk 2 claws (1d3); Move 9 (fly 18); Save 16. It lies.")
    assert {finding.field: finding.words for finding in conversion.findings} == {
        "name": "Imp",
        "defense": "AC 6[13]",
        "hit_points": "HD 2",
        "bab": "HD 2",
        "attack": "Atk 2 claws (1d3)",
        "attacks": "Atk 2 claws (1d3)",
        "damage": "2 claws (1d3)",
        "move": "Move 9 (fly 18)",
        "flying": "fly 18",
        "notes": "",
    }
    assert conversion.unused == ("Save 16", "It lies")
    assert not any(finding.doubts for finding in conversion.findings)


@pytest.mark.parametrize(
    ("line", "notice"),
    [
        ("HP 11; AC 6[13]", "no HD, so we took “HP 11” to be 3 hit dice"),
        ("HD 2d8; AC 6[13]", "became 2d6"),
        ("HD 8+1d4; AC 6[13]", r"left “\+1d4” out"),
        ("HD 2; AC 6[13] or 3[16] with a shield", "one Defense"),
        ("HD 2; AC 6[13]; Atk 12 arms (1d3)", "at most 10 attacks a round, not 12"),
        ("HD 2; AC 6[13]; Atk 1d4 arms (1d3)", "varies"),
        ("HD 2; AC 6[13]; Atk none", "at least 1 attack"),
        ("HD 2; AC 6[13]; Atk spear (1d6) or 2 claws (1d6)", "choice of attacks"),
        ("HD 2; AC 6[13]; Atk bite (1d6) and venom", "“venom” isn't part of the damage"),
        ("HD 2; AC 6[13]; Atk touch (1d6+1 Str)", "1 Str” to be ordinary damage"),
        ("HD 2; AC 6[13]; Move 3 (swim 18)", "left “swim 18” out"),
        ("HD 2; AC 6[13]; MV 120' (40')", "feet a turn"),
        ("Imp: HD 2; AC 6[13]\nOgre: HD 4; AC 5[14]", "one at a time"),
    ],
)
def test_no_guess_is_silent(line, notice):
    assert re.search(notice, " ".join(convert(line)[1]))


PIECES = ["HD", "AC", "Atk", "Dmg", "Move", "Special", "hp", "fly", " or ", "x", "13", "1d6"]
PIECES += " ;,:[]()d-+/02'\n٣"


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_stat_line_converts_or_is_refused(line):
    try:
        fields, _ = convert(f"HD 1; AC 5 {line}")
    except Refusal:
        return
    assert fields["attacks"] >= 1
    assert parse(fields["damage"]).parts
