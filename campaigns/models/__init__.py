from .campaigns import Campaign, Player
from .changes import Change
from .characters import Character, Draft, Portrait
from .items import Item
from .log import Adjustment, Adventure, Attendance, Check, Session
from .people import Person
from .rolls import Roll

__all__ = [
    "Adjustment",
    "Adventure",
    "Attendance",
    "Campaign",
    "Change",
    "Character",
    "Check",
    "Draft",
    "Item",
    "Person",
    "Player",
    "Portrait",
    "Roll",
    "Session",
]
