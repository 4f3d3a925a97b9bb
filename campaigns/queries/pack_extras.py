"""What a pack file holds besides its rules. An import copies these into the campaign.

They are kept out of the stored pack, which any player can read and any character can carry away.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields, replace

from ..models import Campaign
from .fights import monster_facts, own_monsters
from .tables import table_facts
from .versions import Facts


@dataclass(frozen=True)
class Extras:
    monsters: Sequence[Facts] = ()
    tables: Sequence[Facts] = ()
    quirks: Sequence[str] = ()
    downtime: Sequence[str] = ()
    house_rules: Facts = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def then(self, later: "Extras") -> "Extras":
        return Extras(
            monsters=[*self.monsters, *later.monsters],
            tables=[*self.tables, *later.tables],
            quirks=[*self.quirks, *later.quirks],
            downtime=[*self.downtime, *later.downtime],
            house_rules=self.house_rules | later.house_rules,
        )

    def only(self, names: Collection[str]) -> "Extras":
        empty = vars(Extras())
        return replace(self, **{name: empty[name] for name in EXTRAS if name not in names})


EXTRAS = tuple(each.name for each in fields(Extras))


def extras_of(campaign: Campaign) -> Extras:
    return Extras(
        monsters=[monster_facts(own) for own in own_monsters(campaign)],
        tables=[table_facts(table) for table in campaign.tables.order_by("id")],
        quirks=campaign.quirk_table,
        downtime=campaign.downtime_table,
        house_rules=campaign.house_rules,
    )


def settings_with(campaign: Campaign, extras: Extras) -> Facts:
    """Return the settings that the extras change.

    A pack's quirks take the place of the standard table, but are added to one of the referee's own.
    """
    settings = dict(extras.house_rules)
    for name, lines in (("quirk_table", extras.quirks), ("downtime_table", extras.downtime)):
        own = getattr(campaign, name)
        if lines:
            settings[name] = [*own, *(line for line in lines if line not in own)]
    return settings
