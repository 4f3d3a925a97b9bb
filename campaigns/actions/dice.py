import secrets


def fair_dice(sides: int) -> int:
    """Roll one die, using the system's random source."""
    return secrets.randbelow(sides) + 1
