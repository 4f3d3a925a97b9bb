from ..access import Viewer
from ..models import OwnTable
from .versions import Facts


def own_tables(viewer: Viewer) -> list[OwnTable]:
    tables = viewer.campaign.tables.all()
    shown = tables if viewer.is_referee else tables.filter(secret=False)
    return sorted(shown, key=lambda table: table.name.casefold())


def table_facts(table: OwnTable) -> Facts:
    return {"name": table.name, "lines": table.lines, "secret": table.secret}
