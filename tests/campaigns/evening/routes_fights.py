from campaigns.models import Character

RULES = {
    **dict.fromkeys(["fight_these", "fight_reaction"], ("REFEREE", "campaign")),
    **dict.fromkeys(["fight_name_only", "fight_spoils", "fight_morale"], ("REFEREE", "fight")),
}
NOT_RESENT = []
A_NAME = "onlyaname"


def add_a_name(w):
    Character.objects.create(uid=A_NAME, name="Pip", player=w.spare.player)


def writes(w):
    return {
        "fight_these": {"monster": "Sand Rat", "count": 2},
        "fight_reaction": {"monster": "Sand Rat", "speaker": w.rook.uid},
        "fight_name_only": {
            "before": add_a_name,
            "character": A_NAME,
            "hit_points": 5,
            "defense": 2,
        },
        "fight_spoils": {"loot": "Rope", "loot_credits": 5},
        "fight_morale": {},
    }
