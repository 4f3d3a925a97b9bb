from . import (
    routes_feed,
    routes_fights,
    routes_party,
    routes_prep,
    routes_sanity,
    routes_sessions,
    routes_sheet,
)

PARTS = (
    routes_fights,
    routes_sheet,
    routes_feed,
    routes_party,
    routes_sessions,
    routes_sanity,
    routes_prep,
)
