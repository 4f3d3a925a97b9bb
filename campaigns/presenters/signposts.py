"""What a search finds of the app itself: its tools, and the prices at the viewer's table."""

from collections.abc import Iterator
from dataclasses import replace

from django.urls import reverse

from rules.engine.words import listed
from rules.passages import Passage, passages
from rules.reference import price_list

from ..access import Viewer
from ..queries.market import market_of
from ..queries.quick_rolls import KINDS

_PRICES = "#prices"


def tools(viewer: Viewer | None) -> Iterator[Passage]:
    """Yield a way to each tool that the viewer can use. Outside a campaign, some are anyone's."""
    kinds = listed([kind.label.lower() for kind in KINDS.values()])
    quick = f"Tables that invent something on the spot: {kinds}."
    colossus = "A ruined sentinel to explore, with a deck plan and keyed rooms."
    if viewer is None:
        yield Passage(f"{reverse('tools')}#quick-rolls", "Quick rolls", "Tools", "", quick)
        yield Passage(reverse("colossus"), "Roll a Colossus", "Tools", "", colossus)
        return

    def address(route: str) -> str:
        return reverse(route, args=[viewer.campaign.uid])

    trade = "Shop for the party, to buy and sell. A character's own is under Gear on its sheet."
    yield Passage(address("market"), "The party's market", "Tonight", "", trade)
    if viewer.is_referee:
        pricing = "Change what things cost, put your own on sale, or close the market."
        tables = f"{address('tonight')}?column=stage&stage=tables"
        yield Passage(address("market_prices"), "Market and prices", "Manage", "", pricing)
        yield Passage(tables, "Quick rolls", "Tonight, under Tables", "", quick)
        yield Passage(address("sites"), "Roll a Colossus", "Journal, under Sites", "", colossus)


def rule_passages(viewer: Viewer | None) -> Iterator[Passage]:
    """Yield the book's passages, with the campaign's prices wherever those aren't the list's."""
    for passage in passages():
        has_own = viewer and (viewer.campaign.prices or viewer.campaign.packs)
        if viewer and has_own and passage.url.endswith(_PRICES):
            shelves = [
                f"{title}: {', '.join(f'{ware.name} {ware.price:,}' for ware in wares)}."
                for title, wares in price_list(market_of(viewer.campaign)).items()
            ]
            url = reverse("rulebook", args=[viewer.campaign.uid]) + _PRICES
            text = " ".join(["What things cost at this table, in credits.", *shelves])
            yield replace(passage, url=url, section="This table's rules", text=text)
        else:
            yield passage
