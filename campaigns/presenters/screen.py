"""The referee's screen: four pages of columns of tables, all drawn from the fixtures."""

from collections.abc import Iterable, Sequence
from typing import Any

from rules.engine import book, sanity, ships, tools
from rules.engine.action import odds
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.words import counted, percent, signed, true_minus

from .fights import tell_move
from .house_rules import tell_setting

Table = dict[str, Any]
BONUSES = range(-1, 15)
STREAKS = range(9)
MOST_QUIRKS = 20  # a longer table would crowd its page
ACTION, ENCOUNTER = book.ACTION, book.ENCOUNTER


def present_screen(rules: HouseRules, quirks: Sequence[str]) -> list[dict[str, Any]]:
    pages: dict[str, list[list[Table | None]]] = {
        "Rolls and fights": [
            [_action(), _fight(), _success()],
            [_defense(rules), _weapons(), _ammunition(rules), _pool()],
            [_conditions(), _effects(), _conversion()],
        ],
        "Characters": [[_classes(), _archetypes(), _expertise()], [_talents()]],
        "Monsters": [[_monsters()]],
        "Sanity, ships and tools": [
            [_sanity(rules), _risk(rules), _house_rules(rules), _urban(), _light_check()],
            [_ship_choices(), _ship_damage(), _ship_rolls()],
            [_quirks(quirks) if rules.quirks else None, _relic()],
        ],
    }
    return [
        {"title": title, "columns": [list(filter(None, column)) for column in columns]}
        for title, columns in pages.items()
    ]


def _table(title: str, rows: Iterable[Iterable[object]], head: Iterable[object] = ()) -> Table:
    cells = [[str(cell) for cell in row] for row in rows]
    return {"title": title, "head": [str(cell) for cell in head], "rows": cells}


def _action() -> Table:
    rows = [
        ("Roll", f"d{ACTION.die} + BAB + modifiers + the target's Defense"),
        (f"{ACTION.success} or more", "Success"),
        (f"{ACTION.critical} or more", "Critical. An attack gains nothing by it†"),
        ("Range†", f"{signed(ACTION.range_penalty)} for each step past the first"),
        ("Damage†", f"At least {ACTION.minimum_damage}. At 0 hit points, down"),
        ("Prepared", f"{ACTION.preparation_minutes} minutes, and a power needs no roll"),
    ]
    return _table("The action roll", rows)


def _success() -> Table:
    half = len(BONUSES) // 2
    cells = [(signed(bonus), f"{percent(odds(bonus).success)}%") for bonus in BONUSES]
    rows = (a + b for a, b in zip(cells[:half], cells[half:], strict=True))
    return _table("Chance of success", rows, ["Bonus", "Chance"] * 2)


def _fight() -> Table:
    die, a_round = f"d{ENCOUNTER['die']}", counted(book.COMBAT.minutes_per_round, "minute")
    rows = [
        ("Surprise", f"1–{ENCOUNTER['surprise_on']} on {die} wins a free round; two cancel out"),
        ("Initiative", f"{die} for each side, every round. High first; ties again"),
        ("A round", f"{a_round}. Characters move {book.MOVE}"),
        ("Monsters", f"Claws and bites are conventional; a weapon is a {book.COMBAT.weapon_type}"),
    ]
    return _table("A fight†", rows)


def _defense(rules: HouseRules) -> Table:
    rows = [
        ("Unarmored", signed(rules.base_defense), signed(rules.base_defense)),
        ("Armor", signed(rules.armor), signed(rules.armor_matched)),
        ("Shield", signed(rules.shield), signed(rules.shield_matched)),
    ]
    return _table("Defense†: subtract Acuity too", rows, ("Worn", "Usually", "Against its type"))


def _weapons() -> Table:
    rows = (
        (w.name, w.type, true_minus(w.damage), f"{w.range_step} ft" if w.range_step else "melee")
        for w in book.WEAPONS.values()
    )
    return _table("Weapons†", rows, ("Weapon", "Type", "Damage", "Step"))


def _ammunition(rules: HouseRules) -> Table:
    rows = [
        ("Conventional", "Empty: an action to reload", "Jams"),
        ("Energy", "Malfunctions until an attack roll succeeds", "Needs repair"),
    ]
    title = f"Ammunition ‡ ({'on' if rules.ammo else 'off'})"
    return _table(title, rows, ("Gun", f"A natural {ACTION.misfire_face}", "And again"))


def _conditions() -> Table:
    rows = (
        (c.name, c.prompt or ("Out of the fight" if c.out else "Can't act"))
        for c in book.CONDITIONS.values()
        if (c.prompt or c.stops) and not c.final and not c.rounds
    )
    return _table("Conditions†", rows)


def _effects() -> Table:
    rows = (
        (
            e.name,
            ", ".join(f"{book.MODIFIER_TARGETS[to]} {signed(n)}" for to, n in e.modifiers.items()),
        )
        for e in book.EFFECTS.values()
        if e.modifiers
    )
    return _table("Effects", rows)


def _conversion() -> Table:
    rows = [
        ("Defense", f"{ENCOUNTER['ascending_armor_base']} − ascending AC"),
        ("or", f"descending AC − {ENCOUNTER['descending_armor_base']}"),
        ("Hit points", f"Hit dice in d{ENCOUNTER['die']}"),
        ("BAB", f"{ENCOUNTER['converted_bab']} + hit dice"),
    ]
    return _table("From Swords & Wizardry†", rows)


def _by_level(values: Iterable[object]) -> str:
    return "/".join(map(str, values))


def _classes() -> Table:
    rows = (
        (
            c.name,
            _by_level(c.hit_points),
            _by_level(map(signed, c.bab)),
            _by_level(c.attacks),
            "; ".join(f"{name}:\u00a0{_by_level(counts)}" for name, counts in c.powers.items())
            or _by_level(c.abilities)
            or "–",
        )
        for c in book.CLASSES.values()
    )
    head = ("Class", "Hit points", "BAB", "Attacks", "Powers or abilities")
    return _table(f"Classes, at level {_by_level(book.LEVELS)}", rows, head)


def _archetypes() -> Table:
    rows = (
        (
            a.name,
            ", ".join(f"{book.CHARACTERISTICS[c].name} {signed(n)}" for c, n in a.modifiers.items())
            or f"Any one {signed(a.free_bonus)}",
            f"{a.ability.name}. {a.ability.effect}" if a.ability else "–",
        )
        for a in book.ARCHETYPES.values()
    )
    return _table("Archetypes", rows, ("Archetype", "Characteristics", "Ability"))


def _expertise() -> Table:
    rows = (
        (s.name, f"{area.name} ({book.CHARACTERISTICS[area.characteristic].name}†)", s.summary)
        for s in book.SPECIALIZATIONS.values()
        for area in [book.AREAS[s.area]]
    )
    title = f"Expertise: argue it, or roll, {signed(ACTION.specialization_bonus)} if specialized"
    return _table(title, rows, ("Specialization", "Area", "For"))


def _talents() -> Table:
    banish = [c.talent for c in book.CLASSES.values() if c.talent]
    rows = (
        (
            f"{t.name} ({t.list})" if t.list else t.name,
            t.effect if t.rolled else f"{t.effect} Takes {t.use}.",
            "; ".join(filter(None, ("touch" if t.heals else t.range, t.lasts))) or "–",
        )
        for t in (*banish, *book.ABILITIES.values(), *book.POWERS.values())
    )
    title = "Banish, abilities and powers: BAB + Judgement + Banish or Mental Def†"
    return _table(title, rows, ("Name", "Effect", "Range; lasts"))


def _monsters() -> Table:
    def optional(value: int | None) -> str:
        return "–" if value is None else signed(value)

    def notes(m: book.Monster) -> str:
        told = [book.SPECIALS[slug].summary for slug in m.specials]
        if m.surprise_on:
            told.append(f"Surprises on 1–{m.surprise_on}")
        return " ".join(f"{phrase}." for phrase in told) or m.notes

    rows = (
        (
            f"{m.name} ◆" if m.outer_darkness else m.name,
            signed(m.defense),
            true_minus(m.hit_points),
            f"{true_minus(m.damage)} {m.attack}",
            signed(m.bab),
            tell_move(m),
            optional(m.banish_defense),
            optional(m.mental_defense),
            notes(m),
        )
        for m in book.MONSTERS.values()
    )
    head = ("Monster", "Def", "HP", "Attack", "BAB", "Move", "Banish", "Mental", "Special")
    return _table("◆ marks the Outer Darkness, which is immune to Panic", rows, head)


def _sanity(rules: HouseRules) -> Table:
    counts = book.SETTINGS["rest_counts"]
    rows = [
        ("After a success", f"d{book.SANITY_DIE} + level + streak"),
        (
            f"{rules.sanity_threshold} or more",
            f"Sits out d{rules.rest_die} sessions; streak\u00a00",
        ),
        ("Rest counts†", counts.options[rules.rest_counts]),
        ("Levels†", f"At {rules.level_2_at} and {rules.level_3_at} successes"),
    ]
    return _table("The sanity check", rows)


def _risk(rules: HouseRules) -> Table:
    rows = (
        (f"Level {level}", *(percent(sanity.risk(level, streak, rules)) for streak in STREAKS))
        for level in book.LEVELS
    )
    return _table("Risk in %, by streak before the adventure", rows, ("", *STREAKS))


def _house_rules(rules: HouseRules) -> Table | None:
    rows = [
        (s.name, tell_setting(s, getattr(rules, slug)))
        for slug, s in book.SETTINGS.items()
        if getattr(rules, slug) != getattr(DEFAULT_RULES, slug)
    ]
    return _table("House rules", rows) if rows else None


def _ship_choices() -> Table:
    rows = [
        ("Both evade", "Both escape"),
        ("One of each", "Both roll. A lone success escapes, or rolls damage"),
        ("Both engage", "Both roll. Each success rolls damage"),
    ]
    return _table("Ships: Engage or Evade, in secret†", rows)


def _ship_damage() -> Table:
    rows = ((n, d.name, d.effect) for n, d in enumerate(book.SHIP_DAMAGE.values(), 1))
    return _table(f"Ship damage, d{ships.RULES.die}", rows)


def _ship_rolls() -> Table:
    def roll(slugs: Iterable[str]) -> str:
        names = " or ".join(book.SPECIALIZATIONS[slug].name for slug in slugs)
        bonus = signed(ACTION.specialization_bonus)
        return f"{book.AREAS[ships.RULES.area].name}, {bonus} for {names}"

    rows = [
        ("Pilot", roll(ships.RULES.pilot_specializations)),
        ("Referee's ship", signed(ships.RULES.referees_bonus)),
        ("Other crew", f"One repair a round: {roll(ships.RULES.repair_specializations)}"),
        ("A leak", "Counts on the crew's every roll aboard, even in a fight"),
    ]
    return _table("Ships' rolls†", rows)


def _urban() -> Table:
    rows = ((who.capitalize(), text) for who, text in book.TOOLS.urban.items())
    return _table("Urban surprise ‡: who is surprised?", rows)


def _light_check() -> Table:
    rows = [
        ("Target", f"{book.TOOLS.light_check_base} + challenge level − character level"),
        ("Roll", f"d{tools.DIE} + the characteristic"),
    ]
    return _table(f"Roll a D{tools.DIE} ‡", rows)


def _pool() -> Table:
    results = book.TOOLS.pool
    rows = [
        ("Roll", f"1d{tools.DIE}, +1 die for skill, +1 for an attribute"),
        ("Defense", "Situation + the target's attribute"),
        ("Exactly", results["exact"]),
        ("Over, a pair", results["pair"]),
        ("A triple", results["triple"]),
    ]
    return _table("Dice-pool attack ‡", rows)


def _relic() -> Table:
    relic = tools.RandomTable(book.TOOLS.relic)
    rows = ((span, text) for span, _, text in relic.ranges())
    return _table(f"{relic.table.name} ‡, d{relic.sides}", rows)


def _quirks(quirks: Sequence[str]) -> Table:
    if tuple(quirks) == book.QUIRKS:
        title = f"Quirks†, d{MOST_QUIRKS}: the first of {len(quirks)}"
        return _table(title, enumerate(quirks[:MOST_QUIRKS], 1))
    if len(quirks) > MOST_QUIRKS:
        return _table("Quirks†", [(f"d{len(quirks)}", "Too many to print: see House rules")])
    return _table(f"Quirks†, d{len(quirks)}", enumerate(quirks, 1))
