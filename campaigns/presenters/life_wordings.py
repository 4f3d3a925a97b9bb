"""The several ways in which a life says the same thing, so that it doesn't read like a form.

Those for a session take turns, and their counts differ, so that pairs of them seldom recur.
"""

# By archetype. An empty key is for a character that has none, or one that isn't listed.
ORIGINS = {
    "human": (
        "grew up on a freighter that never stayed long in any port",
        "was born on a world that the Empire forgot to supply",
        "left a crowded station with one bag and no plan",
        "was raised on stories of the Thousand Suns",
    ),
    "militant": (
        "comes of a people who count their years in battles",
        "outlived a war, and found the peace too quiet",
        "learned to fight before learning to read",
    ),
    "mentalist": (
        "always noticed what other people missed",
        "comes of a people who think long and speak late",
        "left home after asking one question too many",
    ),
    "merchant": (
        "could haggle in six languages before coming of age",
        "comes of a trading house that has seen better days",
        "once bought a map from a stranger, far too cheaply",
    ),
    "": (
        "turned up at the edge of space one day, and has said little of what came before",
        "stepped off a supply ship within sight of the Colossi, and stayed",
        "heard that crews were wanted for the Colossi, and signed on",
    ),
}
# By class.
CALLINGS = {
    "warrior": (
        "Crews bound for the Colossi always have room for a steady hand.",
        "Out among the Colossi there is still paid work for a fighter.",
        "Someone has to go through the hatch first.",
        "The Colossi promised salvage, and something worth fighting.",
        "A debt, a weapon and a berth to the Colossi did the rest.",
    ),
    "crusader": (
        "Then the Holy Sacherdotsi needed someone to face the Outer Darkness.",
        "A vow to the Holy Sacherdotsi led to the Colossi, where the old watch has failed.",
        "The call came late, and pointed to the edge of space.",
        "The Colossi no longer hold back the dark, so the faithful must.",
        "Years of prayer ended in a posting that nobody else wanted.",
    ),
    "mind-mage": (
        "The Halls of Ancient Knowledge taught what they could; the Colossi hold the rest.",
        "A footnote in the Halls of Ancient Knowledge led all the way to the Colossi.",
        "Something in the Colossi is still thinking, and it seemed rude not to answer.",
        "The Halls of Ancient Knowledge wanted field notes from the edge of space.",
        "Then came the dreams of dead ships, and a ticket outward.",
    ),
}
_ANYONE_SETS_OUT = ("set out", "went into the dark", "shipped out")
SETTING_OUT = {
    "warrior": (*_ANYONE_SETS_OUT, "took point", "geared up and went in"),
    "crusader": (*_ANYONE_SETS_OUT, "said a prayer and went in", "answered the call"),
    "mind-mage": (*_ANYONE_SETS_OUT, "went looking for answers", "followed a hunch"),
    "": _ANYONE_SETS_OUT,
}
SUCCEEDING = (
    "They did what they had come to do.",
    "They came home with the job done.",
    "The plan held, more or less.",
    "It was hard going, but it paid off.",
    "They got in, and better still, got out.",
    "That one went down as a win.",
    "They saw it through.",
    "Luck was with them, and the venture succeeded.",
    "There was good news to bring back.",
    "The day was theirs.",
    "It ended well.",
)
FAILING = (
    "They came back with nothing to show for it.",
    "The job was beyond them that day.",
    "Nothing went to plan, and they gave it up.",
    "It went badly, and they had to turn back.",
)
UNFINISHED = (
    "The night ended with the job unfinished.",
    "There was still a long way to go.",
    "They stopped with the end not yet in sight.",
)
HOLDING = (
    "Their nerve held.",
    "They slept soundly afterwards.",
    "What they saw left no mark.",
    "They kept a cool head.",
)
HOLDING_AGAIN = (
    "After {streak} adventures in a row, their nerve still held.",
    "That made {streak} adventures running, with no sign of cracking.",
    "Even {streak} adventures without a rest had not shaken them.",
)
BREAKING = (
    "What they saw out there was too much",
    "Some things can't be unseen",
    "The dark followed them home",
)
# By level.
GROWING = {2: "Tougher for all that had happened", 3: "A veteran by now"}
