from .campaigns import Campaign, Player
from .changes import Change, Edit
from .characters import Character, Draft, Portrait
from .items import Item
from .journal import Entry
from .log import Adjustment, Adventure, Attendance, Check, Session
from .people import Person
from .plans import Answer, Scene
from .rolls import Roll

__all__ = [
    "Adjustment",
    "Adventure",
    "Answer",
    "Attendance",
    "Campaign",
    "Change",
    "Character",
    "Check",
    "Draft",
    "Edit",
    "Entry",
    "Item",
    "Person",
    "Player",
    "Portrait",
    "Roll",
    "Scene",
    "Session",
]
