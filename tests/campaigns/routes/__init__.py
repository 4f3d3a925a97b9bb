"""What the access and resending tests need to know of each subject's routes.

Each module has `RULES` as in `test_access.py`, `things(table)` for what its addresses name, and
`writes(w)` and `NOT_RESENT` as in `every_write.py`.
"""

from . import discord, guides, jobs, journal, market, offline, quick_rolls, sites

SUBJECTS = (discord, guides, jobs, journal, market, offline, quick_rolls, sites)
