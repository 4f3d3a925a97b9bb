from campaigns.actions import fights, loot, purse, session_states
from rules.engine.loot import Stack

RULES = {
    **dict.fromkeys(["character_typed_hp", "character_quick_modifier"], ("SEAT", "character")),
    **dict.fromkeys(["tonight_arrival", "tonight_party", "tonight_clock"], ("REFEREE", "session")),
    **dict.fromkeys(["tonight_pay", "tonight_give", "tonight_split"], ("REFEREE", "campaign")),
    "fight_loot": ("REFEREE", "fight"),
}
NOT_RESENT = []


def reopen(w):
    session_states.reopen_session(w.referee, w.session)


def fill_the_purse(w):
    purse.change_purse(w.referee, w.campaign, 100)


def leave_some_loot(w):
    fights.end(w.referee, w.fight)
    loot.add_loot(w.referee, w.fight, [Stack("Rope", 3)])


def writes(w):
    return {
        "character_typed_hp": {"hp": "-2"},
        "character_quick_modifier": {"label": "Blessed", "to": "bab", "value": 1, "minutes": 30},
        "tonight_arrival": {"before": reopen, "who": w.spare.uid},
        "tonight_party": {"before": reopen, "character": w.rook.uid, "change": "drops-out"},
        "tonight_clock": {"before": reopen, "minutes": 10},
        "tonight_pay": {"amount": "240"},
        "tonight_give": {"name": "Rope"},
        "tonight_split": {"before": fill_the_purse, "among": w.rook.uid, "amount": "10"},
        "fight_loot": {"before": leave_some_loot, "thing": "Rope", "only_one": "on"},
    }
