from .bookmarks import Bookmark
from .campaigns import Campaign, Player
from .changes import Change, Edit
from .characters import Character, Draft, Portrait
from .discord import DiscordMessage, Notice, Webhook
from .fights import Combatant, Fight, OwnMonster
from .items import Item
from .jobs import Job, JobPiece
from .journal import Entry, Link, Picture, Showing
from .log import Adjustment, Adventure, Attendance, Check, Session
from .notes import Note, Scratchpad
from .packs import PackVersion
from .people import Person
from .plans import Answer, Scene, Series
from .receipts import Receipt
from .rests import Rest
from .rolls import Roll
from .ships import CrewMember, Ship, ShipCombat
from .sites import Door, Expedition, Room, Site, SitePicture
from .steps import Step
from .tables import OwnTable
from .tokens import ApiToken
from .uploads import Arrival, Upload

__all__ = [
    "Adjustment",
    "Adventure",
    "Answer",
    "ApiToken",
    "Arrival",
    "Attendance",
    "Bookmark",
    "Campaign",
    "Change",
    "Character",
    "Check",
    "Combatant",
    "CrewMember",
    "DiscordMessage",
    "Door",
    "Draft",
    "Edit",
    "Entry",
    "Expedition",
    "Fight",
    "Item",
    "Job",
    "JobPiece",
    "Link",
    "Note",
    "Notice",
    "OwnMonster",
    "OwnTable",
    "PackVersion",
    "Person",
    "Picture",
    "Player",
    "Portrait",
    "Receipt",
    "Rest",
    "Roll",
    "Room",
    "Scene",
    "Scratchpad",
    "Series",
    "Session",
    "Ship",
    "ShipCombat",
    "Showing",
    "Site",
    "SitePicture",
    "Step",
    "Upload",
    "Webhook",
]
