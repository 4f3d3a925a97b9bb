from campaigns.actions import discord

from .terms import BEFORE, MEMBERS, REFEREE

ADDRESS = "https://discord.com/api/webhooks/1/never-requested"
RULES = {
    "discord": (MEMBERS, "campaign"),
    **dict.fromkeys(["discord_topics", "discord_test", "discord_stop"], (REFEREE, "campaign")),
    "discord_status": (REFEREE, "campaign"),
}
NOT_RESENT = set()


def things(table):
    return {}


def connect(w):
    discord.connect(w.referee, w.campaign, ADDRESS)


def writes(w):
    return {
        "discord": {"webhook": ADDRESS},
        "discord_topics": {"topics": ["rolls", "roster"], BEFORE: connect},
        "discord_test": {BEFORE: connect},
        "discord_stop": {BEFORE: connect},
    }
