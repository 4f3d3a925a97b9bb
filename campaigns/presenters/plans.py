"""Planned sessions in words: who has a seat, who is waiting, and how often it comes round."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.humanize.templatetags.humanize import ordinal

from rules.engine.words import counted

from ..access import Viewer
from ..models import Answer, Player, Session
from ..queries.plans import Seating, next_plan, seatings
from ..queries.roster import Roster
from .roster import Card, cards_of

GROUPS = ("Coming", "Waiting list", "Maybe", "No answer yet", "Not coming")


@dataclass(frozen=True)
class PlanLine:
    """A plan in a list."""

    session: Session
    turnout: str
    rhythm: str
    own_places: list[str]  # where each of the reader's seats stands, if it said yes
    has_passed: bool


@dataclass(frozen=True)
class AnswerRow:
    player: Player
    answer: Answer | None
    cards: list[Card]  # the characters that they could bring
    group: str  # one of `GROUPS`
    place: int  # in that group, if it has an order
    standing: str
    is_own: bool
    can_act: bool

    @property
    def is_waiting(self) -> bool:
        return self.group == "Waiting list"


def plan_lines(plans: Iterable[Session], viewer: Viewer) -> list[PlanLine]:
    plans = list(plans)
    lines = seatings(plans)
    return [
        PlanLine(
            plan,
            tell_turnout(plan, lines[plan.pk]),
            tell_rhythm(plan),
            [
                tell_standing(plan, lines[plan.pk], answer, is_own=len(viewer.seats) == 1)
                for answer in (*lines[plan.pk].seated, *lines[plan.pk].waiting)
                if viewer.holds(answer.player_id)
            ],
            has_passed=next_plan([plan]) is None,
        )
        for plan in plans
    ]


def answer_rows(plan: Session, line: Seating, roster: Roster, viewer: Viewer) -> list[AnswerRow]:
    """Return a row for everyone who could come, in the order of `GROUPS`."""
    cards, rows = cards_of(roster), []
    answers = {answer.player_id: answer for answer in plan.answers.select_related("character")}
    for player in roster.players:
        answer, stable = answers.get(player.pk), roster.stables[player.pk]
        if player.is_referee and not stable and not answer:
            continue
        if answer:
            answer.player = player
        group, place = _group_of(answer, line)
        is_own = viewer.holds(player.pk)
        is_only_seat = is_own and len(viewer.seats) == 1
        rows.append(
            AnswerRow(
                player,
                answer,
                [cards[c.uid] for c in stable if not cards[c.uid].is_gone],
                group,
                place,
                tell_standing(plan, line, answer, is_own=is_only_seat)
                if answer
                else _tell_room(plan, line),
                is_own,
                viewer.can_change_for(player.pk),
            )
        )
    return sorted(rows, key=lambda row: (GROUPS.index(row.group), row.place))


def _group_of(answer: Answer | None, line: Seating) -> tuple[str, int]:
    if answer is None:
        return "No answer yet", 0
    if answer in line.seated:
        return "Coming", line.seated.index(answer) + 1
    if answer in line.waiting:
        return "Waiting list", line.waiting.index(answer) + 1
    return "Maybe" if answer.reply == Answer.Reply.MAYBE else "Not coming", 0


def tell_standing(plan: Session, line: Seating, answer: Answer, *, is_own: bool) -> str:
    """Return a sentence for the player if `is_own`, and otherwise one about them."""
    name = answer.player.name
    you_are, you_have = ("You are", "You have") if is_own else (f"{name} is", f"{name} has")
    if answer in line.waiting:
        place = ordinal(line.waiting.index(answer) + 1)
        return f"{you_are} {place} on the waiting list, and will move up if someone drops out."
    if answer.reply == Answer.Reply.YES:
        return f"{you_have} a seat." if plan.seat_cap else f"{you_are} coming."
    if answer.reply == Answer.Reply.MAYBE:
        return f"{you_have} said maybe{', which holds no seat' if plan.seat_cap else ''}."
    return f"{you_are} not coming."


def _tell_room(plan: Session, line: Seating) -> str:
    if not plan.seat_cap:
        return "Are you coming?"
    if free := plan.seat_cap - len(line.seated):
        return f"Are you coming? There {'is' if free == 1 else 'are'} {counted(free, 'seat')} left."
    return "Every seat is taken. Say yes to join the waiting list."


def tell_turnout(plan: Session, line: Seating, *, asked: int = 0) -> str:
    """Return how many are coming, in words.

    `asked` is how many players could come, where the page lists them.
    """
    if not plan.seat_cap:
        return f"{len(line.seated)} of {asked} coming" if asked else f"{len(line.seated)} coming"
    taken = f"{len(line.seated)} of {counted(plan.seat_cap, 'seat')} taken"
    return f"{taken}, {len(line.waiting)} waiting" if line.waiting else taken


def tell_rhythm(plan: Session) -> str:
    return plan.running_series.get_weeks_display() if plan.running_series else ""
