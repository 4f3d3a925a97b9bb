"""The list of a session's checks, which its page and Tonight both show."""

from ..access import Viewer
from ..forms.checks import DiceForm
from ..models import Check, Session
from ..presenters.reveals import present_choice
from ..presenters.sessions import present_checks
from ..queries.reveals import checks_of, next_character


def check_rows(
    session: Session, viewer: Viewer, refused: DiceForm | None, *, looks_ahead: bool
) -> dict[str, object]:
    """Return the values for `sanity/checks.html`.

    `refused` holds typed dice to show again. Only a recent session `looks_ahead` to who plays next.
    """
    checks = list(checks_of(session))
    if not checks:
        return {"checks": []}
    told = present_checks(checks, session, viewer)
    forms = {check.uid: DiceForm(None, check.uid, check.rest_die) for check in told}
    if refused:
        forms[refused.check_uid] = refused
    plays_next, choices = {}, {}
    if looks_ahead:
        for check in checks:
            player = check.character.player
            if player is None or check.state == Check.State.OWED or not check.due:
                continue
            if chosen := next_character(player):
                plays_next[check.uid] = chosen.name
            if viewer.is_own_seat(player) and viewer.can_change_for(player.pk):
                choices[check.uid] = present_choice(player, check.character, viewer)
    return {
        "checks": [
            (check, forms[check.uid], plays_next.get(check.uid), choices.get(check.uid))
            for check in told
        ],
        "still_to_roll": [check.character for check in told if check.state == "owed"],
    }
