"""Packs for tests: the worked one, small ones made to order, and random ones."""

import json

from hypothesis import strategies as st

from campaigns.actions import own_rules
from campaigns.exchange import pack_file
from rules.engine import book
from rules.engine.build import Build
from rules.engine.packs.compiling import rulebook_of

from .helpers import CASES, fresh

RIM = json.loads((CASES / "pack.json").read_text(encoding="utf-8"))
SCOUNDREL = Build(
    name="Vex",
    archetype="rim.android",
    character_class="rim.scoundrel",
    specialization="rim.gunnery",
    weapons=("rim.needler",),
    armor="rim.void-plate",
    shield="laser-shield",
)


def pack(id="x", **sections):
    return {"format": "starlite-pack", "version": 1, "id": id, "name": "Extra"} | sections


def rim_with(section, slug, **changes):
    """Return the worked pack with one entry changed."""
    rows = [row | changes if row["slug"] == slug else row for row in RIM[section]]
    return RIM | {section: rows}


def compiled(*packs):
    return rulebook_of(tuple(each for data in packs for each in pack_file.from_data(data).packs))


def install(table, data):
    """Import a pack, agreeing to whatever it moves, and return the proposal."""
    offer = pack_file.from_data(data)
    proposal = own_rules.proposal_for(fresh(table.campaign), offer)
    own_rules.import_pack(table.referee, table.campaign, offer, accept=proposal.digest)
    table.campaign.refresh_from_db()
    return proposal


_NAMES = st.sampled_from(["Vex", "Zoë's <b>", "{amount} {0} %s", "=1+1", "Ünïcode", "a"])
_DICE = st.sampled_from(["1d6", "1d4-3", "2d8+1", "3", "1d3 x 2"])
_SMALL = st.integers(-3, 3)
_TYPES = st.sampled_from(book.ATTACK_TYPES)


def _some_of(options, least=0):
    return st.lists(st.sampled_from(list(options)), min_size=least, max_size=3, unique=True)


def _modifiers(targets):
    return st.dictionaries(st.sampled_from(list(targets)), _SMALL, max_size=3)


@st.composite
def _talents(draw, slug, effects):
    talent = {"slug": slug, "name": draw(_NAMES), "reach": draw(st.sampled_from([0, 30]))}
    talent |= draw(
        st.sampled_from(
            [{}, {"preparable": True}, {"rolled": False}, {"rolled": False, "instant": True}]
        )
    )
    optional = {
        "minutes": st.integers(0, 20),
        "minutes_per_level": st.integers(0, 2),
        "switches_on": st.sampled_from(effects),
        "critical": _NAMES,
        "success": _NAMES,
    }
    talent |= draw(st.fixed_dictionaries({}, optional=optional))
    aimed = {
        "versus": draw(st.sampled_from(["", "Def", "Mental Def", "Banish Def"])),
        "aim": draw(st.sampled_from(["", "kind", "area"])),
    }
    state = {"inflicts": draw(st.sampled_from([*book.CONDITIONS, *effects]))}
    damage = {"dice": draw(_DICE), "is_attack": True}
    return talent | draw(
        st.sampled_from(
            [
                aimed | damage,
                aimed | damage | state | {"inflicts_for": "1d4"},
                aimed | state,
                aimed | state | {"dice": "1d6"},
                {"dice": damage["dice"], "heals": True},
                {},
            ]
        )
    )


@st.composite
def _classes(draw, slug, levels, weapons, powers, effects):
    top = draw(st.integers(1, levels))

    def by_level(least, most):
        return draw(st.lists(st.integers(least, most), min_size=top, max_size=top))

    options = draw(_some_of(weapons))
    return {
        "slug": slug,
        "name": draw(_NAMES),
        "hit_points": by_level(1, 30),
        "bab": by_level(-2, 14),
        "attacks": by_level(1, 3),
        "abilities": draw(st.sampled_from([[], by_level(0, 2)])),
        "powers": draw(st.sampled_from([{}, {"Own list": by_level(0, len(powers))}])),
        "armor": draw(st.booleans()),
        "archetypes": draw(_some_of(book.ARCHETYPES)),
        "weapons": [{"slug": "arm", "name": "Arm", "options": options}] if options else [],
        "talent": draw(st.none() | _talents(f"{slug}-gift", effects)),
    }


@st.composite
def random_packs(draw):
    """Draw a sound pack, with something in every section that a character can use."""

    def slugs(stem, most=2):
        return [f"r.{stem}{n}" for n in range(draw(st.integers(1, most)))]

    def entries(names, required, optional):
        fields = st.fixed_dictionaries({"name": _NAMES} | required, optional=optional)
        return [{"slug": slug} | draw(fields) for slug in names]

    levels = draw(st.integers(3, 6))
    effects, weapons, powers, classes = (slugs(stem) for stem in ("fx", "gun", "power", "class"))
    cover = {"defense": st.integers(-5, 0), "defense_matched": st.integers(-7, 0)}
    endings = dict.fromkeys(("ends_on_attack", "ends_with_fight"), st.booleans())
    aliens = entries(
        slugs("alien"),
        {"classes": _some_of([*classes, *book.CLASSES])},
        {"modifiers": _modifiers(book.CHARACTERISTICS), "free_bonus": st.integers(0, 2)},
    )
    for alien in aliens:
        alien["ability"] = draw(st.none() | _talents(f"{alien['slug']}-gift", effects))
    hideable = ["merchant", "crusader", "space", "knife", "laser-shield", "screen", powers[0]]
    return pack(
        "r",
        level_at={str(level): 3 * level for level in range(4, levels + 1)},
        hide=draw(_some_of(hideable)),
        archetypes=aliens,
        classes=[draw(_classes(s, levels, [*weapons, "sword"], powers, effects)) for s in classes],
        powers=[draw(_talents(slug, effects)) | {"list": "Own list"} for slug in powers],
        abilities=[draw(_talents("r.prayer", effects))],
        effects=entries(effects, {"modifiers": _modifiers(book.MODIFIER_TARGETS)}, endings),
        specializations=entries(
            slugs("skill"),
            {"area": st.sampled_from(list(book.AREAS))},
            {"melee": _SMALL, "ranged": _SMALL, "surprise": _SMALL},
        ),
        weapons=entries(
            weapons, {"type": _TYPES, "damage": _DICE}, {"range_step": st.integers(0, 50)}
        ),
        armors=entries(slugs("armor"), {"type": _TYPES}, cover),
        shields=entries(slugs("shield"), {"type": _TYPES}, cover),
        kit=entries(slugs("kit"), {}, {"bonus": _SMALL}),
    )
