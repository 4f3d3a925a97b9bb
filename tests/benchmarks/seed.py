import random

PLAYERS = 6


def log_of(sessions, characters, seed=1):
    """Return a spreadsheet in which each player uses a character until it breaks, then the next."""
    dice, each = random.Random(seed), characters // PLAYERS
    rows = ["Session,Title,Outcome,Player,Character,Class,Sanity roll,Rest"]
    turns, streaks = [0] * PLAYERS, [0] * PLAYERS
    for number in range(1, sessions + 1):
        for player in range(PLAYERS):
            face, streaks[player] = dice.randint(1, 20), streaks[player] + 1
            rest = dice.randint(1, 4) if face + 1 + streaks[player] >= 20 else ""
            hero = f"Hero {player}.{turns[player] % each}"
            rows.append(
                f"{number},Hull {number},success,Player {player},{hero},Warrior,{face},{rest}"
            )
            if rest:
                turns[player], streaks[player] = turns[player] + 1, 0
    return "\n".join(rows).encode()


def roster_of(characters):
    rows = (f"Player {n % PLAYERS},Spare {n},Warrior,{n % 5},{n % 3}" for n in range(characters))
    return "\n".join(["Player,Character,Class,Streak,Adventures", *rows]).encode()
