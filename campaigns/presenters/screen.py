"""The referee's screen: four pages of columns of tables, all drawn from the rules."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from rules.engine import book, sanity, ships, tools
from rules.engine.action import odds
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.kit import standard_gear
from rules.engine.packs.wording import full_account, tell_modifiers
from rules.engine.rulebook import BOOK, Rulebook
from rules.engine.words import counted, list_label, listed, percent, signed, true_minus

from .fights import tell_move
from .house_rules import tell_setting
from .inventory import present_item
from .sheet import OWN_MARK

Table = dict[str, Any]
BONUSES = range(-1, 15)
STREAKS = range(9)
MOST_QUIRKS = 20  # a longer table would crowd its page
LINE, LINES_IN_A_COLUMN = 90, 36  # roughly, in characters and in lines, on a table's own pages
_E = TypeVar("_E", bound=book.Entry)
ACTION, ENCOUNTER = book.ACTION, book.ENCOUNTER


def present_screen(
    rules: HouseRules, quirks: Sequence[str], rulebook: Rulebook = BOOK
) -> list[dict[str, Any]]:
    """What a table has added to the book follows on pages of its own, so as not to crowd these."""
    books = _books_share(rulebook)
    pages: dict[str, list[list[Table | None]]] = {
        "Rolls and fights": [
            [_action(), _fight(), _success()],
            [_defense(rules), _weapons(books), _ammunition(rules), _pool()],
            [_conditions(), _effects(books), _conversion()],
        ],
        "Characters": [[_classes(books), _archetypes(books), _expertise(books)], [_talents(books)]],
        "Monsters": [[_monsters(books)]],
        "Sanity, ships and tools": [
            [
                _sanity(rules, rulebook),
                _risk(rules, rulebook),
                _house_rules(rules),
                _urban(),
                _light_check(),
            ],
            [_ship_choices(), _ship_damage(), _ship_rolls(rulebook)],
            [_quirks(quirks) if rules.quirks else None, _relic()],
        ],
    }
    shown = [
        {"title": title, "columns": [[t for t in column if t and t["rows"]] for column in columns]}
        for title, columns in pages.items()
    ]
    return [*shown, *_own_pages(rules, rulebook)]


@dataclass(frozen=True)
class _Share:
    """Some of a rulebook's entries."""

    rulebook: Rulebook
    slugs: Collection[str]

    def of(self, entries: Mapping[str, _E]) -> list[_E]:
        return [entry for slug, entry in entries.items() if slug in self.slugs]


def _books_share(rulebook: Rulebook) -> _Share:
    """Return the book's entries, as the table has them. Hidden ones may still be in play."""
    return _Share(rulebook, BOOK.entries.keys())


def _own_pages(rules: HouseRules, rulebook: Rulebook) -> Iterator[dict[str, Any]]:
    own = _Share(rulebook, rulebook.entries.keys() - BOOK.entries.keys())
    tables = [_classes(own), _archetypes(own), _expertise(own), _talents(own), _effects(own)]
    tables += [_weapons(own), _other_gear(own, rules)]
    columns: list[list[Table]] = []
    room = 0
    for table in tables:
        for row in table["rows"]:
            lines = 1 + sum(map(len, row)) // LINE
            if lines > room:
                columns.append([])
                room = LINES_IN_A_COLUMN
            if not columns[-1] or columns[-1][-1]["title"] != table["title"]:
                columns[-1].append(table | {"rows": []})
                room -= 3
            columns[-1][-1]["rows"].append(row)
            room -= lines
    for start in range(0, len(columns), 2):
        yield {"title": "This table's own", "columns": [*columns[start : start + 2], []][:2]}


def _named(entry: book.Entry) -> str:
    return entry.name + OWN_MARK if entry.source else entry.name


def _other_gear(share: _Share, rules: HouseRules) -> Table:
    gear = standard_gear(share.rulebook)
    entries = (share.rulebook.armors, share.rulebook.shields, share.rulebook.kit)
    rows = (
        (_named(entry), present_item(gear[entry.slug], rules).detail or "–")
        for section in entries
        for entry in share.of(section)
    )
    return _table("Armor, shields and kit", rows)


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


def _weapons(share: _Share) -> Table:
    rows = (
        (_named(w), w.type, true_minus(w.damage), f"{w.range_step} ft" if w.range_step else "melee")
        for w in share.of(share.rulebook.weapons)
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


def _effects(share: _Share) -> Table:
    effects = share.of(share.rulebook.effects)
    rows = ((_named(e), tell_modifiers(e.modifiers)) for e in effects if e.modifiers)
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


def _classes(share: _Share) -> Table:
    classes = share.of(share.rulebook.classes)
    if any(c.levels[-1] not in book.LEVELS or (c.powers and c.abilities) for c in classes):
        return _table("Classes, level by level", ((_named(c), _as_text(c)) for c in classes))
    rows = (
        (
            _named(c),
            _by_level(c.hit_points),
            _by_level(map(signed, c.bab)),
            _by_level(c.attacks),
            "; ".join(f"{name}:\u00a0{_by_level(counts)}" for name, counts in c.powers.items())
            or _by_level(c.abilities)
            or "–",
        )
        for c in classes
    )
    head = ("Class", "Hit points", "BAB", "Attacks", "Powers or abilities")
    levels = max((c.levels for c in classes), key=len, default=())
    return _table(f"Classes, at level {_by_level(levels)}", rows, head)


def _as_text(class_: book.CharacterClass) -> str:
    """Return a class's numbers as running text, for when columns would have no room."""
    kinds: dict[str, Sequence[object]] = {
        "Hit points": class_.hit_points,
        "BAB": list(map(signed, class_.bab)),
        "Attacks": class_.attacks,
        "Abilities": class_.abilities,
        **{list_label(name): counts for name, counts in class_.powers.items()},
    }
    return ". ".join(f"{name} {', '.join(map(str, each))}" for name, each in kinds.items() if each)


def _archetypes(share: _Share) -> Table:
    def characteristics(a: book.Archetype) -> str:
        told = [f"{share.rulebook.name_of(c)} {signed(n)}" for c, n in a.modifiers.items()]
        told += [f"Any one {signed(a.free_bonus)}"] if a.free_bonus else []
        return ", ".join(told) or "–"

    rows = (
        (
            _named(a),
            characteristics(a),
            f"{a.ability.name}. {a.ability.effect}" if a.ability else "–",
        )
        for a in share.of(share.rulebook.archetypes)
    )
    return _table("Archetypes", rows, ("Archetype", "Characteristics", "Ability"))


def _expertise(share: _Share) -> Table:
    rulebook = share.rulebook
    rows = (
        (_named(s), f"{area.name} ({rulebook.name_of(area.characteristic)}†)", s.summary)
        for s in share.of(rulebook.specializations)
        for area in [rulebook.areas[s.area]]
    )
    title = f"Expertise: argue it, or roll, {signed(ACTION.specialization_bonus)} if specialized"
    return _table(title, rows, ("Specialization", "Area", "For"))


def _talents(share: _Share) -> Table:
    rulebook = share.rulebook
    of_classes = {c.talent.slug: c.talent for c in rulebook.classes.values() if c.talent}
    rows = (
        (
            f"{_named(t)} ({t.list})" if t.list else _named(t),
            _tell_talent(t),
            "; ".join(filter(None, ("touch" if t.heals else t.range, t.lasts))) or "–",
        )
        for t in share.of(of_classes | rulebook.abilities | rulebook.powers)
    )
    title = "Banish, abilities and powers: BAB + Judgement + Banish or Mental Def†"
    return _table(title, rows, ("Name", "Effect", "Range; lasts"))


def _tell_talent(talent: book.Talent) -> str:
    effect = full_account(talent)
    return effect if talent.rolled else f"{effect} Takes {talent.use}."


def _monsters(share: _Share) -> Table:
    def optional(value: int | None) -> str:
        return "–" if value is None else signed(value)

    def notes(m: book.Monster) -> str:
        told = [book.SPECIALS[slug].summary for slug in m.specials]
        if m.surprise_on:
            told.append(f"Surprises on 1–{m.surprise_on}")
        return " ".join(f"{phrase}." for phrase in told) or m.notes

    rows = (
        (
            f"{_named(m)} ◆" if m.outer_darkness else _named(m),
            signed(m.defense),
            true_minus(m.hit_points),
            f"{true_minus(m.damage)} {m.attack}",
            signed(m.bab),
            tell_move(m),
            optional(m.banish_defense),
            optional(m.mental_defense),
            notes(m),
        )
        for m in share.rulebook.offered(share.rulebook.monsters.values())
    )
    head = ("Monster", "Def", "HP", "Attack", "BAB", "Move", "Banish", "Mental", "Special")
    return _table("◆ marks the Outer Darkness, which is immune to Panic", rows, head)


def _sanity(rules: HouseRules, rulebook: Rulebook) -> Table:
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
    return _table("The sanity check", rows)


def _risk(rules: HouseRules, rulebook: Rulebook) -> Table:
    rows = (
        (f"Level {level}", *(percent(sanity.risk(level, streak, rules)) for streak in STREAKS))
        for level in rulebook.levels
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


def _ship_rolls(rulebook: Rulebook) -> Table:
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
