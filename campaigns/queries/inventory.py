from ..models import Item
from ..models.items import DESIGN
from .versions import Facts


def item_facts(item: Item) -> Facts:
    """What the item form edits."""
    return {name: getattr(item, name) for name in DESIGN if name != "slug"}
