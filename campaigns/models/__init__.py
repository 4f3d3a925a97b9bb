from .campaigns import Campaign, Player
from .changes import Change
from .characters import Character, Draft
from .log import Adjustment, Adventure, Attendance, Check, Session
from .people import Person

__all__ = [
    "Adjustment",
    "Adventure",
    "Attendance",
    "Campaign",
    "Change",
    "Character",
    "Check",
    "Draft",
    "Person",
    "Player",
    "Session",
]
