"""A site made by hand. Each of its secrets holds the word `SECRET`.

1 Airlock ── 2 Galley ──locked── 3 Vault
                 ┆ hidden           │
             5 Crawlway ─────── 4 Heart
"""

from rules.engine.sites.site import Door, Group, Room, Site, Thing

SECRET = "xyzzy"


def room(number, name, x, y, **more):
    return Room(number=number, name=name, x=x, y=y, width=100, height=60, **more)


def small_site():
    galley = {
        "text": "Pots swing.",
        "monsters": (Group("mooniac", "Mooniac", 2),),
        "doing": f"Cooking {SECRET}.",
        "odds": 90,
        "hazard": f"Hot {SECRET}.",
        "wonder": f"A singing {SECRET}.",
        "hiding_place": f"Under the {SECRET}",
        "salvage": (Thing("Ladle", 2, "It hums."),),
        "credits": 40,
    }
    return Site(
        name="Warden Nine",
        kind="ship",
        guarded=f"It guarded {SECRET}.",
        went_wrong=f"The {SECRET} broke.",
        reason=f"For {SECRET}.",
        occupants=f"The {SECRET} tribe.",
        factions=("A Mooniac tribe",),
        wanderers=("1d4 Sand Rats, sniffing.", f"A smell of {SECRET}."),
        hull=(((-20, -20), (900, -20), (900, 600), (-20, 600)),),
        entrance=1,
        heart=4,
        rooms=(
            room(1, "Airlock", 0, 0, text="Frost on the glass."),
            room(2, "Galley", 200, 0, **galley),
            room(3, f"Vault {SECRET}", 671, 0, text=f"Boxes of {SECRET}."),
            room(4, f"Heart {SECRET}", 671, 437, text=SECRET, credits=500),
            room(5, f"Crawl {SECRET}", 200, 437, text=SECRET),
        ),
        doors=(
            Door(number=1, start=1, end=2),
            Door(
                number=2, start=2, end=3, kind="locked", text=SECRET, key="Brass tooth", key_room=2
            ),
            Door(number=3, start=3, end=4),
            Door(number=4, start=4, end=5),
            Door(number=5, start=2, end=5, kind="hidden", text=f"Behind the {SECRET}."),
        ),
    )
