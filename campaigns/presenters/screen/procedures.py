"""The screen's tables of how to play: rolls, fights, sanity, ships and the referee's tools."""

from collections.abc import Iterable, Sequence

from rules.engine import book, sanity, ships, tools
from rules.engine.action import odds
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.rulebook import Rulebook
from rules.engine.words import counted, listed, percent, signed

from ..house_rules import tell_setting
from .table import Table, titled

BONUSES = range(-1, 15)
STREAKS = range(9)
MOST_QUIRKS = 20  # a longer table would crowd its page
ACTION, ENCOUNTER = book.ACTION, book.ENCOUNTER


def action_table() -> Table:
    rows = [
        ("Roll", f"d{ACTION.die} + BAB + modifiers + the target's Defense"),
        (f"{ACTION.success} or more", "Success"),
        (f"{ACTION.critical} or more", "Critical. An attack gains nothing by it†"),
        ("Range†", f"{signed(ACTION.range_penalty)} for each step past the first"),
        ("Damage†", f"At least {ACTION.minimum_damage}. At 0 hit points, down"),
        ("Prepared", f"{ACTION.preparation_minutes} minutes, and a power needs no roll"),
    ]
    return titled("The action roll", rows)


def success_table() -> Table:
    half = len(BONUSES) // 2
    cells = [(signed(bonus), f"{percent(odds(bonus).success)}%") for bonus in BONUSES]
    rows = (a + b for a, b in zip(cells[:half], cells[half:], strict=True))
    return titled("Chance of success", rows, ["Bonus", "Chance"] * 2)


def fight_table() -> Table:
    die, a_round = f"d{ENCOUNTER['die']}", counted(book.COMBAT.minutes_per_round, "minute")
    rows = [
        ("Surprise", f"1–{ENCOUNTER['surprise_on']} on {die} wins a free round; two cancel out"),
        ("Initiative", f"{die} for each side, every round. High first; ties again"),
        ("A round", f"{a_round}. Characters move {book.MOVE}"),
        ("Monsters", f"Claws and bites are conventional; a weapon is a {book.COMBAT.weapon_type}"),
    ]
    return titled("A fight†", rows)


def defense_table(rules: HouseRules) -> Table:
    rows = [
        ("Unarmored", signed(rules.base_defense), signed(rules.base_defense)),
        ("Armor", signed(rules.armor), signed(rules.armor_matched)),
        ("Shield", signed(rules.shield), signed(rules.shield_matched)),
    ]
    return titled("Defense†: subtract Acuity too", rows, ("Worn", "Usually", "Against its type"))


def ammunition_table(rules: HouseRules) -> Table:
    rows = [
        ("Conventional", "Empty: an action to reload", "Jams"),
        ("Energy", "Malfunctions until an attack roll succeeds", "Needs repair"),
    ]
    title = f"Ammunition ‡ ({'on' if rules.ammo else 'off'})"
    return titled(title, rows, ("Gun", f"A natural {ACTION.misfire_face}", "And again"))


def conditions_table() -> Table:
    rows = (
        (c.name, c.prompt or ("Out of the fight" if c.out else "Can't act"))
        for c in book.CONDITIONS.values()
        if (c.prompt or c.stops) and not c.final and not c.rounds
    )
    return titled("Conditions†", rows)


def conversion_table() -> Table:
    rows = [
        ("Defense", f"{ENCOUNTER['ascending_armor_base']} − ascending AC"),
        ("or", f"descending AC − {ENCOUNTER['descending_armor_base']}"),
        ("Hit points", f"Hit dice in d{ENCOUNTER['die']}"),
        ("BAB", f"{ENCOUNTER['converted_bab']} + hit dice"),
    ]
    return titled("From Swords & Wizardry†", rows)


def sanity_table(rules: HouseRules, rulebook: Rulebook) -> Table:
    counts = book.SETTINGS["rest_counts"]
    rows = [
        ("After a success", f"d{book.SANITY_DIE} + level + streak"),
        (
            f"{rules.sanity_threshold} or more",
            f"Sits out d{rules.rest_die} sessions; streak\u00a00",
        ),
        ("Rest counts†", counts.options[rules.rest_counts]),
        ("Levels†", f"At {listed(map(str, rulebook.adventures_for(rules).values()))} successes"),
    ]
    return titled("The sanity check", rows)


def risk_table(rules: HouseRules, rulebook: Rulebook) -> Table:
    rows = (
        (f"Level {level}", *(percent(sanity.risk(level, streak, rules)) for streak in STREAKS))
        for level in rulebook.levels
    )
    return titled("Risk in %, by streak before the adventure", rows, ("", *STREAKS))


def house_rules_table(rules: HouseRules) -> Table | None:
    rows = [
        (s.name, tell_setting(s, getattr(rules, slug)))
        for slug, s in book.SETTINGS.items()
        if getattr(rules, slug) != getattr(DEFAULT_RULES, slug)
    ]
    return titled("House rules", rows) if rows else None


def ship_choices_table() -> Table:
    rows = [
        ("Both evade", "Both escape"),
        ("One of each", "Both roll. A lone success escapes, or rolls damage"),
        ("Both engage", "Both roll. Each success rolls damage"),
    ]
    return titled("Ships: Engage or Evade, in secret†", rows)


def ship_damage_table() -> Table:
    rows = ((n, d.name, d.effect) for n, d in enumerate(book.SHIP_DAMAGE.values(), 1))
    return titled(f"Ship damage, d{ships.RULES.die}", rows)


def ship_rolls_table(rulebook: Rulebook) -> Table:
    def roll(slugs: Iterable[str]) -> str:
        names = " or ".join(map(rulebook.name_of, slugs))
        bonus = signed(ACTION.specialization_bonus)
        return f"{rulebook.name_of(ships.RULES.area)}, {bonus} for {names}"

    rows = [
        ("Pilot", roll(ships.RULES.pilot_specializations)),
        ("Referee's ship", signed(ships.RULES.referees_bonus)),
        ("Other crew", f"One repair a round: {roll(ships.RULES.repair_specializations)}"),
        ("A leak", "Counts on the crew's every roll aboard, even in a fight"),
    ]
    return titled("Ships' rolls†", rows)


def urban_table() -> Table:
    rows = ((who.capitalize(), text) for who, text in book.TOOLS.urban.items())
    return titled("Urban surprise ‡: who is surprised?", rows)


def light_check_table() -> Table:
    rows = [
        ("Target", f"{book.TOOLS.light_check_base} + challenge level − character level"),
        ("Roll", f"d{tools.DIE} + the characteristic"),
    ]
    return titled(f"Roll a D{tools.DIE} ‡", rows)


def pool_table() -> Table:
    results = book.TOOLS.pool
    rows = [
        ("Roll", f"1d{tools.DIE}, +1 die for skill, +1 for an attribute"),
        ("Defense", "Situation + the target's attribute"),
        ("Exactly", results["exact"]),
        ("Over, a pair", results["pair"]),
        ("A triple", results["triple"]),
    ]
    return titled("Dice-pool attack ‡", rows)


def relic_table() -> Table:
    relic = tools.RandomTable(book.TOOLS.relic)
    rows = ((span, text) for span, _, text in relic.ranges())
    return titled(f"{relic.table.name} ‡, d{relic.sides}", rows)


def quirks_table(quirks: Sequence[str]) -> Table:
    if tuple(quirks) == book.QUIRKS:
        title = f"Quirks†, d{MOST_QUIRKS}: the first of {len(quirks)}"
        return titled(title, enumerate(quirks[:MOST_QUIRKS], 1))
    if len(quirks) > MOST_QUIRKS:
        return titled("Quirks†", [(f"d{len(quirks)}", "Too many to print: see House rules")])
    return titled(f"Quirks†, d{len(quirks)}", enumerate(quirks, 1))
