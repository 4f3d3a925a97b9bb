"""A pack that is malformed, contradicts itself or is too large is refused, by entry and field."""

import json
from copy import deepcopy

import jsonschema_rs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.exchange import pack_file, pack_schema
from rules.engine.packs.doubts import doubts
from rules.engine.refusal import Refusal

from ...packs import RIM, compiled, pack, rim_with

SHIPPED = [json.loads(content) for content in pack_file.shipped().values()]
POWER = {"slug": "x.zap", "name": "Zap", "list": "A"}
MONSTER = {
    "slug": "x.grue",
    "name": "Grue",
    "defense": 0,
    "hit_points": "1d6",
    "damage": "1d6",
    "bab": 7,
}


def scoundrel(**changes):
    return rim_with("classes", "rim.scoundrel", **changes)


def power(**changes):
    return pack(powers=[POWER | changes])


def weapons(count):
    gun = {"name": "Gun", "type": "laser", "damage": "1d6"}
    return pack(weapons=[gun | {"slug": f"x.gun{n}"} for n in range(count)])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ([], 'it needs "format": "starlite-pack"'),
        (pack(version=2), "the file is version 2; this release reads 1"),
        (pack(version=True), "the file is version True"),
        (pack(id="Big Id"), "id: has a character that it can't have"),
        (pack(name=" "), "name: can't be empty"),
        (pack(clases=[]), "there is no section “clases” (did you mean “classes”?)"),
        (pack(classes={}), "classes: should be a list"),
        (pack(classes=["warrior"]), "classes, “entry 1”: should be an object"),
        (pack(classes=[{"name": "Monk"}]), "classes, “entry 1”, slug: is needed"),
        (pack(classes=[{"slug": "monk", "name": "Monk"}]), "A new entry's slug starts with “x.”"),
        (pack(classes=[{"slug": "x.monk", "name": "Monk"}]), "“x.monk”, hit_points: is needed"),
        (scoundrel(hitpoints=[1]), "there is no field “hitpoints” (did you mean “hit_points”?)"),
        (scoundrel(source="The book"), "there is no field “source”"),
        (scoundrel(bab=[5, 6]), "“rim.scoundrel”, bab: has 2 levels, but hit_points has 5"),
        (scoundrel(bab=[5, "6", 7, 8, 8]), "“rim.scoundrel”, bab.2: should be a whole number"),
        (scoundrel(bab=[5, True, 7, 8, 8]), "bab.2: should be a whole number"),
        (scoundrel(attacks=[0] * 5), "attacks.1: should be 1 or more"),
        (scoundrel(hit_points=[5] * 21), "hit_points: can have at most 20 values"),
        (scoundrel(hit_points=[]), "hit_points: can't be empty"),
        (scoundrel(archetypes=["elf"]), "archetypes: there is no archetype “elf”"),
        (
            scoundrel(abilities=[0, 0, 0, 0, 4]),
            "abilities: asks for more than the 3 that there are",
        ),
        (scoundrel(powers={"Z": [1] * 5}), "powers.Z: asks for 1, but list “Z” has 0 powers"),
        (scoundrel(weapons=[{"slug": "a", "name": "A", "options": ["bow"]}]), "no weapon “bow”"),
        (pack(classes=[{"slug": "warrior", "hit_points": [7] * 4}]), "bab: has 3 levels, but"),
        (RIM | {"classes": RIM["classes"] * 2}, "classes, “warrior”: is listed twice"),
        (RIM | {"kit": [{"slug": "rim.needler", "name": "N"}]}, "is used in weapons too"),
        (rim_with("weapons", "rim.needler", damage="lots"), "weapons, “rim.needler”, damage: "),
        (rim_with("weapons", "rim.needler", damage="100d1000"), "can come to at most 9,999"),
        (rim_with("weapons", "rim.needler", type="plasma"), "use laser, sonic or conventional"),
        (rim_with("armors", "rim.void-plate", defense=3), "defense: should be 0 or less"),
        (rim_with("archetypes", "rim.android", modifiers={"luck": 1}), "no characteristic “luck”"),
        (rim_with("specializations", "rim.gunnery", area="art"), "there is no area “art”"),
        (RIM | {"level_at": {"4": 9, "5": 8}}, "level_at, “5”: can't come sooner than level 4"),
        (RIM | {"level_at": {"5": 9}}, "level_at: skips level 4"),
        (RIM | {"level_at": {"3": 9}}, "Earlier levels are house rules"),
        (RIM | {"level_at": {str(n): 9 for n in range(4, 22)}}, "to 20, which is the limit"),
        (pack(hide=["merchnat"]), "there is no entry “merchnat” (did you mean “merchant”?)"),
        (
            pack(hide=["warrior", "crusader", "mind-mage"]),
            "no archetype would be left with a class",
        ),
        (pack(hide=["toughness"]), "can be renamed, but not hidden"),
        (pack(areas=[{"slug": "x.art", "name": "Art"}]), "none can be added"),
        (power(heals=True), "powers, “x.zap”, dice: is needed, to say how much it heals"),
        (power(heals=True, dice="1d6", is_attack=True), "heals: can't go with an attack"),
        (power(inflicts="paralyzed", dice="0"), "dice: is how long a condition lasts"),
        (power(inflicts="sleepy"), "inflicts: there is no condition “sleepy”"),
        (power(switches_on="x.glow"), "switches_on: there is no effect “x.glow”"),
        (power(versus="Luck"), "versus: should be '', 'Def', 'Banish Def' or 'Mental Def'"),
        (power(name="Z\x07ap"), "name: holds a control character"),
        (power(name="\ud800"), "holds a character that can't be stored"),
        (pack(monsters=[MONSTER | {"attack": "glare"}]), "attack: there is no attack “glare”"),
        (pack(monsters=[MONSTER | {"slug": "grue"}]), "A new one's starts with “x.”"),
        (pack(tables=[{"name": "Loot", "lines": []}]), "tables, “Loot”, lines: can't be empty"),
        (pack(house_rules={"rest_die": 0}), "house_rules, rest_die: "),
        (pack(house_rules={"ammo": "yes"}), "house_rules, ammo: should be true or false"),
        (pack(quirks="hums"), "quirks: should be a list"),
        (pack(includes=[pack()]), "two packs have the id “x”"),
        (weapons(501), "has 501 entries, which is over the limit of 500"),
        (pack(includes=[pack(f"p{n}") for n in range(20)]), "over the limit of 20 packs"),
    ],
)
def test_a_mistake_is_named(data, words):
    with pytest.raises(Refusal) as refusal:
        compiled(data)
    assert words in str(refusal.value)


def test_the_limits_themselves_are_allowed():
    tallest = {"slug": "x.monk", "name": "Monk", "hit_points": [5] * 20, "archetypes": ["human"]}
    assert len(compiled(weapons(500)).weapons) == 510
    assert compiled(pack(classes=[tallest])).levels[-1] == 20


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "the file is empty"),
        (b'{"format": "starlite-pack",', "isn't valid JSON at line 1"),
        (json.dumps(pack()).encode() + b" " * 1024**2, "over the limit of 1 MB"),
    ],
    ids=["empty", "cut short", "too large"],
)
def test_a_file_that_is_no_pack(content, words):
    with pytest.raises(Refusal, match=words):
        pack_file.read(content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(encoding):
    text = json.dumps(pack(name="Zoë's rules"), ensure_ascii=False, indent=2).replace("\n", "\r\n")
    assert pack_file.read(text.encode(encoding))[0].packs[0].name == "Zoë's rules"


def places_in(value, path=()):
    parts = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, part in parts:
        yield (*path, key)
        yield from places_in(part, (*path, key))


WHOLE = SHIPPED[0] | {
    "monsters": [MONSTER | {"slug": "far-ports.grue"}, {"slug": "demon", "name": "Imp"}],
    "tables": [{"name": "Loot", "lines": ["Scrap"]}],
    "house_rules": {"rest_die": 6},
    "quirks": ["hums"],
    "hide": ["knife"],
    "includes": [RIM],
}
JUNK = [None, True, -1, 10**30, 1.5, "", "warrior", "{x}", [], [[]], [None], [{}], {}, {"a": {}}]


@settings(max_examples=400)
@given(st.sampled_from(list(places_in(WHOLE))), st.sampled_from(JUNK))
@pytest.mark.sweep
def test_any_value_in_any_place_is_read_or_refused_and_never_crashes(path, junk):
    holder = data = deepcopy(WHOLE)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = junk
    try:
        outcome = doubts(compiled(data))
    except Refusal as refusal:
        outcome = [str(refusal)]
    assert all(sentence.endswith(".") for sentence in outcome)


@pytest.mark.parametrize("data", [RIM, WHOLE, *SHIPPED, pack()], ids=lambda data: data["id"])
def test_the_schema_takes_sound_packs(data):
    assert compiled(data).packs[-1].id == data["id"]
    jsonschema_rs.validate(pack_schema.schema(), data)


@pytest.mark.parametrize(
    "data",
    [pack(clases=[]), scoundrel(hitpoints=[1]), scoundrel(attacks=[0]), power(versus="Luck")],
)
def test_the_schema_refuses_malformed_ones(data):
    assert not jsonschema_rs.is_valid(pack_schema.schema(), data)


def test_what_works_but_may_not_be_meant_is_a_doubt():
    monk = {"slug": "x.monk", "name": "Monk", "icon": "teapot", "hit_points": [5] * 4}
    assert doubts(compiled(pack(classes=[monk], powers=[POWER | {"list": "Z"}]))) == [
        "Monk has no archetype that can take it, so the builder doesn't offer it.",
        "No class picks from list Z yet, so only a referee can grant Zap.",
        "No number of adventures earns level 4, so only a referee can grant it.",
        "Monk has no BAB, so it is 0.",
        "There is no picture “teapot”, so Monk has the usual one.",
    ]


@pytest.mark.parametrize("data", SHIPPED, ids=lambda data: data["id"])
def test_the_shipped_packs_leave_no_doubt(data):
    assert doubts(compiled(data)) == []
