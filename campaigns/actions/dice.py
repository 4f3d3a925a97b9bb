import secrets


def fair_dice(sides: int) -> int:
    """The server's dice, from the system's random source."""
    return secrets.randbelow(sides) + 1
